"""`halfsaid deck`: the commands that check, draw, export, import and describe a deck of pictures.

A deck is a folder or zip of pictures. It may have "notes": a description and themes for each card,
which help the bots.
"""

from pathlib import Path
from typing import Annotated

import typer

from halfsaid.cards.deck_locations import BUILT_IN, built_in_decks
from halfsaid.cli.console import check_out, counted, showing_progress
from halfsaid.engine import GAMES
from halfsaid.errors import HalfsaidError
from halfsaid.files.text import printable
from halfsaid.languages import ENGLISH
from halfsaid.languages.choice import game_language

app = typer.Typer(help="Check, show, export, import or describe a deck.", no_args_is_help=True)

_Folder = Annotated[Path | None, typer.Argument(help="A folder or zip. Default: our own deck.")]
_Deck = Annotated[
    list[Path] | None, typer.Option(help="The same, as an option. Repeat to mix.", metavar="DIR")
]


def _decks(folder: Path | None, others: list[Path] | None) -> list[Path]:
    return ([folder] if folder else []) + (others or [])


@app.command()
def check(folder: _Folder = None, deck: _Deck = None) -> None:
    """Report problems. Exits 1 only for those that stop play."""
    from halfsaid.cards.inspection import inspect_deck, seats
    from halfsaid.models.similarity.twins import twin_pictures

    with showing_progress() as progress:
        report = inspect_deck(_decks(folder, deck), progress)
    noted = sum(card.notes is not None for card in report.deck)
    print(f"{report.deck.name}: {len(report.deck)} cards, {noted} with notes.")
    for game, most in seats(report.deck).items():
        print(f"  {GAMES[game].title}: {f'up to {most} players' if most else 'too few cards'}")
    for first, second in twin_pictures(report.deck):
        pair = f"{first.id_with_extension} and {second.id_with_extension}"
        print(f"Warning: {printable(pair)} are near-duplicate pictures.")
    for warning in report.notices + report.warnings:
        print(f"Warning: {warning}")
    for error in report.errors:
        print(f"Error: {error}")
    raise typer.Exit(bool(report.errors))


@app.command()
def sheet(
    folder: _Folder = None,
    deck: _Deck = None,
    out: Annotated[Path, typer.Option(help="A .png, .jpg or .webp.")] = Path("deck-sheet.png"),
    labels: Annotated[bool, typer.Option(help="Write each card's id under it.")] = True,
) -> None:
    """Draw every card on one contact sheet."""
    from halfsaid.cards.decks import load_deck
    from halfsaid.cards.writing.contact_sheet import draw_sheet

    with showing_progress() as progress:
        cards = load_deck(_decks(folder, deck), progress)
    check_out(out, *(card.path for card in cards))
    draw_sheet(cards, out, labels=labels)
    print(f"Drew {len(cards)} cards on {out}.")


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="Where to write it.")],
    deck: Annotated[str, typer.Option(metavar="NAME", help="Which of our decks.")] = BUILT_IN,
) -> None:
    """Write out one of our own decks as a deck folder, to change or add to."""
    from halfsaid.cards.decks import load_deck
    from halfsaid.cards.writing.export import export_deck

    if deck not in built_in_decks():
        raise HalfsaidError(f"--deck takes {' or '.join(built_in_decks())}, not {deck!r:.80}.")
    cards = load_deck(built_in_decks()[deck])
    export_deck(cards, folder)
    print(f"Wrote {len(cards)} cards and their notes to {folder}.")


@app.command("import")
def cut_up(
    file: Annotated[Path, typer.Argument(help="A sheet of cards: a picture or a PDF.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The deck folder to put them in.")],
    grid: Annotated[
        str | None,
        typer.Option(metavar="10x7", help="Columns and rows. Default: as the sheet shows them."),
    ] = None,
) -> None:
    """Cut a sprite sheet or a print-and-play PDF into cards. Blank cells are dropped."""
    from halfsaid.cards.importing.cutting import import_cards, read_grid_option

    with showing_progress() as progress:
        cards = import_cards(file, out, None if grid is None else read_grid_option(grid), progress)
    print(printable(f"Wrote {counted(cards, 'card')} to {out}. `halfsaid deck sheet` shows them."))


@app.command()
def describe(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of pictures.")],
    llm_url: Annotated[str, typer.Option(metavar="URL", help="An OpenAI-compatible endpoint.")],
    llm_model: Annotated[str, typer.Option(metavar="NAME", help="A model there that can see.")],
    llm_max_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="Tokens a reply, with reasoning. Default: 4096.")
    ] = None,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="Of the notes: en, nl, de or another.")
    ] = ENGLISH,
) -> None:
    """Have a vision model write notes for the cards that have no themes. Run it again to resume."""
    from halfsaid.agent.dixit.endpoint import MAX_TOKENS, Endpoint
    from halfsaid.agent.llm.describing import describe_deck
    from halfsaid.cards.reading.findings import some

    budget = MAX_TOKENS if llm_max_tokens is None else llm_max_tokens
    endpoint = Endpoint(llm_url, llm_model, max_tokens=budget)
    with showing_progress() as progress:
        written, kept, failed = describe_deck(folder, endpoint, progress, game_language(language))
    for path, cards in written.items():
        print(printable(f"Added model-written notes for {counted(cards, 'card')} to {path}."))
    if kept:
        print(f"{counted(kept, 'card')} had themes already.")
    if failed:
        left = f"Still to describe: {some(list(failed))}. Run this again to go on."
        raise HalfsaidError(printable(f"{list(failed.values())[-1]} {left}"))
