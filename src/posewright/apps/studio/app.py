"""The web application."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from posewright.apps.studio.exchange import UNEXPECTED, TooLargeError
from posewright.apps.studio.folder import ConflictError
from posewright.apps.studio.guard import Guard
from posewright.apps.studio.routes import ROUTES
from posewright.apps.studio.studio import Studio
from posewright.core.errors import PosewrightError
from posewright.formats.front_end import built

_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".md": "text/plain; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


class _PageFiles(StaticFiles):
    """Python takes types from the system, and Windows' registry may call a script text, which no browser will run."""

    def file_response(
        self, full_path: str | os.PathLike[str], stat_result: os.stat_result, scope: Scope, status_code: int = 200
    ) -> Response:
        response = super().file_response(full_path, stat_result, scope, status_code)
        response.headers["Content-Type"] = _MEDIA_TYPES.get(Path(full_path).suffix, "application/octet-stream")
        return response


def create_app(studio: Studio, token: str) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        studio.workers.close()

    def refuse(_: Request, error: Exception) -> Response:
        if isinstance(error, ConflictError):
            return JSONResponse({"error": str(error), "revision": error.revision}, 409)
        return JSONResponse({"error": studio.in_own_terms(error)}, 413 if isinstance(error, TooLargeError) else 422)

    app = Starlette(
        routes=[Mount("/api", routes=ROUTES), Mount("/", _PageFiles(directory=built("studio"), html=True))],
        middleware=[Middleware(Guard, token)],
        exception_handlers={PosewrightError: refuse, ClientDisconnect: refuse, Exception: _fail},
        lifespan=lifespan,
    )
    app.state.studio = studio
    return app


def _fail(_request: Request, _error: Exception) -> Response:
    return JSONResponse({"error": UNEXPECTED}, 500)
