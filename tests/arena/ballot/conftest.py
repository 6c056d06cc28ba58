import functools
import json
import shutil

import pytest
from PIL import Image

from halfsaid.arena.lab import Panel, Setup, run_lab
from halfsaid.files.spreadsheets import write_spreadsheet

HOSTILE = '</script><img src=x onerror="alert(1)"> =1+1, "&amp;" 🌙'
STRATEGIES = {
    "telltale": lambda turn: (turn.hand[0], f"red {int(turn.hand[0][-2:]) * 4}"),
    "<b>shouty</b>": lambda turn: (turn.hand[1], HOSTILE),
    "mumbler": lambda turn: (turn.hand[2], "hmm"),
}


@pytest.fixture(scope="session")
def make_lab(tmp_path_factory):
    """Real runs, on cards whose redness is four times their number. `telltale` says it."""
    deck = tmp_path_factory.mktemp("ballot-deck")
    names = [f"secret-{number:02}" for number in range(60)]
    for number, name in enumerate(names):
        Image.new("RGB", (40, 60), (number * 4, 90, 90)).save(deck / f"{name}.png")
    notes = [(name, f"noted {name}", f"shade {name};tint") for name in names]
    write_spreadsheet(deck / "cards.csv", ("id", "description", "themes"), notes)

    @functools.cache
    def run(**rules):
        out = tmp_path_factory.mktemp("lab")
        setup, panel = (
            Setup(deck=deck, model="notes", encoder="spelling"),
            Panel(encoder="spelling"),
        )
        run_lab(STRATEGIES, clues=24, setup=setup, panel=panel, out=out, **rules)
        return out

    return run


@pytest.fixture
def copy_lab(make_lab, tmp_path):
    return lambda **rules: shutil.copytree(make_lab(**rules), tmp_path / "lab")


@pytest.fixture
def folder(copy_lab):
    return copy_lab()


@pytest.fixture
def counted(folder):
    return lambda: json.loads((folder / "summary.json").read_bytes())["ballot"]
