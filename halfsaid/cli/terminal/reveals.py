"""Shows a finished round of a picture game in the terminal: cards, points and the bots' thinking.

A `Reveal` has the round's facts, and a `RoundScene` the same in words. A `Thought` is a bot's move
with its `note` of reasons, in which a user's own bot may have put anything.
"""

from collections.abc import Mapping, Sequence

from rich.text import Text

from halfsaid.cli.terminal.screen import Screen, one_line, percent, quoted, scoreboard, stressed
from halfsaid.engine import Move, Reveal, Rules, Tell, Vote
from halfsaid.hosting import Thought
from halfsaid.presenter.catalogue import listed, marked, say
from halfsaid.presenter.families import term
from halfsaid.presenter.motifs import motifs_seen
from halfsaid.presenter.rounds import RoundScene

_OTHER_CLUES = 3


def show_clue(screen: Screen, speaker: str, clue: str) -> None:
    screen.say(f"{one_line(speaker)}: ", (quoted(clue), "bold magenta"))


def show_reveal(screen: Screen, rules: Rules, reveal: Reveal, shown: RoundScene) -> None:
    show_clue(screen, shown.speaker, reveal.clue)
    captions = [_caption(screen, reveal, shown, place) for place in range(len(reveal.table))]
    screen.cards(reveal.table, captions, small=True)
    screen.say(stressed(shown.verdict), "\n")
    table = scoreboard(rules.kind)
    table.add_column(term(rules.kind, "step"), justify="right", style="green")
    table.add_column(say("terminal.column.why"))
    for gain in sorted(shown.gains, key=lambda gain: -gain.score):
        why = "; ".join(
            f"{one_line(words)}\xa0+{points}" if points else one_line(words)
            for words, points in gain.reasons
        )
        table.add_row(
            one_line(gain.label),
            str(gain.score),
            f"+{gain.points}" if gain.points else "",
            Text(why, "" if gain.points else "dim"),
        )
    screen.console.print(table)


def show_thinking(screen: Screen, reveal: Reveal, thoughts: Sequence[Thought]) -> None:
    for _, actor, move, note in thoughts:
        who = screen.names.label(actor)
        if isinstance(move, Tell) and "aimed" in note:
            _show_aim(screen, who, note)
        elif isinstance(move, Vote) and isinstance(note.get("chances"), list):
            parts: list[tuple[str, str]] = []
            for at, (card, chance) in enumerate(zip(reveal.table, note["chances"], strict=False)):
                if chance:
                    style = "bold cyan" if card in move.cards else ""
                    parts += [("  ", ""), (f"[{at + 1}]\xa0{percent(chance)}", style)]
            screen.say(stressed(marked("terminal.thinking.weighed", Who=who)), *parts)
        elif isinstance(reason := note.get("reason"), str) and "model" in note:
            key = "at_random" if note.get("at_random") else "reason" if reason else "no_reason"
            screen.tell(f"thinking.{key}", Who=who, model=note["model"], reason=one_line(reason))
        else:
            screen.tell("thinking.noted", Who=who, note=one_line(note)[:300])
        _show_seen(screen, reveal, who, move, note)


def _show_seen(
    screen: Screen, reveal: Reveal, who: str, move: Move, note: Mapping[str, object]
) -> None:
    """Show what a bot saw in the card that it told, or in the first that it voted for."""
    card = move.cards[0] if isinstance(move, Vote) else reveal.card
    if card in reveal.table and (things := motifs_seen(note)):
        place = reveal.table.index(card) + 1
        screen.tell("thinking.saw", Who=who, card=place, things=one_line(", ".join(things)))


def _show_aim(screen: Screen, who: str, note: Mapping[str, object]) -> None:
    """Show the share of voters that a storyteller aimed for, and the clues that it passed over."""
    passed = note.get("passed")
    others = [
        f"{quoted(other.get('clue'))} ({percent(other.get('share'))})"
        for other in (passed[:_OTHER_CLUES] if isinstance(passed, list) else [])
        if isinstance(other, dict)
    ]
    key = "thinking.passed" if others else "thinking.aimed"
    screen.tell(key, Who=who, share=percent(note["aimed"]), others=listed(others))
    if (adapted := note.get("adapted")) in ("plainer", "subtler"):
        screen.say(say(f"thinking.adapted.{adapted}"))


def _caption(screen: Screen, reveal: Reveal, shown: RoundScene, place: int) -> Text:
    """Whose card it was, and who voted for it."""
    card, key = reveal.table[place], "terminal.dixit.caption"
    whose = say(f"{key}.card", **screen.names.of(reveal.owners[place]))
    caption = Text()
    if card == reveal.card:
        caption.append(f"{whose} {say(f'{key}.told')}", "bold green")
    else:
        caption.append(whose, "bold")
    if card == reveal.red:
        caption.append(f" {say(f'{key}.red')}", "bold red")
    voters = screen.names.whom(*shown.voters[place])
    return caption.append("\n" + say(f"{key}.voters" if voters else "cards.votes.none", who=voters))
