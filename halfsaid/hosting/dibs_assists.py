"""What eases a person through a game of Ultimate Dibs.

In Dibs a player names a thing, and makes "calls" that it fits categories, which the other team may
challenge. The person gets an early turn and, in their first game, an introduction. Calls that are
plainly true pass without a click, and the person's verdicts and words of honour are remembered. A
"kit" is the bots' cards and models.
"""

import dataclasses
from typing import NamedTuple

from halfsaid.agent.kit import Kit
from halfsaid.engine import REFEREE, Ballot, DibsView, Move, Rules, View
from halfsaid.engine.game import Phase
from halfsaid.hosting import rulings, saves
from halfsaid.hosting.characters import PERSON

# Time to notice a call and reach for a key, and to read each word of it.
_REACTION_SECONDS, _SECONDS_A_WORD, _LONGEST_SECONDS = 1.8, 0.22, 8.0


class Guide(NamedTuple):
    # True until the person's first move in their first game. A guest is new in every game.
    is_newcomer: bool
    # Seconds after which a plainly true call may be accepted for the person, unless they object.
    passes_in: float | None


class DibsAssists:
    def solo_rules(self, rules: Rules, seed: int) -> Rules:
        """Unless the rules say who starts, the person has the first turn or the second."""
        if rules.first is not None or rules.players == 2:
            return rules
        # At an odd table the last seat is a teammate, who would put the person third.
        goes_second = rules.players % 2 == 0 and seed % 2 == 1
        return dataclasses.replace(rules, first=rules.players - 1 if goes_second else PERSON)

    def shared_rules(self, rules: Rules) -> Rules:
        """Even a host who starts alone has no word of honour, since a guest may come late."""
        return dataclasses.replace(rules, honour=False)

    def guide(self, view: View, kit: Kit | None, *, has_moved: bool) -> Guide:
        """There is no `kit` until the bots are seated, and without one no call passes unasked."""
        assert isinstance(view, DibsView)
        is_new = not has_moved and (view.seat != PERSON or _games_of_dibs() <= 1)
        return Guide(
            is_newcomer=is_new and bool(view.due), passes_in=_passes_in(view, kit) if kit else None
        )

    def after_move(self, view: View, move: Move, language: str) -> None:
        gave_word = view.phase is Phase.HONOUR and view.seat == PERSON and move == Ballot(True)
        if view.seat == REFEREE or gave_word:
            rulings.remember_verdict(view, move, language)


def can_tie(players: int) -> bool:
    """Whether a vote on a call can tie. Everyone votes, so it takes an even number of players."""
    return players % 2 == 0


def _games_of_dibs() -> int:
    return sum(game.game == "dibs" for game in saves.saved_games())


def _passes_in(view: DibsView, kit: Kit) -> float | None:
    is_asked = view.phase is Phase.ANSWER and view.seat in view.due
    if not (is_asked and view.call and kit.is_plainly_true(view)) or view.call_would_win:
        return None
    words = f"{view.board[view.call.space].category} {view.call.reason}".split()
    return round(min(_REACTION_SECONDS + _SECONDS_A_WORD * len(words), _LONGEST_SECONDS), 1)
