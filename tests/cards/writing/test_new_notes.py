import codecs

from halfsaid.cards.decks import Notes, load_deck
from halfsaid.cards.writing.new_notes import add_notes


def test_notes_outside_ascii_bring_one_mark_for_excel(folder, paint):
    paint(folder / "007.png")
    own, notes = (folder / "cards.csv").read_bytes(), Notes("a café", ("thé", "spy"))
    for card in ("007.png", "007.webp"):
        path = add_notes(folder, load_deck(folder)[card], notes)
        assert path.read_bytes().startswith(codecs.BOM_UTF8 + own)
        assert load_deck(folder)[card].notes == notes
