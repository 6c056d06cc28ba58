"""What eases the person into a game of Dibs."""

import dataclasses
from typing import NamedTuple

from halfsaid.agent.kit import Kit
from halfsaid.engine import DibsView, Rules, View
from halfsaid.engine.game import Phase
from halfsaid.hosting import saves
from halfsaid.hosting.characters import PERSON

# Time to notice a call and reach for a key, and to read each word of it.
_REACTION_SECONDS, _SECONDS_A_WORD, _LONGEST_SECONDS = 1.8, 0.22, 8.0


class Guide(NamedTuple):
    # Until the first move of their first game.
    is_newcomer: bool
    # Seconds after which a plainly true call may be accepted for the person, unless they object.
    passes_in: float | None


def guide(view: View, kit: Kit | None, *, has_moved: bool) -> Guide | None:
    """Until the bots are seated, no call passes unasked."""
    if not isinstance(view, DibsView):
        return None
    is_new = not has_moved and (view.seat != PERSON or _games_of_dibs() <= 1)
    passes_in = _passes_in(view, kit) if kit else None
    return Guide(is_new and bool(view.due), passes_in)


def can_tie(players: int) -> bool:
    """Everyone votes, so only an even table can."""
    return players % 2 == 0


def with_early_turn(rules: Rules, seed: int) -> Rules:
    """Unless the rules say who starts, the person has the first turn or the second."""
    if rules.first is not None or rules.players == 2 or rules.kind.teams != "halves":
        return rules
    # At an odd table the last seat is a teammate, who would put the person third.
    goes_second = rules.players % 2 == 0 and seed % 2 == 1
    return dataclasses.replace(rules, first=rules.players - 1 if goes_second else PERSON)


def _games_of_dibs() -> int:
    return sum(game.game == "dibs" for game in saves.saved_games())


def _passes_in(view: DibsView, kit: Kit) -> float | None:
    is_asked = view.phase is Phase.ANSWER and view.seat in view.due
    if not (is_asked and view.call and kit.is_plainly_true(view)) or view.call_would_win:
        return None
    words = f"{view.board[view.call.space].category} {view.call.reason}".split()
    return round(min(_REACTION_SECONDS + _SECONDS_A_WORD * len(words), _LONGEST_SECONDS), 1)
