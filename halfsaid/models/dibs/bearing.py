"""What a Dibs player's reason is about, by sentence vectors alone.

Each figure is a *standing*: how far one likeness is above the reason's likeness to everything else
of that sort, in standard deviations. That puts all encoders and languages on one scale.
"""

import numpy as np

from halfsaid.cards.dibs_lines import way_lines
from halfsaid.cards.dibs_ways import ways
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, unit
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.dibs.regression import Learner
from halfsaid.progress import Progress


class _Background:
    """Vectors of one sort, such as all the ways of fitting, against which a likeness stands out."""

    def __init__(self, vectors: Floats) -> None:
        self._centre = vectors.mean(0)
        self._vectors = unit(vectors - self._centre)

    def standing(self, reason: Floats, candidates: Floats) -> float:
        """The standing of the candidate that is most like the reason."""
        reason = unit(reason - self._centre)
        return _standing((unit(candidates - self._centre) @ reason).max(), self._vectors @ reason)


class Bearing:
    def __init__(self, facts: DibsFacts, learner: Learner, progress: Progress) -> None:
        self._learner, self._encoder, self._facts = learner, learner.encoder, facts
        self._framed, lines = facts.category_words.framed, way_lines(facts.language)
        vectors = self._encoder.embed(
            [lines[way.id] for way in ways()], progress, Message("dibs.task.words")
        )
        self._way_vectors = dict(zip((way.id for way in ways()), vectors, strict=True))
        self._ways = _Background(vectors)
        self._categories = _Background(self._encoder.embed([*map(self._framed, facts.categories)]))

    def on_category(self, reason: Floats, category: str, column: int | None) -> float:
        """How far the reason bears on the category, or on one of the usual ways of fitting it."""
        standing = self._categories.standing(reason, self._encoder.embed([self._framed(category)]))
        if column is None:
            return standing
        usual = np.array([self._way_vectors[way.id] for way in self._facts.ways.of[column]])
        return max(standing, self._ways.standing(reason, usual))

    def on_thing(self, reason: Floats, thing: Floats) -> float:
        """How far the reason brings this thing to mind, more than any other."""
        reason = self._learner.centred(reason)
        return _standing(thing @ reason, self._learner.vectors @ reason)


def _standing(likeness: Floats, others: Floats) -> float:
    return float((likeness - others.mean()) / others.std())
