"""Writes the lab's clues.csv: a row for each clue, with how the panel of judging bots voted on it.

The commands `guess`, `learn` and `ballot` can read the file.
"""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path

from halfsaid.arena.lab.deals import Trial
from halfsaid.cards.rounds import PANEL
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import read_spreadsheet, write_spreadsheet

_DECIMALS = 4


def write_clues(path: Path, trials: Mapping[str, Sequence[Trial]]) -> None:
    """`trials` has each strategy's judged clues. There must be at least one in all."""
    rows = (_row(strategy, trial) for strategy, some in trials.items() for trial in some)
    first = next(rows)
    cells = (list(row.values()) for row in itertools.chain([first], rows))
    write_spreadsheet(path, header=list(first), rows=cells)


def _row(strategy: str, trial: Trial) -> dict[str, object]:
    """The votes are those of the first table that heard the clue. `overall_*` covers all tables."""
    first = trial.panel
    row: dict[str, object] = {
        "clue": trial.clue,
        "table": ";".join(first.table),
        "target": trial.card,
        "votes": ";".join(map(str, first.votes)),
        "voters": PANEL,
        "strategy": strategy,
        "deal": trial.deal,
        "hand": ";".join(trial.hand),
        "found_share": round(first.share, _DECIMALS),
        "points": first.points,
        "predicted_share": round(trial.predicted_share, _DECIMALS),
        "self_judged_share": round(trial.self_judged.share, _DECIMALS),
        "overall_found_share": round(trial.overall.share, _DECIMALS),
        "overall_points": round(trial.overall.points, _DECIMALS),
        "on_target": int(trial.on_target),
        "suits": int(trial.suits),
    }
    if second := trial.second_judge:
        row["second_found_share"] = round(second.share, _DECIMALS)
        row["second_on_target"] = int(second.on_target)
    return row


def has_peoples_votes(path: Path) -> bool:
    """Whether someone has put people's votes in place of those of the lab's bots, the panel."""
    try:
        rows = read_spreadsheet(path, ("votes",), ("voters",))
    except HalfsaidError:
        return False
    return any(row["votes"] and row["voters"].casefold() != PANEL for row in rows)
