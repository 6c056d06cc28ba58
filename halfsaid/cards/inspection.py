"""Everything that is wrong with a deck, at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from halfsaid.cards.decks import Deck, gather_deck
from halfsaid.engine import GAMES, Rules

_NAMED = 8


@dataclass(frozen=True)
class DeckReport:
    """`seats` has the most players for each game played with pictures: 0 if it cannot be played."""

    deck: Deck
    errors: tuple[str, ...]
    warnings: tuple[str, ...]
    seats: dict[str, int]


def inspect_deck(source: Path | None = None) -> DeckReport:
    deck, errors, warnings = gather_deck(source)
    needs = {
        game: {players: Rules(game, players).cards_needed for players in kind.players}
        for game, kind in GAMES.items()
        if kind.played_with == "pictures"
    }
    seats = {
        game: max((players for players, cards in need.items() if cards <= len(deck)), default=0)
        for game, need in needs.items()
    }
    if deck.cards and not any(seats.values()):
        fewest = min(min(need.values()) for need in needs.values())
        errors.append(f"The smallest game needs {fewest} cards, and the deck has {len(deck)}.")
    if deck.cards and not deck.has_notes:
        warnings.append(
            "The deck has no notes (a cards.csv with card, description, themes), "
            "so bots need a CLIP model to play it."
        )
    elif bare := [card.id for card in deck.cards if not card.notes]:
        warnings.append(f"Cards with no notes: {_some(bare)}.")
    if deck.has_second_notes and (bare := [c.id for c in deck.cards if not c.second_notes]):
        warnings.append(f"Cards with no second notes: {_some(bare)}.")
    if unlistable := [card for card in deck.ids if ";" in card]:
        warnings.append(f"A name with ';' cannot be used in rounds or hands: {_some(unlistable)}.")
    return DeckReport(deck, tuple(errors), tuple(warnings), seats)


def _some(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _NAMED:,} more" if len(ids) > _NAMED else ""
    return ", ".join(ids[:_NAMED]) + more
