"""Puts a view of Dixit, Odyssey, Party or Team into words: its scene, and how to play.

A view is what one player may know, and a scene is what to show and ask that player, who is called
the reader. `with_crowd` means Party, and teams of "pairs" mean Team. `say` and `entry` look the
wording up by key.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from halfsaid.engine import Choose, Confer, DixitView, Move, Outcome, Rules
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
    # Such as "Ember sings", once there is a clue.
    speaker: str | None
    # What the reader is asked. It is None unless they have a move to make.
    prompt: Prompt | None
    # What the table is waiting for.
    waiting: str
    has_moved: bool
    hand_size: int
    # How many cards will lie on the table.
    table_size: int
    rounds: list[RoundScene]
    ending: Ending | None
    # Once the game is over: the index of the round with the best clue, and what to say of it.
    # A clue that a bot gave for a person is never the best.
    best: tuple[int, str] | None
    # Every card that the reader has in sight, now or in an earlier round.
    cards: list[str]


def present(
    view: DixitView,
    names: Names,
    outcome: Outcome | None = None,
    bot_clues: Collection[int] = (),
    foreign_clues: Mapping[int, str] | None = None,
) -> DixitScene:
    """`bot_clues` are the rounds, from 1, whose clue a bot gave from a person's seat.

    `foreign_clues` has, by round, the language of each clue that may have failed by its language.
    """
    rules, teller, foreign = view.rules, view.storyteller, foreign_clues or {}
    rounds = [
        present_round(rules, reveal, at, names, is_by_bot=at in bot_clues, foreign=foreign.get(at))
        for at, reveal in enumerate(view.history, 1)
    ]
    is_by_bot = len(rounds) + 1 in bot_clues
    title, goal = heading(rules, len(rounds) + 1)
    has_told = view.seat == teller and view.clue
    earlier_cards = (card for reveal in view.history for card in reveal.table)
    return DixitScene(
        heading=title,
        goal=say("dixit.pile", count=view.pile_size) if rules.ends_with_pile else goal,
        role=_role(view),
        speaker=view.clue_kind and speaker(names, teller, view.clue_kind, is_by_bot=is_by_bot),
        prompt=_prompt(view, names) if view.seat in view.due else None,
        waiting="" if outcome else _waiting(view, names),
        has_moved=bool(view.given or view.strengths[0] or has_told),
        hand_size=rules.hand_size,
        table_size=rules.cards_on_table,
        rounds=rounds,
        ending=outcome and ending(rules, outcome, names),
        best=outcome and _best_clue(view, rounds, names, bot_clues),
        cards=sorted({*view.hand, *view.given, *view.table, *earlier_cards}),
    )


def _role(view: DixitView) -> str:
    if view.seat == view.storyteller:
        return say("dixit.role.teller")
    return say("dixit.role.partner") if _is_tellers_partner(view) else ""


def _is_tellers_partner(view: DixitView) -> bool:
    return view.rules.kind.teams == "pairs" and view.rules.partner(view.storyteller) == view.seat


def _waiting(view: DixitView, names: Names) -> str:
    is_watching = names.you is None and view.phase in entry("dixit.watching")
    section = "watching" if is_watching else "waiting"
    return say(f"dixit.{section}.{view.phase}", **names.of(view.storyteller))


def _prompt(view: DixitView, names: Names) -> Prompt:
    rules, choices = view.rules, view.choices
    return prompt(
        f"dixit.ask.{_question_key(view)}",
        choices,
        [_answer(move, view, names) for move in choices.moves],
        partner=names.label(rules.partner(view.seat)),
        strength=_strength_word(view.strengths[1]),
        right=names.label((view.seat - 1) % rules.players),
        **names.of(view.storyteller),
    )


def _question_key(view: DixitView) -> str:
    """The question's key: the phase, plus its first special case that holds, as in `give_two`."""
    kind, choices = view.rules.kind, view.choices
    special_cases = {
        Phase.TELL: {"blind": kind.with_crowd},
        Phase.GIVE: {
            "passed": kind.with_crowd and bool(view.history),
            "crowd": kind.with_crowd,
            "partner": _is_tellers_partner(view),
            "two": choices.most == 2,
        },
        Phase.VOTE: {
            "red": bool(choices.red),
            "crowd": kind.with_crowd,
            "two": choices.most == 2,
            "partner": kind.teams == "pairs",
        },
    }
    for case, holds in special_cases.get(view.phase, {}).items():
        if holds:
            return f"{view.phase}_{case}"
    return view.phase


def _answer(move: Move, view: DixitView, names: Names) -> Answer:
    """Words a ready-made move. Only Team has these: how strong one's match is, and who gives."""
    if isinstance(move, Confer):
        key, values = f"dixit.strength.{move.strength}", {}
    else:
        assert isinstance(move, Choose)
        own, partners = view.strengths
        strength = _strength_word(own if move.giver == view.seat else partners)
        key, values = "dixit.giver", {"strength": strength, **names.of(move.giver)}
    return Answer(
        move,
        word=say(f"{key}.word", **values),
        label=say(f"{key}.label", **values),
        hint=say(f"{key}.hint", **values),
    )


def _strength_word(strength: str | None) -> str:
    return say(f"dixit.strength.{strength}.word") if strength else ""


def _best_clue(
    view: DixitView, rounds: list[RoundScene], names: Names, bot_clues: Collection[int]
) -> tuple[int, str] | None:
    """Picks the round whose card was found by nearest to half the voters, and words it.

    A clue that all or none found is never the best. In Party it picks the round with the most votes
    for one card. Ties go to the reader's own clue.
    """
    crowd = view.rules.kind.with_crowd

    def merit(at: int) -> tuple[float, bool]:
        share = rounds[at].found / rounds[at].voting
        is_own = view.history[at].storyteller == names.you
        return round(share if crowd else -abs(share - 0.5), 2), is_own

    def may_be_best(at: int) -> bool:
        has_worked = crowd or 0 < rounds[at].found < rounds[at].voting
        return has_worked and at + 1 not in bot_clues

    if (at := max(filter(may_be_best, range(len(rounds))), key=merit, default=None)) is None:
        return None
    values = names.of(view.history[at].storyteller)
    values |= {"count": rounds[at].found, "voting": rounds[at].voting}
    return at, say("dixit.best_crowd" if crowd else "dixit.best", **values)


def steps(rules: Rules) -> list[str]:
    kind = rules.kind
    how = "crowd" if kind.with_crowd else "pairs" if kind.teams == "pairs" else "classic"
    lines = list(entry(f"dixit.steps.{how}"))
    if rules.decoys_each == 2:
        lines[1] = say("dixit.steps.two_decoys")
    if rules.most_votes == 2:
        lines.append(say("dixit.steps.second_vote"))
    return lines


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
