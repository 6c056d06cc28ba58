"""The person's part in Dixit, Odyssey, Party and Team."""

from collections.abc import Iterator, Sequence
from typing import cast

from rich.text import Text

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.cli.terminal.asking import Command, numbers
from halfsaid.cli.terminal.reveals import show_clue, show_reveal, show_thinking
from halfsaid.cli.terminal.screen import Screen, one_line, percent
from halfsaid.cli.terminal.seat import BACK, Seat
from halfsaid.engine import DixitView, Give, Match, Move, Tell, Vote
from halfsaid.engine.game import Choices
from halfsaid.engine.words import check_clue, check_text, is_mime
from halfsaid.errors import HalfsaidError
from halfsaid.presenter.catalogue import say
from halfsaid.presenter.dixit import DixitScene
from halfsaid.presenter.prompts import Prompt
from halfsaid.presenter.rounds import present_round
from halfsaid.solo import Thought

_KINDS = {
    "/sound": "Give a sound, spelt out, as your clue.",
    "/song": "Give a line of a song as your clue.",
    "/mime": "Give a mime: emoji only.",
}
_CUT_SHORT = "That clue will be cut short: the bots read only its beginning."


class DixitSeat(Seat[DixitView, DixitScene, DixitKit]):
    _revealed = _begun = 0
    _in_sight: Sequence[str] = ()

    @staticmethod
    def replay(screen: Screen, match: Match, thoughts: Sequence[Thought]) -> Iterator[None]:
        view = cast(DixitView, match.view(0))
        for number, reveal in enumerate(view.history, 1):
            shown = present_round(view.rules, reveal, number, screen.names)
            screen.heading(shown.heading)
            show_reveal(screen, view.rules, reveal, shown)
            show_thinking(screen, reveal, [each for each in thoughts if each.round == number])
            yield

    def commands(self) -> list[Command]:
        return [
            Command("/look N", "Enlarge one of the cards that were shown last.", self.screen.look),
            Command("/cards", "Show those cards again.", lambda _: self.screen.cards_again()),
            Command("/scores", "The scores so far.", lambda _: self._show_scores()),
        ]

    def catch_up(self, view: DixitView, scene: DixitScene) -> None:
        if not self._begun:
            # A resumed game begins with a reminder of the last round.
            self._revealed = max(len(view.history) - 1, 0)
        for at in range(self._revealed, len(view.history)):
            self._revealed = at + 1
            self.screen.heading(f"Round {self._revealed}: the reveal")
            show_reveal(self.screen, self.rules, view.history[at], scene.rounds[at])
            self.asker.pause("Enter to go on, or /why for the bots' thinking.")
            self._in_sight = ()
        if not scene.ending and self._begun <= self._revealed:
            self._begun = self._revealed + 1
            self.screen.heading(", ".join(filter(None, (scene.heading, scene.goal))))
            if scene.role:
                self.screen.say(scene.role)

    def decide(self, view: DixitView, scene: DixitScene, prompt: Prompt) -> Move:
        choices, question = prompt.choices, one_line(prompt.question)
        if not (scene.speaker and view.clue):
            return self._tell(view, choices, question)
        self._show(view)
        show_clue(self.screen, scene.speaker, view.clue)
        if prompt.answers:
            return self.answer(prompt)
        cards = self._pick(question, choices.cards, choices.most)
        while len(cards) < choices.least:
            (second,) = self._pick("And the second card?", choices.cards)
            if second in cards:
                self.screen.say("Pick two different cards.", style="yellow")
            else:
                cards += (second,)
        red = self._pick(say("dixit.ask.red.question"), choices.red) if choices.red else ()
        return Give(cards) if choices.compose == "give" else Vote(cards, *red)

    def explain(self) -> None:
        snapshot = self.session.snapshot()
        thoughts = [thought for thought in snapshot.thoughts if thought.round == self._revealed]
        if not self._revealed:
            raise HalfsaidError("The bots keep their thoughts secret until a round is over.")
        if not thoughts:
            raise HalfsaidError("The bots noted nothing in the last round.")
        self.screen.say(f"In round {self._revealed}:")
        show_thinking(self.screen, self.now()[0].history[self._revealed - 1], thoughts)

    def _show_scores(self) -> None:
        scores = self.session.snapshot().view.scores
        for side in sorted(self.rules.sides, key=lambda side: -scores[side[0]]):
            self.screen.say((f"{scores[side[0]]:>4}  ", "bold"), self.screen.names.label(*side))

    def _show(self, view: DixitView) -> None:
        cards = view.table or view.hand
        if cards != self._in_sight:
            self._in_sight = cards
            self.screen.say("\nOn the table:" if view.table else "\nYour hand:", style="bold")
            yours = Text("Your card", "bold yellow")
            self.screen.cards(cards, [yours if card in view.given else Text() for card in cards])

    def _pick(self, question: str, allowed: Sequence[str], most: int = 1) -> tuple[str, ...]:
        """By their numbers among the cards in sight."""
        cards = self._in_sight

        def read(answer: str) -> tuple[str, ...]:
            picked = tuple(cards[place] for place in numbers(answer, len(cards)))
            if len(picked) > most:
                raise HalfsaidError("Pick one card." if most == 1 else "Pick no more than two.")
            if len(set(picked)) < len(picked):
                raise HalfsaidError("Pick two different cards.")
            if set(picked) - set(allowed):
                raise HalfsaidError("You cannot vote for your own card.")
            return picked

        return self.asker.ask(f"{question} (1-{len(cards)})", read)

    def _tell(self, view: DixitView, choices: Choices, question: str) -> Tell:
        kinds = [word for word in _KINDS if word[1:] in choices.clue_kinds]
        commands = [Command(f"{word} CLUE", _KINDS[word], str) for word in kinds]
        card = None
        if choices.cards:
            self._show(view)
            (card,) = self._pick(question, choices.cards)
            question = f"Your clue for [{view.hand.index(card) + 1}]? (/coach CLUE tries one out)"
            about = "How much of the table would find your card."
            commands += [Command("/coach CLUE", about, lambda c: self._coach(view, card, c)), BACK]
        if "/mime" in kinds:
            self.screen.say("Emoji alone make a mime, and /song LINE sings.", style="dim")

        def read(answer: str) -> Tell:
            word, _, rest = answer.partition(" ")
            if word.casefold() in kinds:
                move = Tell(rest, card, word[1:].casefold())
            else:
                mimed = "/mime" in kinds and is_mime(answer)
                move = Tell(answer, card, "mime" if mimed else "words")
            check_clue(move.clue, move.kind, choices.clue_kinds)
            return move

        while True:
            move = self.asker.ask(question, read, in_words=True, commands=commands, own=kinds)
            if not self._flag(move.clue):
                return move
            if self.asker.choose("Give it anyway?", {"yes": True, "no": False}):
                return move

    def _flag(self, clue: str) -> bool:
        with self.loader.thinking():
            is_cut = self.kit.cuts_short(clue)
        if is_cut:
            self.screen.say(_CUT_SHORT, style="yellow")
        return is_cut

    def _coach(self, view: DixitView, card: str, clue: str) -> None:
        if not clue:
            raise HalfsaidError("Give the coach a clue to try, as in /coach a long way home.")
        check_text(clue, "clue")
        with self.loader.thinking():
            self.session.current_kit()
            share, verdict = self.kit.coach(view, card, clue)
        self.screen.say(
            ("Coach", "bold green"),
            f": about {percent(share)} of the table would find it. {verdict}",
        )
        self._flag(clue)
