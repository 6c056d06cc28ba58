"""How well clues fit cards: the sources, blended. Every weight was chosen on people's rounds."""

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
from halfsaid.models.sight.inferred_pictures import InferredPictures
from halfsaid.models.sight.model_choice import NO_CLIP, open_clip, settle_encoder
from halfsaid.models.sight.notes import NotesSource
from halfsaid.models.sight.pictures import PictureSource, picture_fit
from halfsaid.models.sight.scores import Scores
from halfsaid.models.similarity.clue_likeness import spelling_vectors
from halfsaid.progress import SILENT, Progress

# Raise it with any change to the arithmetic, which cached results depend on.
_METHOD = 3
_RICH_THEMES = 300
_LEAST_FOR_PICTURES = 0.1
_SURFACE = 0.31
_PRIOR = 0.82
_CLUES_AT_ONCE = 1000


class Sight:
    """`fit` is in log odds: how much likelier a card is to be the one that a clue was told for."""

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
        learned = Memory.load(memory) if memory else None
        self._readers: dict[str, Meanings] = {}
        encoder = encoder or (learned.encoder if learned else None)
        # What was really used, for a resume to keep to.
        self.encoder = settle_encoder(encoder, progress) if deck.has_notes else full_name(encoder)
        clip = open_clip(deck, model, self.encoder, device, progress)
        self.model = clip.name if clip else NO_CLIP
        self.notes, self._memory = None, None
        if learned and memory:
            reader = self._reader(learned.encoder, device, progress)
            self._memory = MemorySource(learned, memory, deck, reader, progress)
        if deck.has_notes:
            self.notes = self._open_notes(deck, second_notes, device, progress)
        self._pictures = PictureSource(clip, deck.cards, progress) if clip else None
        used = [source for source in (self._pictures, self.notes, self._memory) if source]
        self.sources = tuple(source.name for source in used)
        comparing = self.notes or self._pictures
        self.comparer = comparing.meanings if comparing else None
        self._set_weights(self.notes.counts if self.notes else np.zeros(len(deck), int))
        self._inferred = inferred = self._open_inference(deck, progress)
        self.key = cache.key_of(_METHOD, [source.key for source in used], inferred and inferred.key)
        if self._pictures and inferred and inferred.infers_all:
            used.remove(self._pictures)
        readers = {s.meanings.key: s.meanings.encoder for s in used if s.meanings}
        # Those that a new clue needs.
        self.encoders = list(readers.values())
        if not (clip or awaits_clip) and (blind := self._unnoted.sum()):
            progress.notice(f"Bots cannot see cards without notes: {blind} of the {len(deck)}.")

    def _reader(self, name: str, device: str | None, progress: Progress) -> Meanings:
        if name not in self._readers:
            self._readers[name] = Meanings(SentenceEncoder(name, device, progress), progress)
        return self._readers[name]

    def _open_notes(
        self, deck: Deck, second: bool, device: str | None, progress: Progress
    ) -> NotesSource:
        second = second and deck.has_second_notes
        notes = [_both_sets(card) if second else card.notes for card in deck]
        reader = None
        if self.encoder != NO_ENCODER:
            reader = self._reader(self.encoder, device, progress)
        return NotesSource(notes, reader, "both sets of notes" if second else "notes", progress)

    def _set_weights(self, themes: np.ndarray) -> None:
        """Card by card: rich notes leave the picture little to add, and yield less to memory."""
        rich = np.minimum(np.log(np.maximum(themes, 1)) / np.log(_RICH_THEMES), 1)
        trust = self._memory.trust * self._memory.known if self._memory else np.zeros(len(themes))
        looking = np.maximum((1 - rich) ** 1.6, _LEAST_FOR_PICTURES) * bool(self._pictures)
        self._for_notes = (1 - 0.3 * looking) * np.maximum(0, 1 - trust**1.5 * (1.45 - rich))
        self._for_pictures = looking * (1 - 0.9 * trust)
        self._for_memory = (1.15 - 0.37 * rich) * trust ** (0.6 + 0.28 * rich)
        # Two sources of surface agree a little, so their sum has about this spread.
        self._for_surface = _SURFACE / np.where((themes > 0) & bool(self._pictures), 1.6, 1)
        self._unnoted = themes == 0
        # A card without notes ranks here among the others, and is chosen about as often as told.
        poverty = 1 - rich.sum() / max(1, np.count_nonzero(themes))
        self._unnoted_rank = 0.9 - poverty * (0.16 if self._pictures else 0.06)
        self._is_all_rich = bool((looking <= _LEAST_FOR_PICTURES).all())

    def _open_inference(self, deck: Deck, progress: Progress) -> InferredPictures | None:
        if not (self._pictures and self.notes):
            return None
        reader = self.notes.meanings
        if reader and self._is_all_rich:
            return InferredPictures(self._pictures, reader, None, progress)
        offered = [clue for card in deck for clue in offered_by(card.notes)]
        return InferredPictures(self._pictures, reader, offered, progress) if offered else None

    def cuts_short(self, clue: str) -> bool:
        """Whether an encoder would ignore the end of this clue."""
        return any(encoder.cuts_short(in_words(clue)) for encoder in self.encoders)

    def remembers(self, clue: str) -> bool:
        """Whether the memory was learned from this very clue, among others."""
        return self._memory is not None and in_words(clue) in self._memory.texts

    def vectors(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, for comparing clues with each other."""
        return self.comparer.of(texts) if self.comparer else spelling_vectors(texts)

    def see(
        self, texts: Sequence[str], progress: Progress = SILENT, noted: Scores | None = None
    ) -> Scores:
        """Clues by cards. There must be at least one clue. `noted` has the notes' own scores."""
        if progress is not SILENT:
            self._read_ahead(texts, progress)
        pictures, parts = self._inferred or self._pictures, []
        for rows in batches(len(texts), _CLUES_AT_ONCE):
            if noted:
                by_notes: Scores | None = Scores(*(part[rows] for part in noted))
            else:
                by_notes = self.notes.scores(texts[rows]) if self.notes else None
            looked = pictures.likeness(texts[rows]) if pictures else None
            parts.append(self._blend(texts[rows], by_notes, looked))
            if len(texts) > _CLUES_AT_ONCE:
                progress.step("Matching clues with cards", rows.stop, len(texts))
        return Scores(*np.hstack(parts))

    def _read_ahead(self, texts: Sequence[str], progress: Progress) -> None:
        """In one batch for each model, with its progress shown."""
        for encoder in self.encoders:
            some = texts
            if self._inferred and isinstance(encoder, Clip):
                some = list(filterfalse(self._inferred.infers, texts))
            if some:
                encoder.embed(some, progress, f"Reading the clues with {encoder.name}")

    def _blend(self, texts: Sequence[str], noted: Scores | None, looked: Floats | None) -> Scores:
        fit, surface, lean = np.zeros((3, len(texts), len(self._unnoted)), np.float32)
        if noted:
            fit += self._for_notes * noted.fit
            if (unnoted := self._unnoted).any():
                level = np.quantile(
                    noted.fit[:, ~unnoted], self._unnoted_rank, axis=1, keepdims=True
                )
                fit[:, unnoted] = self._for_notes[unnoted] * level
                fit -= fit.mean(axis=1, keepdims=True)
            surface += self._for_surface * noted.surface
            lean += self._for_notes * noted.lean
        if looked is not None:
            fit += self._for_pictures * picture_fit(looked)
            surface += self._for_surface * looked
        if memory := self._memory:
            recalled = memory.scores(texts)
            # More weight on a middling score than on an extreme one, which is often one loud round.
            fit += self._for_memory * (0.25 * recalled + 0.3 * np.arcsinh(recalled))
            fit += _PRIOR * memory.prior
        return Scores(fit, surface, lean)


def _both_sets(card: Card) -> Notes | None:
    first, second = card.notes, card.second_notes
    if not (first and second):
        return first or second
    # In turn, since each set has its likeliest themes first.
    themes = filter(None, chain.from_iterable(zip_longest(second.themes, first.themes)))
    return Notes(second.description or first.description, tuple(themes), first.clues)
