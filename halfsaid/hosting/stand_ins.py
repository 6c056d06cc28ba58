"""Has a bot "stand in" for a person who is away or out of time, and marks such moves.

The marks are kept in the game's record, so that these moves are not counted as the person's own. A
"step" is a round, or a turn of Ultimate Dibs. A "draft" is a move as far as a person has picked or
typed it, as JSON.
"""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from halfsaid.engine import Bot, DixitView, Match, Move, Reasoned, Record, View
from halfsaid.engine.game import Actor, Phase
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError

# The name of the bot that stands in.
STAND_IN = "normal"

Draft = Mapping[str, Any]


def people_in(record: Record) -> tuple[int, ...]:
    """The seats that people have had: from the start, or since they took one from a bot."""
    return (*record.rules.humans, *record.about.get("latecomers", ()))


def steps_missed(record: Record, seat: int, phases: Collection[str] | None = None) -> set[int]:
    """The rounds or turns in which a bot moved for the seat, at all or in those phases."""
    return {
        step
        for step, actor, phase in record.about.get("stand_ins", [])
        if actor == seat and (phases is None or phase in phases)
    }


def bot_clues(record: Record) -> tuple[int, ...]:
    """The rounds whose clue a bot gave from a person's seat."""
    marks = record.about.get("stand_ins", [])
    return tuple(step for step, _, phase in marks if phase == Phase.TELL)


def stand_in(match: Match, seat: Actor, bot: Bot, *, step: int) -> None:
    """Have the bot make a person's move, and record that it did in this round or turn."""
    view = match.view(seat)
    match.apply(seat, _move_of(bot, view))
    _mark(match.record, step, seat, view.phase)


def play_draft(
    match: Match,
    seat: Actor,
    draft: Draft,
    bot: Bot,
    *,
    step: int,
    check: Callable[[View, Move], None],
) -> bool:
    """Play a draft, with the bot's choice for what it lacks. Return whether it could be played."""
    view = match.view(seat)
    given = {name: value for name, value in draft.items() if not _is_empty(value)}
    with contextlib.suppress(HalfsaidError):
        added = dict(_lacking(view, given, bot)) if isinstance(view, DixitView) else {}
        move = Move.from_json(given | added)
        # The rules go first, on a copy, so that no model is given text that they would refuse.
        Match.replay(match.record).apply(seat, move)
        check(view, move)
        match.apply(seat, move)
        if added:
            # A clue or a vote stays the person's own, though a bot chose a card to go with it.
            _mark(match.record, step, seat, Phase.TELL if "clue" in added else Phase.GIVE)
        return True
    if "clue" in given:
        # A clue that cannot be given does not cost them the card that they picked.
        return play_draft(match, seat, given | {"clue": None}, bot, step=step, check=check)
    return False


def seat_latecomer(record: Record, seat: int, step_of: Callable[[Match], int]) -> None:
    """Note that a person takes a bot's seat. Its moves so far become those of a stand-in.

    The rules' `humans` stay as they are, since the moves that were made depend on them.
    """
    match = Match.replay(record, 0)
    for at, entry in enumerate(record.entries):
        if entry.actor == seat:
            _mark(record, step_of(match), seat, match.view(seat).phase)
            record.entries[at] = entry._replace(note=None)
        match.apply(*entry)
    record.about["latecomers"] = [*record.about.get("latecomers", []), seat]


def _lacking(view: DixitView, given: Draft, bot: Bot) -> Iterator[tuple[str, Any]]:
    """Yield the fields that make a whole move of one that a person has begun."""
    clue, card, cards = given.get("clue"), given.get("card"), given.get("cards")
    if view.phase is Phase.TELL and not clue and card in view.hand:
        yield from _move_of(bot, view._replace(hand=(card,))).to_json().items()
    elif view.phase is Phase.TELL and isinstance(clue, str) and view.hand and not card:
        check_text(clue, "clue")
        as_giver = view._replace(phase=Phase.GIVE, clue=clue)
        yield "card", _move_of(bot, as_giver).to_json()["cards"][0]
    elif view.phase is Phase.GIVE and isinstance(cards, list) and len(cards) < view.choices.least:
        spare = [each for each in _move_of(bot, view).to_json()["cards"] if each not in cards]
        yield "cards", [*cards, *spare][: view.choices.least]
    elif view.choices.red and bool(cards) != ("red" in given):
        missing = "red" if cards else "cards"
        yield missing, _move_of(bot, view).to_json()[missing]


def _is_empty(value: object) -> bool:
    return not value.strip() if isinstance(value, str) else value in (None, [])


def _move_of(bot: Bot, view: View) -> Move:
    """The bot's reasons are dropped: they could speak of the person's hand, and pass for theirs."""
    answer = bot.act(view)
    return answer.move if isinstance(answer, Reasoned) else answer


def _mark(record: Record, step: int, seat: Actor, phase: Phase) -> None:
    record.about["stand_ins"] = [*record.about.get("stand_ins", []), (step, seat, str(phase))]
