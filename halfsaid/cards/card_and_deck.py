"""A deck and its cards, once they are read from their files.

A card is a picture, with optional notes: a description, themes and clues from a spreadsheet.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from halfsaid.cards.deck_locations import Source
from halfsaid.cards.notes import Notes
from halfsaid.languages import ENGLISH


@dataclass(frozen=True)
class Card:
    id: str
    path: Path
    # A hash of the picture's file.
    digest: str
    notes: Notes | None = None
    # An independent set of notes, for the panel of bots that judges clues in `halfsaid lab`.
    second_notes: Notes | None = None
    # Whether Google Takeout wrote a metadata file for it. Takeout writes none for edited pictures.
    has_sidecar: bool = False
    # The copies, other formats and other versions of its picture, which are not dealt.
    copies: tuple["Card", ...] = ()
    # Themes in another language than the game's, which bots understand and do not tell.
    foreign_themes: tuple[str, ...] = ()
    # What the deck's owner has taught the bots: words for this card, and the names of those motifs
    # of the lexicon that they see in it wrongly.
    own_words: tuple[str, ...] = ()
    struck: frozenset[str] = frozenset()

    @property
    def id_with_extension(self) -> str:
        return self.id.removesuffix(self.path.suffix) + self.path.suffix

    @property
    def digests(self) -> tuple[str, ...]:
        """The digests of the card and its copies, since what was learned of one holds for all."""
        return (self.digest, *(copy.digest for copy in self.copies))

    def without_second_notes(self) -> "Card":
        copies = tuple(copy.without_second_notes() for copy in self.copies)
        return replace(self, second_notes=None, copies=copies)


@dataclass(frozen=True)
class Deck:
    """Cards, sorted by id. `source` says where they were read from."""

    name: str
    source: Source
    cards: tuple[Card, ...]
    # Pictures taken for the backs of cards. They are dealt only in a saved game that has them
    # already.
    backs: tuple[Card, ...] = ()
    # Cards that the owner has left out, of which the same holds.
    left_out: tuple[Card, ...] = ()
    # That of the game which it is readied for.
    language: str = ENGLISH

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", tuple(sorted(self.cards, key=lambda card: card.id)))

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(card.id for card in self.cards)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Maps other names to the id of a card with copies: the copies' ids, and its file stem."""
        uses = Counter(card.path.stem for card in self.cards)
        copied = [card for card in self.cards if card.copies]
        bare = {card.path.stem: card.id for card in copied if uses[card.path.stem] == 1}
        return bare | {copy.id: card.id for card in copied for copy in card.copies}

    @cached_property
    def has_notes(self) -> bool:
        return any(card.notes for card in self.cards)

    @cached_property
    def is_all_english(self) -> bool:
        """Whether both the game and the notes are, so that an English encoder will do."""
        return self.language == ENGLISH and not any(card.foreign_themes for card in self.cards)

    @cached_property
    def has_second_notes(self) -> bool:
        return any(card.second_notes for card in self.cards)

    @cached_property
    def clues(self) -> tuple[tuple[str, ...], ...]:
        """For each card, the clues that its notes list."""
        return tuple(card.notes.clues if card.notes else () for card in self.cards)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the deck's pictures alone, whatever they are called."""
        digests = "".join(sorted(card.digest for card in self.cards))
        return hashlib.sha256(digests.encode("utf-8")).hexdigest()

    def with_left_out(self) -> "Deck":
        return replace(self, cards=(*self.cards, *self.left_out), left_out=())

    def without_second_notes(self) -> "Deck":
        """The deck as players get it, since the second notes are for those who judge them."""
        cards = tuple(card.without_second_notes() for card in self.cards)
        backs = tuple(back.without_second_notes() for back in self.backs)
        left_out = tuple(card.without_second_notes() for card in self.left_out)
        return replace(self, cards=cards, backs=backs, left_out=left_out)

    def without_notes(self) -> "Deck":
        """The same pictures, with nothing that anyone has written or taught about them."""
        blank = (
            replace(card, notes=None, second_notes=None, own_words=(), struck=frozenset())
            for card in self.cards
        )
        return replace(self, cards=tuple(blank))

    @cached_property
    def _by_id(self) -> dict[str, Card]:
        return {card.id: card for card in self.cards}

    def __getitem__(self, card: str) -> Card:
        return self._by_id[card]

    def __contains__(self, card: object) -> bool:
        return card in self._by_id

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)
