"""Turns the finished rounds of a picture game into spreadsheet rows, which `rounds.py` can read.

Each row says whether people or bots told and voted, so that bots' play never passes for people's. A
list within a cell has ';' between its items.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from halfsaid.cards.rounds import BOT, BOTS, PEOPLE, PERSON
from halfsaid.engine import DixitView, Match, Record, Reveal, Rules
from halfsaid.errors import HalfsaidError


class PlayedRound(NamedTuple):
    """One row, ready for `write_spreadsheet` or `csv_line` under the header `COLUMNS`."""

    clue: str
    table: str
    # The storyteller's card. It is empty in Party, where no card is the one to find.
    target: str
    # The votes for each card: people's alone if any person voted, and otherwise the bots'. `voters`
    # says which.
    votes: str
    voters: str
    # How many voters `votes` counts. There may be more votes, where each player has two.
    voter_count: int
    bot_votes: str
    # Whether the storyteller was a person or a bot.
    teller: str
    # The name of the bot that told. It is empty for a person.
    strategy: str
    storyteller: int
    # For each card, the seat that laid it.
    owners: str
    # In Party, the card under the storyteller's red token.
    red: str
    # The points that each seat gained in this round.
    points: str
    clue_kind: str
    rules: str
    game: int | str
    round: int


COLUMNS = PlayedRound._fields


def rows_of_record(record: Record, game: int | str | None = None) -> list[PlayedRound]:
    """Returns a row for each finished round of a recorded game.

    `game` labels the rows. By default it is the game's number in its tournament, if it has one.
    """
    view = Match.replay(record).view(0)
    if not isinstance(view, DixitView):
        raise HalfsaidError(f"{record.rules.kind.title} has no rounds of clues and cards.")
    about, rules = record.about, record.rules
    names = about.get("names", [])
    if "bots" in about:
        # In such a record `names` are the bots' characters, and `bots` has their kinds: either one
        # for every seat after the host's (seat 0), or one for each seat without a person.
        seats = [seat for seat in range(rules.players) if seat not in rules.humans]
        each_seat = len(about["bots"]) == rules.players - 1
        seated = range(1, rules.players) if each_seat else seats
        kinds = dict(zip(seated, about["bots"], strict=False))
        names = [kinds.get(seat, BOT) for seat in range(rules.players)]
    label = about.get("game", "") if game is None else game
    return rows_of_reveals(rules, view.history, names, label)


def rows_of_reveals(
    rules: Rules, reveals: Iterable[Reveal], bots: Sequence[str] = (), game: int | str = ""
) -> list[PlayedRound]:
    """Returns a row for each reveal, which is the engine's account of a finished round.

    `bots` has a name for each seat, or is empty. The names at people's seats are not read.
    """
    rows = []
    for number, reveal in enumerate(reveals, 1):
        theirs, by_bots = (
            [
                cards
                for seat, cards in enumerate(reveal.votes)
                if cards and (seat in rules.humans) == is_person
            ]
            for is_person in (True, False)
        )
        by_person = reveal.storyteller in rules.humans
        row = PlayedRound(
            clue=reveal.clue,
            table=_listed(reveal.table),
            target=reveal.card or "",
            votes=_counts(theirs or by_bots, reveal.table),
            voters=PEOPLE if theirs else BOTS,
            voter_count=len(theirs or by_bots),
            bot_votes=_counts(by_bots, reveal.table),
            teller=PERSON if by_person else BOT,
            strategy="" if by_person else bots[reveal.storyteller] if bots else BOT,
            storyteller=reveal.storyteller,
            owners=_listed(reveal.owners),
            red=reveal.red or "",
            points=_listed(reveal.points),
            clue_kind=reveal.clue_kind,
            rules=rules.game,
            game=game,
            round=number,
        )
        rows.append(row)
    return rows


def _counts(votes: Iterable[Sequence[str]], table: Sequence[str]) -> str:
    cast = [card for cards in votes for card in cards]
    return _listed(map(cast.count, table))


def _listed(items: Iterable[object]) -> str:
    return ";".join(map(str, items))
