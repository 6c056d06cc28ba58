"""The deck, models and files that the user chose for the bots, and their form in a save."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from halfsaid.cards.deck_locations import Source, settled, stored
from halfsaid.engine.record import StoredSetup
from halfsaid.errors import HalfsaidError
from halfsaid.languages import ENGLISH
from halfsaid.languages.choice import game_language
from halfsaid.languages.message import Message

_PATHS = ("memory", "clues_file", "categories_file", "things_file")


@dataclass(frozen=True, kw_only=True)
class Setup:
    """Each field is the command-line option of the same name. None is its default."""

    # One deck, or several to shuffle together. Among them, "built-in" is our own.
    deck: Source = None
    # The code of the game's language, in which clues, things and categories are.
    language: str = ENGLISH
    model: str | None = None
    no_notes: bool = False
    encoder: str | None = None
    memory: Path | None = None
    device: str | None = None
    clues_file: Path | None = None
    only_clues_file: bool = False
    # Read the deck's second set of notes beside the first. The bots that judge clues for `halfsaid
    # lab` do so.
    second_notes: bool = False
    categories_file: Path | None = None
    things_file: Path | None = None
    llm_url: str | None = None
    llm_model: str | None = None
    llm_picture: bool = False
    llm_max_tokens: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "deck", settled(self.deck))
        object.__setattr__(self, "language", game_language(self.language))
        # Paths are made absolute, so that a save opens from any folder.
        for name in _PATHS:
            if (path := getattr(self, name)) is not None:
                path = os.path.expanduser(path)  # noqa: PTH111  (Path's raises for an unknown user)
                object.__setattr__(self, name, Path(path).absolute())
        if self.only_clues_file and not self.clues_file:
            raise HalfsaidError(Message("play.only_clues"))

    def to_json(self) -> StoredSetup:
        fields = {k: str(v) if isinstance(v, Path) else v for k, v in asdict(self).items()}
        return StoredSetup(fields | {"deck": stored(self.deck)})

    @classmethod
    def from_json(cls, data: StoredSetup) -> Self:
        return cls(**data)  # type: ignore[arg-type]
