"""What the bots are told about the people whom they play with. Each is a kit's `Person`."""

from collections.abc import Sequence
from dataclasses import dataclass

from halfsaid.agent.kit import Impression
from halfsaid.cards.decks import Deck
from halfsaid.hosting import findings, impressions, rulings


class HostAlone:
    """All that is stored from the host's earlier games."""

    def impressions(self, deck: Deck) -> Sequence[Impression]:
        return impressions.of_deck(deck) if impressions.is_on() else []

    def findings(self, deck: Deck) -> Sequence[float]:
        return findings.of_deck(deck) if impressions.is_on() else []

    def rulings(self) -> dict[tuple[str, str], bool]:
        return rulings.load_rulings()


@dataclass
class HostAndGuests:
    """Guests could read what the bots know of the host in their thinking, so it is left out."""

    # For each round that a bot told to these people, the share of them who found its card.
    table_findings: Sequence[float]

    def impressions(self, deck: Deck) -> Sequence[Impression]:
        return []

    def findings(self, deck: Deck) -> Sequence[float]:
        return self.table_findings

    def rulings(self) -> dict[tuple[str, str], bool]:
        return {}
