"""Runs the web server on loopback for the host, and opens their browser at it."""

import contextlib
import errno
import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence

from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError, system_cause
from halfsaid.languages.message import Message
from halfsaid.progress import Progress
from halfsaid.web.app import create_app
from halfsaid.web.game_server import GameServer, Order
from halfsaid.web.sockets import LOOPBACK, http_server, listening_socket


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
    named_language: str | None = None,
    guests: int = 0,
    show_invitation: Callable[[str], None] = print,
) -> None:
    """Serve until interrupted.

    `setup` is the deck and models, and `rules` and `bots` set the game that the home screen offers.
    With `guests`, that game starts at once with so many seats for friends. `resumed` is the id of a
    saved game to open.
    """
    server = GameServer(
        setup,
        rules,
        bots=bots,
        seed=seed,
        progress=progress,
        resumed=resumed,
        named_language=named_language,
    )
    with _listen(port or 0) as listener:
        port = listener.getsockname()[1]
        app = create_app(server, port)
        server.resume_tables()
        game = resumed
        if guests:
            game = server.start(Order(), guests=guests)
        elif game:
            server.visit(game)
        url = f"http://{LOOPBACK}:{port}/" + (f"#/game/{game}" if game else "")
        announce(url)
        if game and (table := server.tables.get(game)) and table.links:
            show_invitation(table.links.link(game))
        for chore in (server.prepare, server.tables.keep_tidy):
            threading.Thread(target=chore, daemon=True).start()
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            http_server(app, server.stop_slow_work).run([listener])
        server.tables.pause()


def _listen(port: int) -> socket.socket:
    if port not in range(2**16):
        raise HalfsaidError(Message("serve.no_such_port", port=port))
    try:
        return listening_socket(LOOPBACK, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise HalfsaidError(Message("serve.port_taken", port=port)) from None
        cause = system_cause(error)
        raise HalfsaidError(Message("serve.port_refused", port=port, cause=cause)) from None
