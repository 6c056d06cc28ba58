"""The routes that only Ultimate Dibs has: the coach's hints, and checking a thing's name.

In Dibs a player names a thing, then calls dibs on the board's spaces whose category it fits. The
"coach" is the bots' advice to a person, and the "kit" holds the bots' models.
"""

from fastapi import APIRouter, Response

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.engine import DibsView
from halfsaid.engine.game import Phase
from halfsaid.engine.text_checks import check_text
from halfsaid.languages.message import Message
from halfsaid.web.routes import Body, Sender, Server, check_coaching, own_turn, reply

router = APIRouter(prefix="/games")

_IDEAS = 4


class _Thing(Body):
    thing: str


@router.get("/{game}/hints")
def hints(server: Server, sender: Sender, game: str) -> Response:
    """Suggest things to name or, once one is named, give its chance of fitting each open space."""
    check_coaching(server, sender, game)
    kit, view = own_turn(
        server,
        sender,
        game,
        kit_class=DibsKit,
        view_class=DibsView,
        phases=(Phase.NAME, Phase.CALL),
        refusal=Message("dibs.refusal.hints"),
    )
    if view.thing is None:
        return reply(things=kit.suggest(view, _IDEAS))
    return reply(chances=kit.chances(view))


@router.post("/{game}/naming")
def naming(server: Server, sender: Sender, game: str, typed: _Thing) -> Response:
    """Say what the bots would take a typed thing to be. It makes no move."""
    check_text(typed.thing, "thing")
    kit, view = own_turn(
        server,
        sender,
        game,
        kit_class=DibsKit,
        view_class=DibsView,
        phases=(Phase.NAME,),
        refusal=Message("dibs.refusal.naming"),
    )
    return reply(**kit.naming(typed.thing, view)._asdict())
