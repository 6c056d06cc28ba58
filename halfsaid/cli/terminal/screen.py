"""Prints a game in the terminal: lines of text, and cards' pictures beside their descriptions.

Wording is looked up by key in the "catalogue" of messages. Cards are laid out in rows of "tiles",
each a picture with its text. A picture is either coloured half blocks, which are text, or a
"graphic", which the terminal draws from an escape sequence.
"""

import os
import re
import sys
from collections.abc import Sequence
from itertools import zip_longest

from PIL import Image
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from halfsaid.cards.decks import Deck
from halfsaid.cards.descriptions import description_of
from halfsaid.cards.pictures import open_picture
from halfsaid.cli.terminal import pictures
from halfsaid.engine.rules import RuleSet
from halfsaid.errors import HalfsaidError
from halfsaid.files.text import UNPRINTABLE
from halfsaid.presenter.catalogue import Marked, marked, reader, say, worded
from halfsaid.presenter.families import term
from halfsaid.presenter.names import Names

# These sizes are in character cells, except `_LONGEST_SIDE`, which is in pixels.
_GAP = 2
_NARROWEST_TILE = 38
_MOST_ACROSS = 3
_LONGEST_SIDE = 1200
_TALLEST_BLOCKS = 40
_PLAINER = str.maketrans("“”’\xa0", '""\' ')


def one_line(text: object) -> str:
    """Words a message or an error, and makes any text safe to print."""
    return " ".join(UNPRINTABLE.sub(" ", worded(text)).split())


def stressed(pieces: Marked) -> Text:
    """Join the pieces of a message, which are plain and bold by turns."""
    safe = (re.sub(r"\s+", " ", UNPRINTABLE.sub(" ", piece)) for piece in pieces)
    return Text.assemble(*((piece, "bold" if at % 2 else "") for at, piece in enumerate(safe)))


def percent(share: object) -> str:
    """Format a share, or give "?" if it is not one: a user's bot may have noted anything."""
    if isinstance(share, int | float) and 0 <= share <= 1:
        return reader().conventions.percent(share)
    return "?"


def quoted(text: object) -> str:
    return say("quoted", text=one_line(text))


