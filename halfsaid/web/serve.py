"""Listening on loopback, and opening the browser."""

import contextlib
import errno
import os
import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence

import uvicorn

from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.progress import Progress
from halfsaid.web.app import create_app
from halfsaid.web.game_server import GameServer

_LOOPBACK = "127.0.0.1"


def serve(
    *,
    setup: Setup,
    rules: Rules | None,
    bots: Sequence[str] | None,
    seed: int | None,
    port: int | None,
    open_browser: bool,
    announce: Callable[[str], None],
    progress: Progress,
    resumed: str | None = None,
) -> None:
    """Until interrupted. `rules` and `bots` preselect the one-click game."""
    server = GameServer(setup, rules, bots, seed, progress, resumed)
    with _listen(port or 0) as listener:
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            create_app(server, port),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        url = f"http://{_LOOPBACK}:{port}/"
        announce(url)
        threading.Thread(target=server.prepare, daemon=True).start()
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    if port not in range(2**16):
        raise HalfsaidError(f"There is no port {port}: ports go up to 65535.")
    # Naming TCP makes asyncio turn off Nagle's delay, which costs 40 ms a reply.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        # Lets a killed server come straight back. On Windows it would let two share a port.
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((_LOOPBACK, port))
        listener.listen()
    except OSError as error:
        listener.close()
        taken = error.errno == errno.EADDRINUSE
        cause = "is already in use" if taken else f"cannot be used ({error.strerror})"
        raise HalfsaidError(f"Port {port} {cause}. Choose another, or leave out --port.") from None
    return listener
