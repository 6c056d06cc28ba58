"""Tells a repeated request for a rematch from a new one. Only the table's owner may call these.

A "wish" is what the request asks to be different, as text. It is empty for a plain rematch. The
rematch of a solo game has a table of its own.
"""

from dataclasses import replace

from halfsaid.hosting import saved_games
from halfsaid.hosting.seating import SeatingError
from halfsaid.hosting.tables import Table
from halfsaid.languages.message import Message
from halfsaid.web.tables.live_table import LiveTable


def already_started(live: LiveTable, game: str, wish: str) -> str | None:
    """Return the game that answers the request, or None if a new one is to be started."""
    started = live.table.rematches.get(_request(game, wish))
    if not live.has_guests:
        going_on = {each.id for each in saved_games() if each.won is None}
        return started if started in going_on else None
    later = live.games_after(game)
    if started in later:
        return started
    if later and not wish:
        return later[0]
    # A page that is out of date must not take everyone away from the game that they are playing.
    if later and live.seating.has_begun and not live.session.is_over:
        raise SeatingError(Message("table.gone_on"))
    return None


def noted(table: Table, game: str, wish: str, started: str) -> Table:
    return replace(table, rematches=table.rematches | {_request(game, wish): started})


def _request(game: str, wish: str) -> str:
    return f"{game} {wish}"
