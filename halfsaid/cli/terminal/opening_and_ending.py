"""A game's rules in a paragraph, its table and its ending."""

from collections.abc import Sequence

from rich import box
from rich.table import Table

from halfsaid.cli.terminal.dibs_board import TEAMS
from halfsaid.cli.terminal.screen import Screen, one_line
from halfsaid.engine import Rules
from halfsaid.presenter.catalogue import listed
from halfsaid.presenter.endings import Ending
from halfsaid.presenter.families import how_to_play, term


def show_rules(screen: Screen, rules: Rules) -> None:
    _, steps, _, points, variants, end = how_to_play(rules)
    screen.say(" ".join([*steps, *points, *variants, end]))


def show_table(screen: Screen, rules: Rules, sources: Sequence[object]) -> None:
    screen.heading(f"{rules.kind.title} for {rules.players}")
    sides = [screen.names.whom(*side) for side in rules.sides]
    if rules.kind.teams == "halves":
        screen.say(" ".join(f"Team {TEAMS[at]}: {side}." for at, side in enumerate(sides)))
    elif rules.kind.teams == "pairs":
        screen.say(f"Teams: {'; '.join(sides)}.")
    else:
        screen.say(f"At the table: {listed(sides)}.")
    if sources:
        screen.say(f"The bots go by {one_line(listed(sources))}.", style="dim")


def show_ending(screen: Screen, rules: Rules, ending: Ending) -> None:
    screen.heading(f"Game over: {ending.reason}")
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("Player" if rules.kind.teams == "none" else "Team", overflow="fold")
    table.add_column(term(rules.kind, "total"), justify="right", style="bold")
    for source in ending.standings[0].points:
        table.add_column(source.capitalize(), justify="right")
    for standing in ending.standings:
        figures = map(str, (standing.score, *standing.points.values()))
        table.add_row(one_line(standing.label), *figures, style="green" * standing.has_won)
    screen.console.print(table)
    screen.say("\n", one_line(ending.title), style="bold green")
