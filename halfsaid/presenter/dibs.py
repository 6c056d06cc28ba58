"""Puts a view of Ultimate Dibs into words: its scene, its events, and how to play.

A view is what one player may know, and a scene is what to show and ask that player, who is called
the reader. A seat's team is `seat % 2`. `say`, `marked` and `entry` look the wording up by key,
and `Marked` text is in pieces that are plain and stressed by turns.
"""

from typing import Any, NamedTuple

from halfsaid.engine import DibsView, Event, Outcome, Rules
from halfsaid.engine.dibs_view import EventKind
from halfsaid.engine.game import Phase
from halfsaid.presenter.catalogue import Marked, cached_by_language, entry, listed, marked, say
from halfsaid.presenter.endings import Ending, ending
from halfsaid.presenter.names import Names
from halfsaid.presenter.prompts import Answer, Prompt, prompt

# A vote stays on show while it is among this many latest events.
_RECENT_EVENTS = 6
_DECISIONS = (EventKind.VOTE, EventKind.VERDICT, EventKind.HONOUR)
# The pauses before a bot moves, in seconds. They depend on what was last said, and on the phase.
_PAUSE_AFTER = {EventKind.VOTE: 2.4, EventKind.VERDICT: 2.0}
_BALLOT_PAUSE, _CALL_PAUSE, _USUAL_PAUSE = 0.2, 1.1, 0.8
_PAUSE_A_LETTER, _LONGEST_PAUSE = 0.03, 3.0


class Threat(NamedTuple):
    """A line that a team is one lock short of."""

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
    # The reader's team, and the team whose turn it is.
    team: int | None
    acting: int | None
    # Paragraphs for a newcomer.
    introduction: list[str]
    threats: list[Threat]
    warning: str
    last_vote: Marked | None
    open_spaces: list[int]
    talk: list[Line]
    # What the reader is asked. It is None unless they have a move to make.
    prompt: Prompt | None
    waiting: str
    ending: Ending | None
    # Seconds to leave this on show before a bot moves.
    pause: float
    # Every game's scene lists the pictures in sight, and Dibs has none.
    cards: tuple[()] = ()


def present(view: DibsView, names: Names, outcome: Outcome | None = None) -> DibsScene:
    """Makes the scene. While the reader has a tie to settle, `view` is the referee's."""
    team = None if names.you is None else names.you % 2
    threats = [Threat(side, *each) for side in range(2) for each in view.threats(side) if view.due]
    return DibsScene(
        heading=say("dibs.turn", number=view.turn),
        teams=entry("dibs.teams"),
        team=team,
        acting=None if outcome else view.representative % 2,
        introduction=_introduction(view.rules, names),
        threats=threats,
        warning=_warning(threats, team),
        last_vote=_last_vote(view),
        open_spaces=view.callable_spaces,
        talk=[_line(event, nth) for nth, event in enumerate(view.history)],
        prompt=_prompt(view, names) if view.seat in view.due else None,
        waiting=_waiting(view, names),
        ending=outcome and ending(view.rules, outcome, names)._replace(remark=_on_honour(view)),
        pause=reading_time(view),
    )


def _on_honour(view: DibsView) -> str:
    count = sum(event.kind is EventKind.HONOUR and bool(event.upheld) for event in view.history)
    return say("dibs.on_honour", count=count) if count else ""


def _warning(threats: list[Threat], own_team: int | None) -> str:
    about_to_win = {threat.team for threat in threats}
    if len(about_to_win) == 1:
        whose = "ours" if own_team in about_to_win else "theirs"
    else:
        whose = "both" if about_to_win else "none"
    return say(f"dibs.warning.{whose}", team=entry("dibs.teams")[max(about_to_win, default=0)])


def _waiting(view: DibsView, names: Names) -> str:
    others = [actor for actor in view.due if actor != view.seat]
    if not others:
        return ""
    doing = view.phase if view.phase in entry("dibs.waiting") else "other"
    return say(f"dibs.waiting.{doing}", **names.of(others[0]))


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
    votes = [event for event in recent if event.kind is EventKind.VOTE]
    if not votes:
        return None
    vote = votes[-1]
    # After a tie, it is the referee's verdict that decides, and a word of honour comes last.
    deciding = [event for event in recent if event.kind in _DECISIONS][-1]
    ayes = sum(vote.ballots)
    result = say(f"dibs.result.{_event_key(deciding)}")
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
    answers = []
    if not choices.compose:
        wordings = zip(choices.moves, entry(f"{key}.answers"), strict=True)
        answers = [Answer(move, *wording) for move, wording in wordings]
    # The question is worded differently if a token is at stake, or if the referee is to rule on
    # another person's call.
    if view.phase is Phase.DEFEND and view.rules.penalty and view.removable_spaces:
        key += "_token"
    if view.phase is Phase.VERDICT and view.representative in set(view.rules.humans) - {names.you}:
        key += "_guest"
    return prompt(key, choices, answers, **values)


# This is cached because every scene holds the whole conversation.
@cached_by_language(4096)
def _line(event: Event, nth: int) -> Line:
    """Words an event. `nth`, its place in the history, picks among the message's wordings."""
    team = event.actor % 2 if isinstance(event.actor, int) else None
    # The challenger removes a token, but the token is the other team's.
    if team is not None and event.kind is EventKind.REMOVE:
        team = 1 - team
    key = f"dibs.said.{_event_key(event)}"
    if event.reason and event.kind in entry("dibs.said.plainly"):
        key = f"dibs.said.plainly.{event.kind}"
    values = {"thing": event.thing, "category": event.category, "nth": nth}
    return Line(team, marked(key, team=entry("dibs.teams")[team or 0], **values))


def _event_key(event: Event) -> str:
    """The last part of the event's message key. `remove_bare` is for a space with no card."""
    if event.kind in _DECISIONS:
        result = {True: "upheld", False: "lost", None: "tied"}[event.upheld]
        return f"{event.kind}_{result}"
    return "remove_bare" if event.kind is EventKind.REMOVE and not event.category else event.kind


def narrate(event: Event, names: Names) -> Marked:
    """Words an event for a reader who cannot see faces or tokens. Spaces go by number."""
    ayes = [seat for seat, upheld in enumerate(event.ballots) if upheld]
    noes = [seat for seat, upheld in enumerate(event.ballots) if not upheld]
    values = event._asdict() | {
        "ayes": names.whom(*ayes) or say("name.no_one"),
        "noes": names.whom(*noes) or say("name.no_one"),
        "space": (event.space or 0) + 1,
        "you": event.actor is not None and event.actor == names.you,
    }
    return marked(f"dibs.told.{_event_key(event).removesuffix('_bare')}", **values)


def steps(rules: Rules) -> list[str]:
    return list(entry("dibs.steps"))


def points(rules: Rules) -> list[str]:
    return list(entry("dibs.points"))


def how_it_ends(rules: Rules) -> str:
    return say("dibs.end")
