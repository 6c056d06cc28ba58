import pytest

from halfsaid.arena.lab import Setup
from halfsaid.arena.lab.listeners import Listeners
from halfsaid.arena.lab.suiting import Suiting
from halfsaid.cards.decks import load_deck
from halfsaid.progress import SILENT


@pytest.fixture(scope="module")
def suits(small_encoder):
    deck, setup = load_deck(), Setup(model="notes", encoder=small_encoder, second_notes=True)
    suiting = Suiting(deck, Listeners(deck, setup, None, SILENT).hear)
    return lambda clue, card: bool(suiting.of([(clue, card)]))


@pytest.mark.parametrize(
    ("clue", "card", "expected"),
    [
        ("heavy lifting", "elephant-tightrope", True),
        ("a very careful elephant", "elephant-tightrope", True),
        ("elephant and tightrope", "elephant-tightrope", True),
        ("hot springs", "elephant-tightrope", False),
        ("elephant or mermaid", "elephant-tightrope", False),
        ("snowman, elephant, volcano", "elephant-tightrope", False),
        ("snowman elephant volcano", "elephant-tightrope", False),
        ("purple", "domino-city", False),
        ("Something dark purple!", "domino-city", False),
    ],
)
def test_a_clue_suits_its_card_unless_it_is_unrelated_a_salad_or_a_colour(
    suits, clue, card, expected
):
    assert suits(clue, card) is expected
