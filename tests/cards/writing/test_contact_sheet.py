import pytest
from PIL import Image

from halfsaid.cards.decks import load_deck
from halfsaid.cards.writing.contact_sheet import draw_sheet
from halfsaid.errors import HalfsaidError


def test_cards_stand_in_counting_order_whatever_their_shape(tmp_path):
    (folder := tmp_path / "deck").mkdir()
    cards = {"2": (255, 0, 0), "10": (0, 255, 0), "été " * 20: (0, 0, 255)}
    for place, (name, colour) in enumerate(cards.items()):
        Image.new("RGB", (20 + 30 * place, 40), colour).save(folder / f"{name}.png")
    draw_sheet(load_deck(folder), tmp_path / "labelled.png")
    draw_sheet(load_deck(folder), tmp_path / "bare.png", labels=False)
    with Image.open(tmp_path / "labelled.png") as sheet, Image.open(tmp_path / "bare.png") as bare:
        middles = [(sheet.width * sixth // 6, sheet.height // 2) for sixth in (1, 3, 5)]
        assert [sheet.getpixel(middle) for middle in middles] == list(cards.values())
        assert len(sheet.crop((0, bare.height, sheet.width, sheet.height)).getcolors()) > 1


@pytest.mark.parametrize(
    ("name", "message"), [("s.pdf", "must end in"), ("cat.png", "deck's cards")]
)
def test_a_bad_name_is_refused(folder, name, message):
    with pytest.raises(HalfsaidError, match=message):
        draw_sheet(load_deck(folder), folder / name)
