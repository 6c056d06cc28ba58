"""Guessing rounds that people played, and how well that went beside them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from halfsaid import intervals
from halfsaid.cards.decks import Deck
from halfsaid.cards.rounds import Round
from halfsaid.models import audience
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.sight.blend import Sight
from halfsaid.progress import SILENT, Progress

_BINS = 5


class Guess(NamedTuple):
    # For each card on the table: that it is the storyteller's.
    chances: Floats
    # For each card: the share of voters that a storyteller would expect, not seeing the decoys.
    shares: Floats


class PlusMinus(NamedTuple):
    """A mean over rounds, and the longer arm of its 95% interval."""

    mean: float
    # One round has no spread to go by.
    margin: float | None

    @classmethod
    def of(cls, values: Sequence[float] | Floats, least: float = 0) -> "PlusMinus":
        mean, ends = intervals.mean(values, least, 1)
        assert mean is not None
        return cls(mean, max(abs(end - mean) for end in ends) if ends else None)

    def __str__(self) -> str:
        return f"{self.mean:.3f}" + ("" if self.margin is None else f" ± {self.margin:.3f}")


class Marks(NamedTuple):
    rounds: int
    accuracy: PlusMinus
    chance: float


class BesidePeople(NamedTuple):
    accuracy: PlusMinus
    # The bot's accuracy less the people's, round by round.
    lead: PlusMinus
    log_loss: float
    even_log_loss: float
    # Predicted and real share of finders, in fifths of the rounds by predicted share.
    calibration: list[tuple[float, float]]


def guess_rounds(
    sight: Sight, deck: Deck, rounds: Sequence[Round], progress: Progress = SILENT
) -> list[Guess]:
    """Reads only each round's clue and table."""
    clues = {clue: at for at, clue in enumerate(sorted({played.clue for played in rounds}))}
    fits = sight.see([in_words(clue) for clue in clues], progress).fit
    column = {card: at for at, card in enumerate(deck.ids)}
    guesses = []
    for played in rounds:
        fit = fits[clues[played.clue]]
        laid = fit[[column[card] for card in played.table]]
        pull = (audience.pull_of(fit).sum() - audience.pull_of(laid)) / (len(fit) - 1)
        shares = audience.share_found(laid, pull, max(1, len(laid) - 2), sight.evidence)
        guesses.append(Guess(audience.chances(laid, fit), shares))
    return guesses


def seat_accuracy(chances: Floats, target: int) -> float:
    """Taking each voter's seat in turn, with that voter's card ruled out. Ties are shared.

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


def mark(rounds: Sequence[Round], guesses: Sequence[Guess]) -> Marks | None:
    """Over the rounds that have a target."""
    known = [
        (r, r.table.index(r.target), g) for r, g in zip(rounds, guesses, strict=True) if r.target
    ]
    if not known:
        return None
    accuracy = PlusMinus.of([seat_accuracy(guess.chances, at) for _, at, guess in known])
    chance = np.mean([1 / max(2, len(played.table) - 1) for played, _, _ in known])
    return Marks(len(known), accuracy, float(chance))


def compare(rounds: Sequence[Round], guesses: Sequence[Guess]) -> BesidePeople | None:
    """Over the rounds that have a target and votes."""
    rows = []
    for played, (chances, shares) in zip(rounds, guesses, strict=True):
        if played.target and played.votes and any(played.votes):
            at, votes = (
                played.table.index(played.target),
                np.divide(played.votes, sum(played.votes)),
            )
            loss, even = -votes @ np.log(chances), np.log(len(chances))
            rows.append((votes[at], seat_accuracy(chances, at), loss, even, shares[at]))
    if not rows:
        return None
    people, bot, losses, evens, predicted = np.array(rows).T
    bins = np.array_split(np.argsort(predicted, kind="stable"), min(_BINS, len(rows)))
    return BesidePeople(
        PlusMinus.of(people),
        PlusMinus.of(bot - people, least=-1),
        float(losses.mean()),
        float(evens.mean()),
        [(float(predicted[some].mean()), float(people[some].mean())) for some in bins],
    )
