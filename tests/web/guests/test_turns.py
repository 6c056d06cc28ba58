"""Moving at the same time, teams, the timer, and bots that stand in."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from halfsaid.hosting import saves
from tests.web.friends.evening import until
from tests.web.guests.playing import in_phase, play_on, refused


def test_twelve_move_at_once_and_none_is_stale(evening):
    people = evening.table(11, game="odyssey", players=12, first=0)
    people[0].play().raise_for_status()
    for phase in ("give", "vote"):
        seen = {guest: guest.look() for guest in people[1:]}
        assert {now["view"]["phase"] for now in seen.values()} == {phase}
        # Each is sent twice, as by a phone that lost the reply.
        with ThreadPoolExecutor(22) as threads:
            replies = list(threads.map(lambda g: g.play(seen[g]), [*seen] * 2))  # noqa: B023
        codes = [reply.status_code for reply in replies]
        assert [sorted(codes[n::11]) for n in range(11)] == [[200, 409]] * 11
    assert len(saves.read(people[0].game).entries) == 23


def test_repeated_outdated_and_unasked_moves_are_refused(evening):
    host, first, second = people = evening.table(2, players=3, first=0)
    assert refused(first.post("move", state=0, move=host.any_move(host.look())))[0] == 400
    host.play()
    early, theirs = first.look(), second.look()
    move = first.any_move(early)
    for state in (-1, 0, 2, 10**30):
        assert refused(first.post("move", state=state, move=move))[0] == 409
    assert refused(first.post("move", state=1, move=second.any_move(theirs)))[0] == 400
    assert refused(first.post("move", state=1, move=move, seat=2))[0] == 400
    first.post("move", state=1, move=move).raise_for_status()
    assert host.look()["friends"]["waiting"] == "Waiting for Guest 2"
    assert second.look()["friends"]["waiting_for"] == [2]
    assert [first.post("move", state=n, move=move).status_code for n in (1, 2)] == [409, 400]

    now = play_on(people, lambda now: now["view"]["history"] and now["view"]["phase"] == "give")
    assert refused(second.post("move", state=1, move=second.any_move(second.look())))[0] == 409
    assert host.look()["state"] == now["state"]


@pytest.mark.model
def test_ballots_are_cast_together(evening):
    rules = {"game": "dibs", "players": 2, "first": 1, "penalty": False}
    host, guest = evening.table(1, {"referees_ties": True}, **rules)
    for person, move in (
        (guest, {"type": "name", "thing": "teapot"}),
        (guest, {"type": "call", "space": 0}),
        (host, {"type": "challenge"}),
        (guest, {"type": "insist"}),
        (host, {"type": "challenge"}),
    ):
        person.post("move", state=person.look()["state"], move=move).raise_for_status()
    yes, no = ({"type": "ballot", "upheld": upheld} for upheld in (True, False))
    host.post("move", state=5, move=no).raise_for_status()
    guest.post("move", state=5, move=yes).raise_for_status()
    # The host's repeated ballot is not taken for the verdict, and the guest cannot give that.
    assert host.post("move", state=5, move=no).status_code == 409
    assert guest.post("move", state=7, move=yes).status_code == 400
    assert host.post("move", state=7, move=no).json()["view"]["turn"] == 2
    assert host.call("GET", "/api/memory?deck=built-in").json()["rulings"] == []


def test_in_a_team_of_two_people_both_say_and_the_first_decides(evening):
    host, first, second = evening.table(
        2, {"waits_for_host": True}, game="team", players=6, first=0
    )
    host.post("seats/2", swap_with=4).raise_for_status()
    host.post("start").raise_for_status()
    host.play()
    asked = host.settled()["asked"]
    for person, strength in ((second, "strong"), (first, "weak")):
        move = {"type": "confer", "strength": strength}
        person.post("move", state=asked, move=move).raise_for_status()
    now, partner = first.settled(), second.look()
    assert (now["view"]["strengths"], now["your_turn"]) == (["weak", "strong"], True)
    assert (partner["view"]["strengths"], partner["your_turn"]) == (["strong", "weak"], False)
    assert host.look()["view"]["strengths"] == [None, None]
    first.post("move", state=now["state"], move={"type": "choose", "giver": 4}).raise_for_status()
    assert host.settled()["friends"]["waiting_for"] == [4]
    second.play().raise_for_status()
    assert host.settled()["friends"]["waiting_for"] == [1]


def test_when_time_is_up_a_bot_moves_for_the_late_alone(evening, let_pass):
    host, prompt, late = evening.table(2, first=0)
    host.play()
    unanswered = late.settled()
    prompt.play().raise_for_status()
    assert unanswered["friends"]["seconds_left"] is None
    host.post("settings", timer=60)
    assert late.look()["friends"]["seconds_left"] == 60
    late.listen()
    let_pass(host, 60)
    until(lambda: late.heard["view"]["given"])
    host.post("settings", timer=None)
    assert saves.read(host.game).about["stand_ins"][0] == [1, 2, "give"]
    assert [1, 1, "give"] not in saves.read(host.game).about["stand_ins"]
    assert late.play(unanswered).status_code == 409
    assert late.look()["friends"]["seconds_left"] is None


@pytest.mark.parametrize("timer", [0, -1, 1.5, "60", 3601, True])
def test_a_timer_that_makes_no_sense_is_refused(evening, timer):
    assert refused(evening.invite(1).post("settings", timer=timer))[0] == 400


def test_a_bot_stands_in_and_gives_the_seat_back(evening):
    host, guest = people = evening.table(1, first=1, rounds=4)
    before = guest.look()
    host.post("seats/1", has_stand_in=True).raise_for_status()
    now = play_on(people, lambda now: now["view"]["history"])
    assert now["view"]["history"][0]["storyteller"] == 1
    # The bot's thinking would pass for the guest's.
    assert 1 not in [thought["actor"] for thought in now["thoughts"]]
    away = guest.look()
    assert not away["your_turn"] and away["friends"]["seats"][1]["has_stand_in"]
    move = guest.any_move(before)
    assert "Take it back" in refused(guest.post("move", state=away["state"], move=move))[1]

    host.post("seats/1", has_stand_in=False).raise_for_status()
    play_on(people, lambda now: 1 in now["friends"]["waiting_for"])
    guest.play().raise_for_status()


def test_a_guest_who_loses_the_network_is_seen_to_be_away_and_comes_back(evening):
    host, guest = evening.table(1, first=0)
    host.listen()

    def is_here():
        return host.heard["friends"]["seats"][1]["is_connected"]

    guest.listen()
    until(is_here)
    guest.hang_up()
    until(lambda: not is_here())
    host.play()
    now = host.settled()
    guest.listen()
    assert (guest.heard["state"], guest.heard["your_turn"]) == (now["state"], True)
    until(is_here)


def test_a_rematch_keeps_the_seats_and_their_tokens(evening):
    host, guest = people = evening.table(1, rounds=1)
    screen = evening.screen(host)
    play_on(people)
    again = host.post("rematch").json()["id"]
    assert guest.look()["friends"]["rematch"] == again
    for person, seat in ((guest, 1), (screen, -1)):
        person.game = again
        now = person.look()
        assert (now["view"]["seat"], now["friends"]["has_begun"]) == (seat, True)
    host.game = again
    assert play_on(people, in_phase("vote"))["characters"][1]["name"] == "Guest 1"
