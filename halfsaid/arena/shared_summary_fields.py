"""The fields of the lab's summary.json that are given both for bots' votes and for people's.

The lab compares clue strategies by having votes cast on their clues. A field that ends in
`_interval` is the 95% interval of the one before it, and one that ends in `_p` is a p-value.
"""

from typing import TypedDict

from halfsaid.intervals import Interval


class FoundFigures(TypedDict):
    """The share of voters who found the card, and of tables where none, some (split) or all did."""

    found_share: float
    found_share_interval: Interval
    none_rate: float
    none_rate_interval: Interval
    split_rate: float
    split_rate_interval: Interval
    all_rate: float
    all_rate_interval: Interval


class Correlated(TypedDict):
    correlation: float | None
    correlation_interval: Interval


class PairedShares(TypedDict):
    """The `first` strategy's found share minus the `second`'s, on the hands that both played."""

    first: str
    second: str
    hands: int
    found_share: float
    found_share_interval: Interval
    found_share_p: float | None
