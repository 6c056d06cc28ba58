import pytest

from halfsaid.cards.decks import load_deck
from halfsaid.cards.pictures import open_picture
from tests.cards.importing.comparing import SIZE


@pytest.fixture(scope="session")
def cards():
    return [open_picture(card.path, 120).resize(SIZE) for card in load_deck().cards[:24]]
