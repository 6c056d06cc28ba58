import csv
import json
from dataclasses import replace
from statistics import mean

import pytest
from playwright.sync_api import sync_playwright

from halfsaid.agent.dixit.strategies import balanced
from halfsaid.arena.lab import Panel, Setup
from halfsaid.arena.lab.panel import in_common, panel_setup
from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import read_rounds
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.sentences import ENCODERS

MARKUP = '=1+1; "<img src=x>" & {{ 7*7 }}'


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def result(lab, folder):
    named = {name: name for name in ("literal", "balanced", "random")}
    return lab(named | {"<i>a_b</i>": lambda turn: (turn.hand[0], MARKUP)}, clues=400, out=folder)


def test_found_share_falls_from_literal_to_balanced_to_random(result):
    assert result["literal"]["found_share_interval"][0] > result["balanced"]["found_share"]
    assert result["balanced"]["found_share"] > result["random"]["found_share_interval"][1]


def test_self_judging_flatters(lab):
    # The gap is a point or two in a hundred, which a few hundred clues cannot tell from none.
    assert lab("band", clues=1500)["band"]["self_judged"]["gap_interval"][0] > 0


def test_the_panel_is_sharp_enough_to_find_a_cards_own_theme(lab):
    def own_theme(turn):
        return turn.hand[0], turn.rng.choice(turn.themes(turn.hand[0]))

    assert lab([own_theme], clues=200, players=5)["own_theme"]["found_share"] > 0.75


def test_every_strategy_holds_the_same_hands(result):
    hands = {tuple(trial.hand for trial in trials) for trials in result.trials.values()}
    assert len(hands) == 1
    assert len(set(*hands)) == 400


def test_the_summary_follows_from_clues_csv(result, folder):
    rounds, rows = read_rounds(folder / "clues.csv", result.deck), rows_of(folder / "clues.csv")
    assert rounds[-1].clue == MARKUP
    assert rows[-1]["clue"].startswith("'=")
    told = {}
    for row, each in zip(rows, rounds, strict=True):
        # The rounds reader leaves out a panel's votes.
        votes = list(map(int, row["votes"].split(";")))
        assert (sum(votes), each.votes) == (3, None)
        finders = votes[each.table.index(each.target)]
        assert (float(row["found_share"]), int(row["points"])) == (
            round(finders / 3, 4),
            3 * (finders in (1, 2)),
        )
        is_in_band = 0.4333 <= float(row["overall_found_share"]) <= 0.7
        assert row["on_target"] == str(int(is_in_band and row["suits"] == "1"))
        told.setdefault(row["strategy"], []).append(row)

    def mean_of(name, column):
        return mean(float(row[column]) for row in told[name])

    summary = json.loads((folder / "summary.json").read_bytes())
    assert [each["name"] for each in summary["strategies"]] == list(told)
    for each in summary["strategies"]:
        columns = ("on_target", "overall_found_share", "overall_points")
        assert [each["on_target"], each["found_share"], each["points"]] == pytest.approx(
            [mean_of(each["name"], column) for column in columns], abs=1e-4
        )
        assert each["points"] == pytest.approx(3 * (1 - each["none_rate"] - each["all_rate"]))
    gap = mean_of("literal", "on_target") - mean_of("balanced", "on_target")
    assert summary["differences"][0]["on_target"] == pytest.approx(gap)
    assert summary["ranking"] == sorted(told, key=lambda name: -mean_of(name, "on_target"))


def test_a_strategy_differs_from_itself_by_nothing(lab):
    [pair] = lab({"named": "balanced", "passed": balanced}).summary["differences"]
    assert (pair["found_share"], pair["points_p"]) == (0, 1)
    # Twenty hands that agree do not show that all would.
    assert pair["found_share_interval"] == pytest.approx([-0.168, 0.168], abs=0.001)


def test_results_depend_on_the_seed_and_not_on_the_company(lab, result):
    def told(run):
        return [trial._replace(seconds=0) for trial in run.trials["balanced"][:20]]

    assert told(lab("balanced")) == told(result) != told(lab("balanced", seed=1))


