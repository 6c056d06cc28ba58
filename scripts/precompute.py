"""Make the precomputed files that the package ships, or with --check say if they are current.

Making them takes about ten minutes on two cores. Run it after changing the clue bank, the built-in
deck, a default model or the arithmetic of the notes.
"""

import argparse
import random
import sys
from collections.abc import Iterator
from unittest import mock

import numpy as np

from halfsaid.cards.bank import load_bank, reference_clues
from halfsaid.cards.decks import load_deck
from halfsaid.cards.repertoire import repertoire_of
from halfsaid.cli.console import showing_progress
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.base import Encoder
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER, SentenceEncoder
from halfsaid.models.runtime import cache, precomputed
from halfsaid.models.sight.bank_scores import (
    SCORES,
    SYNONYMS,
    BankScorer,
    bank_synonyms,
    synonyms_key,
)
from halfsaid.models.sight.model_choice import NO_CLIP
from halfsaid.models.sight.sight import Sight
from halfsaid.models.similarity.twins import find_twins
from halfsaid.progress import Progress

# Steps to a standard deviation. CLIP's clues are few, and their cosines with pictures are slight.
_CLIP_FINENESS, _ENCODER_FINENESS = 12, 6
_SYNONYMS_EACH = 10
_SAMPLE = 6
_LEAST_COSINE = 0.995
_MOST_DRIFT = 0.05

_DECK = load_deck()
_REPERTOIRE = repertoire_of(_DECK)


def _texts(encoder: Encoder) -> list[str]:
    if isinstance(encoder, Clip):
        clues, others = load_bank(), []
    else:
        notes = Sight(_DECK, model=NO_CLIP, encoder="spelling").notes
        assert notes
        clues, others = (*load_bank(), *_REPERTOIRE.clues), notes.texts
    return list(dict.fromkeys([*reference_clues(), *(in_words(c.meaning) for c in clues), *others]))


def _sight(progress: Progress) -> Sight:
    return Sight(_DECK, model=NO_CLIP, encoder=DEFAULT_ENCODER, progress=progress)


def _write(name: str, key: str, arrays: cache.Arrays) -> None:
    np.savez_compressed(precomputed.path_of(name, key), allow_pickle=False, **arrays)


def make(clip: Clip, reader: Encoder, progress: Progress) -> None:
    for old in precomputed.FOLDER.glob("*.npz"):
        old.unlink()
    for encoder, fineness in ((clip, _CLIP_FINENESS), (reader, _ENCODER_FINENESS)):
        texts = _texts(encoder)
        with mock.patch.object(precomputed, "vectors", lambda *_: {}):
            vectors = encoder.embed(texts, progress, f"Reading with {encoder.name}")
            by_key = dict(zip(map(encoder.text_key, texts), vectors, strict=True))
            if encoder is clip:
                pictures = clip.look(_DECK.cards, progress)
                by_key |= zip(map(clip.picture_key, _DECK), pictures, strict=True)
        _write(precomputed.VECTORS, encoder.key, precomputed.packed_vectors(by_key, fineness))
    sight = _sight(progress)
    nearest = find_twins(sight.vectors([in_words(clue.meaning) for clue in load_bank()]), -1)
    # The nearest of all is the clue itself.
    _write(SYNONYMS, synonyms_key(), {"rows": nearest[:, 1 : 1 + _SYNONYMS_EACH]})
    scorer = BankScorer(sight, _REPERTOIRE)
    _write(SCORES, scorer.shipped_key, scorer.for_shipping(progress))


def _sample(encoder: Encoder, texts: list[str]) -> Floats:
    read = encoder.embed(texts)
    return np.vstack([read, encoder.look(_DECK.cards[:2])]) if isinstance(encoder, Clip) else read


def faults(clip: Clip, reader: Encoder, progress: Progress) -> Iterator[str]:
    """Keys show that nothing is missing. A sample, worked out anew, shows that the values hold."""
    rng = random.Random(0)
    for encoder in (clip, reader):
        texts = _texts(encoder)
        keys = [
            *map(encoder.text_key, texts),
            *map(clip.picture_key, _DECK if encoder is clip else ()),
        ]
        if missing := len(set(keys) - precomputed.vectors(encoder.key, keys).keys()):
            yield f"{missing:,} vectors of {encoder.name} are missing."
            return

        some = rng.sample(texts, _SAMPLE)
        shipped = _sample(encoder, some)
        with (
            mock.patch.object(precomputed, "vectors", lambda *_: {}),
            mock.patch.object(cache, "recall", lambda _: {}),
        ):
            if (least := (shipped * _sample(encoder, some)).sum(axis=1).min()) < _LEAST_COSINE:
                yield f"A vector of {encoder.name} has a cosine of {least:.3f} with its own."
    sight = _sight(progress)
    scorer = BankScorer(sight, _REPERTOIRE)
    if not (scorer.shipped_by and sight.notes and len(bank_synonyms())):
        yield "The scores of the built-in deck, or the synonyms of the bank, are missing."
        return
    rows = rng.sample(range(len(_REPERTOIRE.clues)), 200)
    clues = [_REPERTOIRE.clues[row] for row in rows]
    anew = sight.notes.scores([in_words(c.meaning) for c in clues])
    if (drift := abs(anew.fit - scorer.shipped()[0].fit[rows]).max()) > _MOST_DRIFT:
        yield f"The scores of the built-in deck are up to {drift:.2f} out."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="Change nothing.")
    checking = parser.parse_args().check
    with showing_progress() as progress:
        clip = Clip(DEFAULT_CLIP, progress=progress)
        reader = SentenceEncoder(DEFAULT_ENCODER, progress=progress)
        if not checking:
            make(clip, reader, progress)
        elif found := list(faults(clip, reader, progress)):
            sys.exit(f"{' '.join(found)} Run scripts/precompute.py.")


if __name__ == "__main__":
    main()
