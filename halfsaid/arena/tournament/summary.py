"""The fields of a tournament's summary.json. docs/tournaments.md says what they mean.

A deal is one shuffle, played several times with the bots moved round. A field that ends in
`_interval` is the 95% interval of the one before it.
"""

from typing import Literal, TypedDict

from halfsaid.engine.record import StoredSetup
from halfsaid.engine.rules import StoredRules
from halfsaid.intervals import Interval

Verdict = Literal["better", "worse", "same", "undecided"]


class Settings(TypedDict):
    rules: StoredRules
    bots: list[str]
    seed: int
    setup: StoredSetup
    sources: list[str]
    # A hash of the cards and models, which must be the same when a run is resumed.
    fingerprint: str
    # For each user's bot, the SHA-256 of each of its files: its code, and the data that it reads.
    strategies: dict[str, dict[str, str]]
    # For each user's bot, the files that it writes itself, which are free to change.
    written_files: dict[str, list[str]]
    versions: dict[str, str]


class BotFigures(TypedDict):
    name: str
    played: int
    deals: int
    win_rate: float | None
    win_rate_interval: Interval
    mean_score: float | None
    mean_score_interval: Interval
    rating: float | None
    rating_interval: Interval
    best_win_rate: float
    # The mean points from each source, such as telling or finding, each beside its interval.
    points: dict[str, float | Interval]


class HeadToHead(TypedDict):
    """How often `bot` finished ahead of `against`, and its mean lead in points."""

    bot: str
    against: str
    met: int
    ahead: float
    ahead_interval: Interval
    lead: float
    lead_interval: Interval


class Standings(TypedDict):
    games: int
    deals: int
    # The win rate that every bot would have if all were equally good.
    fair_share: float
    # The bot whose rating is fixed at 1500. With none, the bots' average is.
    rating_anchor: str | None
    bots: list[BotFigures]
    point_sources: list[str]
    head_to_head: list[HeadToHead]


class FailureCount(TypedDict):
    bot: str
    kind: str
    count: int
    first_game: int
    message: str


class ModelReplies(TypedDict):
    """The totals for a bot that is a language or vision model."""

    bot: str
    moves: int
    replies: int
    unusable: int
    moves_at_random: int
    without_reasoning: int


class Decision(TypedDict):
    """What the verdict of --until-decided rests on. The interval allows for the stopping."""

    bot: str
    against: str
    # Bots within so many rating points are the same.
    margin: float
    ahead: float | None
    ahead_interval: Interval


class Summary(Standings):
    format: int
    game: str
    players: int
    games_asked: int
    verdict: Verdict | None
    decision: Decision | None
    failed_deals: int
    failures: list[FailureCount]
    models: list[ModelReplies]
    confidence: float
    caveat: str
    sources: list[str]
    settings: Settings
