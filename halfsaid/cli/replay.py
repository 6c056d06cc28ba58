"""`halfsaid replay`: finds a game's record and its deck, and shows the game in the terminal.

A "record" is a whole game as data. It may come from an exported file, a save or a tournament. A
deck's "place" is its folder or zip, or None for the built-in deck.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from halfsaid.cards.deck_locations import Source, places_of, stored
from halfsaid.cli.console import err, speaking
from halfsaid.cli.play import Pictures, PicturesOption
from halfsaid.cli.saves import find_save
from halfsaid.engine import Match, Record, RecordError
from halfsaid.errors import HalfsaidError
from halfsaid.files.private_paths import without_folders
from halfsaid.languages.choice import hosts_language
from halfsaid.languages.message import Message
from halfsaid.presenter.catalogue import say

if TYPE_CHECKING:
    from halfsaid.cards.decks import Deck

_MOST_BYTES = 100_000_000


def replay(
    source: Annotated[
        str, typer.Argument(help="A record file, a save's id, last, or a tournament's folder.")
    ],
    game: Annotated[
        int | None, typer.Option(metavar="N", help="A tournament's game, as in games.csv.")
    ] = None,
    deck: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Default: the decks that the record names."),
    ] = None,
    thinking: Annotated[bool, typer.Option("--thinking", help="Show the bots' thinking.")] = False,
    pause: Annotated[bool, typer.Option(help="In a terminal, wait after each round.")] = True,
    pictures: PicturesOption = Pictures.auto,
) -> None:
    """Show a game round by round. Needs no models."""
    from halfsaid.cli.terminal.replaying import Replay

    with speaking(hosts_language()):
        match = Match.replay(_record(source, game, deck))
        uses_deck = match.rules.kind.uses_deck
        cards = _deck(match.record, deck, Path(source).parent) if uses_deck else None
        Replay(match, cards, pictures, thinking=thinking, pausing=pause).show()


def _record(source: str, game: int | None, deck: list[Path] | None) -> Record:
    from halfsaid.hosting import NoSuchGame, saves

    path = Path(source)
    if path.is_dir():
        if game is None:
            raise HalfsaidError(Message("replay_command.folder", path=path))
        from halfsaid.arena.store import stored_record

        return stored_record(path, game, deck=deck)
    if game is not None:
        raise HalfsaidError(Message("replay_command.not_a_folder", path=path))
    if path.exists():
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise RecordError(Message("replay_command.too_large", path=path))
        try:
            return Record.loads(content)
        except RecordError as error:
            raise RecordError(Message("replay_command.in_file", path=path, error=error)) from None
    try:
        record = saves.read(find_save(source))
    except NoSuchGame:
        raise HalfsaidError(Message("replay_command.not_found", source=repr(source))) from None
    assert record
    return record


def _deck(record: Record, named: list[Path] | None, folder: Path) -> "Deck | None":
    """Load the record's deck, or return None: a game is worth showing even without pictures."""
    from halfsaid.cards.decks import as_dealt, load_deck

    try:
        deck = load_deck(as_dealt(named or _places(record, folder), record.cards))
    except (HalfsaidError, ValueError, TypeError):
        if named:
            raise
        deck = None
    missing = sum(card not in (deck or ()) for card in record.cards)
    if missing:
        err.print(say("replay_command.cards_missing", count=missing, total=len(record.cards)))
    return deck


def _places(record: Record, folder: Path) -> Source:
    """Find where the record's decks are.

    An exported record has only their names. If the same game is among the saves, that has their
    paths. Otherwise they are looked for in `folder`, beside the record.
    """
    from halfsaid.hosting import saves

    setup = record.about.get("setup")
    kept: Any = setup.get("deck") if isinstance(setup, dict) else None
    places = places_of(kept)
    if all(place is None or place.is_absolute() for place in places):
        return places
    for game, deck in saves.saved_decks().items():
        saved = saves.read(game) if without_folders(stored(deck)) == kept else None
        if saved and (saved.seed, saved.cards) == (record.seed, record.cards):
            return deck
    return [place and folder / place for place in places]
