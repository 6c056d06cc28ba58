"""Who won a game, and how everyone stood."""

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
    # By where they came from, if that is more than one place.
    points: Mapping[str, int]


class Ending(NamedTuple):
    title: str
    reason: str
    is_draw: bool
    winners: tuple[int, ...]
    standings: list[Standing]


def ending(rules: Rules, outcome: Outcome, names: Names) -> Ending:
    winners, has_won = outcome.winners, names.you in outcome.winners
    how = "draw" if all(outcome.won) else "win" if max(outcome.won) == 1 else "shared"
    if how != "draw" and len(winners) > _MOST_NAMED and names.you is not None:
        how = "many" if how == "shared" else "ours" if has_won else "theirs"
    title = say(f"ending.{how}", count=len(winners), **names.of(*winners))
    if has_won and max(outcome.won) == 1:
        title = say("ending.cheer", title=title)
    sources = outcome.points if sum(map(any, outcome.points.values())) > 1 else {}
    place = {side: (outcome.won[side[0]], outcome.scores[side[0]]) for side in rules.sides}
    standings = [
        Standing(
            side,
            names.label(*side),
            1 + sum(other > place[side] for other in place.values()),
            outcome.scores[side[0]],
            side[0] in winners,
            {say(f"source.{name}"): points[side[0]] for name, points in sources.items()},
        )
        for side in sorted(place, key=place.__getitem__, reverse=True)
    ]
    return Ending(title, _worded(outcome.reason), how == "draw", winners, standings)


def _worded(reason: str) -> str:
    wording: str = entry("ending.reason").get(re.sub(r"\d+", "N", reason), reason)
    return wording.replace("{count}", re.sub(r"\D", "", reason))
