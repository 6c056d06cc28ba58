"""What a game with guests leaves behind, and what it does not."""

import contextlib
import csv
import io
import shutil
import socket
import sqlite3
from pathlib import Path

import pytest

from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import read_peoples_rounds
from halfsaid.hosting import impressions, saved_games, statistics
from halfsaid.hosting.database import saves_file
from tests.web.friends.evening import NETWORK, Evening, is_listening
from tests.web.guests.playing import in_phase, play_on, refused

FIXTURES = Path(__file__).parents[2] / "fixtures"
# The tokens of seats 1 and 2 in the unfinished game of saves-2.sqlite.
FIXTURE_TOKENS = "first-guest", "second-guest"
# Each has a finished game and its rematch, from which the guest in seat 2 was removed. These are
# the two games, the tokens of seats 1 and 2 and of the screen, and the invitation.
EVENINGS = {
    "saves-2-rematch.sqlite": (
        *("92e7939c", "349798af", "TECq9g93jUWX14lCeP5Ws0NF", "eMiJ0SFr3ZTUfBLxSVmlBIvA"),
        *("LO8sHNbIXK9Ty8XUVDeMxPiH", "Z96tLVYBY56LgM852UkCUlqr"),
    ),
    "saves-3.sqlite": (
        *("8e6e8845", "0593d569", "DTcNNFmGrsH9k4aCKrLaBmu_", "aEN3-VRG_NEghOAirXtjeh6m"),
        *("ob7TbC80xYgva-PqJH3Ll4vv", "VgWl9KXj0CzSVjFxSEtJyqK1"),
    ),
}


def put_in_place(fixture):
    saves_file().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(FIXTURES / fixture, saves_file())


def query(statement):
    with contextlib.closing(sqlite3.connect(saves_file())) as database, database:
        return database.execute(statement).fetchall()


def tell(person, clue):
    now = person.look()
    move = {"type": "tell", "clue": clue, "card": now["view"]["hand"][0]}
    person.post("move", state=now["state"], move=move).raise_for_status()


def test_only_the_hosts_own_moves_are_counted_and_remembered(evening, tmp_path):
    """Four rounds: the host tells, the guest, a bot for the guest who is away, and a bot."""
    host, guest, away = people = evening.table(2, first=0, rounds=4)
    tell(host, "the host's clue")
    play_on(people, in_phase("tell"))
    tell(guest, "=the guest's clue")
    host.post("seats/2", has_stand_in=True).raise_for_status()
    assert "once it is over" in refused(host.call("GET", "rounds"))[1]
    history = play_on(people)["view"]["history"]

    counts = statistics().move_counts
    assert (counts["told"], counts["guessed"], counts["gave"]) == (1, 3, 3)
    assert counts["found"] == sum(each["card"] in each["votes"][0] for each in history)
    first, last = history[0], history[3]
    assert impressions.of_deck(load_deck()) == [
        (first["clue"], first["card"], "told"),
        (last["clue"], last["table"][last["owners"].index(0)], "gave"),
        (last["clue"], last["votes"][0][0], "voted"),
    ]
    assert saved_games()[0].clues == [first["clue"], last["clue"]]

    exported = host.call("GET", "rounds").text
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert [row["teller"] for row in rows] == ["person", "person", "bot", "bot"]
    for row, reveal, present in zip(rows, history, [3, 2, 2, 2], strict=True):
        for column, seats in (("votes", slice(present)), ("bot_votes", slice(present, None))):
            cast = [card for cards in reveal["votes"][seats] for card in cards]
            assert row[column] == ";".join(str(cast.count(card)) for card in reveal["table"])
    assert away.call("GET", "rounds").status_code == 403


def test_the_bots_do_not_play_on_what_they_know_of_the_host_before_guests(evening, monkeypatch):
    monkeypatch.setattr(impressions, "of_deck", lambda deck: pytest.fail("It was recalled."))
    assert play_on(evening.table(1, rounds=1))["outcome"]


@pytest.mark.model
def test_an_evenings_rounds_feed_learn_and_the_commands_show_its_games(command, home, tmp_path):
    put_in_place("saves-2.sqlite")
    begun, over = saved_games()
    rounds, memory = tmp_path / "evening.csv", tmp_path / "memory.npz"
    assert command("saves", "export", over.id, "--rounds", "--out", rounds)[0] == 0
    played = read_peoples_rounds(rounds, load_deck())
    assert [(each.clue, sum(each.votes)) for each in played] == [("far away", 2), ("=1+1", 2)]
    status, out, _ = command("learn", rounds, "--out", memory, "--encoder", "small")
    assert (status, "Learned 2 rounds" in out) == (0, True)

    assert command("saves")[1].count("4 (2 guests)") == 2
    shown = command("replay", over.id, "--no-pause", "--pictures", "none")[1]
    assert "[red]Ana" in shown and "Host" in shown and "You" not in shown
    status, _, error = command("play", "--terminal", "--resume", begun.id)
    assert status == 1 and "without --terminal" in " ".join(error.split())
    assert command("saves", "delete", begun.id, over.id)[0] == 0
    assert query("SELECT * FROM seatings") == []


