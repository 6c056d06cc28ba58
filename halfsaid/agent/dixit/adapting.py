"""How a storytelling bot gets to know the people at its table, and grows plainer or subtler.

Its *aim* is the share of simulated voters that it wants to find its card. The *findings* are the
shares of people who did find it, in past rounds. The aim moves so that about half of them do.
"""

from collections.abc import Sequence

from halfsaid.models import tuning

# These are the names of the bots that adapt.
ADAPTING = ("normal", "hard")


def aim_after(findings: Sequence[float]) -> float:
    """The aim after these findings, oldest first. Each moves it by a step, and the steps shrink."""
    aim = tuning.AIM
    for rounds, found in enumerate(findings):
        step = tuning.FIRST_STEP / (1 + rounds / tuning.ROUNDS_TO_HALVE_STEP)
        aim += max(step, tuning.LAST_STEP) * (0.5 - found)
        aim = min(max(aim, tuning.SUBTLEST_AIM), tuning.PLAINEST_AIM)
    return aim


class Adaptation:
    """Holds the findings for one game, so that all its bots see the latest."""

    def __init__(self) -> None:
        self._findings: Sequence[float] = ()

    def replace(self, findings: Sequence[float]) -> None:
        self._findings = findings

    def aim(self) -> float:
        return aim_after(self._findings)
