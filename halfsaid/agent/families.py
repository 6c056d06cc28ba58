"""Each family of games, registered once with the kit that seats its bots."""

import pkgutil
from collections.abc import Sequence

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.progress import SILENT, Progress

# By name, so that a game does not wait for another family's imports.
_KITS = {
    "pictures": "halfsaid.agent.dixit.kit:DixitKit",
    "categories": "halfsaid.agent.dibs.kit:DibsKit",
}


def kit_class(rules: Rules) -> type[Kit]:
    found: type[Kit] = pkgutil.resolve_name(_KITS[rules.kind.played_with])
    return found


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
    for name in _KITS.values():
        pkgutil.resolve_name(name).read_files(setup, progress)
    kit_class(rules).check_table(rules, setup, bots or ())
