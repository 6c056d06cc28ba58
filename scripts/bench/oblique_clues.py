"""How often indirect, model-written clues find their card of a built-in deck, out of twelve.

The files in oblique/ are named for their language and deck. Their writers had seen no notes.
"""

from pathlib import Path

from figures import show
from scipy.stats import hypergeom

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.files.spreadsheets import read_spreadsheet

_RIVALS = 11


def _found(setup: Setup, path: Path) -> float:
    kit, rows = DixitKit(setup), read_spreadsheet(path, ("card", "clue"))
    fit = kit.fit(row["clue"] for row in rows)
    own = fit[range(len(rows)), [kit.cards.index(row["card"]) for row in rows]]
    ahead = (fit > own[:, None]).sum(axis=1)
    return float(hypergeom.pmf(0, len(kit.cards) - 1, ahead, _RIVALS).mean())


def main() -> None:
    for path in sorted(Path(__file__).with_name("oblique").glob("*.csv")):
        language, _, deck = path.stem.partition("-")
        usual = Setup(deck=deck, language=language)
        bare = Setup(deck=deck, language=language, model="notes", encoder="spelling")
        show(f"{language}, {deck}", f"{_found(usual, path):.1%}", "75%")
        show("  with no model", f"{_found(bare, path):.1%}")


if __name__ == "__main__":
    main()
