"""The rewards that a learning agent can be trained on: points, a lead in points, or the win.

Each function gives what every seat has earned so far. A step's reward is the change in that.
"""

from collections.abc import Callable, Sequence

from halfsaid.engine import Outcome, View

Earnings = Callable[[View, Outcome | None], Sequence[float]]


def _points(view: View, outcome: Outcome | None) -> Sequence[float]:
    return view.scores


def _lead(view: View, outcome: Outcome | None) -> Sequence[float]:
    """Each seat's score minus the mean score of the other sides. A side is a player or a team."""
    sides = [view.scores[side[0]] for side in view.rules.sides]
    return [own - (sum(sides) - own) / (len(sides) - 1) for own in view.scores]


def _win(view: View, outcome: Outcome | None) -> Sequence[float]:
    return outcome.won if outcome else (0,) * view.rules.players


REWARDS: dict[str, Earnings] = {"points": _points, "lead": _lead, "win": _win}
