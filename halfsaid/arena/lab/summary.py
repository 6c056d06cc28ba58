"""The fields of the lab's summary.json. docs/lab.md says what they mean.

The lab has clue strategies tell for the same hands, and a panel of bots vote on each clue. A found
share is the share of voters who picked the storyteller's card. A field that ends in `_interval` is
a 95% interval, and one that ends in `_p` is a p-value.
"""

from typing import TypedDict

from halfsaid.arena.shared_summary_fields import Correlated, FoundFigures, PairedShares
from halfsaid.engine.record import StoredSetup
from halfsaid.engine.rules import StoredRules
from halfsaid.intervals import Interval


class CalibrationBin(TypedDict):
    clues: int
    predicted_share: float
    found_share: float
    found_share_interval: Interval


class Calibration(Correlated):
    """How well the found shares that the storyteller predicted match the panel's."""

    bias: float
    bias_interval: Interval
    error: float
    bins: list[CalibrationBin]


class SelfJudged(FoundFigures):
    """The figures if voters use the storyteller's own model. `gap` is the rise in found share."""

    points: float
    points_interval: Interval
    gap: float
    gap_interval: Interval


class SecondJudged(TypedDict):
    """The second judge's figures. Each gap is the panel's figure less this judge's."""

    on_target: float
    on_target_interval: Interval
    found_share: float
    found_share_interval: Interval
    on_target_gap: float
    on_target_gap_interval: Interval
    found_share_gap: float
    found_share_gap_interval: Interval


class StrategyFigures(FoundFigures):
    name: str
    failures: int
    clues: int
    # How many different pairs of a clue and a card it told.
    different_clues: int
    on_target: float
    on_target_interval: Interval
    suit_rate: float
    suit_rate_interval: Interval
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
    second_judge: SecondJudged | None


class ByChance(TypedDict):
    """The figures if every voter only guessed."""

    on_target: float
    found_share: float
    none_rate: float
    split_rate: float
    all_rate: float
    points: float


class TargetBand(TypedDict):
    """A clue is on target if its found share lies in this range."""

    low: float
    high: float


class PairedDifference(PairedShares):
    """One strategy's figures minus another's, on the hands that both played."""

    on_target: float
    on_target_interval: Interval
    on_target_p: float | None
    split_rate: float
    split_rate_interval: Interval
    split_rate_p: float | None
    points: float
    points_interval: Interval
    points_p: float | None


class SideBySide(Correlated):
    """How people voted in their rounds, beside how the panel votes at the same tables."""

    rounds: int
    people: FoundFigures
    panel: FoundFigures
    chance: float
    difference: float
    difference_interval: Interval


class SideBySideFor(SideBySide):
    name: str


class Agreement(SideBySide):
    # The figures if the same voters had only guessed.
    guessing: FoundFigures
    clues_in_panel_memory: int
    by_strategy: list[SideBySideFor]


class ClueFile(TypedDict):
    """What became of the rows of a strategy read from a file. Some may be told more than once."""

    name: str
    file: str
    rows: int
    unused: int
    # In how many hands a card was swapped for the row's.
    swapped: int
    # The share of the hands that it could have played as they were dealt.
    coverage: float


class StrategyFailures(TypedDict):
    name: str
    count: int
    first: str
    stopped: bool


class Sources(TypedDict):
    """The deck and models by which the storyteller, or the panel, sees the cards."""

    sources: tuple[str, ...]
    setup: StoredSetup
    fingerprint: str


class PanelSources(Sources):
    # What the panel has in common with the storyteller, by name.
    shares: dict[str, str]
    caution: str | None
    guesser: str | None


class SecondJudgeSources(TypedDict):
    sources: list[str]
    # What it still has in common with the panel or the storyteller.
    shares: list[str]


class LabSettings(TypedDict):
    rules: StoredRules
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
    # The tables of clues that could play too few of the hands to be ranked.
    unranked: list[str]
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
    second_judge: SecondJudgeSources | None
    settings: LabSettings
    versions: dict[str, str]
