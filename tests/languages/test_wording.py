import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from halfsaid.errors import HalfsaidError, refused_as
from halfsaid.languages.choice import accepted, hosts_language
from halfsaid.languages.conventions import Conventions, EnglishConventions
from halfsaid.languages.message import Message, Sentences, recognised
from halfsaid.languages.wording import wording
from halfsaid.presenter.catalogue import cached_by_language, reading_in, say, worded_throughout
from halfsaid.presenter.names import Names

GERMAN = """
how_to_play = "So spielt man {title}"
name.who = { you = "du", other = "der Schiedsrichter" }
name.Who = { you = "Du", other = "Der Schiedsrichter" }
case.dative = { du = "dir", "der Schiedsrichter" = "dem Schiedsrichter" }
case.card = { du = "deine Karte", other = "die Karte von {word}" }
terminal.error = "Fehler: {error}"
system.ENOENT = "Nicht gefunden"
[try]
by = "Gewählt von {who:dative}"
card = "Finde {whose:card}"
won.you = "Du gewinnst"
won.with_you = "{Who} gewinnt"
won.one = "{Who} siegt"
won.other = "{Who} siegen"
figures = "{size:number}, {share:percent}, {code:language}, {names:or}, {{*so*}}"
"""
NAMES = Names(("Ann", "Ember", "Sage"), you=0)


@pytest.fixture
def german(languages):
    languages.add("de", GERMAN)
    with reading_in("de"):
        yield


def test_english_stands_in_for_a_missing_message_or_language(german):
    assert say("how_to_play", title="Dixit") == "So spielt man Dixit"
    assert say("seats.points", count=1) == "1 point"
    assert wording("fr").say("how_to_play", title="Dixit") == "How to play Dixit"


def test_a_language_has_cases_and_forms_that_english_lacks(german):
    assert say("try.by", **NAMES.of(0, 1, "referee")) == (
        "Gewählt von dir, Ember und dem Schiedsrichter"
    )
    assert [say("try.card", **NAMES.of(seat)) for seat in (0, 1)] == [
        "Finde deine Karte",
        "Finde die Karte von Ember",
    ]
    assert [say("try.won", **NAMES.of(*seats)) for seats in ([0], [0, 1], [1], [1, 2])] == [
        "Du gewinnst",
        "Du und Ember gewinnt",
        "Ember siegt",
        "Ember und Sage siegen",
    ]


def test_figures_and_lists_follow_the_language(german):
    values = {"size": 1234.56, "share": 0.5, "code": "nl", "names": ["*a*", "{b}", 3]}
    assert wording("de").marked("try.figures", **values) == [
        "1.234,6, 50\xa0%, Niederländisch, *a*, {b} oder 3, {",
        "so",
        "}",
    ]


def test_plurals_may_have_more_forms_than_english(languages):
    languages.add("pl", 'seats.points = { one = "punkt", few = "punkty", other = "punktów" }')
    said = [wording("pl").say("seats.points", count=count) for count in (1, 22, 5)]
    assert said == ["punkt", "punkty", "punktów"]


def test_english_is_written_as_babel_would():
    own, babels = EnglishConventions(), Conventions("en-GB")
    for number in (0, 1, 2, 1.5, 1234, 1234.56):
        assert own.plural(number) == babels.plural(number)
        assert own.number(number) == babels.number(number)
    for words in ("", "a", "ab", "abc"):
        assert own.list(list(words), "or") == babels.list(list(words), "or")
    assert own.percent(0.456) == babels.percent(0.456)
    assert own.date(1_800_000_000) == babels.date(1_800_000_000)


def test_an_error_is_english_until_it_is_worded_for_a_reader(german, tmp_path):
    with pytest.raises(HalfsaidError) as raised, refused_as("how_to_play", title=Path("Dixit")):
        (tmp_path / "none").read_text()
    outer = HalfsaidError(Sentences(Message("terminal.error", error=raised.value), None, "Ja."))
    for error in (outer, pickle.loads(pickle.dumps(outer))):
        assert str(error) == "Error: How to play Dixit Ja."
        assert worded_throughout({"all": [str(error)]}) == {
            "all": ["Fehler: So spielt man Dixit Ja."]
        }
    assert wording("de").worded(str(raised.value).values["cause"]) == "Nicht gefunden"


def test_a_source_that_was_stored_in_english_is_recognised():
    for source in (
        Message("seen_with.notes", model="org/model-v2"),
        Message("seen_with.shipped_notes", model="org/model-v2"),
        Message("seen_with.memory", count=1, model="m"),
        Message("seen_with.memory", count=1234, model="m"),
        Message("seen_with.pictures_descriptions", model="m", url="http://127.0.0.1:1/v1"),
    ):
        found = recognised(json.loads(json.dumps(source)), "seen_with")
        assert (found, found.key) == (source, source.key)
    for other in ("CLIP (ViT-B-32)", "memory (some rounds, m)"):
        assert type(recognised(other, "seen_with")) is str


def test_what_is_cached_for_one_reader_is_not_given_to_another(german):
    title = cached_by_language(4)(lambda game: say("how_to_play", title=game))
    assert title("Team") == "So spielt man Team"
    with reading_in("en"):
        assert title("Team") == "How to play Team"


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "fr_FR.UTF-8"}, "en"),
        ({"LANG": "fr_FR.UTF-8", "LANGUAGE": "fr:de:en"}, "de"),
        ({"LANG": "de_DE", "LC_ALL": "C.UTF-8", "LANGUAGE": "de"}, "en"),
        ({"LANG": "de_DE", "HALFSAID_LANGUAGE": "en"}, "en"),
        ({"LANG": "C", "HALFSAID_LANGUAGE": "DE-ch"}, "de"),
    ],
)
def test_the_host_reads_the_language_of_their_computer(german, monkeypatch, variables, language):
    for name in ("LC_ALL", "LC_MESSAGES", "LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert hosts_language() == language


def test_a_browser_ranks_its_languages():
    assert accepted("en;q=0.5, nl-BE,fr;q=0, de ;q=0.8, *;q=0.1") == ["nl-BE", "de", "en"]
    assert accepted("") == []


@pytest.mark.slow
def test_english_does_not_load_babel():
    probe = """
import sys
from halfsaid.engine import Rules
from halfsaid.presenter.families import how_to_play
import halfsaid.cli.app
how_to_play(Rules(rounds=3, target=9))
sys.exit("babel" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", probe], check=True)
