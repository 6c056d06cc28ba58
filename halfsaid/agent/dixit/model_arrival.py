"""Lets a person's game start with no models, and take each up as it arrives.

The models are CLIP, which looks at the pictures, and an encoder, which reads the cards' written
notes. A `Sight` scores clues with whichever it has, and a `Phrasebook` holds those scores for all
that bots can say. Both are made anew whenever a model arrives.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import filterfalse

from halfsaid.agent.dixit.phrasebook import Phrasebook
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck
from halfsaid.cards.repertoire import repertoire_of
from halfsaid.engine import Bot, Move, Reasoned, View
from halfsaid.languages.message import Message
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.sentences import NO_ENCODER, default_encoder, full_name
from halfsaid.models.runtime import cache
from halfsaid.models.runtime.awaited import Awaited, is_ready
from halfsaid.models.sight.model_choice import NO_CLIP, is_clip_shipped
from halfsaid.models.sight.sight import Sight
from halfsaid.progress import SILENT, Progress


def open_sight(
    deck: Deck, setup: Setup, progress: Progress = SILENT, *, awaits_clip: bool = False
) -> Sight:
    return Sight(
        deck,
        model=setup.model,
        encoder=setup.encoder,
        memory=setup.memory,
        device=setup.device,
        second_notes=setup.second_notes,
        no_notes=setup.no_notes,
        awaits_clip=awaits_clip,
        progress=progress,
    )


def _can_wait_for(deck: Deck, setup: Setup) -> list[str]:
    """The default models in use that the bots can begin without, by the spelling of the notes."""
    encoder = full_name(setup.encoder, is_english=deck.is_all_english)
    is_default = encoder == default_encoder(is_english=deck.is_all_english) and not setup.memory
    # Spelling is of no use between two languages.
    has_themes = any(card.notes and card.notes.themes for card in deck)
    repos = [encoder] if is_default and (deck.is_all_english or has_themes) else []
    if not deck.has_notes:
        # The game waits for CLIP in any case, so only a download is worth leaving for later.
        return list(filterfalse(is_ready, repos))
    if setup.model in (None, DEFAULT_CLIP) and not is_clip_shipped(deck, setup.model, encoder):
        repos.append(DEFAULT_CLIP)
    return repos


class Arrival:
    """Keeps `book`, the best phrasebook that can be had so far."""

    def __init__(self, deck: Deck, setup: Setup, progress: Progress, *, at_once: bool) -> None:
        """With `at_once`, default models that would hold up the start are left to `warm_up`."""
        self._deck, self._asked = deck, setup
        self._encoder = default_encoder(is_english=deck.is_all_english)
        self.book, late = self._begin(_can_wait_for(deck, setup) if at_once else [], progress)
        self.awaited = Awaited(late, progress if late else SILENT)
        sight = self.book.sight
        # A game keeps to what the user named, and never to what it had to make do with.
        is_default = at_once and setup.model in (None, DEFAULT_CLIP)
        self.setup = replace(
            setup,
            model=setup.model if is_default else sight.model,
            encoder=self._encoder if self._encoder in late else sight.encoder,
        )

    def _begin(self, optional: list[str], progress: Progress) -> tuple[Phrasebook, list[str]]:
        """Open the first phrasebook, and list the `optional` models that it goes without.

        One is used only if it is on this machine and its reading of this deck is in the cache.
        """
        ready = list(filter(is_ready, optional))
        while ready:
            late = [repo for repo in optional if repo not in ready]
            with contextlib.suppress(cache.NotCached), cache.without_waiting():
                return self._open(late, progress), late
            ready.pop()
        return self._open(optional, progress), optional

    def _open(self, without: Sequence[str], progress: Progress) -> Phrasebook:
        setup = self._asked
        if DEFAULT_CLIP in without:
            setup = replace(setup, model=NO_CLIP)
        if self._encoder in without:
            if is_clip_shipped(self._deck, setup.model, self._encoder):
                setup = replace(setup, model=NO_CLIP)
            setup = replace(setup, encoder=NO_ENCODER)
        sight = open_sight(self._deck, setup, progress, awaits_clip=DEFAULT_CLIP in without)
        repertoire = repertoire_of(
            self._deck,
            sight.suggested,
            setup.clues_file,
            only_file=setup.only_clues_file,
            # Bots that read the second set of notes only judge clues, so need no themes to tell.
            themes=not setup.second_notes,
        )
        return Phrasebook(self._deck, repertoire, sight, progress)

    @property
    def notice(self) -> str | None:
        notes, awaited = self.book.sight.notes, self.awaited
        if not notes.meanings and self.book.sight.model == NO_CLIP:
            is_coming = awaited.missing and not awaited.failure
            return Message("notice.awaited" if is_coming else "notice.no_models")
        if DEFAULT_CLIP in awaited.missing:
            return Message("notice.pictures_awaited")
        return None if notes.meanings else Message("notice.spelling")

    def following(self, seat: Callable[[], Bot]) -> Bot:
        """A bot that is made anew, by calling `seat`, whenever a model has arrived."""
        return _Follower(self, seat) if self.awaited.missing else seat()

    def warm_up(self) -> None:
        for encoder in self.book.sight.encoders:
            encoder.warm_up()
        self.awaited.bring(self._take_up)

    def _take_up(self, repo: str) -> None:
        book = self._open([other for other in self.awaited.missing if other != repo], self.awaited)
        for encoder in book.sight.encoders:
            encoder.warm_up()
        self.book = book


class _Follower:
    def __init__(self, arrival: Arrival, seat: Callable[[], Bot]) -> None:
        self._arrival, self._seat = arrival, seat
        self._book, self._bot = arrival.book, seat()

    def act(self, view: View) -> Move | Reasoned:
        if self._book is not self._arrival.book:
            self._book, self._bot = self._arrival.book, self._seat()
        return self._bot.act(view)
