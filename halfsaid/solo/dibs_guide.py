"""What the page and the terminal both tell a person about a game of Dibs."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.agent.kit import Kit
from halfsaid.engine import DibsView, Rules
from halfsaid.solo import saves
from halfsaid.solo.characters import PERSON

# Time to notice a call and reach for a key, and to read each word of it.
_REACTION_SECONDS, _SECONDS_A_WORD, _LONGEST_SECONDS = 1.8, 0.22, 8.0


class Threat(NamedTuple):
    team: int
    # The space whose locking would make the line.
    open: int
    line: tuple[int, ...]


class Guide(NamedTuple):
    # The person's.
    team: int
    # Paragraphs for a newcomer, until the first move of their first game.
    introduction: tuple[str, ...]
    threats: tuple[Threat, ...]
    callable_spaces: list[int]
    removable_spaces: list[int]
    # Whether a lost vote would cost the representative's team a token.
    risks_token: bool
    # What the other team's open call would bring them.
    stake: str
    # Seconds after which a plainly true call may be accepted for the person, unless they object.
    passes_in: float | None


def guide(view: DibsView, kit: Kit | None, names: Sequence[str], *, has_moved: bool) -> Guide:
    """`names` are the seats'. Until the bots are seated, no call passes unasked."""
    assert isinstance(view.seat, int)
    team = view.seat % 2
    is_newcomer = not has_moved and sum(g.game == "dibs" for g in saves.saved_games()) <= 1
    return Guide(
        team,
        _introduction(view, view.seat, names) if is_newcomer and view.due else (),
        tuple(Threat(side, *threat) for side in range(2) for threat in view.threats(side)),
        view.callable_spaces,
        view.removable_spaces,
        view.rules.penalty and bool(view.removable_spaces),
        _stake(view) if view.representative % 2 != team else "",
        _passes_in(view, kit) if isinstance(kit, DibsKit) else None,
    )


def can_tie(players: int) -> bool:
    """Everyone votes, so only an even table can."""
    return players % 2 == 0


def with_early_turn(rules: Rules, seed: int) -> Rules:
    """Unless the rules say who starts, the person has the first turn or the second."""
    if rules.first is not None or rules.players == 2:
        return rules
    # At an odd table the last seat is a teammate, who would put the person third.
    goes_second = rules.players % 2 == 0 and seed % 2 == 1
    return dataclasses.replace(rules, first=rules.players - 1 if goes_second else PERSON)


def _introduction(view: DibsView, seat: int, names: Sequence[str]) -> tuple[str, ...]:
    mates = [names[other] for other in view.rules.sides[seat % 2] if other != seat]
    *others, last = ["you", *mates]
    team = (
        f"Your team is {', '.join(others)} and {last}. Teams alternate, and teammates take turns "
        "to name the thing, so some of your team's turns are not yours."
        if mates
        else "You are a team of one, so every other turn is yours."
    )
    return (
        team,
        "On your turn, name any thing, then call dibs on each category that it fits. Say why: "
        "a true reason can win the bots over, and a bluff will not.",
        "A call that stands puts your token on the space. The card is replaced after the turn, "
        "but your token stays.",
        "Win a space that already has your token, and you may lock it for good. Three locks in "
        "a line win.",
    )


def _wins(view: DibsView) -> bool:
    assert view.call
    team, at = view.representative % 2, view.call.space
    return view.board[at].team == team and any(at == gap for gap, _ in view.threats(team))


def _stake(view: DibsView) -> str:
    if not view.call or view.phase == "penalty":
        return ""
    holder = view.board[view.call.space].team
    if holder != view.representative % 2:
        return f"If it stands, they {'place a' if holder is None else 'flip your'} token."
    return "If it stands, they may lock the space" + " and WIN" * _wins(view) + "."


def _passes_in(view: DibsView, kit: DibsKit) -> float | None:
    is_asked = view.phase == "answer" and view.seat in view.due
    if not (is_asked and view.call and kit.is_plainly_true(view)) or _wins(view):
        return None
    words = f"{view.board[view.call.space].category} {view.call.reason}".split()
    return round(min(_REACTION_SECONDS + _SECONDS_A_WORD * len(words), _LONGEST_SECONDS), 1)
