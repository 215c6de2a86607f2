"""JSON replies, and the one shape of a failure."""

import logging

import msgspec
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from dartlab.base.errors import ConflictError, DartLabError, NotFoundError, UsageError
from dartlab.server.messages import Problem

_log = logging.getLogger(__name__)
_STATUSES = {UsageError: 400, NotFoundError: 404, ConflictError: 409, DartLabError: 503}


def json_reply(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def problem(status: int, message: str) -> Response:
    return json_reply(Problem(message.encode(errors="replace").decode()), status)


def explain(error: Exception) -> tuple[int, str]:
    """The status and the message for an error. One that nobody expected is also logged."""
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 400, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, str(error)
    _log.error("A request failed", exc_info=error)
    return 500, f"DartLab failed ({type(error).__name__}). The server's log has the details."


async def reply_to_error(_: Request, error: Exception) -> Response:
    reply = problem(*explain(error))
    if isinstance(error, HTTPException):
        reply.headers.update(error.headers or {})
    return reply
