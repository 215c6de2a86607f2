"""Serves the MCP server on a listening socket, to holders of a token."""

import socket
import threading
from collections.abc import Callable

import anyio
import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from dartlab.tools.mcp_server import Caller, Context, build_server

_MAX_REQUEST_BYTES = 2**20
_CALLER = "dartlab.caller"


def serve(
    listener: socket.socket, caller_for: Callable[[str], Caller | None], closed: threading.Event
) -> None:
    def caller_of(context: Context) -> Caller:
        assert context.request is not None
        caller: Caller = context.request.scope[_CALLER]
        return caller

    mcp_app = build_server(caller_of).streamable_http_app(
        json_response=True, stateless_http=True, max_request_body_size=_MAX_REQUEST_BYTES
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope[_CALLER] = caller_for(Headers(scope=scope).get("authorization", "").removeprefix("Bearer "))
            if scope[_CALLER] is None:
                await PlainTextResponse("Unknown token.", 403)(scope, receive, send)
                return
        await mcp_app(scope, receive, send)

    # log_config=None leaves the host program's logging as it is.
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=1)
    )

    async def stop_when_closed() -> None:
        while not closed.is_set():  # noqa: ASYNC110 - set from another thread, perhaps before this loop ran
            await anyio.sleep(0.2)
        server.should_exit = True

    async def run() -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(stop_when_closed)
            await server.serve([listener])
            tasks.cancel_scope.cancel()

    anyio.run(run)
