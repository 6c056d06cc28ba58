"""Every clue that was told, played before its deal's tables."""

import random
from collections.abc import Mapping, Sequence

import numpy as np

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.arena.lab.deals import Deal, Trial
from halfsaid.arena.lab.listeners import Listeners, appeal_in_giving, appeal_of
from halfsaid.arena.lab.target import Target, by_chance
from halfsaid.arena.lab.tellers import Answers, Told
from halfsaid.arena.lab.voting import Rivals, by_appeal
from halfsaid.engine import Rules
from halfsaid.models.arrays import Floats
from halfsaid.progress import Progress


def judge(
    heard: Mapping[str, Answers],
    deals: Sequence[Deal],
    kit: DixitKit,
    listeners: Listeners,
    tables: int,
    progress: Progress,
) -> dict[str, list[Trial]]:
    """By strategy. One that told in none of these deals is left out."""
    told = [each.told[d.number] for each in heard.values() for d in deals if d.number in each.told]
    hearing = _Hearing(told, deals[0].rules, kit, listeners, progress)
    trials: dict[str, list[Trial]] = {name: [] for name in heard}
    for done, deal in enumerate(deals, 1):
        rivals = Rivals(deal, tables)
        for name, answers in heard.items():
            if deal.number in answers.told:
                trials[name].append(hearing.trial(answers.told[deal.number], rivals))
        progress.step("Judging the clues", done, len(deals))
    return {name: some for name, some in trials.items() if some}


class _Hearing:
    """All the clues are read at once, by the panel and by the storyteller's own model."""

    def __init__(
        self,
        told: Sequence[Told],
        rules: Rules,
        kit: DixitKit,
        listeners: Listeners,
        progress: Progress,
    ) -> None:
        self._kit, self._listeners, self._target = kit, listeners, Target.under(rules)
        self._column = {card: at for at, card in enumerate(kit.cards)}
        self._rng, self._chance = random.Random(0), by_chance(rules).share
        self._bank = set(kit.turn(rules, (), self._rng).bank)
        self._appeal: dict[bool, dict[str, Floats]] = {}
        self._known = {each.move.clue: listeners.known(each.move.clue) for each in told}
        said = [clue for clue, known in self._known.items() if known is not None]
        kit.declare(said, progress)
        for elsewhere in (False, True):
            clues = [each.move.clue for each in told if each.is_from_elsewhere == elsewhere]
            kit.declare(
                [c for c in clues if self._known[c] is not None], progress, by_person=elsewhere
            )
            self._appeal[elsewhere] = listeners.hear(clues, from_elsewhere=elsewhere)

    def trial(self, told: Told, rivals: Rivals) -> Trial:
        deal, clue, card, hand = told.deal, told.move.clue, str(told.move.card), told.deal.hand
        kit, column = self._kit, self._column[card]
        pile = np.delete(np.arange(len(self._column)), [self._column[held] for held in hand])

        appeal = self._appeal[told.is_from_elsewhere][clue]
        laid = rivals.lay(column, pile, appeal_in_giving(appeal, column))
        votes = rivals.vote(laid, self._listeners.weighing(clue, appeal))
        overall = rivals.reception(votes)

        if (known := self._known[clue]) is None:
            own, predicted = appeal, self._chance
        else:
            own = appeal_of(kit.scores(clue, by_person=told.is_from_elsewhere), known)
            predicted = kit.turn(deal.rules, hand, self._rng).share([clue])[0, hand.index(card)]
        own_votes = rivals.vote(
            rivals.lay(column, pile, appeal_in_giving(own, column)), by_appeal(own)
        )
        return Trial(
            deal.number,
            hand,
            card,
            clue,
            clue in self._bank,
            bool(known),
            float(predicted),
            told.seconds,
            rivals.first_verdict(laid, votes, kit.cards),
            overall,
            rivals.reception(own_votes),
            self._target.holds(overall.share),
        )
