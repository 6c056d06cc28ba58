import shutil
from dataclasses import replace

import numpy as np
import pytest

from halfsaid.agent.dixit.guess_accuracy import guess_rounds, mark
from halfsaid.cards.decks import Notes, load_deck
from halfsaid.cards.rounds import read_rounds
from halfsaid.models.sight.sight import Sight

TABLES = shutil.ignore_patterns("*.csv")


@pytest.mark.slow
@pytest.mark.parametrize("kept", [300, 8, 0])
def test_no_card_wins_for_the_length_of_its_notes(shared_data, tmp_path, kept):
    """Every other card has its notes cut. By spelling, for time: the benchmark has the models."""
    folder = shutil.copytree(shared_data / "dixit-base", tmp_path / "deck", ignore=TABLES)
    folder.chmod(0o755)
    shutil.copyfile(shared_data / "dixit-base-themes.csv", folder / "cards.csv")
    deck = load_deck(folder)
    cut = [Notes(card.notes.description, card.notes.themes[:kept]) for card in deck]
    cards = [
        replace(card, notes=cut[at] if kept else None) if at % 2 else card
        for at, card in enumerate(deck)
    ]
    deck, rounds = (
        replace(deck, cards=tuple(cards)),
        read_rounds(shared_data / "rounds-check.csv", deck),
    )
    guesses = guess_rounds(Sight(deck, model="notes", encoder="spelling"), deck, rounds)
    picks = [each.table[guess.argmax()] for each, guess in zip(rounds, guesses, strict=True)]
    picked = np.mean([card in deck.ids[::2] for card in picks])
    assert picked == pytest.approx(np.mean([r.target in deck.ids[::2] for r in rounds]), abs=0.08)
    assert mark(rounds, guesses).accuracy.mean > {300: 0.44, 8: 0.38, 0: 0.34}[kept]


def test_spelling_alone_reads_slips_and_other_forms():
    deck = load_deck()
    sight = Sight(deck, model="notes", encoder="spelling")
    best = sight.see(["acordion players", "SNOWMEN on holidays"]).fit.argmax(axis=1)
    assert [deck.ids[at] for at in best] == ["accordion-bridge", "snowman-holiday"]
    assert (sight.sources, sight.encoders) == (("notes (spelling)",), [])
