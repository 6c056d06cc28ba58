"""How well any clue fits each card of a deck.

`Sight` opens whichever of three sources there are, and has their scores blended: the pictures as
CLIP sees them, the notes written about the cards, and a memory learned from people's rounds.
"""

from collections.abc import Sequence
from itertools import chain, filterfalse, zip_longest
from pathlib import Path

import numpy as np

from halfsaid.cards.decks import Card, Deck, Notes
from halfsaid.cards.repertoire import offered_by
from halfsaid.models.arrays import Floats, batches
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.meanings import Meanings
from halfsaid.models.encoders.sentences import NO_ENCODER, SentenceEncoder, full_name
from halfsaid.models.memory.recall import MemorySource
from halfsaid.models.memory.stored import Memory
from halfsaid.models.runtime import cache
from halfsaid.models.sight import blend
from halfsaid.models.sight.inferred_pictures import InferredPictures
from halfsaid.models.sight.model_choice import NO_CLIP, open_clip, settle_encoder
from halfsaid.models.sight.notes import NotesSource
from halfsaid.models.sight.pictures import PictureSource
from halfsaid.models.sight.scores import Scores
from halfsaid.models.similarity.clue_likeness import spelling_vectors
from halfsaid.progress import SILENT, Progress

_CLUES_AT_ONCE = 1000


