"""What a board is worth to a team, and what each call would add."""

from collections.abc import Sequence

import numpy as np

from halfsaid.engine import Space
from halfsaid.engine.dibs_view import LINES
from halfsaid.models.arrays import Floats

# A line is worth the product of its three spaces' worths to the team that might make it.
_THEIR_LOCK, _THEIR_TOKEN, _EMPTY, _TOKEN, _LOCK = 0.0, 0.7, 1.0, 2.6, 7.0
_WIN = 1500.0
_LINES = np.array(LINES)
_MEMBERS = np.array([[at in line for at in range(16)] for line in LINES], float)
_THROUGH = [
    [tuple(other for other in line if other != at) for line in LINES if at in line]
    for at in range(16)
]


def _worth(space: Space, team: int) -> float:
    if space.team is None:
        return _EMPTY
    if space.team == team:
        return _LOCK if space.locked else _TOKEN
    return _THEIR_LOCK if space.locked else _THEIR_TOKEN


def gains(board: Sequence[Space], team: int, blocking: float) -> Floats:
    """For each space, what a call that counts adds to our lines and takes from theirs."""
    ours = [_worth(space, team) for space in board]
    theirs = [_worth(space, 1 - team) for space in board]
    gained = np.zeros(len(board))
    for at, space in enumerate(board):
        if space.category and not space.locked:
            us, them = (_LOCK, _THEIR_LOCK) if space.team == team else (_TOKEN, _THEIR_TOKEN)
            built = (us - ours[at]) * sum(ours[a] * ours[b] for a, b in _THROUGH[at])
            spoilt = (theirs[at] - them) * sum(theirs[a] * theirs[b] for a, b in _THROUGH[at])
            # The 1 keeps a space on dead lines worth having: most locks wins a blocked game.
            gained[at] = 1 + built + blocking * spoilt
    return gained


def _wins(board: Sequence[Space], team: int, stands: Floats) -> Floats:
    """For each line, the chance of locking what is left of it this turn."""
    held = np.array([space.team == team for space in board])
    locked = np.array([space.locked for space in board])
    chances: Floats = (np.where(locked, 1.0, stands) * held)[..., _LINES].prod(-1)
    return chances


def turn_worths(board: Sequence[Space], team: int, blocking: float, stands: Floats) -> Floats:
    """For each thing, given the chance that its call on each space would stand."""
    # Squared, since a call that falls also ends the turn.
    worths: Floats = stands**2 @ gains(board, team, blocking)
    worths += _WIN * _wins(board, team, stands).max(-1)
    return worths


def call_order(board: Sequence[Space], team: int, blocking: float, stands: Floats) -> list[int]:
    """By gain for risk, which is the best order when the first failure ends the turn."""
    gained = gains(board, team, blocking) + _WIN * _wins(board, team, stands) @ _MEMBERS
    merit = gained * stands / (1.01 - stands)
    return [
        int(at)
        for at in np.argsort(-merit, kind="stable")
        if board[at].category and not board[at].locked
    ]


def would_win(board: Sequence[Space], team: int, at: int) -> bool:
    """Whether a call on this space, if it counts, makes a line."""
    ours = [space.locked and space.team == team for space in board]
    return board[at].team == team and any(ours[a] and ours[b] for a, b in _THROUGH[at])


def best_removal(board: Sequence[Space], team: int, spaces: Sequence[int]) -> int:
    """Of `team`'s tokens, the one whose loss hurts its lines most."""
    worths = [_worth(space, team) for space in board]
    return max(spaces, key=lambda at: sum(worths[a] * worths[b] for a, b in _THROUGH[at]))
