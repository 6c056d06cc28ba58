"""What routes and events say to one seat: a `Snapshot` and its `ReplyExtras`, as one object."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from halfsaid.hosting import PERSON, Session, Snapshot, Thought
from halfsaid.hosting.dibs_assists import Guide
from halfsaid.presenter.catalogue import cached_by_language
from halfsaid.presenter.families import Help, how_to_play
from halfsaid.presenter.motifs import motifs_seen
from halfsaid.web.deck_library import ShownCard
from halfsaid.web.patches import patch

if TYPE_CHECKING:
    from halfsaid.web.tables.status import TableStatus

ReplyFields = dict[str, object]

# The large parts, which only a move changes. Others, such as the notice, may change at any time.
_CHANGED_BY_MOVES = ("view", "scene", "thoughts", "pictures", "help", "implied")


class Implied(NamedTuple):
    """What follows from the rules, which the page does not work out for itself."""

    # The seats of each team. A player without a team is a side of one.
    sides: Sequence[Sequence[int]]
    winning_score: int | None


class ReplyExtras(NamedTuple):
    """What the page needs besides a snapshot."""

    help: Help
    implied: Implied
    # The code of the game's language and, during the first round, anything to know about it.
    language: str
    language_notice: str | None
    guide: Guide | None
    # By card, for those that are in sight.
    pictures: Mapping[str, ShownCard]
    # For the host alone, since a user's bot is named by its file.
    bots: Sequence[str]
    # Why the bots cannot move, for as long as they cannot.
    trouble: str | None
    # None unless the table has guests.
    friends: "TableStatus | None"


def game_reply(
    session: Session,
    snapshot: Snapshot,
    *,
    guide: Guide | None,
    pictures: Mapping[str, ShownCard],
    trouble: str | None,
    friends: "TableStatus | None",
) -> ReplyFields:
    rules = session.rules
    extras = ReplyExtras(
        help=_help(rules),
        implied=Implied(rules.sides, rules.winning_score),
        language=session.chosen.language,
        language_notice=None if session.question.revealed else session.language_notice,
        guide=guide,
        pictures=pictures,
        bots=session.bots if snapshot.view.seat == PERSON else (),
        trouble=trouble,
        friends=friends,
    )
    thoughts = tuple(map(_worded, snapshot.thoughts))
    return snapshot._replace(thoughts=thoughts)._asdict() | extras._asdict()


def _worded(thought: Thought) -> Thought:
    if "saw" not in thought.note:
        return thought
    return thought._replace(note={**thought.note, "saw": motifs_seen(thought.note)})


def as_changes(before: ReplyFields, now: ReplyFields) -> ReplyFields:
    """For someone who has the earlier reply. A whole one holds every round so far."""
    unknown = object()
    held = {name: before[name] if name in _CHANGED_BY_MOVES else unknown for name in before}
    return {"patch": patch(held, now)}


_help = cached_by_language(32)(how_to_play)
