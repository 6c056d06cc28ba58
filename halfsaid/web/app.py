"""Builds the FastAPI app from the API's routes and the page, and turns errors into JSON replies.

The "host" is the person whose computer runs the server. Their guests are told the cause of an error
only if it cannot name the host's files.
"""

import errno
import json
import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from halfsaid.engine import IllegalMove, MalformedMove
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import NoSuchGame, SaveError, StaleMove
from halfsaid.hosting.seating import SeatingError
from halfsaid.languages import shipped
from halfsaid.languages.choice import named_language
from halfsaid.languages.message import Message
from halfsaid.presenter.catalogue import reader
from halfsaid.web.game_server import GameServer
from halfsaid.web.reader_language import ReaderLanguage
from halfsaid.web.request_filter import RequestFilter, refusal
from halfsaid.web.routes import (
    decks,
    dibs,
    dixit,
    friends,
    games,
    impressions,
    language,
    lobby,
    screens,
    teaching,
)
from halfsaid.web.tables.live_table import DECK_GONE

_STATIC = Path(__file__).with_name("static")
_ROUTES = (lobby, games, dixit, dibs, language, decks, teaching, impressions, friends, screens)
_CANNOT_STORE = 507
_STATUS: dict[type, int] = {NoSuchGame: 404, StaleMove: 409, SaveError: _CANNOT_STORE}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# Guests may read these errors. Any other may name the host's files.
_FIT_FOR_GUESTS = (IllegalMove, MalformedMove, NoSuchGame, SeatingError, StaleMove)
# Windows' registry may give these suffixes any media type, and browsers insist on the right one.
_MEDIA = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(server: GameServer, port: int) -> ASGIApp:
    for suffix, media in _MEDIA.items():
        mimetypes.add_type(media, suffix)
    app = FastAPI(openapi_url=None)
    app.state.server = server
    app.state.uploads = {}
    for routes in _ROUTES:
        app.include_router(routes.router, prefix="/api")
    app.add_api_route("/static/js/messages.js", _messages, methods=["GET", "HEAD"])
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_api_route("/", _page, methods=["GET", "HEAD"])
    for kind in (HalfsaidError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    named = named_language(server.named_language)
    filtered = ReaderLanguage(RequestFilter(app, port, server.tables), named)
    server.tables.listeners.serve_with(filtered, port)
    return filtered


async def _page() -> Response:
    return FileResponse(_STATIC / "index.html", media_type="text/html")


async def _messages() -> Response:
    """Serve the game's wording, in the reader's language, as a JavaScript module."""
    messages = reader().messages | {"locale": reader().conventions.locale, "languages": shipped()}
    return Response(f"export default {json.dumps(messages)};", media_type=_MEDIA[".js"])


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        known, is_fit_for_guests = error, error.status_code != DECK_GONE
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:80]
        wrong = Message("request.wrong", place=place, cause=first["msg"])
        known, is_fit_for_guests = HTTPException(400, wrong), True
    else:
        known = HTTPException(_status(error), str(error))
        is_fit_for_guests = isinstance(error, _FIT_FOR_GUESTS)
    if is_fit_for_guests or request.state.sender.is_host:
        return refusal(known)
    return refusal(HTTPException(known.status_code, Message("table.hosts_trouble")))


def _status(error: BaseException) -> int:
    """Choose an error's HTTP status by its class, or else by the error that led to it."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return _CANNOT_STORE
    for kind, status in _STATUS.items():
        if isinstance(error, kind):
            return status
    return _status(error.__context__) if error.__context__ else 400
