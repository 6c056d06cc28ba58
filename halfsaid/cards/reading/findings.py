"""What is wrong with a deck, by how much it matters."""

from collections.abc import Sequence
from dataclasses import dataclass, field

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
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more
