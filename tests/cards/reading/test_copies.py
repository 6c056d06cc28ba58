import shutil
import subprocess
import sys

import pillow_heif
import pytest
from PIL import Image

from halfsaid.cards.decks import Notes, as_dealt, gather_deck, load_deck
from halfsaid.cards.ids import CardFinder


def files(deck):
    return {card.id: card.path.name for card in deck}


def test_one_picture_in_two_formats_is_one_card(tmp_path, paint):
    pillow_heif.register_heif_opener()
    for name, others in {
        "a.JPG": ["a.HEIC"],
        "b.png": ["b.webp", "b.gif"],
        "back.png": ["back.jpg"],
    }.items():
        picture = Image.open(paint(tmp_path / name))
        for other in others:
            picture.resize((80, 120)).save(tmp_path / other)
    (tmp_path / "cards.csv").write_text("card,description\na.HEIC,first\nb,second", "utf-8")
    deck, errors, _, notices = gather_deck(tmp_path)
    assert (files(deck), errors) == ({"a": "a.JPG", "b": "b.gif"}, [])
    assert [card.notes.description for card in deck] == ["first", "second"]
    assert ["card back" in notices[0], notices[1].endswith("a.HEIC, b.png, b.webp.")] == [True] * 2


def test_formats_are_compared_across_folders_and_only_once(tmp_path, paint):
    for name, seed in {"png/1.png": 1, "jpg/1.jpg": 1, "png/2.png": 2, "jpg/2.jpg": 3}.items():
        paint(tmp_path / name, seed)
    assert load_deck(tmp_path).ids == ("jpg/1", "jpg/2", "png/2")
    code = (
        "import sys; from halfsaid.cards.decks import load_deck;"
        "print(len(load_deck(sys.argv[1])), 'PIL' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path]).strip() == b"3 False"


def test_different_pictures_with_one_name_both_play(folder, paint):
    (folder / "cat.jpg").touch()
    dealt = load_deck(folder)
    assert files(dealt)["cat"] == "cat.png"
    while paint(folder / "cat.jpg").stat().st_ctime_ns == dealt["cat"].path.stat().st_ctime_ns:
        pass
    paint(folder / "cat.jpg.gif")
    (folder / "cards.csv").write_text("card,description\ncat.png,a cat\ncat,which?", "utf-8")
    deck, errors, warnings, _ = gather_deck(folder)
    assert (deck.ids, errors) == (("007", "cat.jpg", "cat.jpg.jpg", "cat.png", "dog"), [])
    assert [card.id for card in deck if card.notes] == ["cat.png"]
    assert "several pictures are called 'cat' (say which, as in 'cat.png')" in warnings[-1]
    assert files(load_deck(as_dealt(folder, dealt.ids))) == files(dealt)


def test_identical_files_count_once_across_decks_too(folder, tmp_path, paint):
    shutil.copy(folder / "007.webp", folder / "007 (1).webp")
    other = paint(tmp_path / "more" / "fox.png").parent
    shutil.copy(folder / "cat.png", other / "a.png")
    deck, _, _, (notice,) = gather_deck([other, folder])
    assert deck.ids == ("007", "cat", "dog", "fox")
    assert notice.endswith("dealt: 007 (1).webp, a.png.")


@pytest.mark.parametrize(
    ("original", "edit"),
    [
        ("IMG_1.jpg", "IMG_1-edited.jpg"),
        ("IMG_1.png", "IMG_1-bearbeitet.jpg"),
        ("plage.jpg", "plage-modifie\u0301.jpg"),
        ("a-b.jpg", "a-b-ha editado.jpg"),
        ("海.jpg", "海-編集済み.jpg"),
        ("IMG_1(1).jpg", "IMG_1-edited(1).jpg"),
        ("IMG_1(1).jpg", "IMG_1(1)-bewerkt.jpg"),
        ("IMG_1234.PNG", "IMG_E1234.JPG"),
        ("DSC_1.jpg", "DSC_1-Edit-2.tif"),
        ("PXL_1.jpg", "PXL_1~2.jpg"),
        ("zip 1/2020/a.jpg", "zip 2/2020/a-edited.jpg"),
    ],
)
def test_an_edited_version_takes_the_place_of_its_original(tmp_path, paint, original, edit):
    first, second = paint(tmp_path / original), paint(tmp_path / edit)
    (card,) = load_deck(tmp_path)
    assert (card.path, [copy.path for copy in card.copies]) == (second, [first])


def test_pictures_that_are_only_named_alike_all_play(tmp_path, paint):
    names = ("cat", "cat-sleeping", "cat-2", "cat (1)", "unedited", "un", "alone-edited")
    for name in (*names, "mine/IMG_1234", "yours/IMG_E1234"):
        paint(tmp_path / f"{name}.jpg")
    assert len(load_deck(tmp_path)) == len(names) + 2


@pytest.fixture
def takeout(tmp_path, paint):
    """Four photos: one in an album too, one edited, one both, and one with a clip."""
    year, album = tmp_path / "takeout" / "2020", tmp_path / "takeout" / "Seaside"
    for name in ("a", "b", "c", "c-more"):
        paint(year / f"{name}.jpg")
        (year / f"{name}.jpg.supplemental-metadata.json").write_text("{}")
    paint(year / "b-edited.jpg")
    paint(year / "c-golygwyd.jpg")
    album.mkdir()
    for name in ("a.jpg", "b.jpg"):
        shutil.copy(year / name, album)
    for name in ("c-more.MOV", "a.dng", "IMG_O1.AAE", "metadata.json"):
        (year / name).write_bytes(b"x")
    return year.parent


@pytest.mark.parametrize("zipped", [False, True])
def test_a_takeout_gives_each_photo_once_and_two_lines(takeout, zipped):
    source = shutil.make_archive(takeout, "zip", takeout) if zipped else takeout
    deck, errors, warnings, notices = gather_deck(source)
    assert (deck.ids, errors) == (("2020/a", "b-edited", "c-golygwyd", "c-more"), [])
    assert notices[0].endswith("dealt: 2020/b.jpg, Seaside/a.jpg, Seaside/b.jpg, c.jpg.")
    assert warnings[0].endswith("left out: 8 in all (.aae, .dng, .json, .mov).")
    assert len(notices + warnings) == 2


def test_notes_and_tables_may_name_any_copy(takeout):
    rows = "card,description,themes\na,first,\nSeaside/a,,sea\nc,third,"
    (takeout / "cards.csv").write_text(rows, "utf-8")
    deck = load_deck(takeout)
    assert (deck["2020/a"].notes, deck["c"].notes) == (Notes("first", ("sea",)), Notes("third", ()))
    find = CardFinder(deck.ids, deck.aliases).find
    assert [find(name) for name in ("a", "seaside/A.jpg", "2020/b")] == [
        *["2020/a"] * 2,
        "b-edited",
    ]


def test_a_saved_game_keeps_the_copies_that_it_was_dealt(takeout, tmp_path):
    twin = shutil.copytree(takeout / "Seaside", tmp_path / "again")
    dealt = {
        "2020/a": "takeout/2020/a.jpg",
        "Seaside/a": "takeout/Seaside/a.jpg",
        "a": "again/a.jpg",
        "2020/b": "takeout/2020/b.jpg",
        "b-edited": "takeout/2020/b-edited.jpg",
    }
    deck, _, _, notices = gather_deck(as_dealt([takeout, twin], list(dealt)))
    assert {card.id: card.path.relative_to(tmp_path).as_posix() for card in deck} == dealt
    assert not notices
