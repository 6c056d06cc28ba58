"""Scores clues by a *memory*: what people have said for each card, in past rounds.

A clue's score for a card is its likeness to each thing that was said, times that thing's learned
weight on the card, summed.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.cards.decks import Deck
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, batches
from halfsaid.models.encoders.meanings import Meanings
from halfsaid.models.memory.stored import Memory
from halfsaid.models.runtime import cache
from halfsaid.models.similarity.clue_likeness import Spellings, Texts, likeness
from halfsaid.progress import Progress

# A memory with so many rounds for each card is trusted by half. Chosen on people's rounds.
_ROUNDS_FOR_HALF_TRUST = 25
# A smaller deck counts as this large, so that a few rounds on a few cards earn little trust.
_USUAL_DECK = 84
# So many pairs of a clue and a remembered text are compared at once, to bound the RAM.
_PAIRS_AT_ONCE = 20_000_000


class MemorySource:
    """Cards that the memory has not met score 0 for every clue."""

    def __init__(
        self, memory: Memory, path: Path, deck: Deck, meanings: Meanings, progress: Progress
    ) -> None:
        self.name = Message("seen_with.memory", count=memory.rounds, model=memory.encoder)
        self.meanings = meanings
        columns = _places_in_memory(memory, deck)
        is_known = columns >= 0
        if not is_known.any():
            raise HalfsaidError(
                Message(
                    "memory_file.other_deck", path=path, count=len(memory.digests), deck=deck.name
                )
            )
        if not is_known.all():
            progress.notice(Message("memory_file.unknown_cards", count=(~is_known).sum()))
        if memory.meanings.shape[1:] != (meanings.width,):
            raise HalfsaidError(
                Message("memory_file.other_encoder", encoder=memory.encoder, path=path)
            )
        self.key = cache.key_of(meanings.key, cache.file_digest(path), columns.tolist())
        rounds_a_card = memory.rounds / max(len(memory.digests), _USUAL_DECK)
        # How far the memory is trusted for each card, from 0 to 1.
        self.trust: Floats = rounds_a_card / (rounds_a_card + _ROUNDS_FOR_HALF_TRUST) * is_known
        # For each card, its log odds of being the storyteller's when it is on the table.
        self.prior = memory.prior[columns] * is_known
        self._weights = memory.weights[:, columns] * is_known
        self._said_meanings = memory.meanings
        self.texts = frozenset(memory.texts)
        self._said_spellings = Spellings(memory.texts)

        def build() -> cache.Arrays:
            return {"centre": self._uncentred_scores(reference_clues()).mean(0)}

        # Each card's score for an ordinary clue. The weights already even out the cards' spreads.
        self._usual_score = cache.cached_arrays("memory", self.key, build, progress)["centre"]

    def scores(self, clues: Sequence[str]) -> Floats:
        """Clues by cards, in standard deviations from each card's usual score."""
        return np.asarray(self._uncentred_scores(clues) - self._usual_score, np.float32)

    def _uncentred_scores(self, clues: Sequence[str]) -> Floats:
        asked = Texts(self.meanings.of(clues), self._said_spellings.of(clues))
        scores = []
        for rows in batches(len(clues), max(1, _PAIRS_AT_ONCE // len(self._said_meanings))):
            to_said = likeness(asked.part(rows), self._said_meanings, self._said_spellings.by_piece)
            scores.append(to_said @ self._weights)
        return np.vstack(scores)


def _places_in_memory(memory: Memory, deck: Deck) -> np.ndarray:
    """Each card's column in the memory, or -1. It is found by its bytes, or else by its look."""
    by_digest = {digest: at for at, digest in enumerate(memory.digests)}
    known = ([by_digest[each] for each in card.digests if each in by_digest] for card in deck)
    columns = np.array([places[0] if places else -1 for places in known])
    unmatched = sorted(set(range(len(memory.digests))) - set(columns.tolist()))
    strangers = np.flatnonzero(columns < 0)
    if unmatched and len(strangers):
        from halfsaid.cards.pictures import SAME_PICTURE, thumbprint

        looks = np.array([thumbprint(deck.cards[at].path) for at in strangers])
        alike = looks @ memory.thumbprints[unmatched].T
        # Of several cards that look like one remembered picture, only the likest has its memory.
        alike[alike < alike.max(axis=0)] = 0
        is_found = alike.max(axis=1) >= SAME_PICTURE
        columns[strangers[is_found]] = np.take(unmatched, alike.argmax(axis=1)[is_found])
    return columns
