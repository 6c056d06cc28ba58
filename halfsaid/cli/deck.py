"""halfsaid deck check, sheet and export"""

from pathlib import Path
from typing import Annotated

import typer

from halfsaid.engine import GAMES

app = typer.Typer(help="Check, show or export a deck.", no_args_is_help=True)

_Folder = Annotated[Path | None, typer.Argument(help="A folder or zip. Default: our own deck.")]
_Deck = Annotated[Path | None, typer.Option(help="The same, as an option.", metavar="DIR")]


@app.command()
def check(folder: _Folder = None, deck: _Deck = None) -> None:
    """Report problems. Exits 1 only for those that stop play."""
    from halfsaid.cards.inspection import inspect_deck
    from halfsaid.models.neighbours import twin_pictures

    report = inspect_deck(folder or deck)
    noted = sum(card.notes is not None for card in report.deck)
    print(f"{report.deck.name}: {len(report.deck)} cards, {noted} with notes.")
    for game, most in report.seats.items():
        print(f"  {GAMES[game].title}: {f'up to {most} players' if most else 'too few cards'}")
    for first, second in twin_pictures(report.deck):
        print(f"Warning: {first.path.name} and {second.path.name} are near-duplicate pictures.")
    for warning in report.warnings:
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
    from halfsaid.cards.sheet import draw_sheet
    from halfsaid.cli.console import check_out

    cards = load_deck(folder or deck)
    check_out(out, *(card.path for card in cards))
    draw_sheet(cards, out, labels=labels)
    print(f"Drew {len(cards)} cards on {out}.")


@app.command()
def export(folder: Annotated[Path, typer.Argument(help="Where to write it.")]) -> None:
    """Write out our own deck as a deck folder, to change or add to."""
    from halfsaid.cards.decks import load_deck
    from halfsaid.cards.export import export_deck

    cards = load_deck()
    export_deck(cards, folder)
    print(f"Wrote {len(cards)} cards and their notes to {folder}.")
