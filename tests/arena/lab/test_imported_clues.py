from pathlib import Path

import pytest

from halfsaid.arena.lab import Panel, Setup, export_hands
from halfsaid.arena.lab.human_baseline import read_played
from halfsaid.cards.decks import load_deck
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import read_spreadsheet, write_spreadsheet
from halfsaid.progress import SILENT

DECK = load_deck()
COLUMNS = ("deal", "hand", "card", "clue")


@pytest.fixture
def lab(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *named, **options: lab(
        *named,
        setup=Setup(model="notes", encoder="spelling"),
        panel=Panel(encoder="spelling"),
        **options,
    )


def themed(count):
    return [(card.id, card.notes.themes[0]) for card in DECK.cards[:count]]


@pytest.fixture
def answers(tmp_path):
    """The exported hands, each answered with its last card."""
    export_hands(tmp_path / "hands.csv", clues=20, players=5, seed=3)
    rows = read_spreadsheet(tmp_path / "hands.csv", (*COLUMNS, "pictures"))
    assert rows[0].items("pictures") == [str(DECK[card].path) for card in rows[0].items("hand")]
    lasts = [DECK[row.items("hand")[-1]] for row in rows]
    return [
        [row["deal"], row["hand"], card.id, card.notes.themes[0]]
        for row, card in zip(rows, lasts, strict=True)
    ]


def test_answered_hands_meet_the_tables_that_a_live_strategy_does(lab, answers, tmp_path):
    def live(turn):
        return turn.hand[-1], turn.deck[turn.hand[-1]].notes.themes[0]

    write_spreadsheet(tmp_path / "model.csv", COLUMNS, answers[::-1])
    result = lab(["model.csv", live], players=5, seed=3)
    tabled, played = (
        [(t.deal, t.hand, t.card, t.clue, t.overall) for t in result.trials[name]]
        for name in ("model.csv", "live")
    )
    assert tabled == played
    assert not result.remarks
    assert "100% of its clues quote" in " ".join(result["model.csv"]["advantages"])
    with pytest.raises(HalfsaidError, match=r"row 2: this is not the hand of deal 20.*--seed"):
        lab("model.csv", players=5)
    with pytest.raises(HalfsaidError, match="more than unanswered hands"):
        export_hands("model.csv")
    with pytest.raises(HalfsaidError, match="written as CSV"):
        export_hands("hands.xlsx")


def test_a_bad_answer_is_a_failure_that_names_its_row(lab, answers, tmp_path):
    answers[0][3] = ""
    answers[1][2] = next(card for card in DECK.ids if card not in answers[1][1].split(";"))
    write_spreadsheet(tmp_path / "model.csv", COLUMNS, answers)
    result = lab("model.csv,empty", clues=15, players=5, seed=3)
    said = [str(failure) for failure in result.failures["model.csv"].values()]
    assert len(said) == 2 and "row 2" in said[0] and "not in the hand of deal 2" in said[1]
    assert result["model.csv"]["clues"] == result["empty"]["clues"] == 13
    assert "5 of its 20 rows were not told" in result.remarks[0]


def test_every_row_is_told_or_counted(lab, tmp_path):
    for rows in (8, 20, 30):
        write_spreadsheet(tmp_path / f"{rows}.csv", ("Card", "Clue"), themed(rows))
    both = [(*row, name) for name in ("a", "people") for row in themed(20)]
    write_spreadsheet(tmp_path / "two.csv", ("card", "clue", "strategy"), both)
    result = lab("8.csv,20.csv,30.csv,two.csv")
    assert list(result.trials)[3:] == ["two.csv:a", "two.csv:people"]
    for rows, trials in zip((8, 20, 30, 20, 20), result.trials.values(), strict=True):
        told = {(trial.card, trial.clue) for trial in trials}
        assert told <= set(themed(rows)) and len(told) == min(rows, 20)
        assert all(trial.card in trial.hand for trial in trials)
    few, many = (remark for remark in result.remarks if "rows" in remark)
    assert few.startswith("8.csv: its rows were told again, to fill 20 hands from 8")
    assert many.startswith("30.csv: 10 of its 30 rows were not told")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("card,clue\n", "has no clues"),
        ("card,words\nwolf-stairs,hope\n", "clue"),
        ("card,clue\nwolf-stairs,hope\nwolf,hope\n", "row 3: the deck has no card 'wolf'"),
        ("card,clue\nwolf-stairs,hope\nwolf-stairs,\n", "row 3"),
        ("deal,card,clue\n1,wolf-stairs,hope\n1,wolf-stairs,fear\n", "answered twice"),
        ("deal,card,clue\n0,wolf-stairs,hope\n", "a whole number from 1"),
    ],
)
def test_bad_tables(lab, write, content, message):
    with pytest.raises(HalfsaidError, match=message):
        lab([write(content)])


