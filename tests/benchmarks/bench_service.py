"""Start-up, streaming, a cold ask, a hot turn and the server's memory."""

import json
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import httpx2
import psutil

from tests.benchmarks import flooding_claude
from tests.benchmarks.harness import SDK, Row, medians_of, milliseconds
from tests.support.fake_agent import FakeAgent, script
from tests.support.needs import shared
from tests.support.real_agents import agent_binary
from tests.support.scripted_model import SAMSUNG_2023, Reply, ScriptedModel

DELTAS = 200_000
QUESTION = "삼성전자 2023년 매출액은?"
ANSWER = "삼성전자의 2023년 매출액은 258.9조 원입니다."

# Both print the text and the time at which its last piece arrived.
OUR_STREAM = """
    import json, sys, time, dartlab
    pieces = []
    for piece in dartlab.ask(sys.argv[1], runtime="claude", stream=True):
        pieces.append(piece)
        ended = time.time()
    print(json.dumps(["".join(pieces), ended]))
"""
SDK_STREAM = """
    import json, shutil, sys, time, anyio
    from claude_agent_sdk import ClaudeAgentOptions, StreamEvent, query

    async def main():
        options = ClaudeAgentOptions(
            cli_path=shutil.which("claude"), include_partial_messages=True, tools=[], system_prompt="Answer."
        )
        pieces = []
        async for message in query(prompt=sys.argv[1], options=options):
            if isinstance(message, StreamEvent) and (piece := message.event.get("delta", {}).get("text")):
                pieces.append(piece)
                ended = time.time()
        print(json.dumps(["".join(pieces), ended]))

    anyio.run(main)
"""


def measure(bench):
    bench.ours.command(
        "data", "import", *map(shared, ("data/dart/listing_kind.csv", "data/dart/statements/005930.parquet"))
    )
    with closing(ScriptedModel(socket.create_server(("127.0.0.1", 0)))) as model:
        claude = with_claude(bench, "real", agent_binary("claude")) | {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "dummy-key",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        yield command_row(bench, "dartlab --help", ["--help"], claude)
        yield command_row(bench, "cached agent status", ["agent", "status"], claude)
        yield cold_ask_row(bench, model, claude)
    yield from streaming_rows(bench)
    yield from hot_rows(bench)


def with_claude(bench, name, program):
    """A PATH on which this program is the only agent."""
    folder = bench.scratch / f"{name}-bin"
    folder.mkdir()
    (folder / "claude").symlink_to(program)
    for tool in filter(None, map(shutil.which, ("sh", "env", "ps", "uname", "which"))):
        (folder / Path(tool).name).symlink_to(tool)
    return {"PATH": str(folder)}


def command_row(bench, name, arguments, env):
    ours, peer = medians_of(
        lambda: bench.ours.command(*arguments, env=env).seconds,
        lambda: bench.peer.command(*arguments, env=env).seconds,
        repeat=5,
    )
    return Row(name, ours, "s", peer, at_most=0.15)


def cold_ask_row(bench, model, env):
    """Each is a whole process, from its start to its exit. Ours also calls a tool and checks the answer."""

    def ours():
        model.answers(ANSWER)
        done = bench.ours.command("ask", QUESTION, "--runtime", "claude", "--json", env=env)
        assert json.loads(done.stdout)["quality"]["status"] == "verified", done.stdout
        return done.seconds

    def sdk():
        model.script(Reply(ANSWER))
        started = time.perf_counter()
        text, _ = bench.peer.script(SDK_STREAM, QUESTION, env=env)
        assert text
        return time.perf_counter() - started

    our_seconds, sdk_seconds = medians_of(ours, sdk, repeat=15)
    return Row("cold grounded ask, real Claude Code", our_seconds, "s", sdk_seconds, SDK, at_most=1.25)


def deltas_a_second(text, ended):
    began, _, rest = text.partition("|")
    assert rest.strip() == (flooding_claude.TEXT * DELTAS).strip(), "text was lost"
    return DELTAS / (ended - float(began))


def streaming_rows(bench):
    program = bench.scratch / "flooding-claude"
    program.write_text(f"#!{sys.executable} -IS\n{Path(flooding_claude.__file__).read_text()}")
    program.chmod(0o755)
    env = with_claude(bench, "flooding", program)

    def through_sse():
        pieces, ended = [], None
        body = {"question": str(DELTAS), "runtimeId": "claude", "stream": True}
        with client.stream("POST", "/api/ask", json=body) as reply:
            for line in reply.iter_lines():
                if (
                    line.startswith("data: ")
                    and (event := json.loads(line[6:]))["type"] == "TEXT_MESSAGE_CONTENT"
                ):
                    pieces.append(event["delta"])
                    ended = time.time()
        return deltas_a_second("".join(pieces), ended)

    with serving(bench, env) as (client, _):
        ours, sse, sdk = medians_of(
            lambda: deltas_a_second(*bench.ours.script(OUR_STREAM, DELTAS, env=env)),
            through_sse,
            lambda: deltas_a_second(*bench.peer.script(SDK_STREAM, DELTAS, env=env)),
            repeat=3,
        )
    yield Row("text deltas through ask(stream=True)", ours, "/s", sdk, SDK, at_least=3)
    yield Row("text deltas through SSE", sse, "/s", sdk, f"{SDK}, in process", at_least=1)


def hot_rows(bench):
    """The agent answers at once, so the whole request is an upper bound on DartLab's share."""
    agent = FakeAgent(
        bench.ours.env["DARTLAB_HOME"], turn=[["call", "EngineCall", SAMSUNG_2023], ["say", ANSWER]]
    )

    def ask(session_id=None, question=QUESTION):
        body = {"question": question, "runtimeId": "fake", "sessionId": session_id}
        result = client.post("/api/ask", json=body).json()
        assert result["quality"]["status"] == "verified", result
        return result["sessionId"]

    with serving(bench, {}) as (client, server):
        sessions = [ask() for _ in range(4)]
        for name, question in (("a panel call", QUESTION), ("no tool call", script(["say", ANSWER]))):
            turn = milliseconds(partial(ask, sessions[0], question), repeat=51)
            yield Row(f"next turn of a hot session, with {name}", turn, "ms", under=30)
        assert sum(session["hot"] for session in client.get("/api/agent/sessions").json()) == 4
        own = [one for one in (server, *server.children(recursive=True)) if one.pid not in agent.pids()]
        megabytes = sum(process.memory_info().rss for process in own) / 1e6
        yield Row("server with 4 hot sessions, without the agents", megabytes, "MB", under=250)


@contextmanager
def serving(bench, env):
    command = (bench.ours.python.with_name("dartlab"), "serve", "--port", 0, "--no-browser")
    with bench.ours.start(
        *command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            with httpx2.Client(base_url=server.stdout.readline().split()[-1], timeout=300) as client:
                yield client, psutil.Process(server.pid)
        finally:
            server.send_signal(signal.SIGINT)
