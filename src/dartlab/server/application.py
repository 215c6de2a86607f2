"""The ASGI application: one research service, the routes and the web app, behind the guard."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from dartlab.research.service import ResearchService
from dartlab.server.access import Guard, Policy
from dartlab.server.openapi import document
from dartlab.server.replies import reply_to_error
from dartlab.server.routes.table import ROUTES
from dartlab.server.shutdown import Shutdown
from dartlab.server.web_app import WebApp


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
    async with ResearchService() as service:
        shutdown = Shutdown(service.pool.cancel_all)
        with shutdown.watching_signals():
            yield {"service": service, "shutdown": shutdown, "threads": {}}


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return document()


def create_app(policy: Policy) -> FastAPI:
    # FastAPI's documentation pages load their scripts from another host.
    app = _Application(lifespan=_lifespan, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.add_middleware(Guard, policy=policy)
    for kind in (HTTPException, RequestValidationError):
        app.add_exception_handler(kind, reply_to_error)
    for routes in ROUTES:
        app.include_router(routes.router)
    app.router.default = WebApp()
    return app
