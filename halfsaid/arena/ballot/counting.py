"""Counts people's votes on the clues from `halfsaid lab`, and adds the result to the lab's folder.

The votes come in files that the voters (raters) send back. They are stored in the folder, and their
figures go into its summary.json and report.html.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from halfsaid.arena.ballot.figures import BallotFigures, figures_of
from halfsaid.arena.ballot.file_names import VOTES
from halfsaid.arena.ballot.lab_folder import read_lab
from halfsaid.arena.ballot.votes import BallotBox
from halfsaid.arena.report import REPORT, render, write_summary
from halfsaid.errors import HalfsaidError
from halfsaid.files.folders import changing
from halfsaid.files.text import read_text
from halfsaid.home import write_atomically
from halfsaid.progress import SILENT, Progress

# This finds the place for the votes' section in the report, with any earlier such section. The rest
# stays as the lab wrote it, so counting needs no deck and no model.
_PLACE = re.compile(r'<main>(?:\s*<section id="ballot">.*?</section>)?', re.DOTALL)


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
    section = render("ballot_section.html", **figures, ruled_out=lab.ruled_out).strip()
    # The replacement is a function, so that a backslash in the section is not read as an escape.
    report = _PLACE.sub(lambda _: f"<main>\n{section}", report, count=1)
    with changing(folder) as draft:
        box.write(draft / VOTES)
        write_summary(draft, {**lab.summary, "ballot": figures})
        write_atomically(draft / REPORT, report)
    return CountedVotes(figures, len(box.votes) - before)
