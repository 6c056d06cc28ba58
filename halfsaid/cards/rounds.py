"""Reads spreadsheets of rounds that were played, and of hands for a storyteller to tell from.

A round has a clue, the cards on the table and, if they are known, the target (the storyteller's
card) and the votes. Votes that are marked as bots' are left out.
"""

import re
from pathlib import Path
from typing import NamedTuple

from halfsaid.cards.decks import Deck
from halfsaid.cards.ids import CardFinder
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import Row, read_spreadsheet, split_list
from halfsaid.progress import SILENT, Progress

_LEFT_OUT = "left out on the deck's screen"
# The values of the `voters` column, which keeps bots' votes from being read back as people's. PANEL
# is the bots that judge clues in `halfsaid lab`.
PEOPLE, BOTS, PANEL = "people", "bots", "panel"
# The values of the `teller` column.
PERSON, BOT = "person", "bot"
_OTHER_SEPARATORS = ",|\t"


class Round(NamedTuple):
    """`votes` counts people's votes for each card, in the table's order."""

    clue: str
    table: tuple[str, ...]
    target: str | None = None
    votes: tuple[int, ...] | None = None
    explanation: str = ""


class ToldRound(NamedTuple):
    """A round, and who told its clue."""

    round: Round
    # Whether the `teller` column says that a bot told the clue.
    by_bot: bool
    # Whose clue it is: PEOPLE, the name in the `strategy` column, or BOT.
    strategy: str


def read_rounds(
    path: Path, deck: Deck, *, need_targets: bool = False, progress: Progress = SILENT
) -> list[Round]:
    told = read_told_rounds(path, deck, need_targets=need_targets, progress=progress)
    if by_bots := sum(each.by_bot for each in told):
        progress.notice(f"{path}: bots told the clue in {by_bots:,} of the rounds.")
    return [each.round for each in told]


def read_peoples_rounds(path: Path, deck: Deck, progress: Progress = SILENT) -> list[Round]:
    """Reads the rounds that have a target, and whose clue is not marked as a bot's."""
    told = read_told_rounds(path, deck, need_targets=True, progress=progress)
    if by_bots := sum(each.by_bot for each in told):
        progress.notice(
            f"{path}: 'teller' says {BOT} in {by_bots:,} of the rounds, so they are left out. "
            "To use bots' clues all the same, remove that column."
        )
    return [each.round for each in told if not each.by_bot]


def read_told_rounds(
    path: Path, deck: Deck, *, need_targets: bool = False, progress: Progress = SILENT
) -> list[ToldRound]:
    optional = ("votes", "voters", "explanation", "teller", "strategy", "rules")
    if need_targets:
        rows = read_spreadsheet(path, ("clue", "table", "target"), optional)
    else:
        rows = read_spreadsheet(path, ("clue", "table"), ("target", *optional))
    if not rows:
        raise HalfsaidError(f"{path} has a header but no rounds.")
    if need_targets and (in_party := sum(map(_is_party, rows))):
        if in_party == len(rows):
            raise HalfsaidError(f"{path} has only rounds of Party, where no card is the target.")
        progress.notice(
            f"{path}: {in_party:,} of the rounds are of Party, where no card is the target, "
            "so they are left out."
        )
        rows = [row for row in rows if not _is_party(row)]
    whole = deck.with_left_out()
    finder = CardFinder(whole.ids, whole.aliases)
    rounds = [(row, _round(row, finder, need_targets)) for row in rows]
    told = [_told(row, each) for row, each in rounds if all(card in deck for card in each.table)]
    if not told:
        raise HalfsaidError(f"Every round of {path} has a card that is {_LEFT_OUT}.")
    if skipped := len(rounds) - len(told):
        progress.notice(
            f"{path}: {skipped:,} of the rounds have a card that is {_LEFT_OUT}, "
            "so they are left out too."
        )
    if marks := [row["voters"].casefold() for row in rows if _by_bots(row)]:
        progress.notice(
            f"{path}: 'voters' says {' or '.join(sorted(set(marks)))} in {len(marks):,} of the "
            "rounds. Those votes are bots', so they are left out."
        )
    return told


def read_hands(path: Path, deck: Deck) -> list[tuple[str, ...]]:
    rows = read_spreadsheet(path, ("hand",))
    if not rows:
        raise HalfsaidError(f"{path} has a header but no hands.")
    whole = deck.with_left_out()
    finder = CardFinder(whole.ids, whole.aliases)
    hands = [tuple(dict.fromkeys(_cards(row, "hand", finder))) for row in rows]
    for row, hand in zip(rows, hands, strict=True):
        if missing := [card for card in hand if card not in deck]:
            raise row.error(f"the card {_quoted(missing[0])} is {_LEFT_OUT}")
    return hands


def _round(row: Row, finder: CardFinder, need_target: bool) -> Round:
    row.check(row["clue"], "clue")
    table = _cards(row, "table", finder)
    if len(table) < 2:
        raise row.error("the table has one card, and needs two or more with ';' between them")
    target = None
    if row["target"]:
        target = finder.find(row["target"])
        if target not in table:
            raise row.error(f"the target {_quoted(row['target'])} is not on the table")
    elif need_target:
        raise row.error("the target is empty")
    votes = None if _by_bots(row) else _votes(row, len(table))
    return Round(row["clue"], table, target, votes, row["explanation"])


def _by_bots(row: Row) -> bool:
    return row["voters"].casefold() in (PANEL, BOTS, BOT)


def _is_party(row: Row) -> bool:
    return row["rules"].casefold() == "party" and not row["target"]


def _told(row: Row, played: Round) -> ToldRound:
    by_bot = row["teller"].casefold() in (BOT, BOTS)
    name = row["strategy"] or PEOPLE
    return ToldRound(played, by_bot, BOT if by_bot and name == PEOPLE else name)


def _cards(row: Row, column: str, finder: CardFinder) -> tuple[str, ...]:
    names = row.items(column)
    if len(names) == 1 and finder.find(names[0]) is None:
        names = split_list(names[0], _OTHER_SEPARATORS)
    cards: list[str] = []
    for name in names:
        card = finder.find(name)
        if card is None:
            hint = "Check the deck, and that ';' stands between cards"
            raise row.error(f"the deck has no card {_quoted(name)}. {hint}")
        # Two copies of a picture keep their places, which the votes follow.
        if card in cards and card not in finder.aliased:
            raise row.error(f"the {column} has card {card!r} twice")
        cards.append(card)
    if not cards:
        raise row.error(f"the {column} is empty")
    return tuple(cards)


def _votes(row: Row, cards: int) -> tuple[int, ...] | None:
    counts = row.items("votes")
    if len(counts) == 1:
        counts = split_list(counts[0], _OTHER_SEPARATORS)
    if not counts:
        return None
    for count in counts:
        # A spreadsheet may have written the count 3 as 3.0 or 3.00.
        if not re.fullmatch(r"[0-9]{1,6}(\.0{1,2})?", count):
            raise row.error(f"votes are counts with ';' between them, not {_quoted(count)}")
    if len(counts) != cards:
        raise row.error(f"the table has {cards} cards, but 'votes' has {len(counts)} counts")
    return tuple(int(float(count)) for count in counts)


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 80 else text[:80] + "…")
