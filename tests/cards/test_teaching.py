import shutil
from pathlib import Path

import pytest
from PIL import Image

from halfsaid.cards.deck_locations import AsDealt
from halfsaid.cards.decks import Notes, as_dealt, gather_deck, load_deck
from halfsaid.cards.rounds import read_hands, read_rounds
from halfsaid.cards.teaching.adding import add_files
from halfsaid.cards.teaching.lessons import keep_described, teach_card
from halfsaid.cards.teaching.stored import added_folder, read_teaching
from halfsaid.errors import HalfsaidError
from halfsaid.progress import SILENT

FIXTURE = Path(__file__).parents[1] / "fixtures" / "teaching-1.json"


def fill(folder, notes=None, **shades):
    """The pictures are BMP, whose bytes and so digests no library's version changes."""
    folder.mkdir()
    for name, shade in shades.items():
        Image.new("RGB", (40, 60), (shade, 0, 0)).save(folder / f"{name}.bmp", dpi=(96, 96))
    if notes:
        (folder / "cards.csv").write_text(notes, "utf-8")
    return folder


def teach(place, name, **lesson):
    deck = load_deck(place)
    teach_card(place, deck, deck.with_left_out()[name], **lesson)


def add(place, folder):
    return add_files(place, load_deck(place), folder, SILENT)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def place(home, tmp_path):
    notes = "card,description,themes,clues\na,A cat.,cat;Dog;nap,dog;purr\n"
    return fill(tmp_path / "deck", notes, a=0, b=80, c=160)


def test_lessons_come_and_go_and_leave_the_files_alone(place):
    before, untaught = contents(place), load_deck(place)
    teach(place, "a", words={" Rome\n2019 ": True, "grandma": True}, struck={"Dog": True})
    teach(place, "a", words={"Grandma": True})
    teach(place, "b", is_left_out=True)
    deck = load_deck(place)
    assert deck.ids == ("a", "c")
    assert deck["a"].own_words == ("Rome 2019", "Grandma")
    assert deck["a"].notes == Notes("A cat.", ("cat", "nap"), ("purr",))
    assert "Left out on the deck’s screen: b." in gather_deck(place).warnings
    assert contents(place) == before

    teach(place, "a", words={"rome 2019": False, "Grandma": False}, struck={"Dog": False})
    teach(place, "b", is_left_out=False)
    assert load_deck(place) == untaught
    assert read_teaching(place).lessons == {}


@pytest.mark.parametrize("word", [" ", "\x1b[2J", "x" * 2001])
def test_a_word_that_is_no_clue_is_refused(place, word):
    with pytest.raises(HalfsaidError, match="A theme"):
        teach(place, "a", words={"fine": True, word: True})
    assert load_deck(place)["a"].own_words == ()


def test_the_last_card_stays(place):
    teach(place, "a", is_left_out=True)
    teach(place, "b", is_left_out=True)
    with pytest.raises(HalfsaidError, match="one card at least"):
        teach(place, "c", is_left_out=True)


def test_renaming_a_file_or_the_folder_loses_nothing(place, tmp_path):
    teach(place, "b", words={"Grandma": True})
    add(place, fill(tmp_path / "more", d=240))
    (place / "b.bmp").rename(place / "oma.bmp")
    assert load_deck(place)["oma"].own_words == ("Grandma",)

    # A copy beside it is another deck.
    assert load_deck(shutil.copytree(place, tmp_path / "copy"))["oma"].own_words == ()
    moved = load_deck(place.rename(tmp_path / "moved"))
    assert (moved.ids, moved["oma"].own_words) == (("a", "c", "d", "oma"), ("Grandma",))
    assert load_deck(fill(tmp_path / "other", oma=80, x=1, y=2))["oma"].own_words == ()


