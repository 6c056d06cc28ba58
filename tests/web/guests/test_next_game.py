"""One table for several games: the next game, its seats, the tally, and what ends a table."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from halfsaid.agent.families import load_kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import BUILT_IN, BUILT_IN_FOLDER
from halfsaid.engine import Rules
from halfsaid.hosting import Session, saved_games
from halfsaid.hosting.tables import all_tables
from tests.web.friends.evening import until
from tests.web.guests.playing import play_on, refused


def go_on(people, **order):
    made = people[0].post("rematch", **order).raise_for_status().json()
    for person in people:
        person.game = made["id"]
    return made


def test_asking_again_for_the_next_game_gives_the_same_one(evening):
    host, guest = evening.table(1)
    guest.listen()
    solo = evening.person(evening.url, host.post("/api/games").json()["id"])
    for person in (host, solo):
        with ThreadPoolExecutor(4) as threads:
            made = set(threads.map(lambda each: each.post("rematch").json()["id"], [person] * 4))
        assert made == {person.call("POST", "rematch").json()["id"]}
    assert len(saved_games()) == 4
    assert until(lambda: guest.heard["friends"]["rematch"]) == host.post("rematch").json()["id"]
    assert "gone on" in refused(guest.post("move", state=0, move={"type": "stop"}))[1]


def test_each_order_for_a_solo_rematch_has_its_own_game(evening):
    host = evening.person(evening.url, None)
    host.game = host.post("/api/games", language="en").json()["id"]
    orders = [{"language": "nl"}, {"language": "de"}, {}]
    made = [host.post("rematch", **order).json()["id"] for order in orders * 2]
    languages = [evening.person(evening.url, game).look()["language"] for game in made[:3]]
    assert (languages, made[3:]) == (["nl", "de", "en"], made[:3])


def test_the_host_may_think_again_until_the_next_game_has_begun(evening):
    host, guest = evening.table(1)

    def ask(game, **more):
        return host.post("rematch", rules={"game": game}, **more)

    made = [ask(game, waits_for_host=True).json()["id"] for game in ("team", "party", "team")]
    assert len(set(made)) == 3 and guest.look()["friends"]["rematch"] == made[-1]
    begun = ask("odyssey").json()["id"]
    assert evening.person(evening.url, begun).look()["view"]["rules"]["game"] == "odyssey"

    evening.kill()
    evening.start(evening.port)
    assert ask("odyssey").json()["id"] == host.post("rematch").json()["id"] == begun
    assert "gone on" in refused(ask("party"))[1]
    assert guest.look()["friends"]["rematch"] == begun


def test_a_switch_of_language_keeps_a_deck_that_is_not_on_the_page(evening, tmp_path):
    rules, deck = Rules(players=3), tmp_path / "deck"
    shutil.copytree(BUILT_IN_FOLDER / BUILT_IN, deck)
    setup = Setup(deck=deck, model="notes", encoder="spelling")
    host = evening.person(evening.url, Session.start(rules, load_kit(rules, setup)).id)
    switched = Session.resume(host.post("rematch", language="nl").json()["id"])
    assert (switched.chosen.language, switched.deck_places) == ("nl", (deck,))


@pytest.mark.model
def test_every_link_of_the_evening_leads_to_the_game_being_played(evening):
    host, guest = people = evening.table(1)
    first, screen = host.game, evening.screen(host)
    made = go_on([*people, screen])
    go_on([*people, screen], rules={"game": "dibs"})
    assert (guest.look()["view"]["seat"], screen.look()["view"]["seat"]) == (1, -1)
    for game, invite, seat in ((first, host.invite, 2), (made["id"], made["invite"], 3)):
        stranger = evening.person(evening.network_url, game)
        assert stranger.post("invitation", invite=invite).json()["title"] == "Ultimate Dibs"
        seated = stranger.post("join", invite=invite, name="Late").json()
        assert (seated["id"], seated["seat"]) == (host.game, seat)
        # They had no seat in the earlier game, so they see no hand of it.
        earlier = evening.person(evening.network_url, first, seated["token"]).look()
        assert (earlier["view"]["hand"], earlier["friends"]["rematch"]) == ([], host.game)


@pytest.mark.model
def test_the_next_game_may_be_any_game_with_other_seats(evening):
    people = evening.table(2, {"waits_for_host": True}, players=6)
    host, first, second = people
    host.post("seats/2", swap_with=5).raise_for_status()
    assert "no room" in refused(host.post("rematch", rules={"game": "dibs", "players": 2}))[1]
    assert refused(host.post("rematch", deck="nowhere"))[0] == 404
    assert len(saved_games()) == 1

    go_on(people, rules={"game": "dibs", "players": 3})
    assert [person.look()["view"]["seat"] for person in people] == [0, 1, 2]
    go_on(people, rules={"game": "team"}, bots="easy", waits_for_host=True)
    now = host.look()
    assert (now["view"]["rules"]["players"], set(now["bots"])) == (6, {"easy"})
    assert not first.look()["view"]["hand"]
    host.post("seats/2", swap_with=4).raise_for_status()
    host.post("seats/3", is_open=True).raise_for_status()
    assert evening.join(host, "New").look()["view"]["seat"] == 3
    host.post("start").raise_for_status()
    view = second.look()["view"]
    assert (view["seat"], view["rules"]["humans"], len(view["hand"])) == (4, [0, 1, 3, 4], 4)


def test_the_tally_and_the_bots_findings_run_across_games_and_a_restart(evening):
    host, guest = people = evening.table(1, rounds=1, first=2)
    ends = [play_on(people)]
    guest.post("seats/1", name="Ana").raise_for_status()
    go_on(people)
    ends.append(play_on(people))
    # Someone who sits down after a game has no part in its result.
    evening.join(host, "Late")
    go_on(people)
    evening.kill()
    evening.start(evening.port)

    status = guest.look()["friends"]
    rows = {row["name"]: row for row in status["tally"]}
    assert status["games_played"] == 2
    for name, seat in (("Host", 0), ("Ana", 1), ("Sage", 2)):
        outcomes = [end["outcome"] for end in ends]
        wins = sum(each["won"][seat] > 0 and not all(each["won"]) for each in outcomes)
        points = sum(each["scores"][seat] for each in outcomes)
        assert [rows[name][key] for key in ("games", "wins", "points")] == [2, wins, points]
    assert (rows["Late"]["games"], rows["Late"]["seat"], rows["Sage"]["seat"]) == (0, 2, None)

    reveals = [end["view"]["history"][0] for end in ends]
    found = [sum(each["card"] in votes for votes in each["votes"][:2]) / 2 for each in reveals]
    assert evening.server.tables.get(host.game).session.earlier_findings == found

    # She has one row, under her last name, when she has gone too.
    guest.call("DELETE", "seats/1").raise_for_status()
    assert rows["Ana"] | {"seat": None} in host.look()["friends"]["tally"]


def test_a_removed_guest_is_out_of_every_game_for_good(evening):
    host, guest, removed = people = evening.table(2)
    first = host.game
    go_on(people)
    host.call("DELETE", "seats/2").raise_for_status()
    removed.game = first
    assert removed.call("GET", "").json()["reason"] == "removed"
    evening.kill()
    evening.start(evening.port)
    second = host.game
    removed.game = go_on([host, guest])["id"]
    assert removed.call("GET", "").json()["reason"] == "removed"
    assert [seat["kind"] for seat in guest.look()["friends"]["seats"]][1:3] == ["guest", "bot"]

    # Nor does going back to the game in which they sat bring them back.
    for game in (host.game, second):
        host.call("DELETE", f"/api/games/{game}").raise_for_status()
    host.game = guest.game = removed.game = first
    host.post("open").raise_for_status()
    assert removed.call("GET", "").json()["reason"] == "removed"
    assert [seat["kind"] for seat in guest.look()["friends"]["seats"]][1:3] == ["guest", "open"]


def test_guests_are_told_of_a_deletion(evening):
    host, guest = people = evening.table(1)
    first = host.game
    go_on(people)
    guest.listen()
    host.call("DELETE", f"/api/games/{first}").raise_for_status()
    assert guest.look()["friends"]["door"] == "open"
    host.call("DELETE", "").raise_for_status()
    guest.reader.join(30)
    assert guest.heard["friends"]["farewell"] == "deleted"
    guest.url = evening.url
    assert guest.call("GET", "").json()["reason"] == "deleted"
    assert all_tables() == {}


def test_a_paused_table_is_shut_though_another_listens_on_its_port(evening):
    host, guest = evening.table(1, first=1)
    now = guest.look()
    evening.server.tables.pause()
    evening.invite(1)
    assert "paused" in refused(guest.play(now))[1]
    stranger = evening.person(evening.network_url, host.game)
    assert "paused" in refused(stranger.post("join", invite=host.invite, name="B"))[1]
    host.look()
    guest.play(now).raise_for_status()


def test_a_table_left_open_long_ago_is_not_opened_by_a_look_at_its_result(evening, monkeypatch):
    host, _ = people = evening.table(1, rounds=1)
    play_on(people)
    evening.kill()
    monkeypatch.setattr("halfsaid.web.tables.all_tables.FORGOTTEN_SECONDS", 0)
    evening.start(evening.port)
    assert host.look()["friends"]["door"] == "paused"
    assert "paused" in refused(host.post("join", invite=host.invite, name="B"))[1]


def test_the_screens_token_outlasts_many_reopenings(evening):
    host = evening.invite(1)
    for _ in range(40):
        host.post("open").raise_for_status()
    assert evening.screen(host).look()["view"]["seat"] == -1
    assert evening.join(host, "A").look()["view"]["seat"] == 1


def test_the_host_keeps_their_name_for_the_next_evening(evening):
    host = evening.invite(1)
    host.post("seats/0", name="Mum", face="owl").raise_for_status()
    host.call("DELETE", "").raise_for_status()
    evening.kill()
    evening.start()
    assert evening.invite(1).look()["characters"][0] == {"name": "Mum", "animal": "owl"}
