import re
import socket

import pytest

from dartlab.server.openapi import document
from tests.support.http_server import SERVE, UVICORN, Server

EVERY_ROUTE = [
    (method.upper(), re.sub(r"\{\w+\}", "x", path))
    for path, methods in document()["paths"].items()
    for method in methods
] + [("GET", "/"), ("GET", "/openapi.json"), ("GET", "/assets/x.js"), ("OPTIONS", "/api/ask")]


def statuses(server, headers=None):
    return {server.client.request(method, path, headers=headers).status_code for method, path in EVERY_ROUTE}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost.example.com"},
        {"Host": "127.0.0.1@example.com"},
        {"Host": "192.0.2.1:8400"},
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused_on_every_route(server, headers):
    assert statuses(server, headers) == {403}


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:8400", "127.0.0.1:8400"])
def test_loopback_names_are_accepted_with_their_own_origin(server, host):
    assert server.get("/api/health", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_another_site_may_link_to_the_app_but_not_load_the_api(server):
    headers = {"Sec-Fetch-Site": "cross-site"}
    assert server.get("/api/agent/runtimes?refresh=true", headers=headers).status_code == 403
    assert server.get("/openapi.json", headers=headers).status_code == 200


@pytest.mark.parametrize("path", ["/", "/api/health", "/api/nothing"])
def test_every_reply_has_the_safe_headers(server, path):
    headers = server.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"
    assert "access-control-allow-origin" not in headers


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 999999999\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nfffffff\r\n" + b" " * (2**20 + 1),
    ],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_it_ends(server, rest):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(b"POST /api/ask HTTP/1.1\r\nHost: localhost\r\n" + rest)
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_bound_elsewhere_it_makes_a_token_and_demands_it(box):
    with Server(box, *SERVE, "--host", "0.0.0.0", env={"DARTLAB_SERVER_HOSTS": "Desk.example"}) as server:
        token = re.search(r"\?token=(\S+)", server.log)[1]
        assert statuses(server) == statuses(server, {"Authorization": "Bearer wrong"}) == {401}
        assert (
            server.get("/?token=틀림").status_code
            == server.get(f"/api/health?token={token}").status_code
            == 401
        )
        bearer = {"Authorization": f"Bearer {token}"}
        assert server.get("/api/health", headers=bearer | {"Host": "desk.example:80"}).status_code == 200
        assert server.get("/api/health", headers=bearer | {"Host": "example.com"}).status_code == 403

        signed_in = server.get(f"/?token={token}")
        assert signed_in.headers["location"] == "/"
        assert "HttpOnly" in signed_in.headers["set-cookie"]
        assert server.get("/api/health").status_code == 200


def test_uvicorn_started_by_hand_beyond_loopback_refuses_everything_without_a_token(box):
    with Server(box, *UVICORN, "--host", "0.0.0.0") as server:
        assert statuses(server) == statuses(server, {"Authorization": "Bearer"}) == {401}
        assert "DARTLAB_SERVER_TOKEN" in server.get("/").json()["error"]
