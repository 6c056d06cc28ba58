"""Which kit a game needs."""

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.progress import SILENT, Progress


def load_kit(rules: Rules, setup: Setup | None = None, progress: Progress = SILENT) -> Kit:
    """A deck that is too small for the table is refused before any model is loaded."""
    if rules.kind.played_with == "categories":
        from halfsaid.agent.dibs.kit import DibsKit

        return DibsKit(setup or Setup(), progress)
    from halfsaid.agent.dixit.kit import DixitKit

    return DixitKit(setup or Setup(), progress, rules)
