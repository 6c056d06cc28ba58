"""What is wrong with a deck, by how much it matters."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from halfsaid.languages.message import Message

_NAMED = 8


@dataclass
class Findings:
    # These stop play.
    errors: list[str] = field(default_factory=list)
    # Told whenever the deck is loaded.
    notices: list[str] = field(default_factory=list)
    # Likewise, but not for a saved game, which may hold such a card.
    backs: list[str] = field(default_factory=list)
    # Told when it is checked.
    warnings: list[str] = field(default_factory=list)


def some(names: Sequence[str]) -> str:
    named, more = ", ".join(names[:_NAMED]), len(names) - _NAMED
    return Message("deck.and_more", names=named, count=more) if more > 0 else named