def test_saves_of_format_2_open_with_their_seats(evening):
    put_in_place("saves-2.sqlite")
    game = saved_games()[0].id
    query("UPDATE seatings SET seating = json_set(seating, '$.port', 0)")
    host = evening.person(evening.url, game)
    assert host.look()["friends"]["allows_coach"]
    guests = [evening.person(evening.url, game, token) for token in FIXTURE_TOKENS]
    assert play_on([host, *guests])["characters"][1] == {"name": "[red]Ana", "animal": "owl"}


@pytest.mark.parametrize("fixture", EVENINGS)
def test_a_saved_evening_goes_on_with_its_tokens(evening, fixture):
    first, second, staying, removed, screen, invite = EVENINGS[fixture]
    put_in_place(fixture)
    # The port that it was saved with may be in use.
    query("UPDATE seatings SET seating = json_replace(seating, '$.port', 0)")
    if fixture == "saves-3.sqlite":
        query("UPDATE tables SET fields = json_replace(fields, '$.port', 0)")
    host, before = evening.person(evening.url, first), saves_file().read_bytes()
    assert host.look()["friends"]["rematch"] == second
    assert saves_file().read_bytes() == before

    host.game = second
    status = host.look()["friends"]
    assert (status["allows_coach"], status["games_played"]) == (True, 1)
    assert status["seats"][2]["has_stand_in"] == (fixture != "saves-3.sqlite")
    assert query("PRAGMA user_version") == [(3,)]
    assert host.post("invitation", invite=invite).status_code == 200
    evening.kill()
    evening.start(evening.port)
    for game in (first, second, host.post("rematch").json()["id"]):
        seen = [evening.person(evening.url, game, token).look() for token in (staying, screen)]
        assert [each["view"]["seat"] for each in seen] == [1, -1]
        assert evening.person(evening.url, game, removed).call("GET", "").status_code == 401
    for game in saved_games():
        host.call("DELETE", f"/api/games/{game.id}").raise_for_status()
    assert query("SELECT * FROM seatings") == query("SELECT * FROM tables") == []


def test_a_damaged_game_does_not_shut_its_tables_earlier_ones(evening):
    first, second, *_ = EVENINGS["saves-3.sqlite"]
    put_in_place("saves-3.sqlite")
    query(f"UPDATE games SET record = '{{' WHERE id = '{second}'")
    host = evening.person(evening.url, first)
    assert host.look()["outcome"]
    assert "cut short" in refused(host.call("GET", f"/api/games/{second}"))[1]
    host.call("DELETE", f"/api/games/{second}").raise_for_status()


def test_a_released_file_changes_only_when_guests_are_invited(evening):
    put_in_place("saves-1.sqlite")
    evening.server.resume_tables()
    host = evening.person(evening.url, saved_games()[0].id)
    before, rows = host.look(), query("SELECT * FROM games") + query("SELECT * FROM impressions")
    assert host.call("GET", "/api/games").json()["games"][0]["friends"] is None
    assert saves_file().read_bytes() == (FIXTURES / "saves-1.sqlite").read_bytes()

    new = evening.invite(1)
    assert query("PRAGMA user_version") == [(3,)]
    new.call("DELETE", "").raise_for_status()
    assert query("SELECT * FROM games") + query("SELECT * FROM impressions") == rows
    assert host.look() == before


@pytest.mark.parametrize("damage", ["'{'", "'[]'", "json_remove(seating, '$.seats[1]')"])
def test_a_damaged_seating_is_named_and_can_be_deleted(evening, damage):
    put_in_place("saves-2.sqlite")
    query(f"UPDATE seatings SET seating = {damage}")
    host = evening.person(evening.url, saved_games()[0].id)
    assert "who sat where" in refused(host.call("GET", ""))[1]
    assert len(host.call("GET", "/api/games").json()["games"]) == 2
    host.call("DELETE", "").raise_for_status()


def test_a_second_server_leaves_the_firsts_table_alone(evening, shared_kits):
    host = evening.invite(2)
    second = Evening(shared_kits)
    try:
        for method in ("GET", "DELETE"):
            asked = second.person(second.url, host.game).call(method, "")
            assert "Another Halfsaid" in refused(asked)[1]
        evening.join(host, "A")
        evening.kill()
        assert second.person(second.url, host.game).look()["characters"][1]["name"] == "A"
    finally:
        second.end()


def test_a_closed_table_stays_closed_and_a_taken_port_is_waited_for(evening):
    closed, shut_out = evening.table(1)
    host, guest = evening.table(1)
    closed.post("close").raise_for_status()
    port = evening.port
    evening.kill()
    with socket.create_server((NETWORK, port)):
        evening.start(port)
        (notice,) = evening.server.progress.to_json()["notices"]
    assert f"Cannot listen on {NETWORK}:{port}" in notice and not is_listening(NETWORK, port)
    host.look()
    assert guest.look()["view"]["seat"] == 1
    closed.look()
    assert shut_out.call("GET", "").status_code == 401
