"""What the Dibs bots know: the referee's chances that things fit categories, for quick look-up.

`percent` has a row for each thing that bots can name, and a column for each category in play. Any
other pair goes to the referee, or to an *endpoint*: a user's language model. A *call* is a player's
claim that a thing fits a category.
"""

import copy
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from halfsaid.agent.dibs.endpoint_referee import EndpointReferee
from halfsaid.agent.dibs.voice import Voice
from halfsaid.agent.dixit.endpoint import EndpointError
from halfsaid.cards.dibs_cards import Category, Claim, DibsCards, Thing
from halfsaid.cards.dibs_knowledge import everyday_things
from halfsaid.cards.dibs_lines import inventive_things
from halfsaid.engine import DibsView, Space
from halfsaid.engine.text_checks import thing_key
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Ints
from halfsaid.models.dibs.interpreter import as_typed
from halfsaid.models.dibs.referee import Referee, Ruling
from halfsaid.models.dibs.weighing_reasons import by_a_way
from halfsaid.models.runtime.awaited import NotArrived
from halfsaid.models.runtime.hub import ModelUnavailable

# A call gets this chance, and so is let through, when the model that would judge it is missing.
_BENEFIT_OF_THE_DOUBT = 0.7


def judged_thing(view: DibsView) -> str:
    """The turn's thing, as it is put to the referee."""
    assert view.thing
    return as_typed(view.thing) if view.as_typed else view.thing


def as_named(view: DibsView) -> list[str]:
    """The things that have been named in this game, as they were typed."""
    typed = {thing_key(e.thing): e.thing for e in view.history if e.kind == "name" and e.thing}
    return [typed.get(key, key) for key in view.named]


