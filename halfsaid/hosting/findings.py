"""Stores how often people find the cards of the bots that adapt their clues to them.

A "finding" is the share of people who found the card in one round that such a bot told. The bot
uses past findings to make its clues plainer or subtler. In the saves, a card is known by the digest
(hash) of its picture.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from halfsaid.agent.dixit.adapting import ADAPTING
from halfsaid.cards.decks import Deck
from halfsaid.engine import Match
from halfsaid.hosting.database import delete_rows, transaction
from halfsaid.hosting.families import history_of
from halfsaid.hosting.stand_ins import people_in, steps_missed

# The table is made with its first row, so that older saves open unchanged, even on a full disk.
_TABLE = """CREATE TABLE IF NOT EXISTS findings (
    game TEXT NOT NULL, round INTEGER NOT NULL, digest TEXT NOT NULL, share REAL NOT NULL,
    UNIQUE (game, round))"""


class FoundShare(NamedTuple):
    round: int
    card: str
    # The share who found the card, among the people who cast their own vote.
    share: float


def in_game(match: Match) -> Iterator[FoundShare]:
    # The record lists the bots' names from seat 1, since seat 0 is the host's.
    people, bots = people_in(match.record), dict(enumerate(match.record.about["bots"], 1))
    missed = {seat: steps_missed(match.record, seat, ["vote"]) for seat in people}
    for number, reveal in enumerate(history_of(match).reveals, 1):
        voters = [seat for seat in people if reveal.votes[seat] and number not in missed[seat]]
        is_adapting = reveal.storyteller not in people and bots[reveal.storyteller] in ADAPTING
        if is_adapting and reveal.card is not None and voters:
            share = fmean(reveal.card in reveal.votes[seat] for seat in voters)
            yield FoundShare(number, reveal.card, share)


def keep(database: sqlite3.Connection, game: str, deck: Deck, match: Match, since: int) -> None:
    """Store the findings of a game without guests, for the rounds after round `since`."""
    rows = [
        (game, number, deck[card].digest, share)
        for number, card, share in in_game(match)
        if number > since and card in deck
    ]
    if rows:
        database.execute(_TABLE)
        database.executemany("INSERT OR IGNORE INTO findings VALUES (?, ?, ?, ?)", rows)


def of_deck(deck: Deck) -> list[float]:
    """Return a deck's findings, oldest first.

    Each deck has its own, since the bots see some decks far better than others.
    """
    digests = {digest for card in deck for digest in card.digests}
    with transaction() as database:
        if not _has_table(database):
            return []
        rows = database.execute("SELECT digest, share FROM findings ORDER BY rowid")
        return [share for digest, share in rows if digest in digests]


def forget(digests: Sequence[str] | None = None) -> None:
    """Delete the findings for the pictures with these digests or, given None, all findings."""
    with transaction() as database:
        if not _has_table(database):
            return
    if digests is None:
        delete_rows("DELETE FROM findings")
    else:
        delete_rows("DELETE FROM findings WHERE digest = ?", [(digest,) for digest in digests])


def _has_table(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = 'findings'").fetchone())
