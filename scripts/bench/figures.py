"""What the benchmarks share."""

from pathlib import Path

# Other people's data, which is not part of the project.
DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def show(what: str, figure: str, target: str = "") -> None:
    print(f"{what:<62}{figure:>14}   {target and f'target: {target}'}".rstrip(), flush=True)
