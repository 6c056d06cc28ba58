"""All that a game's routes and events say to one seat."""

import functools
from collections.abc import Mapping

from halfsaid.engine import Rules
from halfsaid.engine.dibs_view import LINES
from halfsaid.presenter.families import how_to_play
from halfsaid.solo import PERSON, Session, Snapshot

_IMPLIED = ("sides", "decoys_each", "most_votes", "clue_kinds", "last_round", "winning_score")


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


@functools.lru_cache(32)
def _about(rules: Rules) -> dict[str, object]:
    implied = {name: getattr(rules, name) for name in _IMPLIED}
    return {"help": how_to_play(rules), "implied": implied, "lines": LINES}
