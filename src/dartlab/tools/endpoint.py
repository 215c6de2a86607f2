"""The MCP endpoint inside the host process: loopback HTTP, with a bearer token for each agent process.

The port listens from the first `attach`, so an agent can start, and connect, while the MCP SDK imports.
"""

import logging
import secrets
import select
import socket
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from dartlab.tools.bridge import TOKEN_VARIABLE, URL_VARIABLE
from dartlab.tools.registry import Tool, offered_tools
from dartlab.tools.turn import ToolTurn

_log = logging.getLogger(__name__)
# Importing holds the GIL, so it waits this long for the agent to be spawned first.
_SPAWN_HEAD_START = 0.03


@dataclass
class Access:
    url: str
    token: str = field(repr=False)
    session_id: str
    tools: Sequence[Tool]
    turns: dict[str, ToolTurn] = field(repr=False)
    listed: bool = False

    @property
    def tool_names(self) -> tuple[str, ...]:
        return tuple(tool.name for tool in self.tools)

    @property
    def bridge_argv(self) -> tuple[str, ...]:
        return (sys.executable, "-P", "-m", "dartlab.tools.bridge")

    @property
    def bridge_env(self) -> dict[str, str]:
        return {URL_VARIABLE: self.url, TOKEN_VARIABLE: self.token}

    @property
    def turn(self) -> ToolTurn | None:
        """Asked for by each call, and a client that calls a tool has them even if it never listed them."""
        self.listed = True
        return self.turns.get(self.session_id)

    def list_tools(self) -> Sequence[Tool]:
        self.listed = True
        return self.tools


class ToolEndpoint:
    def __init__(self) -> None:
        self._accesses: dict[str, Access] = {}
        self._turns: dict[str, ToolTurn] = {}
        self._url = ""
        self._starting = threading.Lock()
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._accesses.clear()
        self._closed.set()

    @contextmanager
    def attach(self, session_id: str) -> Iterator[Access]:
        tools = tuple(offered_tools().values())
        access = Access(self._listen(), secrets.token_urlsafe(32), session_id, tools, self._turns)
        self._accesses[access.token] = access
        try:
            yield access
        finally:
            self._accesses.pop(access.token, None)

    @contextmanager
    def serving(self, session_id: str, turn: ToolTurn) -> Iterator[None]:
        """Calls from this session's agent belong to `turn`. Outside such a block they are refused."""
        self._turns[session_id] = turn
        try:
            yield
        finally:
            del self._turns[session_id]

    def _listen(self) -> str:
        with self._starting:
            if not self._url:
                listener = socket.create_server(("127.0.0.1", 0))
                # Accepted sockets inherit this. Without it each reply waits 40 ms for a delayed ACK.
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
                threading.Thread(
                    target=self._serve, args=(listener,), name="dartlab-mcp", daemon=True
                ).start()
            return self._url

    def _serve(self, listener: socket.socket) -> None:
        # Closing the port on a failure makes the agent report the server as down, instead of waiting.
        with listener:
            try:
                select.select([listener], [], [], _SPAWN_HEAD_START)
                from dartlab.tools.http_transport import serve

                serve(listener, self._accesses.get, self._closed)
            except Exception:
                if not self._closed.is_set():
                    _log.exception("DartLab's MCP server stopped")
