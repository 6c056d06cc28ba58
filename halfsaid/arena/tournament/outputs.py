"""Writes a tournament's files: games.csv, summary.json, report.html and the rest.

All are derived from its database, and hold no times or dates. A deal is one shuffle of the cards,
which is played several times with the bots moved round.
"""

from pathlib import Path

from halfsaid.arena.failures import FAILURE_LOG, Failure, write_failure_log
from halfsaid.arena.report import REPORT, SUMMARY, write_report
from halfsaid.arena.tournament import wording
from halfsaid.arena.tournament.database import Database
from halfsaid.arena.tournament.duel import Duel
from halfsaid.arena.tournament.model_replies import write_reasons
from halfsaid.arena.tournament.rounds_csv import write_rounds
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.tournament.summary import FailureCount, Settings, Summary
from halfsaid.engine import Rules
from halfsaid.files.folders import changing
from halfsaid.files.private_paths import without_folders
from halfsaid.files.spreadsheets import csv_line, write_lines
from halfsaid.intervals import CONFIDENCE

FILES = ("games.csv", SUMMARY, REPORT, FAILURE_LOG)
# This is the version of summary.json's layout.
_FORMAT = 1
_TEMPLATE = "tournament.html"
_CAVEAT = (
    "Bots judged bots. The built-in bots share one model of the cards, so these figures say what "
    "works on such bots, and not what works on people."
)
NO_TELLING = (
    "In Party the clue comes before the hand is seen, so no clue strategy is called: they all play "
    "as balanced does."
)
REFEREE_VOTES = (
    "At this odd table the referee casts the ballots, so that the larger team cannot win by "
    "outvoting the smaller."
)
_UNEVEN_VOTES = "At this odd table the larger team could win every vote, which flatters a partisan."


def write_all(database: Database, games: int, duel: Duel | None) -> Summary:
    """Writes the files in a draft folder, and then moves them into place together."""
    if duel:
        # This leaves out any games that were played after the deciding one.
        duel.is_decided()
    with changing(database.folder, outdated=[FAILURE_LOG]) as draft:
        return _write_in(draft, database, games, duel)


def _write_in(folder: Path, database: Database, games: int, duel: Duel | None) -> Summary:
    # It is imported here, since it is slow to import and play should not wait for it.
    from halfsaid.arena.tournament.standings.figures import standings

    settings, schedule = database.settings(), database.schedule
    settings["setup"] = without_folders(settings["setup"])
    settings["sources"] = without_folders(settings["sources"])
    _write_games(database, folder)
    if database.keeps_rounds():
        write_rounds(database, folder)
    models = write_reasons(database, folder)
    failures = database.failures()
    places = ((f"Game {game} (deal {game // schedule.rotations})", why) for game, why in failures)
    write_failure_log(folder, places)
    summary: Summary = {
        "format": _FORMAT,
        "game": schedule.rules.game,
        "players": schedule.rules.players,
        "games_asked": games,
        "verdict": duel.verdict if duel else None,
        "decision": duel.decision() if duel else None,
        **standings(database),
        "failed_deals": len(failures),
        "failures": _count_by_bot_and_kind(failures),
        "models": models,
        "confidence": CONFIDENCE,
        "caveat": _caveat(schedule, settings),
        "sources": settings["sources"],
        "settings": settings,
    }
    _write_report(folder, summary, schedule.rules)
    return summary


def _caveat(schedule: Schedule, settings: Settings) -> str:
    if schedule.rules.kind.with_crowd:
        return f"{NO_TELLING} {_CAVEAT}"
    if schedule.referee_votes:
        is_from_before = settings["versions"]["halfsaid"] in ("0.1.0", "0.2.0")
        return f"{_UNEVEN_VOTES if is_from_before else REFEREE_VOTES} {_CAVEAT}"
    return _CAVEAT


def _write_games(database: Database, folder: Path) -> None:
    # Each name is quoted for CSV once, so that the many rows can be plain f-strings.
    names = [csv_line([name]).removesuffix("\n") for name in database.schedule.names]
    lines = (
        "".join(
            f"{game},{seat},{names[bot]},{score},{won if won % 1 else int(won)}\n"
            for game, *seats in zip(games, bots, scores, shares, strict=True)
            for seat, (bot, score, won) in enumerate(zip(*seats, strict=True))
        ).encode()
        for games, bots, scores, shares, _ in database.counted()
    )
    write_lines(folder / "games.csv", ("game", "seat", "bot", "score", "won"), lines)


def _count_by_bot_and_kind(failures: list[tuple[int, Failure]]) -> list[FailureCount]:
    counts: dict[tuple[str, str], FailureCount] = {}
    for game, (bot, kind, message, _) in failures:
        first = FailureCount(bot=bot, kind=kind, count=0, first_game=game, message=message)
        counts.setdefault((bot, kind), first)["count"] += 1
    return list(counts.values())


def _write_report(folder: Path, summary: Summary, rules: Rules) -> None:
    usual = Rules(rules.game, rules.players).to_json()
    write_report(
        folder,
        summary,
        _TEMPLATE,
        rules=rules,
        about_win_rates=wording.about_win_rates(summary),
        about_ratings=wording.about_ratings(summary),
        about_verdict=wording.about_verdict(summary),
        variants={name: value for name, value in rules.to_json().items() if value != usual[name]},
        pairs={(pair["bot"], pair["against"]): pair for pair in summary["head_to_head"]},
        splits=[
            (bot["name"], [bot["points"][source] or 0 for source in summary["point_sources"]])
            for bot in summary["bots"]
        ],
    )
