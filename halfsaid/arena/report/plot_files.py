"""Keeps a report's plots as SVG files too, for a paper.

A template passes each plot through the filter `saved`, so a file shows just what the page does. It
gets a white ground, a label under its axis and plain colours, which every editor of SVG reads.
"""

import re

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

PLOTS = "plots"
_PLOT = re.compile(r'<svg [^>]*viewBox="0 0 (\d+) (\d+)"[^>]*>(.*)</svg>', re.DOTALL)
_COLOUR = re.compile(r"--([\w-]+): (#\w+);")


@jinja2.pass_context
def saved(context: Context, plot: Markup, name: str, label: str) -> Markup:
    """Adds the plot to the template's dict `plot_files`, by its path, and gives it back."""
    environment, found = context.environment, _PLOT.search(plot)
    assert found
    width, height, marks = found.groups()
    drawing = environment.get_template("plot.svg").render(
        width=int(width), height=int(height), marks=Markup(marks), label=label
    )
    # The light colours come first in the style sheet.
    colours = dict(reversed(_COLOUR.findall(environment.get_template("report.css").render())))
    plain = re.sub(r'(?<=")var\(--([\w-]+)\)', lambda use: colours[use[1]], drawing)
    context["plot_files"][f"{PLOTS}/{name}.svg"] = plain
    return plot
