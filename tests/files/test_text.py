import pytest

from halfsaid.errors import HalfsaidError
from halfsaid.files import limits
from halfsaid.files.text import read_text

WESTERN = "clue\ncafé crème\nüber alles, mañana\n"


@pytest.fixture(autouse=True)
def western_locale(monkeypatch):
    monkeypatch.delenv("LC_ALL", raising=False)
    # As Python sets it where the locale in LANG is not installed.
    monkeypatch.setenv("LC_CTYPE", "C.UTF-8")
    monkeypatch.setenv("LANG", "en_US.UTF-8")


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
    "text", ["40 µm", "• ½ full", "don´t, won´t, can´t", "één", "€100", "a — b"]
)
def test_cp1252_signs_are_not_taken_for_another_encodings_letters(write, text):
    assert read_text(write(text.encode("cp1252"))) == text


@pytest.mark.parametrize(
    ("text", "encoding", "locale"),
    [
        ("clue\nMärchen\nKäse für alle\n", "mac-roman", "C"),
        ("clue\ncafé crème\ndéjà vu\n", "mac-roman", "fr_FR.UTF-8"),
        ("clue\nláska\nštěstí\nčervená řeka\n", "cp1250", "cs_CZ.UTF-8"),
        ("clue\nláska\nštěstí\nčervená řeka\n", "mac-latin2", "cs_CZ.UTF-8"),
        ("miłość\nmały książę\ngorąca głowa", "cp1250", "pl_PL"),
        ("aşk ve özgürlük, dağ", "cp1254", "tr_TR.UTF-8"),
        ("любовь\nмечта\n", "cp1251", "ru_RU.UTF-8"),
        ("Тише едешь, дальше будешь.\n", "mac-cyrillic", "ru_RU.UTF-8"),
        ("猿も木から落ちる\n花より団子\n", "cp932", "ja_JP.UTF-8"),
        ("一見鍾情\n夢想成真\n", "big5hkscs", "zh_TW.UTF-8"),
    ],
)
def test_the_code_pages_of_the_users_locale(write, monkeypatch, text, encoding, locale):
    monkeypatch.setenv("LANG", locale)
    assert read_text(write(text.encode(encoding))) == text


def test_what_is_not_unicode_is_named_once_with_a_word(write, caplog):
    text = "clue,gloss\nein Märchen,schön\n"
    for content in (text.encode(), text.encode("utf-16"), b"clue\nplain\n"):
        read_text(write(content))
    assert not caplog.messages
    path = write(text.encode("mac-roman"))
    assert read_text(path) == read_text(path) == text
    [line] = caplog.messages
    assert all(part in line for part in (str(path), "Mac Roman", "'Märchen'", "CSV UTF-8"))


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
