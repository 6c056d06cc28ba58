"""What someone other than the host can reach."""

import contextlib
import select
import socket

import pytest

from halfsaid.hosting.database import saves_file
from halfsaid.web import request_filter, sockets
from halfsaid.web.friends import pacing
from halfsaid.web.friends.wrong_guesses import FREE_GUESSES
from halfsaid.web.routes import decks, dibs, friends, games, lobby, screens
from halfsaid.web.tables import all_tables, streams
from halfsaid.web.tables.pages import MOST_STREAMS_EACH
from tests.web.friends.evening import NETWORK, is_listening, until
from tests.web.guests.playing import play_on, refused

GAME = "/games/{game}"
JOINING = {("POST", f"{GAME}/join"), ("POST", f"{GAME}/invitation"), ("POST", "/screens")}
WATCHING = {("GET", GAME), ("GET", f"{GAME}/events"), ("GET", "/picture")}
PLAYING = {("POST", f"{GAME}/{route}") for route in ("move", "draft", "answer", "naming")}
ROUTES = {
    (method, route.path)
    for module in (decks, dibs, friends, games, lobby, screens)
    for route in module.router.routes
    for method in route.methods
}


def statuses(person, routes, game, **headers):
    def status(method, path):
        path = "/api" + path.format(game=game, key="built-in", seat=2, number=10)
        return person.call(method, path, headers, json={"clue": "a"}).status_code

    return {status(*route) for route in routes}


def test_every_route_is_the_hosts_but_for_these(evening):
    host, guest = people = evening.table(1, rounds=1)
    screen, stranger = evening.screen(host), evening.person(evening.network_url, host.game)
    other = evening.table(1)[0].game
    solo = host.post("/api/games").json()["id"]
    play_on(people)
    before = saves_file().read_bytes()
    assert len(ROUTES) > 30

    assert statuses(stranger, ROUTES - JOINING, host.game) == {403}
    assert statuses(screen, ROUTES - JOINING - WATCHING, host.game) == {403}
    renaming = ("POST", f"{GAME}/seats/{{seat}}")
    own = ROUTES - JOINING - WATCHING - PLAYING - {renaming}
    for seat, change in ((0, {"name": "B"}), (1, {"swap_with": 2}), (1, {"is_open": True})):
        assert guest.post(f"seats/{seat}", **change).status_code == 403
    for url in (evening.network_url, evening.url):
        guest.url = url
        assert statuses(guest, own, host.game) == {403}
        for game in (other, solo, "00000000"):
            assert statuses(guest, ROUTES - JOINING - {("GET", "/picture")}, game) == {403}
    assert saves_file().read_bytes() == before
    for path in ("/", "/static/js/main.js"):
        assert stranger.call("GET", path).status_code == 200
    for path in ("/static/%2e%2e/app.py", "/static/%2e%2e/%2e%2e/api/games", "/docs"):
        assert stranger.call("GET", path).status_code in (403, 404)


def test_a_bad_token_does_not_make_a_request_from_loopback_the_hosts(evening):
    host = evening.invite(1)
    for header in (
        "Bearer wrong",
        "Bearer",
        "",
        "Basic YTpi",
        f"Bearer {host.invite}",
        b"Bearer \xe9",
    ):
        assert host.call("GET", "", {"Authorization": header}).status_code in (401, 403)


@pytest.mark.model
def test_the_coach_is_the_hosts_to_allow(evening):
    host, guest = evening.table(1, first=1)
    draft = {"clue": "moon", "card": guest.look()["view"]["hand"][0]}
    assert guest.post("coach", **draft).status_code == 403
    host.post("settings", allows_coach=True)
    assert 0 <= guest.post("coach", **draft).json()["share"] <= 1
    # Whether the host holds a card is not to be found out by asking about it.
    others = host.look()["view"]["hand"][0], "no-such-card"
    assert len({refused(guest.post("coach", clue="moon", card=card)) for card in others}) == 1

    host, guest = evening.table(1, game="dibs", first=1)
    assert guest.call("GET", "hints").status_code == 403
    host.post("settings", allows_coach=True)
    assert guest.call("GET", "hints").json()["things"]


