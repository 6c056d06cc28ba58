"""Draws Ultimate Dibs in the terminal: the board, its events, and the bots' thinking.

Each space of the board has a category. A player names a thing and "calls" the spaces that it fits,
to put their team's token there or lock it. Teams sit alternately, so a seat's team is `seat % 2`.
"""

from collections.abc import Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from halfsaid.cli.terminal.screen import Screen, one_line, percent, quoted, stressed
from halfsaid.engine import Accept, Ballot, Call, Challenge, DibsView, Event, Insist, Withdraw
from halfsaid.engine.dibs_view import SIDE, EventKind
from halfsaid.hosting import Thought
from halfsaid.presenter.catalogue import entry, listed, say
from halfsaid.presenter.dibs import narrate

# Teams have letters as well as colours, for terminals and eyes that lack the colours.
TEAMS = ("O", "X")
_COLOURS = ("cyan", "yellow")
_WIDEST = 112

# By the kind of event, the move that causes it.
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
    """Draw the board. `chances` has the coach's chance that the thing fits each space."""
    width = min(screen.console.width, _WIDEST)
    columns = (Column(ratio=1, overflow="fold") for _ in range(SIDE))
    # A table with a width expands to it.
    table = Table(*columns, box=box.ROUNDED, show_header=False, show_lines=True, width=width)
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
    text, states = Text.assemble((f"[{at + 1}]", "bold")), entry("terminal.dibs.space")
    if team is not None:
        state = states["wins" if at in view.line else "locked" if locked else "token"]
        style = f"bold {_COLOURS[team]}" + (" reverse" if locked else "")
        text.append(" ").append(f"{TEAMS[team]} {state}", style)
    if chances and (chance := chances[at]) is not None and at in view.callable_spaces:
        text.append(f" {percent(chance)}", "green" if chance >= 0.5 else "dim")
    style = "dim" if locked or category is None else ""
    return text.append("\n" + one_line(category or states["gone"]), style)


def show_turn(screen: Screen, turn: int, representative: int) -> None:
    who, mark = screen.names.whom(representative), TEAMS[representative % 2]
    screen.heading(say("terminal.dibs.turn", number=turn, who=who, mark=mark))


def show_event(screen: Screen, event: Event) -> None:
    colour = _COLOURS[event.actor % 2] if isinstance(event.actor, int) else "magenta"
    name = "" if event.kind is EventKind.VOTE else f"{screen.names.label(event.actor)} "
    if event.kind is EventKind.CALL:
        screen.say()
    screen.say((name, f"bold {colour}"), stressed(narrate(event, screen.names)))
    if event.reason:
        screen.say("  ", quoted(event.reason), style="italic")


def show_thinking(screen: Screen, view: DibsView, thoughts: Sequence[Thought], turn: int) -> None:
    """Show, for each call of the turn, how likely each bot thought it that the thing fits."""
    events = [event for event in view.history if event.turn == turn]
    for call, about in _by_call(events, [each for each in thoughts if each.round == turn]):
        if about:
            screen.say(f"{quoted(call.thing)}: {one_line(call.category)}?", style="bold")
        beliefs = {thought.actor: thought.note.get("belief") for thought in about}
        for actor, belief in beliefs.items():
            who, share = screen.names.label(actor), percent(belief)
            screen.say("  ", say("terminal.thinking.belief", Who=who, share=share))


def _by_call(
    events: Sequence[Event], thoughts: Sequence[Thought]
) -> list[tuple[Event, list[Thought]]]:
    """Pair each call with the thoughts that the bots had about it.

    Events and thoughts are both in the order of play, but the person's moves, and some bots', have
    no thought. So the next thought is taken only if its actor and its move match the event.
    """
    waiting = [thought for thought in thoughts if isinstance(thought.move, tuple(_MOVES.values()))]
    calls: list[tuple[Event, list[Thought]]] = []
    for event in events:
        if event.kind is EventKind.CALL:
            calls.append((event, []))
        # A vote is one event, but a move by every seat.
        actors = range(len(event.ballots)) if event.ballots else (event.actor,)
        for _ in actors:
            first = waiting[0] if waiting else None
            if first and first.actor in actors and type(first.move) is _MOVES.get(event.kind):
                calls[-1][1].append(waiting.pop(0))
    return calls
