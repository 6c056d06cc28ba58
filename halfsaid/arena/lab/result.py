"""The result of the lab, which compares clue strategies, as a Python object and as files.

Every strategy told a clue for the same hands, and a panel of bots voted on each. A trial is one
such clue with its votes. It is on target if the share of voters who found its card was neither too
low nor too high.
"""

import functools
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from halfsaid.arena.ballot.file_names import CLUES, KEY, VOTES
from halfsaid.arena.ballot.none_some_all import RATES
from halfsaid.arena.failures import FAILURE_LOG, Failure, write_failure_log
from halfsaid.arena.lab.clues_csv import has_peoples_votes, write_clues
from halfsaid.arena.lab.deals import Trial
from halfsaid.arena.lab.summary import LabSummary, StrategyFigures
from halfsaid.arena.report import make_folder, number, picture_url, write_report
from halfsaid.cards.decks import Deck
from halfsaid.engine import Rules
from halfsaid.engine.rules import VARIANTS
from halfsaid.errors import HalfsaidError
from halfsaid.files.folders import changing, finish_change
from halfsaid.files.text import printable
from halfsaid.home import write_atomically
from halfsaid.intervals import Estimate

# The report shows the pictures and clues of this many hands.
_GALLERY_HANDS = 6
# From these shares of clues, a remark says that luck or unknown words played a part.
_OFTEN_LUCKY, _OFTEN_UNKNOWN = 0.03, 0.25
_SPREAD_BINS = 30
_THUMBNAIL_PIXELS, _WEBP_QUALITY = 320, 70
# The headline figures: each title, with its field in the summary and its `format` style.
_HEADLINE = {
    "On target": ("on_target", ".1%"),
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
    """`summary` is what summary.json holds. `trials` and `failures` are by strategy."""

    summary: LabSummary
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
        rows = [
            ["Strategy", *_HEADLINE],
            *self._headline_rows(lambda f, style: number(f.value, style)),
        ]
        width = max(len(row[0]) for row in rows)
        lines = [row[0].ljust(width) + "".join(cell.rjust(10) for cell in row[1:]) for row in rows]
        return "\n".join(lines + self.warnings + self.remarks)

    @property
    def ranked(self) -> list[StrategyFigures]:
        return [self[name] for name in self.summary["ranking"]]

    @property
    def ranked_and_chance(self) -> list[Mapping[str, object]]:
        return [*self.ranked, {"name": "(chance)", **self.summary["chance"]}]

    @property
    def remarks(self) -> list[str]:
        """Notes on clue files whose rows do not match the hands, and on where the panel guessed."""
        hands, remarks = self.summary["hands"], []
        for each in self.summary["clue_files"]:
            name, rows, told = each["name"], each["rows"], len(self.trials.get(each["name"], ()))
            if unused := each["unused"]:
                remarks.append(
                    f"{name}: {unused:,} of its {rows:,} rows were not told, since this run has "
                    "no hand for them. --clues deals more."
                )
            if told < hands:
                remarks.append(f"{name} has a clue for only {told:,} of the {hands:,} hands.")
            elif told > rows:
                remarks.append(
                    f"{name}: its {rows:,} rows were told in {told:,} hands. Its intervals hold "
                    "for these very clues, not for others from the same source."
                )
        if (lucky := self.summary["chance"]["on_target"]) >= _OFTEN_LUCKY:
            remarks.append(f"With so few --tables, luck puts {lucky:.0%} of empty clues on target.")
        if not self.summary["panel"]["guesser"]:
            remarks += [
                f"{each['name']}: {each['unknown_share']:.0%} of its clues have no word that the "
                "panel knows, so it mostly guessed."
                for each in self.ranked
                if each["unknown_share"] >= _OFTEN_UNKNOWN and each["name"] != "empty"
            ]
        return remarks

    @property
    def warnings(self) -> list[str]:
        """What went wrong, in a sentence for each strategy that failed."""
        return [
            f"{each['first'].rstrip('.')}. Failures: {each['count']:,}. "
            + ("It was stopped." if each["stopped"] else "Those hands are left out for everyone.")
            for each in sorted(self.summary["failures"], key=lambda each: not each["stopped"])
        ]

    def write(self, out: Path | str) -> None:
        """Writes summary.json, clues.csv, table.tex, report.html and, if needed, failures.log."""
        folder = Path(out)
        _spare_ballots(folder)
        with changing(folder, outdated=[FAILURE_LOG]) as draft:
            write_clues(draft / CLUES, self.trials)
            write_atomically(draft / "table.tex", self._latex())
            _write_failures(self.failures, draft)
            self._write_report(draft)

    def _headline_rows(self, cell: Callable[[Estimate, str], str]) -> list[list[str]]:
        """A row for each strategy. `cell` is given each figure and its `format` style."""
        return [
            [str(each["name"]), *(cell(Estimate.read(each, f), s) for f, s in _HEADLINE.values())]
            for each in self.ranked_and_chance
        ]

    def _latex(self) -> str:
        def cell(figure: Estimate, style: str) -> str:
            mean, interval = figure
            value, *ends = (format(each, style).rstrip("%") for each in (mean, *(interval or ())))
            return value + (rf" {{\scriptsize [{', '.join(ends)}]}}" if ends else "")

        titles = [
            rf"{title} (\%)" if style.endswith("%") else title
            for title, (_, style) in _HEADLINE.items()
        ]
        rows = [[_escaped(name), *cells] for name, *cells in self._headline_rows(cell)]
        head, *body = (" & ".join(row) + r" \\" for row in (["Strategy", *titles], *rows))
        note = "% Needs booktabs. Judged by bots, not people. In brackets: 95% intervals."
        if caution := self.summary["people_caution"]:
            note += f"\n% {caution}"
        start = [note, r"\begin{tabular}{lrrrrrr}", r"\toprule", head, r"\midrule"]
        return "\n".join([*start, *body, r"\bottomrule", r"\end{tabular}", ""])

    def _spread(self) -> dict[str, list[float]]:
        """For each strategy, the share of its clues in each bin of found share."""
        shares = {name: [t.overall.share for t in some] for name, some in self.trials.items()}
        return {
            name: (np.histogram(some, _SPREAD_BINS, (0, 1))[0] / len(some)).tolist()
            for name, some in shares.items()
        }

    def _write_report(self, folder: Path) -> None:
        gallery: dict[int, list[tuple[str, Trial]]] = {}
        for name in self.summary["ranking"]:
            for trial in self.trials[name][:_GALLERY_HANDS]:
                gallery.setdefault(trial.deal, []).append((name, trial))
        write_report(
            folder,
            self.summary,
            "lab.html",
            switches=[name for name, variant in VARIANTS.items() if variant.default is False],
            game=Rules.from_json(self.summary["settings"]["rules"]).kind.title,
            deck=self.deck,
            headline=_HEADLINE,
            warnings=self.warnings,
            remarks=self.remarks,
            ranked=self.ranked,
            rows=(rows := self.ranked_and_chance),
            splits=[(row["name"], [row[rate] for rate in RATES]) for row in rows],
            spread=self._spread(),
            gallery=dict(sorted(gallery.items())[:_GALLERY_HANDS]),
            picture=functools.cache(
                lambda path: picture_url(path, _THUMBNAIL_PIXELS, _WEBP_QUALITY)
            ),
        )


def prepare_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Checks and makes the output folder before the run, so that a slip costs no time or data."""
    clues = folder / CLUES
    if (folder / "games.csv").exists():
        raise HalfsaidError(f"{folder} holds a tournament. Give the lab another --out.")
    for given in inputs:
        if given.is_file() and clues.is_file() and given.samefile(clues):
            raise HalfsaidError(f"--out would overwrite {given}, which is also an input.")
    if has_peoples_votes(clues):
        raise HalfsaidError(f"{clues} holds people's votes. Move it, or choose another --out.")
    _spare_ballots(folder)
    make_folder(folder)


def _spare_ballots(folder: Path) -> None:
    """Refuses a folder whose clues have been sent out on ballots, for people to vote on."""
    # If a command was killed as it moved new files into the folder, this moves the rest of them.
    finish_change(folder)
    for name in (KEY, VOTES):
        if (folder / name).exists():
            raise HalfsaidError(
                f"People are judging the clues in {folder}: it holds {name}. Choose another --out."
            )


def nothing_to_judge(failures: _Failures, folder: Path | None) -> HalfsaidError:
    """The error for a run with no hand left. It writes failures.log, if there is a folder."""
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


def _escaped(name: str) -> str:
    text = printable(name)
    return re.sub(r"[\\~^<>|\[&%$#_{}]", lambda mark: _LATEX.get(mark[0], "\\" + mark[0]), text)
