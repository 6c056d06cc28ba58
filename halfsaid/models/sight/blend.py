"""Adds up what three sources say of clues: the cards' notes, their pictures and a memory.

Each card has its own weights, which depend on two things, both from 0 to 1:

- its *richness*: 0 with no themes in its notes, and 1 with hundreds;
- the *trust* in the memory, which grows with the people's rounds that it was learned from.

Rich notes leave the picture little to add, and give way less to a memory. Every number here was
chosen on people's rounds.

*Notes* are a card's written description and themes, and a *memory* is what people have said for it.
The result has a clue's *fit* to each card in log odds, its *surface* fit to what is plainly shown,
and its *lean*: how much better it fits by one half of the themes.
"""

from typing import NamedTuple

import numpy as np

from halfsaid.models.arrays import Floats, soft_excess
from halfsaid.models.encoders.clip_files import LARGE_CLIP
from halfsaid.models.sight.scores import Scores

# Raise it with any change to the arithmetic, which cached results depend on.
METHOD = 4

# Richness grows with the log of a card's themes, and is 1 from this many.
_RICH_THEMES = 300

# The need for the picture is what richness lacks of 1, to this power, and never below the least.
_PICTURE_NEED_POWER = 1.6
_LEAST_PICTURE_NEED = 0.1
# The share of the picture's weight that a fully trusted memory takes.
_PICTURES_YIELD_TO_MEMORY = 0.9
# A picture's likeness to a clue, in standard deviations, says little until it stands out.
_ANY_LIKENESS_WEIGHT = 0.03
_MARKED_LIKENESS = 1
_MARKED_LIKENESS_WEIGHT = 0.56

# The share of the notes' weight that a memory takes is this less the richness, times the trust to
# the power.
_NOTES_YIELD_TO_MEMORY = 1.45
_NOTES_YIELD_POWER = 1.5

# The weight of a fully trusted memory, and what it loses beside rich notes.
_MEMORY_WEIGHT = 1.15
_MEMORY_WEIGHT_LOST_IF_RICH = 0.37
# The weight grows as the trust to this power. Beside rich notes it grows later.
_TRUST_POWER = 0.6
_TRUST_POWER_ADDED_IF_RICH = 0.28
# A memory's score counts as it is, and again with its extremes damped, which are often one round's.
_MEMORY_SCORE_WEIGHT = 0.25
_DAMPED_MEMORY_SCORE_WEIGHT = 0.3
_PRIOR_WEIGHT = 0.82

# From standard deviations of likeness, to a description or a picture, to log odds.
_SURFACE_WEIGHT = 0.31
# The two agree a little, so their sum has about this spread.
_SPREAD_OF_TWO_SURFACES = 1.6

# A card without notes gets this quantile of the other cards' fits by notes, so that it is chosen
# about as often as it is told. The quantile drops if those notes are poor.
_UNNOTED_QUANTILE = 0.9
_QUANTILE_DROP_WITH_PICTURES = 0.16
_QUANTILE_DROP_WITHOUT_PICTURES = 0.06


class _Keenness(NamedTuple):
    """What a picture model's word is worth, where the picture is fully needed."""

    weight: float = 1.0
    # The share of the notes' weight that it takes.
    notes_yield: float = 0.3


_KEENNESS = {LARGE_CLIP: _Keenness(weight=1.45, notes_yield=0.83)}


class Blend:
    def __init__(
        self, theme_counts: Floats, trust: Floats, prior: Floats, *, clip: str | None
    ) -> None:
        """Each array has a value for each card. `prior` is the memory's, whatever the clue.

        `clip` is the picture model's name, if there is one.
        """
        has_pictures, keenness = clip is not None, _KEENNESS.get(clip or "", _Keenness())
        richness = np.minimum(np.log(np.maximum(theme_counts, 1)) / np.log(_RICH_THEMES), 1)
        picture_need = np.maximum((1 - richness) ** _PICTURE_NEED_POWER, _LEAST_PICTURE_NEED)
        picture_need = picture_need * has_pictures
        self.barely_needs_pictures = bool((picture_need <= _LEAST_PICTURE_NEED).all())
        self.is_unnoted = theme_counts == 0

        self._notes_weight = _notes_weight(richness, keenness.notes_yield * picture_need, trust)
        self._picture_weight = (
            keenness.weight * picture_need * (1 - _PICTURES_YIELD_TO_MEMORY * trust)
        )
        self._memory_weight = _memory_weight(richness, trust)
        self._prior = prior
        has_two_surfaces = ~self.is_unnoted & has_pictures
        spread = np.where(has_two_surfaces, _SPREAD_OF_TWO_SURFACES, 1)
        self._surface_weight = _SURFACE_WEIGHT / spread

        mean_richness = richness.sum() / max(1, np.count_nonzero(theme_counts))
        drop = _QUANTILE_DROP_WITH_PICTURES if has_pictures else _QUANTILE_DROP_WITHOUT_PICTURES
        self._unnoted_quantile = _UNNOTED_QUANTILE - (1 - mean_richness) * drop

    def scores(
        self, by_notes: Scores, picture_likeness: Floats | None, by_memory: Floats | None
    ) -> Scores:
        """All arrays are clues by cards. A source that is not in use is None."""
        fit, surface, lean = np.zeros((3, *by_notes.fit.shape), np.float32)
        fit += self._notes_weight * by_notes.fit
        if self.is_unnoted.any():
            fit[:, self.is_unnoted] = self._fit_of_unnoted(by_notes.fit)
            fit -= fit.mean(axis=1, keepdims=True)
        surface += self._surface_weight * by_notes.surface
        lean += self._notes_weight * by_notes.lean
        if picture_likeness is not None:
            fit += self._picture_weight * picture_fit(picture_likeness)
            surface += self._surface_weight * picture_likeness
        if by_memory is not None:
            fit += self._memory_weight * _memory_fit(by_memory)
            fit += _PRIOR_WEIGHT * self._prior
        return Scores(fit, surface, lean)

    def _fit_of_unnoted(self, fit_by_notes: Floats) -> Floats:
        of_noted = fit_by_notes[:, ~self.is_unnoted]
        stand_in = np.quantile(of_noted, self._unnoted_quantile, axis=1, keepdims=True)
        return np.asarray(self._notes_weight[self.is_unnoted] * stand_in)


def _notes_weight(richness: Floats, to_pictures: Floats, trust: Floats) -> Floats:
    to_memory = trust**_NOTES_YIELD_POWER * (_NOTES_YIELD_TO_MEMORY - richness)
    return np.asarray((1 - to_pictures) * np.maximum(0, 1 - to_memory))


def _memory_weight(richness: Floats, trust: Floats) -> Floats:
    at_full_trust = _MEMORY_WEIGHT - _MEMORY_WEIGHT_LOST_IF_RICH * richness
    power = _TRUST_POWER + _TRUST_POWER_ADDED_IF_RICH * richness
    return np.asarray(at_full_trust * trust**power)


def picture_fit(likeness: Floats) -> Floats:
    """Turn likeness to the pictures into log odds. The weights were chosen with SigLIP 2."""
    marked = soft_excess(likeness, over=_MARKED_LIKENESS)
    fit = _ANY_LIKENESS_WEIGHT * likeness + _MARKED_LIKENESS_WEIGHT * marked
    return np.asarray(fit - fit.mean(axis=1, keepdims=True))


def _memory_fit(scores: Floats) -> Floats:
    damped = np.arcsinh(scores)
    return np.asarray(_MEMORY_SCORE_WEIGHT * scores + _DAMPED_MEMORY_SCORE_WEIGHT * damped)
