"""The arithmetic that turns a clue's likeness to a card's notes into a fit, in log odds.

Notes are a description and a list of themes. A theme's *match* to a clue grows steeply with their
likeness, so the log of a card's mean match, its *evidence*, is a soft maximum: one close theme says
more than many faint ones. The fit adds the evidence to the likeness of the description.

Likeness is by an encoder's meanings, helped by spelling, or with no encoder by spelling alone.
Every number here was chosen on people's rounds.
"""

from typing import NamedTuple

import numpy as np

from halfsaid.models.arrays import Floats, soft_excess
from halfsaid.models.encoders.meanings import mean_and_spread, standardised
from halfsaid.models.sight.scores import Scores

# Raise it with any change to the arithmetic, which cached and shipped results depend on.
METHOD = 2

# With an encoder.

_MOST_LOG_MATCH = 15
# Spellings so alike are the same words.
_SAME_WORDS = 0.9
# A theme that the clue quotes counts so many times. People's clues are guessed as well with any
# weight. With less, looking a clue up in the notes beats the fit.
_QUOTED_WEIGHT = 4.0
# Faint evidence says little, since nonsense has some for one card or another.
_ANY_EVIDENCE_WEIGHT = 0.35
_MARKED_EVIDENCE = 1
_MARKED_EVIDENCE_WEIGHT = 0.65
# More themes are better evidence: its weight grows as their count to this power.
_THEMES_WEIGHT = 0.15
_THEMES_POWER = 0.18

# By spelling alone.

_LETTERS_MATCH_WEIGHT = 15
_LETTERS_STEEPNESS = 7
_LETTERS_SCALE = 0.8
_LETTERS_THEMES_WEIGHT = 0.2
_LETTERS_THEMES_POWER = 0.22
# Most clues share no letters with a description, so this stands in for dividing by the spread.
_LETTERS_DESCRIPTION_SCALE = 12

# Either way.

# The description's weight falls with the log of the count of themes, which leave it less to add.
_DESCRIPTION_WEIGHT = 0.19
_DESCRIPTION_WEIGHT_FALL = 0.045
# Longer notes fit every clue better. With this share of that taken off, they win as often as told.
_HANDICAP_SHARE = 0.5


class Scales(NamedTuple):
    """A match levels off from about this cosine of meanings, or this one of spellings."""

    meaning: float
    spelling: float


IN_ENGLISH = Scales(meaning=0.6, spelling=2)
# The multilingual encoder lumps together the words that it does not know, so spelling counts more.
# These were chosen on model-written clues.
IN_OTHER_LANGUAGES = Scales(meaning=0.85, spelling=1.5)


class Likeness(NamedTuple):
    # Halves by clues by cards: the mean match of each half of a card's themes.
    matches: Floats
    # Clues by cards: the cosine with the card's description.
    description: Floats


class Baselines(NamedTuple):
    """How each card usually scores, which is taken off so that no card attracts every clue."""

    evidence: Floats
    description_mean: Floats
    description_spread: Floats
    handicap: Floats


def match_by_meaning(meaning_cosines: Floats, spelling_cosines: Floats, scales: Scales) -> Floats:
    likeness = meaning_cosines / scales.meaning + spelling_cosines / scales.spelling
    matches: Floats = np.exp(_MOST_LOG_MATCH * np.tanh(likeness))
    matches[spelling_cosines > _SAME_WORDS] *= _QUOTED_WEIGHT
    return matches


def match_by_spelling(spelling_cosines: Floats) -> Floats:
    """Each theme's match with no encoder. It is 1 if the theme shares no letters with the clue."""
    growth = np.expm1(_LETTERS_STEEPNESS * np.tanh(spelling_cosines / _LETTERS_SCALE))
    return np.asarray(_LETTERS_MATCH_WEIGHT * growth + 1)


def baselines_of(reference: Likeness, theme_counts: Floats, *, has_encoder: bool) -> Floats:
    """The rows of `Baselines`, from the cards' likeness to many ordinary clues."""
    evidence = np.log(reference.matches.mean(axis=0)).mean(axis=0)
    no_handicap = np.zeros(len(theme_counts))
    rows = np.vstack([evidence, *mean_and_spread(reference.description), no_handicap])
    fit = scores_of(reference, Baselines(*rows), theme_counts, has_encoder=has_encoder).fit
    usual_fit = np.log(np.exp(fit).mean(axis=0))
    handicap = _HANDICAP_SHARE * (usual_fit - usual_fit.mean())
    return np.vstack([rows[:-1], handicap]).astype(np.float32)


def scores_of(
    likeness: Likeness, usual: Baselines, theme_counts: Floats, *, has_encoder: bool
) -> Scores:
    """A clue's fit to each card, its likeness to the description alone, and its lean.

    The *lean* is half of how much better it fits by the first half of the themes than the second.
    """
    # Three layers: of all the themes, of the first half and of the second.
    evidence = np.log([likeness.matches.mean(axis=0), *likeness.matches]) - usual.evidence
    if has_encoder:
        marked = soft_excess(evidence, over=_MARKED_EVIDENCE)
        evidence = _ANY_EVIDENCE_WEIGHT * evidence + _MARKED_EVIDENCE_WEIGHT * marked
        themes_weight = _THEMES_WEIGHT * theme_counts**_THEMES_POWER
        surface = standardised(
            likeness.description, usual.description_mean, usual.description_spread
        )
    else:
        themes_weight = _LETTERS_THEMES_WEIGHT * theme_counts**_LETTERS_THEMES_POWER
        surface = _LETTERS_DESCRIPTION_SCALE * likeness.description
    by_themes, by_first_half, by_second_half = themes_weight * evidence

    description_weight = _DESCRIPTION_WEIGHT - _DESCRIPTION_WEIGHT_FALL * np.log(theme_counts)
    fit = by_themes + np.maximum(0, description_weight) * surface - usual.handicap
    return Scores(
        fit=fit - fit.mean(axis=1, keepdims=True),
        surface=surface,
        lean=(by_first_half - by_second_half) / 2,
    )
