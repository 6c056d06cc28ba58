"""A bot whose moves are a language model's.

An unusable reply is asked for again, and after a few tries the move is made at random. Each move
comes with a `ModelNote`, which holds the model's reason and what went wrong.
"""

import functools
import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict, TypeVar

from halfsaid.agent.dixit.endpoint import ChatAnswer, Endpoint, Filtered, OutOfTokens, Rejected
from halfsaid.agent.dixit.generative import jpeg_of
from halfsaid.agent.dixit.llm_players import questions
from halfsaid.agent.dixit.llm_players.answers import ModelAnswer, Unusable, shortened
from halfsaid.agent.dixit.llm_players.questions import ModelQuestion
from halfsaid.agent.dixit.player import choose_giver
from halfsaid.agent.llm.game_language import written_in
from halfsaid.cards.decks import Card, Deck
from halfsaid.engine import Confer, DixitView, Give, Move, Reasoned, Tell, Vote
from halfsaid.languages.message import Message
from halfsaid.progress import notice_once
from halfsaid.seeds import derive_seed

TRIES = 3
_NO_CLUE = "(no clue)"
_MOST_THEMES = 8
_ABOUT_PICTURES = re.compile("image|picture|multi-?modal", re.I)
_T = TypeVar("_T")
_jpeg_of = functools.lru_cache(256)(jpeg_of)


class UnusableReply(TypedDict):
    why: str
    reply: NotRequired[str]


class ModelNote(TypedDict):
    model: str
    reason: str
    # How many replies the model gave for this move, counting the unusable ones.
    replies: int
    unusable: list[UnusableReply]
    at_random: bool
    # How many of the replies came with reasoning turned off, after it had spent the tokens.
    without_reasoning: NotRequired[int]


@dataclass(unsafe_hash=True)
class SeatedModel:
    """A model that plays, and how the cards are put into its prompts."""

    endpoint: Endpoint
    # Whether it is shown each card's picture, and the card's written notes.
    pictures: bool
    notes: bool
    # Its server has turned out to refuse several pictures in a request.
    _takes_one_picture: bool = field(default=False, init=False, compare=False)

    def __str__(self) -> str:
        shown = "_".join(["pictures"] * self.pictures + ["descriptions"] * self.notes)
        return Message(f"seen_with.{shown}", model=self.endpoint.model, url=self.endpoint.url)

    def answer(self, before: str, cards: Mapping[int, Card], after: str, seed: int) -> ChatAnswer:
        has_several = self.pictures and len(cards) > 1
        if not (has_several and self._takes_one_picture):
            try:
                return self.endpoint.answer(before, *self._one_by_one(cards), after, seed=seed)
            except Rejected as refusal:
                # No two servers word this refusal alike, and some give it as HTTP 500.
                may_be_why = refusal.blames_the_request or _ABOUT_PICTURES.search(refusal.complaint)
                if not (has_several and may_be_why):
                    raise
        answer = self.endpoint.answer(before, *self._joined(cards), after, seed=seed)
        self._takes_one_picture = True
        notice_once(Message("llm_bot.one_picture", model=self.endpoint.model))
        return answer

    def _one_by_one(self, cards: Mapping[int, Card]) -> list[str | bytes]:
        parts: list[str | bytes] = []
        for number, card in cards.items():
            parts.append(self._label(number, card))
            if self.pictures:
                parts.append(_jpeg_of(card))
        return parts

    def _joined(self, cards: Mapping[int, Card]) -> list[str | bytes]:
        # It is imported here, since Pillow is slow to import.
        from halfsaid.agent.dixit.llm_players.joined_picture import joined_jpeg

        lines = [self._label(number, card) for number, card in cards.items()]
        lines.append("The picture shows these cards, each below its number.")
        return ["\n".join(lines), joined_jpeg(cards)]

    def _label(self, number: int, card: Card) -> str:
        """A card's number and description. Its id is left out, since that may name the picture."""
        words = ""
        if self.notes and card.notes:
            words = card.notes.description or ", ".join(card.notes.themes[:_MOST_THEMES])
        return f"Card {number}: {words}".rstrip()


