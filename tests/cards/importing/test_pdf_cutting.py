import io

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageFilter

from tests.cards.importing.comparing import SIZE, distances

PAGE = (500, 700)


def turned(degrees, x, y):
    return pdfium.PdfMatrix().rotate(degrees).translate(x, y)


def at(number):
    return 100 + number % 4 * 100, 480 - number // 4 * 150


def document_of(*pages, size=PAGE):
    """Each page lists its things, with the matrix that takes each one's middle to its place."""
    document = pdfium.PdfDocument.new()
    for things in pages:
        page = document.new_page(*size)
        for thing, matrix in things:
            if isinstance(thing, Image.Image):
                thing.save(jpeg := io.BytesIO(), "JPEG", quality=95)
                placed = pdfium.PdfImage.new(document)
                placed.load_jpeg(jpeg, inline=True)
                centred = pdfium.PdfMatrix().translate(-0.5, -0.5).scale(*thing.size)
            else:
                placed = thing.page_as_xobject(0, document).as_pageobject()
                centred = pdfium.PdfMatrix().translate(*(-side / 2 for side in thing[0].get_size()))
            placed.set_matrix(centred.multiply(matrix))
            page.insert_obj(placed)
        page.gen_content()
    return document


def group(thing, degrees=0, size=(200, 200)):
    """It shows only what lies within its size."""
    return document_of([(thing, turned(degrees, size[0] / 2, size[1] / 2))], size=size)


def rows_of(things):
    return [(thing, turned(0, *at(number))) for number, thing in enumerate(things)]


@pytest.fixture
def cut(tmp_path, command):
    """Checks that the pages give those cards, and returns what the user is told."""

    def run(pages, expected):
        document_of(*pages).save(pdf := tmp_path / "a.pdf")
        code, _, err = command("deck", "import", pdf, "--out", tmp_path / "deck")
        assert code == 0
        assert max(distances(tmp_path / "deck", expected)) < 3
        return " ".join(err.split())

    return run


def test_pictures_in_nested_and_turned_groups_come_out_upright(cut, cards):
    turns = [(0, 0), (10, -10), (8, 7), (-20, 0), (45, 45), (0, 180)]
    groups = [group(group(card, a), b) for card, (a, b) in zip(cards, turns, strict=False)]
    assert "Left out" not in cut([rows_of([*groups, *cards[6:8]])], cards[:8])


def test_cards_in_a_fan_do_not_cover_each_other(cut, cards):
    fan = [(card, turned(12 * n - 18, 200 + 15 * n, 300)) for n, card in enumerate(cards[:4])]
    cut([fan], cards[:4])


def test_a_photo_that_is_stored_sideways_stays_as_the_page_shows_it(cut, cards):
    sideways = cards[2].rotate(90, expand=True)
    cut([[*rows_of(cards[:2]), (sideways, turned(90, *at(2)))]], cards[:3])


def test_a_picture_is_cropped_as_its_group_crops_it(cut, cards):
    bleeding = [Image.new("RGB", (120, 160), "red") for _ in range(3)]
    for picture, card in zip(bleeding, cards, strict=False):
        picture.paste(card, (20, 20))
    cut([rows_of(group(picture, size=SIZE) for picture in bleeding)], cards[:3])


def test_logos_banners_and_backs_are_left_out_and_named(cut, cards):
    letterhead = (cards[20], turned(0, 60, 630))
    pages = [
        [*rows_of(some), letterhead, (banner.resize((190, 95)), turned(0, 250, 630))]
        for some, banner in ((cards[:5], cards[21]), (cards[5:8], cards[22]))
    ]
    pages[0].append((cards[19].resize((30, 30)), turned(0, 470, 30)))
    told = cut([*pages, [*rows_of([cards[23]] * 4), letterhead]], cards[:8])
    assert "only backs, are left out: 3." in told
    assert "of page 1: a logo, banner or other picture of 11 by 11 mm (bottom right)." in told
    assert "of pages 1-2: a logo, banner or other picture of 28 by 42 mm (top left); " in told
    assert "67 by 34 mm (top centre)" in told


def test_a_row_of_logos_is_left_out_but_a_page_of_smaller_cards_is_not(cut, cards):
    logos = [(cards[20 + n].resize((70, 70)), turned(0, 100 + 100 * n, 630)) for n in range(3)]
    smaller = [card.resize((60, 80)) for card in cards[8:11]]
    cut([[*logos, *rows_of(cards[:8])], rows_of(smaller)], [*cards[:8], *smaller])


def test_a_card_that_is_built_of_layers_is_cut_whole(cut, cards):
    things, wholes = [], []
    for number, art in enumerate(cards[:2]):
        things += [(whole := Image.new("RGB", SIZE, "navy"), turned(0, *at(number)))]
        wholes.append(whole.copy())
        for height, top in ((10, 4), (60, 18), (30, 84)):
            place = turned(0, *at(number)).translate(0, 60 - top - height / 2)
            things.append((part := art.resize((70, height)), place))
            wholes[-1].paste(part, (5, top))
    cut([things], wholes)


def test_photos_of_many_sizes_are_all_cards(cut, cards):
    sizes = [(80, 120), (90, 60), (90, 90), (70, 125), (96, 54), (60, 90)]
    photos = [card.resize(size) for card, size in zip(cards, sizes, strict=False)]
    cut([rows_of(photos)], photos)


def test_a_backdrop_and_shadows_are_not_cards(cut, cards):
    panel = cards[20].resize((420, 150)).filter(ImageFilter.GaussianBlur(9))
    shadows = [(Image.new("RGB", (86, 126)), turned(0, *at(n)).translate(2, -2)) for n in range(4)]
    told = cut([[(panel, turned(0, 250, 480)), *shadows, *rows_of(cards[:4])]], cards[:4])
    assert "page 1: a backdrop of 148 by 53 mm (top centre)." in told


def test_a_page_that_is_printed_twice_gives_its_cards_once(cut, cards):
    told = cut([rows_of(cards[:3]), rows_of(cards[3:7]), rows_of(cards[:3])], cards[:7])
    assert "Left out of page 3: a repeated card" in told


def test_one_tilted_card_to_a_page_under_a_logo(cut, cards):
    large = [card.resize((240, 360)) for card in cards[:2]]
    logo = (cards[9].resize((120, 60)), turned(0, 250, 640))
    told = cut([[(card, turned(5, 250, 300)), logo] for card in large], large)
    assert "Left out of pages 1-2: a logo" in told