@pytest.mark.parametrize(
    ("teller", "name"), [("", "made.csv"), ("bot", "bot"), ("person", "people")]
)
def test_only_peoples_clues_are_called_people(tmp_path, teller, name):
    rows = [(clue, f"{card};{DECK.ids[-1]}", card, teller) for card, clue in themed(5)]
    write_spreadsheet(tmp_path / "made.csv", ("clue", "table", "target", "teller"), rows)
    played = read_played(tmp_path / "made.csv", DECK, SILENT)
    assert [Path(each.teller).name for each in played] == [name] * 5


def test_the_command_from_hands_to_a_guessers_verdict(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ["--clues", 6, "--model", "notes", "--encoder", "spelling"]
    assert command("lab", "--export-hands", "hands.csv", *options)[:2] == (0, "")
    firsts = [
        (r["deal"], r.items("hand")[0]) for r in read_spreadsheet(tmp_path / "hands.csv", COLUMNS)
    ]
    write_spreadsheet(tmp_path / "ids.csv", ("deal", "card", "clue"), [(*r, r[1]) for r in firsts])
    (tmp_path / "mine.py").write_text(
        "def by_id(clue, table, deck): return [card == clue for card in table]", "utf-8"
    )
    options += ["--panel", "mine.py:by_id", "--panel-encoder", "spelling", "--baseline", "empty"]
    code, out, _ = command("lab", "--strategies", "ids.csv,empty", *options)
    assert code == 0
    assert "mine.py:by_id for votes" in out and "ids.csv less empty" in out
    rows = read_spreadsheet(tmp_path / "lab" / "clues.csv", ("strategy", "overall_found_share"))
    assert {r["overall_found_share"] for r in rows if r["strategy"] == "ids.csv"} == {"1.0"}


def test_a_few_good_rows_are_little_evidence_and_are_not_ranked(lab):
    good = [trial for trial in lab("balanced", clues=40).trials["balanced"] if trial.on_target]
    for name, count in (("five.csv", 5), ("one.csv", 1)):
        write_spreadsheet(Path(name), ("card", "clue"), [(t.card, t.clue) for t in good[:count]])
    write_spreadsheet(Path("all.csv"), ("card", "clue"), themed(len(DECK)))
    result = lab("five.csv,one.csv,all.csv,balanced", clues=100, seed=1, out="out")
    assert result["five.csv"]["on_target"] > 0.7 and result["five.csv"]["different_clues"] == 5
    assert result["five.csv"]["on_target_interval"][0] < 0.6
    assert result["one.csv"]["found_share_interval"] is None
    summary = result.summary
    assert summary["unranked"] == ["five.csv", "one.csv"]
    assert sorted(summary["ranking"]) == ["all.csv", "balanced"]
    tested = [pair["first"] for pair in summary["differences"] if pair["on_target_p"] is not None]
    assert tested == ["all.csv"]
    report = Path("out/report.html").read_text("utf-8")
    assert "held the same cards" not in report
    assert "five.csv is not ranked" in report and "five.csv is not ranked" in Path(
        "out/table.tex"
    ).read_text("utf-8")


def test_picking_which_hands_to_answer_is_not_ranked_either(lab, answers):
    write_spreadsheet(Path("every.csv"), COLUMNS, answers)
    write_spreadsheet(Path("some.csv"), COLUMNS, answers[::2])
    assert lab("every.csv,some.csv", players=5, seed=3).summary["unranked"] == ["some.csv"]
    lab("every.csv,balanced", players=5, seed=3, out="out")
    assert "Every strategy held the same cards" in Path("out/report.html").read_text("utf-8")
