import json
from pathlib import Path

import pytest
import typer

from halfsaid.agent.setup import Setup
from halfsaid.cli.app import app
from halfsaid.engine import Record
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import Session, saved_games
from tests.cli.person import halfsaid

NO_MODELS = ("--model", "notes", "--encoder", "spelling", "--pictures", "none")


def begin(*options, **answers):
    return halfsaid("play", "--terminal", *NO_MODELS, *options, **answers)


def saved_language():
    (saved,) = saved_games()
    return Session.resume(saved.id).chosen.language


def test_the_commands_that_take_a_language():
    commands = typer.main.get_command(app).commands.items()
    taking = {name for name, each in commands if any("--language" in p.opts for p in each.params)}
    assert taking == {"play", "tell", "guess", "judge", "lab", "learn", "tournament"}


@pytest.mark.parametrize(("tag", "code"), [("fr", "fr"), ("NL-be", "nl"), ("de_DE.UTF-8", "de")])
def test_any_real_language_is_a_games(tag, code):
    stored = json.loads(json.dumps(Setup(language=tag).to_json()))
    assert Setup.from_json(stored).language == code


@pytest.mark.parametrize("tag", ["", "dutch", "xx", "../en", "root"])
def test_what_is_no_language_is_refused(tag):
    with pytest.raises(HalfsaidError, match="not the code of a language"):
        Setup(language=tag)


def test_a_released_record_is_english():
    path = Path(__file__).parents[1] / "fixtures" / "record-1-dixit.json"
    stored = Record.loads(path.read_text("utf-8")).about.get("setup", {})
    assert "language" not in stored
    assert Setup.from_json(stored).language == "en"


@pytest.fixture
def german(languages, home, monkeypatch):
    languages.add("de", 'terminal.error = "Fehler: {error}"\nterminal.title = "{title} zu {count}"')
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.delenv("LC_MESSAGES", raising=False)
    monkeypatch.setenv("LANG", "de_DE.UTF-8")
    monkeypatch.setenv("LANGUAGE", "de")


def test_play_begins_in_the_hosts_language_and_batch_commands_stay_english(german, tmp_path):
    assert "Dixit zu 4" in begin("--players", 4).out
    assert saved_language() == "de"
    assert begin("--guests", 1).err.startswith("Fehler: ")
    assert halfsaid("guess", tmp_path / "none.csv", "--language", "de").err.startswith("Error: ")


def test_a_game_keeps_its_language_for_a_reader_of_another(german, monkeypatch):
    assert "Dixit for 4" in begin("--players", 4, "--language", "en").out
    assert "Dixit zu 4" in begin("--resume", "last").out
    assert saved_language() == "en"
    assert "That game is in Englisch" in begin("--resume", "last", "--language", "de").err
