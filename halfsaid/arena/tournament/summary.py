"""The fields of a tournament's summary.json. docs/tournaments.md says what they mean."""

from typing import TypedDict

from halfsaid.engine.record import StoredSetup
from halfsaid.engine.rules import StoredRules
from halfsaid.intervals import Interval


class Settings(TypedDict):
    rules: StoredRules
    bots: list[str]
    seed: int
    setup: StoredSetup
    sources: list[str]
    fingerprint: str
    # For each user's bot, the SHA-256 of each of its files.
    strategies: dict[str, dict[str, str]]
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
    # By source, each beside its interval.
    points: dict[str, float | Interval]


class HeadToHead(TypedDict):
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
    fair_share: float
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
    bot: str
    moves: int
    replies: int
    unusable: int
    moves_at_random: int
    without_reasoning: int


class Summary(Standings):
    format: int
    game: str
    players: int
    games_asked: int
    failed_deals: int
    failures: list[FailureCount]
    models: list[ModelReplies]
    confidence: float
    caveat: str
    sources: list[str]
    settings: Settings
