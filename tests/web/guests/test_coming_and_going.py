"""Latecomers, guests who leave, and a TV that comes by the short code."""

import csv
import io

from halfsaid.engine import Match
from halfsaid.hosting import saved_games, saves
from tests.web.friends.evening import until
from tests.web.guests.playing import play_on, refused


def test_a_latecomer_takes_a_bots_seat_but_not_the_credit_for_its_moves(evening):
    host, guest = people = evening.table(1, rounds=2, first=2)
    play_on(people, lambda now: now["view"]["history"])
    host.post("settings", allows_latecomers=False).raise_for_status()
    assert "taken" in refused(host.post("join", invite=host.invite, name="Late"))[1]
    host.post("settings", allows_latecomers=True).raise_for_status()
    late = evening.join(host, "Late")
    view = Match.replay(saves.read(host.game)).view(2)
    assert late.look()["view"]["hand"] == list(view.hand)

    evening.kill()
    evening.start(evening.port)
    end = play_on([host, guest, late])
    assert late.look()["last_move"][1]["type"] == "vote"
    assert ["A bot" in each["speaker"] for each in end["scene"]["rounds"]] == [True, False]
    assert 2 not in [thought["actor"] for thought in end["thoughts"]]
    rows = list(csv.DictReader(io.StringIO(host.call("GET", "rounds").text)))
    assert [(row["teller"], row["voter_count"]) for row in rows] == [("bot", "2"), ("bot", "3")]


def test_a_stand_ins_clue_is_a_bots_and_never_the_best(evening):
    host, guest = people = evening.table(1, rounds=1, first=1)
    host.post("seats/1", has_stand_in=True).raise_for_status()
    assert host.settled()["scene"]["speaker"] == "A bot, playing for Guest 1, says"
    guest.post("seats/1", has_stand_in=False).raise_for_status()
    assert not host.look()["friends"]["seats"][1]["has_stand_in"]
    scene = play_on(people)["scene"]
    assert 0 < scene["rounds"][0]["found"] < scene["rounds"][0]["voting"]
    assert scene["best"] is None
    assert guest.look()["scene"]["rounds"][0]["speaker"] == "A bot, playing for you, says"
    assert saved_games()[0].clues == []


def test_a_guest_changes_their_name_and_leaves_and_the_seat_waits(evening):
    host, guest = evening.table(1, first=1)
    guest.post("seats/1", name="Ana", face="badger").raise_for_status()
    assert host.look()["characters"][1] == {"name": "Ana", "animal": "badger"}
    hand = guest.listen().look()["view"]["hand"]
    guest.call("DELETE", "seats/1").raise_for_status()
    assert until(lambda: guest.heard["friends"]["farewell"]) == "left"
    assert guest.call("GET", "").json()["reason"] == "left"

    host.post("settings", timer=1).raise_for_status()
    now = host.post("answer").json()
    assert (now["state"], now["bots_due"], now["friends"]["seconds_left"]) == (0, False, None)
    assert now["friends"]["waiting"] == "Waiting for someone to take the open seat"
    host.post("settings", timer=None).raise_for_status()
    assert evening.join(host, "Ben").look()["view"]["hand"] == hand

    host.call("DELETE", "seats/1").raise_for_status()
    host.post("seats/1", has_stand_in=True).raise_for_status()
    assert host.settled()["view"]["clue"]


def test_a_tv_comes_in_by_a_short_code_that_the_host_confirms(evening):
    host = evening.invite(1).listen()
    code = host.look()["friends"]["links"]["screen_code"]
    stranger = evening.person(evening.network_url, host.game)
    assert stranger.post("/api/screens", code="AAAA").json()["reason"] == "wrong_code"
    asked = [stranger.post("/api/screens", code=f" {code.lower()}").json() for _ in range(2)]
    tv, other = (evening.person(evening.network_url, each["id"], each["token"]) for each in asked)
    numbers = [each["number"] for each in asked]
    until(lambda: host.heard["friends"]["screen_requests"] == numbers)
    assert {tv.call("GET", "").json()["reason"] for _ in range(15)} == {"unconfirmed"}

    host.post(f"screens/{numbers[0]}").raise_for_status()
    host.call("DELETE", f"screens/{numbers[1]}").raise_for_status()
    assert other.call("GET", "").json()["reason"] == "declined"
    assert refused(host.post(f"screens/{numbers[1]}"))[0] == 400
    now = tv.look()
    assert (now["view"]["seat"], now["friends"]["links"]) == (-1, None)

    # It shows the invitation for as long as a seat is open.
    assert now["friends"]["invitation"] == host.made["link"]
    assert [tv.call("GET", "qr", params={"of": of}).status_code for of in ("invite", "screen")] == [
        200,
        403,
    ]
    guest = evening.join(host, "A")
    assert tv.look()["friends"]["invitation"] is guest.look()["friends"]["invitation"] is None
    assert tv.call("GET", "qr").status_code == 403
