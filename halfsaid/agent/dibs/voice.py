"""What a Dibs bot says to back a call, and in answer to another player's reason.

A *call* is a claim that a thing fits a category. A bot backs it with a *way*, which is a real
argument, or with *patter*, which is none. In patter, {thing} stands for the thing.
"""

import random
from collections.abc import Sequence
from itertools import chain

from halfsaid.cards.dibs_cards import Category, Thing, built_in_categories
from halfsaid.cards.dibs_lines import Patter, patter, way_lines
from halfsaid.languages.wording import wording
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.referee import Referee
from halfsaid.models.dibs.weighing_reasons import Finding

# A bot that believes its call less than this hedges, and below the second it owns to some cheek.
_SURE_ENOUGH = 0.65
_A_STRETCH = 0.45


class Voice:
    def __init__(self, referee: Referee, dealt: Sequence[Category]) -> None:
        self._language = language = referee.facts.language
        self._referee = referee
        usual = {c.name: patter(language).get(c.id, []) for c in built_in_categories(language)}
        self.patter = {c.name: [*map(Patter, c.reasons)] or usual.get(c.name, []) for c in dealt}
        # Where the user has written a category's lines, the bots say no others.
        wordings = referee.facts.category_words.wordings
        columns = {c.name: wordings.get(c.name) for c in dealt if not c.reasons}
        self._columns = {name: at for name, at in columns.items() if at is not None}
        lines = way_lines(language)
        self._ways = {
            name: [lines[way.id] for way in referee.facts.ways.of[at]]
            for name, at in self._columns.items()
        }
        self._plain = self._lines("plain")
        # A turn's calls are all about one thing, so its chances are kept until the next.
        self._latest: tuple[str, Floats] | None = None

    def way(self, thing: str, category: str) -> str | None:
        """The way in which this very thing is known to fit, if there is one."""
        facts, column = self._referee.facts, self._columns.get(category)
        way = None if column is None else facts.ways.naming(facts.row_as_spelt(thing), column)
        return way and way_lines(self._language)[way.id]

    def ways(self, category: str) -> list[str]:
        """All the usual ways of fitting a category."""
        return self._ways.get(category, [])

    def backing(self, thing: Thing, category: str, belief: float, rng: random.Random) -> str:
        """A reason for a call. Patter has a hedge in front if the bot's `belief` is weak."""
        if way := self.way(thing.name, category):
            return way
        lines, ways = self.patter.get(category, []), self._referee.facts.ways
        if any(any(each.kind) for each in lines):
            of_thing = self._chances_of(thing.name)
            lines = [each for each in lines if ways.is_of(each.kind, of_thing)]
        line = _filled(rng.choice([each.line for each in lines] or self._plain), thing)
        if belief >= _SURE_ENOUGH:
            return line
        return f"{rng.choice(self._lines('hedge' if belief >= _A_STRETCH else 'cheek'))} {line}"

    def is_patter(self, said: str, thing: Thing, category: str) -> bool:
        lines = chain((each.line for each in self.patter.get(category, ())), self._plain)
        return any(said.endswith(_filled(line, thing)) for line in lines)

    def replies(self, finding: Finding, *, accepts: bool, is_taken_in: bool) -> list[str]:
        """What a bot may answer to a reason that was weighed."""
        if is_taken_in:
            return self._lines("taken_in")
        return self._lines(f"{finding.name.lower()}.{'yes' if accepts else 'no'}")

    def _chances_of(self, thing: str) -> Floats:
        latest = self._latest
        if not latest or latest[0] != thing:
            self._latest = latest = thing, self._referee.chances_of(thing)
        return latest[1]

    def _lines(self, key: str) -> list[str]:
        lines: list[str] = wording(self._language).entry(f"dibs.bot.{key}")
        return lines


def _filled(line: str, thing: Thing) -> str:
    phrase = thing.phrase
    if line.startswith("{thing}"):
        line = phrase[:1].upper() + phrase[1:] + line.removeprefix("{thing}")
    line = line.replace("{thing}", phrase[:200], 3)
    line = line.replace("{thing:object}", (thing.as_object or phrase)[:200], 3)
    return line if line.endswith((".", "?", "!")) else f"{line}."
