"""Finds this computer's addresses on the home network, and serves the app on them to guests.

A `Listener` lasts only as long as a game is open to guests. The host's own browser uses a separate
server on loopback.
"""

import contextlib
import ipaddress
import os
import socket
import threading
from collections.abc import Collection, Sequence

import psutil
from starlette.types import ASGIApp, Receive, Scope, Send

from halfsaid.errors import HalfsaidError
from halfsaid.web.sockets import http_server, listening_socket

# This key marks a request's ASGI scope. Such a request is never the host's, whatever its address.
FROM_NETWORK = "halfsaid.from_network"
_ADDRESS_VARIABLE = "HALFSAID_ADDRESS"
# How the interfaces of containers, virtual machines and VPNs are named. A friend's phone is
# unlikely to reach them.
_VIRTUAL = (
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "wg",
    "tail",
)
_STOPPING_SECONDS = 3


def home_addresses() -> list[str]:
    """List this computer's addresses, with the one that guests are likeliest to reach first.

    An address that the internet can reach is used only if HALFSAID_ADDRESS names it.
    """
    if named := os.environ.get(_ADDRESS_VARIABLE, "").strip():
        with contextlib.suppress(ValueError):
            if not ipaddress.IPv4Address(named).is_unspecified:
                return [named]
        raise HalfsaidError(
            f"{_ADDRESS_VARIABLE} must be an address such as 192.168.1.20, not {named!r:.60}."
        )
    states, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        is_down = name in states and not states[name].isup
        for entry in entries:
            if is_down or entry.family != socket.AF_INET:
                continue
            address = ipaddress.IPv4Address(entry.address)
            if not (address.is_loopback or address.is_global):
                is_unlikely = name.lower().startswith(_VIRTUAL) or address.is_link_local
                found.append((is_unlikely, not entry.address.startswith("192.168."), address))
    return list(dict.fromkeys(str(address) for *_, address in sorted(found)))


class Listener:
    """Serves one port on several addresses, in its own thread so guests cannot crowd the host."""

    def __init__(self, app: ASGIApp, addresses: Sequence[str], port: int) -> None:
        """Port 0 means any free port. Unusable addresses are skipped, unless all are unusable."""
        self._app = app
        self._sockets: list[socket.socket] = []
        for address in addresses:
            try:
                self._sockets.append(listening_socket(address, port))
                port = self._sockets[0].getsockname()[1]
            except OSError:
                if not self._sockets and address == addresses[-1]:
                    raise
        self.port = port
        self.wanted: Collection[str] = addresses
        # Each address with its port, as in a Host header.
        self.hosts = [f"{each.getsockname()[0]}:{port}" for each in self._sockets]
        self._server = http_server(self.__call__)
        self._thread = threading.Thread(target=self._server.run, args=(self._sockets,), daemon=True)
        self._thread.start()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app({**scope, FROM_NETWORK: True}, receive, send)

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join(_STOPPING_SECONDS)
        for each in self._sockets:
            each.close()
