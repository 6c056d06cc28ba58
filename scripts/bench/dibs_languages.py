"""The Dibs referee on native things, in each language besides English.

The calls in `dibs-CODE.csv` are model-written, plainly true or false, and kept out of the data.
"""

from pathlib import Path

import numpy as np
from figures import show

from halfsaid.files.spreadsheets import read_spreadsheet
from halfsaid.languages import shipped
from halfsaid.models.dibs.referee import Referee


def _measure(language: str) -> None:
    path = Path(__file__).with_name(f"dibs-{language}.csv")
    rows = read_spreadsheet(path, ("thing", "category", "fits"))
    referee = Referee(language=language)
    chances = np.array(referee.chances([(row["thing"], row["category"]) for row in rows]))
    is_right = (chances >= 0.5) == np.array([row["fits"] == "yes" for row in rows])
    new = np.array([referee.is_new(row["thing"]) for row in rows])
    parts = {
        f"{language}: all calls": (new | ~new, "at least 90%"),
        "  on things that the Dibs facts settle": (~new, ""),
        "  on things that need the encoder": (new, ""),
    }
    for what, (part, target) in parts.items():
        show(f"{what} ({part.sum()})", f"{is_right[part].mean():.1%}", target)
    things = {row["thing"] for row in rows}
    refused = sum(not referee.sense(thing).words for thing in things)
    corrected = sum(referee.sense(thing).is_corrected for thing in things)
    show(f"  of {len(things)} things, taken for nonsense", f"{refused}", "0")
    show("  taken for a slip", f"{corrected}")


def main() -> None:
    for language in shipped("dibs")[1:]:
        _measure(language)


if __name__ == "__main__":
    main()
