"""All that one server holds: its decks, kits and open games, and the command line's choices."""

import contextlib
import dataclasses
import itertools
import threading
from collections.abc import Iterator, Sequence

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.models.speech import Transcriber
from halfsaid.progress import Progress
from halfsaid.solo import Session
from halfsaid.web.kits import Kits, PageProgress
from halfsaid.web.shelf import Shelf

_STRENGTHS = ("easy", "normal", "hard")
_MOST_OPEN = 8
_HEAD_START_SECONDS = 3


class House:
    def __init__(
        self,
        setup: Setup,
        rules: Rules | None,
        bots: Sequence[str] | None,
        seed: int | None,
        progress: Progress,
    ) -> None:
        self.rules = rules or Rules()
        # The page picks one of these by name, so it cannot have a file or a plugin loaded.
        self.line_ups: dict[str, Sequence[str]] = {name: [name] for name in _STRENGTHS}
        self.line_up = ", ".join(bots or ["normal"])
        self.line_ups[self.line_up] = bots or ["normal"]
        self.shelf = Shelf(setup.deck)
        self.progress = PageProgress(progress)
        self.transcriber = Transcriber(setup.device)
        self.page_is_open = threading.Event()
        self._setup = setup
        self._seeds = itertools.repeat(None) if seed is None else itertools.count(seed)
        self._kits = Kits(self.progress)
        self._open: dict[str, tuple[Session, threading.Lock]] = {}
        self._opening = threading.Lock()

    def prepare(self) -> None:
        """Load the one-click game's kit, but not yet: importing torch would hold up the page."""
        self.page_is_open.wait(_HEAD_START_SECONDS)
        try:
            self._kits.get(self.rules, self._setup)
        except HalfsaidError as error:
            self.progress.fail(str(error))

    def sources(self) -> Sequence[str]:
        """What the one-click game's bots see with, once that is known."""
        kit = self._kits.ready(self.rules, self._setup)
        return kit.sources if kit else ()

    def start(self, rules: Rules, line_up: str, deck: str, referees_ties: bool) -> str:
        if line_up not in self.line_ups:
            raise HalfsaidError(f"The bots can be {' or '.join(self.line_ups)}.")
        setup = self._setup
        if (source := self.shelf.source(deck)) != setup.deck:
            # A memory belongs to the deck that it was given with.
            setup = dataclasses.replace(setup, deck=source, memory=None)
        return self._start(rules, setup, self.line_ups[line_up], referees_ties)

    def rematch(self, game: str) -> str:
        old, _ = self._find(game)
        return self._start(old.rules, old.setup, old.bots, old.referees_ties)

    @contextlib.contextmanager
    def session(self, game: str, *, seated: bool = False) -> Iterator[Session]:
        """One request at a time for each game. Only `seated` waits for the models."""
        session, lock = self._find(game)
        kit: Kit | None = None
        if seated:
            kit = session.kit or self._kits.get(session.rules, session.setup)
        with lock:
            if kit and not session.kit:
                session.seat_bots(kit)
            yield session

    def _start(self, rules: Rules, setup: Setup, bots: Sequence[str], referees_ties: bool) -> str:
        kit = self._kits.get(rules, setup)
        seed = next(self._seeds)
        session = Session.start(rules, kit, bots=bots, seed=seed, referees_ties=referees_ties)
        self._find(session.id, session)
        return session.id

    def _find(self, game: str, new: Session | None = None) -> tuple[Session, threading.Lock]:
        with self._opening:
            found = self._open.pop(game, None) or (new or Session.resume(game), threading.Lock())
            self._open[game] = found
            if len(self._open) > _MOST_OPEN:
                del self._open[next(iter(self._open))]
            return found
