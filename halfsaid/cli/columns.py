"""Lays out a table of names and figures for the terminal, with Rich."""

from rich import box
from rich.segment import Segments
from rich.table import Column, Table

from halfsaid.cli import console

_WIDTH_OF_A_FILE = 240


def named_figures(first: str, *titles: str) -> Table:
    """Return an empty table, with a column of names titled `first` and then columns of figures."""
    names = Column(first, overflow="fold")
    figures = (Column(title, justify="right", no_wrap=True) for title in titles)
    return Table(
        names, *figures, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )


def show_table(table: Table) -> None:
    """In a file or a pipe, each row keeps to one line."""
    out = console.out
    options = out.options if out.is_terminal else out.options.update_width(_WIDTH_OF_A_FILE)
    out.print(Segments(out.render(table, options)), crop=False)
