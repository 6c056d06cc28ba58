"""Guesses the storyteller's card in rounds that people played, and marks such guesses.

A round's *target* is the storyteller's card, and its *table* is all the cards laid. A guess gives
each of those a chance. It is marked against the target, and against the people's votes.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfsaid import intervals
from halfsaid.cards.decks import Deck
from halfsaid.cards.rounds import Round
from halfsaid.models import audience
from halfsaid.models.arrays import Floats
from halfsaid.models.sight.reading import as_read
from halfsaid.models.sight.sight import Sight
from halfsaid.progress import SILENT, Progress

_BINS = 5


class PlusMinus(NamedTuple):
    """A mean over rounds, and the longer arm of its 95% interval."""

    mean: float
    # The margin is None for a single round, which has no spread to go by.
    margin: float | None

    @classmethod
    def of(cls, values: Sequence[float] | Floats, least: float = 0) -> "PlusMinus":
        mean, ends = intervals.mean(values, least, 1)
        assert mean is not None
        return cls(mean, max(abs(end - mean) for end in ends) if ends else None)

    def __str__(self) -> str:
        return f"{self.mean:.3f}" + ("" if self.margin is None else f" ± {self.margin:.3f}")

    @property
    def signed(self) -> str:
        return "+" * (self.mean >= 0) + str(self)


class Measure(NamedTuple):
    name: str
    # This scores a round's guess from 0 to 1, or gives None if the round lacks what it needs.
    score: Callable[[Round, Floats], float | None]


class Marks(NamedTuple):
    rounds: int
    accuracy: PlusMinus
    # This is what a blind guess would score.
    chance: float


class BesidePeople(NamedTuple):
    """How the guesses compare with people's votes. `accuracy` is the people's own."""

    accuracy: PlusMinus
    # The bot's accuracy less the people's, round by round.
    lead: PlusMinus
    # The log loss on people's votes: of the guesses, and then of equal chances for all cards.
    log_loss: float
    even_log_loss: float
    # Predicted and real share of finders, in fifths of the rounds by predicted share.
    calibration: list[tuple[float, float]]


def guess_rounds(
    sight: Sight, deck: Deck, rounds: Sequence[Round], progress: Progress = SILENT
) -> list[Floats]:
    """For each round, each card's chance of being the target. Reads only the clue and the table."""
    clues = {clue: at for at, clue in enumerate(sorted({played.clue for played in rounds}))}
    fits = sight.see(list(map(as_read, clues)), progress).fit
    column = {card: at for at, card in enumerate(deck.ids)}
    guesses = []
    for played in rounds:
        fit = fits[clues[played.clue]]
        laid = fit[[column[card] for card in played.table]]
        guesses.append(audience.chances(laid, fit))
    return guesses


def seat_accuracy(chances: Floats, target: int) -> float:
    """How often the likeliest card is the target, with each decoy in turn ruled out.

    That is a voter's task, since no one votes for their own card. Cards that tie share the credit.

    A table of two is a plain choice between them: ruling one out would leave no choice.
    """
    if len(chances) == 2:
        return float((chances[target] == chances.max()) / (chances == chances.max()).sum())
    right = []
    for own in range(len(chances)):
        if own != target:
            rest = np.delete(chances, own)
            right.append((chances[target] == rest.max()) / (rest == rest.max()).sum())
    return float(np.mean(right))


def _seat(played: Round, chances: Floats) -> float | None:
    return seat_accuracy(chances, played.table.index(played.target)) if played.target else None


def _top_one(played: Round, chances: Floats) -> float | None:
    return _hits(chances, np.equal(played.table, played.target)) if played.target else None


def _most_voted(played: Round, chances: Floats) -> float | None:
    votes = played.votes
    return _hits(chances, np.equal(votes, max(votes))) if votes and any(votes) else None


def _hits(chances: Floats, right: NDArray[np.bool_]) -> float:
    """The share of the likeliest cards that are right, so that no position wins a tie."""
    return float(right[chances == chances.max()].mean())


SEAT = Measure("Seat accuracy", _seat)
TOP_ONE = Measure("Top-1 accuracy", _top_one)
MOST_VOTED = Measure("Most-voted", _most_voted)


def _scores(rounds: Sequence[Round], chances: Sequence[Floats], measure: Measure) -> Floats:
    scores = map(measure.score, rounds, chances)
    return np.array([score for score in scores if score is not None])


def mark(
    rounds: Sequence[Round], guesses: Sequence[Floats], measure: Measure = SEAT
) -> Marks | None:
    """Mark the guesses over the rounds that have what the measure needs: a target, or votes."""
    if not len(scores := _scores(rounds, guesses, measure)):
        return None
    by_luck = _scores(rounds, [np.ones(len(played.table)) for played in rounds], measure)
    return Marks(len(scores), PlusMinus.of(scores), float(by_luck.mean()))


def difference(
    rounds: Sequence[Round], guesses: Sequence[Floats], others: Sequence[Floats], measure: Measure
) -> PlusMinus:
    """The first guesses' score less the others', round by round."""
    first, second = (_scores(rounds, each, measure) for each in (guesses, others))
    return PlusMinus.of(first - second, least=-1)


def favoured_place(rounds: Sequence[Round]) -> tuple[int, float] | None:
    """A position on the table that holds the target far more than luck allows, and how often."""
    known = [(each.table.index(each.target), len(each.table)) for each in rounds if each.target]
    for place, count in Counter(at for at, _ in known).most_common(1):
        expected = sum(1 / size for _, size in known if size > place)
        # The bar is a tenth more than expected, and three standard deviations besides.
        if count > 1.1 * expected + 3 * expected**0.5:
            return place, count / len(known)
    return None


def compare(rounds: Sequence[Round], guesses: Sequence[Floats]) -> BesidePeople | None:
    """Compare the guesses with people's, over the rounds that have a target and votes."""
    rows = []
    for played, chances in zip(rounds, guesses, strict=True):
        if played.target and played.votes and any(played.votes):
            at, votes = (
                played.table.index(played.target),
                np.divide(played.votes, sum(played.votes)),
            )
            with np.errstate(divide="ignore"):
                loss = 0.0 - votes[votes > 0] @ np.log(chances[votes > 0])
            even = np.log(len(chances))
            predicted = audience.share_of_people(chances[at], len(chances))
            rows.append((votes[at], seat_accuracy(chances, at), loss, even, predicted))
    if not rows:
        return None
    people, bot, losses, evens, shares = np.array(rows).T
    bins = np.array_split(np.argsort(shares, kind="stable"), min(_BINS, len(rows)))
    return BesidePeople(
        PlusMinus.of(people),
        PlusMinus.of(bot - people, least=-1),
        float(losses.mean()),
        float(evens.mean()),
        [(float(shares[some].mean()), float(people[some].mean())) for some in bins],
    )
