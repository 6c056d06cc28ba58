"""What the benchmarks share."""

import shutil
import subprocess
import sys
from pathlib import Path

# Other people's data, which is not part of the project.
DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def show(what: str, figure: str, target: str = "") -> None:
    print(f"{what:<62}{figure:>14}   {target and f'target: {target}'}".rstrip(), flush=True)


def import_open_clip() -> float:
    """Seconds, in a new process."""
    code = "import time; t = time.perf_counter(); import open_clip; print(time.perf_counter() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def base_decks(folder: Path) -> dict[int, Path]:
    """The Dixit base game's cards, by about how many themes each has."""
    for name in ("bare", "rich"):
        (folder / name).mkdir()
        for picture in (DATA / "dixit-base").glob("*.png"):
            shutil.copyfile(picture, folder / name / picture.name)
    shutil.copyfile(DATA / "dixit-base-themes.csv", folder / "rich" / "cards.csv")
    return {0: folder / "bare", 8: DATA / "dixit-base", 300: folder / "rich"}
