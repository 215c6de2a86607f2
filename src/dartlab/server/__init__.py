"""The HTTP API and the web app. `uvicorn dartlab.server:app` builds the application on first use."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import FastAPI


def __getattr__(name: str) -> "FastAPI":
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from dartlab.server.access import Policy
    from dartlab.server.application import create_app

    app = globals()["app"] = create_app(Policy.from_environment())
    return app
