"""How often indirect, model-written clues find their card of a built-in deck, out of twelve.

The files in oblique/ are named for their language and deck. Their writers had seen no notes.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from figures import show
from scipy.stats import hypergeom

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.files.spreadsheets import Row, read_spreadsheet
from halfsaid.languages import ENGLISH
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.sight.pictures import PictureSource
from halfsaid.progress import SILENT

_RIVALS = 11


def _found(kit: DixitKit, rows: Sequence[Row], fit: Floats | None = None) -> str:
    fit = kit.fit(row["clue"] for row in rows) if fit is None else fit
    own = fit[range(len(rows)), [kit.cards.index(row["card"]) for row in rows]]
    ahead = (fit > own[:, None]).sum(axis=1)
    return f"{hypergeom.pmf(0, len(kit.cards) - 1, ahead, _RIVALS).mean():.1%}"


def _from_pixels(setup: Setup, rows: Sequence[Row]) -> None:
    """The lexicon was tuned on other cards than these."""
    kit = DixitKit(replace(setup, no_notes=True))
    pictures = PictureSource(Clip(DEFAULT_CLIP), kit.deck.cards, SILENT)
    by_clip = pictures.likeness([row["clue"] for row in rows])
    show("  from pixels, by CLIP alone", _found(kit, rows, by_clip))
    show("  from pixels, with the lexicon", _found(kit, rows))


def main() -> None:
    for path in sorted(Path(__file__).with_name("oblique").glob("*.csv")):
        language, _, deck = path.stem.partition("-")
        setup, rows = Setup(deck=deck, language=language), read_spreadsheet(path, ("card", "clue"))
        show(f"{language}, {deck}", _found(DixitKit(setup), rows), "75%")
        bare = replace(setup, model="notes", encoder="spelling")
        show("  with no model", _found(DixitKit(bare), rows))
        if language == ENGLISH:
            _from_pixels(setup, rows)


if __name__ == "__main__":
    main()
