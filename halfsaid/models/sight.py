"""How well clues fit cards: the sources, blended."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.cards.decks import Deck
from halfsaid.errors import HalfsaidError
from halfsaid.models import cache
from halfsaid.models.clip import Clip
from halfsaid.models.clip_files import DEFAULT_CLIP, fetch_default
from halfsaid.models.hub import ModelUnavailable
from halfsaid.models.meanings import Meanings, standard, standardised
from halfsaid.models.memory import MemorySense
from halfsaid.models.memory_file import Memory
from halfsaid.models.senses import NotesSense, PictureSense, Scores
from halfsaid.models.sentences import SentenceEncoder, full_name
from halfsaid.models.wording import in_words
from halfsaid.progress import SILENT, Progress

# Log odds for one standard deviation. Chosen on people's rounds with notes; CLIP borrows them.
_SENSE_ALONE = 0.31
_SENSE_BESIDE_MEMORY = 0.02
_MEMORY = 0.2
# More weight on a middling score than on an extreme one, which is often one loud round.
_MEMORY_DAMPED = 0.48
_PRIOR = 0.8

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
        progress: Progress = SILENT,
    ) -> None:
        learned = Memory.load(memory) if memory else None
        self._readers: dict[str, Meanings] = {}
        self._senses: list[NotesSense | PictureSense] = []
        clip = _open_clip(deck, model, device, progress)
        # What was really used, for a resume to keep to.
        self.model = clip.name if clip else "notes"
        self.encoder = full_name(encoder or (learned.encoder if learned else None))
        self._memory = None
        if learned and memory:
            reader = self._reader(learned.encoder, device, progress)
            self._memory = MemorySense(learned, memory, deck, reader, progress)
        if deck.has_notes:
            second = second_notes and deck.has_second_notes
            notes = [(second and card.second_notes) or card.notes for card in deck]
            reader = self._reader(self.encoder, device, progress)
            name = "second notes" if second else "notes"
            self._senses.append(NotesSense(reader, notes, name, progress))
            if not clip and None in notes:
                progress.notice(f"Bots cannot see the {notes.count(None)} cards without notes.")
        if clip:
            self._senses.append(PictureSense(clip, deck.cards, progress))
        used = [*reversed(self._senses), *filter(None, [self._memory])]
        self.sources = tuple(source.name for source in used)
        weights = (_SENSE_ALONE, _SENSE_BESIDE_MEMORY, _MEMORY, _MEMORY_DAMPED, _PRIOR)
        self.trust = self._memory.trust if self._memory else 0.0
        self.key = cache.key_of([source.key for source in used], weights, self.trust)
        # For comparing clues with each other.
        self.meanings = self._senses[0].meanings
        self.encoders = list({s.meanings.key: s.meanings.encoder for s in used}.values())
        self._norms = cache.cached_arrays("norms", self.key, self._measure, progress)["norms"]

    def _reader(self, name: str, device: str | None, progress: Progress) -> Meanings:
        if name not in self._readers:
            self._readers[name] = Meanings(SentenceEncoder(name, device, progress), progress)
        return self._readers[name]

    def cuts_short(self, clue: str) -> bool:
        """Whether an encoder would ignore the end of this clue."""
        return any(encoder.cuts_short(in_words(clue)) for encoder in self.encoders)

    def remembers(self, clue: str) -> bool:
        """Whether the memory was learned from this very clue, among others."""
        return self._memory is not None and in_words(clue) in self._memory.texts

    def _sense(self, texts: Sequence[str]) -> Scores:
        return Scores(*np.sum([sense.scores(texts) for sense in self._senses], axis=0))

    def _measure(self) -> cache.Arrays:
        return {"norms": np.stack([standard(part) for part in self._sense(reference_clues())])}

    def see(
        self, texts: Sequence[str], progress: Progress = SILENT, task: str = "Reading the clues"
    ) -> Scores:
        """Clues by cards. There must be at least one clue."""
        if len(texts) <= _CLUES_AT_ONCE and progress is SILENT:
            return self._see(texts)
        for encoder in self.encoders:
            encoder.embed(texts, progress, task)
        starts = range(0, len(texts), _CLUES_AT_ONCE)
        return Scores(*np.hstack([self._see(texts[at : at + _CLUES_AT_ONCE]) for at in starts]))

    def _see(self, texts: Sequence[str]) -> Scores:
        sensed, surface = map(standardised, self._sense(texts), self._norms)
        fit = _SENSE_ALONE * sensed
        if memory := self._memory:
            fit -= (_SENSE_ALONE - _SENSE_BESIDE_MEMORY) * self.trust * memory.known * sensed
            recalled = memory.scores(texts)
            fit += self.trust**0.7 * (_MEMORY * recalled + _MEMORY_DAMPED * np.arcsinh(recalled))
            fit += _PRIOR * memory.prior
        return Scores(fit.astype(np.float32), _SENSE_ALONE * surface)


def _no_notes(deck: Deck) -> str:
    return f"the deck {deck.name} has no notes (a cards.csv headed card, description, themes)"


def check_can_see(deck: Deck, model: str | None) -> None:
    if model == "notes" and not deck.has_notes:
        raise HalfsaidError(f"--model notes leaves the bots blind: {_no_notes(deck)}.")


def _open_clip(
    deck: Deck, model: str | None, device: str | None, progress: Progress
) -> Clip | None:
    check_can_see(deck, model)
    if model == "notes":
        return None
    try:
        if model is None and deck.has_notes:
            fetch_default(progress)
        return Clip(DEFAULT_CLIP if model is None else model, device, progress)
    except ModelUnavailable as error:
        if not deck.has_notes:
            raise HalfsaidError(f"The bots need CLIP, since {_no_notes(deck)}. {error}") from None
        if model is not None:
            raise HalfsaidError(f"{error} --model notes plays without it.") from None
        progress.notice(
            f"CLIP ({DEFAULT_CLIP}) could not be fetched: {error.cause}. The bots will read the "
            f"cards' notes instead of looking at the pictures. --model {DEFAULT_CLIP} tries again, "
            "--model FOLDER uses a copy that you have, and --model notes skips this notice."
        )
        return None
