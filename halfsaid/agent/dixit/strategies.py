"""The built-in clue strategies. Each takes a turn and returns a card and a clue."""

from collections.abc import Sequence

import numpy as np

from halfsaid.agent.dixit.turn import Strategy, Turn
from halfsaid.models.arrays import Floats, Ints

# Of a card's shortlist, how many are weighed in one turn. Fewer is more varied.
_WEIGHED = 3
# A candidate worth this many points less is told e times less often. Were the best always told,
# every game would hear the same clues.
_CLOSE_ENOUGH = 0.2
_ACTED_SHARE = 0.4
# The plain similarity band: about two standard deviations above an unrelated clue.
_BAND = (0.6, 0.9)


def balanced(turn: Turn) -> tuple[str, str]:
    """A clue that half the table should find, against the decoys that it may hold."""
    lists, book = turn._lists, turn._book
    shortlist = lists.acted if lists.acted and turn.rng.random() < _ACTED_SHARE else lists.spoken
    stride = -(-shortlist.rows.shape[1] // _WEIGHED)
    drawn = slice(turn.rng.randrange(stride), None, stride)
    columns = np.array(turn._columns)
    rows = shortlist.rows[columns, drawn]
    share = lists.audience.share(book.fit[rows, columns[:, None]], turn._pull(book.fit[rows]))
    turn._weighed = lambda card: [book.texts[row] for row in rows[turn.hand.index(card)]]
    worth = lists.worth(share) + shortlist.style[columns, drawn]
    luck = np.array([turn.rng.expovariate(1) for _ in range(rows.size)]).reshape(rows.shape)
    worth -= _CLOSE_ENOUGH * np.log(luck + 1e-12)
    return _pick(turn, rows, worth) or literal(turn)


def literal(turn: Turn) -> tuple[str, str]:
    """The clue that fits best."""
    rows = turn._lists.best[turn._columns]
    return _pick(turn, rows, _fit(turn, rows)) or random(turn)


def obvious(turn: Turn) -> tuple[str, str]:
    """As a beginner tells: any card, and often something that is plainly in it."""
    place = turn.rng.randrange(len(turn.hand))
    rows = turn._lists.plain[turn._columns[place]]
    return _any_of(turn, turn.hand[place], rows) or random(turn)


def vague(turn: Turn) -> tuple[str, str]:
    """A clue that barely fits."""
    place = turn.rng.randrange(len(turn.hand))
    rows = turn._lists.faint[turn._columns[place]]
    return _any_of(turn, turn.hand[place], rows) or random(turn)


def band(turn: Turn) -> tuple[str, str]:
    """Any clue whose fit lies in a fixed band, with no thought for decoys."""
    place = turn.rng.randrange(len(turn.hand))
    rows = turn._lists.within(turn._columns[place], *_BAND)
    return _any_of(turn, turn.hand[place], rows) or literal(turn)


def random(turn: Turn) -> tuple[str, str]:
    """Any card and any clue."""
    return turn.rng.choice(turn.hand), any_clue(turn, turn._lists.allowed)


def any_clue(turn: Turn, rows: Sequence[int]) -> str:
    """A repeat only when the whole bank has been said."""
    found = _any_of(turn, "", rows) or _any_of(turn, "", turn._lists.allowed)
    if found:
        return found[1]
    return turn.rng.choice([clue for clue in turn.bank if clue not in turn.heard] or turn.bank)


def _fit(turn: Turn, rows: Ints) -> Floats:
    return np.asarray(turn._book.fit[rows, np.array(turn._columns)[:, None]])


def _pick(turn: Turn, rows: Ints, worth: Floats) -> tuple[str, str] | None:
    """Of cards by candidates, the pair worth most that is no repeat."""
    order = np.argsort(-worth, axis=None, kind="stable")
    ranked = rows.ravel()[order].tolist()
    place = turn._first_fresh(ranked)
    if place is None:
        return None
    return turn.hand[order[place] // rows.shape[1]], turn._book.texts[ranked[place]]


def _any_of(turn: Turn, card: str, rows: Sequence[int] | Ints) -> tuple[str, str] | None:
    count = len(rows)
    start = turn.rng.randrange(count or 1)
    place = turn._first_fresh(int(rows[(start + step) % count]) for step in range(count))
    return None if place is None else (card, turn._book.texts[rows[(start + place) % count]])


STRATEGIES: dict[str, Strategy] = {
    strategy.__name__: strategy for strategy in (balanced, literal, vague, band, random)
}
