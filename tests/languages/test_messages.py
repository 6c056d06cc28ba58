"""Every language has the same messages, and the code uses just those."""

import re
import tomllib

import pytest

from halfsaid.languages import folder, shipped
from halfsaid.languages.wording import SLOT, STYLES, read_messages, wording
from halfsaid.models.runtime.pinned import PINS
from tests.languages.sources import GAP, PACKAGE, literals

FORMS = {"you", "with_you", "zero", "one", "two", "few", "many", "other"}
# The functions that take a key, with the table in which they look.
TABLE_OF_CALL = dict.fromkeys(
    ["say", "marked", "pieces", "entry", "stepper", "Message", "refused_as"], ""
) | {"tell": "terminal.", "slip": "terminal.slip."}
# Code may also name a key within one of these tables.
TABLES = ("terminal.", "terminal.slip.", "page.models.")


def by_key(table, within=""):
    """Each message, whether it is a text, a list or a set of forms."""
    for name, found in table.items():
        if isinstance(found, dict) and not ("other" in found and found.keys() <= FORMS):
            yield from by_key(found, f"{within}{name}.")
        else:
            yield within + name, found


def messages_of(code):
    own = read_messages(code)
    own.pop("case", None)
    return dict(by_key(own))


def texts(message):
    if isinstance(message, str):
        return [message]
    parts = message.values() if isinstance(message, dict) else message
    return [text for part in parts for text in texts(part)]


def slots(message):
    return {(name, style) for text in texts(message) for name, style in SLOT.findall(text) if name}


def shape(message):
    """Of a list, whose items the code tells apart by their places."""
    return list(map(shape, message)) if isinstance(message, list) else None


def faults(code):
    english, own = messages_of("en"), messages_of(code)
    cases = {"", "or", "capital", *read_messages(code).get("case", {})}
    yield from (f"{key} is missing" for key in english.keys() - own.keys())
    yield from (f"{key} is not in English" for key in own.keys() - english.keys())
    for key in own.keys() & english.keys():
        ours, theirs = slots(own[key]), slots(english[key])
        if {name for name, _ in ours} != {name for name, _ in theirs}:
            yield f"{key} has other placeholders"
        if {slot for slot in ours ^ theirs if slot[1] not in cases}:
            yield f"{key} has another style, or a case that is not defined"
        if shape(own[key]) != shape(english[key]):
            yield f"{key} is a list of another length"
        for text in texts(own[key]):
            if re.search("[{}]", SLOT.sub("", text)) or text.count("*") % 2:
                yield f"{key} has a stray brace or asterisk"


@pytest.mark.parametrize("code", shipped())
def test_a_language_has_every_message_with_the_same_placeholders(code):
    assert sorted(faults(code)) == []
    styles = {style for message in messages_of("en").values() for _, style in slots(message)}
    assert styles <= {"", "or", "capital", *STYLES}


def test_a_faulty_translation_is_caught(languages):
    languages.add_made_up("ru")
    assert list(faults("ru")) == []
    (languages.root / "ru/messages/more.toml").write_text("""
        how_to_play = "{titel}"
        quoted = "*{text:dative}"
        statistics.columns = ["one"]
        unknown = "?"
    """)
    assert sorted(faults("ru")) == [
        "how_to_play has other placeholders",
        "quoted has a stray brace or asterisk",
        "quoted has another style, or a case that is not defined",
        "statistics.columns is a list of another length",
        "unknown is not in English",
    ]
    languages.add("bg", "")
    assert "how_to_play is missing" in faults("bg")


@pytest.mark.parametrize("code", shipped())
def test_no_message_is_in_two_files(code):
    files = (tomllib.loads(path.read_text("utf-8")) for path in folder(code).glob("messages/*"))
    keys = [key for file in files for key, _ in by_key(file)]
    assert sorted(key for key in set(keys) if keys.count(key) > 1) == []


def test_every_key_that_the_code_names_exists_and_gets_its_values():
    named = [
        (each, TABLE_OF_CALL[each.calls[0]] + each.text)
        for each in literals()
        if each.is_first_argument and each.calls[0] in TABLE_OF_CALL
        if re.fullmatch(r"[\w.]+", each.text)
    ]
    assert len(named) > 400
    for literal, key in named:
        message = wording("en").entry(key)
        if literal.values is not None and literal.calls[0] not in ("entry", "stepper"):
            given = literal.values | ({"cause"} if literal.calls[0] == "refused_as" else set())
            assert {name for name, _ in slots(message)} <= given, (literal.file, key)


def test_every_message_is_used():
    patterns = set()
    for each in literals():
        if re.fullmatch(rf"\w[\w.{GAP}]*", each.text):
            pattern = re.escape(each.text).replace(GAP, ".+")
            is_key = "." in each.text or (each.is_first_argument and each.calls[0] in TABLE_OF_CALL)
            patterns |= {pattern} if is_key else set()
            patterns |= {re.escape(table) + pattern for table in TABLES if "." in each.text}
            patterns |= {re.escape(table) + pattern + "$" for table in TABLES}
    used = re.compile(rf"(?:{'|'.join(patterns)})(?:\.|$)")
    assert [key for key in messages_of("en") if not used.match(key)] == []
    assert not used.match("saves.needless")


def test_every_pinned_model_has_a_name():
    assert {pin.called for pin in PINS.values()} == wording("en").entry("model.called").keys()


def test_every_way_to_end_has_a_message():
    code = "".join(
        (PACKAGE / "engine" / name).read_text("utf-8") for name in ("dixit.py", "dibs.py")
    )
    reasons = {re.sub("{.*}", "N", each) for each in re.findall(r'_finish\(f?"(.*?)"', code)}
    assert reasons == wording("en").entry("ending.reason").keys()
