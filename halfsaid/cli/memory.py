"""`halfsaid memory`: shows, switches off and wipes what the bots have learned of the player.

"Impressions" are the player's past clues, decoys and votes, card by card. "Rulings" are their
verdicts on whether a thing fits a category in Ultimate Dibs. Neither is the memory file that
`halfsaid learn` writes.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.cells import cell_len, set_cell_size

from halfsaid.cli.console import counted, out
from halfsaid.errors import HalfsaidError

app = typer.Typer(help="What the bots have learned of you. With no command, show it.")

_Deck = Annotated[Path | None, typer.Option(metavar="DIR", help="Default: our own deck.")]
_HOW = {"told": "told", "gave": "gave it for", "voted": "voted for it on"}


@app.callback(invoke_without_command=True)
def _memory(context: typer.Context, deck: _Deck = None) -> None:
    if not context.invoked_subcommand:
        _show(deck)
    elif deck:
        # Ignoring it would make `wipe` forget every deck.
        raise HalfsaidError(f"Put --deck after {context.invoked_subcommand}, not before it.")


def _print_columns(titles: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> None:
    """Print rows in aligned columns. Rich's tables would take seconds over a year's rounds."""
    from halfsaid.cli.terminal.screen import one_line

    if not rows:
        return
    cells = [titles, *([one_line(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)][:-1]
    print()
    for *first, last in cells:
        print(*map(set_cell_size, first, widths), last, sep="   ")


@app.command("show")
def _show(deck: _Deck = None) -> None:
    """Your clues, decoys and votes for each card of a deck, and your Dibs rulings."""
    from halfsaid.cards.decks import load_deck
    from halfsaid.cli.terminal.screen import one_line
    from halfsaid.hosting import impressions
    from halfsaid.hosting.rulings import load_rulings

    cards = load_deck(deck)
    known = sorted(impressions.of_deck(cards), key=lambda impression: impression.card)
    out.print(
        f"The memory is {'on' if impressions.is_on() else 'off'}. It holds "
        f"{counted(len(known), 'choice')} of yours with the deck {one_line(cards.name)}, and "
        f"{impressions.count() - len(known)} with other decks."
    )
    _print_columns(("Card", "You", "Clue"), [(card, _HOW[how], clue) for clue, card, how in known])
    rulings = load_rulings()
    out.print(f"\nYou have made {counted(len(rulings), 'Dibs ruling')}.")
    rows = [(*call[:2], "yes" if upheld else "no") for call, upheld in rulings.items()]
    _print_columns(("Thing", "Category", "Fits"), rows)


@app.command("on")
def _on() -> None:
    """Let the bots learn from your rounds, and recall them."""
    from halfsaid.hosting import impressions

    impressions.switch(True)
    out.print("The memory is on.")


@app.command("off")
def _off() -> None:
    """Stop both, but keep what they have learned."""
    from halfsaid.hosting import impressions

    impressions.switch(False)
    out.print("The memory is off. What the bots have learned is kept until `halfsaid memory wipe`.")


@app.command("forget")
def _forget(thing: str, category: str) -> None:
    """Forget one Dibs ruling, as in: halfsaid memory forget cat "is shiny"."""
    from halfsaid.hosting.rulings import forget_ruling

    if not forget_ruling(thing, category):
        raise HalfsaidError("You have made no such ruling. `halfsaid memory` lists them.")
    out.print("Forgot that ruling.")


@app.command("wipe")
def _wipe(
    deck: Annotated[Path | None, typer.Option(metavar="DIR", help="Only this deck's.")] = None,
    rulings: Annotated[bool, typer.Option("--rulings", help="Only your Dibs rulings.")] = False,
) -> None:
    """Make the bots forget: by default every deck, and your Dibs rulings too."""
    from halfsaid.cards.decks import load_deck
    from halfsaid.hosting import impressions
    from halfsaid.hosting.rulings import forget_rulings

    if deck or not rulings:
        before = impressions.count()
        impressions.wipe(load_deck(deck) if deck else None)
        out.print(f"Forgot {counted(before - impressions.count(), 'choice')} of cards.")
    if rulings or not deck:
        forget_rulings()
        out.print("Forgot your Dibs rulings.")
