"""The files of a tournament. All are derived from its store, and hold no times or dates."""

import codecs
import csv
import json
from collections import Counter
from pathlib import Path
from typing import Any

from halfsaid.arena.report import render
from halfsaid.arena.schedule import Schedule
from halfsaid.arena.scorer import Scorer
from halfsaid.arena.settings import Settings, schedule_of
from halfsaid.arena.store import Store
from halfsaid.cards.text import printable_lines
from halfsaid.engine import Rules
from halfsaid.home import replacing, write_atomically
from halfsaid.intervals import CONFIDENCE

FAILURES = "failures.log"
FILES = ("games.csv", "summary.json", "report.html", FAILURES)
_FORMAT = 1
_CAVEAT = (
    "Bots judged bots. The built-in bots share one model of the cards, so these figures say what "
    "works on such bots, and not what works on people."
)
NO_TELLING = (
    "In Party the clue comes before the hand is seen, so no clue strategy is called: they all play "
    "as balanced does."
)


def write_all(
    folder: Path, store: Store, scorer: Scorer, settings: Settings, games: int
) -> dict[str, Any]:
    schedule = schedule_of(settings)
    standings = scorer.standings(schedule)
    _write_games(folder / "games.csv", store, schedule)
    failures = _write_failures(folder / FAILURES, store, schedule)
    summary = {
        "format": _FORMAT,
        "game": schedule.rules.game,
        "players": schedule.rules.players,
        "games_asked": games,
        **standings.result(),
        "failed_deals": sum(failure["count"] for failure in failures),
        "failures": failures,
        "confidence": CONFIDENCE,
        "caveat": f"{NO_TELLING} {_CAVEAT}" if schedule.rules.kind.with_crowd else _CAVEAT,
        "sources": settings["sources"],
        "settings": settings,
    }
    write_atomically(folder / "summary.json", (json.dumps(summary, indent=2) + "\n").encode())
    write_atomically(folder / "report.html", _report(summary, schedule).encode(errors="replace"))
    return summary


def about_win_rates(summary: dict[str, Any]) -> str:
    sides = round(1 / summary["fair_share"])
    side = "seat" if sides == summary["players"] else "team"
    several = [bot for bot in summary["bots"] if bot["best_win_rate"] < 1]
    limits = [f"{bot['name']} cannot pass {bot['best_win_rate']:.1%}" for bot in several]
    return f"A win rate is for each {side} played, and the fair share is 1 in {sides}." + (
        f" Holding several {side}s, {'; '.join(limits)}." if limits else ""
    )


def _write_games(path: Path, store: Store, schedule: Schedule) -> None:
    # A spreadsheet would take such a name for a formula.
    names = ["'" * name.startswith(tuple("=+-@")) + name for name in schedule.names]
    with replacing(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
        writer.writerow(("game", "seat", "bot", "score", "won"))
        for games, bots, scores, shares, _ in store.counted(schedule.rotations):
            writer.writerows(
                (game, seat, names[bot], score, won if won % 1 else int(won))
                for game, *seats in zip(games, bots, scores, shares, strict=True)
                for seat, (bot, score, won) in enumerate(zip(*seats, strict=True))
            )


def _write_failures(path: Path, store: Store, schedule: Schedule) -> list[dict[str, Any]]:
    """Returns them counted by bot and kind."""
    counts: Counter[tuple[str, str]] = Counter()
    firsts: dict[tuple[str, str], dict[str, Any]] = {}
    entries = []
    for game, failure in store.failures():
        counts[failure.name, failure.kind] += 1
        first = {"first_game": game, "message": failure.message}
        firsts.setdefault((failure.name, failure.kind), first)
        deal = game // schedule.rotations
        entries.append(f"Game {game} (deal {deal}): {failure}\n{failure.traceback}\n")
    if entries:
        write_atomically(path, printable_lines("".join(entries)).encode())
    else:
        path.unlink(missing_ok=True)
    return [
        {"bot": name, "kind": kind, "count": counts[name, kind]} | first
        for (name, kind), first in firsts.items()
    ]


def _report(summary: dict[str, Any], schedule: Schedule) -> str:
    rules = schedule.rules
    usual = Rules(rules.game, rules.players).to_json()
    names = [bot["name"] for bot in summary["bots"]]
    met = {(pair["bot"], pair["against"]): pair for pair in summary["head_to_head"]}

    def spread(figures: dict[str, Any], name: str) -> tuple[Any, ...]:
        return figures[name], *(figures[f"{name}_interval"] or (None, None))

    def grid(name: str) -> list[list[tuple[Any, ...] | None]]:
        return [[spread(met[a, b], name) if (a, b) in met else None for b in names] for a in names]

    return render(
        "tournament.html",
        **summary,
        rules=rules,
        about_win_rates=about_win_rates(summary),
        variants={name: value for name, value in rules.to_json().items() if value != usual[name]},
        names=names,
        spread=spread,
        grid=grid,
        series=lambda name: [(bot["name"], *spread(bot, name)) for bot in summary["bots"]],
        splits=[
            (bot["name"], [bot["points"][source] or 0 for source in summary["point_sources"]])
            for bot in summary["bots"]
        ],
    )
