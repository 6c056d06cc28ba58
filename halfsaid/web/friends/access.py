"""Works out who sent a request, and whether they may use its route.

The "host" is the browser on this computer, and may use every route. A "guest" or a shared "screen"
shows a secret token, and a "stranger" can only load the page and ask to join. A route that is not
listed here is the host's alone.
"""

import ipaddress
import re

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser
from starlette.types import Scope

from halfsaid.languages.message import Message
from halfsaid.web.friends.listener import FROM_NETWORK
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.tables.all_tables import AllTables

# What the host's browser calls this server.
OWN_NAMES = ("127.0.0.1", "localhost")
_GAME = "/api/games/[^/]+"
_PICTURE = "/api/picture"
_JOINING = re.compile(f"(GET|HEAD) /(static/.*)?|POST ({_GAME}/(invitation|join)|/api/screens)")
_WATCHING = f"GET ({_GAME}(/events)?|{_PICTURE})"
_ALLOWED = {
    "screen": re.compile(f"{_WATCHING}|GET {_GAME}/qr"),
    "guest": re.compile(
        f"{_WATCHING}|GET {_GAME}/hints|POST {_GAME}/(move|draft|answer|coach|naming|language)"
        f"|(POST|DELETE) {_GAME}/seats/[^/]+"
    ),
}
# Proxies and tunnels add these headers. What they forward is not the host's, even from loopback.
_PROXY_HEADER = re.compile(
    r"(x-)?forwarded.*|via|x-(real|original|originating|remote|proxy|envoy)-.*|.*-ip"
    r"|x-(host|scheme)|(cf|cdn|tailscale|ngrok)-.*"
)
# An <img> can send no header, so the page keeps its token in a cookie as well.
_COOKIE = "halfsaid-pictures"


class HostOnly(HTTPException):
    def __init__(self) -> None:
        super().__init__(403, Message("request.host_only"))


def admit(tables: AllTables, scope: Scope, headers: Headers) -> Visitor:
    """Return who sent the request, or raise `HTTPException` if the route is not for them."""
    address, path = address_of(scope), scope["path"]
    if "authorization" not in headers and _is_from_host(scope, address, headers):
        return Visitor("host", address)
    route = f"{scope['method']} {path}"
    if _JOINING.fullmatch(route):
        return Visitor("stranger", address)
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if not scheme and path == _PICTURE:
        scheme, token = "bearer", cookie_parser(headers.get("cookie", "")).get(_COOKIE, "")
    if scheme.lower() != "bearer" or not token.strip():
        raise HTTPException(403, Message("request.by_invitation"))
    game = path.split("/")[3] if re.match(_GAME, path) else None
    visitor = tables.identify(address, token.strip(), game)
    if not _ALLOWED[visitor.role].fullmatch(route) or game not in (None, visitor.game):
        raise HostOnly
    return visitor


def address_of(scope: Scope) -> str:
    return str((scope.get("client") or [""])[0])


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
