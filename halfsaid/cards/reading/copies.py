"""One card for each picture, however many copies, formats and edits of it there are."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from halfsaid.cards.card_and_deck import Card
from halfsaid.cards.notes import filled_in
from halfsaid.cards.reading.edits import edits_among
from halfsaid.cards.reading.findings import some
from halfsaid.files.text import printable
from halfsaid.languages.message import Message
from halfsaid.progress import Progress


def without_copies(cards: Sequence[Card], progress: Progress) -> list[Card]:
    """Each card that is kept has the others in its `copies`."""
    edits = list(edits_among(cards))
    originals = {original.digest for _, original in edits}
    groups = _groups(cards, [*edits, *_conversions(cards, progress)])
    return [_merged(group, originals) for group in groups]


def one_for_each_id(cards: Sequence[Card], progress: Progress) -> list[Card]:
    """One picture in two formats is one card. Different ones keep their extensions in their ids."""
    sharing = defaultdict(list)
    for card in cards:
        sharing[card.id].append(card)
    kept = {name: group[0] for name, group in sharing.items() if len(group) == 1}
    rivals = [card for card in cards if card.id not in kept]
    pairs = defaultdict(list)
    for one, other in _conversions(rivals, progress):
        if one.id == other.id:
            pairs[one.id].append((one, other))
    for name in dict.fromkeys(card.id for card in rivals):
        groups = _groups(sharing[name], pairs[name])
        for card in map(_merged, groups):
            own = name
            while len(groups) > 1 and (own in sharing or own in kept):
                own += card.path.suffix
            kept[own] = renamed(card, own)
    return list(kept.values())


def renamed(card: Card, name: str) -> Card:
    """With its other formats, which share its id."""
    copies = tuple(replace(copy, id=name) for copy in card.copies)
    return replace(card, id=name, copies=copies)


def copies_notice(cards: Iterable[Card]) -> list[str]:
    """One line, if there are any."""
    names = sorted(copy.id_with_extension for card in cards for copy in card.copies)
    told = Message("deck.copies", names=some(names))
    return [printable(told)] if names else []


def _conversions(cards: Sequence[Card], progress: Progress) -> Iterator[tuple[Card, Card]]:
    named = defaultdict(list)
    for card in cards:
        named[card.path.stem.casefold()].append(card)
    mixed = [group for group in named.values() if len({card.path.suffix for card in group}) > 1]
    if mixed:
        # Most decks have none, and load without NumPy.
        from halfsaid.cards.reading.conversions import conversions_among

        yield from conversions_among(mixed, progress)


def _groups(cards: Sequence[Card], pairs: Iterable[tuple[Card, Card]]) -> list[list[Card]]:
    """Identical files are together, and so are those that any chain of pairs joins."""
    joined = {card.digest: {card.digest} for card in cards}
    for one, other in pairs:
        both = joined[one.digest] | joined[other.digest]
        joined.update(dict.fromkeys(both, both))
    groups = defaultdict(list)
    for card in cards:
        groups[min(joined[card.digest])].append(card)
    return list(groups.values())


def _merged(group: Sequence[Card], originals: Container[str] = ()) -> Card:
    """The one to deal, with the gaps in its notes filled from the others'."""

    def rank(card: Card) -> tuple[bool, bool, bool, int]:
        # Not every machine reads HEIC, and a longer name is more likely that of a copy.
        is_heic = card.path.suffix.lower() in (".heic", ".heif")
        return card.notes is None, card.digest in originals, is_heic, len(card.path.stem)

    if len(group) == 1:
        return group[0]
    group = sorted(group, key=rank)
    others = [each for card in group[1:] for each in (replace(card, copies=()), *card.copies)]
    return replace(
        group[0],
        notes=reduce(filled_in, (card.notes for card in group)),
        second_notes=reduce(filled_in, (card.second_notes for card in group)),
        copies=(*group[0].copies, *others),
    )
