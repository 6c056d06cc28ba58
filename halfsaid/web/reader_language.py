"""ASGI middleware that has each request answered in the language of whoever sent it."""

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from halfsaid.languages import ENGLISH
from halfsaid.languages.choice import accepted, first_shipped
from halfsaid.presenter.catalogue import reading_in
from halfsaid.web.friends.access import OWN_NAMES

# The page's switch sets it. Unlike a header, it also goes with a script and a stream of events.
_COOKIE = "halfsaid-language"


class ReaderLanguage:
    """`named` is a language that the host asked for, which outweighs their browser's."""

    def __init__(self, app: ASGIApp, named: str | None) -> None:
        self._app = app
        self._named = named or ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with reading_in(self._language(HTTPConnection(scope))):
            await self._app(scope, receive, send)

    def _language(self, request: HTTPConnection) -> str:
        is_hosts_page = request.headers.get("host", "").partition(":")[0] in OWN_NAMES
        wishes = [
            request.cookies.get(_COOKIE, ""),
            self._named if is_hosts_page else "",
            *accepted(request.headers.get("accept-language", "")),
            self._named,
        ]
        return first_shipped(wishes) or ENGLISH
