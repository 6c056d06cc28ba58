"""The rounds of a picture game, as rows of the rounds format that keep people and bots apart."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from halfsaid.cards.rounds import BOT, BOTS, PEOPLE, PERSON
from halfsaid.engine import DixitView, Match, Record, Reveal, Rules
from halfsaid.errors import HalfsaidError


class PlayedRound(NamedTuple):
    """One row, ready for `write_spreadsheet` or `csv_line` under the header `COLUMNS`."""

    clue: str
    table: str
    # Empty in Party, where no card is the one to find.
    target: str
    # People's alone if any person voted, and otherwise the bots'. `voters` says which.
    votes: str
    voters: str
    # How many those are. One who has two votes may use both.
    voter_count: int
    bot_votes: str
    teller: str
    # The bot that told, and empty for a person.
    strategy: str
    storyteller: int
    # For each card, the seat that laid it.
    owners: str
    red: str
    # For each seat.
    points: str
    clue_kind: str
    rules: str
    game: int | str
    round: int


COLUMNS = PlayedRound._fields


def rows_of_record(record: Record, game: int | str | None = None) -> list[PlayedRound]:
    """Its revealed rounds. `game` labels them, and by default is a tournament's number for it."""
    view = Match.replay(record).view(0)
    if not isinstance(view, DixitView):
        raise HalfsaidError(f"{record.rules.kind.title} has no rounds of clues and cards.")
    about, rules = record.about, record.rules
    names = about.get("names", [])
    if "bots" in about:
        # Here `names` are the bots' characters, and `bots` are for the seats that follow the host.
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
    """`bots` has a name for each seat, or none. The names at people's seats are not read."""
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
