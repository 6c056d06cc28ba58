import emoji
import pytest

from halfsaid.cards.decks import load_deck
from halfsaid.models.encoders.emoji_names import _plain_names, in_words
from halfsaid.models.sight.sight import Sight


@pytest.mark.parametrize(
    ("clue", "words"),
    [
        ("⛏️", "pickaxe"),
        ("⛏", "pickaxe"),
        ("⚡🎭", "lightning bolt, theatre masks"),
        ("🧙🏿‍♀️", "witch"),
        ("3️⃣🐷", "three, pig face"),
        ("pick 3", "pick 3"),
    ],
)
def test_emoji_are_read_as_people_mean_them(clue, words):
    assert in_words(clue) == words


def test_every_plain_name_is_reached_from_its_emoji():
    for sign, name in _plain_names().items():
        assert emoji.is_emoji(sign) and in_words(sign) == name


def test_a_pickaxe_finds_the_miners():
    deck = load_deck()
    fit = Sight(deck, model="notes", encoder="spelling").see([in_words("⛏️")]).fit
    assert deck.ids[fit[0].argmax()] == "star-miners"
