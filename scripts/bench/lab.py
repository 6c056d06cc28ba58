"""Whether nonsense can win the lab, how well its panel follows people, and what a run costs."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from cheats import CHEATS
from figures import DATA, base_decks, show

from halfsaid.agent.dixit.guess_accuracy import SEAT
from halfsaid.arena.lab import Final, LabResult, Panel, Setup, run_lab
from halfsaid.arena.lab.listeners import Listeners
from halfsaid.arena.lab.panel import panel_setup
from halfsaid.arena.lab.second_judge import SecondJudge
from halfsaid.arena.lab.suiting import Suiting
from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import read_rounds
from halfsaid.files.spreadsheets import read_spreadsheet, write_spreadsheet
from halfsaid.progress import SILENT

_ROOT = Path(__file__).resolve().parents[2]
_RELEASE = "2e6a960"
_TABLES = (4, 5, 8)
_HANDS = 200
_RUNS = 3
_ROUNDS = 1000


def _compare(honest: str, results: list[LabResult], times: int) -> None:
    def row(name: str) -> str:
        return " ".join(f"{result[name]['on_target']:4.0%}" for result in results)

    show(f"On target at {_TABLES} players: {honest}", row(honest))
    for name in CHEATS:
        show(f"  {name}", row(name), f"under {honest}" + f" / {times}" * (times > 1))
    for name in [name for name in results[0].trials if name not in (honest, *CHEATS)]:
        show(f"  {name}", row(name))


def cheats(model: str | None) -> None:
    entered = {"balanced": "balanced", **CHEATS}
    setup = Setup(model=model)
    results = [run_lab(entered, clues=_HANDS, players=count, setup=setup) for count in _TABLES]
    _compare("balanced", results, 2)


def _halved(deck: Path) -> None:
    """Every second theme goes to the panel, and the rest to the storytellers."""
    columns = ("card", "description", "themes")
    rows = read_spreadsheet(deck / "cards.csv", columns)
    for half, name in enumerate(("cards.csv", "cards-second.csv")):
        halves = [(r["card"], r["description"], ";".join(r.items("themes")[half::2])) for r in rows]
        write_spreadsheet(deck / name, columns, halves)


def people(model: str | None) -> None:
    if not DATA.is_dir():
        print(f"This needs people's rounds in {DATA}.")
        return
    entered, rounds = {"balanced": "balanced", **CHEATS}, DATA / "rounds-check.csv"
    with tempfile.TemporaryDirectory() as folder:
        _halved(deck := base_decks(Path(folder))[300])
        setup = Setup(deck=deck, model=model)
        results = [
            run_lab(entered, clues=_HANDS, players=count, setup=setup, rounds=rounds)
            for count in _TABLES
        ]
    _compare("people", results, 1)
    compared = results[0].summary["people"]
    assert compared and compared["correlation_interval"]
    ends, theirs, ours = compared["correlation_interval"], compared["people"], compared["panel"]
    found = [theirs["found_share"], ours["found_share"], compared["chance"]]
    show("Found: by people, by the panel, by chance", " ".join(f"{each:.1%}" for each in found))
    show(
        f"Spearman over {compared['rounds']:,} rounds ({ends[0]:.2f} to {ends[1]:.2f})",
        f"{compared['correlation']:.3f}",
        "at least 0.42",
    )


def judges(model: str | None) -> None:
    """The panel and the second judge as listeners, and how many of people's clues suit."""
    if not DATA.is_dir():
        print(f"This needs people's rounds in {DATA}.")
        return
    with tempfile.TemporaryDirectory() as folder:
        _halved(path := base_decks(Path(folder))[300])
        deck, teller = load_deck(path), Setup(deck=path, model=model)
        panel = Listeners(deck, panel_setup(Panel(), teller), None, SILENT)
        second = SecondJudge(Final(), panel, teller, SILENT)
    rounds = read_rounds(DATA / "rounds-check.csv", deck)[:_ROUNDS]
    marks = []
    for name, hear in (("the panel", panel.hear), ("the second judge", second.hear)):
        appeals = hear(each.clue for each in rounds)
        tables = (appeals[each.clue][list(map(deck.ids.index, each.table))] for each in rounds)
        marks.append([SEAT.score(each, table) for each, table in zip(rounds, tables, strict=True)])
        show(f"Seat accuracy of {name}", f"{np.mean(np.array(marks[-1])):.3f}")
    show("Their correlation, round by round", f"{np.corrcoef(np.array(marks))[0, 1]:.2f}")
    told = {(each.clue, str(each.target)) for each in rounds}
    for what, needs_link in (("are no salad or colour", False), ("suit their card", True)):
        suited = Suiting(deck, panel.hear, needs_link=needs_link).of(told)
        show(f"People's clues that {what}", f"{len(suited) / len(told):.1%}")


def tuning(model: str | None) -> None:
    """The gap between the judges, for a table of the clues that the panel liked in another run."""
    setup = Setup(model=model)
    trials = run_lab("balanced", clues=200, players=5, setup=setup).trials["balanced"]
    with tempfile.TemporaryDirectory() as folder:
        liked = [(trial.card, trial.clue) for trial in trials if trial.on_target]
        write_spreadsheet(tuned := Path(folder, "tuned.csv"), ("card", "clue"), liked)
        entered = {"balanced": "balanced", "tuned": tuned}
        result = run_lab(entered, clues=150, players=5, seed=1, setup=setup, final=True)
    for each in result.listed:
        second = each["second_judge"]
        assert second
        shares = f"{each['on_target']:.0%} {second['on_target']:.0%}"
        show(f"On target for the panel and the second judge: {each['name']}", shares)


def _seconds(code: Path, folder: str, model: str | None) -> float:
    command = [sys.executable, "-m", "halfsaid", "lab", "--clues", "2000"]
    command += ["--strategies", "literal,balanced,band,vague,random"]
    command += ["--model", model] if model else []
    started, environment = time.perf_counter(), os.environ | {"PYTHONPATH": str(code)}
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


def speed(model: str | None) -> None:
    """The best of a few runs each, in turn, so that the first warms the cache."""
    with tempfile.TemporaryDirectory() as release, tempfile.TemporaryDirectory() as folder:
        packed = subprocess.check_output(["git", "archive", _RELEASE, "halfsaid"], cwd=_ROOT)
        subprocess.run(["tar", "-x", "-C", release], input=packed, check=True)
        # The release's panel never looked at the pictures.
        sides = ((Path(release), "notes"), (_ROOT, model))
        runs = [[_seconds(code, folder, each) for code, each in sides] for _ in range(_RUNS)]
    before, now = map(min, zip(*runs, strict=True))
    what = f"Five strategies, 2,000 hands ({now:.0f} s), against 0.1.0"
    show(what, f"{now / before:.2f}x", "at most 3x")


def main() -> None:
    parts = {part.__name__: part for part in (cheats, people, judges, tuning, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--model", help="As the lab's. 'notes' saves minutes of CLIP.")
    given = parser.parse_args()
    for name in [given.only] if given.only else parts:
        parts[name](given.model)


if __name__ == "__main__":
    main()
