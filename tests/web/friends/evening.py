"""A server of the test's own, and people who use its routes."""

import copy
import json
import random
import socket
import threading
import time

import httpx

from halfsaid.agent.setup import Setup
from halfsaid.engine import Match
from halfsaid.hosting import saves
from halfsaid.progress import SILENT
from halfsaid.web.app import create_app
from halfsaid.web.game_server import GameServer
from halfsaid.web.sockets import http_server, listening_socket

# It stands in for the home network, so that these tests listen on no real one.
NETWORK = "127.0.0.2"
THINGS = ["teapot", "tiger", "apple", "piano", "candle", "ladder", "violin", "spoon", "bicycle"]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return found


def is_listening(address, port):
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


class Evening:
    def __init__(self, kits):
        self._kits, self._people = kits, []
        self.client = httpx.Client(timeout=60, trust_env=False)
        self.start()

    def start(self, port=0, bots=None):
        self.server = GameServer(Setup(model="notes", encoder="spelling"), None, bots, 7, SILENT)
        self.server._kits = self._kits
        listener = listening_socket("127.0.0.1", port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._http = http_server(create_app(self.server, self.port))
        self.server.resume_tables()
        self._thread = threading.Thread(target=self._http.run, args=([listener],), daemon=True)
        self._thread.start()

    def kill(self):
        self._http.should_exit = True
        self.server.tables.stop()
        self._thread.join()

    def end(self):
        self.kill()
        for person in self._people:
            person.hang_up()
        self.client.close()

    def invite(self, guests, order=(), **rules):
        """The host of a new table."""
        order = {"rules": rules, "guests": guests, **dict(order)}
        made = self.client.post(f"{self.url}/api/games", json=order).raise_for_status().json()
        host = self.person(self.url, made["id"])
        host.made, host.invite = made, made["invite"]
        self.network_url = made["link"].partition("/#")[0]
        return host

    def person(self, url, game, token=None):
        self._people.append(Person(self.client, url, game, token))
        return self._people[-1]

    def join(self, host, name, **more):
        stranger = self.person(self.network_url, host.game)
        seated = stranger.post("join", invite=host.invite, name=name, **more).raise_for_status()
        guest = self.person(self.network_url, host.game, seated.json()["token"])
        assert guest.look()["view"]["seat"] == seated.json()["seat"]
        return guest

    def screen(self, host):
        return self.person(self.network_url, host.game, host.made["screen_link"].split("/")[-1])

    def table(self, guests, order=(), **rules):
        """The host and the guests, seated."""
        host = self.invite(guests, order, **rules)
        return [host, *(self.join(host, f"Guest {number}") for number in range(1, guests + 1))]


class Person:
    def __init__(self, client, url, game, token):
        self._client, self.url, self.game, self.token = client, url, game, token
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        # Every reply's text, and each pushed event's with the reply that it made.
        self.replies, self.events = [], []
        self._stream = None

    def call(self, method, route, headers=(), **request):
        path = route if route.startswith("/") else f"/api/games/{self.game}/{route}".rstrip("/")
        headers = self.headers | dict(headers)
        reply = self._client.request(method, self.url + path, headers=headers, **request)
        self.replies.append(reply)
        return reply

    def post(self, route, **body):
        return self.call("POST", route, json=body)

    def look(self, **query):
        return self.call("GET", "", params=query).raise_for_status().json()

    def settled(self):
        """Once the server's bots have moved."""
        return until(lambda: not (now := self.look())["bots_due"] and now)

    def any_move(self, now, rng=None):
        rng = rng or random.Random(1)
        actor = "referee" if now["view"]["phase"] == "verdict" else now["view"]["seat"]
        view = Match.replay(saves.read(self.game), now["state"]).view(actor)
        return view.random_move(rng, lambda: rng.choice(THINGS)).to_json()

    def play(self, now=None, rng=None):
        now = now or self.look()
        return self.post("move", state=now["state"], move=self.any_move(now, rng))

    def listen(self):
        url = f"{self.url}/api/games/{self.game}/events"
        request = self._client.build_request("GET", url, headers=self.headers)
        self._stream = self._client.send(request, stream=True).raise_for_status()
        self.reader = threading.Thread(target=self._read, args=(self._stream,), daemon=True)
        heard = len(self.events)
        self.reader.start()
        until(lambda: len(self.events) > heard)
        return self

    def hang_up(self):
        if self._stream and self.reader.is_alive():
            connection = self._stream.extensions["network_stream"].get_extra_info("socket")
            try:
                connection.shutdown(socket.SHUT_RDWR)
            except OSError:
                return
            self.reader.join()

    @property
    def heard(self):
        return self.events[-1][1]

    def _read(self, stream):
        try:
            for line in stream.iter_lines():
                if line.startswith("data: "):
                    data = json.loads(line.removeprefix("data: "))
                    whole = data if isinstance(data, dict) else patched(self.heard, data)
                    self.events.append((line, whole))
        except httpx.TransportError:
            pass
        finally:
            stream.close()


def patched(whole, operations):
    whole = dict(whole)
    for operation in operations:
        *above, last = (
            key.replace("~1", "/").replace("~0", "~") for key in operation["path"].split("/")[1:]
        )
        part = whole
        for key in above:
            part[key] = copy.copy(part[key])
            part = part[key]
        if operation["op"] == "remove":
            del part[last]
        elif isinstance(part, list):
            assert (operation["op"], last) == ("add", "-")
            part.append(operation["value"])
        else:
            assert (last in part) == (operation["op"] == "replace")
            part[last] = operation["value"]
    return whole
