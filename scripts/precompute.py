"""Make the precomputed files that the package ships, or with --check say if they are current.

Run it after changing a bank, the lexicon, a built-in deck or its notes, the Dibs data, a default
model or the arithmetic of the notes. It remakes only the files that are out of date. All of them
would take about an hour on two cores.
"""

import argparse
import contextlib
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from shipped_parts import ShippedPart, decks, parts, told_with

from halfsaid.cards.bank import load_bank
from halfsaid.cards.decks import Card, Deck
from halfsaid.cli.console import showing_progress
from halfsaid.languages import shipped
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.clip_files import LARGE_CLIP
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.runtime import cache, hub, precomputed
from halfsaid.models.sight.bank_scores import SCORES, SYNONYMS, BankScorer, synonyms_key
from halfsaid.models.sight.model_choice import NO_CLIP
from halfsaid.models.sight.sight import Sight
from halfsaid.models.similarity.twins import find_twins
from halfsaid.progress import Progress

# Steps to a standard deviation. CLIP's clues are few, and their cosines with pictures are slight.
_CLIP_FINENESS, _ENCODER_FINENESS = 12, 6
_SYNONYMS_EACH = 10
_VECTORS_SAMPLED, _SCORES_SAMPLED = 3, 100
_LEAST_COSINE = 0.995
_MOST_DRIFT = 0.05


class ShippedFile(NamedTuple):
    path: Path
    is_current: bool
    make: Callable[[], cache.Arrays]
    # Works a sample out anew, and says what is wrong with the file's values, if anything.
    fault: Callable[[], str | None] = lambda: None


def _vectors(part: ShippedPart, items: dict[str, str | Card], progress: Progress) -> Floats:
    """A row for each of `items`, which are texts and then cards, by their keys."""
    encoder, rows = part.encoder, []
    if texts := [item for item in items.values() if isinstance(item, str)]:
        rows.append(encoder.embed(texts, progress, f"Reading with {encoder.name}"))
    if cards := [item for item in items.values() if isinstance(item, Card)]:
        assert isinstance(encoder, Clip)
        rows.append(encoder.look(cards, progress))
    return np.vstack(rows)


@contextlib.contextmanager
def _nothing_shipped() -> Iterator[None]:
    with mock.patch.object(precomputed, "vectors", lambda *_: {}):
        yield


def _vectors_file(
    part: ShippedPart, items: dict[str, str | Card], progress: Progress
) -> ShippedFile:
    encoder, path = part.encoder, precomputed.vectors_path(part.encoder.key, part.name)

    def make() -> cache.Arrays:
        with _nothing_shipped():
            by_key = dict(zip(items, _vectors(part, items, progress), strict=True))
        fineness = _CLIP_FINENESS if isinstance(encoder, Clip) else _ENCODER_FINENESS
        return precomputed.packed_vectors(by_key, fineness)

    def fault() -> str | None:
        # The large model is too much to download for a check.
        if encoder.name == LARGE_CLIP and not hub.at_hand(LARGE_CLIP):
            return None
        some = dict(list(items.items())[:: 1 + len(items) // _VECTORS_SAMPLED])
        stored = _vectors(part, some, progress)
        with _nothing_shipped(), mock.patch.object(cache, "recall", lambda _: {}):
            least = (stored * _vectors(part, some, progress)).sum(axis=1).min()
        return f"has a vector at a cosine of {least:.3f}" if least < _LEAST_COSINE else None

    return ShippedFile(path, precomputed.holds_just(path, list(items)), make, fault)


def _synonyms_file(sight: Sight, language: str) -> ShippedFile:
    def make() -> cache.Arrays:
        bank = [in_words(clue.meaning) for clue in load_bank(language=language)]
        # The nearest of all is the clue itself.
        return {"rows": find_twins(sight.vectors(bank), -1)[:, 1 : 1 + _SYNONYMS_EACH]}

    path = precomputed.path_of(SYNONYMS, synonyms_key(language))
    return ShippedFile(path, path.exists(), make)


def _scores_file(sight: Sight, deck: Deck, progress: Progress) -> ShippedFile:
    repertoire = told_with(deck)
    scorer = BankScorer(sight, repertoire)

    def fault() -> str | None:
        rows = random.Random(0).sample(range(len(repertoire.clues)), _SCORES_SAMPLED)
        anew = sight.notes.scores([in_words(repertoire.clues[row].meaning) for row in rows])
        drift = abs(anew.fit - scorer.shipped()[0].fit[rows]).max()
        return f"has scores up to {drift:.2f} out" if drift > _MOST_DRIFT else None

    path = precomputed.path_of(SCORES, scorer.shipped_key)
    return ShippedFile(path, bool(scorer.shipped_by), partial(scorer.for_shipping, progress), fault)


def files(progress: Progress) -> Iterator[ShippedFile]:
    """The vectors come first, since the scores are made from them."""
    earlier: set[str] = set()
    for part in parts():
        encoder = part.encoder
        items: dict[str, str | Card] = {encoder.text_key(text): text for text in part.texts}
        if isinstance(encoder, Clip):
            items |= {encoder.picture_key(card): card for card in part.cards}
        if items := {key: item for key, item in items.items() if key not in earlier}:
            earlier.update(items)
            yield _vectors_file(part, items, progress)
    for language in shipped("clues"):
        for number, deck in enumerate(decks(language)):
            sight = Sight(deck, model=NO_CLIP, progress=progress)
            if not number:
                yield _synonyms_file(sight, language)
            yield _scores_file(sight, deck, progress)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="Change nothing.")
    checking = parser.parse_args().check
    unused = set(precomputed.FOLDER.glob("*.npz"))
    with showing_progress() as progress:
        for file in files(progress):
            unused.discard(file.path)
            if not (fault := file.fault() if file.is_current else "is out of date"):
                continue
            if checking:
                sys.exit(f"{file.path.name} {fault}. Run scripts/precompute.py.")
            precomputed.write(file.path, file.make())
    for path in unused:
        if checking:
            sys.exit(f"{path.name} is not used. Run scripts/precompute.py.")
        path.unlink()


if __name__ == "__main__":
    main()
