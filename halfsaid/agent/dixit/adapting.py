"""How a storyteller gets to know the people at its table, and grows plainer or subtler."""

from collections.abc import Sequence

from halfsaid.models import tuning

# The bots that adapt.
ADAPTING = ("normal", "hard")


def aim_after(findings: Sequence[float]) -> float:
    """The share of a sharp table to tell for, after these shares of the people found the card."""
    aim = tuning.AIM
    for rounds, found in enumerate(findings):
        step = tuning.FIRST_STEP / (1 + rounds / tuning.ROUNDS_TO_HALVE_STEP)
        aim += max(step, tuning.LAST_STEP) * (0.5 - found)
        aim = min(max(aim, tuning.SUBTLEST_AIM), tuning.PLAINEST_AIM)
    return aim


class Adaptation:
    """It belongs to one game, and its bots share it."""

    def __init__(self) -> None:
        self._findings: Sequence[float] = ()

    def replace(self, findings: Sequence[float]) -> None:
        self._findings = findings

    def aim(self) -> float:
        return aim_after(self._findings)
