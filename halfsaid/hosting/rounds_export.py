"""Writes a finished game as a "rounds file": CSV with a row for each round.

The commands `learn`, `guess` and `lab` read such files to learn from people's play, or to compare
the bots with it.
"""

import dataclasses

from halfsaid.cards.round_rows import COLUMNS, rows_of_record, rows_of_reveals
from halfsaid.engine import Match
from halfsaid.files.private_paths import without_folders
from halfsaid.files.spreadsheets import csv_line, mark_for
from halfsaid.hosting.families import history_of
from halfsaid.hosting.stand_ins import STAND_IN, people_in, steps_missed


def rounds_file(match: Match, game: str) -> str:
    """Return the CSV text. A clue or a vote that a bot gave for a person counts as a bot's."""
    record, reveals = match.record, history_of(match).reveals
    rows = rows_of_record(dataclasses.replace(record, about=without_folders(record.about)), game)
    missed = {seat: steps_missed(record, seat, ("tell", "vote")) for seat in people_in(record)}
    for number, reveal in enumerate(reveals, 1):
        # Each round's row is made again, with those who were present as its people.
        present = tuple(seat for seat in missed if number not in missed[seat])
        rules = dataclasses.replace(match.rules, humans=present)
        teller = [rows[number - 1].strategy or STAND_IN] * rules.players
        (row,) = rows_of_reveals(rules, [reveal], teller, game)
        rows[number - 1] = row._replace(round=number)
    content = "".join(map(csv_line, [COLUMNS, *rows])).encode()
    # `mark_for` gives a byte order mark, where a spreadsheet program would need one.
    return (mark_for(content) + content).decode()
