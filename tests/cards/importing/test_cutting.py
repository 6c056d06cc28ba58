import io

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw, ImageFilter

from tests.cards.importing.comparing import SIZE, distances


def lay(cards, columns, rows, margin=0, gutter=0, paper="white"):
    across, down = SIZE[0] + gutter, SIZE[1] + gutter
    size = (2 * margin + columns * across - gutter, 2 * margin + rows * down - gutter)
    sheet = Image.new("RGB", size, paper)
    for at, card in enumerate(cards):
        sheet.paste(card, (margin + at % columns * across, margin + at // columns * down))
    return sheet


@pytest.mark.parametrize("grid", [(), ("--grid", "6x5")])
@pytest.mark.parametrize(
    "look",
    [
        {"paper": "black"},
        {"margin": 30},
        {"margin": 9, "gutter": 7},
        {"gutter": 4, "paper": "grey"},
    ],
    ids=str,
)
def test_a_sheet_is_cut_exactly_and_blank_cells_are_dropped(tmp_path, command, cards, look, grid):
    lay(cards[:22], 6, 5, **look).save(sheet := tmp_path / "sheet.png")
    code, out, _ = command("deck", "import", sheet, *grid, "--out", tmp_path / "deck")
    assert (code, out[:14]) == (0, "Wrote 22 cards")
    assert max(distances(tmp_path / "deck", cards[:22])) == 0


@pytest.mark.parametrize(
    ("colour", "star"),
    [("navy", (40, 40, 41, 41)), ("navy", (4, 5, 6, 7)), ("ivory", (9, 30, 11, 33))],
)
def test_a_nearly_plain_card_is_kept_and_blanks_are_named(tmp_path, command, cards, colour, star):
    ImageDraw.Draw(plain := Image.new("RGB", SIZE, colour)).rectangle(star, "red")
    laid = [*cards[:4], plain, cards[4]]
    sheet = lay(laid, 4, 2, margin=9, gutter=7)
    sheet.putpixel((300, 200), (0, 0, 0))
    sheet.save(path := tmp_path / "sheet.png")
    _, _, err = command("deck", "import", path, "--out", tmp_path / "deck")
    assert "Left out: blank cells 7-8 of 8" in err
    assert max(distances(tmp_path / "deck", laid)) == 0


@pytest.mark.parametrize("kind", ["png", "pdf"])
@pytest.mark.parametrize(
    ("size", "top", "side"),
    [((200, 90), 20, "above"), ((200, 120), 420, "below"), ((60, 60), 50, "above")],
)
def test_a_banner_on_a_flat_sheet_is_named(tmp_path, command, cards, kind, size, top, side):
    sheet = lay(cards[:8], 4, 2, margin=150, gutter=10)
    sheet.paste(cards[9].resize(size), (160, top))
    sheet.save(path := tmp_path / f"sheet.{kind}", quality=95)
    _, _, err = command("deck", "import", path, "--out", tmp_path / "deck")
    assert f"banner {side} the cards" in err
    assert max(distances(tmp_path / "deck", cards[:8])) < 3


@pytest.mark.parametrize("grid", [(), ("--grid", "3x3")])
@pytest.mark.parametrize("gutter", [0, 10])
def test_scanned_pages_with_a_cover_backs_and_a_short_page(tmp_path, command, cards, gutter, grid):
    pages = []
    for at, some in enumerate([cards[:9], [cards[23]] * 9, cards[9:18], cards[18:20]]):
        page = Image.new("RGB", (360, 500), (244, 240, 232))
        page.paste(lay(some, 3, 3, 0, gutter, (244, 240, 232)), (45 + at, 60 - at))
        pen = ImageDraw.Draw(page)
        pen.text((120, 20), "Print, then cut", "black")
        pen.line((10, 60, 35, 60), "black")
        pages.append(page.resize((720, 1000)).filter(ImageFilter.GaussianBlur(0.6)))
    cards[22].resize((720, 1000)).save(
        pdf := tmp_path / "a.pdf", append_images=pages, save_all=True
    )
    code, _, err = command("deck", "import", pdf, *grid, "--out", tmp_path / "deck")
    assert (code, "left out: 1, 3." in err) == (0, True)
    assert max(distances(tmp_path / "deck", cards[:20])) < 5


@pytest.mark.parametrize("turn", [0, 180])
def test_pictures_set_on_pages_are_cut_where_they_lie(tmp_path, command, cards, turn):
    document = pdfium.PdfDocument.new()
    for some in (cards[:4], [], cards[4:5]):
        page = document.new_page(300, 400)
        page.set_rotation(turn)
        places = [(30 + at % 2 * 110, 230 - at // 2 * 150, *SIZE) for at in range(len(some))]
        for card, (x, y, width, height) in zip(
            [*some, cards[9]], [*places, (260, 370, 26, 26)], strict=True
        ):
            card.rotate(turn).save(jpeg := io.BytesIO(), "JPEG", quality=95)
            image = pdfium.PdfImage.new(document)
            image.load_jpeg(jpeg, inline=True)
            x, y = (300 - x - width, 400 - y - height) if turn else (x, y)
            image.set_matrix(pdfium.PdfMatrix().scale(width, height).translate(x, y))
            page.insert_obj(image)
        page.gen_content()
    document.save(pdf := tmp_path / "a.pdf")
    assert command("deck", "import", pdf, "--out", tmp_path / "deck")[0] == 0
    assert max(distances(tmp_path / "deck", cards[:5])) < 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["one.png", "--out", "deck"], "--grid 10x7"),
        (["one.png", "--grid", "ten", "--out", "deck"], "columns and rows"),
        (["one.png", "--grid", "90x90", "--out", "deck"], "too small"),
        (["one.png", "--grid", "1x1", "--out", "."], "would be a card"),
        (["one.png", "--grid", "1x1", "--out", "full"], "there already"),
        (["blank.png", "--grid", "2x2", "--out", "deck"], "blank"),
        (["bad.pdf", "--out", "deck"], "not a PDF"),
        (["absent.pdf", "--out", "deck"], "no file"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, monkeypatch, command, cards, arguments, message):
    monkeypatch.chdir(tmp_path)
    cards[0].save("one.png")
    Image.new("RGB", SIZE).save("blank.png")
    (tmp_path / "full").mkdir()
    for name in ("bad.pdf", "full/one-1.png"):
        (tmp_path / name).write_bytes(b"mine")
    before = sorted(tmp_path.rglob("*"))
    code, _, err = command("deck", "import", *arguments)
    assert (code, message in err, sorted(tmp_path.rglob("*"))) == (1, True, before)
