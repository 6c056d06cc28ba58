"""How well the bots guess on rounds that people played.

With an empty cache, the large model takes about two hours to read the clues.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from figures import DATA, base_decks, show
from scipy.special import softmax

from halfsaid.agent.dixit.guess_accuracy import compare, guess_rounds, mark
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.dixit.seated_guesses import guess_as_seated
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.cards.rounds import Round, read_rounds
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.memory.learning import learn
from halfsaid.models.sight.pictures import PictureSource
from halfsaid.models.sight.reading import as_read
from halfsaid.models.sight.sight import Sight
from halfsaid.progress import SILENT

_FOLDS = 5


def _report(what: str, rounds: Sequence[Round], guesses: Sequence[Floats], target: str) -> None:
    marks, people = mark(rounds, guesses), compare(rounds, guesses)
    assert marks and people
    show(what, str(marks.accuracy), target)
    fifths = max(abs(ours - real) for ours, real in people.calibration)
    show("  share off by: worst fifth", f"{fifths:.3f}", "0.05")


def _mixed(rich: Deck, other: Deck, rounds: Sequence[Round], what: str, model: str | None) -> None:
    """Every other card keeps its 300 themes. A fair bot picks those as often as they are told."""
    cards = [pair[at % 2] for at, pair in enumerate(zip(rich, other, strict=True))]
    deck, favoured = replace(rich, cards=tuple(cards)), set(rich.ids[::2])
    guesses = guess_rounds(Sight(deck, model=model), deck, rounds)
    picks = [each.table[guess.argmax()] for each, guess in zip(rounds, guesses, strict=True)]
    picked = np.mean([card in favoured for card in picks])
    told = np.mean([each.target in favoured for each in rounds])
    show(f"Cards with 300 themes among {what}: picked, told", f"{picked:.1%}, {told:.1%}")


def _by_clip_alone(deck: Deck, rounds: Sequence[Round]) -> None:
    pictures = PictureSource(Clip(DEFAULT_CLIP), deck.cards, SILENT)
    likeness = pictures.likeness([as_read(each.clue) for each in rounds])
    guesses = [
        softmax(row[[deck.ids.index(card) for card in each.table]])
        for row, each in zip(likeness, rounds, strict=True)
    ]
    marks = mark(rounds, guesses)
    assert marks
    show(f"CLIP alone, {len(rounds):,} rounds", str(marks.accuracy))


def _seated(what: str, deck: Path, rounds: Sequence[Round]) -> None:
    kit = DixitKit(Setup(deck=deck))
    for bot in ("easy", "normal", "hard"):
        marks = mark(rounds, guess_as_seated(kit, bot, rounds, 0, SILENT))
        assert marks
        show(f"Seated {bot}, {what}", str(marks.accuracy))


def _on_peoples_rounds(folder: Path) -> None:
    paths = base_decks(folder)
    decks = {themes: load_deck(path) for themes, path in paths.items()}
    files = sorted(DATA.glob("rounds-*.csv"))
    rounds = [each for path in files for each in read_rounds(path, decks[8])]
    for what, themes, model, encoder, target in (
        ("Pixels alone", 0, None, None, "0.380"),
        ("Pixels alone, the large model", 0, "large", None, "0.400"),
        ("8 themes, no CLIP", 8, "notes", None, "0.397"),
        ("8 themes", 8, None, None, ""),
        ("300 themes, no model", 300, "notes", "spelling", ""),
        ("300 themes, no CLIP", 300, "notes", None, ""),
        ("300 themes", 300, None, None, "0.473"),
    ):
        sight = Sight(decks[themes], model=model, encoder=encoder)
        _report(what, rounds, guess_rounds(sight, decks[themes], rounds), target)
    _by_clip_alone(decks[0], rounds)
    _seated("300 themes", paths[300], rounds)
    _mixed(decks[300], decks[8], rounds, "8", None)
    _mixed(decks[300], decks[0], rounds, "none", None)
    _mixed(decks[300], decks[0], rounds, "none, no CLIP", "notes")
    folds = [rounds[fold::_FOLDS] for fold in range(_FOLDS)]
    for number, fold in enumerate(folds):
        taught = [each for other in folds if other is not fold for each in other]
        learn(taught, decks[8], SentenceEncoder()).save(folder / f"memory-{number}")
    for themes, deck in decks.items():
        guesses = [
            guess
            for number, fold in enumerate(folds)
            for guess in guess_rounds(Sight(deck, memory=folder / f"memory-{number}"), deck, fold)
        ]
        unseen = [each for fold in folds for each in fold]
        _report(f"{themes} themes and a memory", unseen, guesses, "0.520" * (themes == 300))


def main() -> None:
    if not DATA.is_dir():
        print(f"This needs people's rounds in {DATA}.")
        return
    with tempfile.TemporaryDirectory() as folder:
        _on_peoples_rounds(Path(folder))


if __name__ == "__main__":
    main()
