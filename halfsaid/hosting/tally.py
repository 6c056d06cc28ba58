"""Adds up who has won what over the finished games of a table."""

from collections.abc import Sequence
from typing import NamedTuple

from halfsaid.engine import Outcome
from halfsaid.hosting.characters import Character
from halfsaid.hosting.seating import Seating


class TallyRow(NamedTuple):
    name: str
    animal: str
    # Where they sit now, or None if they have gone.
    seat: int | None
    is_bot: bool
    games: int = 0
    # A shared win counts, unless everyone shares it.
    wins: int = 0
    points: int = 0


def tally(results: Sequence[tuple[Seating, Outcome]], now: Seating) -> list[TallyRow]:
    """A row for each person at the table, and for whoever has finished a game. The best is first.

    A person keeps their row under a new name, and under their old name on a new device.
    """
    occupants = [each for seating, _ in results for each in seating.seats] + list(now.seats)
    latest = {each.digest: each.character for each in occupants if each.character}
    seats = {_who(now, seat): seat for seat in range(len(now.seats))}
    rows: dict[tuple[str, bool], TallyRow] = {}

    def row_of(character: Character, *, is_bot: bool) -> TallyRow:
        who = character.name, is_bot
        return rows.setdefault(who, TallyRow(*character, seats.get(who), is_bot))

    for occupant in now.seats:
        if occupant.character:
            row_of(occupant.character, is_bot=False)
    for seating, outcome in results:
        for seat, occupant in enumerate(seating.seats):
            is_bot = not occupant.character
            character = seating.characters[seat] if is_bot else latest[occupant.digest]
            row = row_of(character, is_bot=is_bot)
            rows[row.name, is_bot] = row._replace(
                games=row.games + 1,
                wins=row.wins + (seat in outcome.winners and not all(outcome.won)),
                points=row.points + outcome.scores[seat],
            )
    return sorted(rows.values(), key=lambda row: (-row.wins, -row.points))


def _who(seating: Seating, seat: int) -> tuple[str, bool]:
    return seating.characters[seat].name, not seating.seats[seat].character
