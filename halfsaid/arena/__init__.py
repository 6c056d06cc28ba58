"""Comparing bots: tournaments of whole games, the lab that judges single clues, and reports."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from halfsaid.arena.tournament.run import run_tournament

__all__ = ["run_tournament"]


def __getattr__(name: str) -> object:
    # It is imported on demand, since every worker process imports this package and never needs it.
    if name == "run_tournament":
        from halfsaid.arena.tournament.run import run_tournament

        return run_tournament
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
