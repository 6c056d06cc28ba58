from collections import Counter
from importlib.resources import files

import openpyxl
import pytest

from halfsaid.cards import limits
from halfsaid.cards.bank import Clue, clue_key, load_bank, reference_clues
from halfsaid.engine.text_checks import is_mime
from halfsaid.errors import HalfsaidError
from halfsaid.languages import folder, shipped


def test_the_bank_is_large_enough():
    counts = Counter(clue.kind for clue in load_bank())
    assert counts["words"] >= 4000
    assert min(counts[kind] for kind in ("sound", "mime", "song")) >= 150
    assert all(is_mime(clue.text) and clue.gloss for clue in load_bank() if clue.kind == "mime")


@pytest.mark.parametrize(
    "names", [("words", "versatile", "sounds", "mimes", "songs"), ("reference",)]
)
@pytest.mark.parametrize("language", shipped("clues"))
def test_the_files_repeat_no_clue(names, language):
    folders = files("halfsaid.cards") / "clues", folder(language) / "clues"
    paths = [each / f"{name}.txt" for name in names for each in folders]
    texts = (path.read_text("utf-8") for path in paths if path.is_file())
    lines = [line for line in "\n".join(texts).split("\n") if line and not line.startswith("# ")]
    keys = Counter(clue_key(line.partition("|")[0]) for line in lines)
    assert [key for key, count in keys.items() if count > 1] == []
    assert len(lines) == len(
        reference_clues() if names == ("reference",) else load_bank(language=language)
    )


def test_a_users_file_replaces_the_bank(write):
    text = "# Mine\r\n\r\ncafé\xa0noir\r\n#1 fan\r\n🐺🌕 | howling\r\nThe Café Noir! | coffee\r\n"
    bank = load_bank(write(text.encode("utf-16")), replace=True)
    assert bank == (
        Clue("café noir", "words", "coffee"),
        Clue("#1 fan", "words", ""),
        Clue("🐺🌕", "mime", "howling"),
    )
    assert [clue.meaning for clue in bank] == ["café noir, coffee", "#1 fan", "howling"]


SAID = ["tick, tock", 'say "cheese"']


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.csv", '\ufeffclue\r\n"tick, tock"\r\n"say ""cheese"""\r\n'),
        ("c.csv", '"tick, tock"\n"say ""cheese"""\n'),
        ("c.csv", '"tick, tock",,\n,,\n"say ""cheese""",,\n'),
        ("c.csv", 'tick, tock\nsay "cheese"\n'),
        ("c.csv", 'Our party;\n\nid;Clues\n1;tick, tock\n2;"say\n""cheese"""\n'),
        ("c.txt", 'Clue\n"tick, tock"\n"say ""cheese"""\n'),
        ("c.txt", '# Clues\ntick, tock\nsay "cheese"\n'),
    ],
)
def test_a_spreadsheets_header_and_quotes_are_not_clues(write, name, text):
    assert [clue.text for clue in load_bank(write(text, name), replace=True)] == SAID


def test_a_workbook_of_clues_and_glosses(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Gloss", "Clue"], ["time", SAID[0]], [None, f"{SAID[1]} | a photo"]):
        book.active.append(row)
    book.save(tmp_path / "c.xlsx")
    bank = load_bank(tmp_path / "c.xlsx", replace=True)
    assert bank == (Clue(SAID[0], "words", "time"), Clue(SAID[1], "words", "a photo"))


def test_plain_lines_keep_their_quotes_and_the_word_clue(write):
    lines = ["no clue, sorry", '"Hello, world"', "Clue"]
    assert [
        clue.text for clue in load_bank(write("\n".join(lines), "c.txt"), replace=True)
    ] == lines


def test_columns_with_no_header_are_not_run_together(write):
    with pytest.raises(HalfsaidError, match="several columns and no header"):
        load_bank(write("wolf,howling\nmoon,\n", "c.csv"))


def test_a_users_file_adds_to_the_bank(write):
    song = next(clue for clue in load_bank() if clue.kind == "song")
    bank = load_bank(write(f"{song.text.upper()}\nAunt Zelda's hat\n"))
    assert len(bank) == len(load_bank()) + 1
    assert bank[-1].text == "Aunt Zelda's hat"
    assert song._replace(kind="words") in bank


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Nothing\n", "no clues"),
        ("🐺\n", "only mimes"),
        ("fine\n| a gloss\n", "line 2: A clue cannot be empty"),
        ("fine\n\nred | \x1b[31m\n", "line 3: .*control characters"),
        pytest.param("a" * 2001, "line 1: .*2,000", id="long clue"),
        ("a\nb\nc\nd\n", "limit of 3 clues"),
    ],
)
def test_a_bad_file_is_named(write, monkeypatch, text, message):
    monkeypatch.setattr(limits, "MOST_CLUES", 3)
    with pytest.raises(HalfsaidError, match=rf"clues\.txt.*{message}"):
        load_bank(write(text, "clues.txt"), replace=True)


def test_keys():
    assert len(set(map(clue_key, ["tick, tock", "Tick-Tock!", " “The ticktock”"]))) == 1
    assert clue_key("❤️ 🔥") == clue_key("❤🔥")
    distinct = ["theme", "me", "the", "a", "?", "...", "🐺", "🌕", "#️⃣", "*️⃣", "猫", "काम", "कम"]
    assert len({clue_key(text) for text in distinct} - {""}) == len(distinct)
