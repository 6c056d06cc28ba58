"""Each family of games, registered once for the terminal."""

from typing import Any

from halfsaid.cli.terminal.dibs import DibsSeat
from halfsaid.cli.terminal.dixit import DixitSeat
from halfsaid.cli.terminal.seat import Seat
from halfsaid.engine import Rules

_SEATS: dict[str, type[Seat[Any, Any, Any]]] = {"pictures": DixitSeat, "categories": DibsSeat}


def seat_for(rules: Rules) -> type[Seat[Any, Any, Any]]:
    return _SEATS[rules.kind.played_with]
