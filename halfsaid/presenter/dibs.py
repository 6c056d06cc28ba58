"""The scene at a table of Ultimate Dibs."""

import functools
from typing import Any, NamedTuple

from halfsaid.engine import DibsView, Event, Outcome, Rules
from halfsaid.engine.dibs_view import EventKind
from halfsaid.engine.game import Phase
from halfsaid.presenter.catalogue import Marked, entry, listed, marked, say
from halfsaid.presenter.endings import Ending, ending
from halfsaid.presenter.names import Names
from halfsaid.presenter.prompts import Answer, Prompt, prompt

_RECENT_EVENTS = 6
# In seconds: by what was last said, or else by the phase.
_PAUSE_AFTER = {EventKind.VOTE: 2.4, EventKind.VERDICT: 2.0}
_BALLOT_PAUSE, _CALL_PAUSE, _USUAL_PAUSE = 0.2, 1.1, 0.8
_PAUSE_A_LETTER, _LONGEST_PAUSE = 0.03, 3.0


class Threat(NamedTuple):
    team: int
    # The space whose locking would make the line.
    open: int
    line: tuple[int, ...]


class Line(NamedTuple):
    """An event in the conversation."""

    # The speaker's team, or that of the token which was moved.
    team: int | None
    words: Marked


class DibsScene(NamedTuple):
    heading: str
    teams: list[str]
    # The reader's, and the one whose turn it is.
    team: int | None
    acting: int | None
    # Paragraphs for a newcomer.
    introduction: list[str]
    threats: list[Threat]
    warning: str
    last_vote: Marked | None
    open_spaces: list[int]
    talk: list[Line]
    # None unless the reader is due.
    prompt: Prompt | None
    waiting: str
    ending: Ending | None
    # Seconds to leave this on show before a bot moves.
    pause: float
    cards: tuple[()] = ()


def present(view: DibsView, names: Names, outcome: Outcome | None = None) -> DibsScene:
    """The view is the referee's while the reader has a tie to settle."""
    team = None if names.you is None else names.you % 2
    threats = [Threat(side, *each) for side in range(2) for each in view.threats(side) if view.due]
    sides = {threat.team for threat in threats}
    warning = ("none", "ours" if team in sides else "theirs", "both")[len(sides)]
    others = [actor for actor in view.due if actor != view.seat]
    doing = view.phase if view.phase in entry("dibs.waiting") else "other"
    return DibsScene(
        say("dibs.turn", number=view.turn),
        entry("dibs.teams"),
        team,
        None if outcome else view.representative % 2,
        _introduction(view.rules, names),
        threats,
        say(f"dibs.warning.{warning}", team=entry("dibs.teams")[max(sides, default=0)]),
        _last_vote(view),
        view.callable_spaces,
        [_line(event, nth) for nth, event in enumerate(view.history)],
        _prompt(view, names) if view.seat in view.due else None,
        say(f"dibs.waiting.{doing}", **names.of(others[0])) if others else "",
        outcome and ending(view.rules, outcome, names),
        reading_time(view),
    )


def reading_time(view: DibsView) -> float:
    if view.phase is Phase.BALLOT:
        return _BALLOT_PAUSE
    letters = len(view.history[-1].reason) if view.history else 0
    return max(
        _CALL_PAUSE if view.phase is Phase.CALL else _USUAL_PAUSE,
        min(_PAUSE_A_LETTER * letters, _LONGEST_PAUSE),
        # A vote's result is followed at once by what it brings about.
        *(_PAUSE_AFTER.get(event.kind, 0) for event in view.history[-2:]),
    )


def _introduction(rules: Rules, names: Names) -> list[str]:
    if names.you is None:
        return []
    side = sorted(rules.sides[names.you % 2], key=lambda seat: seat != names.you)
    return [say("dibs.side", count=len(side), who=names.whom(*side)), *entry("dibs.introduction")]


def _last_vote(view: DibsView) -> Marked | None:
    recent = view.history[-_RECENT_EVENTS:]
    *_, vote = None, *(event for event in recent if event.kind is EventKind.VOTE)
    if not vote:
        return None
    *_, deciding = (event for event in recent if event.kind in (EventKind.VOTE, EventKind.VERDICT))
    ayes = sum(vote.ballots)
    result = say(f"dibs.result.{_case(deciding)}")
    return marked("dibs.last_vote", ayes=ayes, noes=len(vote.ballots) - ayes, result=result)


def _prompt(view: DibsView, names: Names) -> Prompt:
    choices, team = view.choices, view.representative % 2
    values: dict[str, Any] = {"thing": view.thing, "team": entry("dibs.teams")[team]}
    if view.call:
        space = view.board[view.call.space]
        stake = "place" if space.team is None else "flip" if space.team != team else "lock"
        values |= {
            "category": space.category,
            "space": view.call.space + 1,
            "stake": say(f"dibs.stake.{'win' if view.call_would_win else stake}"),
            "spaces": listed((f"[{at + 1}]" for at in choices.spaces), "or"),
            "caller": names.label(view.representative),
            "challenger": names.label(view.challenger),
        }
    key = f"dibs.ask.{view.phase}"
    words = zip(choices.moves, entry(f"{key}.answers"), strict=True) if not choices.compose else ()
    answers = [Answer(move, *each) for move, each in words]
    if view.phase is Phase.DEFEND and view.rules.penalty and view.removable_spaces:
        key += "_token"
    if view.phase is Phase.VERDICT and view.representative in set(view.rules.humans) - {names.you}:
        key += "_guest"
    return prompt(key, choices, answers, **values)


# Every reply holds the whole conversation.
@functools.lru_cache(4096)
def _line(event: Event, nth: int) -> Line:
    team = event.actor % 2 if isinstance(event.actor, int) else None
    if team is not None and event.kind is EventKind.REMOVE:
        team = 1 - team
    key = f"dibs.said.{_case(event)}"
    if event.reason and event.kind in entry("dibs.said.plainly"):
        key = f"dibs.said.plainly.{event.kind}"
    values = {"thing": event.thing, "category": event.category, "nth": nth}
    return Line(team, marked(key, team=entry("dibs.teams")[team or 0], **values))


def _case(event: Event) -> str:
    if event.kind in (EventKind.VOTE, EventKind.VERDICT):
        return f"{event.kind}_{ {True: 'upheld', False: 'lost', None: 'tied'}[event.upheld] }"
    return "remove_bare" if event.kind is EventKind.REMOVE and not event.category else event.kind


def narrate(event: Event, names: Names) -> Marked:
    """An event as one who cannot see faces or tokens needs it. Spaces go by number."""
    sides = {
        side: names.whom(*(seat for seat, ballot in enumerate(event.ballots) if ballot is cast))
        or say("name.no_one")
        for side, cast in (("ayes", True), ("noes", False))
    }
    values = event._asdict() | sides | {"space": (event.space or 0) + 1}
    return marked(f"dibs.told.{_case(event).removesuffix('_bare')}", **values)


def steps(rules: Rules) -> list[str]:
    return list(entry("dibs.steps"))


def points(rules: Rules) -> list[str]:
    return list(entry("dibs.points"))


def how_it_ends(rules: Rules) -> str:
    return say("dibs.end")
