"""Inviting, joining, and what the host decides before the game."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.web.friends.evening import until
from tests.web.guests.playing import play_on, refused


def test_the_game_begins_once_the_seats_are_taken(evening):
    """By the three published routes alone, all through loopback."""
    host = evening.person(evening.url, None)
    made = host.post("/api/games", guests=2).json()
    host.game = made["id"]
    waiting = host.look()
    assert not (waiting["your_turn"] or waiting["bots_due"] or waiting["view"]["hand"])
    assert host.post("answer").json()["state"] == 0
    move = {"type": "tell", "clue": "moon", "card": "fox-court"}
    assert "not begun" in refused(host.post("move", state=0, move=move))[1]

    seated = [host.post("join", invite=made["invite"], name=name).json() for name in "AB"]
    assert [each["seat"] for each in seated] == [1, 2]
    host.post("settings", allows_latecomers=False).raise_for_status()
    assert "taken" in refused(host.post("join", invite=made["invite"], name="C"))[1]
    guests = [evening.person(evening.url, host.game, each["token"]) for each in seated]
    assert guests[0].post("answer").json()["view"]["seat"] == 1
    assert play_on([host, *guests], lambda now: now["view"]["history"])["state"] >= 7


def test_many_who_join_at_once_get_a_seat_each_or_none(evening):
    host = evening.invite(3)
    with ThreadPoolExecutor(8) as threads:
        replies = threads.map(lambda _: host.post("join", invite=host.invite, name="Al"), range(8))
    assert sorted(reply.json().get("seat", 0) for reply in replies) == [0] * 5 + [1, 2, 3]
    assert [each["name"] for each in host.look()["characters"]] == ["Host", "Al", "Al 2", "Al 3"]


def test_an_impossible_number_of_guests_leaves_nothing_behind(evening):
    host = evening.person(evening.url, None)
    for guests in (-1, 4, 10**30, "2", True, 1.5):
        assert refused(host.post("/api/games", guests=guests))[0] == 400
    assert host.call("GET", "/api/games").json()["games"] == []
    assert host.post("/api/games", guests=0).json().keys() == {"id"}


def test_names_stay_text(evening):
    names = ["<img src=x onerror=alert(1)>", "{who} *a* [b] %s", "'); DROP TABLE games;--", "李🌙"]
    host = evening.invite(4, players=5, rounds=1, first=2)
    for name in ("", " \u200b", "x" * 61, "a\x1b[2J", "\ud800", None):
        body = json.dumps({"invite": host.invite, "name": name})
        reply = host.call("POST", "join", {"Content-Type": "application/json"}, content=body)
        assert refused(reply)[0] == 400
    end = play_on([host, *(evening.join(host, name) for name in names)])
    assert [each["name"] for each in end["characters"][1:]] == names
    assert end["scene"]["rounds"][0]["speaker"].startswith(names[1])


def test_no_two_at_the_table_look_alike(evening):
    host = evening.invite(2, players=5)
    evening.join(host, "Puddle", face="hare")
    assert "not free" in refused(host.post("join", invite=host.invite, name="B", face="hare"))[1]
    characters = evening.join(host, "you").look()["characters"]
    assert len({each["animal"] for each in characters}) == 5
    assert len({"you", *(each["name"].lower() for each in characters)}) == 6


def test_the_host_starts_early_with_bots_in_the_open_seats(evening):
    host = evening.invite(3, rounds=1)
    guest = evening.join(host, "A")
    host.post("start").raise_for_status()
    assert refused(host.post("seats/1", swap_with=2))[0] == 400
    end = play_on([host, guest])
    assert [each["kind"] for each in end["friends"]["seats"]] == ["host", "guest", "bot", "bot"]


def test_a_guest_who_is_moved_never_sees_the_first_seats_hand(evening):
    host, guest = evening.table(1, {"waits_for_host": True})
    guest.listen()
    assert guest.look(at=0)["view"]["hand"] == []
    host.post("seats/1", swap_with=3).raise_for_status()
    host.post("start").raise_for_status()
    until(lambda: guest.heard["view"]["hand"])
    assert {now["view"]["seat"] for _, now in guest.events if now["view"]["hand"]} == {3}


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_removed_guest_is_told_nothing_more_and_cannot_come_back(evening, has_begun):
    host, guest = evening.table(1, {"waits_for_host": not has_begun}, first=0)
    guest.listen()
    invite = host.call("DELETE", "seats/1").json()["invite"]
    guest.reader.join(30)
    assert not guest.reader.is_alive()
    assert guest.heard["friends"]["seats"][1]["kind"] == "guest"
    assert guest.heard["friends"]["farewell"] == "removed"
    assert refused(guest.call("GET", "")) == (401, "The host has removed you from the table.")
    assert guest.post("join", invite=host.invite, name="A").status_code == 401
    host.invite = invite
    assert evening.join(host, "B").look()["view"]["seat"] == 1
