"""The Dibs board, and its events as a conversation."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from halfsaid.cli.terminal.screen import Screen, one_line, percent, stressed
from halfsaid.engine import Accept, Ballot, Call, Challenge, DibsView, Event, Insist, Withdraw
from halfsaid.engine.dibs_view import SIDE, EventKind
from halfsaid.presenter.catalogue import listed, say
from halfsaid.presenter.dibs import narrate
from halfsaid.solo import Thought

# Letters as well as colours, for terminals and eyes that lack the colours.
TEAMS = ("O", "X")
_COLOURS = ("cyan", "yellow")
_WIDEST = 112

_MOVES = {
    "call": Call,
    "accept": Accept,
    "concede": Accept,
    "challenge": Challenge,
    "press": Challenge,
    "insist": Insist,
    "withdraw": Withdraw,
    "vote": Ballot,
    "verdict": Ballot,
}


def show_board(screen: Screen, view: DibsView, chances: Sequence[float | None] = ()) -> None:
    """`chances` are the coach's, one a space."""
    width = min(screen.console.width, _WIDEST)
    table = Table(box=box.ROUNDED, show_header=False, show_lines=True, width=width)
    for _ in range(SIDE):
        table.add_column(ratio=1, overflow="fold")
    table.expand = True
    for start in range(0, len(view.board), SIDE):
        table.add_row(*(_space(view, at, chances) for at in range(start, start + SIDE)))
    screen.console.print(table)
    for team, mark in enumerate(TEAMS):
        if spaces := sorted({at for at, _ in view.threats(team)}):
            where = listed((f"[{at + 1}]" for at in spaces), "or")
            screen.say(
                say("dibs.warning.where", mark=mark, spaces=where), style=f"bold {_COLOURS[team]}"
            )


def _space(view: DibsView, at: int, chances: Sequence[float | None]) -> Text:
    category, team, locked = view.board[at]
    text = Text.assemble((f"[{at + 1}]", "bold"))
    if team is not None:
        state = "WINS" if at in view.line else "LOCKED" if locked else "token"
        text.append(" ").append(
            f"{TEAMS[team]} {state}", f"bold {_COLOURS[team]}" + " reverse" * locked
        )
    if chances and (chance := chances[at]) is not None and at in view.callable_spaces:
        text.append(f" {percent(chance)}", "green" if chance >= 0.5 else "dim")
    style = "dim" if locked or category is None else ""
    return text.append("\n" + one_line(category or "(card gone)"), style)


def show_turn(screen: Screen, turn: int, representative: int) -> None:
    team = TEAMS[representative % 2]
    screen.heading(f"Turn {turn}: {screen.names.whom(representative)} for team {team}")


def show_event(screen: Screen, event: Event) -> None:
    colour = _COLOURS[event.actor % 2] if isinstance(event.actor, int) else "magenta"
    name = f"{screen.names.label(event.actor)} " * (event.kind is not EventKind.VOTE)
    if event.kind is EventKind.CALL:
        screen.say()
    screen.say((name, f"bold {colour}"), stressed(narrate(event, screen.names)))
    if event.reason:
        screen.say(f"  “{one_line(event.reason)}”", style="italic")


def show_thinking(screen: Screen, events: Sequence[Event], thoughts: Sequence[Thought]) -> None:
    """Of one turn: for each call, how likely each bot thought it that the thing fits."""
    for call, about in _by_call(events, thoughts):
        if about:
            screen.say(f"“{one_line(call.thing)}”: {one_line(call.category)}?", style="bold")
        beliefs = {thought.actor: thought.note.get("belief") for thought in about}
        for actor, belief in beliefs.items():
            screen.say(f"  {screen.names.label(actor)} gave it {percent(belief)}.")


def _by_call(
    events: Sequence[Event], thoughts: Sequence[Thought]
) -> list[tuple[Event, list[Thought]]]:
    """Both are in the order of play, but the person's moves, and some bots', have no thought."""
    waiting = [thought for thought in thoughts if isinstance(thought.move, tuple(_MOVES.values()))]
    calls: list[tuple[Event, list[Thought]]] = []
    for event in events:
        if event.kind is EventKind.CALL:
            calls.append((event, []))
        actors = range(len(event.ballots)) if event.ballots else (event.actor,)
        for _ in actors:
            first = waiting[0] if waiting else None
            if first and first.actor in actors and type(first.move) is _MOVES.get(event.kind):
                calls[-1][1].append(waiting.pop(0))
    return calls
