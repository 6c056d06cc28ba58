"""What the Dibs facts teach about things outside them: kernel ridge over sentence embeddings."""

import numpy as np

from halfsaid.models.arrays import Floats, unit
from halfsaid.models.dibs.english.normal_forms import bare
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.runtime import cache
from halfsaid.progress import Progress

_SHARPNESS = 2.5
_RIDGE = 0.1
# The benefit of the doubt, in log odds. Chosen on people's judgments (Forbes et al., 2019).
_LENIENCE = 1.5


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def logit(chances: Floats) -> Floats:
    logits: Floats = np.log(chances / (1 - chances))
    return logits


def kernel(some: Floats, others: Floats) -> Floats:
    alike: Floats = np.exp(_SHARPNESS * (some @ others.T - 1))
    return alike


class Learner:
    def __init__(self, facts: DibsFacts, encoder: SentenceEncoder, progress: Progress) -> None:
        self.encoder = encoder
        raw = encoder.embed(
            [_framed(bare(t)) for t in facts.things], progress, "Reading the Dibs things"
        )
        self._centre = raw.mean(0)
        self.vectors = unit(raw - self._centre)
        chances = facts.chances
        key = cache.key_of(1, encoder.key, facts.things, chances.tobytes(), _SHARPNESS, _RIDGE)
        self._fit = cache.cached_arrays("dibs", key, lambda: _fit(self.vectors, chances), progress)

    def embed(self, things: list[str], progress: Progress) -> Floats:
        raw = self.encoder.embed([_framed(thing) for thing in things], progress, "Reading words")
        return unit(raw - self._centre)

    def chances(self, vectors: Floats) -> Floats:
        """Things by the categories of the Dibs facts."""
        scores = kernel(vectors, self.vectors) @ self._fit["weights"]
        return np.clip(sigmoid(scores + self._fit["offset"] + _LENIENCE), 0.02, 0.95)


def _framed(thing: str) -> str:
    return f"a {thing}"


def _fit(vectors: Floats, chances: Floats) -> cache.Arrays:
    centred = chances - chances.mean(0)
    inverse = np.linalg.inv(kernel(vectors, vectors) + _RIDGE * np.eye(len(vectors)))
    weights = inverse @ centred
    # Each thing's score had it been left out, which is how a new thing will be scored.
    left_out = centred - weights / np.diag(inverse)[:, None]
    slope, offset = _calibrate(left_out, (chances >= 0.5).astype(float))
    return {"weights": (weights * slope).astype(np.float32), "offset": offset}


def _calibrate(scores: Floats, fits: Floats) -> tuple[Floats, Floats]:
    """A logistic regression for each column, by Newton's method."""
    design = np.stack([scores.T, np.ones_like(scores.T)], axis=2)
    line = np.zeros((scores.shape[1], 2, 1))
    prior = np.diag([0.02, 0.001])
    for _ in range(15):
        chance = sigmoid(design @ line)
        slope = design.mT @ (fits.T[..., None] - chance) - prior @ line
        line += np.linalg.solve(design.mT @ (design * chance * (1 - chance)) + prior, slope)
    return line[:, 0, 0], line[:, 1, 0]
