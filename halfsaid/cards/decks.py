"""Loads a deck: a built-in one, a folder of pictures, a zip of one, or several together.

A place is where one deck lies, and a source is one place or several. Copies of a picture, pictures
of a card's back and the cards that the owner has said so of are left out. The exception is an
`AsDealt` source, which asks for the very cards of a saved game.
"""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from halfsaid.cards.card_and_deck import Card, Deck
from halfsaid.cards.deck_locations import (
    AsDealt,
    Place,
    Source,
    file_name,
    is_built_in,
    name_of,
    places_of,
)
from halfsaid.cards.ids import endings
from halfsaid.cards.notes import Notes
from halfsaid.cards.reading.copies import copies_notice, renamed, without_copies
from halfsaid.cards.reading.findings import Findings, some
from halfsaid.cards.reading.folders import read_folder
from halfsaid.cards.teaching.applying import with_added_pictures, with_lessons
from halfsaid.cards.teaching.stored import Teaching, follow_move, read_teaching
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Lines, Message
from halfsaid.progress import SILENT, Progress

__all__ = ["Card", "Deck", "Notes", "as_dealt", "gather_deck", "load_deck"]

_MOST_TOLD = 10


class Gathered(NamedTuple):
    """The cards that can be read, and messages about what is wrong.

    Errors stop play. Notices are shown whenever the deck is loaded, and warnings when it is
    checked.
    """

    deck: Deck
    errors: list[str]
    warnings: list[str]
    notices: list[str]


class _Part(NamedTuple):
    deck: Deck
    findings: Findings
    teaching: Teaching


def load_deck(source: Source = None, progress: Progress = SILENT) -> Deck:
    """Raises if the deck has errors. Pictures that are left out are named to `progress`."""
    deck, errors, _, notices = gather_deck(source, progress)
    if errors:
        raise HalfsaidError(Lines(*abridged(errors)))
    for notice in abridged(notices):
        progress.notice(notice)
    return deck


def abridged(messages: Sequence[str]) -> list[str]:
    if (more := len(messages) - _MOST_TOLD) <= 0:
        return list(messages)
    return [*messages[:_MOST_TOLD], Message("deck.more_findings", count=more)]


def gather_deck(source: Source, progress: Progress = SILENT) -> Gathered:
    """Reads a deck, and returns the messages about it instead of raising or showing them."""
    places = places_of(source)
    parts = (_own(at, progress) if at and not is_built_in(at) else _built_in(at) for at in places)
    decks, found, teachings = zip(*parts, strict=True)
    deck = decks[0] if len(decks) == 1 else _mixed(places, decks)
    notices = [text for findings in found for text in findings.notices]
    warnings = [text for findings in found for text in findings.warnings]
    if isinstance(source, AsDealt):
        deck = _with_ids(deck, source.ids)
    else:
        # Copies are dropped last of all, so that no id depends on which copies there are.
        deck = replace(deck, cards=tuple(without_copies(deck.cards, progress)))
        notices += [text for findings in found for text in findings.backs]
        notices += copies_notice(deck)
    deck = with_lessons(deck, teachings, may_leave_out=not isinstance(source, AsDealt))
    if names := [card.id for card in deck.left_out]:
        warnings.append(Message("teaching.were_left_out", names=some(names)))
    errors = [text for findings in found for text in findings.errors]
    return Gathered(deck, errors, warnings, notices)


def as_dealt(source: Source, ids: Sequence[str]) -> Source:
    """What to load for a saved game with these cards: `source` itself, if it has them all."""
    deck = gather_deck(source).deck
    return source if set(ids) <= set(deck.ids) else AsDealt(places_of(source), tuple(ids))


@cache
def _built_in(place: Place) -> _Part:
    return _Part(*read_folder(place, SILENT), Teaching())


def _own(place: Path, progress: Progress) -> _Part:
    deck, findings = read_folder(place, progress)
    try:
        follow_move(place, deck)
        deck = with_added_pictures(deck, place, findings, progress)
        return _Part(deck, findings, read_teaching(place))
    except HalfsaidError as error:
        findings.errors.append(str(error))
        return _Part(deck, findings, Teaching())


def _mixed(places: Sequence[Place], decks: Sequence[Deck]) -> Deck:
    """Joins decks into one. An id that two of them use gets its deck's name in front."""
    uses = Counter(card.id for deck in decks for card in (*deck.cards, *deck.backs))
    taken, names = set(uses), Counter[str]()

    def told_apart(cards: Sequence[Card], name: str) -> Iterator[Card]:
        for card in cards:
            own = card.id
            while uses[card.id] > 1 and own in taken:
                own = f"{name}/{own}"
            taken.add(own)
            yield renamed(card, own)

    cards: list[Card] = []
    backs: list[Card] = []
    for place, deck in zip(places, decks, strict=True):
        names[name := file_name(place)] += 1
        if names[name] > 1:
            name = f"{name} {names[name]}"
        cards += told_apart(deck.cards, name)
        backs += told_apart(deck.backs, name)
    return Deck(name_of(places), tuple(places), tuple(cards), tuple(backs))


def _with_ids(deck: Deck, ids: Sequence[str]) -> Deck:
    """Picks out a saved game's cards, under the ids that they had when it was dealt.

    Since then a card may have been taken for a back or a copy. Its id may also have changed,
    because another file of the same name has come or gone.
    """
    wanted = set(ids)
    cards = {card.id: card for card in (*deck.cards, *deck.backs) if card.id in wanted}
    # The cards whose ids the save does not use, under each id that they might once have had.
    spare: dict[str, list[Card]] = defaultdict(list)
    # Of namesakes, the one that was dealt is the one that has been there longest.
    for card in sorted((*deck.cards, *deck.backs), key=_arrival):
        if card.id not in wanted:
            for name in endings(card.path):
                spare[name].append(card)
                spare[name + card.path.suffix].append(card)
    for name in sorted(wanted - cards.keys()):
        if spare[name]:
            cards[name] = replace(spare[name][0], id=name)
    return replace(deck, cards=tuple(cards.values()), backs=()) if cards else deck


def _arrival(card: Card) -> int:
    with contextlib.suppress(OSError):
        return card.path.stat().st_ctime_ns
    return 0
