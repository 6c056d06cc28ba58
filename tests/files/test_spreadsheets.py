import datetime
import zipfile

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import Workbook

from halfsaid.errors import HalfsaidError
from halfsaid.files import limits
from halfsaid.files.spreadsheets import read_spreadsheet, write_spreadsheet

CLEAN = [("tick, tock", ["1", "2"]), ("NA", ["3", "4"])]
BODY = '"tick, tock",1;2\nNA,3;4\n'


def read(path):
    return [(row["clue"], row.items("table")) for row in read_spreadsheet(path, ["clue", "table"])]


def workbook(path, *sheets):
    book = Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))


FORMS = {
    "clean": "clue,table\n" + BODY,
    "semicolons": 'clue;table\ntick, tock;"1;2"\nNA;"3;4"\n',
    "tabs in UTF-16": "clue\ttable\r\ntick, tock\t1;2\r\nNA\t3;4".encode("utf-16"),
    "bars": "clue|table\ntick, tock|1;2\nNA|3;4\n",
    "header case and spacing": '\ufeff CLUE , "Table"\n' + BODY,
    "title": 'sep=,\n"Our rounds, 2024\n\nclue,table\n' + BODY,
    "empty rows": '\nclue,table\n,\n"tick, tock",1;2\n  \nNA,3;4\n,,,\n',
    "extra columns": ',table,"my\nremark",clue\n0,1;2,x,"tick, tock"\n1,3;4,,NA\n',
    "trailing delimiters": 'clue,table,\n"tick, tock",1;2;,\nNA,3;4,,\n',
    "spaces": 'table,clue\n 1 ; 2 , "tick,\xa0tock"\n3;4,NA \n',
    "joined files": 'clue,table\n"tick, tock",1;2\n\ufeffclue,table\nNA,3;4\n',
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(write, form):
    assert read(write(FORMS[form])) == CLEAN


@pytest.mark.parametrize(
    "text",
    ["hand\n1;2;3\n", 'hand\n"1;2;3"\n', "hand;\n1;2;3;\n", "hand,\n1;2;3,\n", "hand\n;;\n1;2;3"],
)
def test_a_lone_column_keeps_its_lists(write, text):
    assert [row.items("hand") for row in read_spreadsheet(write(text), ["hand"])] == [
        ["1", "2", "3"]
    ]


def test_a_lone_column_keeps_its_commas(write):
    rows = read_spreadsheet(write("clue\ntick, tock\nno clue\n"), ["clue"])
    assert [row["clue"] for row in rows] == ["tick, tock", "no clue"]


def test_accents_are_composed(write):
    assert read(write("clue,table\ncafe\u0301,1\n")) == [("caf\xe9", ["1"])]


def test_optional_columns_may_be_absent_short_or_singular(write):
    rows = read_spreadsheet(
        write("Card\ncard,theme\n1,x\n2\n"), ["card"], ["themes", "description"]
    )
    assert [(row["themes"], row["description"]) for row in rows] == [("x", ""), ("", "")]


def test_an_error_has_the_row_that_a_spreadsheet_shows(write):
    path = write('Title\nclue,table\n"two\nlines",1\n\nlast,2\n')
    assert str(read_spreadsheet(path, ["clue"])[1].error("No.")) == f"{path}, row 5: No."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("Title\nclue,cards\n", "row 2: there is no 'table' column"),
        ("clue,table,Clue\n", "row 1: there are two 'clue' columns"),
        ("clue,table\na,1\ntick, tock,1;2\n", "row 3: it has 3 cells but the header has 2"),
        ("clue;table\nlove;1;2\n", "row 2: .*quotes round a cell that holds ';'"),
        ("clue,table,,\nlove,1,2,3\n", "row 2: the column after 'table' has a value but no header"),
        ('clue,table\n"open,1\nb,2\n', "row 2: a cell opens with a quote"),
        ('clue,table\n"Hi" he said,1\n', "row 2: a cell opens with a quote"),
        pytest.param("clue,table\n" + "a" * 200_000, "row 2: .*too long.*131,072", id="long cell"),
        pytest.param("clue,table\n" + "," * 1_000_001, "row 2: .*1,000,000", id="long row"),
        (b"\xd0\xcf\x11\xe0", "old xls"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_what_is_wrong_is_named(write, text, message):
    with pytest.raises(HalfsaidError, match=rf"table\.csv.*{message}"):
        read(write(text))


def test_the_limit_on_rows(write, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    assert read(write(FORMS["empty rows"])) == CLEAN
    with pytest.raises(HalfsaidError, match="limit of 2 rows"):
        read(write(FORMS["clean"] + "more,5\n"))


def test_a_workbook_is_read_from_the_sheet_with_the_table(tmp_path):
    rows = [
        ["Rounds"],
        [],
        [None, "Clue", "Table"],
        [None, "tick, tock", "1;2"],
        [],
        [0, "NA", "3;4"],
    ]
    path = workbook(tmp_path / "t.xlsx", [["Read me"]], rows)
    rewrite(path, b'<dimension ref="A1:C6"', b'<dimension ref="A1:A1"')
    assert read(path) == CLEAN
    assert read_spreadsheet(path, ["clue"])[1].number == 6


def test_workbook_cells_are_the_text_that_was_typed(tmp_path):
    book = Workbook()
    for value in ("clue", 1984, 2.0, 0.1, True, "=love", 0.5, 7, "=1+1"):
        book.active.append([value])
    book.active["A7"].number_format = "0%"
    book.active["A8"].number_format = "000"
    book.save(path := tmp_path / "t.xlsx")
    rewrite(path, b"<f>1+1</f>", b"<f>1+1</f><v>2</v>")
    clues = [row["clue"] for row in read_spreadsheet(path, ["clue"])]
    assert clues == ["1984", "2", "0.1", "TRUE", "=love", "50%", "007", "2"]


def test_a_date_is_refused_only_in_a_column_that_is_read(tmp_path):
    path = workbook(tmp_path / "t.xlsx", [["clue", "table"], [datetime.date(2024, 5, 4), "1;2"]])
    assert read_spreadsheet(path, ["table"])[0]["table"] == "1;2"
    with pytest.raises(HalfsaidError, match=r"row 2: .*'clue' a date"):
        read(path)


def test_a_table_on_two_sheets_is_ambiguous(tmp_path):
    rows = [["clue", "table"], ["a", "1"]]
    with pytest.raises(HalfsaidError, match="several sheets"):
        read(workbook(tmp_path / "t.xlsx", rows, rows))


@pytest.mark.parametrize(
    ("limit", "most"), [("MOST_TEXT_BYTES", 50_000), ("MOST_WORKBOOK_CELLS", 99), ("MOST_ROWS", 9)]
)
def test_workbook_limits(tmp_path, monkeypatch, limit, most):
    path = workbook(tmp_path / "t.xlsx", [["clue", "table"]] * 1000)
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(HalfsaidError, match="more than the limit"):
        read(path)


def test_formulas_are_written_as_text_and_numbers_plainly(tmp_path):
    rows = [("=love", -1), ("+1", np.float32(-0.5)), ("@x", None), (" -x", 2), ("a;=b", 3)]
    write_spreadsheet(path := tmp_path / "t.csv", ["clue", "n"], rows)
    assert path.read_bytes() == b"clue,n\n'=love,-1\n'+1,-0.5\n'@x,\n'-x,2\n\"a;=b\",3\n"


def test_only_a_table_with_text_outside_ascii_gets_a_byte_order_mark(tmp_path):
    write_spreadsheet(path := tmp_path / "t.csv", ["clue"], [["plain"], ["Märchen"]])
    assert path.read_bytes() == "clue\nplain\nMärchen\n".encode("utf-8-sig")
    write_spreadsheet(path, ["clue"], [["plain"]])
    assert path.read_bytes() == b"clue\nplain\n"


def test_control_characters_are_written_spelt_out(tmp_path):
    write_spreadsheet(path := tmp_path / "t.csv", ["rater"], [["\x1b[2J\x9b\ud800"], ["a\nb"]])
    assert path.read_bytes() == b'rater\n\\x1b[2J\\x9b\\ud800\n"a\nb"\n'


_TEXT = st.text(st.sampled_from("'=+-@\",;|\t\n aé1😀\u2028")).map(str.strip)


@given(st.lists(st.tuples(_TEXT.filter(bool), _TEXT), max_size=5))
@example([("'=love", "'Enry 'Iggins")])
def test_what_is_written_is_read_back(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_spreadsheet(path, ["clue", "table"], rows)
    assert [
        (row["clue"], row["table"]) for row in read_spreadsheet(path, ["clue", "table"])
    ] == rows


@given(
    st.sampled_from([b"", b"clue\n", b"clue,table\n", b"clue;table\n", b"\xff\xfe", b"PK\x03\x04"]),
    st.binary() | st.text('clue,;"\t\r\n é').map(str.encode),
)
def test_any_bytes_give_rows_or_a_message(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(start + rest)
    try:
        rows = read_spreadsheet(path, ["clue"], ["table"])
    except HalfsaidError as error:
        assert str(path) in str(error)
    else:
        assert all(row["clue"] == row["clue"].strip() for row in rows)


@pytest.mark.parametrize("header", ["hand", "Hand;", '"hands"'])
def test_a_one_column_header_may_be_repeated(write, header):
    rows = read_spreadsheet(write(f"{header}\n1;2;3\n{header}\n4;5;6\n"), ("hand",))
    assert [row["hand"] for row in rows] == ["1;2;3", "4;5;6"]
