"""Playing the agent's side against a driver, with no process."""

from types import SimpleNamespace

import msgspec

from dartlab.runtime.drivers.contract import DriverSetup, Opened, OpenFailed, Send, TurnEnded
from dartlab.runtime.events import APPROVAL, AgentEvent, Custom
from dartlab.runtime.framing import FrameReader, Oversized
from dartlab.runtime.launch import make_driver
from dartlab.runtime.manifest import Manifest, load_manifests
from dartlab.runtime.transcript import Transcript

TOOLS = SimpleNamespace(
    url="http://127.0.0.1:9/mcp",
    token="token-of-the-test-0123456789",
    tool_names=("EngineCall", "ReadSkill"),
    bridge_argv=("python", "-m", "bridge"),
    bridge_env={"BRIDGE_TOKEN": "token-of-the-test-0123456789"},
    listed=True,
)
GENERIC = Manifest(runtime_id="generic", driver="acp", executable_candidates=("generic",))


class Play:
    def __init__(self, runtime_id=None, *, tools=TOOLS, **setup):
        manifest = load_manifests().get(runtime_id) if runtime_id else GENERIC
        setup = {"instructions": "Be exact.", "cwd": "/work", "native_id": "S", **setup}
        self.driver = make_driver(DriverSetup(manifest=manifest, tools=tools, **setup))
        self.sent, self.events = [], []
        self.handshake = self.ended = None
        self._transcript = Transcript()
        self._reader = FrameReader(1 << 20)
        self._take(self.driver.open())

    def _take(self, outputs):
        for output in outputs:
            if isinstance(output, Send):
                self.sent.append(output.frame)
            elif isinstance(output, AgentEvent):
                self.events += self._transcript.add([output])
            elif isinstance(output, Opened | OpenFailed):
                self.handshake = self.handshake or output
            else:
                assert isinstance(output, TurnEnded)
                assert self.ended is None, "a turn ended twice"
                self.ended = output
        return self

    def read(self, chunk):
        for line in self._reader.feed(chunk):
            skipped = isinstance(line, Oversized)
            self._take(self.driver.oversized(line.head, line.tail) if skipped else self.driver.receive(line))
        return self

    def feed(self, *frames):
        return self.read(b"".join(msgspec.json.encode(frame) + b"\n" for frame in frames))

    def prompt(self, text="What was revenue?"):
        self.events, self.ended, self._transcript = [], None, Transcript()
        return self._take(self.driver.prompt(text))

    def interrupt(self):
        return self._take(self.driver.interrupt())

    def decide(self, allow):
        return self._take(self.driver.decide(self.approvals[-1]["approvalId"], allow))

    def request(self, method):
        """The last JSON-RPC request of this method that the driver sent."""
        return next(frame for frame in reversed(self.sent) if frame.get("method") == method)

    def reply(self, method, result=None, *, error=None):
        body = {"error": error} if error else {"result": result}
        return self.feed({"id": self.request(method)["id"], **body})

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def approvals(self):
        return [event.value for event in self.of(Custom) if event.name == APPROVAL]

    @property
    def answer(self):
        return self._transcript.answer()
