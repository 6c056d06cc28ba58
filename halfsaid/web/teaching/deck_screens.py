"""What each deck's screen shows, and the work that goes on behind it: looking and describing.

The page knows a deck by its *key*, and a card by its picture's digest. To *describe* is to have a
vision model write notes.
"""

import threading
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from starlette.exceptions import HTTPException

from halfsaid.agent.dixit.chosen_model import with_chosen_model
from halfsaid.agent.dixit.endpoint import MAX_TOKENS, Endpoint
from halfsaid.agent.llm.describing import describe_cards, undescribed
from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_language import in_language
from halfsaid.cards.deck_locations import is_built_in
from halfsaid.cards.decks import Card, Deck
from halfsaid.cards.reading.findings import some
from halfsaid.cards.teaching.lessons import Changes, keep_described, teach_card
from halfsaid.cards.teaching.stored import revision_of
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.sight.associations import needs_lexicon
from halfsaid.presenter.catalogue import reader
from halfsaid.presenter.motifs import motif_in_words
from halfsaid.progress import Progress
from halfsaid.web.deck_library import DeckLibrary, ShownCard
from halfsaid.web.teaching.jobs import Job, JobStatus
from halfsaid.web.teaching.looking import Looking

_THINGS_SHOWN = 6


class SeenThing(NamedTuple):
    # A theme of the card's notes, or the English name of a motif.
    name: str
    label: str


class TaughtCard(NamedTuple):
    digest: str
    id: str
    picture: ShownCard
    description: str
    seen: list[SeenThing]
    struck: list[SeenThing]
    words: tuple[str, ...]
    is_left_out: bool


class Work(NamedTuple):
    looking: JobStatus | None
    describing: JobStatus | None
    # It changes whenever the cards may have.
    version: str


class DeckScreens:
    def __init__(self, library: DeckLibrary, setup: Setup) -> None:
        self._library, self._setup = library, setup
        self._looking: dict[str, Looking] = {}
        self._describing: dict[str, Job] = {}
        self._lock = threading.Lock()

    def show(self, key: str) -> dict[str, object]:
        work, deck = self.work(key), self._library.deck(key)
        url, model = self._setup.llm_url, self._setup.llm_model
        waiting = 0 if is_built_in(self._library.source(key)) else len(undescribed(deck))
        describer = {"model": model, "url": url, "cards": waiting}
        return {
            "deck": self._library.describe(key),
            "cards": self._cards(key),
            "describer": describer if url and model and waiting else None,
            "work": work,
        }

    def work(self, key: str, *, is_retry: bool = False) -> Work:
        """Asking is what sets the bots looking at a deck."""
        place, deck = self._library.source(key), self._library.deck(key)
        setup = with_chosen_model(replace(self._setup, deck=place))
        with self._lock:
            looking = self._looking.get(key)
            if not looking or looking.setup != setup:
                if looking:
                    looking.stop()
                looking = self._looking[key] = Looking(setup)
            looking.keep_up(deck, is_retry=is_retry)
        jobs = (looking.job, self._describing.get(key))
        seeing, describing = (job.status if job else None for job in jobs)
        return Work(seeing, describing, f"{hash((revision_of(place), looking.finished_at)):x}")

    def teach(
        self, key: str, digest: str, words: Changes, struck: Changes, *, is_left_out: bool | None
    ) -> TaughtCard:
        place, deck = self._library.teachable(key), self._library.deck(key)
        card = next((card for card in deck.with_left_out() if card.digest == digest), None)
        if not card:
            raise HTTPException(404, Message("decks.unknown_card"))
        teach_card(place, deck, card, words=words, struck=struck, is_left_out=is_left_out)
        return next(each for each in self._cards(key) if each.digest in card.digests)

    def begin_describing(self, key: str, language: str) -> None:
        place, deck, setup = self._library.teachable(key), self._library.deck(key), self._setup
        if not (setup.llm_url and setup.llm_model):
            raise HalfsaidError(Message("teaching.describe.no_endpoint"))
        budget = MAX_TOKENS if setup.llm_max_tokens is None else setup.llm_max_tokens
        endpoint = Endpoint(setup.llm_url, setup.llm_model, max_tokens=budget)

        def describe(progress: Progress) -> None:
            keep = partial(keep_described, place, deck)
            if failed := describe_cards(undescribed(deck), endpoint, keep, progress, language):
                cause, names = list(failed.values())[-1], some(list(failed))
                raise HalfsaidError(Message("teaching.describe.failed", cause=cause, names=names))

        with self._lock:
            if not ((job := self._describing.get(key)) and job.status.is_running):
                self._describing[key] = Job(describe)

    def stop_describing(self, key: str) -> None:
        if job := self._describing.pop(key, None):
            job.cancel()

    def stop_looking(self, key: str) -> None:
        if looking := self._looking.pop(key, None):
            looking.stop()

    def _cards(self, key: str) -> list[TaughtCard]:
        dealt = self._library.deck(key)
        deck = dealt.with_left_out()
        if is_built_in(self._library.source(key)):
            deck = in_language(deck, reader().code)
        pictures = self._library.show(deck, deck.ids)
        motifs = looking.names if (looking := self._looking.get(key)) else {}
        return [
            _shown(card, dealt, pictures[card.id], motifs.get(card.digest, [])) for card in deck
        ]


def _shown(card: Card, dealt: Deck, picture: ShownCard, motifs: list[str]) -> TaughtCard:
    themes = (card.notes.themes if card.notes else ()) or card.foreign_themes
    seen = [SeenThing(theme, theme) for theme in themes[:_THINGS_SHOWN]]
    if needs_lexicon(card):
        names = [name for name in motifs if name not in card.struck and name not in themes]
        # A card with a few themes shows some of each kind.
        seen += map(_motif, names[: max(_THINGS_SHOWN - len(seen), _THINGS_SHOWN // 2)])
    return TaughtCard(
        digest=card.digest,
        id=card.id,
        picture=picture,
        description=card.notes.description if card.notes else "",
        seen=seen,
        struck=list(map(_motif, sorted(card.struck))),
        words=card.own_words,
        is_left_out=card.id not in dealt,
    )


def _motif(name: str) -> SeenThing:
    return SeenThing(name, motif_in_words(name))
