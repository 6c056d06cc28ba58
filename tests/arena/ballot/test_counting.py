import json
import shutil
from pathlib import Path

import pytest

from halfsaid.arena.ballot.figures import BallotFigures
from halfsaid.arena.ballot.key import read_key
from halfsaid.arena.ballot.lab_folder import read_lab
from halfsaid.arena.lab import Panel, Setup, run_lab
from halfsaid.files.spreadsheets import read_spreadsheet, write_spreadsheet


def decoy(clue):
    return next(card for card in clue.table if card != clue.target)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def table(folder, tmp_path):
    """Of ten raters, nine find `telltale`'s card and five find `mumbler`'s."""
    finders = {"telltale": 9, "mumbler": 5}
    rows = [
        (f"<i>{rater}", clue.strategy, clue.deal, clue.target if found else decoy(clue))
        for clue in read_lab(folder).clues.values()
        for rater in range(10 * (clue.strategy in finders))
        for found in [(rater + clue.deal) % 10 < finders[clue.strategy]]
    ]
    write_spreadsheet(
        path := tmp_path / "votes.csv", ("Rater ID", "strategy", "deal", "vote"), rows
    )
    return path


def test_a_table_of_votes_reaches_the_summary_and_the_report(
    command, folder, table, counted, typed
):
    before = contents(folder)
    code, out, err = command("ballot", "import", folder, table)
    assert code == 0 and "10 raters cast 480 votes" in out and "Added 480 votes" in err
    typed(figures := counted(), BallotFigures)
    fields = ("found_share", "none_rate", "split_rate", "all_rate")
    assert {each["name"]: [each[field] for field in fields] for each in figures["strategies"]} == {
        "telltale": pytest.approx([0.9, 0, 0.3, 0.7]),
        "mumbler": pytest.approx([0.5, 1 / 12, 5 / 6, 1 / 12]),
    }
    (pair,) = figures["differences"]
    low, high = pair["found_share_interval"]
    assert pair["found_share"] == pytest.approx(0.4 if pair["first"] == "telltale" else -0.4)
    assert low < pair["found_share"] < high and low * high > 0 and pair["found_share_p"] < 0.001
    assert figures["chance"] == pytest.approx(1 / 3) and figures["cautions"] == []
    after = contents(folder)
    assert json.loads(after["summary.json"]) == json.loads(before["summary.json"]) | {
        "ballot": figures
    }
    report = after["report.html"].decode()
    assert "Judged by people" in report and "83.3%" in report and "&lt;i&gt;9" in report
    assert report.endswith(before["report.html"].decode().partition("<main>")[2])

    assert "Added 0 votes" in command("ballot", "import", folder, table)[2]
    assert contents(folder) == after


def test_control_characters_are_stored_spelt_out_and_count_once(command, folder, write, counted):
    clue = read_lab(folder).clues["telltale", 1]
    votes = write(f"rater,strategy,deal,vote,seconds\n\x1b[2JZoë,telltale,1,{clue.target},NA\n")
    for _ in range(2):
        assert command("ballot", "import", folder, votes)[0] == 0
    assert [each["rater"] for each in counted()["raters"]] == ["\\x1b[2JZoë"]
    assert not any(b"\x1b" in content for content in contents(folder).values())


@pytest.mark.parametrize("seconds", ["12 s", "0:12", "-3", "nan"])
def test_seconds_that_cannot_be_read_are_named(command, folder, write, seconds):
    clue = read_lab(folder).clues["telltale", 1]
    votes = write(f"rater,strategy,deal,vote,seconds\nr,telltale,1,{clue.target},{seconds}\n")
    code, _, err = command("ballot", "import", folder, votes)
    assert code == 1 and f"row 2: 'seconds' is a number such as 4.5, not '{seconds}'" in err


