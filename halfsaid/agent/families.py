"""Finds and loads the kit of a game: the cards and models that its bots are seated from."""

from collections.abc import Sequence

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.engine.families import Family
from halfsaid.errors import HalfsaidError
from halfsaid.progress import SILENT, Progress


def kit_class(rules: Rules) -> type[Kit]:
    return _kit_class(rules.kind.family)


def _kit_class(family: Family) -> type[Kit]:
    """Imported when asked for, so that a game does not pay for the other family's models."""
    match family:
        case Family.DIXIT:
            from halfsaid.agent.dixit.kit import DixitKit

            return DixitKit
        case Family.DIBS:
            from halfsaid.agent.dibs.kit import DibsKit

            return DibsKit


def load_kit(
    rules: Rules, setup: Setup | None = None, progress: Progress = SILENT, *, at_once: bool = False
) -> Kit:
    return kit_class(rules)(setup or Setup(), progress, rules, at_once=at_once)


def check_table(
    rules: Rules, setup: Setup, bots: Sequence[str] | None, progress: Progress = SILENT
) -> None:
    """What can be refused before any model is loaded, for a person's game."""
    if bots and len(bots) >= rules.players:
        raise HalfsaidError(
            f"--bots names {len(bots)} bots, and a table of {rules.players} has seats for "
            f"{rules.players - 1} besides you. Name fewer, or raise --players."
        )
    # The page can start any game.
    for family in Family:
        _kit_class(family).read_files(setup, progress)
    kit_class(rules).check_table(rules, setup, bots or ())
