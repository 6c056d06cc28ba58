"""A finished round of a game with pictures: the cards, the points and the bots' thinking."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from halfsaid.cli.terminal.screen import Screen, one_line, percent, stressed
from halfsaid.engine import Reveal, Rules, Tell, Vote
from halfsaid.presenter.catalogue import listed
from halfsaid.presenter.rounds import RoundScene
from halfsaid.solo import Thought

_OTHER_CLUES = 3


def show_clue(screen: Screen, speaker: str, clue: str) -> None:
    screen.say(f"{one_line(speaker)}: ", (f"“{one_line(clue)}”", "bold magenta"))


def show_reveal(screen: Screen, rules: Rules, reveal: Reveal, shown: RoundScene) -> None:
    show_clue(screen, shown.speaker, reveal.clue)
    captions = [_caption(screen, reveal, shown, place) for place in range(len(reveal.table))]
    screen.cards(reveal.table, captions, small=True)
    screen.say(stressed(shown.verdict), "\n")
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("Team" if len(rules.sides) < rules.players else "Player", overflow="fold")
    table.add_column("Score", justify="right", style="bold")
    table.add_column("Round", justify="right", style="green")
    table.add_column("Why")
    for _, label, gained, score, reasons in sorted(shown.gains, key=lambda gain: -gain.score):
        why = "; ".join(one_line(words) + f"\xa0+{n}" * bool(n) for words, n in reasons)
        row = one_line(label), str(score), f"+{gained}" * bool(gained)
        table.add_row(*row, Text(why, "" if gained else "dim"))
    screen.console.print(table)


def show_thinking(screen: Screen, reveal: Reveal, thoughts: Sequence[Thought]) -> None:
    for _, actor, move, note in thoughts:
        name = (screen.names.label(actor), "bold")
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
        elif isinstance(note.get("reason"), str) and "model" in note:
            why = f"said “{one_line(note['reason'])}”" if note["reason"] else "gave no reason."
            if note.get("at_random"):
                why = "gave no usable reply, and moved at random."
            screen.say(name, f" ({one_line(note['model'])}) {why}")
        else:
            screen.say(name, f" noted {one_line(note):.300}")


def _caption(screen: Screen, reveal: Reveal, shown: RoundScene, place: int) -> Text:
    card, voters = reveal.table[place], screen.names.whom(*shown.voters[place])
    told = card == reveal.card
    whose = screen.names.of(reveal.owners[place])["Whose"]
    return Text.assemble(
        (f"{whose} card" + " (told)" * told, "bold green" if told else "bold"),
        (" (red token)" * (card == reveal.red), "bold red"),
        f"\nChosen by {voters}" if voters else "\nNo votes",
    )
