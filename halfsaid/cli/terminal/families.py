"""Finds the `Seat` that draws a game in the terminal and asks for the person's moves.

There is one for each family of games: the picture games, and Ultimate Dibs.
"""

from halfsaid.cli.terminal.seat import Seat
from halfsaid.engine.families import Family


def seat_class(family: Family) -> type[Seat]:
    """Each class is imported only when asked for, since it imports its family's models."""
    match family:
        case Family.DIXIT:
            from halfsaid.cli.terminal.dixit import DixitSeat

            return DixitSeat
        case Family.DIBS:
            from halfsaid.cli.terminal.dibs import DibsSeat

            return DibsSeat
