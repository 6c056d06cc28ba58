"""The source that knows what people have said about each card."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.cards.decks import Deck
from halfsaid.errors import HalfsaidError
from halfsaid.models.arrays import Floats, batches
from halfsaid.models.encoders.meanings import Meanings
from halfsaid.models.memory.stored import Memory
from halfsaid.models.runtime import cache
from halfsaid.models.similarity.clue_likeness import Spellings, Texts, likeness
from halfsaid.progress import Progress

# The rounds a card at which memory counts half. Chosen on people's rounds.
_HALF_TRUST = 25
_USUAL_DECK = 84
_CELLS = 20_000_000


class MemorySource:
    """Cards that the memory has not met score 0 for every clue."""

    def __init__(
        self, memory: Memory, path: Path, deck: Deck, meanings: Meanings, progress: Progress
    ) -> None:
        rounds = "1 round" if memory.rounds == 1 else f"{memory.rounds:,} rounds"
        self.name = f"memory ({rounds}, {memory.encoder})"
        self.meanings = meanings
        columns = _recognise(memory, deck)
        self.known = columns >= 0
        if not self.known.any():
            raise HalfsaidError(
                f"{path} is a memory of another deck: none of its {len(memory.digests)} pictures "
                f"is in {deck.name}. Give the --deck that it was learned with."
            )
        if not self.known.all():
            progress.notice(f"{(~self.known).sum()} of the cards have no memory yet.")
        if memory.meanings.shape[1:] != (meanings.width,):
            raise HalfsaidError(f"{memory.encoder} is no longer the model that learned {path}.")
        self.key = cache.key_of(meanings.key, cache.file_digest(path), columns.tolist())
        each = memory.rounds / max(len(memory.digests), _USUAL_DECK)
        self.trust = each / (each + _HALF_TRUST)
        self.prior = memory.prior[columns] * self.known
        self._weights = memory.weights[:, columns] * self.known
        self._said = memory.meanings
        self.texts = frozenset(memory.texts)
        self._spellings = Spellings(memory.texts)
        # The weights already even out the cards' spreads.
        self._centre = cache.cached_arrays(
            "memory", self.key, lambda: {"centre": self._raw(reference_clues()).mean(0)}, progress
        )["centre"]

    def _raw(self, texts: Sequence[str]) -> Floats:
        asked = Texts(self.meanings.of(texts), self._spellings.of(texts))
        parts = map(asked.part, batches(len(texts), max(1, _CELLS // len(self._said))))
        by_piece = self._spellings.by_piece
        return np.vstack([likeness(part, self._said, by_piece) @ self._weights for part in parts])

    def scores(self, texts: Sequence[str]) -> Floats:
        return np.asarray(self._raw(texts) - self._centre, np.float32)


def _recognise(memory: Memory, deck: Deck) -> np.ndarray:
    """Each card's place in the memory, or -1: by its bytes, or else by its look."""
    by_digest = {digest: at for at, digest in enumerate(memory.digests)}
    known = ([by_digest[each] for each in card.digests if each in by_digest] for card in deck)
    columns = np.array([places[0] if places else -1 for places in known])
    if lost := sorted(set(range(len(memory.digests))) - set(columns.tolist())):
        from halfsaid.cards.pictures import SAME_PICTURE, thumbprint

        for at in np.flatnonzero(columns < 0):
            alike = memory.thumbprints[lost] @ thumbprint(deck.cards[at].path)
            if alike.max() >= SAME_PICTURE:
                columns[at] = lost[alike.argmax()]
    return columns
