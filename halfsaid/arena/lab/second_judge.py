"""The lab's second judge, which is heard only for final figures, so that no one tunes on it.

A strategy that was tuned on the panel learns its blind spots. So this judge has as few of them as
can be. It looks at the pictures for every clue, reads only the deck's second set of notes, with an
encoder that was trained on other texts, and knows neither the storyteller's notes nor the glosses.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from halfsaid.agent.dixit.model_arrival import open_sight
from halfsaid.agent.setup import Setup
from halfsaid.arena.lab.listeners import Ear, Listeners
from halfsaid.arena.lab.summary import SecondJudgeSources
from halfsaid.cards.decks import Deck
from halfsaid.errors import HalfsaidError
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.sentences import ENCODERS
from halfsaid.models.sight.blend import picture_fit
from halfsaid.models.sight.model_choice import NO_CLIP, open_clip
from halfsaid.models.sight.pictures import PictureSource
from halfsaid.models.sight.reading import as_read
from halfsaid.models.sight.sight import Sight
from halfsaid.progress import Progress

# The first is the default. The second is for a run in which the first is in use already.
_ENCODERS = (
    ENCODERS["multilingual"],
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
)


@dataclass(frozen=True, kw_only=True)
class Final:
    """The user's choices for the second judge: its picture model and its sentence encoder."""

    model: str | None = None
    encoder: str | None = None


def check_final(final: Final, deck: Deck, panel_model: str | None) -> None:
    """Refuses a second judge that would be blind, or would be the panel over again."""
    model = final.model or DEFAULT_CLIP
    if model == NO_CLIP and not deck.has_second_notes:
        raise HalfsaidError(
            f"--final-model notes leaves the second judge blind: {deck.name} has no second notes."
        )
    if model == (panel_model or DEFAULT_CLIP) and not (deck.has_notes or deck.has_second_notes):
        raise HalfsaidError(
            f"{deck.name} has no notes, so the second judge would see just what the panel sees. "
            "Give it another --final-model, such as large."
        )


class SecondJudge:
    def __init__(self, final: Final, panel: Listeners, teller: Setup, progress: Progress) -> None:
        self._deck, self._progress = panel.deck, progress
        self._others = (teller, panel.setup)
        in_use = {setup.encoder for setup in self._others}
        encoder = final.encoder or _ENCODERS[_ENCODERS[0] in in_use]
        self._reading: Sight | None = None
        if self._deck.has_second_notes:
            cards = tuple(
                replace(card, notes=card.second_notes, foreign_themes=()) for card in self._deck
            )
            setup = Setup(model=NO_CLIP, encoder=encoder, device=teller.device)
            self._reading = open_sight(replace(self._deck, cards=cards), setup, progress)
        model = final.model or DEFAULT_CLIP
        self._clip = clip = open_clip(self._deck, model, encoder, teller.device, progress)
        self._pictures = PictureSource(clip, self._deck.cards, progress) if clip else None
        self.hear = Ear(len(self._deck), panel.known, self._fits).hear

    def _fits(self, clues: Sequence[str]) -> Floats:
        """The sum of two fits, each as if it were alone. Other weights guess no better."""
        texts, cards = list(map(as_read, clues)), len(self._deck)
        fits = np.zeros((len(texts), cards), np.float32)
        if self._reading:
            fits += self._reading.see(texts, self._progress).fit
        if self._clip and self._pictures:
            # This fills the cache, with its progress shown.
            self._clip.embed(texts, self._progress, "The second judge reads the clues")
            fits += picture_fit(self._pictures.likeness(texts))
        return fits

    def describe(self) -> SecondJudgeSources:
        sources, shares = [], []
        if self._clip and self._pictures:
            sources.append(self._pictures.name)
            if self._clip.name in {setup.model for setup in self._others}:
                shares.append(
                    "The picture model, on which the others lean little if they have notes."
                )
        if self._reading:
            sources.append(f"second notes ({self._reading.encoder})")
            shares.append("The second notes, which are half of what the panel reads.")
            if self._reading.encoder in {setup.encoder for setup in self._others}:
                shares.append("The sentence encoder.")
        shares.append("The way a fit is worked out, and the list of known words.")
        return {"sources": sources, "shares": shares}
