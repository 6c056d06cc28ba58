"""Figures printed in columns."""

from rich import box
from rich.table import Column, Table


def named_figures(first: str, *titles: str) -> Table:
    """Empty columns under these titles: one of names, and then figures."""
    names = Column(first, overflow="fold")
    figures = (Column(title, justify="right", no_wrap=True) for title in titles)
    return Table(
        names, *figures, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
