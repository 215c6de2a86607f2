"""Who may use the server. It runs an agent on the user's account, so other sites and hosts may not."""

import ipaddress
import os
import re
import secrets
from dataclasses import dataclass
from typing import Self

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dartlab.server.replies import problem

TOKEN_VARIABLE = "DARTLAB_SERVER_TOKEN"
HOSTS_VARIABLE = "DARTLAB_SERVER_HOSTS"
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::\d{1,5})?")
_SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Policy:
    token: str = ""
    hosts: frozenset[str] = frozenset()  # besides loopback and the address that a request arrives on

    @classmethod
    def from_environment(cls) -> Self:
        hosts = os.environ.get(HOSTS_VARIABLE, "").lower().replace(",", " ").split()
        return cls(os.environ.get(TOKEN_VARIABLE, "").strip(), frozenset(map(_host_name, hosts)) - {""})


class Guard:
    """ASGI middleware around every route, the web app and the 404s included."""

    def __init__(self, app: ASGIApp, policy: Policy) -> None:
        self._app = app
        self._policy = policy
        self._open_ports: dict[int, bool] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _SAFE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        responder = self._refuse_foreigners(request) or self._demand_token(request) or self._app
        await responder(scope, receive, send_safely)

    def _refuse_foreigners(self, request: HTTPConnection) -> Response | None:
        host = request.headers.get("host", "").lower()
        name = _host_name(host)
        arrived_on = (request.scope.get("server") or ("",))[0]
        is_own_address = _address(name) is not None and _address(name) == _address(arrived_on)
        if not (is_loopback(name) or is_own_address or name in self._policy.hosts):
            return problem(403, f"The Host is not this server's. To allow a name, set {HOSTS_VARIABLE}.")
        if any(
            origin.lower() not in (f"http://{host}", f"https://{host}")
            for origin in request.headers.getlist("origin")
        ):
            return problem(403, "Requests from another origin are refused.")
        # Images, links and frames send no Origin. Another site may link to the app, but not to the API.
        is_from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_from_elsewhere and request.scope["path"].startswith("/api/"):
            return problem(403, "Requests from another site are refused.")
        return None

    def _demand_token(self, request: HTTPConnection) -> Response | None:
        if not self._policy.token:
            if self._is_exposed(request):
                return _unauthorized(
                    f"This server is not on loopback, so start it with {TOKEN_VARIABLE} set."
                )
            return None
        # Browsers share cookies between the ports of a host.
        cookie = f"dartlab-token-{(request.scope.get('server') or ('', ''))[1]}"
        if request.scope["path"] == "/" and self._matches(request.query_params.get("token", "")):
            signed_in = RedirectResponse("/", 303)
            signed_in.set_cookie(cookie, self._policy.token, httponly=True, samesite="lax")
            return signed_in
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if self._matches(bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(cookie, "")):
            return None
        return _unauthorized("Send `Authorization: Bearer TOKEN`, or open /?token=TOKEN in a browser.")

    def _matches(self, offered: str) -> bool:
        return secrets.compare_digest(os.fsencode(offered), os.fsencode(self._policy.token))

    def _is_exposed(self, request: HTTPConnection) -> bool:
        """ASGI does not say what the server was bound to, so the process's own sockets are consulted."""
        arrived_on, port = request.scope.get("server") or ("", None)
        for host in (arrived_on, request.client.host if request.client else ""):
            if _address(host) and not is_loopback(host):
                return True
        if port is not None and port not in self._open_ports:
            self._open_ports[port] = _listens_beyond_loopback(port)
        return port is not None and self._open_ports[port]


def is_loopback(host: str) -> bool:
    address = _address(host)
    return host == "localhost" or (address is not None and address.is_loopback)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _host_name(header: str) -> str:
    found = _HOST.fullmatch(header)
    return found["v6"] or found["name"] if found else ""


def _listens_beyond_loopback(port: int) -> bool:
    import psutil

    return any(
        found.status == psutil.CONN_LISTEN and found.laddr.port == port and not is_loopback(found.laddr.ip)
        for found in psutil.Process().net_connections("tcp")
    )


def _unauthorized(message: str) -> Response:
    reply = problem(401, message)
    reply.headers["WWW-Authenticate"] = "Bearer"
    return reply
