"""`play --guests` in a process of its own: killed, and reached from a second computer."""

import contextlib
import json
import signal
import subprocess
import sys
from types import SimpleNamespace

import httpx
import psutil
import pytest

from tests.web.friends.evening import NETWORK, Person, until
from tests.web.guests.playing import in_phase, play_on

pytestmark = pytest.mark.slow

PLAY = (sys.executable, "-m", "halfsaid", "play", "--no-browser")
QUICK = ("--model", "notes", "--encoder", "spelling")
HOSTS_ADDRESS, GUESTS_ADDRESS = "192.168.77.1", "192.168.77.2"
# Makes the requests that it reads, from whichever network it is in.
BROWSER = """
import http.client, json, sys
print(flush=True)
for line in sys.stdin:
    server, method, path, body, headers = json.loads(line)
    connection = http.client.HTTPConnection(server, timeout=60)
    try:
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        print(json.dumps([reply.status, reply.read().decode()]), flush=True)
    except ConnectionRefusedError:
        print('[0, "null"]', flush=True)
"""


@contextlib.contextmanager
def running(*command, **pipes):
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def listened_to(server):
    sockets = psutil.Process(server.pid).net_connections()
    return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}


def test_a_killed_server_resumes_with_everyones_seats(home, monkeypatch, tmp_path):
    monkeypatch.setenv("HALFSAID_ADDRESS", NETWORK)
    monkeypatch.setenv("PYTHONUTF8", "1")
    log = tmp_path / "log"
    with httpx.Client(timeout=60, trust_env=False) as client, log.open("a") as errors:
        with running(*PLAY, *QUICK, "--guests", "2", "--rounds", "2", stderr=errors) as server:
            url = server.stdout.readline().partition("/#")[0]
            network, _, _, game, invite = server.stdout.readline().strip().rsplit("/", 4)
            host, stranger = Person(client, url, game, None), Person(client, network, game, None)
            tokens = [stranger.post("join", invite=invite, name=n).json()["token"] for n in "AB"]
            people = [host, *(Person(client, network, game, token) for token in tokens)]
            secrets = [invite, host.look()["friends"]["links"]["screen"], *tokens]
            play_on(people, in_phase("vote"))
            before = [person.look()["view"] for person in people]
            assert listened_to(server) == {"127.0.0.1", NETWORK}

        with running(*PLAY, *QUICK, "--port", url.split(":")[-1], stderr=errors) as server:
            server.stdout.readline()
            # The guests need not wait for the host to come back.
            assert [person.look()["view"] for person in people[::-1]] == before[::-1]
            assert stranger.post("invitation", invite=invite).status_code == 200
            assert play_on(people)["outcome"]
            exported = host.call("GET", "export").text
            people[1].listen()
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0

    said = log.read_text("utf-8")
    assert "▀" in said and "Traceback" not in said and "ERROR" not in said
    files = [path.read_bytes() for path in (home / "data").rglob("*") if path.is_file()]
    kept = b"".join([said.encode(), exported.encode(), *files])
    assert [secret for secret in secrets if secret.encode() in kept or len(secret) < 22] == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--guests", 3, "--players", 3), "room for 1 to 2 guests"),
        (("--guests", 6), "room for 1 to 5 guests"),
        (("--guests", 1, "--terminal"), "Guests play in the browser"),
    ],
)
def test_guests_who_cannot_be_seated_are_refused(command, home, options, message):
    status, out, error = command("play", "--no-browser", *QUICK, *options)
    assert (status, out) == (1, "") and message in " ".join(error.split())


class Computer:
    """A network namespace, with a browser in it."""

    def __init__(self, browser):
        self._browser, self.pid = browser, str(browser.pid)
        self.enter = "nsenter", "--target", self.pid, "--user", "--net", "--preserve-credentials"

    def ip(self, command):
        subprocess.run([*self.enter, "ip", *command.split()], check=True, capture_output=True)

    def ask(self, server, method, path, body=None, **headers):
        """The status is 0 if nothing listens there."""
        headers["Content-Type"] = "application/json"
        request = server, method, path, body and json.dumps(body), headers
        print(json.dumps(request), file=self._browser.stdin, flush=True)
        status, text = json.loads(self._browser.stdout.readline())
        return SimpleNamespace(status=status, text=text, json=lambda: json.loads(text))


@pytest.fixture
def two_computers():
    """Joined to each other, and to nothing else."""

    def computer(*within):
        command = (*within, sys.executable, "-c", BROWSER)
        browser = stack.enter_context(running(*command, stdin=subprocess.PIPE))
        if not browser.stdout.readline():
            raise OSError(f"{within[0]} was refused")
        return Computer(browser)

    with contextlib.ExitStack() as stack:
        try:
            hosts = computer("unshare", "--map-root-user", "--net")
            guests = computer(*hosts.enter, "unshare", "--net")
            hosts.ip(f"link add wlan0 type veth peer name wlan0 netns {guests.pid}")
        except (OSError, subprocess.CalledProcessError) as error:
            pytest.skip(f"network namespaces cannot be made here: {error}")
        for each, address in ((hosts, HOSTS_ADDRESS), (guests, GUESTS_ADDRESS)):
            each.ip(f"address add {address}/24 dev wlan0")
            each.ip("link set wlan0 up")
            each.ip("link set lo up")
        yield hosts, guests


def test_the_boundary_from_a_second_address(two_computers, home, monkeypatch):
    hosts, guests = two_computers
    monkeypatch.delenv("HALFSAID_ADDRESS", raising=False)
    with running(*hosts.enter, *PLAY, *QUICK, "--port", "8000") as server:
        server.stdout.readline()
        # A virtual machine's adapter, whose name does not give it away.
        hosts.ip("link add eth1 type veth peer name eth2")
        hosts.ip("address add 192.168.56.1/24 dev eth1")
        for command in ("link set eth1 up", "link set eth2 up", "route add default dev wlan0"):
            hosts.ip(command)
        own, shared = "127.0.0.1:8000", f"{HOSTS_ADDRESS}:8000"
        solo = hosts.ask(own, "POST", "/api/games", {"guests": 0}).json()["id"]
        assert guests.ask(shared, "GET", "/").status == 0

        made = hosts.ask(own, "POST", "/api/games", {"guests": 1}).json()
        game = f"/api/games/{made['id']}"
        assert made["link"].startswith(f"http://{shared}/#")
        assert "<title>Halfsaid" in guests.ask(shared, "GET", "/").text
        for path in (game, "/api/games", "/api/statistics", "/api/decks"):
            for claim in ({}, {"Host": own}, {"Host": own, "X-Forwarded-For": "127.0.0.1"}):
                assert guests.ask(shared, "GET", path, **claim).status == 403
        assert hosts.ask(shared, "GET", game).status == 403

        joining = {"invite": made["invite"], "name": "Ana"}
        token = guests.ask(shared, "POST", f"{game}/join", joining).json()["token"]
        seated = {"Authorization": f"Bearer {token}"}
        assert guests.ask(shared, "GET", game, **seated).json()["view"]["seat"] == 1
        assert guests.ask(shared, "GET", f"/api/games/{solo}", **seated).status == 403
        assert guests.ask(shared, "DELETE", game, **seated).status == 403
        until(lambda: guests.ask(shared, "GET", game, Authorization="Bearer a").status == 429)
        assert guests.ask(shared, "GET", game, **seated).status == 200

        assert hosts.ask(own, "POST", f"{game}/close").status == 200
        assert guests.ask(shared, "GET", "/").status == 0
