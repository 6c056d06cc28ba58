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


class FoundFigures(TypedDict):
    found_share: float
    found_share_interval: Interval
    none_rate: float
    none_rate_interval: Interval
    split_rate: float
    split_rate_interval: Interval
    all_rate: float
    all_rate_interval: Interval


class SelfJudged(FoundFigures):
    points: float
    points_interval: Interval
    gap: float
    gap_interval: Interval


class StrategyFigures(FoundFigures):
    name: str
    failures: int
    clues: int
    on_target: float
    on_target_interval: Interval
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
    unknown_share: float
    advantages: list[str]
    calibration: Calibration
    self_judged: SelfJudged


class ByChance(TypedDict):
    on_target: float
    found_share: float
    none_rate: float
    split_rate: float
    all_rate: float
    points: float


class TargetBand(TypedDict):
    low: float
    high: float


class PairedDifference(TypedDict):
    first: str
    second: str
    hands: int
    on_target: float
    on_target_interval: Interval
    on_target_p: float | None
    found_share: float
    found_share_interval: Interval
    found_share_p: float | None
    split_rate: float
    split_rate_interval: Interval
    split_rate_p: float | None
    points: float
    points_interval: Interval
    points_p: float | None


class SideBySide(TypedDict):
    """People and the panel, at the same tables."""

    rounds: int
    people: FoundFigures
    panel: FoundFigures
    chance: float
    difference: float
    difference_interval: Interval
    correlation: float | None
    correlation_interval: Interval


class SideBySideFor(SideBySide):
    name: str


class Agreement(SideBySide):
    # None, some and all, had the same voters only guessed.
    guessing: FoundFigures
    clues_in_panel_memory: int
    by_strategy: list[SideBySideFor]


class ClueFile(TypedDict):
    """What became of the rows that make a strategy. Some may be told more than once."""

    name: str
    file: str
    rows: int
    unused: int


class StrategyFailures(TypedDict):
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
    guesser: str | None


class LabSettings(TypedDict):
    rules: dict[str, Any]
    clues: int
    tables: int
    baseline: str | None
    seed: int
    rounds: str | None
    time_limit: float
    strategy_files: dict[str, dict[str, str]]


class LabSummary(TypedDict):
    format: int
    strategies: list[StrategyFigures]
    ranking: list[str]
    target: TargetBand
    chance: ByChance
    differences: list[PairedDifference]
    people: Agreement | None
    people_caution: str | None
    hands: int
    hands_left_out: int
    clue_files: list[ClueFile]
    failures: list[StrategyFailures]
    storyteller: Sources
    panel: PanelSources
    settings: LabSettings
    versions: dict[str, str]
