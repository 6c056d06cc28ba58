"""The routes by which a TV becomes a table's shared screen without its long link.

Someone types the table's short code on it. The TV then shows a number, and the host confirms that.
"""

from dataclasses import replace

from fastapi import APIRouter, Response

from halfsaid.hosting.tokens import new_secret
from halfsaid.web.routes import Body, Sender, Server, reply
from halfsaid.web.tables.live_table import LiveTable

router = APIRouter()


class _Code(Body):
    code: str


@router.post("/screens")
def ask(server: Server, sender: Sender, typed: _Code) -> Response:
    game, token = server.tables.with_screen_code(sender.address, typed.code), new_secret()

    def ask(live: LiveTable) -> int:
        number = live.screen_requests.add(token)
        live.publish()
        return number

    server.tables.guesses.vouch(sender.address, token)
    return reply(id=game, token=token, number=server.tables.call(game, ask))


@router.post("/games/{game}/screens/{number}")
def confirm(server: Server, game: str, number: int) -> Response:
    def confirm(live: LiveTable) -> None:
        # The request is dropped last, so that the screen is never unknown meanwhile.
        digest = live.screen_requests.digest(number)
        live.save(replace(live.table, screens=(*live.table.screens, digest)))
        live.screen_requests.drop(number)
        live.publish()

    server.tables.call(game, confirm)
    return reply()


@router.delete("/games/{game}/screens/{number}")
def decline(server: Server, game: str, number: int) -> Response:
    def decline(live: LiveTable) -> None:
        server.tables.end_token(live.screen_requests.digest(number), "declined")
        live.screen_requests.drop(number)
        live.publish()

    server.tables.call(game, decline)
    return reply()
