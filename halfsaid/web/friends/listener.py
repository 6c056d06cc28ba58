"""Finds this computer's addresses on the home network, and serves the app on them to guests.

A `Listener` lasts only as long as a table is open to guests. The host's own browser uses a separate
server on loopback.
"""

import contextlib
import ipaddress
import os
import re
import socket
import threading
from collections.abc import Collection, Sequence

import psutil
from starlette.types import ASGIApp, Receive, Scope, Send

from halfsaid.errors import HalfsaidError, system_cause
from halfsaid.languages.message import Message
from halfsaid.web.sockets import LOOPBACK, http_server, listening_socket

# This key marks a request's ASGI scope. Such a request is never the host's, whatever its address.
FROM_NETWORK = "halfsaid.from_network"
_ADDRESS_VARIABLE = "HALFSAID_ADDRESS"
# How the interfaces of VPNs, and of containers and virtual machines, are named. A friend's phone is
# unlikely to reach them.
_VPN = re.compile("u?tun|wg|tail|.*(vpn|wireguard|nordlynx)", re.IGNORECASE)
_VIRTUAL = re.compile("docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtualbox", re.IGNORECASE)
# This address is kept for examples, so only the default route leads to it.
_ELSEWHERE = "192.0.2.1", 9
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
            Message("table.address", name=_ADDRESS_VARIABLE, given=f"{named!r:.60}")
        )
    states, routed, found = psutil.net_if_stats(), _default_routes_address(), []
    for name, entries in psutil.net_if_addrs().items():
        is_down = name in states and not states[name].isup
        for entry in entries:
            if is_down or entry.family != socket.AF_INET:
                continue
            address = ipaddress.IPv4Address(entry.address)
            if not (address.is_loopback or address.is_global):
                doubts = (
                    bool(_VPN.match(name)) or address.is_link_local,
                    entry.address != routed,
                    bool(_VIRTUAL.match(name)),
                    not entry.address.startswith("192.168."),
                )
                found.append((doubts, address))
    return list(dict.fromkeys(str(address) for _, address in sorted(found)))


def _default_routes_address() -> str | None:
    """Connecting a UDP socket sends nothing. It only has the system choose a route."""
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_ELSEWHERE)
        return str(probe.getsockname()[0])
    return None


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


class GuestListeners:
    """Listens on each port for as long as an open table uses it. Any thread may call."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # It is replaced and never changed, so that `hosts` needs no lock.
        self._by_port: dict[int, Listener] = {}
        self._ports: dict[str, int] = {}
        self._app: ASGIApp | None = None
        self._own_port = 0

    def serve_with(self, app: ASGIApp, own_port: int) -> None:
        self._app, self._own_port = app, own_port

    def hosts(self) -> set[str]:
        """What guests' browsers call this server."""
        return {host for listener in self._by_port.values() for host in listener.hosts}

    def listen(self, table: str, port: int, *, or_any: bool) -> tuple[int, list[str]]:
        """Return the port and the URLs that guests can use. Port 0 means the host's own.

        With `or_any`, another port is taken if this one cannot be used.
        """
        addresses, port = home_addresses(), port or self._own_port
        if not (addresses and self._app):
            return port, [f"http://{LOOPBACK}:{self._own_port}"]
        with self._lock:
            if port in self._by_port and self._by_port[port].wanted != addresses:
                self._stop(port)
            listener = self._by_port.get(port) or _listener(self._app, addresses, port, or_any)
            self._by_port = self._by_port | {listener.port: listener}
            self._ports[table] = listener.port
        return listener.port, [f"http://{host}" for host in listener.hosts]

    def release(self, table: str) -> None:
        with self._lock:
            self._ports.pop(table, None)
            for port in self._by_port.keys() - self._ports.values():
                self._stop(port)

    def _stop(self, port: int) -> None:
        self._by_port[port].stop()
        self._by_port = {key: each for key, each in self._by_port.items() if key != port}


def _listener(app: ASGIApp, addresses: Sequence[str], port: int, or_any: bool) -> Listener:
    try:
        return Listener(app, addresses, port)
    except OSError as error:
        if or_any and port:
            return _listener(app, addresses, 0, or_any)
        where = f"{addresses[0]}:{port}".removesuffix(":0")
        message = Message("table.cannot_listen", address=where, cause=system_cause(error))
        raise HalfsaidError(message) from None
