import shutil

import openpyxl

from halfsaid.cards.decks import gather_deck, load_deck


def test_notes_that_are_not_unicode_are_among_a_decks_warnings(tmp_path):
    shutil.copy(load_deck().cards[0].path, tmp_path / "a.webp")
    notes = "card,description,themes\na,Käse für alle,Märchen;schön\n"
    (tmp_path / "cards.csv").write_bytes(notes.encode("mac-roman"))
    deck, _, warnings, _ = gather_deck(tmp_path)
    assert deck["a"].notes.themes == ("Märchen", "schön")
    assert any("taken for Mac Roman, as in 'Käse'" in warning for warning in warnings)

    (tmp_path / "cards.csv").unlink()
    book = openpyxl.Workbook()
    for line in notes.splitlines():
        book.active.append(line.split(","))
    book.save(tmp_path / "cards.xlsx")
    assert not any("Unicode" in warning for warning in gather_deck(tmp_path).warnings)
