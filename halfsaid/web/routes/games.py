"""Starting, playing and keeping games."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.engine import Move, Name, Rules
from halfsaid.engine.dibs_view import LINES
from halfsaid.engine.game import Phase
from halfsaid.engine.words import check_clue
from halfsaid.errors import HalfsaidError
from halfsaid.presenter.families import how_to_play
from halfsaid.solo import Session, delete_game
from halfsaid.web.game_server import GameServer
from halfsaid.web.routes import Body, Server, own_turn, reply

router = APIRouter(prefix="/games")

_IMPLIED = ("sides", "decoys_each", "most_votes", "clue_kinds", "last_round", "winning_score")


class _NewGame(Body):
    rules: dict[str, Any] | None = None
    bots: str | None = None
    deck: str | list[str] | None = None
    referees_ties: bool = False


class _Play(Body):
    state: int
    move: Any


class _Answer(Body):
    moves: Annotated[int, Field(ge=1, le=1000)] | None = None


class _Draft(Body):
    clue: str
    card: str | None = None
    kind: str = "words"


@router.get("")
def listing(server: Server) -> Response:
    return reply(games=server.saved())


@router.post("")
def start(server: Server, order: _NewGame) -> Response:
    """What the order leaves out is as in the one-click game."""
    rules = server.rules if order.rules is None else Rules.from_json(order.rules)
    line_up, deck = order.bots or server.line_up, order.deck or server.library.usual
    return reply(id=server.start(rules, line_up, deck, order.referees_ties))


@router.get("/{game}")
def look(server: Server, game: str, at: int | None = None) -> Response:
    with server.session(game) as session:
        return _snapshot(server, session, at)


@router.delete("/{game}")
def delete(game: str) -> Response:
    delete_game(game)
    return reply()


@router.post("/{game}/move")
def move(server: Server, game: str, play: _Play) -> Response:
    wanted = Move.from_json(play.move)
    # Only the referee knows whether a thing has been named in other words.
    with server.session(game, seated=isinstance(wanted, Name)) as session:
        session.move(wanted, play.state)
        return _snapshot(server, session)


@router.post("/{game}/answer")
def answer(server: Server, game: str, wanted: _Answer) -> Response:
    with server.session(game, seated=True) as session:
        session.answer(wanted.moves)
        return _snapshot(server, session)


@router.post("/{game}/rematch")
def rematch(server: Server, game: str) -> Response:
    return reply(id=server.rematch(game))


@router.get("/{game}/export")
def export(server: Server, game: str) -> Response:
    session, record = server.export(game)
    name = f"halfsaid-{session.rules.game}-{session.id}.json"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(record, media_type="application/json", headers=headers)


@router.post("/{game}/coach")
def coach(server: Server, game: str, draft: _Draft) -> Response:
    """Whether a clue would be cut short and, given a card, how it would fare."""
    refusal = "The coach helps only while you are thinking of a clue."
    kit: DixitKit
    kit, view = own_turn(server, game, refusal, Phase.TELL)
    check_clue(draft.clue, draft.kind, view.choices.clue_kinds)
    if draft.card is not None and draft.card not in view.hand:
        raise HalfsaidError("That card is not in your hand.")
    share, verdict = (None, None) if draft.card is None else kit.coach(view, draft.card, draft.clue)
    return reply(share=share, verdict=verdict, cut_short=kit.cuts_short(draft.clue))


def _snapshot(server: GameServer, session: Session, at: int | None = None) -> Response:
    snapshot, rules = session.snapshot(at), session.rules
    cards = snapshot.scene.cards
    return reply(
        **snapshot._asdict(),
        guide=session.guide(snapshot),
        help=how_to_play(rules),
        pictures=server.library.show(session.deck, cards) if cards else {},
        bots=session.bots,
        implied={name: getattr(rules, name) for name in _IMPLIED},
        lines=LINES,
    )
