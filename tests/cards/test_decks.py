import hashlib
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from openpyxl import Workbook

from halfsaid.agent.setup import Setup
from halfsaid.cards import limits
from halfsaid.cards.decks import Notes, as_dealt, gather_deck, load_deck
from halfsaid.errors import HalfsaidError
from halfsaid.progress import Progress


class Told(Progress):
    def __init__(self):
        self.steps, self.notices = [], []

    def step(self, task, done, total):
        self.steps.append((done, total))

    def notice(self, message):
        self.notices.append(message)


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


@pytest.mark.parametrize(("kept", "cause"), [(200, "a damaged picture"), (0, "an empty file")])
def test_a_picture_that_breaks_is_left_out_and_named(folder, kept, cause):
    load_deck(folder)
    (folder / "cat.png").write_bytes((folder / "cat.png").read_bytes()[:kept])
    for _ in range(2):
        deck = load_deck(folder, told := Told())
        assert deck.ids == ("007", "dog")
        (notice,) = told.notices
        assert f"cat.png is {cause}" in notice


def test_checking_shows_progress_only_for_new_pictures(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path / "home"))
    for steps in ([(1, 3), (2, 3), (3, 3)], []):
        load_deck(folder, told := Told())
        assert told.steps == steps


def descriptions(deck):
    return {card.id: card.notes and card.notes.description for card in deck}


def test_namesakes_in_subfolders_have_their_own_notes(tmp_path, paint):
    for name in ("base/1", "base/2", "base/3", "extra/1", "extra/2", "extra/art/4", "more/2"):
        paint(tmp_path / "box" / f"{name}.png")
    for name, rows in {
        "base/cards.csv": "1,b1\n2,b2\n3,b3",
        "extra/cards.csv": "1.PNG,e1\n3,not mine\n4,e4",
        "cards.csv": "2,whose?\nmore\\2.png,m2",
    }.items():
        (tmp_path / "box" / name).write_text(f"card,description\n{rows}", "utf-8")
    (tmp_path / "box" / "extra" / "1.png").write_bytes(b"")
    deck, errors, warnings, _ = gather_deck(tmp_path)
    assert descriptions(deck) == {
        "base/1": "b1",
        "base/2": "b2",
        "3": "b3",
        "extra/2": None,
        "4": "e4",
        "more/2": "m2",
    }
    assert not errors
    assert any("several pictures are called '2'" in warning for warning in warnings)


def test_decks_mix_and_keep_their_cards(folder, tmp_path, paint):
    ours = load_deck()
    paint(folder / f"{ours.ids[0]}.png")
    twin = shutil.copytree(folder, tmp_path / "other" / "pets")
    for card in load_deck(twin):
        paint(card.path)
    deck = load_deck([folder, "built-in", twin, folder])
    assert (deck.name, len(deck)) == ("pets + Halfsaid + pets", len(ours) + 8)
    assert deck[ours.ids[1]] == ours.cards[1]
    assert replace(deck[f"built-in/{ours.ids[0]}"], id=ours.ids[0]) == ours.cards[0]
    assert (deck["pets/cat"].path.parent, deck["pets 2/cat"].path.parent) == (folder, twin)
    assert deck["pets 2/cat"].notes.description == "a cat"


@pytest.mark.parametrize(
    ("given", "stored"),
    [(None, None), (["built-in"], None), (["/a"], "/a"), (["/a", "built-in", "/a"], ["/a", None])],
)
def test_a_setup_stores_one_deck_as_a_path_and_several_as_a_list(given, stored):
    setup = Setup(deck=given)
    assert setup.to_json()["deck"] == stored
    assert {Setup(**setup.to_json())} == {setup}


def test_card_backs_are_left_out_unless_the_notes_list_them(folder, paint):
    backs = ("back", "Card_Back", "cardback (2)", "00-back", "back of card")
    fronts = ("back to school", "backpack", "comeback", "backs-listed/backside")
    for name in (*backs, *fronts):
        paint(folder / f"{name}.png")
    with (folder / "cards.csv").open("a", encoding="utf-8") as file:
        file.write("backside,,\n")
    deck = load_deck(folder, told := Told())
    assert set(deck.ids) == {"007", "cat", "dog", *fronts[:3], "backside"}
    assert sum("card back" in notice for notice in told.notices) == len(backs)


def test_a_saved_game_keeps_its_back_and_its_ids(tmp_path, paint):
    back, first = (paint(tmp_path / name) for name in ("back.png", "old/1.png"))
    assert as_dealt(tmp_path, ["1"]) == tmp_path
    while paint(tmp_path / "new" / "1.png").stat().st_ctime_ns == first.stat().st_ctime_ns:
        pass
    assert load_deck(tmp_path).ids == ("new/1", "old/1")
    deck = load_deck(as_dealt(tmp_path, ["1", "back"]))
    assert {card.id: card.path for card in deck} == {"1": first, "back": back}
    shutil.rmtree(tmp_path / "new")
    assert load_deck(as_dealt(tmp_path, ["old/1", "new/1"])).ids == ("old/1",)


@pytest.mark.parametrize(
    "table",
    [
        "Image,Caption\ncat.png,a cat",
        "My pictures\nfile_name;text\nimages/cat.png;a cat",
        "id,Name,Filename,Description\n1,picture,C:\\Users\\me\\cat.png,a cat",
        "Name,Tom\ncard,alt text\ncat,a cat",
    ],
)
def test_notes_under_other_headings(folder, table):
    (folder / "cards.csv").write_text(table, "utf-8")
    assert descriptions(load_deck(folder)) == {"007": None, "cat": "a cat", "dog": None}


@pytest.mark.parametrize(("first", "words"), [("cat", "only 1"), ("ant", "none")])
def test_notes_that_match_few_pictures_get_a_notice(folder, first, words):
    (folder / "cards.csv").write_text(f"card,description\n{first},a\nbee,b\ncow,c", "utf-8")
    load_deck(folder, told := Told())
    (notice,) = told.notices
    assert f"cards.csv matches {words} of the pictures: no picture is called" in notice


@pytest.mark.parametrize(
    ("name", "given", "advice"),
    [
        ("a.pdf", "a.pdf", "deck import"),
        ("a.pdf", ".", "deck import"),
        ("a.png", "a.png", "deck import"),
        ("a.svg", ".", "Save its .svg files as JPEG or PNG"),
        ("a.svg", "a.svg", "folder of pictures, such as JPEG"),
        ("a.png", ".", "a.png is damaged"),
    ],
)
def test_what_cannot_be_a_deck_gets_one_line_of_advice(tmp_path, name, given, advice):
    (tmp_path / name).write_bytes(b"x")
    with pytest.raises(HalfsaidError, match=f"^.*{advice}.*$"):
        load_deck(tmp_path / given)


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
