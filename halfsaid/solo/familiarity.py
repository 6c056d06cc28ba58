"""Telling a kit what is known of the person: their impressions, or their rulings in Dibs."""

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.kit import Kit
from halfsaid.engine import Ballot, DibsView, Move, Name, View
from halfsaid.models.dibs.rulings import load_rulings, remember_ruling
from halfsaid.solo import impressions


def brief(kit: Kit) -> None:
    """Before every answer or hint, so that a new round, a wipe or a switch counts at once."""
    if isinstance(kit, DixitKit):
        kit.acquaint(impressions.of_deck(kit.deck) if impressions.is_on() else [])
    elif isinstance(kit, DibsKit):
        kit.set_rulings(load_rulings())


def check_move(kit: Kit | None, view: View, move: Move) -> None:
    if isinstance(kit, DibsKit) and isinstance(view, DibsView) and isinstance(move, Name):
        kit.check_unnamed(move.thing, view)


def note_ruling(view: View, verdict: Move) -> None:
    assert isinstance(view, DibsView) and isinstance(verdict, Ballot) and view.thing and view.call
    category = view.board[view.call.space].category
    assert category
    remember_ruling(view.thing, category, verdict.upheld)
