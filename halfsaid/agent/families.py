"""Finds and loads the *kit* of a game: the cards and models that its bots play with.

There is a class of kit for each *family* of games: one for the picture games, and one for Dibs.
"""

from collections.abc import Sequence

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.engine.families import Family
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.progress import SILENT, Progress


def kit_class(rules: Rules) -> type[Kit]:
    return _kit_class(rules.kind.family)


def _kit_class(family: Family) -> type[Kit]:
    """Each class is imported on demand, so that a game does not pay for the other family."""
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
    """With `at_once`, the kit may start without some models, and take them up later."""
    return kit_class(rules)(setup or Setup(), progress, rules, at_once=at_once)


def check_table(
    rules: Rules, setup: Setup, bots: Sequence[str] | None, progress: Progress = SILENT
) -> None:
    """Refuse whatever is plainly wrong with a person's game, before any model is loaded."""
    if bots and len(bots) >= rules.players:
        raise HalfsaidError(
            Message(
                "play.too_many_bots",
                count=len(bots),
                players=rules.players,
                seats=rules.players - 1,
            )
        )
    # The browser's page can start any game, so every family's files are checked.
    for family in Family:
        _kit_class(family).read_files(setup, progress)
    kit_class(rules).check_table(rules, setup, bots or ())
