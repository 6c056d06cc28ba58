from xml.etree import ElementTree

from halfsaid.arena.report import render_with_plots
from halfsaid.arena.report.latex import tabular


def test_a_plots_file_has_room_for_whole_names_that_the_page_shortens(tmp_path):
    names = [f"runs/R&D/lr=0.00{digit}/checkpoints/best.py:policy" for digit in (1, 2)]
    rates = ("found_share", "none_rate", "split_rate", "all_rate", "panel_share", "correlation")
    figures = dict.fromkeys(rates, 0.5) | {"clues": 1, "votes": 1, "good_share": None}
    empty = {name: [] for name in ("raters", "cautions", "differences")}
    counts = {"votes": 2, "voters": 3, "ruled_out": 1, "chance": 0.3}
    rows = [{"name": name, **figures} for name in names]
    render_with_plots(tmp_path, "ballot_section.html", strategies=rows, **empty, **counts)
    plot = ElementTree.parse(tmp_path / "plots" / "people-found-share.svg").getroot()
    labels = [each for each in plot.iterfind("{*}text") if each.get("x") == "188"]
    assert [each.text for each in labels] == names
    assert 188 - float(plot.get("viewBox").split()[0]) > 8 * len(names[0])


def test_a_greek_letter_in_a_name_is_one_that_pdflatex_takes():
    assert r"$\lambda$=5\%" in tabular({}, [{"name": "λ=5%"}], [])
