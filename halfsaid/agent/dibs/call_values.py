"""What a Dibs board is worth to a team, and what each call would add.

A *call* claims that the turn's thing fits the category on one of the 16 spaces. If it stands, the
team puts its *token* there, or may *lock* a token that it has there already. Three locks in a
*line* win. The teams are the even seats and the odd.

`blocking` is the weight of the other team's lines against one's own. `stands` has, for each space,
the chance that a call on it would go unchallenged or win its vote.
"""

import functools
import math
from collections.abc import Sequence

import numpy as np

from halfsaid.engine import DibsView, Space
from halfsaid.engine.dibs_view import LINES
from halfsaid.models.arrays import Floats

# A line is worth the product of its three spaces' worths to the team that might make it.
_THEIR_LOCK = 0.0
_THEIR_TOKEN = 0.7
_EMPTY = 1.0
_TOKEN = 2.6
_LOCK = 7.0
_WIN = 1500.0
# A little above 1, so that even a certain call has some risk to divide by.
_BEYOND_CERTAIN = 1.01
# For each space, the other two spaces of each line through it.
_THROUGH = [
    [tuple(other for other in line if other != at) for line in LINES if at in line]
    for at in range(16)
]


def _worths(board: Sequence[Space], team: int) -> list[float]:
    ours, theirs = (_TOKEN, _LOCK), (_THEIR_TOKEN, _THEIR_LOCK)
    return [
        _EMPTY if holder is None else (ours if holder == team else theirs)[locked]
        for _, holder, locked in board
    ]


def _prospects(worths: Sequence[float], at: int) -> float:
    """What the lines through a space are worth for each unit of its own worth."""
    total = 0.0
    for a, b in _THROUGH[at]:
        total += worths[a] * worths[b]
    return total


def _gains(board: Sequence[Space], team: int, blocking: float, spaces: list[int]) -> list[float]:
    """For each of the spaces, what a call that counts adds to our lines and takes from theirs."""
    ours, theirs = _worths(board, team), _worths(board, 1 - team)
    gains = []
    for at in spaces:
        us, them = (_LOCK, _THEIR_LOCK) if board[at].team == team else (_TOKEN, _THEIR_TOKEN)
        built = (us - ours[at]) * _prospects(ours, at)
        spoilt = (theirs[at] - them) * _prospects(theirs, at)
        # The 1 keeps a space on dead lines worth having: most locks wins a blocked game.
        gains.append(1 + built + blocking * spoilt)
    return gains


def _ways_to_win(board: Sequence[Space], team: int) -> list[list[int]]:
    """For each line that the team's tokens fill, the spaces that it has yet to lock."""
    held = [space.team == team for space in board]
    filled = [(a, b, c) for a, b, c in LINES if held[a] and held[b] and held[c]]
    return [[at for at in line if not board[at].locked] for line in filled]


def turn_worths(view: DibsView, blocking: float, stands: Floats) -> Floats:
    """What naming each thing would be worth. `stands` has a row for each thing."""
    board, team, spaces = view.board, view.representative % 2, view.callable_spaces
    gains = np.zeros(len(board))
    gains[spaces] = _gains(board, team, blocking, spaces)
    # The chance is squared, since a call that falls also ends the turn.
    worths: Floats = stands**2 @ gains
    if ways := _ways_to_win(board, team):
        worths += _WIN * functools.reduce(np.maximum, [stands.take(way, 1).prod(1) for way in ways])
    return worths


def best_call(view: DibsView, blocking: float, stands: Sequence[float], spaces: list[int]) -> int:
    """The space with the most gain for its risk: the best order when a failure ends the turn."""
    if len(spaces) == 1:
        return spaces[0]
    board, team = view.board, view.representative % 2
    winning = [0.0] * len(board)
    for way in _ways_to_win(board, team):
        worth = _WIN * math.prod([stands[at] for at in way])
        for at in way:
            winning[at] += worth
    merits = [
        (gain + winning[at]) * stands[at] / (_BEYOND_CERTAIN - stands[at])
        for at, gain in zip(spaces, _gains(board, team, blocking, spaces), strict=True)
    ]
    return spaces[merits.index(max(merits))]


def would_win(board: Sequence[Space], team: int, at: int) -> bool:
    """Whether a call on this space, if it counts, makes a line."""
    if board[at].team != team:
        return False
    ours = [space.locked and space.team == team for space in board]
    return any(ours[a] and ours[b] for a, b in _THROUGH[at])


def best_removal(board: Sequence[Space], team: int, spaces: Sequence[int]) -> int:
    """Of `team`'s tokens, the one whose loss hurts its lines most."""
    worths = _worths(board, team)
    return max(spaces, key=lambda at: _prospects(worths, at))