class Sight:
    """Scores clues against one deck.

    A *fit* is in log odds: how much likelier a card is to be the one that a clue was told for.
    """

    def __init__(
        self,
        deck: Deck,
        *,
        model: str | None = None,
        encoder: str | None = None,
        memory: Path | None = None,
        device: str | None = None,
        second_notes: bool = False,
        awaits_clip: bool = False,
        progress: Progress = SILENT,
    ) -> None:
        """`model` names CLIP, and `encoder` the model that reads clues and notes.

        With `awaits_clip`, CLIP is on its way, so cards that cannot be seen yet need no notice.
        """
        learned = Memory.load(memory) if memory else None
        self._meanings_by_encoder: dict[str, Meanings] = {}
        encoder = encoder or (learned.encoder if learned else None)
        # The encoder and the model that were really used are kept, for a resume to keep to.
        self.encoder = settle_encoder(encoder, progress) if deck.has_notes else full_name(encoder)
        clip = open_clip(deck, model, self.encoder, device, progress)
        self.model = clip.name if clip else NO_CLIP

        self.notes, self._memory = None, None
        if learned and memory:
            meanings = self._meanings(learned.encoder, device, progress)
            self._memory = MemorySource(learned, memory, deck, meanings, progress)
        if deck.has_notes:
            self.notes = self._open_notes(deck, second_notes, device, progress)
        self._pictures = PictureSource(clip, deck.cards, progress) if clip else None
        self._blend = self._open_blend(len(deck))
        self._inferred = inferred = self._open_inference(deck, progress)

        used = [source for source in (self._pictures, self.notes, self._memory) if source]
        self.sources = tuple(source.name for source in used)
        source_keys = [source.key for source in used]
        self.key = cache.key_of(blend.METHOD, source_keys, inferred and inferred.key)
        comparing = self.notes or self._pictures
        # This turns clues into vectors, to compare one clue with another.
        self.comparer = comparing.meanings if comparing else None

        if self._pictures and inferred and inferred.infers_all:
            used.remove(self._pictures)
        encoders = {each.meanings.key: each.meanings.encoder for each in used if each.meanings}
        # These are the encoders that a new clue needs.
        self.encoders = list(encoders.values())
        if not (clip or awaits_clip) and (unseen := self._blend.is_unnoted.sum()):
            progress.notice(f"Bots cannot see cards without notes: {unseen} of the {len(deck)}.")

    def _meanings(self, encoder: str, device: str | None, progress: Progress) -> Meanings:
        """The notes and the memory share an encoder, where they name the same one."""
        opened = self._meanings_by_encoder
        if encoder not in opened:
            opened[encoder] = Meanings(SentenceEncoder(encoder, device, progress), progress)
        return opened[encoder]

    def _open_notes(
        self, deck: Deck, second: bool, device: str | None, progress: Progress
    ) -> NotesSource:
        second = second and deck.has_second_notes
        notes = [_both_sets_of_notes(card) if second else card.notes for card in deck]
        meanings = None
        if self.encoder != NO_ENCODER:
            meanings = self._meanings(self.encoder, device, progress)
        return NotesSource(notes, meanings, "both sets of notes" if second else "notes", progress)

    def _open_blend(self, cards: int) -> blend.Blend:
        notes, memory = self.notes, self._memory
        return blend.Blend(
            theme_counts=notes.theme_counts if notes else np.zeros(cards, int),
            trust=memory.trust if memory else np.zeros(cards),
            prior=memory.prior if memory else np.zeros(cards),
            has_pictures=bool(self._pictures),
        )

    def _open_inference(self, deck: Deck, progress: Progress) -> InferredPictures | None:
        """CLIP is slow, so its answers are inferred: for all clues, or just for the deck's own."""
        if not (self._pictures and self.notes):
            return None
        meanings = self.notes.meanings
        if meanings and self._blend.barely_needs_pictures:
            return InferredPictures(self._pictures, meanings, None, progress)
        offered = [clue for card in deck for clue in offered_by(card.notes)]
        return InferredPictures(self._pictures, meanings, offered, progress) if offered else None

    def cuts_short(self, clue: str) -> bool:
        """Whether an encoder would ignore the end of this clue."""
        return any(encoder.cuts_short(in_words(clue)) for encoder in self.encoders)

    def remembers(self, clue: str) -> bool:
        """Whether the memory was learned from this very clue, among others."""
        return self._memory is not None and in_words(clue) in self._memory.texts

    def vectors(self, clues: Sequence[str]) -> Floats:
        """Unit vectors, for comparing clues with each other."""
        return self.comparer.of(clues) if self.comparer else spelling_vectors(clues)

    def see(
        self, clues: Sequence[str], progress: Progress = SILENT, by_notes: Scores | None = None
    ) -> Scores:
        """Score one clue or more against every card. Give `by_notes` if that part is at hand."""
        if progress is not SILENT:
            self._read_ahead(clues, progress)
        parts = []
        for rows in batches(len(clues), _CLUES_AT_ONCE):
            at_hand = Scores(*(array[rows] for array in by_notes)) if by_notes else None
            parts.append(self._see_batch(clues[rows], at_hand))
            if len(clues) > _CLUES_AT_ONCE:
                progress.step("Matching clues with cards", rows.stop, len(clues))
        return Scores(*np.hstack(parts))

    def _see_batch(self, clues: Sequence[str], by_notes: Scores | None) -> Scores:
        if self.notes and not by_notes:
            by_notes = self.notes.scores(clues)
        pictures = self._inferred or self._pictures
        picture_likeness = pictures.likeness(clues) if pictures else None
        by_memory = self._memory.scores(clues) if self._memory else None
        return self._blend.scores(len(clues), by_notes, picture_likeness, by_memory)

    def _read_ahead(self, clues: Sequence[str], progress: Progress) -> None:
        """Fills the cache in one batch for each model, with its progress shown."""
        for encoder in self.encoders:
            needed = clues
            if self._inferred and isinstance(encoder, Clip):
                needed = list(filterfalse(self._inferred.infers, clues))
            if needed:
                encoder.embed(needed, progress, f"Reading the clues with {encoder.name}")


def _both_sets_of_notes(card: Card) -> Notes | None:
    first, second = card.notes, card.second_notes
    if not (first and second):
        return first or second
    # The two sets' themes alternate, since each has its likeliest first.
    themes = filter(None, chain.from_iterable(zip_longest(second.themes, first.themes)))
    return Notes(second.description or first.description, tuple(themes), first.clues)
