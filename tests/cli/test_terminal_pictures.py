import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from rich.cells import cell_len
from rich.text import Text

from halfsaid.cards.decks import load_deck
from halfsaid.cards.pictures import open_picture
from halfsaid.cli.terminal.pictures import best_way, graphic, half_blocks
from halfsaid.cli.terminal.screen import Screen
from halfsaid.presenter.names import Names


@pytest.fixture(scope="module")
def deck():
    return load_deck()


def from_kitty(sequence):
    chunks = re.findall(r"\x1b_G([^;]*);([^\x1b]*)\x1b\\", sequence)
    assert [keys[-3:] for keys, _ in chunks] == ["m=1"] * (len(chunks) - 1) + ["m=0"]
    assert all(len(data) <= 4096 for _, data in chunks)
    return Image.open(io.BytesIO(base64.b64decode("".join(data for _, data in chunks))))


def from_iterm(sequence):
    size, data = re.fullmatch(r"\x1b\]1337;File=.*size=(\d+).*:(.*)\x07", sequence).groups()
    content = base64.b64decode(data)
    assert len(content) == int(size)
    return Image.open(io.BytesIO(content))


def from_sixel(sequence):
    width, height, body = re.fullmatch(r'\x1bP0;1q"1;1;(\d+);(\d+)(.*)\x1b\\', sequence).groups()
    pixels, palette, x, y = np.zeros((int(height), int(width), 3)), {}, 0, 0
    for token in re.finditer(r"#(\d+)(?:;2;(\d+;\d+;\d+))?|(?:!(\d+))?([?-~])|[$-]", body):
        if token[2]:
            palette[token[1]] = [int(level) * 2.55 for level in token[2].split(";")]
        elif token[1]:
            colour = palette[token[1]]
        elif token[4]:
            run = int(token[3] or 1)
            for bit in range(6):
                if ord(token[4]) - 63 >> bit & 1:
                    pixels[y + bit, x : x + run] = colour
            x += run
        else:
            x, y = 0, y + 6 * (token[0] == "-")
    return pixels


@pytest.mark.parametrize(
    ("way", "decode"), [("kitty", from_kitty), ("iterm", from_iterm), ("sixel", from_sixel)]
)
def test_a_graphic_decodes_to_the_card(deck, way, decode):
    picture = open_picture(deck.cards[0].path)
    drawn = np.asarray(decode(graphic(way, picture, 10, 8)), float)
    assert np.abs(drawn - np.asarray(picture.resize((100, 160)))).mean() < 8


def test_a_half_block_holds_two_pixels():
    picture = Image.new("RGB", (1, 2), "red")
    picture.putpixel((0, 1), (0, 0, 255))
    ((span,),) = (line.spans for line in half_blocks(picture, 1, 1))
    assert (span.style.color.name, span.style.bgcolor.name) == ("#ff0000", "#0000ff")


@pytest.mark.parametrize(
    ("environment", "way"),
    [
        ({"TERM": "xterm-kitty"}, "kitty"),
        ({"TERM": "xterm-256color", "LC_TERMINAL": "iTerm2"}, "iterm"),
        ({"TERM": "xterm-256color", "LC_TERMINAL": "iTerm2", "TMUX": "1"}, "blocks"),
        ({"TERM": "foot"}, "sixel"),
        ({}, "blocks"),
    ],
)
def test_the_way_suits_the_terminal(environment, way):
    assert best_way(environment) == way


@pytest.mark.parametrize("columns", [30, 80, 200])
def test_pictures_stand_beside_their_descriptions(deck, columns, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    screen = Screen(Names([]), deck, "blocks")
    screen.cards(deck.ids[:5])
    screen.look("5")
    shown = Text.from_ansi(capsys.readouterr().out).plain
    *lines, _ = shown.rstrip().splitlines()
    assert max(map(cell_len, lines)) <= columns
    *widths, enlarged = map(len, re.findall(r"(▀+) \[\d\]", shown))
    assert len(widths) == 5 and enlarged > max(widths)


def test_graphics_are_placed_over_their_blanks(deck, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    Screen(Names([]), deck, "iterm").cards(deck.ids[:2])
    shown = capsys.readouterr().out
    places = re.findall(r"\x1b7\x1b\[(\d+)A\x1b\[(\d+)G", shown)
    assert [column for _, column in places] == ["1", "41"]
    assert shown.partition("\x1b7")[0].count("\n") == int(places[0][0])


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_no_color_means_no_pictures(deck, no_colour, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setattr("halfsaid.cli.terminal.pictures.cell_size", lambda: (10, 20))
    monkeypatch.setenv("TERM", "screen-256color")
    monkeypatch.setenv("NO_COLOR", no_colour)
    Screen(Names([]), deck).cards(deck.ids[:1])
    assert ("▀" in capsys.readouterr().out) is not bool(no_colour)
