"""The categories, the referee and the bots of Ultimate Dibs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from halfsaid.agent.dibs.bots import LEVELS, DibsBot, RandomBot, RefereeBot, best_things, unnamed
from halfsaid.agent.dibs.knowledge import Knowledge
from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.dibs_cards import Category, DibsCards, built_in, read_cards
from halfsaid.engine import REFEREE, Actor, Bot, DibsView, IllegalMove, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.models.cache import key_of
from halfsaid.models.dibs.referee import Referee
from halfsaid.progress import SILENT, Progress

BOTS = ("balanced", "random", "easy", "normal", "hard")


def pile_of(own: DibsCards, setup: Setup) -> list[Category]:
    dealt = [c for c in own.categories or built_in().categories if c.dealt]
    if len(dealt) < (needed := Rules("dibs").cards_needed):
        raise HalfsaidError(
            f"{setup.categories_file} has {len(dealt)} different categories to deal, and the "
            f"board needs at least {needed}."
        )
    return dealt


class DibsKit(Kit):
    def __init__(self, setup: Setup, progress: Progress = SILENT) -> None:
        own = read_cards(setup.categories_file, setup.things_file)
        dealt = pile_of(own, setup)
        self._referee = Referee(own, setup.encoder, setup.device, progress)
        self._knowledge = Knowledge(self._referee, own, dealt)
        self.cards = tuple(category.name for category in dealt)
        self.setup = replace(setup, encoder=self._referee.encoder_name)
        self.sources = self._referee.sources
        self._take_fingerprint({})

    def _take_fingerprint(self, rulings: Mapping[tuple[str, str], bool]) -> None:
        known = self._knowledge
        self.fingerprint = key_of(
            (known.things, known.own_things, known.reasons, known.percent.tobytes()),
            (self.setup.encoder, LEVELS, sorted(rulings.items())),
        )

    def bot(
        self,
        name: str,
        rules: Rules,
        seed: int,
        *,
        explain: bool = False,
        heard: Sequence[str] = (),
    ) -> Bot:
        if name == "random":
            return RandomBot(self._knowledge, seed)
        if name in LEVELS:
            return DibsBot(self._knowledge, LEVELS[name], seed, explain, heard)
        from halfsaid.agent.plugins import load_bot

        return load_bot(name, rules, seed, known=BOTS)

    def officials(self, rules: Rules) -> Mapping[Actor, Bot]:
        return {REFEREE: RefereeBot(self._knowledge)}

    def warm_up(self) -> None:
        self._referee.warm_up()

    def chance(self, thing: str, category: str) -> float:
        """That any thing fits any category. 0.5 or more is yes."""
        return self._knowledge.chance(thing, category)

    def check_unnamed(self, thing: str, view: DibsView) -> None:
        """The rules know only spelling. The referee knows that 'my dogs' are the dog again."""
        for earlier in view.named:
            if self._referee.same(thing, earlier):
                raise IllegalMove(f"{earlier!r:.80} has been named already in this game.")

    def suggest(self, view: DibsView, count: int = 3) -> list[str]:
        """Things not yet named that would serve the representative well, best first."""
        rows = unnamed(self._knowledge, view)
        return best_things(self._knowledge, view, rows, LEVELS["balanced"].blocking, count)

    def set_rulings(self, rulings: Mapping[tuple[str, str], bool]) -> None:
        """(thing, category) to upheld, in place of any earlier. Seated bots follow them too."""
        self._knowledge.set_rulings(rulings)
        self._take_fingerprint(rulings)
