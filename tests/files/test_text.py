import pytest

from halfsaid.errors import HalfsaidError
from halfsaid.files import limits
from halfsaid.files.text import read_text

WESTERN = "clue\ncafé crème\nüber alles, mañana\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_western_text_in_any_encoding(write, encoding):
    assert read_text(write(WESTERN.encode(encoding))) == WESTERN


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    "text", ["it’s “late” – isn’t it…", "café", "Größe", "déjà vu", "naïve", "£5", "BM à la carte"]
)
def test_a_few_accents_or_curly_quotes_are_enough(write, text, encoding):
    assert read_text(write(text.encode(encoding))) == text


@pytest.mark.parametrize(
    "text", ["Brand™", "40 µm", "Škoda", "• ½ full", "don´t, won´t, can´t", "één", "€100", "a — b"]
)
def test_cp1252_signs_are_not_taken_for_another_encodings_letters(write, text):
    assert read_text(write(text.encode("cp1252"))) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("clue\nláska\nštěstí\nčervená řeka\n", "cp1250"),
        ("miłość\nmały książę\ngorąca głowa", "cp1250"),
        ("clue\nněco krásného\n", "cp1250"),
        ("clue\nmarzenie\nsamotność\n", "cp1250"),
        ("aşk ve özgürlük, dağ", "cp1254"),
        ("сон", "cp1251"),
        ("любовь\nмечта\n", "cp1251"),
        ("Тише едешь, дальше будешь.\n", "koi8-r"),
        ("猿も木から落ちる\n花より団子\n", "cp932"),
    ],
)
def test_a_short_file_in_another_languages_encoding(write, text, encoding):
    assert read_text(write(text.encode(encoding))) == text


@pytest.mark.parametrize("accented", ["déjà vu", "naïve", "crème brûlée", "über alles, mañana"])
def test_a_list_of_ten_clues_in_cp1252(write, accented):
    text = "the morning after\nhomesick\nstage fright\nup to no good\nthe last straw\n"
    text += f"{accented}\nfirst love\nlost at sea\nthe calm before the storm\nan old friend\n"
    assert read_text(write(text.encode("cp1252"))) == text


def test_an_accent_far_down_a_file_is_seen(write):
    text = "the morning after\n" * 20_000 + "touché\n"
    assert read_text(write(text.encode("cp1252"))) == text


def test_line_ends_and_dos_ending(write):
    assert read_text(write("a\r\nb\rc\n\x1a")) == "a\nb\nc\n"


@pytest.mark.parametrize("content", [b"a long clue with one \0 in it", b"\xff\xfea", b"\0" * 64])
def test_what_is_not_text_is_refused(write, content):
    with pytest.raises(HalfsaidError, match="not text"):
        read_text(write(content))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(HalfsaidError, match=r"Cannot read .*absent"):
        read_text(tmp_path / "absent")
    with pytest.raises(HalfsaidError, match="is a folder"):
        read_text(tmp_path)


@pytest.mark.parametrize("limit", ["MOST_TEXT_BYTES", "MOST_LINES"])
def test_limits(write, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 10)
    assert read_text(write("\n" * 10))
    with pytest.raises(HalfsaidError, match="limit"):
        read_text(write("\n" * 11))