def test_a_forwarded_request_is_never_the_hosts(evening):
    host, guest = evening.table(1)
    guest.url = evening.url
    for header in (
        {"X-Forwarded-For": "127.0.0.1"},
        {"X_Forwarded_For": "127.0.0.1"},
        {"X-Forwarded-Proto": "https"},
        {"Forwarded": "for=127.0.0.1"},
        {"X-Real-IP": "127.0.0.1"},
        {"Via": "1.1 proxy"},
        {"CF-Connecting-IP": "127.0.0.1"},
        {"True-Client-IP": "127.0.0.1"},
        {"Tailscale-User-Login": "a"},
        # A tunnel that adds nothing still passes on what the guest called the server.
        {"Host": f"{NETWORK}:{evening.port}"},
    ):
        assert host.call("GET", "", header).status_code == 403
        assert guest.call("GET", "", header).json()["view"]["seat"] == 1
    request = f"GET /api/games HTTP/1.0\r\nHost: 127.0.0.1:{evening.port}\r\n\r\n"
    with connected("127.0.0.1", evening.port, request) as connection:
        assert b" 403 " in connection.recv(20)
    # Nor does calling the guests' address by the host's name help.
    stranger = evening.person(evening.network_url, host.game)
    assert stranger.call("GET", "", {"Host": f"127.0.0.1:{evening.port}"}).status_code == 403