class ModelPlayer:
    """Keeps nothing between moves, so a move that is made again is answered from the cache."""

    def __init__(
        self, model: SeatedModel, deck: Deck, seed: int, count: Callable[[ModelNote], object]
    ) -> None:
        self._model, self._deck, self._seed, self._count = model, deck, seed, count

    def act(self, view: DixitView) -> Move | Reasoned:
        if view.phase == "choose":
            return choose_giver(view)
        seed = derive_seed(self._seed, len(view.history), view.phase)
        talk = ModelConversation(self._model, self._deck, seed, keeps_replies=not view.rules.humans)
        try:
            move = _move(view, talk)
        except Unusable:
            # A built-in bot's move would pass its skill off as the model's.
            move = view.random_move(random.Random(seed), lambda: _NO_CLUE)
            talk.note |= {"reason": "", "at_random": True}
        self._count(talk.note)
        return Reasoned(move, dict(talk.note))


class ModelConversation:
    """The questions of one move."""

    def __init__(self, model: SeatedModel, deck: Deck, seed: int, *, keeps_replies: bool) -> None:
        """With `keeps_replies`, the move's note quotes unusable replies.

        That is only for games without people, as a rambling reply may give the whole hand away.
        """
        self._model, self._deck, self._seed = model, deck, seed
        self._keeps_replies = keeps_replies
        name = model.endpoint.model
        self.note = ModelNote(model=name, reason="", replies=0, unusable=[], at_random=False)

    def ask(self, question: ModelQuestion, read: Callable[[ModelAnswer], _T]) -> _T:
        """Ask until `read` accepts a reply. Raises `Unusable` if every try fails."""
        complaint = ""
        for _ in range(TRIES):
            self.note["replies"] += 1
            reply, seed = "", derive_seed(self._seed, self.note["replies"], size=3)
            try:
                reply = self._reply(question, complaint, seed)
                found = read(answer := ModelAnswer(reply))
            except Unusable as why:
                kept = UnusableReply(why=str(why))
                if self._keeps_replies:
                    kept["reply"] = shortened(reply)
                self.note["unusable"].append(kept)
                complaint = f"Your last reply could not be used: {why}. "
            else:
                self.note["reason"] = answer.reason
                return found
        raise Unusable

    def pick(self, question: ModelQuestion, least: int, most: int) -> tuple[str, ...]:
        """Asks for so many of the question's cards."""
        numbers = self.ask(question, lambda answer: answer.cards(question.cards, least, most))
        return tuple(question.cards[number] for number in numbers)

    def _reply(self, question: ModelQuestion, complaint: str, seed: int) -> str:
        cards = {number: self._deck[card] for number, card in question.cards.items()}
        after = written_in(complaint + question.after, self._deck.language)
        try:
            answer = self._model.answer(question.before, cards, after, seed)
        except OutOfTokens:
            raise Unusable(f"it ran past {self._model.endpoint.max_tokens:,} tokens") from None
        except Filtered:
            raise Unusable("a content filter held it back") from None
        if answer.after_overrun:
            self.note["without_reasoning"] = self.note.get("without_reasoning", 0) + 1
        return answer.text


def _move(view: DixitView, talk: ModelConversation) -> Move:
    if view.phase == "tell":
        card = talk.pick(questions.which_to_tell(view), 1, 1)[0] if view.hand else None
        return Tell(talk.ask(questions.what_clue(view, card), ModelAnswer.clue), card)
    if view.phase == "confer":
        return Confer(talk.ask(questions.how_strong(view), ModelAnswer.strength))
    choices = view.choices
    if view.phase == "give":
        return Give(talk.pick(questions.which_to_give(view), choices.least, choices.most))
    question = questions.which_to_vote_for(view)
    if not choices.red:
        return Vote(talk.pick(question, choices.least, choices.most))
    cards = question.cards
    (vote,), red = talk.ask(question, lambda answer: (answer.cards(cards), answer.red(cards)))
    return Vote((cards[vote],), cards[red])