def test_a_zip_is_taught_and_so_is_its_part_of_a_mix(place, tmp_path):
    packed = Path(shutil.make_archive(tmp_path / "packed", "zip", place))
    teach(packed, "b", words={"Grandma": True})
    teach(packed, "c", is_left_out=True)
    mixed = load_deck([packed, fill(tmp_path / "other", b=7, c=9)])
    assert mixed.ids == ("a", "other/b", "other/c", "packed/b")
    assert [card.id for card in mixed if card.own_words] == ["packed/b"]


def test_a_saved_game_keeps_a_card_that_was_left_out_since(place):
    teach(place, "b", words={"Grandma": True}, is_left_out=True)
    source = as_dealt(place, ["a", "b", "c"])
    assert isinstance(source, AsDealt)
    assert load_deck(source)["b"].own_words == ("Grandma",)


def test_files_of_rounds_pass_over_a_card_that_is_left_out(place, write):
    teach(place, "b", is_left_out=True)
    rounds = write("clue,table,target\none,a;b,a\ntwo,a;c,c\n")
    assert [each.clue for each in read_rounds(rounds, load_deck(place))] == ["two"]
    with pytest.raises(HalfsaidError, match="'b' is left out"):
        read_hands(write("hand\na;b\n"), load_deck(place))


def test_pictures_and_notes_are_added_later(place, tmp_path):
    before = contents(place)
    notes = "card,description,themes\nA.bmp,New.,new\nb.bmp,Bee.,buzz\nnobody,,x\n"
    more = fill(tmp_path / "more", notes, A=240, again=160)
    (more / "broken.png").write_bytes(b"")
    added = add(place, more)
    assert added[:2] == (1, 2)
    for named in ("broken.png", "again.bmp", "nobody"):
        assert named in " ".join(added.notices)
    assert str(tmp_path) not in str(added)
    described = {card.id: card.notes and card.notes.description for card in load_deck(place)}
    assert described == {"A 2": "New.", "a": "A cat.", "b": "Bee.", "c": None}

    add(place, fill(tmp_path / "better", "card,description,themes\na,,feline\nA 2,Newer.,\n"))
    deck = load_deck(place)
    assert deck["a"].notes == Notes("A cat.", ("feline",), ("dog", "purr"))
    assert deck["A 2"].notes == Notes("Newer.", ())
    assert contents(place) == before


def test_a_wrong_spreadsheet_adds_nothing(place, tmp_path):
    with pytest.raises(HalfsaidError, match=r"^cards\.csv"):
        add(place, fill(tmp_path / "more", "card,description\nd,one\nd,two\n", d=240))
    assert load_deck(place).ids == ("a", "b", "c")


def test_a_models_notes_only_fill_gaps(place):
    deck, written = load_deck(place), Notes("Written.", ("by a model",))
    for name in "ab":
        keep_described(place, deck, deck[name], written)
    assert [card.notes for card in load_deck(place)] == [deck["a"].notes, written, None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "damaged"),
        ('{"version": 1, "lessons": {"x": {"words": 3}}}', "damaged"),
        ('{"version": 2}', "newer"),
    ],
)
def test_an_unreadable_file_is_named_and_left_alone(place, content, cause):
    deck = load_deck(place)
    teach(place, "a", words={"Grandma": True})
    (path := added_folder(place).with_name("teaching.json")).write_text(content, "utf-8")
    for use in (lambda: load_deck(place), lambda: teach_card(place, deck, deck["a"])):
        with pytest.raises(HalfsaidError, match=cause) as refusal:
            use()
        assert str(path) in str(refusal.value)
    assert path.read_text("utf-8") == content


def test_version_1_opens(place):
    added_folder(place).parent.mkdir(parents=True)
    shutil.copy(FIXTURE, added_folder(place).with_name("teaching.json"))
    deck = load_deck(place)
    assert (deck["a"].own_words, deck["a"].struck) == (("Oma Zoë",), {"Dog", "a ladder"})
    assert deck["b"].notes == Notes("A bee.", ("honey", "sting"), ("busy",))
    assert [(card.id, card.notes) for card in deck.left_out] == [("c", Notes("A sea.", ("waves",)))]
    assert read_teaching(place).wants_large_model