def scoreboard(kind: RuleSet) -> Table:
    """Start a table of scores, with its columns for the player or team and for the total."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    side = "player" if kind.teams == "none" else "team"
    table.add_column(say(f"terminal.column.{side}"), overflow="fold")
    table.add_column(term(kind, "total"), justify="right", style="bold")
    return table


def slip(key: str, **values: object) -> HalfsaidError:
    """Make the error for a wrong answer. Raised at a question, it is shown before asking again."""
    return HalfsaidError(say(f"terminal.slip.{key}", **values))


class Screen:
    def __init__(self, names: Names, deck: Deck | None = None, way: str = "auto") -> None:
        """`way` is how to draw pictures, as `--pictures` names it."""
        self.names = names._replace(by_seat=tuple(map(one_line, names.by_seat)))
        self._deck = deck
        self._shown: Sequence[str] = ()
        self._captions: Sequence[Text] = ()
        self.console = console = Console(markup=False, emoji=False, highlight=False)
        if way == "auto":
            able = sys.stdout.isatty() and console.color_system and not console.no_color
            able = able and console.encoding.startswith("utf") and not console.legacy_windows
            way = pictures.best_way(os.environ) if able else "none"
        # tmux takes any colour and shows the nearest, whatever its TERM says.
        if way == "blocks" and ("TMUX" in os.environ or not console.color_system):
            self.console = Console(
                markup=False, emoji=False, highlight=False, color_system="truecolor"
            )
        self._way = way

    def say(self, *parts: str | tuple[str, str] | Text, style: str = "") -> None:
        said = (worded(part) if isinstance(part, str) else part for part in parts)
        text = Text.assemble(*said, style=style)
        if not self.console.encoding.startswith("utf"):
            text.plain = text.plain.translate(_PLAINER)
        self.console.print(text)

    def tell(self, key: str, style: str = "", **values: object) -> None:
        """Print the message with this key in the catalogue's `terminal` section."""
        self.say(stressed(marked(f"terminal.{key}", **values)), style=style)

    def heading(self, title: str) -> None:
        self.console.print()
        self.console.rule(Text(title, "bold"), style="magenta")

    def cards(
        self, cards: Sequence[str], captions: Sequence[Text] = (), *, small: bool = False
    ) -> None:
        """Show the cards, numbered from 1, each with its caption above its description."""
        self._shown, self._captions = cards, captions
        texts = [
            self._label(number, card, caption)
            for number, (card, caption) in enumerate(zip_longest(cards, captions), 1)
        ]
        if self._way == "none" or not self._deck:
            for text in texts:
                first, *rest = text.wrap(self.console, self.console.width - 4)
                for line in (first, *(Text("    ") + line for line in rest)):
                    line.rstrip()
                    self.console.print(line)
            return
        across = min(max(self.console.width // (_NARROWEST_TILE + _GAP), 1), _MOST_ACROSS)
        width = self.console.width // across - _GAP
        # A picture takes a third of its tile, or just over half.
        columns = min(width // 3, 16) if small else min(width * 11 // 20, 36)
        for start in range(0, len(cards), across):
            some = slice(start, start + across)
            self._row(cards[some], texts[some], width, columns)

    def cards_again(self, _: str) -> None:
        if not self._shown:
            raise slip("no_cards")
        self.cards(self._shown, self._captions)

    def look(self, number: str) -> None:
        """Enlarge one of the cards that were shown last."""
        if number not in map(str, range(1, len(self._shown) + 1)):
            raise slip("look" if self._shown else "no_cards", count=len(self._shown))
        card = self._shown[int(number) - 1]
        text = self._label(int(number), card, None)
        if self._way == "none":
            self.say(text)
        else:
            width = self.console.width - _GAP
            self._row([card], [text], width, width * 7 // 10)
        if self._deck and card in self._deck:
            self.console.print(one_line(self._deck[card].path), style="dim", soft_wrap=True)

    def _label(self, number: int, card: str, caption: Text | None) -> Text:
        words = ""
        if self._deck and card in self._deck:
            notes = self._deck[card].notes
            words = description_of(self._deck[card]) or ", ".join(notes.themes if notes else ())
        text = Text.assemble((f"[{number}]", "bold cyan"), " ")
        if caption:
            text += caption + "\n"
        return text.append(one_line(words or card), "dim" if caption else "")

    def _picture(self, card: str) -> Image.Image | None:
        if not (self._deck and card in self._deck):
            return None
        try:
            return open_picture(self._deck[card].path, _LONGEST_SIDE)
        except HalfsaidError as error:
            self.say(one_line(error), style="yellow")
            return None

    def _cells(self, picture: Image.Image, most_columns: int) -> tuple[int, int]:
        """Return the columns and rows of cells in which the picture keeps its shape."""
        across, down = pictures.cell_size()
        rows_a_column = picture.height / picture.width * across / down
        # A graphic is drawn from its top, which must be in the window. Blocks can scroll.
        tallest = max(self.console.height - 4, _TALLEST_BLOCKS if self._way == "blocks" else 1)
        rows = max(1, min(round(most_columns * rows_a_column), most_columns, tallest))
        return max(1, min(round(rows / rows_a_column), most_columns)), rows

    def _row(
        self, cards: Sequence[str], texts: Sequence[Text], width: int, most_columns: int
    ) -> None:
        """Print tiles side by side, each `width` wide, with a picture on the left of its text."""
        tiles, graphics = [], []
        for place, (card, text) in enumerate(zip(cards, texts, strict=True)):
            left: list[Text] = []
            columns = rows = 0
            if picture := self._picture(card):
                columns, rows = self._cells(picture, most_columns)
                if self._way == "blocks":
                    left = pictures.half_blocks(picture, columns, rows)
                else:
                    left = [Text(" " * columns)] * rows
                    drawn = pictures.graphic(self._way, picture, columns, rows)
                    graphics.append((place * (width + _GAP), rows, drawn))
            right = text.wrap(self.console, max(width - columns - 1, 1), overflow="fold")
            tiles.append(
                [
                    (pixels or Text(" " * columns)) + " " + (words or "")
                    for pixels, words in zip_longest(left, right)
                ]
            )
        lines = [_joined(parts, width + _GAP) for parts in zip_longest(*tiles)]
        # The graphics go over the blanks just printed, before any more text scrolls them away.
        height = max((rows for _, rows, _ in graphics), default=0)
        for number, line in enumerate(lines, 1):
            self.console.print(line, no_wrap=True, crop=True)
            if number == height:
                for column, _, drawn in graphics:
                    # Save the cursor, go up and across, draw, and restore the cursor.
                    self.console.file.write(f"\x1b7\x1b[{height}A\x1b[{column + 1}G{drawn}\x1b8")
        self.console.print()


def _joined(parts: Sequence[Text | None], width: int) -> Text:
    line = Text()
    for place, part in enumerate(parts):
        if part:
            line.pad_right(place * width - line.cell_len)
            line += part
    return line