def test_a_rater_is_dropped_by_editing_the_stored_votes(command, folder, table, counted):
    command("ballot", "import", folder, table)
    lines = (stored := folder / "ballot-votes.csv").read_text("utf-8").splitlines(keepends=True)
    stored.write_text("".join(line for line in lines if not line.startswith("<i>3,")), "utf-8")
    (folder / "report.html").unlink()
    assert command("ballot", "import", folder)[0] == 0
    assert (len(counted()["raters"]), counted()["votes"]) == (9, 432)
    assert "9 raters cast" in (folder / "report.html").read_text("utf-8")


def test_one_rater_gets_rates_for_a_table_and_no_intervals(command, folder, write, counted):
    columns = ("clue", "table", "target", "strategy", "deal")
    rows = [
        ("me", row["clue"], row["table"], row["target"] if int(row["deal"]) % 2 else "")
        if row["strategy"] == "<b>shouty</b>"
        else ("me", row["clue"], row["table"], "")
        for row in read_spreadsheet(folder / "clues.csv", columns)
    ]
    write_spreadsheet(path := write(""), ("rater", "clue", "table", "vote"), rows)
    code, out, err = command("ballot", "import", folder, path)
    assert code == 0 and "60 of the rows have no vote" in err and "takes two raters" in out
    assert "12 of the 12 clues have fewer votes than a table's 3" in out
    (only,) = counted()["strategies"]
    assert (only["name"], only["found_share"]) == ("<b>shouty</b>", 1)
    assert only["found_share_interval"] is only["split_rate_interval"] is None
    assert "<b>shouty" not in (folder / "report.html").read_text("utf-8")
    assert command("ballot", "import", folder)[0] == 0


def test_bad_votes_are_named_and_change_nothing(command, folder, table, write):
    command("ballot", "write", folder, "--raters", 1, "--clues", 2)
    command("ballot", "import", folder, table)
    ((ballot, (asked, _)),) = read_key(lab := read_lab(folder)).items()
    clue, own = lab.clues["telltale", 1], asked.cards.index(asked.own[0]) + 1
    by_deal, saved = "rater,strategy,deal,vote,own\n", "rater,ballot,question,picture\n"
    good = write(f"{by_deal}new,telltale,1,{clue.target},", "good.csv")
    before = contents(folder)
    for text, message in {
        f"{by_deal}a,telltale,1,secret-99,": "row 2: 'secret-99' is not on this clue's table",
        f"{by_deal}a,telltale,99,{clue.target},": "no clue with strategy 'telltale' and deal '99'",
        f"{by_deal}a,telltale,1.000,{clue.target},": "'deal' is a whole number",
        f"{by_deal},telltale,1,{clue.target},": "the rater is empty",
        f"{by_deal}a,telltale,1,{decoy(clue)},{decoy(clue)}": "ruled out",
        f"{by_deal}a,telltale,1,{decoy(clue)},{clue.target}": "only decoys",
        f'{by_deal}a,telltale,1,"{clue.target};{decoy(clue)}",': "one card, not 2",
        f"{by_deal}<i>0,telltale,1,{decoy(clue)},": "voted otherwise on this clue in row",
        f"rater,clue,vote\na,hmm,{clue.target}": "24 clues with clue 'hmm'",
        f"rater,vote\na,{clue.target}": "nothing says which clue",
        f"strategy,deal,vote\ntelltale,1,{clue.target}": "rater",
        by_deal: "has no votes",
        f"{saved}a,rater-001-zzzzzzzz,1,1": "It may be another lab's.",
        f"{saved}a,{ballot},0,1": "'question' is from 1 to 2, not 0",
        f"{saved}a,{ballot},1,5": "'picture' is from 1 to 4, not 5",
        f"{saved}a,{ballot},1,{own}": "ruled out",
    }.items():
        code, _, err = command("ballot", "import", folder, good, write(text))
        assert code == 1 and message in err, err
    page = folder / "ballots" / f"{ballot}.html"
    assert "Save button" in command("ballot", "import", folder, page)[2]
    assert "no file of votes" in command("ballot", "import", folder, page.parent)[2]
    assert contents(folder) == before


