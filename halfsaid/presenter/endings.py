"""Puts the end of a game into words: who won, and how everyone stood.

A side is the seats that win or lose together: a team, or one player. `say` and `entry` look the
wording up by key.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from halfsaid.engine import Outcome, Rules
from halfsaid.presenter.catalogue import entry, say
from halfsaid.presenter.names import Names

_MOST_NAMED = 3


class Standing(NamedTuple):
    side: tuple[int, ...]
    label: str
    rank: int
    score: int
    has_won: bool
    # The score split by where it came from, such as telling. It is empty unless the game's points
    # came from more than one place.
    points: Mapping[str, int]


class Ending(NamedTuple):
    title: str
    reason: str
    is_draw: bool
    winners: tuple[int, ...]
    standings: list[Standing]
    # A sentence on how the game went, if there is anything to add.
    remark: str = ""


def ending(rules: Rules, outcome: Outcome, names: Names) -> Ending:
    return Ending(
        title=_title(outcome, names),
        reason=_worded(outcome.reason),
        is_draw=all(outcome.won),
        winners=outcome.winners,
        standings=_standings(rules, outcome, names),
    )


def _title(outcome: Outcome, names: Names) -> str:
    winners, has_won = outcome.winners, names.you in outcome.winners
    # `won` has each seat's share of the win, which is below 1 when sides tie.
    is_outright = max(outcome.won) == 1
    are_too_many_to_name = len(winners) > _MOST_NAMED and names.you is not None
    if all(outcome.won):
        how = "draw"
    elif not is_outright:
        how = "many" if are_too_many_to_name else "shared"
    elif are_too_many_to_name:
        how = "ours" if has_won else "theirs"
    else:
        how = "win"
    title = say(f"ending.{how}", count=len(winners), **names.of(*winners))
    return say("ending.cheer", title=title) if has_won and is_outright else title


def _standings(rules: Rules, outcome: Outcome, names: Names) -> list[Standing]:
    """Ranks the sides, best first. Team-mates share a score, so the first seat stands for all."""
    sources = outcome.points if sum(map(any, outcome.points.values())) > 1 else {}
    merit = {side: (outcome.won[side[0]], outcome.scores[side[0]]) for side in rules.sides}
    return [
        Standing(
            side=side,
            label=names.label(*side),
            rank=1 + sum(other > merit[side] for other in merit.values()),
            score=outcome.scores[side[0]],
            has_won=side[0] in outcome.winners,
            points={say(f"source.{name}"): points[side[0]] for name, points in sources.items()},
        )
        for side in sorted(merit, key=merit.__getitem__, reverse=True)
    ]


def _worded(reason: str) -> str:
    """Words the reason why the game ended. Its key is the engine's text, with N for a number."""
    wording: str = entry("ending.reason").get(re.sub(r"\d+", "N", reason), reason)
    return wording.replace("{count}", re.sub(r"\D", "", reason))
