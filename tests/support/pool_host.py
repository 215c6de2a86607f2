"""Another DartLab process: `python -m tests.support.pool_host SESSION_ID|new PROMPT`, on the runtime "fake".

It prints its session id at the first text, then the result, and keeps its agent hot until stdin closes.
"""

import sys

import anyio
import msgspec

from dartlab.runtime.events import TextMessageContent
from dartlab.runtime.manifest import load_manifests
from tests.support.runs import first, open_pool


async def main(session_id, prompt):
    async with open_pool() as pool:
        session = pool.create(load_manifests().get("fake")) if session_id == "new" else pool.get(session_id)
        run = session.start_run(lambda run: run.turn(prompt), can_approve=False)
        await first(run, TextMessageContent)
        print(session.session_id, flush=True)
        print(msgspec.json.encode(await run.result()).decode(), flush=True)
        await anyio.to_thread.run_sync(sys.stdin.read)


anyio.run(main, *sys.argv[1:])
