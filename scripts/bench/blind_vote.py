"""A blind vote on the bots' clues, with people's beside them.

`draw FOLDER` writes sheets of rounds to FOLDER/sheets. Give those, and nothing else, to a vision
model or a person who has not read the notes. For each round the voter writes a row of a table
headed `round,vote,sense`: the letter of the card that they take for the storyteller's, and the
letters of all the cards for which the clue would make sense. `mark FOLDER VOTES...` scores it.
"""

import argparse
import itertools
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from bot_rounds import as_round, reveals
from figures import DATA, base_decks, show
from PIL import Image, ImageDraw

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import clue_key
from halfsaid.cards.deck_locations import built_in_decks
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.cards.rounds import Round, read_rounds
from halfsaid.cards.writing.contact_sheet import font_of_size
from halfsaid.engine import Rules
from halfsaid.files.spreadsheets import read_spreadsheet, write_spreadsheet
from halfsaid.languages import ENGLISH, shipped

_PLAYERS = 5
# A voter cannot choose their own card, so one decoy is left out.
_LETTERS = "ABCD"
_LONGEST_CLUE = 59
_CARD_SIZE, _GAP, _LINE = (190, 285), 4, 28
_PANEL_SIZE = (len(_LETTERS) * (_CARD_SIZE[0] + _GAP) + 20, _CARD_SIZE[1] + 2 * _LINE)
_ACROSS, _DOWN = 2, 3
_KEY_COLUMNS = ("round", "teller", "answer")
_FONT = font_of_size(21)


class Question(NamedTuple):
    teller: str
    clue: str
    pictures: list[Path]
    answer: str


def questions(
    teller: str, rounds: Iterable[Round], deck: Deck, rng: random.Random
) -> Iterator[Question]:
    """No clue comes twice, since the voter would learn from its first table."""
    asked = set()
    for clue, table, target, *_ in rounds:
        if len(table) != _PLAYERS or len(clue) > _LONGEST_CLUE or clue_key(clue) in asked:
            continue
        assert target
        asked.add(clue_key(clue))
        shown = [card for card in table if card != target]
        shown[rng.randrange(len(shown))] = target
        rng.shuffle(shown)
        pictures = [deck[card].path for card in shown]
        yield Question(teller, clue, pictures, _LETTERS[shown.index(target)])


def _panel(number: int, question: Question) -> Image.Image:
    panel = Image.new("RGB", _PANEL_SIZE, "white")
    pen, (width, height) = ImageDraw.Draw(panel), _CARD_SIZE
    pen.text((0, 0), f"{number}. {question.clue}", "black", _FONT)
    for place, (letter, path) in enumerate(zip(_LETTERS, question.pictures, strict=True)):
        left = place * (width + _GAP)
        with Image.open(path) as picture:
            panel.paste(picture.resize(_CARD_SIZE), (left, _LINE))
        pen.text((left + width // 2, _LINE + height), letter, "red", _FONT, anchor="ma")
    return panel


def write_sheets(folder: Path, asked: list[Question]) -> None:
    (folder / "sheets").mkdir(parents=True)
    width, height = _PANEL_SIZE
    corners = [(x * width, y * height) for y in range(_DOWN) for x in range(_ACROSS)]
    for sheet_number, first in enumerate(range(0, len(asked), len(corners)), 1):
        sheet = Image.new("RGB", (_ACROSS * width, _DOWN * height), "white")
        for corner, (at, question) in zip(corners, enumerate(asked[first:], first), strict=False):
            sheet.paste(_panel(at + 1, question), corner)
        sheet.save(folder / "sheets" / f"{sheet_number:03}.png", compress_level=1)
    rows = [(number, each.teller, each.answer) for number, each in enumerate(asked, 1)]
    write_spreadsheet(folder / "key.csv", _KEY_COLUMNS, rows)


def _storytellers(scratch: Path) -> dict[str, Setup]:
    setups = {"pixels": Setup(deck=base_decks(scratch)[0]), "both": Setup(deck=[*built_in_decks()])}
    setups |= {name: Setup(deck=name) for name in built_in_decks()}
    return setups | {code: Setup(language=code) for code in shipped("clues") if code != ENGLISH}


def draw(folder: Path, count: int, seed: int, wanted: list[str] | None) -> None:
    rng, rules, base = random.Random(seed), Rules("dixit", _PLAYERS), load_deck(DATA / "dixit-base")
    peoples = read_rounds(DATA / "rounds-check.csv", base)
    sources = [questions("people", rng.sample(peoples, len(peoples)), base, rng)]
    with tempfile.TemporaryDirectory() as scratch:
        setups = _storytellers(Path(scratch))
        for name in wanted or setups:
            kit = DixitKit(setups[name])
            rounds = map(as_round, reveals(kit, rules, seed))
            # The copies of the base game's pictures go with the scratch folder.
            sources.append(questions(name, rounds, base if name == "pixels" else kit.deck, rng))
        asked = [each for source in sources for each in itertools.islice(source, count)]
    rng.shuffle(asked)
    write_sheets(folder, asked)


def mark(folder: Path, votes: list[Path]) -> None:
    key = {row["round"]: row for row in read_spreadsheet(folder / "key.csv", _KEY_COLUMNS)}
    by_teller = defaultdict(list)
    for path in votes:
        for row in read_spreadsheet(path, ("round", "vote", "sense")):
            answer, sense = key[row["round"]]["answer"], row["sense"]
            marks = row["vote"] == answer, answer in sense, answer == sense
            by_teller[key[row["round"]]["teller"]].append(marks)
    for teller, rows in sorted(by_teller.items()):
        shares = ", ".join(f"{fmean(column):.2f}" for column in zip(*rows, strict=True))
        show(f"{teller} ({len(rows)}): found, sense, for it alone", shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("draw", "mark"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("votes", type=Path, nargs="*")
    parser.add_argument("--rounds", type=int, default=192, help="For each kind of storyteller.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tellers", nargs="+", help="Of pixels, both, a deck or a language.")
    given = parser.parse_args()
    if given.step == "draw":
        draw(given.folder, given.rounds, given.seed, given.tellers)
    else:
        mark(given.folder, given.votes)


if __name__ == "__main__":
    main()
