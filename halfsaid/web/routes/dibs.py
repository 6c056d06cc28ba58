"""What only Ultimate Dibs asks of the server."""

from fastapi import APIRouter, Response

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.engine import DibsView
from halfsaid.engine.words import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.web.house import House
from halfsaid.web.routes import Body, TheHouse, reply

router = APIRouter(prefix="/games")

_IDEAS = 4


class _Thing(Body):
    thing: str


@router.get("/{game}/hints")
def hints(house: TheHouse, game: str) -> Response:
    """Things to name or, once one is named, its chance of fitting each open space."""
    refusal = "Hints are for when you are naming a thing or calling dibs."
    kit, view = _own_turn(house, game, ("name", "call"), refusal)
    if view.thing is None:
        return reply(things=kit.suggest(view, _IDEAS))
    return reply(chances=kit.chances(view))


@router.post("/{game}/naming")
def naming(house: TheHouse, game: str, typed: _Thing) -> Response:
    """What the bots would take a thing for. It names nothing."""
    check_text(typed.thing, "thing")
    kit, view = _own_turn(house, game, ("name",), "It is not your turn to name a thing.")
    return reply(**kit.naming(typed.thing, view)._asdict())


def _own_turn(
    house: House, game: str, phases: tuple[str, ...], refusal: str
) -> tuple[DibsKit, DibsView]:
    with house.session(game, seated=True) as session:
        kit, sight = session.briefed_kit(), session.sight()
    view = sight.view
    is_asked = sight.your_turn and view.phase in phases
    if not (is_asked and isinstance(kit, DibsKit) and isinstance(view, DibsView)):
        raise HalfsaidError(refusal)
    return kit, view
