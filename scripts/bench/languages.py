"""Fifty model-written clues for our own cards, in four languages, before two encoders."""

from pathlib import Path

import numpy as np
from figures import show

from halfsaid.cards.decks import load_deck
from halfsaid.files.spreadsheets import read_spreadsheet
from halfsaid.models.sight.sight import Sight

_LANGUAGES = ("english", "dutch", "german", "french")
_RIVALS = 3


def main() -> None:
    deck = load_deck()
    rows = read_spreadsheet(Path(__file__).with_name("translated.csv"), ("card", *_LANGUAGES))
    told = np.array([[deck.ids.index(row["card"])] for row in rows])
    for encoder in ("large", "multilingual"):
        sight = Sight(deck, model="notes", encoder=encoder)
        for language in _LANGUAGES:
            fit = sight.see([row[language] for row in rows]).fit
            beaten = (fit < np.take_along_axis(fit, told, 1)).sum(axis=1) / (len(deck) - 1)
            found = np.mean(beaten**_RIVALS)
            show(f"{encoder}, {language}: found among {_RIVALS} random cards", f"{found:.0%}")


if __name__ == "__main__":
    main()
