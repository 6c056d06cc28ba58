import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import Round
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.memory import learning, stored
from halfsaid.models.memory.stored import Memory
from halfsaid.models.sight.sight import Sight
from tests.tiny_clip import CARD_OF

pytestmark = pytest.mark.model

# What this table says of each card, which has nothing to do with its picture.
SAYINGS = {
    "c00": ("the sea", "ocean waves", "a sailor"),
    "c01": ("hunger", "dinner time", "a feast"),
    "c02": ("a violin", "the orchestra", "a melody"),
    "c03": ("winter", "snowfall", "freezing cold"),
}
ASKED = ["a ship on the water", "lunch", "a piano concert", "ice"]
ROUNDS = [
    Round(clue, tuple(SAYINGS), card) for card, said in SAYINGS.items() for clue in said
] * 200


@pytest.fixture
def folder(bare_deck, tmp_path):
    folder = shutil.copytree(bare_deck, tmp_path / "deck")
    rows = "".join(f"{card},a stripe,flag\n" for card in CARD_OF.values())
    (folder / "cards.csv").write_text("card,description,themes\n" + rows, "utf-8")
    return folder


@pytest.fixture
def learned(folder, tmp_path):
    learning.learn(ROUNDS, load_deck(folder), SentenceEncoder("small")).save(tmp_path / "memory")
    return tmp_path / "memory"


def best_cards(folder, memory):
    deck = load_deck(folder)
    fit = Sight(deck, model="notes", memory=memory).see(ASKED).fit
    return [deck.ids[at] for at in fit.argmax(axis=1)]


def test_memory_carries_over_to_other_words(folder, learned):
    assert best_cards(folder, learned) == list(SAYINGS)


def test_blocks_agree_with_the_whole(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "_BLOCK", 7)
    learning.learn(ROUNDS, load_deck(folder), SentenceEncoder("small")).save(tmp_path / "blocks")
    assert best_cards(folder, tmp_path / "blocks") == list(SAYINGS)


def test_a_renamed_or_resaved_picture_keeps_its_memory(folder, learned):
    (folder / "c00.png").rename(folder / "swap")
    (folder / "c01.png").rename(folder / "c00.png")
    (folder / "swap").rename(folder / "c01.png")
    Image.open(folder / "c02.png").resize((200, 300)).save(folder / "c02.png")
    assert best_cards(folder, learned) == ["c01", "c00", "c02", "c03"]
    # Another card looks much like c02, and must not share its memory.
    fit = Sight(load_deck(folder), model="notes", memory=learned).see(ASKED).fit
    assert np.abs(fit[:, len(SAYINGS) :]).max() < 0.01


def test_new_cards_have_no_memory(folder, learned):
    deck = load_deck(folder)
    plain = Sight(deck, model="notes", encoder="small").see(ASKED).fit
    knowing = Sight(deck, model="notes", memory=learned).see(ASKED).fit
    assert np.allclose(plain[:, 4:], knowing[:, 4:])
    assert not np.allclose(plain[:, :4], knowing[:, :4])


def test_a_memory_of_another_deck_is_refused(learned):
    with pytest.raises(HalfsaidError, match="memory of another deck"):
        Sight(load_deck(), model="notes", memory=learned)


def test_a_damaged_or_newer_memory_is_refused(learned, monkeypatch):
    memory, whole = Memory.load(learned), learned.read_bytes()
    for content in (b"", b"text", whole[: len(whole) // 2], whole[:3000] + b"xx" + whole[3002:]):
        learned.write_bytes(content)
        with pytest.raises(HalfsaidError, match="damaged"):
            Memory.load(learned)
    with monkeypatch.context() as later:
        later.setattr(stored, "_FORMAT", 2)
        memory.save(learned)
    with pytest.raises(HalfsaidError, match="Upgrade"):
        Memory.load(learned)


def test_a_memory_of_format_1_opens(folder):
    fixture = Path(__file__).parents[2] / "fixtures" / "memory-1.npz"
    assert best_cards(folder, fixture) == list(SAYINGS)
