"""FastAPI routes whose bodies are msgspec types, so that a type of any layer goes on the wire as it is.

A handler's `body` annotation is its request type and its return annotation is its reply type.
"""

import functools
import inspect
import operator
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, get_args

import anyio
import msgspec
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from starlette.requests import ClientDisconnect

from dartlab.base.errors import UsageError
from dartlab.research.service import ResearchService
from dartlab.runtime.tasks import background_tasks
from dartlab.server.replies import json_reply, reply_to_error
from dartlab.server.shutdown import Shutdown

MIB = 2**20
Handler = TypeVar("Handler", bound=Callable[..., Any])


async def _service(request: Request) -> ResearchService:
    service: ResearchService = request.state.service
    return service


Service = Annotated[ResearchService, Depends(_service)]


@dataclass(frozen=True)
class Operation:
    """What the OpenAPI document says about a route, beyond what FastAPI finds by itself."""

    method: str
    path: str
    body: Any
    reply: Any
    events: Any
    media_types: tuple[str, ...]


class Routes:
    def __init__(self, prefix: str, tag: str) -> None:
        self.router = APIRouter(prefix=prefix, tags=[tag])
        self.operations: list[Operation] = []
        self.get = functools.partial(self._add, "GET")
        self.post = functools.partial(self._add, "POST")
        self.delete = functools.partial(self._add, "DELETE")

    def _add(
        self,
        method: str,
        path: str,
        *,
        events: Any = None,
        media_types: tuple[str, ...] = (),
        max_bytes: int = MIB,
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            signature = inspect.signature(handler)
            body = signature.parameters["body"].annotation if "body" in signature.parameters else None
            self.router.add_api_route(
                path,
                _endpoint(handler, signature, body, max_bytes),
                methods=[method],
                name=handler.__name__,
                description=inspect.getdoc(handler),
                response_model=None,
            )
            reply = _json_part(signature.return_annotation)
            self.operations.append(
                Operation(method, self.router.prefix + path, body, reply, events, media_types)
            )
            return handler

        return register


def _json_part(annotation: Any) -> Any:
    members = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    kept = [member for member in members if member not in (Response, None, NoneType)]
    return functools.reduce(operator.or_, kept) if kept else None


def _endpoint(
    handler: Callable[..., Any], signature: inspect.Signature, body_type: Any, max_bytes: int
) -> Callable[..., Awaitable[Response]]:
    async def answer(request: Request, arguments: dict[str, Any]) -> Response:
        content = await _read(request, max_bytes)
        if body_type is not None:
            arguments["body"] = _decode(content, body_type)
        async with background_tasks() as tasks:
            tasks.start_soon(_stop_when_client_leaves, request, tasks.cancel_scope)
            if inspect.iscoroutinefunction(handler):
                reply = await handler(**arguments)
            else:
                reply = await in_thread(functools.partial(handler, **arguments))
            if isinstance(reply, Response):
                return reply
            return Response(status_code=204) if reply is None else json_reply(reply)
        raise ClientDisconnect

    async def endpoint(http_request: Request, **arguments: Any) -> Response:
        shutdown: Shutdown = http_request.state.shutdown
        try:
            with shutdown.bounding():
                return await answer(http_request, arguments)
            raise HTTPException(503, "DartLab is shutting down.")
        except ClientDisconnect:
            return Response(status_code=499)
        except Exception as error:
            return await reply_to_error(http_request, error)

    parameters = [
        inspect.Parameter("http_request", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Request),
        *(parameter for name, parameter in signature.parameters.items() if name != "body"),
    ]
    endpoint.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return endpoint


Result = TypeVar("Result")


async def in_thread(work: Callable[[], Result]) -> Result:
    """A request that is given up does not wait for its thread."""
    return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)


async def _read(request: Request, max_bytes: int) -> bytearray:
    too_large = HTTPException(413, f"The body is over this route's limit of {max_bytes // MIB} MiB.")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > max_bytes:
            raise too_large
    return content


def _decode(content: bytearray, body_type: Any) -> Any:
    try:
        return msgspec.json.decode(content or b"{}", type=body_type)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"The body is not valid: {error}") from error


async def _stop_when_client_leaves(request: Request, scope: anyio.CancelScope) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    scope.cancel()
