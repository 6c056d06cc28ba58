"""The scene at a table of Dixit, Odyssey, Party or Team."""

from typing import NamedTuple

from halfsaid.engine import Choose, Confer, DixitView, Outcome, Rules
from halfsaid.engine.game import Phase
from halfsaid.engine.scoring import CROWD_CAP
from halfsaid.presenter.catalogue import entry, listed, say
from halfsaid.presenter.endings import Ending, ending
from halfsaid.presenter.names import Names
from halfsaid.presenter.prompts import Answer, Prompt, prompt
from halfsaid.presenter.rounds import RoundScene, heading, present_round, speaker


class DixitScene(NamedTuple):
    # The round in hand, and what is left to play for.
    heading: str
    goal: str
    # The reader's part in this round, if it is a special one.
    role: str
    speaker: str | None
    # None unless the reader is due.
    prompt: Prompt | None
    waiting: str
    has_moved: bool
    hand_size: int
    table_size: int
    rounds: list[RoundScene]
    ending: Ending | None
    # The place of the round with the best clue, and what to say of it.
    best: tuple[int, str] | None
    # Every card that the reader has in sight, now or in an earlier round.
    cards: list[str]


def present(view: DixitView, names: Names, outcome: Outcome | None = None) -> DixitScene:
    rules, teller = view.rules, view.storyteller
    rounds = [present_round(rules, reveal, n, names) for n, reveal in enumerate(view.history, 1)]
    title, goal = heading(rules, len(rounds) + 1)
    past = (card for reveal in view.history for card in reveal.table)
    is_paired = rules.kind.teams == "pairs"
    role = "teller" if view.seat == teller else "partner" if _partners_teller(view) else None
    is_watching = names.you is None and view.phase in entry("dixit.watching")
    waiting = "watching" if is_watching else "waiting"
    return DixitScene(
        title,
        say("dixit.pile", count=view.pile_size) if rules.ends_with_pile else goal,
        say(f"dixit.role.{role}") if role else "",
        view.clue_kind and speaker(names, teller, view.clue_kind),
        _prompt(view, names) if view.seat in view.due else None,
        "" if outcome else say(f"dixit.{waiting}.{view.phase}", **names.of(teller)),
        bool(view.given or view.strengths[0] or (view.seat == teller and view.clue)),
        rules.hand_size,
        1 + (len(rules.sides) if is_paired else (rules.players - 1) * rules.decoys_each),
        rounds,
        outcome and ending(rules, outcome, names),
        outcome and _best_clue(view, rounds, names),
        sorted({*view.hand, *view.given, *view.table, *past}),
    )


def _partners_teller(view: DixitView) -> bool:
    return view.rules.kind.teams == "pairs" and view.rules.partner(view.storyteller) == view.seat


def _prompt(view: DixitView, names: Names) -> Prompt:
    rules, choices = view.rules, view.choices
    crowd, partner = rules.kind.with_crowd, names.label(rules.partner(view.seat))
    # Each phase has its plain question, and these others. The first that fits is asked.
    others = {
        Phase.TELL: {"blind": crowd},
        Phase.GIVE: {
            "passed": crowd and bool(view.history),
            "crowd": crowd,
            "partner": _partners_teller(view),
            "two": choices.most == 2,
        },
        Phase.VOTE: {
            "red": bool(choices.red),
            "crowd": crowd,
            "two": choices.most == 2,
            "partner": rules.kind.teams == "pairs",
        },
    }.get(view.phase, {})
    key = next((f"{view.phase}_{case}" for case in others if others[case]), view.phase)
    said = [say(f"dixit.strength.{each}.word") if each else "" for each in view.strengths]
    answers = []
    for move in choices.moves:
        if isinstance(move, Confer):
            parts = (say(f"dixit.strength.{move.strength}.{part}") for part in Answer._fields[1:])
        elif isinstance(move, Choose):
            values = {"strength": said[move.giver != view.seat], **names.of(move.giver)}
            parts = (say(f"dixit.giver.{part}", **values) for part in Answer._fields[1:])
        answers.append(Answer(move, *parts))
    right = names.label((view.seat - 1) % rules.players)
    values = {"partner": partner, "strength": said[1], "right": right}
    return prompt(f"dixit.ask.{key}", choices, answers, **values, **names.of(view.storyteller))


def _best_clue(view: DixitView, rounds: list[RoundScene], names: Names) -> tuple[int, str]:
    """The nearest to splitting the table in half or, in Party, the one with the largest crowd."""
    crowd = view.rules.kind.with_crowd

    def merit(at: int) -> tuple[float, bool]:
        share = rounds[at].found / rounds[at].voting
        is_own = view.history[at].storyteller == names.you
        return round(share if crowd else -abs(share - 0.5), 2), is_own

    at = max(range(len(rounds)), key=merit)
    values = rounds[at]._asdict() | names.of(view.history[at].storyteller)
    return at, say("dixit.best_crowd" if crowd else "dixit.best", **values)


def steps(rules: Rules) -> list[str]:
    kind = rules.kind
    how = "crowd" if kind.with_crowd else "pairs" if kind.teams == "pairs" else "classic"
    lines = list(entry(f"dixit.steps.{how}"))
    if rules.decoys_each == 2:
        lines[1] = say("dixit.steps.two_decoys")
    return lines + [say("dixit.steps.second_vote")] * (rules.most_votes == 2)


def points(rules: Rules) -> list[str]:
    kind = rules.kind
    if kind.with_crowd:
        return [say("dixit.points.crowd", cap=CROWD_CAP), say("dixit.points.alone")]
    how, cap = "pairs" if kind.teams == "pairs" else "classic", kind.fooling_cap
    fooling = say("dixit.points.capped" if cap else "dixit.points.fooling", cap=cap)
    return [say(f"dixit.points.some_{how}"), say(f"dixit.points.all_{how}"), fooling]


def how_it_ends(rules: Rules) -> str:
    ends = {"pile": rules.ends_with_pile, "score": rules.winning_score, "rounds": rules.last_round}
    whens = (say(f"dixit.end.{end}", count=count) for end, count in ends.items() if count)
    return say("dixit.end.sentence", when=listed(whens, "or"))
