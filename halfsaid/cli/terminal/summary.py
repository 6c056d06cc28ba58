"""A game's rules in a paragraph, its table and its ending."""

from collections.abc import Sequence

from rich import box
from rich.table import Table

from halfsaid.cli.console import counted
from halfsaid.cli.terminal.board import TEAMS
from halfsaid.cli.terminal.screen import Screen, listed, one_line
from halfsaid.engine import Outcome, Rules

_CLASSIC = (
    "The storyteller gives a clue for one of their cards, the others add decoys, and they vote "
    "for the storyteller's. If some find it but not all, the storyteller and the finders get 3; "
    "otherwise the voters get 2. Each vote for a decoy brings its owner 1."
)
_PARTY = (
    "The storyteller gives a clue before seeing their hand. Everyone gives a card, then votes for "
    "the one that most will choose. You score the votes on your choice, at most 5, but nothing if "
    "you were alone or the storyteller's red token is on it. Hands then pass to the left."
)
_DIBS = (
    "Name a thing, then call dibs on categories that it fits. A call puts your token on a space "
    "or flips theirs, and a call on your own token may lock it. Three locks in a line win. The "
    "other team may challenge a stretch: then everyone votes."
)


def rules_in_brief(rules: Rules) -> str:
    kind = rules.kind
    if kind.played_with == "categories":
        return _DIBS + " A lost vote ends the turn" + " and costs a token" * rules.penalty + "."
    extras = {
        f"Decoys bring at most {kind.fooling_cap} a round.": kind.fooling_cap,
        "In each team one gives a card and the other votes.": kind.teams == "pairs",
        "Decoys are given two at a time.": rules.decoys_each == 2,
        "You may vote twice, but a single right vote gets 1 more.": rules.most_votes == 2,
        "A lone finder and the storyteller get 4.": rules.lone_finder,
        "A clue may be a mime in emoji, or a song.": rules.mime_and_song,
    }
    endings = {
        "with the last card of the pile": rules.ends_with_pile,
        f"at {counted(rules.winning_score or 0, 'point')}": rules.winning_score,
        f"after {counted(rules.last_round or 0, 'round')}": rules.last_round,
    }
    ending = f"The game ends {' or '.join(filter(endings.get, endings))}."
    return " ".join([_PARTY if kind.with_crowd else _CLASSIC, *filter(extras.get, extras), ending])


def show_table(screen: Screen, rules: Rules, sources: Sequence[object]) -> None:
    screen.heading(f"{rules.kind.title} for {rules.players}")
    sides = [screen.whom(side) for side in rules.sides]
    if rules.kind.teams == "halves":
        screen.say(" ".join(f"Team {TEAMS[at]}: {side}." for at, side in enumerate(sides)))
    elif rules.kind.teams == "pairs":
        screen.say(f"Teams: {'; '.join(sides)}.")
    else:
        screen.say(f"At the table: {listed(sides)}.")
    if sources:
        screen.say(f"The bots go by {one_line(listed(sources))}.", style="dim")


def show_outcome(screen: Screen, rules: Rules, outcome: Outcome) -> None:
    screen.heading(f"Game over: {outcome.reason}")
    # With one source of points, its column would repeat the total.
    parts = outcome.points if sum(map(any, outcome.points.values())) > 1 else {}
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("Player" if rules.kind.teams == "none" else "Team", overflow="fold")
    total = "Locks" if rules.kind.played_with == "categories" else "Score"
    table.add_column(total, justify="right", style="bold")
    for source in parts:
        table.add_column(source.capitalize(), justify="right")
    ranked = sorted(rules.sides, key=lambda s: (-outcome.won[s[0]], -outcome.scores[s[0]]))
    for side in ranked:
        points = (str(column[side[0]]) for column in (outcome.scores, *parts.values()))
        table.add_row(screen.names(side), *points, style="green" if outcome.won[side[0]] else "")
    screen.console.print(table)
    winners = screen.names(outcome.winners)
    if all(outcome.won):
        result = "It is a draw."
    else:
        result = f"{winners} won!" if max(outcome.won) == 1 else f"{winners} shared the win."
    screen.say("\n", result, style="bold green")
