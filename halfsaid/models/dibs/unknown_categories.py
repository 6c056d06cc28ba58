"""Categories that are not in the Dibs facts: paraphrases of ones that are, and new ones.

The entailment model is asked about a sample of the everyday things, and its answers are spread to
the rest by likeness. That is nine times less work than asking about all, and evens out its slips.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from halfsaid.cards.dibs_cards import built_in
from halfsaid.models.arrays import Floats, unit
from halfsaid.models.dibs.english.normal_forms import (
    as_claim,
    contrary,
    gist,
    predicate,
    without_negation,
)
from halfsaid.models.dibs.entailment import EntailmentModel
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.dibs.regression import Learner, sigmoid
from halfsaid.progress import Progress

_PARAPHRASE = 0.86
_AT_RANDOM, _LIKELIEST = 80, 48
_RIDGE = 1.0
# A thing fits when it stands this many deviations above the average thing.
_BAR = 0.7


class Reading(NamedTuple):
    """A new category as log odds that are linear in what is known of a thing."""

    weights: Floats
    offset: float
    # What the entailment model was asked, if it was, and its answers' slope and offset to log odds.
    claim: str = ""
    line: tuple[float, float] = (0, 0)


class UnknownCategories:
    def __init__(
        self, facts: DibsFacts, learner: Learner, entailment: EntailmentModel, progress: Progress
    ) -> None:
        encoder = learner.encoder
        self._facts, self._encoder, self._entailment = facts, encoder, entailment
        self._wordings = encoder.embed([_framed(w) for w in facts.wordings], progress, "Reading")
        names = encoder.embed([_framed(name) for name in facts.categories])
        self._centre = names.mean(0)
        self._names = unit(names - self._centre)
        everyday = facts.chances[: facts.everyday]
        self._mean, self._spread = everyday.mean(0), everyday.std(0)
        self._features = self._described(learner.vectors[: facts.everyday], everyday)

    def _described(self, vectors: Floats, chances: Floats) -> Floats:
        """Things by their embeddings and by what else is true of them."""
        return np.hstack([0.6 * vectors, 0.8 * unit((chances - self._mean) / self._spread)])

    def paraphrased(self, category: str) -> tuple[int, bool] | None:
        """As `DibsFacts.column`, for other words with the same meaning."""
        negated = gist(category)[1]
        positive = without_negation(category) if negated else category
        likeness = self._wordings @ self._encoder.embed([_framed(positive)])[0]
        wording = list(self._facts.wordings)[int(likeness.argmax())]
        if likeness.max() < _PARAPHRASE or contrary(positive, wording):
            return None
        return self._facts.wordings[wording], negated

    def read(self, category: str) -> Reading:
        """Of a category that is not negated."""
        vector = unit(self._encoder.embed([_framed(category)])[0] - self._centre)
        # Things that sound like the category, and things that fit categories that sound like it.
        mix = np.linalg.solve(
            self._names @ self._names.T + np.eye(len(self._names)), self._names @ vector
        )
        hunch = self._scaled(
            self._scaled(np.concatenate([vector, 0 * mix]))
            + self._scaled(np.concatenate([0 * vector, mix]))
        )
        scores = self._features @ hunch
        sample = np.linspace(0, len(scores) - 1, _AT_RANDOM).astype(int)
        likeliest = [row for row in np.argsort(-scores, kind="stable") if row not in sample]
        rows = [*sample, *likeliest[: 3 * _LIKELIEST : 3]]
        answers = self._ask([built_in().things[row].phrase for row in rows], as_claim(category))
        if answers is None:
            return Reading(2 * hunch, -2 * (scores.mean() + _BAR))
        asked, level = self._features[rows], answers[:_AT_RANDOM].mean()
        taught = np.linalg.solve(asked @ asked.T + _RIDGE * np.eye(len(rows)), answers - level)
        taught = taught @ asked
        standing = self._scaled(self._scaled(taught) + 0.6 * hunch)
        # The model ranks things well, but its level drifts from claim to claim, so counts less.
        offset = -1.6 * ((self._features @ standing).mean() + _BAR) + 0.3 * level
        weights = 1.6 * standing + 0.3 * taught
        logits = asked @ weights + offset
        slope = logits.std() / max(answers.std(), 1e-9)
        line = (float(slope), float(logits.mean() - slope * answers.mean()))
        return Reading(weights, float(offset), as_claim(category), line)

    def chances(
        self, reading: Reading, vectors: Floats, chances: Floats, outside: Mapping[int, str]
    ) -> Floats:
        """`outside` names the rows that are not everyday things. The model is asked about each."""
        logits = self._described(vectors, chances) @ reading.weights + reading.offset
        if reading.claim and outside:
            answers = self._ask([f"a {thing}" for thing in outside.values()], reading.claim)
            if answers is not None:
                rows = list(outside)
                logits[rows] = (logits[rows] + np.polyval(reading.line, answers)) / 2
        return np.clip(sigmoid(logits), 0.02, 0.95)

    def _ask(self, phrases: list[str], claim: str) -> Floats | None:
        return self._entailment.log_odds([(f"It is {p}.", claim) for p in phrases], wait=True)

    def _scaled(self, weights: Floats) -> Floats:
        scaled: Floats = weights / max((self._features @ weights).std(), 1e-9)
        return scaled


def _framed(category: str) -> str:
    return f"something that {predicate(category)}"
