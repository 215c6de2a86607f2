"""Serves the built web app."""

from pathlib import Path, PurePath

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

BUILD = Path(__file__).with_name("static")
# Named here because Python takes these from the registry on Windows, where .js may be text/plain.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class WebApp(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=BUILD, check_dir=False)

    async def check_config(self) -> None:
        if not BUILD.is_dir():
            raise HTTPException(404, "The web app is not built. Run `npm run build` in ui/.")

    async def get_response(self, path: str, scope: Scope) -> Response:
        wanted = PurePath(path)
        if wanted.parts[:1] == ("api",):
            raise HTTPException(404, "There is no such route. /openapi.json lists them.")
        response = await super().get_response(path if wanted.suffix else "index.html", scope)
        is_named_by_content = wanted.parts[:1] == ("assets",) and bool(wanted.suffix)
        response.headers["Cache-Control"] = (
            "max-age=31536000, immutable" if is_named_by_content else "no-cache"
        )
        if media_type := _MEDIA_TYPES.get(wanted.suffix):
            response.headers["Content-Type"] = f"{media_type}; charset=utf-8"
        return response
