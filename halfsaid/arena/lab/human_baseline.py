"""Uses rounds that people played in the lab, where a panel of bots judges clue strategies.

The rounds serve twice. `retell` enters their clues as strategies beside the others. `agreement` has
the panel vote at the same tables, to show how closely it votes like people.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfsaid.arena.ballot.none_some_all import table_rates
from halfsaid.arena.lab.deals import Deal, Reception, seed_for
from halfsaid.arena.lab.figures import finding
from halfsaid.arena.lab.imported_clues import share_out
from halfsaid.arena.lab.listeners import Listeners
from halfsaid.arena.lab.summary import Agreement, SideBySide
from halfsaid.arena.lab.target_share import guessing
from halfsaid.arena.lab.tellers import Answers
from halfsaid.arena.lab.voting import Voters, own_cards, reception_of
from halfsaid.arena.shared_summary_fields import FoundFigures
from halfsaid.cards.decks import Deck
from halfsaid.cards.rounds import PANEL, PEOPLE, PERSON, Round, read_told_rounds
from halfsaid.engine import GAMES, Tell
from halfsaid.files.spreadsheets import read_spreadsheet
from halfsaid.intervals import as_fields, mean, spearman
from halfsaid.models.arrays import Floats
from halfsaid.progress import Progress

CAUTION = (
    "The row for people is too low. Where the panel does not understand a clue it can only guess, "
    "and people often do understand it."
)
# How often each of people's rounds is voted on. With no decoys to lay, that costs little.
_TABLES = 2000


class Played(NamedTuple):
    """A round from the user's file, with the storyteller's card and who told the clue."""

    round: Round
    card: str
    # PEOPLE, the name in the `strategy` column, or else the file's.
    teller: str
    # The size of a hand, in a copy of the lab's clues.csv. It shows which game's table this is.
    hand_size: int | None


class _Compared(NamedTuple):
    teller: str
    # People cast `cast` votes, and `finders` of them were for the card. The table seats `voters`.
    finders: int
    cast: int
    voters: int
    panel: Reception
    chance: Reception


def read_played(path: Path, deck: Deck, progress: Progress) -> list[Played]:
    """Reads the rounds, and gives notice of those that cannot be shown to be people's."""
    rows = read_spreadsheet(path, ("clue", "table", "target"), ("hand", "teller", "strategy"))
    sizes = {row["hand"].count(";") + 1 for row in rows if row["hand"]}
    played, hand_size = [], sizes.pop() if len(sizes) == 1 else None
    for each, _, strategy in read_told_rounds(path, deck, need_targets=True, progress=progress):
        assert each.target is not None
        votes = each.votes if any(each.votes or ()) else None
        played.append(Played(each._replace(votes=votes), each.target, strategy, hand_size))
    if unvoted := sum(not each.round.votes for each in played):
        progress.notice(
            f"{unvoted:,} of the {len(played):,} rounds have no votes by people ('votes' is empty, "
            f"or 'voters' says {PANEL}), so the panel is not compared with people on those."
        )
    theirs = [each for each in played if each.teller == PEOPLE]
    credited = {row[column].casefold() for row in rows for column in ("teller", "strategy")}
    if theirs and not (any(each.round.votes for each in theirs) or credited & {PERSON, PEOPLE}):
        progress.notice(
            f"Nothing in {path} shows that people told its clues, so they go by the file's name. "
            f"If they did, add a column 'teller' that says {PERSON}."
        )
        return [p._replace(teller=str(path)) if p.teller == PEOPLE else p for p in played]
    return played


def retell(
    played: Sequence[Played], path: Path, deals: Sequence[Deal], taken: Collection[str]
) -> dict[str, Answers]:
    """Deals out each teller's clues as a strategy, under a name not `taken`. None is told twice."""
    moves, retold = defaultdict(list), {}
    for each in played:
        name = f"{path}:{each.teller}" if each.teller in taken else each.teller
        moves[name].append(Tell(each.round.clue, each.card))
    for name, some in moves.items():
        retold[name] = share_out(some, deals, again=False)
        retold[name].file = str(path)
    return retold


def agreement(
    played: Sequence[Played], listeners: Listeners, seed: int, progress: Progress
) -> Agreement | None:
    """Compares people's votes with the panel's at the same tables. None if people cast none."""
    voted = [each for each in played if each.round.votes]
    if not voted:
        return None
    heard = listeners.hear(each.round.clue for each in voted)
    rows = []
    for at, each in enumerate(voted):
        rng = np.random.default_rng(seed_for(seed, PEOPLE, at))
        rows.append(_compare(each, heard[each.round.clue], listeners, rng))
        progress.step("Voting at people's tables", at + 1, len(voted))
    return {
        **_side_by_side(rows),
        "guessing": as_fields(FoundFigures, **finding([row.chance for row in rows])),
        "clues_in_panel_memory": sum(listeners.sight.remembers(each.round.clue) for each in voted),
        "by_strategy": [
            {"name": name, **_side_by_side([row for row in rows if row.teller == name])}
            for name in dict.fromkeys(row.teller for row in rows)
        ],
    }


def _compare(
    played: Played, appeal: Floats, listeners: Listeners, rng: np.random.Generator
) -> _Compared:
    (clue, table, _, votes, _), card, teller, hand_size = played
    assert votes is not None
    # The voting code expects the storyteller's card first.
    cards = [card, *(other for other in table if other != card)]
    own = _own_cards(len(table), sum(votes), hand_size)
    # The table lies as it did for people, so a guesser is asked only once.
    laid = np.array([[listeners.deck.ids.index(each) for each in cards]])
    order = np.array([[cards.index(each) for each in table]])
    weighed = listeners.weighing(clue, appeal)(laid, order)
    cast_votes = Voters.draw(rng, _TABLES, own).votes(weighed.repeat(_TABLES, axis=0))
    chance = guessing(1 / int((~own[0]).sum()), len(own))
    return _Compared(
        teller=teller,
        finders=votes[table.index(card)],
        cast=sum(votes),
        voters=len(own),
        panel=reception_of(cast_votes),
        chance=chance,
    )


def _own_cards(cards: int, votes: int, hand_size: int | None) -> NDArray[np.bool_]:
    """Voters by cards: which of the table's cards each voter laid, and so cannot vote for.

    A round does not name its game. The size of a hand shows it best, and else the count of votes.
    """
    if cards == 2 or hand_size == GAMES["team"].hand:
        return np.zeros((max(cards - 2, 1), cards), bool)
    may_be_three_players = hand_size > GAMES["dixit"].hand if hand_size else votes == 2
    if cards == 5 and may_be_three_players:
        # A round does not say who laid which two.
        return own_cards(voters=2, each=2)
    return own_cards(voters=cards - 1, each=1)


def _side_by_side(rows: Sequence[_Compared]) -> SideBySide:
    people, panel = [row.finders / row.cast for row in rows], [row.panel.share for row in rows]
    counts = np.array([(row.finders, row.cast, row.voters) for row in rows])
    return as_fields(
        SideBySide,
        rounds=len(rows),
        people=as_fields(FoundFigures, found_share=mean(people, 0, 1), **table_rates(*counts.T)),
        panel=as_fields(FoundFigures, **finding([row.panel for row in rows])),
        chance=mean([row.chance.share for row in rows]).value,
        difference=mean(np.subtract(panel, people), -1, 1),
        correlation=spearman(people, panel),
    )
