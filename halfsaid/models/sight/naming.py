"""Finds the lexicon's *motifs* in pictures, by how like each picture CLIP finds their names."""

from collections.abc import Sequence

import numpy as np

from halfsaid.cards.decks import Card
from halfsaid.cards.lexicon import Motif, load_lexicon
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, softmax, unit
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.meanings import mean_and_spread, standardised, whitening
from halfsaid.models.runtime import cache
from halfsaid.progress import Progress

# For one card, each motif's share of what is seen in it, the largest first.
Seen = dict[Motif, float]

# These three were chosen on people's rounds. A motif whose likeness is less by the temperature, in
# standard deviations, has e times less of a share.
_MOST_SEEN = 60
_TEMPERATURE = 0.65
_SHRINKAGE = 2
# A motif stands out if its share is this much of the first one's, and so many are said at most.
_STANDING_OUT = 0.25
_MOST_SAID = 3


def motifs_in(cards: Sequence[Card], clip: Clip, progress: Progress) -> list[Seen]:
    """The cards are a whole deck. A motif that its owner has struck is not seen."""
    lexicon, pictures = load_lexicon(), clip.look(cards, progress)
    # What all the cards share, such as a painter's style, tells none from another.
    likeness = (pictures - pictures.mean(axis=0)) @ _name_vectors(clip, progress).T
    likeness = standardised(likeness.T, *mean_and_spread(likeness.T)).T
    seen = []
    for card, row in zip(cards, likeness, strict=True):
        ranked = np.argsort(-row, kind="stable")[: _MOST_SEEN + len(card.struck)]
        kept = [at for at in ranked if lexicon[at].name not in card.struck][:_MOST_SEEN]
        shares = softmax(row[kept] / _TEMPERATURE)
        seen.append({lexicon[at]: float(share) for at, share in zip(kept, shares, strict=True)})
    return seen


def _name_vectors(clip: Clip, progress: Progress) -> Floats:
    names = [motif.name for motif in load_lexicon()]

    def build() -> cache.Arrays:
        vectors = clip.embed(names, progress, Message("sight.reading_lexicon"))
        return {"names": unit((vectors - vectors.mean(axis=0)) @ whitening(vectors, _SHRINKAGE))}

    key = cache.key_of(clip.key, names, _SHRINKAGE)
    return cache.cached_arrays("motifs", key, build, progress)["names"]


def standing_out(seen: Seen) -> tuple[str, ...]:
    """The names of the few motifs by which to say what is seen."""
    least = _STANDING_OUT * max(seen.values(), default=0)
    return tuple(motif.name for motif, share in seen.items() if share >= least)[:_MOST_SAID]
