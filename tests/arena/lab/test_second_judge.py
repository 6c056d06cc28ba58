import shutil
from xml.etree import ElementTree

import pytest

from halfsaid.arena.lab import Final, Panel, Setup, run_lab
from halfsaid.arena.lab.summary import LabSummary
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import write_spreadsheet
from tests.tiny_clip import CARD_OF

SPELLING = {"setup": Setup(model="notes", encoder="spelling"), "panel": Panel(encoder="spelling")}


def test_the_second_judge_sees_the_pictures_and_not_the_storytellers_notes(
    tiny_clip, bare_deck, tmp_path
):
    deck, shown = shutil.copytree(bare_deck, tmp_path / "deck"), {c: n for n, c in CARD_OF.items()}
    # Each card's notes hold the name of another's picture.
    noted = dict(zip(shown, [*shown.values()][::-1], strict=True))
    write_spreadsheet(deck / "cards.csv", ("card", "description"), noted.items())
    result = run_lab(
        {
            "looks": lambda turn: (turn.hand[0], shown[turn.hand[0]]),
            "quotes": lambda turn: (turn.hand[0], noted[turn.hand[0]]),
        },
        clues=20,
        players=3,
        setup=Setup(deck=deck, model="notes", encoder="spelling"),
        panel=Panel(encoder="spelling"),
        final=Final(model=str(tiny_clip)),
    )
    looks, quotes = (result[name]["second_judge"] for name in ("looks", "quotes"))
    assert looks["found_share"] > quotes["found_share"] + 0.2
    assert quotes["found_share_gap"] > 0.2 and looks["found_share_gap"] < 0


def test_it_changes_none_of_the_panels_figures_and_reaches_every_file(tmp_path, typed):
    options = {"clues": 10, "out": tmp_path, **SPELLING}
    final = run_lab("literal,empty", final=Final(model="notes", encoder="spelling"), **options)
    typed(final.summary, LabSummary)
    assert "The sentence encoder." in final.summary["second_judge"]["shares"]
    assert "second_on_target" in (tmp_path / "clues.csv").read_text("utf-8")
    assert "The second judge: second notes" in (tmp_path / "table.tex").read_text("utf-8")
    plots = {path.stem: path.read_text("utf-8") for path in (tmp_path / "plots").iterdir()}
    assert {"on-target", "second-judge-on-target", "calibration-2"} <= plots.keys()
    for drawing in plots.values():
        assert ElementTree.fromstring(drawing).tag.endswith("svg") and "var(" not in drawing

    usual = run_lab("literal", **options)
    assert usual["literal"]["second_judge"] is None
    assert usual["literal"]["found_share"] == final["literal"]["found_share"]
    left = {path.stem for path in (tmp_path / "plots").iterdir()}
    assert plots.keys() - left == {"second-judge-on-target", "calibration-2"}


def test_a_second_judge_that_would_be_the_panel_is_refused(bare_deck):
    with pytest.raises(HalfsaidError, match="another --final-model"):
        run_lab("literal", players=3, setup=Setup(deck=bare_deck), final=True)
