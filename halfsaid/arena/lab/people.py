"""Rounds that people played: a yardstick for the panel, and one more strategy."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.arena.lab import figures
from halfsaid.arena.lab.deals import Deal, seed_for
from halfsaid.arena.lab.tellers import Answers, Told
from halfsaid.cards.decks import Deck
from halfsaid.cards.rounds import PANEL, Round, read_told_rounds
from halfsaid.engine import DixitView, Rules, Tell, Vote
from halfsaid.engine.game import Phase
from halfsaid.intervals import as_fields, mean, spearman
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.memory.stored import Memory
from halfsaid.progress import Progress

PEOPLE = "people"
CAUTION = (
    "The row for people is too low. The panel chooses its decoys with the model that it votes "
    "with, so a clue that this model does not understand is found less often than by chance."
)
_ONE_VOTE = Rules("dixit", 6, humans=(0,))


class Played(NamedTuple):
    round: Round
    card: str
    # PEOPLE, or the strategy whose clue this is, in a clues.csv that people have voted on.
    teller: str


class _Compared(NamedTuple):
    teller: str
    people: float
    panel: float
    chance: float


def read_played(path: Path, deck: Deck, progress: Progress) -> list[Played]:
    played = []
    for each, _, strategy in read_told_rounds(path, deck, need_targets=True, progress=progress):
        assert each.target is not None
        votes = each.votes if any(each.votes or ()) else None
        played.append(Played(each._replace(votes=votes), each.target, strategy))
    if unvoted := sum(not each.round.votes for each in played):
        progress.notice(
            f"{unvoted:,} of the {len(played):,} rounds have no votes by people ('votes' is empty, "
            f"or 'voters' says {PANEL}), so the panel is not compared with people on those."
        )
    return played


def retell(played: Sequence[Played], deals: Sequence[Deal]) -> Answers:
    """Each deal gets one of people's clues, and its card. No round is used twice."""
    theirs = [each for each in played if each.teller == PEOPLE]
    random.Random(seed_for(deals[0].seed, PEOPLE)).shuffle(theirs)
    return Answers(
        {
            deal.number: Told(
                deal.holding(each.card).told_by_person(), Tell(each.round.clue, each.card), None
            )
            for deal, each in zip(deals, theirs, strict=False)
        }
    )


def agreement(
    played: Sequence[Played], panel: DixitKit, seed: int, progress: Progress
) -> dict[str, Any] | None:
    """The panel votes at the very tables that people did."""
    voted = [each for each in played if each.round.votes]
    if not voted:
        return None
    panel.declare([each.round.clue for each in voted], progress, by_person=True)
    rows = [_compare(each, panel, seed_for(seed, PEOPLE, at)) for at, each in enumerate(voted)]
    tellers = dict.fromkeys(row.teller for row in rows)
    learned = set(Memory.load(panel.setup.memory).texts) if panel.setup.memory else set()
    return {
        **_side_by_side(rows),
        "chance": mean([row.chance for row in rows]).value,
        "clues_in_panel_memory": sum(in_words(each.round.clue) in learned for each in voted),
        "by_strategy": [
            {"name": name} | _side_by_side([row for row in rows if row.teller == name])
            for name in tellers
        ],
    }


def _compare(played: Played, panel: DixitKit, seed: int) -> _Compared:
    (clue, table, _, votes, _), card, teller = played
    assert votes is not None
    decoys = [other for other in table if other != card]
    if len(decoys) == 4 and sum(votes) == 2:
        # The three-player rule. A round does not say who laid which two.
        owned = [tuple(decoys[:2]), tuple(decoys[2:])]
    else:
        owned = [(decoy,) for decoy in decoys] if len(decoys) > 1 else [()]
    finders = 0
    for seat, own in enumerate(owned):
        view = DixitView(
            rules=_ONE_VOTE, seat=1, phase=Phase.VOTE, due=(1,), storyteller=0, hand=(), clue=clue,
            clue_kind="words", table=table, given=own, vote=None, strengths=(None, None),
            giver=None, scores=(), pile_size=0, history=(),
        )  # fmt: skip
        finders += panel.bot("balanced", _ONE_VOTE, seed_for(seed, seat)).act(view) == Vote((card,))
    found = votes[table.index(card)] / sum(votes)
    return _Compared(teller, found, finders / len(owned), 1 / (len(table) - len(owned[0])))


def _side_by_side(rows: Sequence[_Compared]) -> dict[str, Any]:
    people, panel = [row.people for row in rows], [row.panel for row in rows]
    return {
        "rounds": len(rows),
        "people": as_fields(**figures.finding(people)),
        "panel": as_fields(**figures.finding(panel)),
        **as_fields(
            difference=mean([row.panel - row.people for row in rows], -1, 1),
            correlation=spearman(people, panel),
        ),
    }
