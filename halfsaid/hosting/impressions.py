"""Stores what the bots have learned of the host, whose seat is `PERSON`.

An "impression" is a clue, a card, and whether the host told, gave or voted for that card. The page
and the command line call these the "memory". Cards are known by the digest (hash) of their
pictures, so a deck may be renamed, moved or added to. Forgetting impressions also forgets
"findings": how often the host found the bots' cards.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from halfsaid.agent.kit import Impression
from halfsaid.cards.decks import Deck
from halfsaid.engine import Match, Reveal
from halfsaid.hosting import findings
from halfsaid.hosting.characters import PERSON
from halfsaid.hosting.database import delete_rows, transaction
from halfsaid.hosting.families import history_of
from halfsaid.hosting.stand_ins import people_in, steps_missed


def of_deck(deck: Deck) -> list[Impression]:
    """Return a deck's impressions, oldest first, whether or not the memory is switched on."""
    cards = {digest: card.id for card in deck for digest in card.digests}
    with transaction() as database:
        rows = database.execute("SELECT clue, digest, how FROM impressions ORDER BY rowid")
        return [Impression(clue, cards[key], how) for clue, key, how in rows if key in cards]


def count() -> int:
    """Count the impressions of all decks together."""
    with transaction() as database:
        return int(database.execute("SELECT count(*) FROM impressions").fetchone()[0])


def count_by_digest() -> Counter[str]:
    with transaction() as database:
        return Counter(digest for (digest,) in database.execute("SELECT digest FROM impressions"))


def wipe(deck: Deck | None = None) -> None:
    """Forget one deck's impressions, or all."""
    if deck is None:
        delete_rows("DELETE FROM impressions")
        findings.forget()
    else:
        forget(digest for card in deck.with_left_out() for digest in card.digests)


def forget(digests: Iterable[str]) -> None:
    digests = list(digests)
    delete_rows("DELETE FROM impressions WHERE digest = ?", [(digest,) for digest in digests])
    findings.forget(digests)


def is_on() -> bool:
    with transaction() as database:
        return _is_on(database)


def switch(on: bool) -> None:
    """Turn the memory on or off. While off, the bots neither learn nor recall. Nothing is lost."""
    with transaction() as database:
        database.execute("INSERT OR REPLACE INTO settings VALUES ('memory', ?)", (on,))


def keep(database: sqlite3.Connection, game: str, deck: Deck, match: Match, since: int) -> None:
    """Store the impressions from the rounds after round `since`.

    Call it in the transaction that saves the move which ended those rounds, so that each is learned
    once. Nothing is learned from a guest's clue, or from a round in which a bot moved for the host.
    """
    reveals, missed = history_of(match).reveals, steps_missed(match.record, PERSON)
    guests = set(people_in(match.record)) - {PERSON}
    if _is_on(database):
        database.executemany(
            "INSERT OR IGNORE INTO impressions VALUES (?, ?, ?, ?, ?)",
            [
                (game, number, how, deck[card].digest, reveal.clue)
                for number, reveal in enumerate(reveals[since:], since + 1)
                if reveal.storyteller not in guests and number not in missed
                for how, card in _choices(reveal)
                if card in deck
            ],
        )
        # With guests, the bots aimed their clues at the whole table, and not at the host.
        if not guests:
            findings.keep(database, game, deck, match, since)


def _is_on(database: sqlite3.Connection) -> bool:
    row = database.execute("SELECT value FROM settings WHERE name = 'memory'").fetchone()
    return row is None or bool(row[0])


def _choices(reveal: Reveal) -> Iterator[tuple[Literal["told", "gave", "voted"], str]]:
    for card, owner in zip(reveal.table, reveal.owners, strict=True):
        if owner == PERSON:
            yield "told" if card == reveal.card else "gave", card
    for card in reveal.votes[PERSON]:
        yield "voted", card
