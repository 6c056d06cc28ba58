"""Dibs tournaments against those of an earlier commit, which must have the same results.

The two take turns, in CPU time. The cost of starting is measured on two games, and taken off.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from figures import show

_ROOT = Path(__file__).resolve().parents[2]
# Version 0.2.0.
_BEFORE = "efeda7b"
_LINE_UPS = ("easy,normal,hard", "balanced,random")
_GAMES, _PAIRS = 1000, 5


def _unpack(commit: str, folder: Path) -> None:
    archive = folder / "code.tar"
    subprocess.run(["git", "-C", _ROOT, "archive", "-o", archive, commit, "halfsaid"], check=True)
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")


def _tournament(code: Path, bots: str, games: int) -> tuple[float, list[str]]:
    """The CPU time of all its processes, and the lines of its games.csv."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "halfsaid", "tournament", "--game", "dibs", "--out", out]
        command += ["--bots", bots, "--games", str(games), "--workers", "1"]
        variables, before = os.environ | {"PYTHONPATH": str(code)}, os.times()
        subprocess.run(command, cwd=code, env=variables, capture_output=True, check=True)
        seconds = sum(os.times()[2:4]) - sum(before[2:4])
        return seconds, (Path(out) / "games.csv").read_text("utf-8-sig").splitlines()


def _seconds_of_games(code: Path, bots: str) -> tuple[float, list[str]]:
    seconds, results = _tournament(code, bots, _GAMES + 2)
    return seconds - _tournament(code, bots, 2)[0], results


def _compare(earlier: Path, bots: str) -> None:
    pairs = []
    for _ in range(_PAIRS):
        (then, results), (now, again) = (_seconds_of_games(code, bots) for code in (earlier, _ROOT))
        if results != again:
            sys.exit(f"The games of {bots} have other results.")
        pairs.append((then, now))
    ratios = [then / now for then, now in pairs]
    show(f"Games a second, {bots}", f"{statistics.median(ratios):.2f}x", "at least 2x")
    then, now = map(statistics.median, zip(*pairs, strict=True))
    each = (f"{ratio:.2f}" for ratio in ratios)
    print(f"  {_GAMES / now:.0f} and {_GAMES / then:.0f} games/s; pair by pair:", *each)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=_BEFORE, help="the earlier commit")
    parser.add_argument("--bots", action="append", help="a line-up, as in `halfsaid tournament`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        _unpack(options.against, Path(folder))
        for bots in options.bots or _LINE_UPS:
            _compare(Path(folder), bots)


if __name__ == "__main__":
    main()
