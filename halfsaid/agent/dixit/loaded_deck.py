"""What `halfsaid.load` returns: a deck with its models, for use from a user's own Python.

It scores clues against cards and makes bots. The work is done by a `DixitKit`.
"""

import sys
from collections.abc import Iterable

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Bot, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.models.arrays import Floats
from halfsaid.progress import Progress


class _Notices(Progress):
    def notice(self, message: str) -> None:
        print(message, file=sys.stderr)


class LoadedDeck:
    def __init__(self, setup: Setup) -> None:
        self._kit = DixitKit(setup, _Notices())
        self.deck = self._kit.deck
        # The ids, in the order of `fit`'s columns.
        self.cards = self._kit.cards
        self.sources = self._kit.sources

    def fit(
        self, clues: Iterable[str], cards: Iterable[str] | None = None, *, by_person: bool = False
    ) -> Floats:
        """How well each clue suits each card, in log odds. `by_person` makes no difference."""
        return self._kit.fit(clues, cards)

    def picture_vectors(self, cards: Iterable[str] | None = None) -> Floats:
        """CLIP's own unit vectors, a row for each card."""
        return self._kit.book.picture_vectors(self.cards if cards is None else cards)

    def clue_vectors(self, clues: Iterable[str]) -> Floats:
        """CLIP's own unit vectors, a row for each clue."""
        return self._kit.book.clue_vectors(clues)

    def bot(self, name: str = "balanced", rules: Rules | None = None, seed: int = 0) -> Bot:
        """Make a bot for one seat of a `Match` that is dealt from `cards`."""
        rules = rules or Rules()
        if not rules.kind.uses_deck:
            raise HalfsaidError(f"{rules.kind.title} is not played with a deck of pictures.")
        return self._kit.bot(name, rules, seed)

    def __repr__(self) -> str:
        return f"<{self.deck.name}: {len(self.cards)} cards, seen with {' + '.join(self.sources)}>"
