"""Loads and caches "kits": the cards and models that the bots need for one family of games.

A kit is made from a "setup", the deck and models that the user chose. Each loads once, in a thread
of its own, so no load holds up another and the host can cancel them. A kit may be ready to play
before all its models are, and then "warms up" in the same thread. It is loaded anew once its deck
has been taught something.
"""

import threading
from concurrent.futures import Future

from halfsaid.agent.families import load_kit
from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.teaching.stored import Revision, revision_of
from halfsaid.engine import Rules
from halfsaid.engine.families import Family
from halfsaid.errors import Cancelled
from halfsaid.languages.message import Message
from halfsaid.models.runtime import awaited
from halfsaid.progress import LOADING_THREAD, Progress
from halfsaid.web.page_progress import PageProgress

# Each kit may take two entries: under the setup that was asked for, and under that setup with its
# defaults settled.
_MOST_ENTRIES = 6

_Key = tuple[Family, Setup]


class _Load(Progress):
    """One load under way. Cancelling frees those who wait, and ends the work at its next step."""

    def __init__(self, progress: Progress, revision: Revision) -> None:
        self._progress = progress
        self.revision = revision
        self.kit: Future[Kit] = Future()
        self.is_cancelled = False

    def step(self, task: str, done: int, total: int) -> None:
        if self.is_cancelled:
            raise Cancelled
        self._progress.step(task, done, total)

    def notice(self, message: str) -> None:
        self._progress.notice(message)


class Kits:
    def __init__(self, progress: PageProgress) -> None:
        self._progress = progress
        self._kits: dict[_Key, tuple[Kit, Revision]] = {}
        self._loads: dict[_Key, _Load] = {}
        self._warming: list[awaited.Awaited] = []
        self._lock = threading.Lock()

    @property
    def is_loading(self) -> bool:
        return bool(self._loads)

    def models(self) -> awaited.Status:
        """Report on the models that kits began without, and are still waiting for."""
        return awaited.status(tuple(self._warming))

    def ready(self, rules: Rules, *setups: Setup) -> Kit | None:
        """The last kit that was loaded for the first of these setups that has one."""
        found = (self._kits.get((rules.kind.family, setup)) for setup in setups)
        return next((kit for kit, _ in filter(None, found)), None)

    def get(self, rules: Rules, setup: Setup) -> Kit:
        """Waits for a load that is under way. A failure is not kept, so the page can try again."""
        key = rules.kind.family, setup
        revision = revision_of(setup.deck) if rules.kind.uses_deck else ()
        with self._lock:
            kit, loaded_at = self._kits.get(key, (None, None))
            if kit and loaded_at == revision:
                return kit
            if not (load := self._loads.get(key)):
                load = self._loads[key] = _Load(self._progress, revision)
                threading.Thread(
                    target=self._load, args=(rules, setup, load), name=LOADING_THREAD, daemon=True
                ).start()
        kit = load.kit.result()
        return kit if load.revision == revision else self.get(rules, setup)

    def cancel(self) -> None:
        """Cancel every load that a game is waiting for. Kits that are warming up go on."""
        with self._lock:
            while self._loads:
                _, load = self._loads.popitem()
                load.is_cancelled = True
                load.kit.set_exception(Cancelled(Message("page.models.cancelled")))
        self._progress.clear_step()

    def _load(self, rules: Rules, setup: Setup, load: _Load) -> None:
        family = rules.kind.family
        try:
            with self._progress.working():
                kit = load_kit(rules, setup, load, at_once=True)
        except BaseException as error:
            with self._lock:
                if not load.is_cancelled:
                    self._loads.pop((family, setup)).kit.set_exception(error)
            return
        with self._lock:
            if load.is_cancelled:
                return
            filed = {(family, key): (kit, load.revision) for key in (setup, kit.setup)}
            self._kits = dict(list((self._kits | filed).items())[-_MOST_ENTRIES:])
            self._warming.append(waiting := kit.awaited)
            self._loads.pop((family, setup)).kit.set_result(kit)
        try:
            kit.keep_warming_up(self._progress.terminal)
        finally:
            self._warming.remove(waiting)
