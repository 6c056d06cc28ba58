"""Has the picture model name the lexicon's *motifs* in a deck's cards, as it does for a game."""

import time
from dataclasses import replace

from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.sight.associations import needs_lexicon
from halfsaid.models.sight.model_choice import NO_CLIP, clip_named
from halfsaid.models.sight.naming import motifs_in
from halfsaid.progress import Progress
from halfsaid.web.teaching.jobs import Job


class Looking:
    """One deck, as one model sees it."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        # By each picture's digest, with the largest share first. Struck motifs are among them.
        self.names: dict[str, list[str]] = {}
        self.job: Job | None = None
        self.finished_at = 0.0
        self._fingerprint: str | None = None

    def keep_up(self, deck: Deck, *, is_retry: bool = False) -> None:
        """Look again if the deck has other cards, since each is seen against all the rest."""
        is_needed = self.setup.model != NO_CLIP and any(map(needs_lexicon, deck))
        fingerprint = deck.fingerprint if is_needed else None
        # A look that is under way goes on, since the next one uses all that it has seen.
        if is_needed and self.job and self.job.status.is_running:
            return
        if is_retry or fingerprint != self._fingerprint:
            self.stop()
            self._fingerprint = fingerprint
            self.job = Job(lambda progress: self._look(deck, progress)) if is_needed else None

    def stop(self) -> None:
        if self.job:
            self.job.cancel()

    def _look(self, deck: Deck, progress: Progress) -> None:
        clip = Clip(clip_named(self.setup.model), self.setup.device, progress)
        cards = [replace(card, struck=frozenset()) for card in deck]
        for card, seen in zip(cards, motifs_in(cards, clip, progress), strict=True):
            self.names[card.digest] = [motif.name for motif in seen]
        self.finished_at = time.time()
