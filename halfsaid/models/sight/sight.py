"""How well any clue fits each card of a deck.

`Sight` opens whichever of three sources there are, and has their scores blended: the pictures as
CLIP sees them, the cards' notes, and a memory learned from people's rounds. A card with few notes
or none gets some from the lexicon.
"""

from collections.abc import Sequence
from itertools import chain, compress
from pathlib import Path

import numpy as np

from halfsaid.cards.bank import bank_language, load_bank
from halfsaid.cards.decks import Card, Deck
from halfsaid.cards.repertoire import offered_by
from halfsaid.errors import HalfsaidError
from halfsaid.languages import ENGLISH
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, batches
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.meanings import Meanings
from halfsaid.models.encoders.sentences import NO_ENCODER, SentenceEncoder
from halfsaid.models.memory.recall import MemorySource
from halfsaid.models.memory.stored import Memory
from halfsaid.models.runtime import cache
from halfsaid.models.sight import blend
from halfsaid.models.sight.associations import associations_of, needs_lexicon, suggested_by
from halfsaid.models.sight.inferred_pictures import InferredPictures
from halfsaid.models.sight.model_choice import NO_CLIP, open_clip, settle_encoder
from halfsaid.models.sight.naming import Seen, motifs_in, standing_out
from halfsaid.models.sight.notes import NotesSource
from halfsaid.models.sight.notes_fit import IN_ENGLISH, IN_OTHER_LANGUAGES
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
        no_notes: bool = False,
        awaits_clip: bool = False,
        progress: Progress = SILENT,
    ) -> None:
        """`model` names CLIP, and `encoder` the model that reads clues and notes.

        `no_notes` says that the user had the deck's notes taken off.

        With `awaits_clip`, CLIP is on its way, so cards that cannot be seen yet need no notice.
        """
        learned = Memory.load(memory) if memory else None
        self._meanings_by_encoder: dict[str, Meanings] = {}
        encoder = encoder or (learned.encoder if learned and deck.is_all_english else None)
        # The encoder and the model that were really used are kept, for a resume to keep to.
        self.encoder = settle_encoder(encoder, progress, is_english=deck.is_all_english)
        self._clip = clip = open_clip(deck, model, self.encoder, device, progress)
        self.model = clip.name if clip else NO_CLIP

        self._memory = None
        if learned and memory:
            meanings = self._meanings(learned.encoder, device, progress)
            self._memory = MemorySource(learned, memory, deck, meanings, progress)
        self._seen = _seen_in(deck, clip, progress)
        # For each card, the names of the lexicon's motifs that stand out in it, and their clues.
        self.sightings = list(map(standing_out, self._seen))
        self.suggested = list(map(suggested_by, self._seen))
        second_notes = second_notes and deck.has_second_notes
        self.notes = self._open_notes(deck, second_notes, device, progress)
        self._pictures = PictureSource(clip, deck.cards, progress) if clip else None
        self._blend = self._open_blend(len(deck))
        self._inferred = inferred = self._open_inference(deck, progress)

        used = [source for source in (self._pictures, self.notes, self._memory) if source]
        self.sources = self._name_sources(deck, second_notes)
        self.sources += (Message("seen_with.no_notes"),) * no_notes
        source_keys = [source.key for source in used]
        self.key = cache.key_of(blend.METHOD, source_keys, inferred and inferred.key)
        # This turns clues into vectors, to compare one clue with another.
        self.comparer = self.notes.meanings

        if self._pictures and inferred and inferred.infers_all:
            used.remove(self._pictures)
        encoders = {each.meanings.key: each.meanings.encoder for each in used if each.meanings}
        # These are the encoders that a new clue needs.
        self.encoders = list(encoders.values())
        if not (clip or awaits_clip) and (unseen := self._blend.is_unnoted.sum()):
            progress.notice(Message("sight.unseen", count=int(unseen), total=len(deck)))

    def _meanings(self, encoder: str, device: str | None, progress: Progress) -> Meanings:
        """The notes and the memory share an encoder, where they name the same one."""
        opened = self._meanings_by_encoder
        if encoder not in opened:
            opened[encoder] = Meanings(SentenceEncoder(encoder, device, progress), progress)
        return opened[encoder]

    def _open_notes(
        self, deck: Deck, second: bool, device: str | None, progress: Progress
    ) -> NotesSource:
        associations = [
            associations_of(card, seen, second_notes=second)
            for card, seen in zip(deck, self._seen, strict=True)
        ]
        meanings = None
        if self.encoder != NO_ENCODER:
            meanings = self._meanings(self.encoder, device, progress)
        scales = IN_ENGLISH if bank_language(deck.language) == ENGLISH else IN_OTHER_LANGUAGES
        return NotesSource(associations, meanings, scales, progress)

    def _name_sources(self, deck: Deck, second_notes: bool) -> tuple[str, ...]:
        is_read = {
            "both_notes" if second_notes else "notes": deck.has_notes,
            "teaching": any(card.own_words or card.struck for card in deck),
            "lexicon": any(self._seen),
        }
        return (
            *([self._pictures.name] if self._pictures else []),
            *(
                Message(f"seen_with.{name}", model=self.encoder)
                for name in is_read
                if is_read[name]
            ),
            *([self._memory.name] if self._memory else []),
        )

    def _open_blend(self, cards: int) -> blend.Blend:
        memory = self._memory
        return blend.Blend(
            theme_counts=self.notes.theme_counts,
            trust=memory.trust if memory else np.zeros(cards),
            prior=memory.prior if memory else np.zeros(cards),
            clip=self._clip.name if self._clip else None,
        )

    def _open_inference(self, deck: Deck, progress: Progress) -> InferredPictures | None:
        """CLIP is slow, so its answers are inferred: for all clues, or just for the bots' own."""
        if not self._pictures:
            return None
        meanings = self.notes.meanings
        if meanings and self._blend.barely_needs_pictures:
            return InferredPictures(self._pictures, meanings, None, progress)
        offered = [*chain(*map(offered_by, deck), *self.suggested)]
        offered += (clue.meaning for clue in load_bank(language=deck.language))
        return InferredPictures(self._pictures, meanings, map(in_words, offered), progress)

    def cuts_short(self, clue: str) -> bool:
        """Whether an encoder would ignore the end of this clue."""
        return any(encoder.cuts_short(in_words(clue)) for encoder in self.encoders)

    def remembers(self, clue: str) -> bool:
        """Whether the memory was learned from this very clue, among others."""
        return self._memory is not None and in_words(clue) in self._memory.texts

    def vectors(self, clues: Sequence[str]) -> Floats:
        """Unit vectors, for comparing clues with each other."""
        return self.comparer.of(clues) if self.comparer else spelling_vectors(clues)

    def picture_vectors(self, cards: Sequence[Card]) -> Floats:
        """CLIP's own unit vectors."""
        return self._needed_clip().look(cards)

    def clue_vectors(self, clues: Sequence[str]) -> Floats:
        """CLIP's own unit vectors."""
        return self._needed_clip().embed(clues)

    def _needed_clip(self) -> Clip:
        if not self._clip:
            raise HalfsaidError(f"There are no CLIP vectors, since the model is {NO_CLIP!r}.")
        return self._clip

    def see(
        self,
        clues: Sequence[str],
        progress: Progress = SILENT,
        *,
        by_bots: bool = False,
        by_notes: Scores | None = None,
    ) -> Scores:
        """Score one clue or more against every card. Give `by_notes` if that part is at hand.

        `by_bots` says that they are the storytellers' clues, which are too many for CLIP to read.
        """
        inferred = self._inferred
        if inferred and not (by_bots or inferred.infers_all):
            inferred = None
        if progress is not SILENT:
            self._read_ahead(clues, inferred, progress)
        parts = []
        for rows in batches(len(clues), _CLUES_AT_ONCE):
            at_hand = Scores(*(array[rows] for array in by_notes)) if by_notes else None
            parts.append(self._see_batch(clues[rows], at_hand, inferred or self._pictures))
            if len(clues) > _CLUES_AT_ONCE:
                progress.step(Message("sight.matching"), rows.stop, len(clues))
        return Scores(*np.hstack(parts))

    def _see_batch(
        self,
        clues: Sequence[str],
        by_notes: Scores | None,
        pictures: InferredPictures | PictureSource | None,
    ) -> Scores:
        return self._blend.scores(
            by_notes or self.notes.scores(clues),
            pictures.likeness(clues) if pictures else None,
            self._memory.scores(clues) if self._memory else None,
        )

    def _read_ahead(
        self, clues: Sequence[str], inferred: InferredPictures | None, progress: Progress
    ) -> None:
        """Fills the cache in one batch for each model, with its progress shown."""
        for encoder in self.encoders:
            needed = clues
            if inferred and isinstance(encoder, Clip):
                needed = list(compress(clues, ~inferred.infers(clues)))
            if needed:
                encoder.embed(needed, progress, Message("sight.reading_clues", model=encoder.name))


def _seen_in(deck: Deck, clip: Clip | None, progress: Progress) -> list[Seen]:
    if not (clip and any(map(needs_lexicon, deck))):
        return [{} for _ in deck]
    found = motifs_in(deck.cards, clip, progress)
    return [seen if needs_lexicon(card) else {} for card, seen in zip(deck, found, strict=True)]
