"""Judges Dibs categories that are new, or are paraphrases of known ones.

The known ones are the columns of the *Dibs facts*, a built-in table of the chance that each thing
fits each category. Its first rows are the *everyday* things.

The entailment model says whether "It is a dog." bears out "It is furry." It is asked about a sample
of the everyday things, and its answers are spread to the rest by likeness. That is nine times less
work than asking about all, and evens out its slips.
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
from halfsaid.models.dibs.regression import Learner, guessed_chances
from halfsaid.progress import Progress

# A wording with this cosine to a known one says the same.
_PARAPHRASE_COSINE = 0.86
# A thing's *features* are its embedding and its chances for the known categories, so weighted.
_EMBEDDING_WEIGHT = 0.6
_CHANCES_WEIGHT = 0.8

# The model is asked about so many things from all over the list,
_SPREAD_SAMPLE = 80
# and about so many of those that seem likeliest to fit, taking one in every few.
_LIKELY_SAMPLE = 48
_LIKELY_STRIDE = 3
_RIDGE = 1.0

# A thing's *standing* is how well it seems to fit, in standard deviations over the everyday things.
# It fits when it stands this far above the average thing.
_BAR = 0.7
# In the standing, what the category sounds like counts this much beside the model's answers.
_HUNCH_WEIGHT = 0.6
# Log odds for each unit of standing.
_STANDING_WEIGHT = 1.6
_STANDING_WEIGHT_WITHOUT_MODEL = 2
# The model ranks things well, but its own log odds drift from claim to claim, so they count little.
_ANSWERS_WEIGHT = 0.3
_LEAST_SPREAD = 1e-9


class NewCategory(NamedTuple):
    """The log odds that a thing fits it are the thing's features times `weights`, plus `offset`."""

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
        self._wording_vectors = encoder.embed(
            [_framed(w) for w in facts.wordings], progress, "Reading"
        )
        names = encoder.embed([_framed(name) for name in facts.categories])
        self._centre = names.mean(0)
        self._category_vectors = unit(names - self._centre)
        everyday = facts.chances[: facts.everyday]
        self._mean, self._spread = everyday.mean(0), everyday.std(0)
        self._features = self._features_of(learner.vectors[: facts.everyday], everyday)

    def _features_of(self, vectors: Floats, chances: Floats) -> Floats:
        standardised = unit((chances - self._mean) / self._spread)
        return np.hstack([_EMBEDDING_WEIGHT * vectors, _CHANCES_WEIGHT * standardised])

    def paraphrased(self, category: str) -> tuple[int, bool] | None:
        """The column of a known category that means the same, and whether this one negates it."""
        negated = gist(category)[1]
        positive = without_negation(category) if negated else category
        likeness = self._wording_vectors @ self._encoder.embed([_framed(positive)])[0]
        wording = list(self._facts.wordings)[int(likeness.argmax())]
        if likeness.max() < _PARAPHRASE_COSINE or contrary(positive, wording):
            return None
        return self._facts.wordings[wording], negated

    def read(self, category: str) -> NewCategory:
        """Learn which things fit a new category, which must not be a negated one."""
        hunch = self._hunch(category)
        by_hunch = self._features @ hunch
        rows, claim = _sample(by_hunch), as_claim(category)
        answers = self._ask([built_in().things[row].phrase for row in rows], claim)
        if answers is None:
            weight = _STANDING_WEIGHT_WITHOUT_MODEL
            return NewCategory(weight * hunch, -weight * (by_hunch.mean() + _BAR))

        # A ridge regression from the sampled things' features to the model's answers.
        sampled, mean_answer = self._features[rows], answers[:_SPREAD_SAMPLE].mean()
        likeness = sampled @ sampled.T + _RIDGE * np.eye(len(rows))
        from_answers = np.linalg.solve(likeness, answers - mean_answer) @ sampled

        standing = self._scaled(self._scaled(from_answers) + _HUNCH_WEIGHT * hunch)
        bar = (self._features @ standing).mean() + _BAR
        weights = _STANDING_WEIGHT * standing + _ANSWERS_WEIGHT * from_answers
        offset = -_STANDING_WEIGHT * bar + _ANSWERS_WEIGHT * mean_answer
        line = _line_between(answers, sampled @ weights + offset)
        return NewCategory(weights, float(offset), claim, line)

    def _hunch(self, category: str) -> Floats:
        """Weights for things that sound like the category, or fit categories that sound like it."""
        vector = unit(self._encoder.embed([_framed(category)])[0] - self._centre)
        # The category as a mix of the known ones, by ridge regression.
        known = self._category_vectors
        mix = np.linalg.solve(known @ known.T + np.eye(len(known)), known @ vector)
        by_embedding = np.concatenate([vector, 0 * mix])
        by_chances = np.concatenate([0 * vector, mix])
        return self._scaled(self._scaled(by_embedding) + self._scaled(by_chances))

    def chances(
        self, category: NewCategory, vectors: Floats, chances: Floats, outside: Mapping[int, str]
    ) -> Floats:
        """The chance that each thing fits, from its embedding and its known categories' chances.

        `outside` names the rows that are not everyday things. The model is asked about each of
        them.
        """
        logits = self._features_of(vectors, chances) @ category.weights + category.offset
        if category.claim and outside:
            answers = self._ask([f"a {thing}" for thing in outside.values()], category.claim)
            if answers is not None:
                rows = list(outside)
                logits[rows] = (logits[rows] + np.polyval(category.line, answers)) / 2
        return guessed_chances(logits)

    def _ask(self, phrases: list[str], claim: str) -> Floats | None:
        return self._entailment.log_odds([(f"It is {p}.", claim) for p in phrases], wait=True)

    def _scaled(self, weights: Floats) -> Floats:
        """Scale weights so that the everyday things' scores have a standard deviation of 1."""
        scaled: Floats = weights / max((self._features @ weights).std(), _LEAST_SPREAD)
        return scaled


def _sample(by_hunch: Floats) -> list[int]:
    """The rows of the things that the model is asked about."""
    spread = np.linspace(0, len(by_hunch) - 1, _SPREAD_SAMPLE).astype(int)
    likeliest = [row for row in np.argsort(-by_hunch, kind="stable") if row not in spread]
    return [*spread, *likeliest[::_LIKELY_STRIDE][:_LIKELY_SAMPLE]]


def _line_between(answers: Floats, logits: Floats) -> tuple[float, float]:
    """The slope and offset that give the answers the same mean and spread as the log odds."""
    slope = logits.std() / max(answers.std(), _LEAST_SPREAD)
    return float(slope), float(logits.mean() - slope * answers.mean())


def _framed(category: str) -> str:
    return f"something that {predicate(category)}"
