"""The result of the lab, which compares clue strategies, as a Python object and as files.

Every strategy told a clue for the same hands, and a panel of bots voted on each. A trial is one
such clue with its votes. It is on target if it suits its card, and the share of voters who found
the card was neither too low nor too high.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from halfsaid.arena.ballot.file_names import CLUES, KEY, VOTES
from halfsaid.arena.ballot.none_some_all import RATES
from halfsaid.arena.failures import FAILURE_LOG, Failure, write_failure_log
from halfsaid.arena.lab.clues_csv import has_peoples_votes, write_clues
from halfsaid.arena.lab.deals import Trial
from halfsaid.arena.lab.summary import ClueFile, LabSummary, StrategyFigures
from halfsaid.arena.report import make_folder, number, picture_url, write_report
from halfsaid.arena.report.latex import FOUND, TABLE, tabular
from halfsaid.arena.report.plot_files import PLOTS
from halfsaid.cards.decks import Deck
from halfsaid.engine import Rules
from halfsaid.engine.rules import VARIANTS
from halfsaid.errors import HalfsaidError
from halfsaid.files.folders import changing, finish_change
from halfsaid.files.private_paths import without_folders
from halfsaid.home import write_atomically
from halfsaid.intervals import Estimate

# The report shows the pictures and clues of this many hands.
_GALLERY_HANDS = 6
# From this share of clues, a remark says that unknown words played a part.
_OFTEN_UNKNOWN = 0.25
_SPREAD_BINS = 30
# An earlier run in the same folder may have left plots that this one lacks.
_PLOTS_THAT_VARY = ("calibration-[0-9]*.svg", "second-judge-on-target.svg")
_THUMBNAIL_PIXELS, _WEBP_QUALITY = 320, 70
# The headline figures: each title, with its field in the summary and its `format` style.
_HEADLINE = {"On target": ("on_target", ".1%"), **FOUND, "Points": ("points", ".2f")}
_SECOND_JUDGE = {
    "On target": ("on_target", ".1%"),
    "Gap": ("on_target_gap", "+.1%"),
    "Found": ("found_share", ".1%"),
    "Gap in found": ("found_share_gap", "+.1%"),
}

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
        rows = [["Strategy", *_HEADLINE]]
        for each in self.listed_and_chance:
            figures = (number(Estimate.read(each, f).value, s) for f, s in _HEADLINE.values())
            rows.append([str(each["name"]), *figures])
        width = max(len(row[0]) for row in rows)
        lines = [row[0].ljust(width) + "".join(cell.rjust(10) for cell in row[1:]) for row in rows]
        return "\n".join(lines + self.warnings + self.remarks)

    @property
    def listed(self) -> list[StrategyFigures]:
        """The strategies' figures in the order of the ranking, and then those of the unranked."""
        return [self[name] for name in self.summary["ranking"] + self.summary["unranked"]]

    def label(self, name: str) -> str:
        return f"{name} (unranked)" if name in self.summary["unranked"] else name

    @property
    def listed_and_chance(self) -> list[Mapping[str, object]]:
        rows = [{**each, "name": self.label(each["name"])} for each in self.listed]
        return [*rows, {"name": "(chance)", **self.summary["chance"]}]

    @property
    def second_judged(self) -> list[Mapping[str, object]]:
        """Each strategy's figures by the second judge, if it was heard."""
        judged = ((each["name"], each["second_judge"]) for each in self.listed)
        return [{"name": self.label(name), **figures} for name, figures in judged if figures]

    @property
    def held_the_same_cards(self) -> bool:
        is_whole = all(len(some) == self.summary["hands"] for some in self.trials.values())
        return is_whole and not any(each["swapped"] for each in self.summary["clue_files"])

    @property
    def remarks(self) -> list[str]:
        """Notes on clue files whose rows do not match the hands, and on where the panel guessed."""
        remarks = [remark for each in self.summary["clue_files"] for remark in self._about(each)]
        if not self.summary["panel"]["guesser"]:
            remarks += [
                f"{each['name']}: {each['unknown_share']:.0%} of its clues have no word that the "
                "panel knows, so it mostly guessed."
                for each in self.listed
                if each["unknown_share"] >= _OFTEN_UNKNOWN and each["name"] != "empty"
            ]
        return remarks

    def _about(self, file: ClueFile) -> Iterator[str]:
        name, rows, hands = file["name"], file["rows"], self.summary["hands"]
        told = len(self.trials.get(name, ()))
        if name in self.summary["unranked"]:
            yield (
                f"{name} is not ranked. It could play only {file['coverage']:.0%} of the hands as "
                "they were dealt, and a strategy has to play them all."
            )
        if unused := file["unused"]:
            yield (
                f"{name}: {unused:,} of its {rows:,} rows were not told, since this run has "
                "no hand for them. --clues deals more."
            )
        if told < hands:
            yield f"{name} has a clue for only {told:,} of the {hands:,} hands."
        elif told > rows:
            yield (
                f"{name}: its rows were told again, to fill {told:,} hands from {rows:,}. In the "
                "intervals, a row counts once."
            )
        if swapped := file["swapped"]:
            yield f"{name}: its card was swapped into {swapped:,} of the {told:,} hands."

    @property
    def warnings(self) -> list[str]:
        """What went wrong, in a sentence for each strategy that failed."""
        return [
            f"{each['first'].rstrip('.')}. Failures: {each['count']:,}. "
            + ("It was stopped." if each["stopped"] else "Those hands are left out for everyone.")
            for each in sorted(self.summary["failures"], key=lambda each: not each["stopped"])
        ]

    def write(self, out: Path | str) -> None:
        """Writes summary.json, clues.csv, table.tex, report.html, plots/ and any failures.log."""
        folder = Path(out)
        _spare_ballots(folder)
        plots = (path for names in _PLOTS_THAT_VARY for path in (folder / PLOTS).glob(names))
        outdated = [FAILURE_LOG, *(str(path.relative_to(folder)) for path in plots)]
        with changing(folder, outdated) as draft:
            write_clues(draft / CLUES, self.trials)
            write_atomically(draft / TABLE, self._latex())
            _write_failures(self.failures, draft)
            self._write_report(draft)

    def _latex(self) -> str:
        summary = self.summary
        notes = ["Judged by bots, not people. In brackets: 95% intervals."]
        notes += filter(None, (summary["panel"]["caution"], summary["people_caution"]))
        tables = [tabular(_HEADLINE, self.listed_and_chance, notes + self.warnings + self.remarks)]
        if second := summary["second_judge"]:
            sources = ", ".join(without_folders(second["sources"]))
            note = f"The second judge: {sources}. A gap is the panel's figure less this judge's."
            tables.append(tabular(_SECOND_JUDGE, self.second_judged, [note]))
        if people := summary["people"]:
            rows = [{"name": "People", **people["people"]}, {"name": "Panel", **people["panel"]}]
            note = (
                f"People's votes in {people['rounds']:,} rounds, and the panel's at their tables."
            )
            tables.append(tabular(FOUND, rows, [note]))
        return "\n".join(tables)

    def _spread(self) -> dict[str, list[float]]:
        """For each strategy, the share of its clues in each bin of found share."""
        shares = {name: [t.overall.share for t in some] for name, some in self.trials.items()}
        return {
            name: (np.histogram(some, _SPREAD_BINS, (0, 1))[0] / len(some)).tolist()
            for name, some in shares.items()
        }

    def _write_report(self, folder: Path) -> None:
        gallery: dict[int, list[tuple[str, Trial]]] = {}
        for name in (each["name"] for each in self.listed):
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
            listed=self.listed,
            label=self.label,
            second_judged=self.second_judged,
            held_the_same_cards=self.held_the_same_cards,
            rows=(rows := self.listed_and_chance),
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
