"""How often a clue is said to be in another language than the game's: rightly, and wrongly.

    python scripts/bench/recognising.py [ROUNDS.csv ...] [--show]

Each language's themes for the last quarter of our cards are kept out of its vocabulary, and tried
as clues. So are the blind clues in oblique/, and those of any rounds files, taken to be English.
"""

import argparse
import csv
from pathlib import Path

from halfsaid.cards.recognising import Vocabulary, other_among, our_themes, texts_for_any_deck
from halfsaid.languages import ENGLISH, shipped


def clues_in(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row["clue"] for row in csv.DictReader(file)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="*", type=Path)
    parser.add_argument("--show", action="store_true", help="Print each wrong answer.")
    options = parser.parse_args()
    vocabularies, trials = {}, []
    for code in shipped("clues"):
        themes = list(our_themes(code))
        cut = len(themes) * 3 // 4
        vocabularies[code] = Vocabulary(code, [*texts_for_any_deck(code), *themes[:cut]])
        trials.append((f"{code} themes", code, themes[cut:]))
    for path in sorted(Path(__file__).with_name("oblique").glob("*.csv")):
        trials.append((path.name, path.name.partition("-")[0], clues_in(path)))
    trials += [(path.name, ENGLISH, clues_in(path)) for path in options.rounds]
    for name, language, clues in trials:
        for game in vocabularies:
            said = [(clue, other_among(clue, game, vocabularies)) for clue in clues]
            right = sum(code == language for _, code in said)
            wrong = [(clue, code) for clue, code in said if code not in (None, language)]
            print(
                f"{name}, in a game in {game}: {right / len(clues):.1%} recognised, "
                f"{len(wrong)} of {len(clues):,} taken for another language"
            )
            if options.show and wrong:
                print("   ", "; ".join(f"{clue} ({code})" for clue, code in wrong))


if __name__ == "__main__":
    main()
