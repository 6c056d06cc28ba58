"""What every request passes first: who sent it, and how large it is."""

import json

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from halfsaid.cards.limits import MOST_ZIP_BYTES
from halfsaid.models.encoders import speech

_MOST_BYTES = 64_000
_LARGER = {"/api/speech": speech.MOST_BYTES, "/api/uploads/": MOST_ZIP_BYTES}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LASTING = ("/api/picture", "/static/art/")


def refusal(status: int, message: str) -> Response:
    # As ASCII, since the message may quote text that UTF-8 cannot hold.
    return Response(json.dumps({"error": message}), status, media_type="application/json")


class RequestFilter:
    """Other sites can make a browser call loopback, directly or through a name of their own."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        names = ("127.0.0.1", "localhost")
        self._hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        most = _limit(scope)
        too_large = f"That request is larger than the limit of {most:,} bytes."
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise HTTPException(413, too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Scripts are checked at each load, so that an upgrade never mixes old with new.
                lasting = scope["path"].startswith(_LASTING) and message["status"] < 400
                caching = {"Cache-Control": "max-age=86400" if lasting else "no-cache"}
                for name, value in (_HEADERS | caching).items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        app = self._app
        if not self._is_own(scope["path"], headers):
            app = refusal(403, "This table answers only its own page, on this computer.")
        elif int(headers.get("content-length", 0)) > most:
            app = refusal(413, too_large)
        await app(scope, counted, with_headers)

    def _is_own(self, path: str, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        # A link from elsewhere may open the page, and nothing more.
        linked = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        return (
            host in self._hosts
            and headers.get("origin", f"http://{host}") == f"http://{host}"
            and not (linked and path != "/")
        )


def _limit(scope: Scope) -> int:
    """Only sound and files, which are put and never parsed as JSON, may be large."""
    larger = (most for start, most in _LARGER.items() if scope["path"].startswith(start))
    return next(larger, _MOST_BYTES) if scope["method"] == "PUT" else _MOST_BYTES