def test_host_and_origin_are_checked_for_guests_too(evening):
    host, guest = evening.table(1)
    assert guest.call("GET", "", {"Origin": evening.network_url}).status_code == 200
    for header in (
        {"Host": f"games.example:{evening.port}"},
        {"Host": f"{NETWORK}:1"},
        {"Origin": "http://games.example"},
        {"Origin": evening.url},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert guest.call("GET", "", header).status_code == 403
        joining = {"invite": host.invite, "name": "A"}
        assert guest.call("POST", "join", header, json=joining).status_code == 403
    assert host.call("GET", "", {"Origin": evening.network_url}).status_code == 403


@pytest.mark.parametrize("guessed", ["invitation", "token"])
def test_wrong_guesses_are_slowed_and_the_seated_play_on(evening, guessed):
    host = evening.invite(2)
    token = host.post("join", invite=host.invite, name="A").json()["token"]
    screen = evening.screen(host)

    def guess(secret):
        if guessed == "invitation":
            return host.post("join", invite=secret, name="B")
        return host.call("GET", "", {"Authorization": f"Bearer {secret}"})

    codes = [guess(f"wrong-{n}").status_code for n in range(3 * FREE_GUESSES)]
    assert codes[:FREE_GUESSES] == [401] * FREE_GUESSES and codes.count(429) > FREE_GUESSES
    assert host.replies[-1].headers["retry-after"]
    # A right guess is not even tried.
    assert screen.call("GET", "").status_code == 429
    assert evening.person(evening.url, host.game, token).look()["view"]["seat"] == 1
    assert host.look()["view"]["seat"] == 0


def test_a_wrong_guess_tells_nothing_of_which_games_there_are(evening):
    host = evening.invite(1)
    games = host.game, host.post("/api/games").json()["id"], "00000000"
    strangers = [evening.person(evening.network_url, game, "wrong") for game in games]
    replies = [
        (each.call("GET", ""), each.post("join", invite="a", name="A")) for each in strangers
    ]
    assert len({refused(reply) for pair in replies for reply in pair}) == 1


def test_the_network_is_listened_to_only_while_a_table_is_open(evening):
    def is_open():
        return is_listening(NETWORK, evening.port)

    evening.person(evening.url, None).post("/api/games").raise_for_status()
    assert not is_open()
    host, guest = evening.table(1)
    other = evening.invite(1)
    guest.listen()
    host.post("close").raise_for_status()
    guest.reader.join(30)
    assert guest.heard["friends"]["door"] == "closed" and not guest.reader.is_alive()
    assert is_open() and guest.call("GET", "").status_code == 401
    other.call("DELETE", "").raise_for_status()
    host.look()
    assert not is_open()

    host.post("open").raise_for_status()
    assert guest.look()["view"]["seat"] == 1
    assert guest.post("invitation", invite=host.invite).status_code == 401
    evening.server.tables.pause(all_tables.FORGOTTEN_SECONDS)
    assert is_open()
    evening.server.tables.pause()
    assert not is_open()
    host.look()
    assert is_open()


def test_a_command_does_not_delete_a_table_that_is_being_served(evening, command):
    host = evening.invite(1)
    status, _, error = command("saves", "delete", host.game)
    assert (status, "is serving that table" in " ".join(error.split())) == (1, True)
    assert host.look()["id"] == host.game
    evening.server.tables.stop()
    assert command("saves", "delete", host.game)[0] == 0


def connected(address, port, sent=""):
    connection = socket.create_connection((address, port), timeout=30)
    connection.sendall(sent.encode())
    return connection


def unfinished_move(evening, guest, route="move"):
    head = (
        f"POST /api/games/{guest.game}/{route} HTTP/1.1\r\nHost: {NETWORK}:{evening.port}\r\n"
        f"Authorization: Bearer {guest.token}\r\nContent-Length: 9\r\n\r\n{{"
    )
    return connected(NETWORK, evening.port, head)


def is_dropped(connection):
    connection.setblocking(False)
    try:
        return connection.recv(1) == b""
    except OSError as error:
        return isinstance(error, ConnectionError)


def test_idle_connections_make_way_for_people(evening, monkeypatch):
    monkeypatch.setattr(sockets, "MOST_CONNECTIONS", 10)
    host, guest = evening.table(1, first=0)
    guest.listen()
    with contextlib.ExitStack() as stack:
        idle = [stack.enter_context(connected(NETWORK, evening.port, "GET")) for _ in range(30)]
        until(lambda: sum(map(is_dropped, idle)) > 20)
        host.play()
        assert until(lambda: guest.heard["your_turn"]) and guest.look()["your_turn"]


def test_slow_large_and_many_requests_are_cut_short(evening, monkeypatch):
    host, guest, other = evening.table(2)
    assert guest.call("POST", "move", content=b" " * 64_001).status_code == 413
    assert guest.call("POST", "join", content=iter([b" " * 40_000] * 2)).status_code == 413
    monkeypatch.setattr(pacing, "MOST_WAITING", 2)
    with contextlib.ExitStack() as stack:
        three = [stack.enter_context(unfinished_move(evening, guest)) for _ in range(3)]
        (answered,), _, _ = select.select(three, [], [], 30)
        assert b" 429 " in answered.recv(20)
        assert other.look() and host.look()
    until(lambda: guest.call("GET", "").status_code == 200)

    monkeypatch.setattr(request_filter, "_BODY_SECONDS", 0.05)
    with unfinished_move(evening, guest) as slow:
        assert b" 408 " in slow.recv(20)
    monkeypatch.setattr(sockets, "_SILENT_SECONDS", 0.05)
    with connected(NETWORK, evening.port, "GET") as silent:
        until(lambda: is_dropped(silent))


def test_events_wait_in_line_with_their_senders_requests_but_moves_do_not(evening, monkeypatch):
    _, guest, other = evening.table(2, first=1)
    now = guest.look()
    monkeypatch.setattr(pacing, "MOST_WAITING", 2)
    monkeypatch.setattr(pacing, "_FULL_LINE_SECONDS", 0)
    with contextlib.ExitStack() as stack:
        three = [stack.enter_context(unfinished_move(evening, guest, "draft")) for _ in range(3)]
        select.select(three, [], [], 30)
        assert guest.call("GET", "events").status_code == 429
        guest.play(now).raise_for_status()
        assert other.listen().heard["view"]["clue"]


def test_a_seat_has_only_so_many_streams_and_none_outlives_its_reader(evening):
    host, guest = evening.table(1)
    tabs = [
        evening.person(guest.url, guest.game, guest.token) for _ in range(MOST_STREAMS_EACH + 2)
    ]
    for tab in tabs:
        tab.listen()
    until(
        lambda: [tab.reader.is_alive() for tab in tabs] == [False] * 2 + [True] * MOST_STREAMS_EACH
    )
    for tab in tabs:
        tab.hang_up()
    until(lambda: not evening.server.tables.get(host.game).pages.streams)


def test_a_reader_who_falls_far_behind_is_let_go(evening, monkeypatch):
    monkeypatch.setattr(streams, "_MOST_UNREAD", 3)
    host, guest = evening.table(1)
    guest.listen()
    (stream,) = evening.server.tables.get(host.game).pages.streams
    streams.deliver([(stream, ":\n\n")] * 10)
    guest.reader.join(30)
    assert not guest.reader.is_alive()
