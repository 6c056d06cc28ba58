"""The person's part in Dixit, Odyssey, Party and Team."""

from collections.abc import Sequence

from rich.text import Text

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.cli.console import counted
from halfsaid.cli.terminal.asking import Command, numbers
from halfsaid.cli.terminal.backstage import Backstage
from halfsaid.cli.terminal.reveals import show_clue, show_reveal, show_thinking
from halfsaid.cli.terminal.screen import Screen, percent
from halfsaid.cli.terminal.seat import BACK, Seat
from halfsaid.engine import Choose, Confer, DixitView, Give, Move, Tell, Vote
from halfsaid.engine.dixit_view import STRENGTHS
from halfsaid.engine.words import check_clue, check_text, is_mime
from halfsaid.errors import HalfsaidError
from halfsaid.solo import PERSON, Session, Sight

_KINDS = {
    "/sound": "Give a sound, spelt out, as your clue.",
    "/song": "Give a line of a song as your clue.",
    "/mime": "Give a mime: emoji only.",
}
_CUT_SHORT = "That clue will be cut short: the bots read only its beginning."


def _view(sight: Sight) -> DixitView:
    assert isinstance(sight.view, DixitView)
    return sight.view


class DixitSeat(Seat):
    def __init__(self, session: Session, screen: Screen, backstage: Backstage) -> None:
        super().__init__(session, screen, backstage)
        assert isinstance(session.kit, DixitKit)
        self._kit = session.kit
        # A resumed game begins with a reminder of the last round.
        self._revealed = max(len(_view(session.sight()).history) - 1, 0)
        self._begun = 0
        self._in_sight: Sequence[str] = ()

    def commands(self) -> list[Command]:
        return [
            Command("/look N", "Enlarge one of the cards that were shown last.", self.screen.look),
            Command("/cards", "Show those cards again.", lambda _: self.screen.cards_again()),
            Command("/scores", "The scores so far.", lambda _: self._show_scores()),
        ]

    def catch_up(self, sight: Sight) -> None:
        view = _view(sight)
        for reveal in view.history[self._revealed :]:
            self._revealed += 1
            self.screen.heading(f"Round {self._revealed}: the reveal")
            show_reveal(self.screen, self.rules, reveal)
            self.asker.pause("Enter to go on, or /why for the bots' thinking.")
            self._in_sight = ()
        if not sight.outcome and self._begun <= self._revealed:
            self._begun = self._revealed + 1
            self._begin_round(view)

    def _begin_round(self, view: DixitView) -> None:
        title = f"Round {self._begun}"
        if self.rules.last_round:
            title += f" of {self.rules.last_round}"
        elif self.rules.ends_with_pile:
            title += f", {counted(view.pile_size, 'card')} in the pile"
        self.screen.heading(title)
        if view.storyteller == PERSON:
            self.screen.say("You are the storyteller.")
        elif self.rules.kind.teams == "pairs" and self.rules.partner(PERSON) == view.storyteller:
            self.screen.say("Your partner is the storyteller, so you add a card and do not vote.")

    def decide(self, sight: Sight) -> Move:
        view = _view(sight)
        if view.clue is None:
            return self._tell(view)
        self._show(view)
        show_clue(self.screen, view.storyteller, view.clue, view.clue_kind or "words")
        partner = self.rules.partner(PERSON)
        if view.phase == "confer":
            question = f"Tell {self.screen.name(partner)}: how good is your best match?"
            return self.asker.choose(question, {said: Confer(said) for said in STRENGTHS})
        if view.phase == "choose":
            name = self.screen.name(partner)
            return self.asker.choose(
                f"{name}'s match is {view.strengths[1]}. Who gives a card? The other votes.",
                {"me": Choose(PERSON), name: Choose(partner)},
            )
        return self._give(view) if view.phase == "give" else self._vote(view)

    def explain(self) -> None:
        sight = self.session.sight()
        thoughts = [thought for thought in sight.thoughts if thought.round == self._revealed]
        if not self._revealed:
            raise HalfsaidError("The bots keep their thoughts secret until a round is over.")
        if not thoughts:
            raise HalfsaidError("The bots noted nothing in the last round.")
        self.screen.say(f"In round {self._revealed}:")
        show_thinking(self.screen, _view(sight).history[self._revealed - 1], thoughts)

    def _show_scores(self) -> None:
        scores = self.session.sight().view.scores
        for side in sorted(self.rules.sides, key=lambda side: -scores[side[0]]):
            self.screen.say((f"{scores[side[0]]:>4}  ", "bold"), self.screen.names(side))

    def _show(self, view: DixitView) -> None:
        cards = view.table or view.hand
        if cards != self._in_sight:
            self._in_sight = cards
            self.screen.say("\nOn the table:" if view.table else "\nYour hand:", style="bold")
            yours = Text("Your card", "bold yellow")
            self.screen.cards(cards, [yours if card in view.given else Text() for card in cards])

    def _pick(
        self, question: str, cards: Sequence[str], most: int = 1, barred: Sequence[str] = ()
    ) -> tuple[str, ...]:
        def read(answer: str) -> tuple[str, ...]:
            picked = tuple(cards[place] for place in numbers(answer, len(cards)))
            if len(picked) > most:
                raise HalfsaidError("Pick one card." if most == 1 else "Pick no more than two.")
            if len(set(picked)) < len(picked):
                raise HalfsaidError("Pick two different cards.")
            if set(picked) & set(barred):
                raise HalfsaidError("You cannot vote for your own card.")
            return picked

        return self.asker.ask(f"{question} (1-{len(cards)})", read)

    def _give(self, view: DixitView) -> Give:
        if self.rules.decoys_each == 1:
            return Give(self._pick("Which card do you give for this clue?", view.hand))
        cards = self._pick("Which two cards do you give for this clue?", view.hand, 2)
        while len(cards) < 2:
            (second,) = self._pick("And the second card?", view.hand)
            if second in cards:
                self.screen.say("Pick two different cards.", style="yellow")
            else:
                cards += (second,)
        return Give(cards)

    def _vote(self, view: DixitView) -> Vote:
        if self.rules.kind.with_crowd:
            cards = self._pick("Which card will most players vote for?", view.table)
            if view.storyteller != PERSON:
                return Vote(cards)
            question = "Which card gets your red token, so that its voters score nothing?"
            return Vote(cards, *self._pick(question, view.table))
        question = f"Which card is {self.screen.whose(view.storyteller)}?"
        if self.rules.most_votes == 2:
            question += " Name two, or one for an extra point."
        return Vote(self._pick(question, view.table, self.rules.most_votes, view.given))

    def _tell(self, view: DixitView) -> Tell:
        kinds = [word for word in _KINDS if word[1:] in self.rules.clue_kinds]
        commands = [Command(f"{word} CLUE", _KINDS[word], str) for word in kinds]
        card, question = None, "Your clue, before you see your hand?"
        if view.hand:
            self._show(view)
            (card,) = self._pick("Which card will you tell of?", view.hand)
            question = f"Your clue for [{view.hand.index(card) + 1}]? (/coach CLUE tries one out)"
            about = "How much of the table would find your card."
            commands += [Command("/coach CLUE", about, lambda c: self._coach(view, card, c)), BACK]
        if self.rules.mime_and_song:
            self.screen.say("Emoji alone make a mime, and /song LINE sings.", style="dim")

        def read(answer: str) -> Tell:
            word, _, rest = answer.partition(" ")
            if word.casefold() in kinds:
                move = Tell(rest, card, word[1:].casefold())
            else:
                mimed = self.rules.mime_and_song and is_mime(answer)
                move = Tell(answer, card, "mime" if mimed else "words")
            check_clue(move.clue, move.kind, self.rules.clue_kinds)
            return move

        while True:
            move = self.asker.ask(question, read, in_words=True, commands=commands, own=kinds)
            if not self._flag(move.clue):
                return move
            if self.asker.choose("Give it anyway?", {"yes": True, "no": False}):
                return move

    def _flag(self, clue: str) -> bool:
        with self.backstage.thinking():
            is_cut = self._kit.cuts_short(clue)
        if is_cut:
            self.screen.say(_CUT_SHORT, style="yellow")
        return is_cut

    def _coach(self, view: DixitView, card: str, clue: str) -> None:
        if not clue:
            raise HalfsaidError("Give the coach a clue to try, as in /coach a long way home.")
        check_text(clue, "clue")
        with self.backstage.thinking():
            self.session.briefed_kit()
            share, verdict = self._kit.coach(view, card, clue)
        self.screen.say(
            ("Coach", "bold green"),
            f": about {percent(share)} of the table would find it. {verdict}",
        )
        self._flag(clue)
