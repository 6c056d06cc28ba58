"""A kit's phrasebook. A person's game may start with no models, and take each up as it arrives."""

from collections.abc import Callable
from dataclasses import replace

from halfsaid.agent.dixit.phrasebook import Phrasebook
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck
from halfsaid.cards.repertoire import repertoire_of
from halfsaid.engine import Bot, Move, Reasoned, View
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER, NO_ENCODER, full_name
from halfsaid.models.runtime import hub
from halfsaid.models.sight.bank_scores import BankReading
from halfsaid.models.sight.blend import Sight
from halfsaid.models.sight.model_choice import NO_CLIP
from halfsaid.presenter.catalogue import say
from halfsaid.progress import SILENT, Progress


def open_sight(deck: Deck, setup: Setup, progress: Progress = SILENT) -> Sight:
    return Sight(
        deck,
        model=setup.model,
        encoder=setup.encoder,
        memory=setup.memory,
        device=setup.device,
        second_notes=setup.second_notes,
        progress=progress,
    )


class Arrival:
    def __init__(self, deck: Deck, setup: Setup, progress: Progress, *, at_once: bool) -> None:
        """With `at_once`, default models that the deck can start without are left to `warm_up`."""
        self._deck = deck
        # A reader of the second notes is there to listen, and needs no themes to tell.
        self._repertoire = repertoire_of(
            deck, setup.clues_file, only_file=setup.only_clues_file, themes=not setup.second_notes
        )
        first, *self._awaited = (at_once and self._stages(setup)) or [setup]
        self._progress = progress if self._awaited else SILENT
        sight = open_sight(deck, first, progress)
        self.book = Phrasebook(deck, self._repertoire, sight, progress)
        self.setup = [replace(setup, model=sight.model, encoder=sight.encoder), *self._awaited][-1]

    def _stages(self, setup: Setup) -> list[Setup]:
        """From what this machine has now to all that is asked for. Empty if there is one only."""
        usual = setup.model in (None, DEFAULT_CLIP, NO_CLIP) and self._deck.has_notes
        if setup.memory or not (usual and full_name(setup.encoder) == DEFAULT_ENCODER):
            return []
        whole = replace(setup, model=setup.model or DEFAULT_CLIP, encoder=DEFAULT_ENCODER)
        unlooking = replace(whole, model=NO_CLIP)
        modelless = replace(unlooking, encoder=NO_ENCODER)
        early = [] if hub.at_hand(DEFAULT_ENCODER) else [modelless]
        if whole != unlooking and not hub.at_hand(DEFAULT_CLIP):
            early.append(unlooking)
        # Only where the bots' own clues have been worked out beforehand.
        if early and BankReading(open_sight(self._deck, modelless), self._repertoire).shipped_by:
            return [*early, whole]
        return []

    @property
    def notice(self) -> str | None:
        if not (notes := self.book.sight.notes) or notes.meanings:
            return None
        return say("notice.awaited" if self._awaited else "notice.no_models")

    def following(self, seat: Callable[[], Bot]) -> Bot:
        """A bot that is seated anew whenever a model has arrived."""
        return _Follower(self, seat) if self._awaited else seat()

    def warm_up(self) -> None:
        while self._awaited:
            try:
                sight = open_sight(self._deck, self._awaited[0], self._progress)
                for encoder in sight.encoders:
                    encoder.warm_up()
                self.book = Phrasebook(self._deck, self._repertoire, sight, self._progress)
                del self._awaited[0]
            except HalfsaidError as error:
                self._progress.notice(f"The bots play on with what they have. {error}")
                self._awaited = []
        for encoder in self.book.sight.encoders:
            encoder.warm_up()


class _Follower:
    def __init__(self, arrival: Arrival, seat: Callable[[], Bot]) -> None:
        self._arrival, self._seat = arrival, seat
        self._book, self._bot = arrival.book, seat()

    def act(self, view: View) -> Move | Reasoned:
        if self._book is not self._arrival.book:
            self._book, self._bot = self._arrival.book, self._seat()
        return self._bot.act(view)
