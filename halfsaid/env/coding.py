"""Translates between a game and a learning agent: views become arrays, and actions become moves.

A view is all that one seat may know. The actions are numbered in named ranges, one after another,
and the observed vector is cut into named features in the same way. The picture games and Ultimate
Dibs each have a subclass that lays out its own.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck
from halfsaid.engine import IllegalMove, MalformedMove, Move, Rules, View
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.models.arrays import Floats

Observation = dict[str, NDArray[Any]]
Mask = NDArray[np.int8]
# The actions that an agent has taken towards a move that needs several.
Draft = tuple[int, ...]
# Stands in an array of indices where there is no card or no text.
NOTHING = -1
# Every feature lies within this of 0.
LARGEST = 20.0


class Material(NamedTuple):
    """What a user asked the environment to be made of."""

    rules: Rules
    setup: Setup | None
    # The clues or things that learners may say. None is the built-in list.
    words: Sequence[str] | None
    # Whether observations include the fit: a model's score of how well the words suit each card.
    with_fit: bool
    has_bots: bool


class Coding(ABC):
    """The base class. It sees only one seat's view and draft, so it has no secret to leak."""

    # `WORDS` names the argument of `env` that replaces the words. `REWARD` is the default reward.
    WORDS: ClassVar[str]
    REWARD: ClassVar[str]

    setup: Setup
    # The loaded cards and models, if the bots, the fit or a referee need them.
    kit: Kit | None = None
    deck: Deck | None = None
    cards: tuple[str, ...]
    # What learners may say, and then what only bots may.
    words: tuple[str, ...]
    # Those of the words that are learners' clues. Dibs has none.
    own_clues: tuple[str, ...] | None = None
    # How well each of the words suits each card, as an array of words by cards.
    fit: Floats | None = None
    actions: dict[str, range]
    features: dict[str, slice]

    @abstractmethod
    def __init__(self, material: Material) -> None: ...

    @abstractmethod
    def said(self, view: Any) -> str | None:
        """This round's clue or this turn's thing."""

    @abstractmethod
    def cards_in(self, view: Any) -> Iterable[str]:
        """The cards that the seat holds or that lie open."""

    @abstractmethod
    def move(self, view: Any, draft: Draft) -> Move | None:
        """The move that these legal actions make, or None if it needs another."""

    @abstractmethod
    def describe(self, view: Any) -> str:
        """The open part of the position, as text."""

    @abstractmethod
    def _mark_legal(self, mask: Mask, view: Any, draft: Draft) -> None:
        """Sets the mask to 1 at each action that may come next."""

    @abstractmethod
    def _encode(self, vector: Floats, view: Any, draft: Draft) -> Observation:
        """Fills the vector, and returns the arrays of indices."""

    def _lay_out(
        self,
        actions: Mapping[str, int],
        features: Mapping[str, int],
        indices: Mapping[str, tuple[int, int]],
    ) -> None:
        """Numbers the actions and the features, given the size of each named part.

        `indices` has the length and the largest value of each array of card or word indices.
        """
        self.actions = _ranges(actions)
        self.features = {name: slice(r.start, r.stop) for name, r in _ranges(features).items()}
        self._first_action = {name: places.start for name, places in self.actions.items()}
        self._first_feature = {name: places.start for name, places in self.features.items()}
        self._action_count, self._feature_count = sum(actions.values()), sum(features.values())
        self._indices = dict(indices)
        self._rows = {text: row for row, text in enumerate(self.words)}
        self._columns = {card: column for column, card in enumerate(self.cards)}

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(self._action_count)

    def observation_space(self) -> spaces.Dict:
        parts: dict[str, spaces.Space[Any]] = {
            "observation": spaces.Box(-LARGEST, LARGEST, (self._feature_count,), np.float32),
            "action_mask": spaces.Box(0, 1, (self._action_count,), np.int8),
        }
        for name, (length, largest) in self._indices.items():
            parts[name] = spaces.Box(NOTHING, largest, (length,), np.int64)
        return spaces.Dict(parts)

    def mask(self, view: View, draft: Draft | None) -> Mask:
        """Has a 1 for each legal action. A draft of None means that it is not this seat's step."""
        mask = np.zeros(self._action_count, np.int8)
        if draft is not None:
            self._mark_legal(mask, view, draft)
        return mask

    def checked(self, action: Any, view: View, draft: Draft) -> int:
        """The action as a plain number, if it is legal."""
        mask = self.mask(view, draft)
        try:
            number = operator.index(action)
        except TypeError:
            raise MalformedMove(f"An action is a whole number, not {action!r:.80}.") from None
        if not 0 <= number < len(mask):
            raise MalformedMove(f"Actions are numbered 0 to {len(mask) - 1}, not {number}.")
        if not mask[number]:
            kind, place = self.kind_of(number)
            raise IllegalMove(
                f"Action {number} ({kind} {place}) is not legal for player_{view.seat} in the "
                f"'{view.phase}' phase. Choose where the observation's action_mask is 1."
            )
        return number

    def observe(self, view: View, draft: Draft | None) -> Observation:
        vector = np.zeros(self._feature_count, np.float32)
        indices = self._encode(vector, view, draft or ())
        np.minimum(vector, LARGEST, out=vector)
        np.maximum(vector, -LARGEST, out=vector)
        return {"observation": vector, "action_mask": self.mask(view, draft), **indices}

    def kind_of(self, action: int) -> tuple[str, int]:
        """The name of an action's range, and its place there."""
        name, places = next(item for item in self.actions.items() if action in item[1])
        return name, action - places.start

    def _set_feature(self, vector: Floats, name: str, values: Sequence[float] | Floats) -> None:
        start = self._first_feature[name]
        vector[start : start + len(values)] = values

    def _set_ones(self, vector: Floats, name: str, places: Iterable[int] = (0,)) -> None:
        start = self._first_feature[name]
        for place in places:
            vector[start + place] = 1

    def _padded(self, name: str, indices: list[int]) -> NDArray[np.int64]:
        return np.array(indices + [NOTHING] * (self._indices[name][0] - len(indices)), np.int64)

    def _word_index(self, text: str | None) -> NDArray[np.int64]:
        """The text's index in `words`. Any other text that a bot says is one past the last word."""
        row = NOTHING if text is None else self._rows.get(text, len(self.words))
        return np.array([row], np.int64)


def _ranges(sizes: Mapping[str, int]) -> dict[str, range]:
    ranges, start = {}, 0
    for name, size in sizes.items():
        if size:
            ranges[name] = range(start, start + size)
            start += size
    return ranges


def checked_words(words: Sequence[str], what: str, key: Callable[[str], str]) -> tuple[str, ...]:
    """Checks a user's clues or things. Two with the same `key` are an error.

    A word's place in the list decides its action's number, so a repeat cannot just be dropped.
    """
    if isinstance(words, str | set) or not isinstance(words, Iterable):
        raise HalfsaidError(f"{what}s must be a list of texts, not {words!r:.80}.")
    places: dict[str, int] = {}
    for place, text in enumerate(listed := tuple(words)):
        if not isinstance(text, str):
            raise HalfsaidError(f"{what}s[{place}] must be text, not {text!r:.80}.")
        try:
            check_text(text, what)
        except IllegalMove as error:
            raise HalfsaidError(f"{what}s[{place}]: {error}") from None
        if (first := places.setdefault(key(text), place)) != place:
            raise HalfsaidError(f"{what}s[{place}], {text!r:.80}, repeats {what}s[{first}].")
    if not listed:
        raise HalfsaidError(f"{what}s is empty. Leave it out for the built-in list.")
    return tuple(map(str, listed))
