"""Finds the `Seat` that draws a game in the terminal and asks for the person's moves."""

from halfsaid.cli.terminal.seat import Seat
from halfsaid.engine.families import Family


def seat_class(family: Family) -> type[Seat]:
    """Imported when asked for, since each brings its family's models."""
    match family:
        case Family.DIXIT:
            from halfsaid.cli.terminal.dixit import DixitSeat

            return DixitSeat
        case Family.DIBS:
            from halfsaid.cli.terminal.dibs import DibsSeat

            return DibsSeat
