"""One loopback server that stands in for every data service.

from tests.support.services import services  # noqa: F401
"""

import datetime as dt
import gzip
import json
import socket
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from dartlab.base.settings import editing_settings
from dartlab.data.records import records
from dartlab.data.sources import ecos, http, keyless, mirror, opendart, sec
from tests.support.needs import shared

SERVICE_IDS = [
    value.id
    for module in (ecos, keyless, mirror, opendart, sec)
    for value in vars(module).values()
    if isinstance(value, http.Service)
]
CONTACT = "Test Runner runner@example.com"


def recorded(relative):
    content = shared(f"data/{relative}").read_bytes()
    return gzip.decompress(content) if relative.endswith(".gz") else content


def point_services_at(port):
    with editing_settings() as settings:
        settings.source_urls = {name: f"http://127.0.0.1:{port}/{name}" for name in SERVICE_IDS}


@contextmanager
def network_down():
    with socket.socket() as unanswered:  # bound, so that nobody else has the port, and not listening
        unanswered.bind(("127.0.0.1", 0))
        point_services_at(unanswered.getsockname()[1])
        yield


def age_everything(days):
    moment = (dt.datetime.now(dt.UTC) - dt.timedelta(days=days)).isoformat()
    with records().transaction() as connection:
        connection.execute("UPDATE retrievals SET stored_at = ?1, fetched_at = ?1", [moment])
        connection.execute("UPDATE pauses SET until = ?", [moment])


class Services(ThreadingHTTPServer):
    """`replies` maps a path's start to a body, a (status, body[, headers]) or a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies = {}
        self.requests = []

    def asked(self, start):
        return [request for request in self.requests if request.path.startswith(start)]

    def handle_error(self, request, client_address):
        """A client that gives up on a reply is what some tests are about."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        request = SimpleNamespace(
            path=unquote(address.path),
            query=dict(parse_qsl(address.query)),
            headers=self.headers,
            target=self.path,
            at=time.monotonic(),
        )
        self.server.requests.append(request)
        start = max(filter(request.path.startswith, self.server.replies), key=len, default=None)
        reply = self.server.replies.get(start, (404, b"Not found"))
        reply = reply(request) if callable(reply) else reply
        status, body, *headers = reply if isinstance(reply, tuple) else (200, reply)
        body = json.dumps(body, ensure_ascii=False) if isinstance(body, dict) else body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def services(home, monkeypatch):
    with Services() as server:
        point_services_at(server.server_port)
        monkeypatch.delenv("DARTLAB_OFFLINE")
        for variable in ("DART_API_KEY", "ECOS_API_KEY", "DARTLAB_SEC_CONTACT"):
            monkeypatch.delenv(variable, raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        http._next_turn.clear()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
