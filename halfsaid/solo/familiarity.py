"""Telling a kit what is known of the person: their impressions, or their rulings in Dibs."""

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.kit import Kit
from halfsaid.engine import Ballot, DibsView, Move, Name, Rules, View
from halfsaid.errors import HalfsaidError
from halfsaid.models.dibs.rulings import load_rulings, remember_ruling
from halfsaid.solo import dibs_guide, impressions


def brief(kit: Kit) -> None:
    """Before every answer or hint, so that a new round, a wipe or a switch counts at once."""
    if isinstance(kit, DixitKit):
        kit.acquaint(impressions.of_deck(kit.deck) if impressions.is_on() else [])
    elif isinstance(kit, DibsKit):
        kit.set_rulings(load_rulings())


def opening(kit: Kit, rules: Rules, seed: int) -> Rules:
    return dibs_guide.with_early_turn(rules, seed) if isinstance(kit, DibsKit) else rules


def guide(kit: Kit | None, view: View, *, has_moved: bool) -> dibs_guide.Guide | None:
    return dibs_guide.guide(view, kit, has_moved=has_moved) if isinstance(view, DibsView) else None


def check_move(kit: Kit | None, view: View, move: Move) -> None:
    if isinstance(kit, DibsKit) and isinstance(view, DibsView) and isinstance(move, Name):
        kit.check_unnamed(move.thing, view)


def note_ruling(view: View, verdict: Move) -> None:
    """Once the verdict has been saved."""
    assert isinstance(view, DibsView) and isinstance(verdict, Ballot) and view.thing and view.call
    category = view.board[view.call.space].category
    assert category
    try:
        remember_ruling(view.thing, category, verdict.upheld)
    except HalfsaidError as error:
        raise HalfsaidError(f"Your verdict stands, but will not be remembered. {error}") from None
