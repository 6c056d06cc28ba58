import hashlib
import pickle
import subprocess
import sys

import pytest
from openpyxl import Workbook

from halfsaid.cards import limits
from halfsaid.cards.decks import Notes, load_deck
from halfsaid.errors import HalfsaidError


def test_a_folder_is_a_deck(folder):
    deck = load_deck(folder)
    assert (deck.name, deck.source, deck.ids) == ("pets", folder, ("007", "cat", "dog"))
    assert deck["cat"].notes == Notes("a cat", ("purr", "nine lives"))
    assert deck["cat"].digest == hashlib.sha256((folder / "cat.png").read_bytes()).hexdigest()
    assert deck["007"].notes is None
    assert (deck.has_notes, deck.has_second_notes) == (True, False)
    assert "dog" in deck and "fox" not in deck and len(deck) == 3
    assert pickle.loads(pickle.dumps(deck)) == deck


def test_the_built_in_deck():
    deck = load_deck()
    assert deck.source is None
    assert len(deck) >= 84


def test_the_fingerprint_follows_pictures_not_names(folder, paint):
    before = load_deck(folder).fingerprint
    (folder / "007.webp").rename(folder / "zebra.webp")
    assert load_deck(folder).fingerprint == before
    paint(folder / "cat.png", 99)
    assert load_deck(folder).fingerprint != before


def test_any_name_any_subfolder_and_no_clutter(tmp_path, paint):
    paint(tmp_path / "Cafe\u0301 noir.PNG")
    paint(tmp_path / "more" / "deeper" / "猫.v2.JpEg")
    (tmp_path / "__MACOSX").mkdir()
    for clutter in (".DS_Store", "Thumbs.db", "._a.png", "__MACOSX/a.png", "~$cards.xlsx"):
        (tmp_path / clutter).write_bytes(b"\0")
    assert load_deck(tmp_path).ids == ("Caf\xe9 noir", "猫.v2")


def test_linked_folders_are_followed_once(folder, paint):
    (folder / "more").symlink_to(paint(folder.parent / "other" / "fox.png").parent)
    (folder / "loop").symlink_to(folder)
    assert load_deck(folder).ids == ("007", "cat", "dog", "fox")


def test_a_picture_that_breaks_after_a_first_load_is_named(folder):
    load_deck(folder)
    (folder / "cat.png").write_bytes((folder / "cat.png").read_bytes()[:200])
    for _ in range(2):
        with pytest.raises(HalfsaidError, match=r"cat\.png is a damaged picture"):
            load_deck(folder)


def test_two_files_with_one_id_are_both_named(folder, paint):
    paint(folder / "more" / "cat.jpg")
    with pytest.raises(HalfsaidError, match=r"cat\.png and .*cat\.jpg"):
        load_deck(folder)


def test_a_warm_load_needs_neither_pillow_nor_openpyxl(folder):
    load_deck(folder)
    code = (
        "import sys, pathlib; from halfsaid.cards.decks import load_deck;"
        "load_deck(pathlib.Path(sys.argv[1])); print({'PIL', 'openpyxl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, folder]).strip() == b"set()"


def test_a_cache_that_cannot_be_written_does_not_matter(folder, monkeypatch):
    monkeypatch.setenv("HALFSAID_HOME", str(folder / "cards.csv"))
    assert len(load_deck(folder)) == 3


def test_notes_in_a_workbook_and_second_notes(folder):
    (folder / "cards.csv").rename(folder / "cards-second.csv")
    book = Workbook()
    for row in (["Card", "Themes"], [7, "spy, martini"], ["CAT.png", "purr"]):
        book.active.append(row)
    book.save(folder / "Cards.xlsx")
    deck = load_deck(folder)
    assert deck["007"].notes == Notes("", ("spy", "martini"))
    assert deck["cat"].notes == Notes("", ("purr",))
    assert deck["dog"].second_notes == Notes("=a dog", ())


@pytest.mark.parametrize(
    ("row", "message"),
    [("cat,a lion,", "'cat' has other notes in row 2"), ("7,\x1b[31mred,", "control characters")],
)
def test_bad_notes_stop_play(folder, row, message):
    with (folder / "cards.csv").open("a", encoding="utf-8") as file:
        file.write(row)
    with pytest.raises(HalfsaidError, match=f"row 4: .*{message}"):
        load_deck(folder)


def test_what_is_no_deck(tmp_path, write):
    with pytest.raises(HalfsaidError, match="no deck at"):
        load_deck(tmp_path / "absent")
    with pytest.raises(HalfsaidError, match="no pictures"):
        load_deck(tmp_path)
    with pytest.raises(HalfsaidError, match="not a folder or a sound zip"):
        load_deck(write("card\n"))


@pytest.mark.parametrize("limit", ["MOST_CARDS", "MOST_DECK_FILES", "MOST_PICTURE_BYTES"])
def test_limits(folder, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(HalfsaidError, match="limit"):
        load_deck(folder)
