"""The fields of the lab's summary.json. docs/lab.md says what they mean."""

from typing import Any, TypedDict

from halfsaid.intervals import Fields, Interval


class Calibration(TypedDict):
    bias: float
    bias_interval: Interval
    correlation: float | None
    correlation_interval: Interval
    error: float
    bins: list[Fields]


class StrategyFigures(TypedDict):
    name: str
    failures: int
    clues: int
    found_share: float
    found_share_interval: Interval
    none_rate: float
    none_rate_interval: Interval
    split_rate: float
    split_rate_interval: Interval
    all_rate: float
    all_rate_interval: Interval
    points: float
    points_interval: Interval
    predicted_share: float
    predicted_share_interval: Interval
    repeat_chance: float | None
    repeat_chance_interval: Interval
    words: float
    words_interval: Interval
    characters: float
    characters_interval: Interval
    seconds_per_clue: float | None
    seconds_per_clue_interval: Interval
    variety: float
    bank_share: float
    calibration: Calibration
    self_judged: Fields


class FailureCount(TypedDict):
    name: str
    count: int
    first: str
    stopped: bool


class Sources(TypedDict):
    sources: tuple[str, ...]
    setup: dict[str, Any]
    fingerprint: str


class PanelSources(Sources):
    shares: dict[str, str]
    caution: str | None


class Settings(TypedDict):
    rules: dict[str, Any]
    clues: int
    seed: int
    rounds: str | None
    time_limit: float
    strategy_files: dict[str, dict[str, str]]


class Summary(TypedDict):
    format: int
    strategies: list[StrategyFigures]
    differences: list[dict[str, str | float | Interval]]
    people: dict[str, Any] | None
    people_caution: str | None
    hands: int
    hands_left_out: int
    failures: list[FailureCount]
    storyteller: Sources
    panel: PanelSources
    settings: Settings
    versions: dict[str, str]
