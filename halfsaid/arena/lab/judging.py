"""Judges the clues that the lab's strategies told, by playing each out at many simulated tables.

The other players are bots, called the panel, which lay decoys and vote. A card's appeal is the log
of its odds of a vote. The result for one clue is a trial.
"""

import random
from collections.abc import Mapping, Sequence

import numpy as np

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.arena.lab.deals import Deal, Opinion, Trial
from halfsaid.arena.lab.listeners import Listeners, appeal_of
from halfsaid.arena.lab.second_judge import SecondJudge
from halfsaid.arena.lab.suiting import Suiting
from halfsaid.arena.lab.target_share import Target, by_chance
from halfsaid.arena.lab.tellers import Answers, Told
from halfsaid.arena.lab.voting import Rivals, by_appeal
from halfsaid.progress import Progress


def judge(
    heard: Mapping[str, Answers],
    deals: Sequence[Deal],
    kit: DixitKit,
    listeners: Listeners,
    second: SecondJudge | None,
    *,
    tables: int,
    progress: Progress,
) -> dict[str, list[Trial]]:
    """Each strategy's trials. A strategy that told in none of these deals is left out.

    `heard` has each strategy's clues. `kit` is the storyteller's deck and models, and `listeners`
    is the panel's model.
    """
    told = [each.told[d.number] for each in heard.values() for d in deals if d.number in each.told]
    rules, rng = deals[0].rules, random.Random(0)
    target, chance = Target.under(rules), by_chance(rules)
    # The bank is the list of ready-made clues. A turn with an empty hand is enough to get it.
    bank = set(kit.turn(rules, (), rng).bank)
    columns = {card: at for at, card in enumerate(kit.cards)}
    # The share of each clue's words that the panel knows, or None if it says nothing.
    known = {each.move.clue: listeners.known(each.move.clue) for each in told}
    # All the clues are read at once, by the storyteller's own model and by the panel.
    kit.declare([clue for clue, share in known.items() if share is not None], progress)
    appeals = listeners.hear(known)
    pairs = {(each.move.clue, str(each.move.card)) for each in told}
    said = {(clue, card) for clue, card in pairs if known[clue] is not None}
    suited = Suiting(listeners.deck, listeners.hear, needs_link=not listeners.guesser).of(said)
    second_appeals = second.hear(known) if second else {}
    suited_for_second = Suiting(listeners.deck, second.hear).of(said) if second else set()

    def trial(told: Told, rivals: Rivals) -> Trial:
        deal, clue, card, hand = told.deal, told.move.clue, str(told.move.card), told.deal.hand
        pile = np.delete(np.arange(len(columns)), [columns[held] for held in hand])

        appeal = appeals[clue]
        laid = rivals.lay(columns[card], pile, appeal)
        votes = rivals.vote(laid, listeners.weighing(clue, appeal))
        overall = rivals.reception(votes)

        # The same tables are played again, with voters who see as the storyteller does.
        if (share_known := known[clue]) is None:
            own, predicted = appeal, chance.share
        else:
            own = appeal_of(kit.fit([clue])[0], share_known)
            predicted = kit.turn(rules, hand, rng).share([clue])[0, hand.index(card)]
        own_votes = rivals.vote(rivals.lay(columns[card], pile, own), by_appeal(own))

        opinion = None
        if second:
            other = second_appeals[clue]
            other_votes = rivals.vote(rivals.lay(columns[card], pile, other), by_appeal(other))
            found = rivals.reception(other_votes).share
            opinion = Opinion(found, (clue, card) in suited_for_second and target.holds(found))
        return Trial(
            deal=deal.number,
            hand=hand,
            card=card,
            clue=clue,
            in_bank=clue in bank,
            is_known=bool(share_known),
            predicted_share=float(predicted),
            seconds=told.seconds,
            panel=rivals.first_verdict(laid, votes, kit.cards),
            overall=overall,
            self_judged=rivals.reception(own_votes),
            suits=(clue, card) in suited,
            on_target=(clue, card) in suited and target.holds(overall.share),
            second_judge=opinion,
        )

    trials: dict[str, list[Trial]] = {name: [] for name in heard}
    for done, deal in enumerate(deals, 1):
        rivals = Rivals(deal, tables)
        for name, answers in heard.items():
            if deal.number in answers.told:
                trials[name].append(trial(answers.told[deal.number], rivals))
        progress.step("Judging the clues", done, len(deals))
    return {name: some for name, some in trials.items() if some}
