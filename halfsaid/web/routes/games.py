"""The routes that start, play, list, export and delete games.

A game's "state" is the number of moves made so far, and only a game with guests has a "seating" and
a "table". A move that names `since`, the state of the sender's last reply, is answered with only
what has changed. Who may use which route is checked before a request gets here.
"""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from halfsaid.engine import Move, Name, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import Session, delete_game
from halfsaid.hosting.seating import Seating
from halfsaid.web.friends.guest_table import HOSTS_TROUBLE
from halfsaid.web.game_reply import as_changes, game_reply
from halfsaid.web.game_server import GameServer
from halfsaid.web.routes import Body, Sender, Server, reply

router = APIRouter(prefix="/games")
_Fields = dict[str, object]


class _NewGame(Body):
    rules: dict[str, object] | None = None
    bots: str | None = None
    deck: str | list[str] | None = None
    referees_ties: bool = False
    guests: int | None = None
    waits_for_host: bool = False


class _Play(Body):
    state: int
    move: Any
    since: int | None = None


class _BotMoves(Body):
    moves: Annotated[int, Field(ge=1, le=1000)] | None = None
    since: int | None = None


@router.get("")
def listing(server: Server) -> Response:
    return reply(games=server.saved())


@router.post("")
def start(server: Server, order: _NewGame) -> Response:
    """Start a game. What the order leaves out is as in the game that the home screen offers."""
    rules = server.rules if order.rules is None else Rules.from_json(order.rules)
    line_up, deck = order.bots or server.line_up, order.deck or server.library.usual
    seating = None
    if order.guests:
        seating = Seating.inviting(rules, order.guests, waits_for_host=order.waits_for_host)
    game = server.start(rules, line_up, deck, referees_ties=order.referees_ties, seating=seating)
    return _reply_to_start(server, game)


@router.get("/{game}")
def look(server: Server, sender: Sender, game: str, at: int | None = None) -> Response:
    if sender.is_host:
        server.visit(game)
    with server.session(game) as session:
        return reply(**_whole_reply(server, session, sender.seat(session.seating), at))


@router.delete("/{game}")
def delete(server: Server, game: str) -> Response:
    try:
        delete_game(game)
    finally:
        server.tables.drop(game)
    return reply()


@router.post("/{game}/move")
def move(server: Server, sender: Sender, game: str, play: _Play) -> Response:
    wanted = Move.from_json(play.move)
    # Naming a thing in Dibs waits for the models, since only they can tell whether it has been
    # named before in other words.
    with server.session(game, seated=isinstance(wanted, Name)) as session:
        seat = sender.seat(session.seating)
        before = _senders_copy(server, session, seat, play.since)
        session.move(wanted, play.state, seat)
        return _reply_to_move(server, session, seat, before)


@router.post("/{game}/answer")
def answer(server: Server, sender: Sender, game: str, wanted: _BotMoves) -> Response:
    """Have the bots make the moves that are due from them."""
    with server.session(game, seated=True) as session:
        seat = sender.seat(session.seating)
        before = _senders_copy(server, session, seat, wanted.since)
        try:
            session.answer(wanted.moves)
        except HalfsaidError:
            if sender.is_host:
                raise
            # The error of a user's own bot may quote its hand, which a guest must not see.
            raise HalfsaidError(HOSTS_TROUBLE) from None
        return _reply_to_move(server, session, seat, before)


@router.post("/{game}/rematch")
def rematch(server: Server, game: str) -> Response:
    return _reply_to_start(server, server.rematch(game))


@router.get("/{game}/order")
def order_of(server: Server, game: str) -> Response:
    """Return the order that would start a game like this, as far as the page offers its parts."""
    with server.record(game) as session:
        rules = session.rules.to_json()
        del rules["humans"]
        line_ups = (name for name, bots in server.line_ups.items() if {*bots} == {*session.bots})
        decks = server.library.keys_of(session.deck_places)
        return reply(
            rules=rules,
            bots=next(line_ups, None),
            deck=decks or None,
            referees_ties=session.referees_ties,
        )


@router.get("/{game}/export")
def export(server: Server, game: str) -> Response:
    with server.record(game) as session:
        return _download(session, session.export(), "json", "application/json")


@router.get("/{game}/rounds")
def export_rounds(server: Server, game: str) -> Response:
    with server.record(game) as session:
        return _download(session, session.export_rounds(), "csv", "text/csv")


def _whole_reply(server: GameServer, session: Session, seat: int, at: int | None = None) -> _Fields:
    if session.seating:
        return server.table(session.id).reply(seat, at)
    snapshot = session.snapshot(at)
    cards = snapshot.scene.cards
    pictures = server.library.show(session.deck, cards) if cards and session.deck else {}
    return game_reply(session, snapshot, pictures)


def _senders_copy(
    server: GameServer, session: Session, seat: int, state: int | None
) -> _Fields | None:
    """Rebuild the reply that the sender got at that state, or None if the game has moved on."""
    now = None if state is None else _whole_reply(server, session, seat)
    return now if now and now["state"] == state else None


def _reply_to_move(
    server: GameServer, session: Session, seat: int, before: _Fields | None
) -> Response:
    if session.seating:
        server.table(session.id).publish()
    now = _whole_reply(server, session, seat)
    return reply(**as_changes(before, now) if before else now)


def _reply_to_start(server: GameServer, game: str) -> Response:
    if (table := server.tables.get(game)) and (links := table.links):
        screen = links.link(game, "screen")
        return reply(id=game, invite=links.invite, link=links.link(game), screen_link=screen)
    return reply(id=game)


def _download(session: Session, text: str, suffix: str, media: str) -> Response:
    name = f"halfsaid-{session.rules.game}-{session.id}.{suffix}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text, media_type=media, headers=headers)
