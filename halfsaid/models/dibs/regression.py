"""Guesses which categories a new thing fits, by kernel ridge regression on its embedding.

It learns from the *Dibs facts*, a built-in table of the chance that each thing fits each category.
"""

import numpy as np

from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, unit
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.runtime import cache
from halfsaid.progress import Progress

# Raise it with any change to the arithmetic, which cached results depend on.
_METHOD = 2
# Two things' likeness is exp(this * (cosine - 1)).
_SHARPNESS = 2.5
_RIDGE = 0.1
# From this chance in the Dibs facts, a thing fits at least at a stretch.
_A_STRETCH = 0.4
# This is added to every guess's log odds. It was chosen on people's judgments (Forbes et al.,
# 2019).
_BENEFIT_OF_THE_DOUBT = 1.5
# A guess is never certain.
_LEAST_CHANCE = 0.02
_MOST_CHANCE = 0.95
# These three belong to the logistic regression that turns scores into log odds.
_SLOPE_RIDGE = 0.02
_OFFSET_RIDGE = 0.001
_NEWTON_STEPS = 15


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def logit(chances: Floats) -> Floats:
    logits: Floats = np.log(chances / (1 - chances))
    return logits


def guessed_chances(logits: Floats) -> Floats:
    return np.clip(sigmoid(logits), _LEAST_CHANCE, _MOST_CHANCE)


def kernel(some: Floats, others: Floats) -> Floats:
    """The likeness of each of some unit vectors to each of the others."""
    alike: Floats = np.exp(_SHARPNESS * (some @ others.T - 1))
    return alike


def framed_things(facts: DibsFacts) -> list[str]:
    """The built-in things, as the encoder reads them."""
    return [facts.grammar.framed(facts.grammar.bare(thing)) for thing in facts.things]


class Learner:
    """Guesses which categories a new thing fits, from the built-in things that it is like."""

    def __init__(self, facts: DibsFacts, encoder: SentenceEncoder, progress: Progress) -> None:
        self.encoder, self._framed = encoder, facts.grammar.framed
        things = framed_things(facts)
        uncentred = encoder.embed(things, progress, Message("dibs.task.things"))
        self._centre = uncentred.mean(0)
        self.vectors = unit(uncentred - self._centre)
        chances = facts.chances
        # Each category has a second column, for whether a thing fits if only at a stretch.
        self._categories = chances.shape[1]
        taught = np.hstack([chances, (chances >= _A_STRETCH) | facts.ways.named])
        key = cache.key_of(_METHOD, encoder.key, things, taught.tobytes(), _SHARPNESS, _RIDGE)
        self._regression = cache.cached_arrays(
            "dibs", key, lambda: _regress(self.vectors, taught), progress
        )

    def embed(self, things: list[str], progress: Progress) -> Floats:
        framed = [self._framed(thing) for thing in things]
        return self.centred(self.encoder.embed(framed, progress, Message("dibs.task.words")))

    def centred(self, vectors: Floats) -> Floats:
        """The encoder's vectors, made fit to compare with those of things."""
        return unit(vectors - self._centre)

    def chances(self, vectors: Floats) -> Floats:
        """The chances of embedded things, a row each, for every category of the Dibs facts."""
        log_odds = self._log_odds(vectors, slice(self._categories))
        return guessed_chances(log_odds + _BENEFIT_OF_THE_DOUBT)

    def at_a_stretch(self, vector: Floats, row: int | None, column: int) -> float:
        """The log odds that a thing fits if only at a stretch, going by the *other* things."""
        column += self._categories
        if row is None:
            return float(self._log_odds(vector, column))
        return float(self._regression["left_out"][row, column])

    def _log_odds(self, vectors: Floats, columns: int | slice) -> Floats:
        scores = kernel(vectors, self.vectors) @ self._regression["weights"][:, columns]
        log_odds: Floats = scores + self._regression["offset"][columns]
        return log_odds


def _regress(vectors: Floats, chances: Floats) -> cache.Arrays:
    centred = chances - chances.mean(0)
    inverse = np.linalg.inv(kernel(vectors, vectors) + _RIDGE * np.eye(len(vectors)))
    weights = inverse @ centred
    # Each thing's score had it been left out, which is how a new thing will be scored.
    left_out = centred - weights / np.diag(inverse)[:, None]
    slope, offset = _calibrate(left_out, (chances >= 0.5).astype(float))
    return {
        "weights": (weights * slope).astype(np.float32),
        "offset": offset,
        "left_out": (left_out * slope + offset).astype(np.float16),
    }


def _calibrate(scores: Floats, fits: Floats) -> tuple[Floats, Floats]:
    """Each column's slope and offset to log odds: a logistic regression, by Newton's method."""
    # Columns by things by (score, 1).
    design = np.stack([scores.T, np.ones_like(scores.T)], axis=2)
    lines = np.zeros((scores.shape[1], 2, 1))
    ridge = np.diag([_SLOPE_RIDGE, _OFFSET_RIDGE])
    for _ in range(_NEWTON_STEPS):
        chance = sigmoid(design @ lines)
        gradient = design.mT @ (fits.T[..., None] - chance) - ridge @ lines
        curvature = design.mT @ (design * chance * (1 - chance)) + ridge
        lines += np.linalg.solve(curvature, gradient)
    return lines[:, 0, 0], lines[:, 1, 0]
