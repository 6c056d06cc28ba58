import pytest

from halfsaid.cards.decks import load_deck
from halfsaid.cards.writing.export import export_deck
from halfsaid.errors import HalfsaidError


def test_an_export_is_the_same_deck_and_can_be_repeated(folder, tmp_path):
    (folder / "cards-second.csv").write_text(
        'card,themes,clues\n007,"a;b, c",d;e\n', encoding="utf-8"
    )
    deck = load_deck(folder)
    for _ in range(2):
        export_deck(deck, tmp_path / "new" / "copy")
    original, copy = (
        [(card.id, card.digest, card.notes, card.second_notes) for card in each]
        for each in (deck, load_deck(tmp_path / "new" / "copy"))
    )
    assert copy == original


@pytest.mark.parametrize("name", ["dog.jpg", "cards.csv"])
def test_nothing_is_written_where_a_file_differs(folder, tmp_path, name):
    (out := tmp_path / "out").mkdir()
    (out / name).write_bytes(b"mine")
    with pytest.raises(HalfsaidError, match=f"{name} is there already"):
        export_deck(load_deck(folder), out)
    assert [file.read_bytes() for file in out.iterdir()] == [b"mine"]


def test_hundreds_of_themes_are_read_and_written_one_to_a_line(folder, tmp_path):
    # Among them, lines that look like a header.
    themes = ("card", "card,description,themes", 'say "cheese"', *map(str, range(350)))
    cell = ";\n".join(themes).replace('"', '""')
    (folder / "cards.csv").write_text(f'card,description,themes\ncat,a cat,"{cell}"\n', "utf-8")
    deck = load_deck(folder)
    assert deck["cat"].notes.themes == themes
    export_deck(deck, tmp_path / "copy")
    assert f'"{cell}"' in (tmp_path / "copy" / "cards.csv").read_text("utf-8")
