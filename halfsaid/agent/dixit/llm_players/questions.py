"""The prompts that a language model is sent for each move of a picture game.

The model is told only what its seat's view holds.
"""

import json
from collections.abc import Mapping
from typing import NamedTuple

from halfsaid.engine import DixitView, Rules
from halfsaid.languages import ENGLISH
from halfsaid.presenter.catalogue import reading_in
from halfsaid.presenter.families import how_to_play

_MOST_HEARD = 20
_REASON = "Reason: <one sentence>"
_OTHERS_CARDS, _WHICH_WAS_TOLD = "The other players' cards:", "Which is the storyteller's card?"
_FORM = "Reply in exactly this form:"


class ModelQuestion(NamedTuple):
    """The cards stand between `before` and `after`, each under its number."""

    before: str
    cards: Mapping[int, str]
    after: str


def which_to_tell(view: DixitView) -> ModelQuestion:
    task = "Choose the card for which you can think of the best clue."
    return _question(
        view.rules, "You are the storyteller. Your hand:", _hand(view), task, _cards(1, 1)
    )


def what_clue(view: DixitView, card: str | None) -> ModelQuestion:
    """The rest of the hand is left out, so that the model's reason can be shown to the table."""
    situation = "You are the storyteller. You have chosen this card:"
    task = "Give a clue of one to five words that hints at this card but does not describe it."
    if card is None:
        situation = "You are the storyteller, and give the clue before you see any card."
        task = "Give a clue of one to five words that many pictures could fit."
    if heard := [reveal.clue for reveal in view.history[-_MOST_HEARD:]]:
        task += f" Do not repeat this game's earlier clues: {_quoted(heard)}."
    return _question(view.rules, situation, {1: card} if card else {}, task, "Clue: <your clue>")


def how_strong(view: DixitView) -> ModelQuestion:
    """In Team, partners tell each other how well they match the clue, before one gives a card."""
    task = (
        f"The clue is {_quoted(view.clue)}. You or your partner will add a card for it. Tell your "
        "partner how well your best card matches it."
    )
    return _question(view.rules, "Your hand:", _hand(view), task, "Match: <weak, fair or strong>")


def which_to_give(view: DixitView) -> ModelQuestion:
    count = view.rules.decoys_each
    task = (
        f"The clue is {_quoted(view.clue)}. Choose the {'card' if count == 1 else 'two cards'} "
        "that the other players are most likely to vote for."
    )
    return _question(view.rules, "Your hand:", _hand(view), task, _cards(count, count))


def which_to_vote_for(view: DixitView) -> ModelQuestion:
    """Cards keep their places on the table as numbers, which is how a person sees them."""
    cards = {at: card for at, card in enumerate(view.table, 1) if card in view.votable}
    situation, task = _OTHERS_CARDS, _WHICH_WAS_TOLD
    form = _cards(1, view.rules.most_votes)
    if view.rules.kind.with_crowd:
        situation, task = "The cards on the table:", "Which card will most players vote for?"
    if view.rules.most_votes == 2:
        task += " You may vote for two, but finding it with a single vote earns 1 point more."
    if view.seat == view.storyteller:
        task += " As the storyteller, also put the red token on a card, to spoil others' votes."
        form += "\nRed: <number>"
    return _question(
        view.rules, situation, cards, f"The clue is {_quoted(view.clue)}. {task}", form
    )


def which_was_told(rules: Rules, clue: str, cards: Mapping[int, str]) -> ModelQuestion:
    """A voter's question, for a round that was played elsewhere."""
    task = f"The clue is {_quoted(clue)}. {_WHICH_WAS_TOLD}"
    return _question(rules, _OTHERS_CARDS, cards, task, _cards(1, 1))


def _question(
    rules: Rules, situation: str, cards: Mapping[int, str], task: str, form: str
) -> ModelQuestion:
    before = f"{_rules(rules)}\n\n{situation}"
    return ModelQuestion(before, cards, f"{task}\n\n{_FORM}\n{_REASON}\n{form}")


def _rules(rules: Rules) -> str:
    game = f"You are playing the picture card game Dixit, at a table of {rules.players}."
    with reading_in(ENGLISH):
        told = how_to_play(rules)
    return " ".join([game, *told.steps, *told.points, *told.variants])


def _hand(view: DixitView) -> dict[int, str]:
    return dict(enumerate(view.hand, 1))


def _cards(least: int, most: int) -> str:
    if most == 1:
        return "Card: <number>"
    return "Cards: <number>, <number>" if least == most else "Cards: <one number or two>"


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
