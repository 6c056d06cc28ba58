"""Which kit a game needs."""

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.progress import SILENT, Progress


def load_kit(
    rules: Rules, setup: Setup | None = None, progress: Progress = SILENT, *, at_once: bool = False
) -> Kit:
    """A deck that is too small for the table is refused before any model is loaded.

    `at_once` is for a person's game: the kit may start with less, and improve in `warm_up`.
    """
    if rules.kind.played_with == "categories":
        from halfsaid.agent.dibs.kit import DibsKit

        return DibsKit(setup or Setup(), progress)
    from halfsaid.agent.dixit.kit import DixitKit

    return DixitKit(setup or Setup(), progress, rules, at_once=at_once)
