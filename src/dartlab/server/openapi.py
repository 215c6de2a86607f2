"""The OpenAPI document. FastAPI finds the paths and parameters, and msgspec writes the schemas."""

import functools
from typing import Any

import msgspec
from fastapi.openapi.utils import get_openapi

from dartlab import __version__
from dartlab.server.messages import Problem
from dartlab.server.routes.table import ROUTES
from dartlab.server.routing import Operation

_OPERATIONS = [operation for routes in ROUTES for operation in routes.operations]


@functools.cache
def document() -> dict[str, Any]:
    described = get_openapi(
        title="DartLab",
        version=__version__,
        routes=[route for routes in ROUTES for route in routes.router.routes],
    )
    used = [kind for one in _OPERATIONS for kind in (one.body, one.reply, one.events) if kind is not None]
    types = list(dict.fromkeys([Problem, *used]))
    schemas, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schema_of = dict(zip(types, schemas, strict=True))
    for operation in _OPERATIONS:
        described["paths"][operation.path][operation.method.lower()] |= _bodies(operation, schema_of)
    return described | {
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{}, {"token": []}],
    }


def _bodies(operation: Operation, schema_of: dict[Any, dict[str, Any]]) -> dict[str, Any]:
    def content(media_type: str, kind: Any) -> dict[str, Any]:
        return {} if kind is None else {media_type: {"schema": schema_of[kind]}}

    replies = content("application/json", operation.reply) | content("text/event-stream", operation.events)
    replies |= {media_type: {} for media_type in operation.media_types}
    success = (
        {"200": {"description": "Done", "content": replies}} if replies else {"204": {"description": "Done"}}
    )
    failure = {
        "default": {"description": "Refused or failed", "content": content("application/json", Problem)}
    }
    bodies: dict[str, Any] = {"responses": success | failure}
    if operation.body is not None:
        bodies["requestBody"] = {"required": True, "content": content("application/json", operation.body)}
    return bodies
