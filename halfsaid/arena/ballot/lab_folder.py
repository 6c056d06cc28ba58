"""Reads the folder that `halfsaid lab` wrote, so that people can vote on its clues.

The lab deals every clue strategy the same numbered hands (deals), and has a panel of bots vote on
each clue. A ballot puts those clues to people. A found share is the share of voters who picked the
storyteller's card.
"""

import json
import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import AliasPath, BaseModel, Field

from halfsaid.arena.ballot.file_names import CLUES
from halfsaid.arena.report import SUMMARY
from halfsaid.cards.deck_locations import Source, settled
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.files.folders import finish_change
from halfsaid.files.spreadsheets import Row, read_spreadsheet
from halfsaid.files.text import read_text

# A spreadsheet may have saved the shares with two decimals.
_ROUNDING = 0.005


class _StrategyFigures(BaseModel):
    found_share: float


class _NeededOfSummary(BaseModel):
    rules: dict[str, object] = Field(validation_alias=AliasPath("settings", "rules"))
    deck: str | list[str | None] | None = Field(
        validation_alias=AliasPath("storyteller", "setup", "deck")
    )
    strategies: list[_StrategyFigures]
    unranked: list[str] = []


class LabClue(NamedTuple):
    """A row of clues.csv: a strategy's clue for one deal, and the cards that lay on the table."""

    strategy: str
    deal: int
    text: str
    table: tuple[str, ...]
    # The storyteller's card, and the share of the lab's bots that found it.
    target: str
    panel_share: float


class LabFolder(NamedTuple):
    path: Path
    summary: Mapping[str, object]
    rules: Rules
    deck: Source
    # Each strategy's found share, as the summary has it.
    found_shares: list[float]
    # The spreadsheets of clues that could play too few of the hands to be ranked.
    unranked: list[str]
    # By strategy and deal, in the order of the file.
    clues: Mapping[tuple[str, int], LabClue]

    @property
    def strategies(self) -> list[str]:
        return list(dict.fromkeys(strategy for strategy, _ in self.clues))

    @property
    def voters(self) -> int:
        """How many vote at a table: one for each player or team but the storyteller's."""
        return len(self.rules.sides) - 1

    @property
    def ruled_out(self) -> int:
        """How many cards a voter laid, and so cannot vote for. In Team the partner lays them."""
        return 0 if self.rules.kind.teams == "pairs" else self.rules.decoys_each


def read_lab(path: Path) -> LabFolder:
    # If a command was killed as it moved new files into the folder, this moves the rest of them.
    finish_change(path)
    if missing := [name for name in (SUMMARY, CLUES) if not (path / name).is_file()]:
        raise HalfsaidError(
            f"{path} is not a folder that `halfsaid lab` wrote: it has no {missing[0]}."
        )
    try:
        summary = json.loads(read_text(path / SUMMARY))
        needed = _NeededOfSummary.model_validate(summary)
        deck = settled(needed.deck)
    except (ValueError, RecursionError):
        raise HalfsaidError(f"{path / SUMMARY} is damaged, or is not the lab's.") from None
    rules = Rules.from_json(needed.rules)
    found_shares = [each.found_share for each in needed.strategies]
    clues: dict[tuple[str, int], LabClue] = {}
    columns = ("clue", "table", "target", "strategy", "deal", "found_share")
    for row in read_spreadsheet(path / CLUES, columns, ("overall_found_share",)):
        clue = _clue(row)
        if clues.setdefault((clue.strategy, clue.deal), clue) is not clue:
            raise row.error(f"{clue.strategy} has a second clue for deal {clue.deal}")
    if not clues:
        raise HalfsaidError(f"{path / CLUES} has a header but no clues.")
    return LabFolder(
        path=path,
        summary=summary,
        rules=rules,
        deck=deck,
        found_shares=found_shares,
        unranked=needed.unranked,
        clues=clues,
    )


def check_one_run(lab: LabFolder) -> None:
    """Refuses a clues.csv that comes from another run than the summary beside it.

    Each strategy's mean found share in the one file must match a share in the other.
    """
    # The summary's shares are read without their names, so both lists are sorted to pair them.
    shares = sorted(
        statistics.fmean(clue.panel_share for clue in lab.clues.values() if clue.strategy == name)
        for name in lab.strategies
    )
    pairs = zip(shares, sorted(lab.found_shares), strict=False)
    if len(shares) != len(lab.found_shares) or any(abs(a - b) > _ROUNDING for a, b in pairs):
        raise HalfsaidError(
            f"{lab.path / CLUES} is not from the run that {SUMMARY} describes. "
            "Put that file back, or run the lab again."
        )


def _clue(row: Row) -> LabClue:
    table, deal = tuple(row.items("table")), whole_number(row, "deal")
    if row["target"] not in table or len(set(table)) != len(table) or len(table) < 4:
        raise row.error("the table needs four or more different cards, with the target among them")
    # `found_share` is of the first table that heard the clue, so the share over all the tables is
    # preferred where the file has it.
    column = "overall_found_share" if row["overall_found_share"] else "found_share"
    if (share := decimal(row[column])) is None or share > 1:
        raise row.error(f"'{column}' is from 0 to 1, not {row[column]!r:.80}")
    return LabClue(
        strategy=row["strategy"],
        deal=deal,
        text=row["clue"],
        table=table,
        target=row["target"],
        panel_share=share,
    )


def decimal(text: str) -> float | None:
    """Reads a number from 0 to under a billion, with a decimal point or comma, or gives None."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if 0 <= number < 1e9 else None


def whole_number(row: Row, column: str) -> int:
    # A comma or point before the last three characters is refused, since "1,000" or "1.000" could
    # mean either one or a thousand.
    number = None if row[column][-4:-3] in (",", ".") else decimal(row[column])
    if number is None or not number.is_integer():
        raise row.error(f"'{column}' is a whole number in plain digits, not {row[column]!r:.80}")
    return int(number)
