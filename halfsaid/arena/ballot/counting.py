"""Counts people's votes on the clues from `halfsaid lab`, and adds the result to the lab's folder.

The votes come in files that the voters (raters) send back. They are stored in the folder, and their
figures go into its summary.json, report.html and table.tex.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from halfsaid.arena.ballot.figures import BallotFigures, figures_of
from halfsaid.arena.ballot.file_names import VOTES
from halfsaid.arena.ballot.lab_folder import read_lab
from halfsaid.arena.ballot.votes import BallotBox
from halfsaid.arena.report import REPORT, render, render_with_plots, write_summary
from halfsaid.arena.report.latex import FOUND, TABLE, tabular
from halfsaid.errors import HalfsaidError
from halfsaid.files.folders import changing
from halfsaid.files.text import read_text
from halfsaid.home import write_atomically
from halfsaid.progress import SILENT, Progress

# This finds the place for the votes' section in the report, with any earlier such section. The rest
# stays as the lab wrote it, so counting needs no deck and no model.
_PLACE = re.compile(r'<main>(?:\s*<section id="ballot">.*?</section>)?', re.DOTALL)
# In table.tex, all that follows this line is of the votes.
_VOTES_IN_LATEX = "\n% The ballots.\n"


class CountedVotes(NamedTuple):
    figures: BallotFigures
    # How many of the votes the folder did not hold before.
    new: int


def import_votes(folder: Path, files: Sequence[Path], progress: Progress = SILENT) -> CountedVotes:
    """Adds to the votes that the folder holds. If any file is refused, nothing changes."""
    lab = read_lab(folder)
    box = BallotBox(lab, progress)
    before = len(box.votes)
    box.add(files)
    if not box.votes:
        raise HalfsaidError(f"{folder} has no votes yet. Name the files that raters sent back.")
    figures = figures_of(box.votes, lab)
    report = read_text(folder / REPORT) if (folder / REPORT).exists() else ""
    if not _PLACE.search(report):
        report = render("base.html")
    latex = read_text(folder / TABLE) if (folder / TABLE).exists() else ""
    with changing(folder) as draft:
        section = render_with_plots(
            draft, "ballot_section.html", **figures, ruled_out=lab.ruled_out
        )
        # The replacement is a function, so that a backslash in it is not read as an escape.
        report = _PLACE.sub(lambda _: f"<main>\n{section.strip()}", report, count=1)
        write_atomically(draft / TABLE, latex.partition(_VOTES_IN_LATEX)[0] + _latex(figures))
        box.write(draft / VOTES)
        write_summary(draft, {**lab.summary, "ballot": figures})
        write_atomically(draft / REPORT, report)
    return CountedVotes(figures, len(box.votes) - before)


def _latex(figures: BallotFigures) -> str:
    columns = dict(FOUND)
    if any(each["good_share"] is not None for each in figures["strategies"]):
        columns["Good"] = ("good_share", ".1%")
    note = (
        f"Judged by people. Raters: {len(figures['raters']):,}. Votes: {figures['votes']:,}. "
        f"Chance is {figures['chance']:.1%}. In brackets: 95% intervals."
    )
    return _VOTES_IN_LATEX + tabular(columns, figures["strategies"], [note, *figures["cautions"]])
