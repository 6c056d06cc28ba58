"""A deck: the built-in one, a folder of pictures, or a zip of one."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from halfsaid.cards import deck_files
from halfsaid.cards.ids import CardFinder
from halfsaid.cards.notes import Notes, read_notes
from halfsaid.cards.zips import left_packed, unpack
from halfsaid.errors import HalfsaidError

__all__ = ["Card", "Deck", "Notes", "gather_deck", "load_deck"]

_BUILT_IN = Path(__file__).with_name("deck")
_ERRORS_SHOWN = 10


@dataclass(frozen=True)
class Card:
    id: str
    path: Path
    digest: str
    notes: Notes | None = None
    second_notes: Notes | None = None


@dataclass(frozen=True)
class Deck:
    """`source` is None for the built-in deck. Cards are kept sorted by id."""

    name: str
    source: Path | None
    cards: tuple[Card, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", tuple(sorted(self.cards, key=lambda card: card.id)))

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(card.id for card in self.cards)

    @cached_property
    def has_notes(self) -> bool:
        return any(card.notes for card in self.cards)

    @cached_property
    def has_second_notes(self) -> bool:
        return any(card.second_notes for card in self.cards)

    @cached_property
    def clues(self) -> tuple[tuple[str, ...], ...]:
        """For each card, those that its notes list."""
        return tuple(card.notes.clues if card.notes else () for card in self.cards)

    @cached_property
    def fingerprint(self) -> str:
        """Of the pictures alone, whatever they are called."""
        digests = "".join(sorted(card.digest for card in self.cards))
        return hashlib.sha256(digests.encode("utf-8")).hexdigest()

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


def load_deck(source: Path | None = None) -> Deck:
    return _built_in() if source is None else _sound(source)


@cache
def _built_in() -> Deck:
    return _sound(None)


def _sound(source: Path | None) -> Deck:
    deck, errors, _ = gather_deck(source)
    if len(errors) > _ERRORS_SHOWN:
        more = len(errors) - _ERRORS_SHOWN
        errors[_ERRORS_SHOWN:] = [f"And {more:,} more: `halfsaid deck check` lists them all."]
    if errors:
        raise HalfsaidError("\n".join(errors))
    return deck


def gather_deck(source: Path | None) -> tuple[Deck, list[str], list[str]]:
    """The cards that can be read, the errors that stop play, and warnings."""
    errors: list[str] = []
    warnings: list[str] = []
    whole = Path(os.path.realpath(source)) if source else None
    name = re.sub(r"(?i)\.zip$", "", whole.name) if whole else "Halfsaid"
    try:
        folder = _folder(source)
        files = deck_files.list_files(folder)
        if source and folder != source:
            files += left_packed(source)
    except HalfsaidError as error:
        return Deck(name, whole, ()), [str(error)], []

    paths = _name_pictures(files, errors)
    digests = {}
    for card, path in paths.items():
        try:
            digests[card] = deck_files.check_picture(path)
        except HalfsaidError as error:
            errors.append(str(error))
    if not (paths or errors):
        errors.append(f"{folder} holds no pictures (JPEG, PNG, WebP, GIF, BMP, TIFF, AVIF, HEIC).")

    finder = CardFinder(paths)
    stems = (deck_files.NOTES, deck_files.SECOND_NOTES)
    notes, second = (
        read_notes((f for f in files if deck_files.is_table(f, stem)), finder, errors, warnings)
        for stem in stems
    )
    warnings += [
        f"{path} is not a picture that can be a card, and is left out."
        for path in files
        if not (deck_files.is_picture(path) or deck_files.is_table(path, *stems))
    ]
    cards = tuple(
        Card(card, paths[card].absolute(), digest, notes.get(card), second.get(card))
        for card, digest in digests.items()
    )
    if source and folder != source:
        # Name the user's zip, not its copy in the cache.
        errors, warnings = (
            [text.replace(str(folder), str(source)) for text in texts]
            for texts in (errors, warnings)
        )
    return Deck(name, whole, cards), errors, warnings


def _folder(source: Path | None) -> Path:
    if source is None:
        return _BUILT_IN
    try:
        source.stat()
    except OSError as error:
        raise HalfsaidError(f"There is no deck at {source}: {error.strerror}.") from None
    return source if source.is_dir() else unpack(source)


def _name_pictures(files: Sequence[Path], errors: list[str]) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in filter(deck_files.is_picture, files):
        card = unicodedata.normalize("NFC", path.stem)
        # Control characters would drive a terminal; undecodable bytes cannot be saved.
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in card):
            errors.append(f"The name {path.name!r} in {path.parent} is not plain text. Rename it.")
        elif paths.setdefault(card, path) != path:
            errors.append(f"{paths[card]} and {path} would both be card {card!r}. Rename one.")
    return paths
