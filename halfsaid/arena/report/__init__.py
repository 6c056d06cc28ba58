"""Writes summary.json and report.html in the output folder of a tournament or of the lab.

The reports are made from the Jinja templates beside this file, which extend base.html and draw with
plots.html.
"""

import base64
import functools
import io
import json
import math
import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

import jinja2

from halfsaid import __version__
from halfsaid.arena.report.plot_files import saved
from halfsaid.errors import HalfsaidError, refused_as
from halfsaid.files.private_paths import without_folders
from halfsaid.files.text import without_controls
from halfsaid.home import write_atomically
from halfsaid.intervals import Estimate

SUMMARY, REPORT = "summary.json", "report.html"


def make_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise HalfsaidError(f"--out must be a folder, and {folder} is a file.")
    with refused_as("file.cannot_write_in", folder=folder):
        folder.mkdir(parents=True, exist_ok=True)


def versions(*libraries: str) -> dict[str, str]:
    ours = {"halfsaid": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in libraries}


def write_report(
    folder: Path, summary: Mapping[str, object], template: str, **more: object
) -> None:
    """Writes summary.json, and report.html and its plots from a template given its fields."""
    page = render_with_plots(folder, template, **summary, **more)
    write_summary(folder, summary)
    write_atomically(folder / REPORT, page)


def write_summary(folder: Path, summary: Mapping[str, object]) -> None:
    write_atomically(folder / SUMMARY, json.dumps(summary, indent=2, allow_nan=False) + "\n")


def render_with_plots(folder: Path, template: str, /, **fields: object) -> str:
    """Also writes the plots that the template saves, under `folder`."""
    plots: dict[str, str] = {}
    page = render(template, **fields, plot_files=plots)
    for path, drawing in plots.items():
        write_atomically(folder / path, without_controls(drawing))
    return page


def render(template: str, /, **fields: object) -> str:
    return without_controls(_environment().get_template(template).render(**fields))


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"version": __version__, "ticks": _ticks, "read": Estimate.read}
    environment.filters |= {"number": number, "without_folders": without_folders, "saved": saved}
    return environment


def picture_url(path: Path, longest: int, quality: int) -> str:
    """The picture as a data URL, at most `longest` pixels a side, so a page needs no other file."""
    # It is imported here, since a tournament's report has no pictures and need not wait for Pillow.
    from halfsaid.cards.pictures import open_picture

    copy = io.BytesIO()
    open_picture(path, longest).save(copy, "WEBP", quality=quality)
    return "data:image/webp;base64," + base64.b64encode(copy.getvalue()).decode("ascii")


def number(value: float | None, style: str = ".2f") -> str:
    """Formats a number in a style such as '.1%' or '+,.0f'. An unknown one becomes a dash."""
    return "–" if value is None or math.isnan(value) else format(value, style).replace("-", "−")


def _ticks(rows: Iterable[Mapping[str, object]], field: str, reference: float) -> list[float]:
    """Round numbers for a plot's axis that span the figures, their intervals and the reference."""
    figures = (Estimate.read(row, field) for row in rows)
    points = [point for value, ends in figures for point in (value, *(ends or ()))]
    known = [point for point in (reference, *points) if point is not None and math.isfinite(point)]
    low, high = min(known), max(known)
    # The axis has about five steps, each 1, 2 or 5 times a power of ten.
    rough = (high - low or abs(high) or 1) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10, 20) if power * times >= rough)
    first = math.floor(low / step)
    return [step * at for at in range(first, max(math.ceil(high / step), first + 1) + 1)]
