"""Works out who sent a request, and whether they may use its route.

The "host" is the browser on this computer, and may use every route. A "guest" or a shared "screen"
shows a secret token, and a "stranger" can only load the page and ask to join. A route that is not
listed here is the host's alone.
"""

import contextlib
import ipaddress
import re
import threading
from collections import Counter
from collections.abc import Iterator

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser
from starlette.types import Scope

from halfsaid.web.friends.guest_tables import GuestTables
from halfsaid.web.friends.listener import FROM_NETWORK
from halfsaid.web.friends.visitors import Visitor

# What the host's browser calls this server.
OWN_NAMES = ("127.0.0.1", "localhost")
_MOST_AT_ONCE = 16
_GAME = "/api/games/[^/]+"
_PICTURE = "/api/picture"
_JOINING = re.compile(f"(GET|HEAD) /(static/.*)?|POST {_GAME}/(invitation|join)")
_WATCHING = f"GET ({_GAME}(/events)?|{_PICTURE})"
_ALLOWED = {
    "screen": re.compile(_WATCHING),
    "guest": re.compile(f"{_WATCHING}|GET {_GAME}/hints|POST {_GAME}/(move|answer|coach|naming)"),
}
# Proxies and tunnels add these headers. What they forward is not the host's, even from loopback.
_PROXY_HEADER = re.compile(
    r"(x-)?forwarded.*|via|x-(real|original|originating|remote|proxy|envoy)-.*|.*-ip"
    r"|x-(host|scheme)|(cf|cdn|tailscale|ngrok)-.*"
)
# An <img> can send no header, so the page keeps its token in a cookie as well.
_COOKIE = "halfsaid-pictures"


class Access:
    def __init__(self, tables: GuestTables) -> None:
        self._tables = tables
        self._lock = threading.Lock()
        self._requests_under_way: Counter[str] = Counter()

    def admit(self, scope: Scope, headers: Headers) -> Visitor:
        """Return who sent the request, or raise `HTTPException` if the route is not for them."""
        address, path = (scope.get("client") or [""])[0], scope["path"]
        if "authorization" not in headers and _is_from_host(scope, address, headers):
            return Visitor("host", address)
        route = f"{scope['method']} {path}"
        if _JOINING.fullmatch(route):
            return Visitor("stranger", address)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if not scheme and path == _PICTURE:
            scheme, token = "bearer", cookie_parser(headers.get("cookie", "")).get(_COOKIE, "")
        if scheme.lower() != "bearer" or not token.strip():
            raise HTTPException(403, "This table is by invitation. Ask the host for the link.")
        game = path.split("/")[3] if re.match(_GAME, path) else None
        visitor = self._tables.identify(address, token.strip(), game)
        if not _ALLOWED[visitor.role].fullmatch(route) or game not in (None, visitor.game):
            raise HTTPException(403, "Only the host can do that.")
        return visitor

    @contextlib.contextmanager
    def limiting(self, visitor: Visitor, path: str) -> Iterator[None]:
        """No one but the host can keep the server busy with many requests at once."""
        # Event streams stay open, so each table has a limit of its own for them.
        if visitor.is_host or not path.startswith("/api/") or path.endswith("/events"):
            yield
            return
        sender = visitor.token or visitor.address
        with self._lock:
            if self._requests_under_way[sender] >= _MOST_AT_ONCE:
                raise HTTPException(429, "Too many requests at once.", {"Retry-After": "1"})
            self._requests_under_way[sender] += 1
        try:
            yield
        finally:
            with self._lock:
                self._requests_under_way -= Counter([sender])


def _is_from_host(scope: Scope, address: str, headers: Headers) -> bool:
    # By default nginx adds no header, but it asks in HTTP/1.0, as no browser does.
    is_forwarded = scope["http_version"] == "1.0" or any(
        _PROXY_HEADER.fullmatch(name.replace("_", "-")) for name in headers
    )
    is_by_guests_name = headers.get("host", "").lower().partition(":")[0] not in OWN_NAMES
    if is_forwarded or is_by_guests_name or scope.get(FROM_NETWORK):
        return False
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        # A caller in this process has a name, where a socket has a number.
        return bool(address)
