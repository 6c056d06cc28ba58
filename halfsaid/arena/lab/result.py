"""What a run of the lab gives back, and its files."""

import base64
import functools
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from halfsaid.arena.failures import FAILURE_LOG, Failure, write_failure_log
from halfsaid.arena.lab.deals import Trial
from halfsaid.arena.lab.summary import StrategyFigures, Summary
from halfsaid.arena.report import make_folder, number, write_report
from halfsaid.cards.decks import Deck
from halfsaid.cards.pictures import open_picture
from halfsaid.cards.rounds import PANEL
from halfsaid.engine import GAMES
from halfsaid.engine.rules import VARIANTS
from halfsaid.errors import HalfsaidError
from halfsaid.files.tables import read_table, write_table
from halfsaid.home import write_atomically
from halfsaid.intervals import Estimate

_CLUES = "clues.csv"
_GALLERY_HANDS = 6
_THUMBNAIL = 320
_COLUMNS = (
    "clue", "table", "target", "votes", "voters", "strategy", "deal", "hand", "found_share",
    "points", "predicted_share", "self_judged_share",
)  # fmt: skip
_HEADLINE = {
    "Found": ("found_share", ".1%"),
    "None": ("none_rate", ".1%"),
    "Some": ("split_rate", ".1%"),
    "All": ("all_rate", ".1%"),
    "Points": ("points", ".2f"),
}
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}"}

_Failures = Mapping[str, Mapping[int, Failure]]


@dataclass(frozen=True, repr=False)
class LabResult:
    """`summary` is summary.json. `trials` and `failures` are by strategy."""

    summary: Summary
    trials: Mapping[str, list[Trial]]
    failures: _Failures
    deck: Deck

    def __getitem__(self, name: str) -> StrategyFigures:
        """One strategy's figures."""
        for figures in self.summary["strategies"]:
            if figures["name"] == name:
                return figures.copy()
        if failed := self.failures.get(name):
            raise HalfsaidError(f"There are no figures, since {failed[min(failed)]}")
        raise KeyError(name)

    def __repr__(self) -> str:
        def cell(figures: StrategyFigures, field: str, style: str) -> str:
            return number(Estimate.read(figures, field).value, style)

        rows = [["Strategy", *_HEADLINE]] + [
            [each["name"], *(cell(each, *how) for how in _HEADLINE.values())]
            for each in self.summary["strategies"]
        ]
        width = max(len(row[0]) for row in rows)
        lines = [row[0].ljust(width) + "".join(cell.rjust(8) for cell in row[1:]) for row in rows]
        return "\n".join(lines + self.warnings)

    @property
    def warnings(self) -> list[str]:
        """What went wrong, in a sentence for each strategy that failed."""
        return [
            f"{each['first'].rstrip('.')}. Failures: {each['count']:,}. "
            + ("It was stopped." if each["stopped"] else "Those hands are left out for everyone.")
            for each in sorted(self.summary["failures"], key=lambda each: not each["stopped"])
        ]

    def write(self, out: Path | str) -> None:
        """summary.json, clues.csv, table.tex, report.html and, if any, failures.log."""
        folder = Path(out)
        write_table(folder / _CLUES, _COLUMNS, self._rows())
        write_atomically(folder / "table.tex", self._latex())
        _write_failures(self.failures, folder)
        self._write_report(folder)

    def _rows(self) -> Iterator[tuple[object, ...]]:
        for name, trials in self.trials.items():
            for trial in trials:
                panel = trial.panel
                yield (
                    trial.clue, ";".join(panel.table), trial.card, ";".join(map(str, panel.votes)),
                    PANEL, name, trial.deal, ";".join(trial.hand), round(panel.share, 4),
                    panel.points, round(trial.predicted_share, 4), round(trial.own.share, 4),
                )  # fmt: skip

    def _latex(self) -> str:
        def cell(figures: StrategyFigures, field: str, style: str) -> str:
            mean, interval = Estimate.read(figures, field)
            value, *ends = (format(each, style).rstrip("%") for each in (mean, *(interval or ())))
            return value + (rf" {{\scriptsize [{', '.join(ends)}]}}" if ends else "")

        titles = [title + r" (\%)" * style.endswith("%") for title, (_, style) in _HEADLINE.items()]
        rows = [["Strategy", *titles]] + [
            [_escaped(each["name"]), *(cell(each, *how) for how in _HEADLINE.values())]
            for each in self.summary["strategies"]
        ]
        head, *body = (" & ".join(row) + r" \\" for row in rows)
        note = "% Needs booktabs. Judged by bots, not people. In brackets: 95% intervals."
        if caution := self.summary["people_caution"]:
            note += f"\n% {caution}"
        start = [note, r"\begin{tabular}{lrrrrr}", r"\toprule", head, r"\midrule"]
        return "\n".join([*start, *body, r"\bottomrule", r"\end{tabular}", ""])

    def _write_report(self, folder: Path) -> None:
        @functools.cache
        def picture(card: str) -> str:
            content = io.BytesIO()
            open_picture(self.deck[card].path, _THUMBNAIL).save(content, "WEBP", quality=70)
            return "data:image/webp;base64," + base64.b64encode(content.getvalue()).decode("ascii")

        gallery: dict[int, list[tuple[str, Trial]]] = {}
        for name, trials in self.trials.items():
            for trial in trials[:_GALLERY_HANDS]:
                gallery.setdefault(trial.deal, []).append((name, trial))
        write_report(
            folder,
            self.summary,
            "lab.html",
            switches=[name for name, variant in VARIANTS.items() if variant.default is False],
            game=GAMES[self.summary["settings"]["rules"]["game"]].title,
            deck=self.deck,
            headline=_HEADLINE,
            warnings=self.warnings,
            gallery=gallery,
            picture=picture,
        )


def prepare_folder(folder: Path, rounds: Path | None) -> None:
    """Before the work, so that a slip costs neither time nor data."""
    clues = folder / _CLUES
    if (folder / "games.csv").exists():
        raise HalfsaidError(f"{folder} holds a tournament. Give the lab another --out.")
    if rounds and rounds.is_file() and clues.is_file() and rounds.samefile(clues):
        raise HalfsaidError(f"--out would overwrite {rounds}, which is also an input.")
    if _has_peoples_votes(clues):
        raise HalfsaidError(f"{clues} holds people's votes. Move it, or choose another --out.")
    make_folder(folder)


def _has_peoples_votes(clues: Path) -> bool:
    try:
        rows = read_table(clues, ("votes",), ("voters",))
    except HalfsaidError:
        return False
    return any(row["votes"] and row["voters"].casefold() != PANEL for row in rows)


def nothing_to_judge(failures: _Failures, folder: Path | None) -> HalfsaidError:
    lines = ["No hand is left to judge.", *(str(some[min(some)]) for some in failures.values())]
    if folder:
        _write_failures(failures, folder)
        return HalfsaidError("\n".join([*lines, f"The tracebacks are in {folder / FAILURE_LOG}."]))
    error = HalfsaidError("\n".join(lines))
    for some in failures.values():
        error.add_note(some[min(some)].traceback)
    return error


def _write_failures(failures: _Failures, folder: Path) -> None:
    each = ((f"Deal {deal}", why) for some in failures.values() for deal, why in some.items())
    write_failure_log(folder, each)


def _escaped(text: str) -> str:
    return re.sub(r"[\\~^<>|\[&%$#_{}]", lambda mark: _LATEX.get(mark[0], "\\" + mark[0]), text)
