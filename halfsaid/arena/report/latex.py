"""Tables for table.tex, which need only the package booktabs.

Warnings are printed under their table, since a comment would not reach the paper's reader.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from halfsaid.files.text import printable
from halfsaid.intervals import Estimate

TABLE = "table.tex"
# Each column's title, with its field in a summary and its `format` style.
Columns = Mapping[str, tuple[str, str]]
FOUND = {
    "Found": ("found_share", ".1%"),
    "None": ("none_rate", ".1%"),
    "Some": ("split_rate", ".1%"),
    "All": ("all_rate", ".1%"),
}

_SPECIAL = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SPECIAL |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}"}
# pdfLaTeX refuses Greek letters in text, and a sweep's names often have one.
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_SPECIAL |= {sign: rf"$\{name}$" for sign, name in zip(_GREEK, _GREEK_NAMES.split(), strict=True)}
_ESCAPES = str.maketrans({mark: "\\" + mark for mark in "&%$#_{}"} | _SPECIAL)
# A longer word, such as a path, may be broken every few characters.
_LONGEST_WORD = 14


def tabular(columns: Columns, rows: Iterable[Mapping[str, object]], notes: Sequence[str]) -> str:
    """Each row has a `name` and the columns' fields. The table is as wide as the text."""
    titles = [
        _stacked(title, r"(\%)" * style.endswith("%")) for title, (_, style) in columns.items()
    ]
    layout = r"@{\extracolsep{\fill}}p{0.17\linewidth}" + "@{}r" * len(columns) + "@{}"
    lines = [
        "% Needs booktabs.",
        r"\noindent{\small\begin{tabular*}{\linewidth}{" + layout + "}",
        r"\toprule",
        _line(["Strategy", *titles]),
        r"\midrule",
        *(_row(row, columns) for row in rows),
        r"\bottomrule",
        r"\end{tabular*}}\par\nopagebreak\smallskip",
        *(rf"{{\footnotesize\raggedright {_escaped(note)}\par}}" for note in notes),
        r"\bigskip",
    ]
    return "\n".join(lines) + "\n"


def _row(row: Mapping[str, object], columns: Columns) -> str:
    cells = (_cell(row, field, style) for field, style in columns.values())
    return _line([rf"\raggedright {_escaped(str(row['name']))}", *cells])


def _cell(row: Mapping[str, object], field: str, style: str) -> str:
    """A figure, with its interval under it."""
    value, ends = Estimate.read(row, field)
    if value is None or not ends:
        return "--" if value is None else _number(value, style)
    interval = r",\,".join(_number(end, style) for end in ends)
    return _stacked(_number(value, style), f"[{interval}]")


def _stacked(top: str, small: str) -> str:
    return r"\begin{tabular}[t]{@{}r@{}}" + rf"{top} \\ {{\scriptsize {small}}}" + r"\end{tabular}"


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _number(value: float, style: str) -> str:
    return format(value, style).rstrip("%").replace("-", "$-$")


def _escaped(text: str) -> str:
    def word(found: re.Match[str]) -> str:
        parts = [found[0]] if len(found[0]) <= _LONGEST_WORD else re.findall(".{1,4}", found[0])
        return r"\allowbreak{}".join(part.translate(_ESCAPES) for part in parts)

    return re.sub(r"\S+", word, printable(text))