@pytest.mark.parametrize(
    ("options", "voters", "table"),
    [
        ({"players": 3, "lone_finder": True}, 2, 5),
        ({"players": 12, "mime_and_song": True}, 11, 12),
        ({"players": 8, "game": "team"}, 3, 5),
    ],
)
def test_other_tables(lab, options, voters, table):
    for trial in lab("balanced", **options).trials["balanced"]:
        assert (trial.panel.voters, len(trial.panel.table)) == (voters, table)
        split = 0 < trial.panel.finders < voters
        assert trial.panel.points == split * (4 if options.get("lone_finder") else 3)


def test_one_hand_has_no_intervals(lab, tmp_path):
    result = lab("balanced,random", clues=1, out=tmp_path)
    assert result["balanced"]["found_share_interval"] is None
    assert "None to" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_report_stands_alone_and_shows_text_as_text(result, folder, chromium):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, asked = browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((folder / "report.html").as_uri())
        text = page.inner_text("body")
        widths = page.eval_on_selector_all("img", "all => all.map(img => img.naturalWidth)")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert len([url for url in asked if not url.startswith("data:")]) == 1
    assert len(widths) == 6 * 4 and all(widths)
    found = f"{result['balanced']['found_share']:.1%}"
    for words in (MARKUP, "<i>a_b</i>", found, "shares the storyteller's encoder", "glosses"):
        assert words in text
    assert r"\textless{}i\textgreater{}a\_b" in (folder / "table.tex").read_text(encoding="utf-8")


def test_the_default_panel_looks_at_the_pictures_and_reads_more_notes():
    teller, deck = Setup(model="some/clip", encoder=ENCODERS["large"]), load_deck()
    panel = panel_setup(Panel(), replace(teller, memory="mine"))
    assert panel == Setup(model="some/clip", encoder="small", second_notes=True)
    assert panel_setup(Panel(), teller, is_english=False).encoder == ENCODERS["multilingual"]
    assert panel_setup(Panel(), Setup(model="notes", encoder=ENCODERS["small"])) == Setup(
        model="notes", encoder="large", second_notes=True
    )

    def grave(**changes):
        cards = tuple(replace(card, **changes) for card in deck)
        shared = in_common(teller, panel, replace(deck, cards=cards))
        return {"encoder", "notes", "model"} & shared.keys()

    assert grave() == set()
    assert grave(second_notes=None) == {"notes", "model"}
    assert grave(notes=None, second_notes=None) == {"model"}


@pytest.mark.parametrize(
    ("strategies", "options", "message"),
    [
        ("", {}, "at least one strategy"),
        ("balanced,balanced", {}, "Two of the strategies"),
        ("balancd", {}, "Choose from balanced"),
        ("absent.py:f", {}, "no strategy file"),
        ("generative", {}, "--llm-url"),
        ([7], {}, "not a strategy"),
        (balanced, {}, "as a list"),
        ("balanced", {"clues": 0}, "--clues"),
        ("balanced", {"players": 13}, "3 to 12"),
        ("balanced", {"game": "party", "players": 6}, "a card to find"),
        ("balanced", {"time_limit": float("nan")}, "--time-limit"),
        ("balanced", {"max_failures": -1}, "--max-failures"),
    ],
)
def test_bad_input(lab, strategies, options, message):
    with pytest.raises(HalfsaidError, match=message):
        lab(strategies, **options)


def test_other_work_is_not_overwritten(lab, result, folder, tmp_path):
    (tmp_path / "games.csv").touch()
    with pytest.raises(HalfsaidError, match="holds a tournament"):
        lab("balanced", out=tmp_path)
    with pytest.raises(HalfsaidError, match="is a file"):
        lab("balanced", out=tmp_path / "games.csv")
    with pytest.raises(HalfsaidError, match="also an input"):
        lab("balanced", out=folder, rounds=folder / "clues.csv")
