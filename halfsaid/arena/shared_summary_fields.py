"""The fields that the lab gives for its panel, and ballots for people."""

from typing import TypedDict

from halfsaid.intervals import Interval


class FoundFigures(TypedDict):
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
    first: str
    second: str
    hands: int
    found_share: float
    found_share_interval: Interval
    found_share_p: float | None
