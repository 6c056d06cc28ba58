"""Self-contained HTML reports. Templates extend base.html and draw with plots.html."""

import functools
import math
from collections.abc import Iterable

import jinja2

from halfsaid import __version__


def render(template: str, **context: object) -> str:
    """A file of the templates folder, with every value escaped."""
    return _environment().get_template(template).render(**context)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"version": __version__, "ticks": _ticks}
    environment.filters["number"] = number
    return environment


def number(value: float | None, style: str = ".2f") -> str:
    """In a `format` style such as '.1%' or '+,.0f'; a dash for what is not known."""
    return "–" if value is None or math.isnan(value) else format(value, style).replace("-", "−")


def _ticks(values: Iterable[float | None]) -> list[float]:
    """A few round numbers that span the values."""
    known = [value for value in values if value is not None and math.isfinite(value)] or [0.0]
    low, high = min(known), max(known)
    rough = (high - low or abs(high) or 1) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10, 20) if power * times >= rough)
    first = math.floor(low / step)
    return [step * at for at in range(first, max(math.ceil(high / step), first + 1) + 1)]
