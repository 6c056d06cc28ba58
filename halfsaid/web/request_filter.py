"""ASGI middleware that every request passes first.

It refuses requests that come from other sites, that their sender may not make, or that are too
large or too slow, and makes a flood wait. It also adds the security and caching headers to every
reply. The "host" is the person whose computer runs the server.
"""

import asyncio
import contextlib
import json
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from halfsaid.cards.limits import MOST_ZIP_BYTES
from halfsaid.languages.message import Message
from halfsaid.models.encoders import speech
from halfsaid.presenter.catalogue import worded
from halfsaid.web.friends.access import OWN_NAMES, address_of, admit
from halfsaid.web.friends.pacing import Pacing
from halfsaid.web.friends.visitors import NoSeat, Visitor
from halfsaid.web.tables.all_tables import AllTables

_MOST_BYTES = 64_000
_BODY_SECONDS = 20
_LARGER_LIMITS = {"/api/speech": speech.MOST_BYTES, "/api/uploads/": MOST_ZIP_BYTES}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_CACHED_PATHS = ("/api/picture", "/static/art/")


def refusal(error: HTTPException) -> Response:
    fields = {"error": worded(error.detail)}
    if isinstance(error, NoSeat) and error.reason:
        fields["reason"] = error.reason
    # `json.dumps` writes ASCII, which matters: the message may quote text that UTF-8 cannot hold.
    return Response(json.dumps(fields), error.status_code, error.headers, "application/json")


class RequestFilter:
    """Checks Host and Origin too, since another site can make a browser call loopback.

    It can do so directly, or through a name of its own that resolves here (DNS rebinding).
    """

    def __init__(self, app: ASGIApp, port: int, tables: AllTables) -> None:
        self._app = app
        self._tables = tables
        self._pacing = Pacing()
        self._hosts = {f"{name}:{port}" for name in OWN_NAMES}
        self._hosts.update(OWN_NAMES if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        most = _limit(scope)
        received = 0
        # Anyone but the host must send the whole body by this time.
        deadline: float | None = None
        end_turn: Callable[[int], None] | None = None

        async def receive_within_limits() -> Event:
            nonlocal received, deadline
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, Message("request.slow")) from None
            deadline = deadline if message.get("more_body") else None
            received += len(message.get("body", b""))
            if received > most:
                raise _too_large(most)
            return message

        async def send_with_headers(message: Event) -> None:
            if message["type"] == "http.response.start":
                if end_turn:
                    end_turn(message["status"])
                # Scripts are checked at each load, so that an upgrade never mixes old with new.
                lasting = scope["path"].startswith(_CACHED_PATHS) and message["status"] < 400
                caching = {"Cache-Control": "private, max-age=86400" if lasting else "no-cache"}
                for name, value in (_HEADERS | caching).items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        app, path = self._app, scope["path"]
        try:
            sender = self._admit(scope, headers)
        except HTTPException as error:
            app, sender = refusal(error), Visitor("stranger", address_of(scope))
        async with contextlib.AsyncExitStack() as stack:
            if not sender.is_host:
                try:
                    end_turn = await stack.enter_async_context(self._pacing.turn(sender, path))
                except HTTPException as error:
                    app = refusal(error)
                deadline = asyncio.get_running_loop().time() + _BODY_SECONDS
            scope = {**scope, "state": {"sender": sender}}
            await app(scope, receive_within_limits, send_with_headers)

    def _admit(self, scope: Scope, headers: Headers) -> Visitor:
        if not self._is_from_own_page(scope["path"], headers):
            raise HTTPException(403, Message("request.foreign"))
        sender = admit(self._tables, scope, headers)
        if int(headers.get("content-length", 0)) > (most := _limit(scope)):
            raise _too_large(most)
        return sender

    def _is_from_own_page(self, path: str, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        # A link from elsewhere may open the page, and nothing more.
        linked = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        for_guests = self._tables.listeners.hosts()
        return (
            (host in self._hosts or not for_guests.isdisjoint([host, f"{host}:80"]))
            and headers.get("origin", f"http://{host}") == f"http://{host}"
            and not (linked and path != "/")
        )


def _too_large(most: int) -> HTTPException:
    return HTTPException(413, Message("request.large", count=most))


def _limit(scope: Scope) -> int:
    """Return the most bytes for a body. Only a PUT of sound or a file, never JSON, may be large."""
    larger = (most for start, most in _LARGER_LIMITS.items() if scope["path"].startswith(start))
    return next(larger, _MOST_BYTES) if scope["method"] == "PUT" else _MOST_BYTES