def test_answers_are_never_counted_against_other_clues(command, folder, table):
    command("ballot", "write", folder, "--raters", 3, "--clues", 3)
    (clues := folder / "clues.csv").write_bytes(clues.read_bytes().replace(b"hmm", b"erm"))
    assert "has changed since the ballots" in command("ballot", "import", folder, table)[2]
    (folder / "ballot-key.json").write_text('{"format": 2, "ballots": {}}', "utf-8")
    assert "newer Halfsaid" in command("ballot", "import", folder, table)[2]


def test_the_first_format_of_the_key_still_opens(command, tmp_path):
    """The lab's own files there are of their first format too."""
    folder = shutil.copytree(Path(__file__).parents[2] / "fixtures" / "ballot-1", tmp_path / "lab")
    assert command("ballot", "import", folder, folder / "returned")[0] == 0
    figures = json.loads((folder / "summary.json").read_bytes())["ballot"]
    assert {each["name"]: each["found_share"] for each in figures["strategies"]} == {
        "literal": 1,
        "random": 0,
    }
    assert figures["votes"] == 4


def test_the_lab_does_not_write_over_clues_that_are_being_judged(command, folder):
    command("ballot", "write", folder, "--raters", 1, "--clues", 1)
    before = contents(folder)
    code, _, err = command("lab", "--out", folder)
    assert code == 1 and "holds ballot-key.json" in err and contents(folder) == before


@pytest.mark.parametrize(
    ("rules", "split", "chance"),
    [({}, 5 / 6, 1 / 3), ({"players": 3}, 5 / 9, 1 / 3), ({"game": "team"}, 5 / 9, 1 / 4)],
)
def test_counts_of_votes_given_to_the_lab_are_converted_too(copy_lab, write, rules, split, chance):
    """Five of ten people found each card."""
    lab, columns = read_lab(copy_lab(**rules)), ("clue", "table", "target", "strategy", "hand")
    rows = []
    for row in read_spreadsheet(lab.path / "clues.csv", columns)[:4]:
        table = sorted(row.items("table"), key=row["target"].__ne__)
        votes = ";".join("55000"[: len(table)])
        rows.append((row["clue"], ";".join(table), row["target"], "mine", row["hand"], votes))
    write_spreadsheet(path := write(""), (*columns, "votes"), rows)
    setup, panel = (
        Setup(deck=lab.deck, model="notes", encoder="spelling"),
        Panel(encoder="spelling"),
    )
    compared = run_lab("empty", clues=1, setup=setup, panel=panel, rounds=path).summary["people"]
    assert (compared["people"]["split_rate"], compared["chance"]) == pytest.approx((split, chance))


def test_peoples_votes_and_opinions_reach_the_latex_table_once(command, folder, counted, write):
    target = read_lab(folder).clues["telltale", 1].target

    def votes(*answers):
        rows = [f"r{at},telltale,1,{target},{good}" for at, good in enumerate(answers)]
        return write("\n".join(["rater,strategy,deal,vote,good", *rows]))

    assert "'good' is yes, no or empty" in command("ballot", "import", folder, votes("so-so"))[2]
    for answers in (("Yes", "", "0"), ("Yes", "TRUE", "0", "1")):
        assert command("ballot", "import", folder, votes(*answers))[0] == 0
    assert counted()["strategies"][0]["good_share"] == 0.75
    latex = (folder / "table.tex").read_text("utf-8")
    assert latex.count("Judged by people") == latex.count("Judged by bots") == 1
    assert "75.0" in latex.partition("Good")[2]
    assert (folder / "plots" / "people-good-share.svg").exists()


def test_an_unranked_strategy_gets_no_p_value_from_people_either(command, folder, table, counted):
    summary = json.loads((folder / "summary.json").read_bytes()) | {"unranked": ["telltale"]}
    (folder / "summary.json").write_text(json.dumps(summary))
    assert "for covering too few hands: telltale" in command("ballot", "import", folder, table)[1]
    assert [pair["found_share_p"] for pair in counted()["differences"]] == [None]
