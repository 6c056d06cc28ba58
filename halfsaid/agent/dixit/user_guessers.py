"""A user's guesses: from `def mine(clue, table, deck)`, or from a file that was made elsewhere.

A guess gives a weight to each card on the table, for its being the storyteller's. The weights are
checked and turned into chances here, so that they can be marked against rounds that people played.
"""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from halfsaid.agent import plugins
from halfsaid.cards.decks import Deck
from halfsaid.cards.rounds import Round
from halfsaid.errors import HalfsaidError
from halfsaid.files.text import read_text
from halfsaid.models.arrays import Floats
from halfsaid.progress import Progress


class Guesser(NamedTuple):
    name: str
    function: Callable[[str, list[str], Deck], object]

    def chances(self, clue: str, table: Sequence[str], deck: Deck) -> Floats:
        """Each card's chance of being the storyteller's, in the table's order. They add up to 1."""
        asked = f"for the clue {clue!r:.80}"
        try:
            # Standard output is for results.
            with contextlib.redirect_stdout(sys.stderr):
                weights = _in_order(self.function(clue, list(table), deck), table)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise HalfsaidError(f"The guesser {self.name} failed {asked}. {cause}") from error
        try:
            return chances_from(weights, table)
        except HalfsaidError as error:
            raise HalfsaidError(f"The guesser {self.name}, {asked}: {error}.") from None


def load_guesser(name: str) -> Guesser:
    """Load FILE.py:NAME, module:NAME or an entry point. A class is built with no arguments."""
    if not plugins.locate(name):
        raise HalfsaidError(
            f"There is no guesser called {name!r}. Name yours as FILE.py:NAME or module:NAME."
        )
    with contextlib.redirect_stdout(sys.stderr):
        function = plugins.load_plugin(name, ())
    if plugins.is_whole_bot(function) or not plugins.takes(function, 3):
        raise HalfsaidError(f"{name} is not a guesser, which is a function of (clue, table, deck).")
    return Guesser(name, function)


def ask_guesser(
    guesser: Guesser, rounds: Sequence[Round], deck: Deck, progress: Progress
) -> list[Floats]:
    chances = []
    for number, played in enumerate(rounds, 1):
        try:
            chances.append(guesser.chances(played.clue, played.table, deck))
        except HalfsaidError as error:
            raise HalfsaidError(f"Round {number}: {error}") from error
        progress.step(f"Asking {guesser.name}", number, len(rounds))
    return chances


def read_chances(path: Path, rounds: Sequence[Round]) -> list[Floats]:
    """Read JSON Lines as `guess --out` writes them: one `{"chance": [...]}` for each round."""
    lines = [each for each in enumerate(read_text(path).split("\n"), 1) if each[1].strip()]
    chances = []
    for (number, line), played in zip(lines, rounds, strict=False):
        try:
            weights = json.loads(line)["chance"]
        except (ValueError, LookupError, TypeError, RecursionError):
            form = '{"chance": [0.1, 0.6, 0.3]}'
            raise HalfsaidError(f"{path}, line {number}: a line is JSON such as {form}.") from None
        try:
            chances.append(chances_from(weights, played.table))
        except HalfsaidError as error:
            raise HalfsaidError(f"{path}, line {number}: {error}.") from None
    if len(lines) != len(rounds):
        raise HalfsaidError(
            f"{path} needs a line for each round, in order. Lines: {len(lines):,}. "
            f"Rounds: {len(rounds):,}."
        )
    return chances


def chances_from(weights: object, table: Sequence[str]) -> Floats:
    """Turn a sequence, array or mapping of weights into chances. If all are 0, they are equal."""
    if isinstance(weights, Mapping):
        if missing := [card for card in table if card not in weights]:
            raise HalfsaidError(f"there is no weight for the card {missing[0]!r}")
        weights = [weights[card] for card in table]
    try:
        values = np.asarray(weights)
    except (TypeError, ValueError, RuntimeError):
        values = np.asarray(None)
    if values.ndim != 1 or values.dtype.kind not in "biuf":
        raise HalfsaidError(f"the weights must be a number for each card, not {weights!r:.80}")
    if len(values) != len(table):
        raise HalfsaidError(
            f"the table has {len(table)} cards, but there are {len(values)} weights"
        )
    values = values.astype(float)
    if len(wrong := values[~np.isfinite(values) | (values < 0)]):
        hint = ". Pass scores or logits through exp() first" if wrong[0] < 0 else ""
        raise HalfsaidError(f"a weight must be finite and 0 or more, not {wrong[0]:g}{hint}")
    # The weights are divided by the largest first, so that their sum cannot overflow.
    values = values / values.max() if values.any() else np.ones(len(table))
    return np.asarray(values / values.sum())


def _in_order(answer: object, table: Sequence[str]) -> object:
    """Runs whatever of the user's code is still to run: a generator, or a mapping's default."""
    if isinstance(answer, Mapping) and hasattr(answer, "__missing__"):
        return [answer[card] for card in table]
    # A pandas Series that is indexed by card is read by its index, and not by its order.
    if hasattr(answer, "to_dict") and set(table) <= set(by_card := answer.to_dict()):
        return by_card
    if hasattr(answer, "tolist"):
        return answer.tolist()
    is_listed = isinstance(answer, Iterable) and not isinstance(answer, str | bytes | Mapping | set)
    return list(answer) if is_listed else answer  # type: ignore[call-overload]
