"""Keeps a report's plots as SVG files too, for a paper.

A template passes each plot through the filter `saved`, so a file shows just what the page does. It
gets a white ground, a label under its axis and plain colours, which every editor of SVG reads.
Names that the page shortens are written out, since paper has no tooltips.
"""

import re

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

PLOTS = "plots"
_PLOT = re.compile(r'<svg [^>]*viewBox="0 0 (\d+) (\d+)"[^>]*>(.*)</svg>', re.DOTALL)
_COLOUR = re.compile(r"--([\w-]+): (#\w+);")
# A row's label, with the whole name in its title.
_ROW_LABEL = re.compile(r"<title>([^<]*)</title>[^<]*(?=</text>)")
# In a plot's units: a generous width for a character, and the room left of the rows.
_CHARACTER, _ROOM_FOR_NAMES = 8.5, 188


@jinja2.pass_context
def saved(context: Context, plot: Markup, name: str, label: str) -> Markup:
    """Adds the plot to the template's dict `plot_files`, by its path, and gives it back."""
    environment, found = context.environment, _PLOT.search(plot)
    assert found
    width, height, marks = found.groups()
    longest = max((len(Markup(name).unescape()) for name in _ROW_LABEL.findall(marks)), default=0)
    right = max(0, round((_CHARACTER * len(label) - int(width)) / 2))
    drawing = environment.get_template("plot.svg").render(
        width=int(width),
        height=int(height),
        left=max(right, round(_CHARACTER * longest) - _ROOM_FOR_NAMES),
        right=right,
        marks=Markup(_ROW_LABEL.sub(r"\1", marks)),
        label=label,
    )
    # The light colours come first in the style sheet.
    colours = dict(reversed(_COLOUR.findall(environment.get_template("report.css").render())))
    plain = re.sub(r'(?<=")var\(--([\w-]+)\)', lambda use: colours[use[1]], drawing)
    context["plot_files"][f"{PLOTS}/{name}.svg"] = plain
    return plot
