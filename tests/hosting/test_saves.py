import contextlib
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from halfsaid.cards.decks import load_deck
from halfsaid.engine import RecordError, Rules, Tell
from halfsaid.hosting import SaveError, Session, delete_game, impressions, saved_games, statistics
from halfsaid.hosting.database import saves_file, transaction

pytestmark = pytest.mark.usefixtures("home")

RACER = """
import sys
from halfsaid.engine import Tell
from halfsaid.hosting import Session, StaleMove
session = Session.resume(sys.argv[1])
card = session.snapshot().view.hand[0]
print("ready", flush=True)
input()
try:
    session.move(Tell(sys.argv[2], card), 0)
    print(sys.argv[2])
except StaleMove:
    pass
"""


def run(statement):
    with contextlib.closing(sqlite3.connect(saves_file())) as database, database:
        database.execute(statement)


@pytest.fixture
def session(kits, home):
    return Session.start(Rules(first=0), kits["dixit"], seed=1)


def test_saves_of_format_1_open():
    saves_file().parent.mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "saves-1.sqlite", saves_file())
    (saved,) = saved_games()
    snapshot = Session.resume(saved.id).snapshot()
    assert (saved.game, saved.scores) == ("dixit", list(snapshot.outcome.scores))
    assert statistics().move_counts["told"] == 1
    assert impressions.count() == 3


def test_two_processes_cannot_both_move(session):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    racers = [
        subprocess.Popen([sys.executable, "-c", RACER, session.id, clue], **pipes) for clue in "ab"
    ]
    assert [racer.stdout.readline() for racer in racers] == ["ready\n"] * 2
    for racer in racers:
        print(file=racer.stdin, flush=True)
    played = "".join(racer.communicate()[0] for racer in racers).split()
    assert [racer.returncode for racer in racers] == [0, 0]
    assert played == [session.snapshot().view.clue]


def test_on_a_full_disk_the_move_is_refused_and_can_be_made_again(session, monkeypatch):
    connect = sqlite3.connect

    def cramped(*args, **options):
        database = connect(*args, **options)
        # SQLite then fails as it does when the disk is full.
        database.execute("PRAGMA max_page_count = 1")
        return database

    before = session.snapshot()
    move = Tell("🌙" * 2000, before.view.hand[0])
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(SaveError, match=r"disk is full.*Free some space"):
            session.move(move, 0)
    assert session.snapshot() == before == Session.resume(session.id).snapshot()
    session.move(move, 0)
    assert Session.resume(session.id).snapshot().view.clue == move.clue


@pytest.mark.parametrize("kept", [1, 50, 5000, -100, -1])
def test_a_truncated_file_is_named_and_left_alone(session, kept):
    stump = saves_file().read_bytes()[:kept]
    saves_file().write_bytes(stump)
    for action in (saved_games, session.snapshot, lambda: impressions.of_deck(load_deck())):
        with pytest.raises(SaveError, match=r"saves\.sqlite.*move it aside"):
            action()
    assert saves_file().read_bytes() == stump


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_save_is_deleted_though_there_is_no_room_for_the_journal(session):
    import resource

    # The journal of so large a record is larger than the file itself.
    run("UPDATE games SET record = zeroblob(30000000)")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (saves_file().stat().st_size, usual[1]))
    try:
        with pytest.raises(SaveError, match="full"), transaction() as database:
            database.execute("DELETE FROM games")
        delete_game(session.id)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert saved_games() == []


def test_a_newer_file_is_left_alone(session):
    run("PRAGMA user_version = 4")
    content = saves_file().read_bytes()
    with pytest.raises(SaveError, match="Upgrade Halfsaid"):
        delete_game(session.id)
    assert saves_file().read_bytes() == content


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("substr(record, 1, 900), summary = substr(summary, 1, 9)", "cut short"),
        ("""replace(record, '"format":1', '"format":2')""", "Upgrade Halfsaid"),
        ("""replace(record, '"bots"', '"boots"')""", "damaged"),
    ],
)
def test_one_bad_record_spoils_no_other(session, kits, change, message):
    run(f"UPDATE games SET record = {change}")
    sound = Session.start(Rules(), kits["dixit"])
    with pytest.raises(RecordError, match=message):
        Session.resume(session.id)
    assert len(saved_games()) == 2
    delete_game(session.id)
    assert [game.id for game in saved_games()] == [sound.id]


def test_a_folder_that_cannot_be_made_says_what_to_do(home):
    (home / "data").write_bytes(b"")
    with pytest.raises(SaveError, match="HALFSAID_HOME"):
        saved_games()
