"""What the bots are told about the people whom they play with.

Both classes fit the `Person` protocol of `agent/kit.py`. "Impressions" are the host's past clues,
decoys and votes, "findings" the share of people who found a bot's card in each round, and "rulings"
the host's verdicts on whether a thing fits a category in Ultimate Dibs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from halfsaid.agent.kit import Impression
from halfsaid.cards.decks import Deck
from halfsaid.hosting import findings, impressions, rulings


class HostAlone:
    """In a game without guests, the bots get all that is stored from the host's earlier games."""

    def impressions(self, deck: Deck) -> Sequence[Impression]:
        return impressions.of_deck(deck) if impressions.is_on() else []

    def findings(self, deck: Deck) -> Sequence[float]:
        return findings.of_deck(deck) if impressions.is_on() else []

    def rulings(self) -> rulings.Rulings:
        return rulings.load_rulings()


@dataclass
class HostAndGuests:
    """The bots get nothing stored of the host, since guests could read it in their thinking."""

    # For each round that a bot told to these people, the share of them who found its card.
    table_findings: Sequence[float]

    def impressions(self, deck: Deck) -> Sequence[Impression]:
        return []

    def findings(self, deck: Deck) -> Sequence[float]:
        return self.table_findings

    def rulings(self) -> rulings.Rulings:
        return {}
