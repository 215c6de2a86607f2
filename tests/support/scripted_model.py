"""A model that says what a test tells it to, and remembers what it was sent."""

import contextlib
import itertools
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.model_wire import Gemini, api_at

SAMSUNG_2023 = {
    "apiRef": "Company.panel",
    "args": {"stockCode": "005930", "topic": "IS", "period": "2023", "freq": "Y"},
}


@dataclass
class Reply:
    """One model response: thinking, then text, then a tool call."""

    text: str | list[str] = ""  # a list gives the deltas
    tool: str | None = None  # without the CLI's prefix; a tool that was not offered is called all the same
    arguments: dict = field(default_factory=dict)
    thinking: str = ""
    delay: float = 0  # seconds before the first byte
    hold: threading.Event | None = None  # after the text, the stream stays open until this is set
    cut: bool = False  # after the text, the connection drops

    @property
    def pieces(self):
        return re.findall(r".{1,12}", self.text, re.DOTALL) if isinstance(self.text, str) else self.text


@dataclass
class Failure:
    status: int
    message: str
    kind: str = "api_error"
    headers: dict = field(default_factory=dict)


def usage_limit():
    """A spent subscription. Claude Code takes it for one only when logged in with a token, not a key."""
    headers = {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": str(int(time.time()) + 3600),
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
        "retry-after-ms": "1",
        "x-should-retry": "false",
    }
    return Failure(429, "The scripted usage limit is reached.", "usage_limit_reached", headers)


@dataclass
class Request:
    body: dict
    tools: list[str]  # as the model sees them
    items: list[tuple[str, str]]  # role and text

    @property
    def text(self):
        return "\n".join(text for _, text in self.items)

    @property
    def tool_results(self):
        """Those that came since the model last spoke."""
        recent = itertools.takewhile(lambda item: item[0] != "assistant", reversed(self.items))
        return [text for role, text in recent if role == "tool"]


class ScriptedModel:
    """Serves on `listener` from threads. Side requests, which offer no tools, get a stock reply."""

    def __init__(self, listener):
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.requests = []  # those that offered tools
        self.side_requests = []
        self.holding = threading.Event()  # set once a reply with `hold` has sent its text
        self.respond = lambda request: Reply("The model has no script.")  # may be replaced by any function
        self._server = ThreadingHTTPServer(listener.getsockname(), _Handler, bind_and_activate=False)
        self._server.socket.close()
        self._server.socket, self._server.model = listener, self
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *replies):
        """One reply for each request, in order, and then from the start again."""
        upcoming = itertools.cycle(replies)
        self.respond = lambda request: next(upcoming)

    def answers(self, text, *, tool="EngineCall", arguments=SAMSUNG_2023, **options):
        """Every question gets one tool call and then `text`. Safe with several conversations at once."""
        call = Reply(tool=tool, arguments=arguments)
        self.respond = lambda request: Reply(text, **options) if request.tool_results else call

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        model, api = self.server.model, api_at(self.path)
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        if api is None:
            return self._send_json(404, {})
        body = json.loads(content)
        request = Request(body, api.tools(body), list(api.items(body)))
        (model.requests if request.tools else model.side_requests).append(request)
        if ":generateContent" in self.path:
            return self._send_json(200, Gemini.candidate({"text": Gemini.ROUTING}, finishReason="STOP"))
        reply = model.respond(request) if request.tools else Reply("Scripted")
        if isinstance(reply, Failure):
            error = {"type": reply.kind, "code": reply.kind}
            if api is Gemini:
                error = {"code": reply.status, "details": [Gemini.DAILY_QUOTA] if reply.status == 429 else []}
            body = {"type": "error", "error": {**error, "message": reply.message}}
            return self._send_json(reply.status, body, reply.headers)
        with contextlib.suppress(ConnectionError):  # the agent was interrupted
            return self._stream(api, request, reply)

    def _send_json(self, status, body, headers=None):
        content = json.dumps(body).encode()
        self._send_head(
            status, {"content-type": "application/json", "content-length": len(content), **(headers or {})}
        )
        self.wfile.write(content)

    def _send_head(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, api, request, reply):
        time.sleep(reply.delay)
        offered = (name for name in request.tools if re.search(rf"(^|[_.]){reply.tool}$", name))
        events = api.stream(reply, reply.tool and next(offered, reply.tool))
        self._send_head(200, {"content-type": "text/event-stream"})
        self.wfile.write("".join(itertools.takewhile(bool, events)).encode())
        if reply.hold:
            self.server.model.holding.set()
            reply.hold.wait(timeout=300)
        if not reply.cut:
            self.wfile.write("".join(events).encode())
