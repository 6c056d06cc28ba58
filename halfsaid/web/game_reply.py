"""All that a game's routes and events say to one seat."""

import functools
from collections.abc import Mapping

from halfsaid.engine import Rules
from halfsaid.engine.dibs_view import LINES
from halfsaid.hosting import PERSON, Session, Snapshot
from halfsaid.presenter.families import how_to_play
from halfsaid.web.patches import patch

_IMPLIED = ("sides", "decoys_each", "most_votes", "clue_kinds", "last_round", "winning_score")
# The large parts, which only a move changes. Others, such as the notice, may change at any time.
_CHANGED_BY_MOVES = ("view", "scene", "thoughts", "pictures", "help", "implied", "lines")


def game_reply(
    session: Session, snapshot: Snapshot, pictures: Mapping[str, object], friends: object = None
) -> dict[str, object]:
    return {
        **snapshot._asdict(),
        **_about(session.rules),
        "guide": session.guide(snapshot),
        "pictures": pictures,
        # A user's bot is named by its file.
        "bots": session.bots if snapshot.view.seat == PERSON else (),
        "friends": friends,
    }


def as_changes(before: Mapping[str, object], now: Mapping[str, object]) -> dict[str, object]:
    """For someone who has the earlier reply. A whole one holds every round so far."""
    unknown = object()
    held = {name: before[name] if name in _CHANGED_BY_MOVES else unknown for name in before}
    return {"patch": patch(held, dict(now))}


@functools.lru_cache(32)
def _about(rules: Rules) -> dict[str, object]:
    implied = {name: getattr(rules, name) for name in _IMPLIED}
    return {"help": how_to_play(rules), "implied": implied, "lines": LINES}
