"""A finished round of a game with pictures: the cards, the points and the bots' thinking."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from halfsaid.cli.console import counted
from halfsaid.cli.terminal.screen import Screen, listed, one_line, percent
from halfsaid.engine import Reveal, Rules, Tell, Vote
from halfsaid.solo import Thought

_VERBS = {"words": "said", "sound": "made a sound", "mime": "mimed", "song": "sang"}
_REASONS = {
    "told": "some found the card, not all",
    "found": "found the card",
    "sure": "with a single vote",
    "all": "everyone found the card",
    "none": "no one found the card",
}
_OTHER_CLUES = 3


def show_clue(screen: Screen, storyteller: int, clue: str, kind: str) -> None:
    screen.say(
        f"{screen.name(storyteller)} {_VERBS[kind]}: ", (f"“{one_line(clue)}”", "bold magenta")
    )


def show_reveal(screen: Screen, rules: Rules, reveal: Reveal) -> None:
    show_clue(screen, reveal.storyteller, reveal.clue, reveal.clue_kind)
    captions = [_caption(screen, reveal, place) for place in range(len(reveal.table))]
    screen.cards(reveal.table, captions, small=True)
    if reveal.card:
        finders = _voters(reveal, reveal.card)
        everyone = len(finders) == sum(map(bool, reveal.votes))
        who = "Everyone" if everyone else screen.names(finders) or "No one"
        number = reveal.table.index(reveal.card) + 1
        whose = screen.whose(reveal.storyteller)
        screen.say(f"{whose} card was [{number}]. {who} found it.", style="bold")
    screen.say()
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("Team" if len(rules.sides) < rules.players else "Player", overflow="fold")
    table.add_column("Score", justify="right", style="bold")
    table.add_column("Round", justify="right", style="green")
    table.add_column("Why")
    for side in sorted(rules.sides, key=lambda side: -reveal.scores[side[0]]):
        seat = side[0]
        gained = f"+{reveal.points[seat]}" if reveal.points[seat] else ""
        why = "; ".join(_why(rules, reveal, side)) or Text(_why_not(rules, reveal, side), "dim")
        table.add_row(screen.names(side), str(reveal.scores[seat]), gained, why)
    screen.console.print(table)


def show_thinking(screen: Screen, reveal: Reveal, thoughts: Sequence[Thought]) -> None:
    for _, actor, move, note in thoughts:
        name = (screen.name(actor), "bold")
        if isinstance(move, Tell) and "aimed" in note:
            passed = note.get("passed")
            others = [
                f"“{one_line(other.get('clue'))}” ({percent(other.get('share'))})"
                for other in (passed[:_OTHER_CLUES] if isinstance(passed, list) else [])
                if isinstance(other, dict)
            ]
            more = f" and passed over {listed(others)}" if others else ""
            screen.say(name, f" expected {percent(note['aimed'])} to find the card{more}.")
        elif isinstance(move, Vote) and isinstance(note.get("chances"), list):
            parts: list[tuple[str, str]] = []
            for at, (card, chance) in enumerate(zip(reveal.table, note["chances"], strict=False)):
                if chance:
                    style = "bold cyan" if card in move.cards else ""
                    parts += [("  ", ""), (f"[{at + 1}]\xa0{percent(chance)}", style)]
            screen.say(name, " weighed", *parts)
        else:
            screen.say(name, f" noted {one_line(note):.300}")


def _voters(reveal: Reveal, card: str) -> list[int]:
    return [seat for seat, votes in enumerate(reveal.votes) if card in votes]


def _caption(screen: Screen, reveal: Reveal, place: int) -> Text:
    card = reveal.table[place]
    told = card == reveal.card
    caption = Text()
    caption.append(f"{screen.whose(reveal.owners[place])} card", "bold green" if told else "bold")
    if told:
        caption.append(" (told)", "bold green")
    if card == reveal.red:
        caption.append(" (red token)", "bold red")
    voters = screen.whom(_voters(reveal, card))
    return caption.append(f"\nChosen by {voters}" if voters else "\nNo votes")


def _why(rules: Rules, reveal: Reveal, side: Sequence[int]) -> Iterator[str]:
    for seat, reason, points in reveal.awards:
        if seat != side[0]:
            continue
        if reason == "crowd":
            votes = len(_voters(reveal, reveal.votes[seat][0]))
            words = f"one of {votes} on the same card" + " (capped)" * (votes > points)
        elif reason == "fooled":
            owned = zip(reveal.table, reveal.owners, strict=True)
            decoys = [card for card, owner in owned if owner in side and card != reveal.card]
            votes = sum(len(_voters(reveal, card)) for card in decoys)
            words = f"decoy drew {counted(votes, 'vote')}" + " (capped)" * (votes > points)
        elif rules.lone_finder and points == 4:
            words = "only one found the card" if reason == "told" else "the lone finder"
        else:
            words = _REASONS[reason]
        yield f"{words}\xa0+{points}"


def _why_not(rules: Rules, reveal: Reveal, side: Sequence[int]) -> str:
    if rules.kind.with_crowd:
        return "chose the red token's card" if reveal.red in reveal.votes[side[0]] else "was alone"
    if reveal.card and reveal.storyteller in side:
        return "too plain a clue" if _voters(reveal, reveal.card) else "too obscure a clue"
    return "missed the card"
