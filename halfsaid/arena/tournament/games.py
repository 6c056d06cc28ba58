"""Plays a tournament's games in a worker process: from a game's number to its result.

The schedule gives each game's bots and seeds, and the kit is the loaded cards and models. The games
of one deal have the same shuffle, with the bots moved round.
"""

import functools
import json
import random
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from halfsaid.agent.kit import Kit
from halfsaid.arena.failures import TIME_LIMIT
from halfsaid.arena.isolation.call_tracking import UserCode
from halfsaid.arena.isolation.file_watch import FilesUsed, FileWatch
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.user_bots import UserBot
from halfsaid.cards.round_rows import rows_of_reveals
from halfsaid.engine import Actor, Bot, DixitView, Match, Reasoned
from halfsaid.engine.game import REFEREE
from halfsaid.files.spreadsheets import csv_line
from halfsaid.seeds import derive_seed

# These are the choices of --keep-records. A record is a game's every move, for replaying it.
KEEPING = ("none", "sample", "all")
# With `sample`, the records of this many games are kept.
_SAMPLE = 100
_json = json.JSONEncoder(separators=(",", ":")).encode


class GameResult(NamedTuple):
    """A finished game as it is stored: JSON, with an entry for each seat."""

    game: int
    # Each seat's bot, as an index into the schedule's names.
    bots: str
    scores: str
    won: str
    points: str
    record: bytes | None
    # The game's lines of rounds.csv. Like the record, they are compressed with zlib.
    rounds: bytes | None
    # The data files that users' bots opened for it.
    files: FilesUsed


@dataclass
class GameRunner:
    """All that a worker needs. It is sent pickled, and needs no deck or cache on disk."""

    kit: Kit
    schedule: Schedule
    user_bots: dict[str, UserBot]
    keep_records: str
    keep_rounds: bool = False
    time_limit: float = TIME_LIMIT
    # On a cluster, a folder of the worker's own for the users' code.
    unpack_in: Path | None = None

    # Set in a worker, once users' code is loaded.
    _watch: FileWatch | None = field(default=None, init=False)

    @functools.cached_property
    def _user_code(self) -> dict[str, UserCode]:
        """Loads the users' code, once in each process."""
        if self.unpack_in:
            for bot in self.user_bots.values():
                bot.unpacked(Path(tempfile.mkdtemp(dir=self.unpack_in))).load()
        elif self.user_bots:
            self._watch = FileWatch({name: bot.target for name, bot in self.user_bots.items()})
            for name, bot in self.user_bots.items():
                with self._watch.loading(name):
                    bot.load()
        return {name: UserCode(name) for name in self.user_bots}

    def play(self, game: int) -> Match:
        kit, schedule, rules = self.kit, self.schedule, self.schedule.rules
        seating, user_code = schedule.seating(game), self._user_code
        deal = game // schedule.rotations
        match = Match(rules, kit.cards, derive_seed(schedule.seed, "deal", deal))
        match.record.about |= {
            "names": [name for name, _ in seating],
            "sources": list(kit.sources),
            "game": game,
            "deal": deal,
        }
        if user_code:
            # The global generators are seeded for users' code that ignores the one it is handed.
            random.seed(seed := derive_seed(schedule.seed, "game", game))
            np.random.seed(seed % 2**32)
        # Officials are actors without a seat, such as the Dibs referee.
        bots: dict[Actor, Bot] = dict(kit.officials(rules))
        # Inside a `UserCode` block, a user's bot is timed and is blamed for any error.
        watched: dict[Actor, UserCode] = {}
        for seat, (name, seed) in enumerate(seating):
            if name in user_code:
                with watched.setdefault(seat, user_code[name]):
                    bots[seat] = kit.bot(name, rules, seed)
            else:
                bots[seat] = kit.bot(name, rules, seed)
        referee_votes = schedule.referee_votes
        while due := match.due():
            actor = due[0]
            if referee_votes and match.view(actor).phase == "ballot":
                match.step(actor, bots[REFEREE])
            elif actor in watched:
                with watched[actor]:
                    _step_users_bot(match, actor, bots[actor])
            else:
                match.step(actor, bots[actor])
        return match

    def results(self, games: Sequence[int]) -> list[GameResult]:
        return [self._result(game) for game in games]

    def _result(self, game: int) -> GameResult:
        match, record = self.play(game), None
        outcome, about = match.outcome(), match.record.about
        assert outcome
        is_wanted = self.keep_records == "all" or (self.keep_records == "sample" and game < _SAMPLE)
        # A model's moves cannot be had again from the seed.
        if is_wanted or any(name in about["names"] for name in self.schedule.models):
            record = zlib.compress(match.record.dumps().encode())
        bots = [self.schedule.names.index(name) for name in about["names"]]
        return GameResult(
            game=game,
            bots=_json(bots),
            scores=_json(outcome.scores),
            won=_json(outcome.won),
            points=_json(dict(outcome.points)),
            record=record,
            rounds=packed_rounds(match) if self.keep_rounds else None,
            files=self._watch.take() if self._watch else {},
        )


def packed_rounds(match: Match) -> bytes:
    view, about = match.view(0), match.record.about
    assert isinstance(view, DixitView)
    rows = rows_of_reveals(match.rules, view.history, about["names"], about["game"])
    return zlib.compress("".join(map(csv_line, rows)).encode())


def _step_users_bot(match: Match, actor: Actor, bot: Bot) -> None:
    answer: Any = bot.act(match.view(actor))
    move, note = answer if type(answer) is Reasoned else (answer, None)
    # The note is copied through JSON now, so that one that cannot be saved is its bot's failure.
    match.apply(actor, move, note if note is None else json.loads(_json(note)))
