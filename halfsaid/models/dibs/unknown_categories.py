"""Judges Dibs categories that are new, or are paraphrases of known ones.

The known ones are the columns of the *Dibs facts*, a built-in table of the chance that each thing
fits each category. Its first rows are the *everyday* things.

A new category is taken to suit the things that sound like it, and those that fit the known
categories which sound like it.
"""

from typing import NamedTuple

import numpy as np

from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, unit
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.dibs.regression import Learner, guessed_chances
from halfsaid.progress import Progress

# A wording with this cosine to a known one says the same.
_PARAPHRASE_COSINE = 0.86
# A thing's *features* are its embedding and its chances for the known categories, so weighted.
_EMBEDDING_WEIGHT = 0.6
_CHANCES_WEIGHT = 0.8

# A thing's *standing* is how well it seems to fit, in standard deviations over the everyday things.
# It fits when it stands this far above the average thing.
_BAR = 0.7
# Log odds for each unit of standing.
_STANDING_WEIGHT = 2
_LEAST_SPREAD = 1e-9


class NewCategory(NamedTuple):
    """The log odds that a thing fits it are the thing's features times `weights`, plus `offset`."""

    weights: Floats
    offset: float


class UnknownCategories:
    def __init__(self, facts: DibsFacts, learner: Learner, progress: Progress) -> None:
        encoder = learner.encoder
        self._words, self._encoder = facts.category_words, encoder
        framed = self._words.framed
        self._wording_vectors = encoder.embed(
            [framed(w) for w in self._words.wordings], progress, Message("dibs.task.words")
        )
        names = encoder.embed([framed(name) for name in facts.categories])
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
        words = self._words
        positive, negated = words.positive(category), words.gist(category)[1]
        likeness = self._wording_vectors @ self._encoder.embed([words.framed(positive)])[0]
        wording = list(words.wordings)[int(likeness.argmax())]
        if likeness.max() < _PARAPHRASE_COSINE or words.contrary(positive, wording):
            return None
        return words.wordings[wording], negated

    def read(self, category: str) -> NewCategory:
        """Learn which things fit a new category, which must not be a negated one."""
        hunch = self._hunch(category)
        bar = (self._features @ hunch).mean() + _BAR
        return NewCategory(_STANDING_WEIGHT * hunch, -_STANDING_WEIGHT * bar)

    def _hunch(self, category: str) -> Floats:
        """Weights for things that sound like the category, or fit categories that sound like it."""
        vector = unit(self._encoder.embed([self._words.framed(category)])[0] - self._centre)
        # The category as a mix of the known ones, by ridge regression.
        known = self._category_vectors
        mix = np.linalg.solve(known @ known.T + np.eye(len(known)), known @ vector)
        by_embedding = np.concatenate([vector, 0 * mix])
        by_chances = np.concatenate([0 * vector, mix])
        return self._scaled(self._scaled(by_embedding) + self._scaled(by_chances))

    def chances(self, category: NewCategory, vectors: Floats, chances: Floats) -> Floats:
        """The chance that each thing fits, from its embedding and its known categories' chances."""
        features = self._features_of(vectors, chances)
        return guessed_chances(features @ category.weights + category.offset)

    def _scaled(self, weights: Floats) -> Floats:
        """Scale weights so that the everyday things' scores have a standard deviation of 1."""
        scaled: Floats = weights / max((self._features @ weights).std(), _LEAST_SPREAD)
        return scaled
