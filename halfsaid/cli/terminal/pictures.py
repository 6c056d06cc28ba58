"""Turns a picture into something that a terminal can show.

The "way" is a graphics protocol (kitty, iterm or sixel), or coloured half blocks, which show two
pixels in each character cell.
"""

import base64
import io
import re
import struct
import sys
from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageFilter
from rich.color import Color
from rich.style import Style
from rich.text import Text

# A cell's width and height in pixels, as Windows Terminal and the VT340 before it take them to be.
_USUAL_CELL = (10, 20)
_KITTY_CHUNK = 4096


def best_way(environment: Mapping[str, str]) -> str:
    """Choose a way by the terminal's name. Querying it would swallow what is typed ahead."""
    term, program = environment.get("TERM", ""), environment.get("TERM_PROGRAM", "")
    # Multiplexers inherit the outer terminal's variables, but do not pass its graphics on.
    if term.startswith(("tmux", "screen")) or {"TMUX", "STY", "ZELLIJ"} & environment.keys():
        return "blocks"
    if program == "vscode":
        return "blocks"
    if term in ("xterm-kitty", "xterm-ghostty") or program == "ghostty":
        return "kitty"
    if program in ("iTerm.app", "WezTerm", "mintty") or environment.get("LC_TERMINAL") == "iTerm2":
        return "iterm"
    return "sixel" if term.startswith(("foot", "mlterm", "contour")) else "blocks"


def cell_size() -> tuple[int, int]:
    """Return the width and height of a character cell, in pixels."""
    if sys.platform != "win32" and sys.stdout.isatty():
        import fcntl
        import termios

        size = fcntl.ioctl(sys.stdout, termios.TIOCGWINSZ, bytes(8))
        rows, columns, width, height = struct.unpack("4H", size)
        if 0 < columns <= width and 0 < rows <= height:
            return width // columns, height // rows
    return _USUAL_CELL


def half_blocks(picture: Image.Image, columns: int, rows: int) -> list[Text]:
    small = picture.resize((columns, 2 * rows), Image.Resampling.LANCZOS)
    # So few pixels blur into each other, so the picture is sharpened.
    pixels = np.asarray(small.filter(ImageFilter.UnsharpMask(1, 50, 0))).tolist()
    return [
        Text.assemble(
            *(
                ("▀", Style.from_color(Color.from_rgb(*above), Color.from_rgb(*below)))
                for above, below in zip(upper, lower, strict=True)
            )
        )
        for upper, lower in zip(pixels[::2], pixels[1::2], strict=True)
    ]


def graphic(way: str, picture: Image.Image, columns: int, rows: int) -> str:
    """Return the escape sequence that draws the picture over so many cells, from the cursor."""
    width, height = cell_size()
    picture = picture.resize((columns * width, rows * height), Image.Resampling.LANCZOS)
    if way == "sixel":
        return _sixel(picture)
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)
    data = base64.b64encode(file.getvalue()).decode("ascii")
    if way == "iterm":
        size = f"size={file.tell()};width={columns};height={rows}"
        return f"\x1b]1337;File=inline=1;{size};preserveAspectRatio=0:{data}\x07"
    # In kitty's protocol, a=T shows the picture, f=100 says PNG, C=1 keeps the cursor still, and
    # m=1 says that more chunks follow. q=2 stops the terminal's replies, which would arrive as
    # typing.
    first = f"a=T,f=100,C=1,c={columns},r={rows},"
    return "".join(
        f"\x1b_G{'' if at else first}q=2,m={int(at + _KITTY_CHUNK < len(data))};"
        f"{data[at : at + _KITTY_CHUNK]}\x1b\\"
        for at in range(0, len(data), _KITTY_CHUNK)
    )


def _sixel(picture: Image.Image) -> str:
    """Encode a picture as sixels: bands of six rows, each drawn once for every colour in it.

    A character is 63 plus six bits, one for each pixel of a column. "$" returns to the start of the
    band, and "-" begins the next.
    """
    indexed = picture.quantize(255)
    # Sixel colours are percentages.
    palette = np.reshape(indexed.getpalette() or [], (-1, 3)) * 100 // 255
    colours = "".join(f"#{at};2;{r};{g};{b}" for at, (r, g, b) in enumerate(palette.tolist()))
    pixels = np.asarray(indexed)
    bands = []
    for top in range(0, picture.height, 6):
        band = pixels[top : top + 6]
        bits = 1 << np.arange(len(band))
        passes = (
            f"#{colour}" + (bits @ (band == colour) + 63).astype(np.uint8).tobytes().decode("ascii")
            for colour in np.unique(band)
        )
        bands.append("$".join(passes))
    # A run of four or more of one character is written as "!", its length and the character.
    body = re.sub(r"([?-~])\1{3,}", lambda run: f"!{len(run[0])}{run[1]}", "-".join(bands))
    return f'\x1bP0;1q"1;1;{picture.width};{picture.height}{colours}{body}\x1b\\'
