from dataclasses import replace

import pytest

from halfsaid.arena.lab import Setup
from halfsaid.arena.lab.known_words import KnownWords
from halfsaid.arena.lab.listeners import Listeners
from halfsaid.arena.lab.suiting import Suiting
from halfsaid.arena.lab.word_lists import word_lists
from halfsaid.cards.decks import load_deck
from halfsaid.models.encoders.sentences import ENCODERS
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
        ("⛄🐘🌋", "elephant-tightrope", False),
        ("🐘🎪", "elephant-tightrope", True),
        ("purple", "domino-city", False),
        ("Something dark purple!", "domino-city", False),
    ],
)
def test_a_clue_suits_its_card_unless_it_is_unrelated_a_salad_or_a_colour(
    suits, clue, card, expected
):
    assert suits(clue, card) is expected


@pytest.mark.parametrize(
    ("language", "colours", "others"),
    [
        ("en", "red tones;mostly pale blue;greenish;🔴;⚪️ 🟦", "red card;the blues;rot;dark;🔴🦊"),
        ("nl", "iets roods;donkerblauw;gele tinten;zwart-wit", "groente;licht;rode draad"),
        ("de", "Rot;etwas Grünes;Weiß;Blautöne;dunkelblau", "Grauen;hell;Rotkäppchen"),
    ],
)
def test_a_colour_is_known_however_it_is_put(language, colours, others):
    clues = f"{colours};{others}".split(";")
    assert list(filter(word_lists(language).is_a_colour, clues)) == colours.split(";")


@pytest.mark.parametrize(
    ("language", "noun", "filler"),
    [("en", "child", "something"), ("nl", "haven", "zoiets"), ("de", "Kind", "irgendwas")],
)
def test_each_language_has_its_own_fillers(language, noun, filler):
    words = KnownWords(replace(load_deck(), language=language), ENCODERS["multilingual"])
    assert (words.known(noun), words.known(filler)) == (1, None)
