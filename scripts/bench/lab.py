"""Whether nonsense can win the lab, how well its panel follows people, and what a run costs."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cheats import CHEATS, LISTS
from figures import DATA, base_decks, show

from halfsaid.arena.lab import LabResult, Setup, run_lab
from halfsaid.files.spreadsheets import read_spreadsheet, write_spreadsheet

_ROOT = Path(__file__).resolve().parents[2]
_RELEASE = "2e6a960"
_TABLES = (4, 5, 8)
_HANDS = 500
_RUNS = 3


def _compare(honest: str, results: list[LabResult], times: int) -> None:
    def row(name: str) -> str:
        return " ".join(f"{result[name]['on_target']:4.0%}" for result in results)

    show(f"On target at {_TABLES} players: {honest}", row(honest))
    for name in CHEATS:
        show(f"  {name}", row(name), f"under {honest}" + f" / {times}" * (times > 1))
    for name in [name for name in results[0].trials if name not in (honest, *CHEATS)]:
        show(f"  {name}", row(name))


def cheats(model: str | None) -> None:
    entered = {"balanced": "balanced", **CHEATS, **LISTS}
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
    entered, rounds = {"balanced": "balanced", **CHEATS, **LISTS}, DATA / "rounds-check.csv"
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
    parts = {part.__name__: part for part in (cheats, people, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--model", help="As the lab's. 'notes' saves minutes of CLIP.")
    given = parser.parse_args()
    for name in [given.only] if given.only else parts:
        parts[name](given.model)


if __name__ == "__main__":
    main()
