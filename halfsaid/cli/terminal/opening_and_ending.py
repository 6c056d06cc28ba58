"""Shows a game's rules and players in the terminal as it begins, and the standings when it ends.

A "side" is a team, or a player who has none. `sources` are the models and data that the bots see
with. `say` and `screen.tell` look up their wording by key.
"""

from collections.abc import Sequence

from halfsaid.cli.terminal.dibs_board import TEAMS
from halfsaid.cli.terminal.screen import Screen, one_line, scoreboard
from halfsaid.engine import Rules
from halfsaid.languages.message import recognised
from halfsaid.presenter.catalogue import listed, say
from halfsaid.presenter.endings import Ending
from halfsaid.presenter.families import how_to_play


def show_rules(screen: Screen, rules: Rules) -> None:
    text = how_to_play(rules)
    screen.say(" ".join([*text.steps, *text.points, *text.variants, text.end]))


def show_players(screen: Screen, rules: Rules, sources: Sequence[object]) -> None:
    screen.heading(say("terminal.title", title=rules.kind.title, count=rules.players))
    sides = [say("terminal.seated.side", who=screen.names.whom(*side)) for side in rules.sides]
    if rules.kind.teams == "halves":
        halves = zip(TEAMS, sides, strict=True)
        screen.say(" ".join(say("terminal.seated.half", mark=m, side=side) for m, side in halves))
    elif rules.kind.teams == "pairs":
        screen.tell("seated.pairs", sides="; ".join(sides))
    else:
        screen.tell("seated.none", sides=listed(sides))
    if sources:
        known = [recognised(str(source), "seen_with") for source in sources]
        screen.tell("sources", "dim", sources=known)


def show_ending(screen: Screen, rules: Rules, ending: Ending) -> None:
    screen.heading(say("terminal.over", reason=ending.reason))
    if ending.remark:
        screen.say(ending.remark)
    table = scoreboard(rules.kind)
    for source in ending.standings[0].points:
        table.add_column(source[:1].upper() + source[1:], justify="right")
    for standing in ending.standings:
        figures = map(str, (standing.score, *standing.points.values()))
        table.add_row(one_line(standing.label), *figures, style="green" if standing.has_won else "")
    screen.console.print(table)
    screen.say("\n", one_line(ending.title), style="bold green")
