"""Plays the person's seat of a game with pictures in the terminal, and replays a recorded game.

A "view" is what the seat may know, a "scene" is that in words, and a "reveal" is a finished round.
The "kit" is the bots' models, which also coach the person on a clue. `say(KEY)` looks up a message,
and `raise slip(KEY)` shows one and has the question asked again.
"""

from collections.abc import Iterator, Sequence

from rich.text import Text

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.cli.terminal.asking import Commands, numbers
from halfsaid.cli.terminal.reveals import show_clue, show_reveal, show_thinking
from halfsaid.cli.terminal.screen import Screen, one_line, percent, slip
from halfsaid.cli.terminal.seat import Seat, back
from halfsaid.engine import DixitView, Give, Match, Move, Tell, View, Vote
from halfsaid.engine.game import Choices
from halfsaid.engine.text_checks import check_clue, check_text, is_mime
from halfsaid.hosting import Snapshot, Thought
from halfsaid.hosting.foreign_clues import foreign_clues
from halfsaid.presenter.catalogue import say
from halfsaid.presenter.dixit import DixitScene
from halfsaid.presenter.prompts import Prompt
from halfsaid.presenter.rounds import present_round


def _view(view: View) -> DixitView:
    assert isinstance(view, DixitView)
    return view


def _scene(snapshot: Snapshot) -> DixitScene:
    assert isinstance(snapshot.scene, DixitScene)
    return snapshot.scene


class DixitSeat(Seat):
    # The last rounds whose reveal, and whose heading, have been shown.
    _revealed = 0
    _begun = 0
    # The cards that were shown last, whose numbers the person types.
    _in_sight: Sequence[str] = ()

    @staticmethod
    def replay(screen: Screen, match: Match, thoughts: Sequence[Thought]) -> Iterator[None]:
        view = _view(match.view(0))
        foreign = foreign_clues(match.record, view)
        for number, reveal in enumerate(view.history, 1):
            shown = present_round(
                view.rules, reveal, number, screen.names, foreign=foreign.get(number)
            )
            screen.heading(shown.heading)
            show_reveal(screen, view.rules, reveal, shown)
            show_thinking(screen, reveal, [each for each in thoughts if each.round == number])
            yield

    @property
    def kit(self) -> DixitKit:
        assert isinstance(self.session.kit, DixitKit)
        return self.session.kit

    def tips(self) -> list[str]:
        return [say("terminal.tip.look"), *super().tips()]

    def commands(self) -> Commands:
        screen = self.screen
        return {"look": screen.look, "cards": screen.cards_again, "scores": self._show_scores}

    def catch_up(self, snapshot: Snapshot) -> None:
        view, scene = _view(snapshot.view), _scene(snapshot)
        if not self._begun:
            # A resumed game begins with a reminder of the last round.
            self._revealed = max(len(view.history) - 1, 0)
        for at in range(self._revealed, len(view.history)):
            self._revealed = at + 1
            self.screen.heading(say("terminal.dixit.reveal", number=self._revealed))
            show_reveal(self.screen, self.rules, view.history[at], scene.rounds[at])
            self.asker.pause("reveal")
            self._in_sight = ()
        if not scene.ending and self._begun <= self._revealed:
            self._begun = self._revealed + 1
            self.screen.heading(", ".join(filter(None, (scene.heading, scene.goal))))
            if scene.role:
                self.screen.say(scene.role)

    def decide(self, snapshot: Snapshot, prompt: Prompt) -> Move:
        view, scene = _view(snapshot.view), _scene(snapshot)
        choices, question = prompt.choices, one_line(prompt.question)
        if not (scene.speaker and view.clue):
            return self._tell(view, choices, question)
        self._show(view)
        show_clue(self.screen, scene.speaker, view.clue)
        if prompt.answers:
            return self.answer(prompt)
        cards = self._pick(question, choices.cards, choices.most)
        while len(cards) < choices.least:
            (second,) = self._pick(say("terminal.dixit.second"), choices.cards)
            if second in cards:
                self.screen.tell("slip.same", "yellow")
            else:
                cards += (second,)
        red = self._pick(say("dixit.ask.red.question"), choices.red) if choices.red else ()
        return Give(cards) if choices.compose == "give" else Vote(cards, *red)

    def explain(self) -> None:
        snapshot = self.session.snapshot()
        thoughts = [thought for thought in snapshot.thoughts if thought.round == self._revealed]
        if not (self._revealed and thoughts):
            raise slip("no_thoughts" if self._revealed else "secret_round")
        self.screen.tell("thinking.in.round", number=self._revealed)
        show_thinking(self.screen, _view(snapshot.view).history[self._revealed - 1], thoughts)

    def _show_scores(self, _: str) -> None:
        scores = self.session.snapshot().view.scores
        for side in sorted(self.rules.sides, key=lambda side: -scores[side[0]]):
            self.screen.say((f"{scores[side[0]]:>4}  ", "bold"), self.screen.names.label(*side))

    def _show(self, view: DixitView) -> None:
        cards = view.table or view.hand
        if cards != self._in_sight:
            self._in_sight = cards
            title = say("terminal.dixit.table" if view.table else "cards.label.hand")
            self.screen.say(f"\n{title}:", style="bold")
            yours = Text(say("cards.mark.own"), "bold yellow")
            self.screen.cards(cards, [yours if card in view.given else Text() for card in cards])

    def _pick(self, question: str, allowed: Sequence[str], most: int = 1) -> tuple[str, ...]:
        """Ask for up to `most` of the `allowed` cards, by their numbers among those last shown."""
        cards = self._in_sight

        def read(answer: str) -> tuple[str, ...]:
            picked = tuple(cards[place] for place in numbers(answer, len(cards)))
            if len(picked) > most:
                raise slip("too_many", count=most)
            if len(set(picked)) < len(picked):
                raise slip("same")
            if set(picked) - set(allowed):
                raise slip("own")
            return picked

        return self.asker.ask(f"{question} (1-{len(cards)})", read)

    def _tell(self, view: DixitView, choices: Choices, question: str) -> Tell:
        kinds = [f"/{kind}" for kind in ("sound", "song", "mime") if kind in choices.clue_kinds]
        # These are listed only for /help. `read` handles them.
        commands: Commands = {kind[1:]: str for kind in kinds}
        card = None
        if choices.cards:
            self._show(view)
            (card,) = self._pick(question, choices.cards)
            question = say("terminal.dixit.clue", number=view.hand.index(card) + 1)
            commands = {**commands, "coach": lambda c: self._coach(view, card, c), "back": back}
        if "/mime" in kinds:
            self.screen.tell("dixit.kinds", "dim")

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
            move = self.asker.ask(question, read, in_words=True, commands=commands, passed_on=kinds)
            if not self.means_to_play(move.clue):
                continue
            if not self._warn_if_cut_short(move.clue) or self.asker.agrees(
                say("terminal.dixit.anyway")
            ):
                return move

    def _warn_if_cut_short(self, clue: str) -> bool:
        with self.loader.thinking():
            is_cut = self.kit.cuts_short(clue)
        if is_cut:
            self.screen.tell("dixit.cut_short", "yellow")
        return is_cut

    def _coach(self, view: DixitView, card: str, clue: str) -> None:
        if not clue:
            raise slip("coach")
        check_text(clue, "clue")
        with self.loader.thinking():
            # This call brings what the kit knows of the person up to date.
            self.session.current_kit()
            share, verdict = self.kit.coach(view, card, clue)
        self.advise(say("coach.share_typed", share=percent(share), verdict=verdict))
        self._warn_if_cut_short(clue)
