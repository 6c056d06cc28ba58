"""The routes, the page, and how an error becomes a reply."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from halfsaid.errors import HalfsaidError
from halfsaid.solo import NoSuchGame, SaveError, StaleMove
from halfsaid.web.game_server import GameServer
from halfsaid.web.request_filter import RequestFilter, refusal
from halfsaid.web.routes import decks, dibs, games, lobby

_STATIC = Path(__file__).with_name("static")
_STATUS: dict[type, int] = {NoSuchGame: 404, StaleMove: 409, SaveError: 507}
# Windows' registry may call these anything, and browsers insist.
_MEDIA = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(server: GameServer, port: int) -> ASGIApp:
    for suffix, media in _MEDIA.items():
        mimetypes.add_type(media, suffix)
    app = FastAPI(openapi_url=None)
    app.state.server = server
    app.state.uploads = {}
    for routes in (lobby, games, dibs, decks):
        app.include_router(routes.router, prefix="/api")
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_api_route("/", _page, methods=["GET", "HEAD"])
    for kind in (HalfsaidError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    return RequestFilter(app, port)


async def _page() -> Response:
    return FileResponse(_STATIC / "index.html", media_type="text/html")


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        return refusal(400, f"The request is wrong at {place:.80}: {first['msg']}.")
    return refusal(_STATUS.get(type(error), 400), str(error))
