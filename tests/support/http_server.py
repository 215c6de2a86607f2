"""A real DartLab server in a sandbox, and a client for it."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx2

from tests.support.command import DARTLAB
from tests.support.fake_agent import wait_until

SERVE = (*DARTLAB, "serve", "--no-browser")
UVICORN = (sys.executable, "-m", "uvicorn", "dartlab.server:app")


class Server:
    def __init__(self, box, *command, env=None):
        self.port = box.network.shared_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = box.folder / f"server-{self.port}.log"
        with self._log.open("w") as log:
            self.process = box.start(
                *(command or SERVE), "--port", self.port, env=env, stdout=log, stderr=log
            )
        self.client = httpx2.Client(base_url=self.url, timeout=120, trust_env=False)
        self.get, self.post, self.delete = self.client.get, self.client.post, self.client.delete

    def __enter__(self):
        wait_until(self._answers, 120)
        return self

    def __exit__(self, *_):
        self.client.close()
        self.interrupt()
        try:
            self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.process.kill()
            raise

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return self.get("/api/health")
        except httpx2.TransportError:
            return False

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)

    def ask(self, question, runtime="fake", **more):
        reply = self.post("/api/ask", json={"question": question, "runtimeId": runtime, **more})
        assert reply.status_code == 200, reply.text
        return reply.json()

    @contextmanager
    def events(self, method, path, **options):
        """Yield an iterator over a stream's events. Leaving the block closes the connection."""
        with self.client.stream(method, path, **options) as reply:
            assert reply.status_code == 200, reply.read()
            assert reply.headers["content-type"].startswith("text/event-stream")
            yield _parse(reply)

    def asking(self, question, runtime="fake", **more):
        body = {"question": question, "runtimeId": runtime, "stream": True, **more}
        return self.events("POST", "/api/ask", json=body)

    def streamed(self, question, runtime="fake", **more):
        with self.asking(question, runtime, **more) as events:
            return list(events)

    def replay(self, session_id, after=0, **options):
        path = f"/api/agent/sessions/{session_id}/events?afterSequence={after}"
        with self.events("GET", path, **options) as events:
            return list(events)

    def is_running(self, session_id):
        return self.get(f"/api/agent/sessions/{session_id}").json()["running"]


def _parse(reply):
    rest = b""
    for chunk in reply.iter_bytes():
        *blocks, rest = (rest + chunk).split(b"\n\n")
        for block in blocks:
            assert b"\r" not in block
            fields = dict(line.split(b": ", 1) for line in block.split(b"\n"))
            if b"data" in fields:
                event = json.loads(fields[b"data"])
                assert "sequence" not in event or int(fields[b"id"]) == event["sequence"]
                yield event


def read_until(events, kind, **fields):
    """The events up to and including the first of that kind with those fields."""
    seen = []
    for event in events:
        seen.append(event)
        if event["type"] == kind and fields.items() <= event.items():
            return seen
    raise AssertionError(f"no {kind} in {seen}")


def text_of(events):
    """What a client that follows the protocol would show."""
    text = ""
    for event in events:
        if event["type"] == "MESSAGES_SNAPSHOT":
            text = "".join(message["content"] for message in event["messages"])
        elif event["type"] == "TEXT_MESSAGE_CONTENT":
            text += event["delta"]
    return text


def kinds(events):
    return [event["type"] for event in events]
