"""All that is needed to seat bots at a game, whichever game it is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from halfsaid.agent.setup import Setup
from halfsaid.engine import Actor, Bot, Rules
from halfsaid.progress import SILENT, Progress


class Kit(ABC):
    """Cards and models, loaded once. It pickles without torch, and a copy needs no files."""

    # What to deal: card ids, or Dibs categories.
    cards: tuple[str, ...]
    # What the bots really see with, in words, for records and reports.
    sources: tuple[str, ...]
    # Has every default settled, so that loading it again gives the same sources or an error.
    setup: Setup
    # Changes when anything that decides a bot's move does.
    fingerprint: str

    @property
    def notice(self) -> str | None:
        """One line for the person, while the bots make do with less than they should have."""
        return None

    @abstractmethod
    def bot(
        self,
        name: str,
        rules: Rules,
        seed: int,
        *,
        explain: bool = False,
        heard: Sequence[str] = (),
    ) -> Bot:
        """A built-in bot or a user's, for one seat in one game.

        The seed fixes its tastes. With `explain` its moves come with its thinking. It avoids
        saying what is in `heard`.
        """

    def officials(self, rules: Rules) -> Mapping[Actor, Bot]:
        """The actors who have no seat."""
        return {}

    def declare(self, clues: Iterable[str], progress: Progress = SILENT) -> None:
        """Embed clues now, in games that have any, so that a copy needs no encoder for them."""
        return

    @abstractmethod
    def warm_up(self) -> None:
        """Load the encoders now, from a thread, instead of at a person's first words."""
