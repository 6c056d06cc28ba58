"""Tournaments, ratings, the clue lab and reports."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from halfsaid.arena.tournament.run import run_tournament

__all__ = ["run_tournament"]


def __getattr__(name: str) -> object:
    # On demand, since every worker imports this package and needs none of that.
    if name == "run_tournament":
        from halfsaid.arena.tournament.run import run_tournament

        return run_tournament
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
