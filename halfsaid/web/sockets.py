"""Makes listening sockets and a uvicorn server that limits its connections.

A connection with no request under way is "silent". It is dropped after a while, or sooner if there
are too many.
"""

import asyncio
import ipaddress
import os
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

LOOPBACK = "127.0.0.1"
MOST_CONNECTIONS = 200
# A browser opens up to six connections, and twelve people may share one router's address.
MOST_FROM_ONE_ADDRESS = 80
_SILENT_SECONDS = 20
_UNANSWERED_MILLISECONDS = 30_000
# New connections are accepted one at a time, so that a flood of them cannot hold up those in use.
# asyncio has one number for that and for how many may wait, which is therefore set afterwards.
_ACCEPTED_AT_ONCE, _MOST_UNACCEPTED = 1, 256


def listening_socket(address: str, port: int) -> socket.socket:
    # Naming TCP makes asyncio turn off Nagle's delay, which costs 40 ms a reply.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        # This lets a killed server take its port again at once. On Windows it would let two servers
        # share a port.
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        # A phone that has left the network would otherwise seem present for a quarter of an hour.
        if option := getattr(socket, "TCP_USER_TIMEOUT", None):
            listener.setsockopt(socket.IPPROTO_TCP, option, _UNANSWERED_MILLISECONDS)
        listener.bind((address, port))
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener


def http_server(app: ASGIApp, on_closing: Callable[[], None] | None = None) -> uvicorn.Server:
    """`on_closing` is called before the requests under way are waited for."""
    config = uvicorn.Config(
        app,
        interface="asgi3",
        http=_BoundedConnection,
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        # The default of 5 seconds is also httpx's, which could send a request just as it closes.
        timeout_keep_alive=_SILENT_SECONDS,
        timeout_graceful_shutdown=1,
        backlog=_ACCEPTED_AT_ONCE,
    )

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            for each in sockets or ():
                each.listen(_MOST_UNACCEPTED)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            if on_closing:
                on_closing()
            await super().shutdown(sockets)

    return Server(config)


class _BoundedConnection(H11Protocol):
    """Drops silent connections. Under uvicorn's own limit, they could keep everyone else out."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._address = self.client[0] if self.client else LOOPBACK
        self._silence_timer = self.loop.call_later(_SILENT_SECONDS, self._drop_if_silent)
        everyone = [
            each
            for each in self.connections
            if isinstance(each, _BoundedConnection) and not each.transport.is_closing()
        ]
        same = [each for each in everyone if each._address == self._address]
        if (
            len(same) > MOST_FROM_ONE_ADDRESS
            and not ipaddress.ip_address(self._address).is_loopback
        ):
            _drop_one(same)
        elif len(everyone) > MOST_CONNECTIONS:
            _drop_one(everyone)

    def on_response_complete(self) -> None:
        self._silence_timer.cancel()
        self._silence_timer = self.loop.call_later(_SILENT_SECONDS, self._drop_if_silent)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._silence_timer.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        super().shutdown()
        # A stream of events would never finish.
        if not self._is_silent and self.scope["path"].endswith("/events"):
            self.transport.close()

    @property
    def _is_silent(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def _drop_if_silent(self) -> None:
        if self._is_silent:
            self.transport.abort()


def _drop_one(crowd: list[_BoundedConnection]) -> None:
    """Drop the connection that has been silent longest: the newcomer, if all others are busy."""
    silent = (each for each in crowd if each._is_silent)
    min(silent, key=lambda each: each._silence_timer.when()).transport.abort()