class Knowledge:
    def __init__(
        self,
        referee: Referee,
        own: DibsCards,
        dealt: Sequence[Category],
        endpoint: EndpointReferee | None,
    ) -> None:
        self._referee, self._endpoint = referee, endpoint
        # The claim that the endpoint last failed on is kept, or each voter would wait in turn.
        self._unanswered: Claim | None = None
        things = {referee.key(thing.name): thing for thing in own.things}
        # The user's things come first.
        self.own_things = len(things)
        for thing in everyday_things(referee.facts.language):
            things.setdefault(referee.key(thing.name), thing)
        # The inventive things come last, from this row.
        self.first_inventive = len(things)
        for thing in inventive_things(referee.facts.language):
            things.setdefault(referee.key(thing.name), thing)
        self.things: tuple[Thing, ...] = tuple(things.values())
        self._rows = {key: at for at, key in enumerate(things)}
        self._rows |= {thing_key(thing.name): at for at, thing in enumerate(self.things)}
        # What the bots say needs no tidying before it is looked up.
        self._rows_as_spelt = {t.name: self._rows[thing_key(t.name)] for t in self.things}
        self._columns = {category.name: at for at, category in enumerate(dealt)}
        self._rows_by_noun: dict[str, list[int]] = {}
        for at, key in enumerate(things):
            is_everyday = self.own_things <= at < self.first_inventive
            noun = key if is_everyday else referee.noun(self.things[at].name)
            self._rows_by_noun.setdefault(noun, []).append(at)
        self._nouns = {
            thing_key(self.things[at].name): noun
            for noun, rows in self._rows_by_noun.items()
            for at in rows
        }
        self.voice = Voice(referee, dealt)
        # Counts the changes to the chances.
        self.revision = 0
        self._rulings: dict[tuple[str, str], bool] | None = None
        self.set_rulings({})

    def judged_by(self, referee: Referee, endpoint: EndpointReferee | None) -> "Knowledge":
        """A copy that asks another referee, so that one game's rulings stay in that game."""
        own = copy.copy(self)
        own._referee, own._endpoint = referee, endpoint
        return own

    def set_rulings(self, rulings: Mapping[tuple[str, str], bool]) -> None:
        """Take in how the person has settled tied votes, and work the chances out again."""
        if rulings == self._rulings:
            return
        self._referee.set_rulings(rulings)
        grid = self._referee.grid([thing.name for thing in self.things], list(self._columns))
        # The last column stands for a space that cannot be called.
        self.percent = np.pad(np.rint(100 * grid).astype(np.uint8), ((0, 0), (0, 1)))
        self._rulings, self.revision = dict(rulings), self.revision + 1

    def _row(self, thing: str) -> int | None:
        if thing in self._rows_as_spelt:
            return self._rows_as_spelt[thing]
        row = self._rows.get(thing_key(thing))
        return self._rows.get(self._referee.key(thing)) if row is None else row

    def rows(self, things: Iterable[str]) -> list[int]:
        """The rows of those things that the bots could name too, in any spelling."""
        return [row for thing in things if (row := self._row(thing)) is not None]

    def ruled_out(self, named: Iterable[str]) -> list[int]:
        """The rows that may not be named again: the dog and the wet dog, after 'a big dog'."""
        nouns = (self._nouns.get(thing) or self._referee.noun(thing) for thing in named)
        return [row for noun in nouns for row in self._rows_by_noun.get(noun, ())]

    def thing(self, name: str) -> Thing:
        row = self._row(name)
        return Thing(name, name) if row is None else self.things[row]

    def way(self, thing: str, category: str) -> str | None:
        """The argument that wins this call, if the bots know one and the person has not said no."""
        way = self.voice.way(thing, category)
        given = self._referee.given(thing, category) if way else None
        return way if given is None or given >= 0.5 else None

    def chance(self, thing: str, category: str) -> float:
        """The chance that a thing fits a category, before any reason is given for it."""
        row, column = self._row(thing), self._columns.get(category)
        if row is None or column is None:
            return self._referee.chances([(thing, category)])[0]
        return int(self.percent[row, column]) / 100

    def belief(self, thing: str, category: str) -> float:
        """As `chance`, but a game goes on even if a model cannot be had."""
        row, column = self._row(thing), self._columns.get(category)
        if row is None or column is None:
            return self._ruling(Claim(thing, category), may_listen=False).chance
        return self.percent.item(row, column) / 100

    def ruling(self, view: DibsView) -> Ruling:
        """The ruling on the call that is being made, with its reason weighed."""
        assert view.thing and view.call
        thing, category, reason = (
            judged_thing(view),
            view.board[view.call.space].category or "",
            view.call.reason,
        )
        is_person = view.representative in view.rules.humans
        if not is_person and reason in self.voice.ways(category):
            ruling = Ruling(self.belief(thing, category))
            hearing = by_a_way(ruling.chance, is_true=reason == self.way(thing, category))
            return ruling.swayed_by(hearing) if 0 < ruling.chance < 1 else ruling
        if not is_person and self.voice.is_patter(reason, self.thing(thing), category):
            reason = ""
        claim = Claim(thing, category, reason)
        is_routine = not reason and self._row(thing) is not None
        if (
            self._endpoint
            and claim != self._unanswered
            and (view.phase == "verdict" or not is_routine)
        ):
            try:
                return self._endpoint.rule(claim)
            except EndpointError as error:
                self._unanswered = claim
                self._referee.notice(Message("dibs.notice.no_endpoint", error=error))
        if is_routine:
            return Ruling(self.belief(thing, category))
        # Games between bots on the built-in things load no model, whatever the bots say.
        return self._ruling(claim, may_listen=is_person)

    def _ruling(self, claim: Claim, *, may_listen: bool) -> Ruling:
        try:
            return self._referee.rule([claim], may_listen=may_listen)[0]
        except NotArrived:
            # The player is shown a notice of this elsewhere, for as long as it is true.
            return Ruling(_BENEFIT_OF_THE_DOUBT)
        except ModelUnavailable as error:
            self._referee.notice(Message("dibs.notice.no_encoder", error=error))
            return Ruling(_BENEFIT_OF_THE_DOUBT)

    def on_board(self, rows: Ints, board: Sequence[Space]) -> NDArray[np.uint8]:
        """The chances in percent: things by spaces."""
        columns = [-1 if s.locked else self._columns.get(s.category or "", -1) for s in board]
        return self.percent.take(rows, 0).take(columns, 1)
