"""Writes reasons.csv, a row for each move by a language or vision model in a tournament."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, cast

from halfsaid.agent.dixit.llm_players.player import ModelNote
from halfsaid.arena.tournament.database import Database
from halfsaid.arena.tournament.summary import ModelReplies
from halfsaid.engine import Confer, Give, Record, Tell, Vote
from halfsaid.files.spreadsheets import write_spreadsheet

FILE = "reasons.csv"


class _Reason(NamedTuple):
    game: int
    round: int
    seat: int
    bot: str
    move: str
    clue: str
    # The cards that it picked, or in Team how well it said that it matches.
    choice: str
    reason: str
    # These count the model's replies for this move, and those of them that could not be used.
    replies: int
    unusable: int
    at_random: int
    why_unusable: str
    without_reasoning: int


def write_reasons(database: Database, folder: Path) -> list[ModelReplies]:
    """Writes the file, if any model played, and returns each model's totals for the summary."""
    if not (models := database.schedule.models):
        return []
    tally = {
        name: ModelReplies(
            bot=name, moves=0, replies=0, unusable=0, moves_at_random=0, without_reasoning=0
        )
        for name in models
    }

    # The totals are kept as the rows are written, so the records are read only once.
    def counted() -> Iterator[_Reason]:
        for record in database.counted_records():
            for row in _reasons(record, models):
                counts = tally[row.bot]
                counts["moves"] += 1
                counts["replies"] += row.replies
                counts["unusable"] += row.unusable
                counts["moves_at_random"] += row.at_random
                counts["without_reasoning"] += row.without_reasoning
                yield row

    write_spreadsheet(folder / FILE, _Reason._fields, counted())
    return list(tally.values())


def _reasons(record: Record, models: tuple[str, ...]) -> Iterator[_Reason]:
    number, clue, names = 0, "", record.about["names"]
    for seat, move, noted in record.entries:
        match move:
            case Tell():
                number, clue, choice = number + 1, move.clue, move.card or ""
            case Give() | Vote():
                choice = ";".join(move.cards)
            case Confer():
                choice = move.strength
            case _:
                continue
        if isinstance(seat, int) and names[seat] in models:
            note = cast(ModelNote, noted)
            yield _Reason(
                game=record.about["game"],
                round=number,
                seat=seat,
                bot=names[seat],
                move=move.to_json()["type"],
                clue=clue,
                choice=choice,
                reason=note["reason"],
                replies=note["replies"],
                unusable=len(note["unusable"]),
                at_random=int(note["at_random"]),
                why_unusable="; ".join(each["why"] for each in note["unusable"]),
                without_reasoning=note.get("without_reasoning", 0),
            )
