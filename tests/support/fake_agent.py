"""Installs the scriptable, misbehaving ACP agent of `fake_agent_process.py`, and reads what it did.

agent = FakeAgent(home, turn=[["call", "EngineCall", {...}], ["say", "..."]])
dartlab("ask", "anything", "--runtime", "fake")                 # follows `turn`
dartlab("ask", script(["say", "a"], ["exit", 3]), ...)          # follows the question
assert agent.survivors() == []
"""

import json
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import anyio
import psutil
import tomli_w

PROGRAM = Path(__file__).with_name("fake_agent_process.py")


def script(*steps):
    """Text to put anywhere in a question, so that the agent follows these steps for that turn."""
    return "FAKE_SCRIPT:" + json.dumps(steps, ensure_ascii=False)


class FakeAgent:
    """A user's manifest in `home`. `startup` runs before the handshake and `opening` as a session opens.

    `forgetful` loses every conversation. After the method `deaf_after` it stops reading its input.
    Other keywords are manifest keys.
    """

    def __init__(
        self,
        home,
        runtime_id="fake",
        *,
        turn=(("say", "Hello."),),
        startup=(),
        opening=(("list_tools",),),
        forgetful=False,
        deaf_after="",
        **manifest,
    ):
        folder = Path(home) / "manifests"
        folder.mkdir(parents=True, exist_ok=True)
        self.runtime_id = runtime_id
        self._log = folder / f"{runtime_id}.log"
        self._log.touch()
        config = folder / f"{runtime_id}.json"
        behaviour = {"turn": turn, "startup": startup, "opening": opening}
        faults = {"forgetful": forgetful, "deaf_after": deaf_after}
        config.write_text(json.dumps({"log": str(self._log), **behaviour, **faults}))
        self._keys = {
            "runtimeId": runtime_id,
            "displayName": "Fake Agent",
            "driver": "acp",
            "executableCandidates": [sys.executable],
            "versionArgs": ["--version"],
            "launchArgs": ["-I", "-S", str(PROGRAM), str(config)],
            "eofGraceSeconds": 0.3,
            "termGraceSeconds": 0.2,
            **manifest,
        }
        (folder / f"{runtime_id}.toml").write_text(tomli_w.dumps(self._keys), encoding="utf-8")

    @property
    def manifest(self):
        import msgspec

        from dartlab.runtime.manifest import Manifest

        return msgspec.convert(self._keys, Manifest)

    def _logged(self, key):
        lines = self._log.read_text().split("\n")[:-1]
        return [entry[key] for entry in map(json.loads, lines) if key in entry]

    def starts(self):
        """{pid, cwd} of each agent process so far."""
        return self._logged("start")

    def received(self, method):
        """The params of each such frame that it was sent."""
        return [frame["params"] for frame in self._logged("received") if frame.get("method") == method]

    def prompts(self):
        return [params["prompt"][0]["text"] for params in self.received("session/prompt")]

    def tool_results(self):
        return self._logged("result")

    def pids(self):
        """Of every agent process and descendant that there has been."""
        return self._logged("pid")

    def survivors(self):
        return [pid for pid in self.pids() if is_running(pid)]


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


class NoTools:
    """A ToolHost with no server behind it, for an agent made with `opening=[]`."""

    token = "test-token-0123456789abcdef"

    def __init__(self, listed=True):
        self.listed = listed

    @contextmanager
    def attach(self, session_id):
        yield SimpleNamespace(
            url="http://127.0.0.1:0/mcp",
            token=self.token,
            tool_names=("EngineCall",),
            bridge_argv=("false",),
            bridge_env={},
            listed=self.listed,
        )


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)


async def until(condition, seconds=60):
    with anyio.fail_after(seconds):
        while not condition():  # noqa: ASYNC110
            await anyio.sleep(0.005)
