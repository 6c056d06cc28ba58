"""How soon a move reaches twelve people, and whether reconnections make the server grow."""

import asyncio
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import psutil
from figures import show

from halfsaid.engine.game import Phase

_PEOPLE, _ROUNDS, _GAMES = 12, 8, 5
_WARMING, _RECONNECTIONS = 600, 2400
_PLAY = ("-m", "halfsaid", "play", "--no-browser", "--model", "notes", "--encoder", "spelling")
_RULES = {"game": "odyssey", "players": _PEOPLE, "rounds": _ROUNDS, "first": 0}
# Guests come through a listener of their own. This keeps it off the real network.
_NETWORK = "127.0.0.1"


class _Connection:
    """Bare sockets, since an HTTP library would take longer than the server does."""

    def __init__(self, url: str, token: str = "") -> None:
        self._url, self._token = urlsplit(url), token

    async def open(self) -> "_Connection":
        address = self._url.hostname, self._url.port
        self._reader, self._writer = await asyncio.open_connection(*address, limit=2**24)
        return self

    async def close(self) -> None:
        self._writer.close()
        await self._writer.wait_closed()

    async def send(self, path: str, body: object = None) -> dict[str, str]:
        """Returns the reply's headers."""
        content = "" if body is None else json.dumps(body)
        lines = [
            f"{'POST' if content else 'GET'} /api/games{path} HTTP/1.1",
            f"Host: {self._url.netloc}",
            "Content-Type: application/json",
            f"Content-Length: {len(content)}",
            *[f"Authorization: Bearer {self._token}"] * bool(self._token),
        ]
        self._writer.write("\r\n".join([*lines, "", content]).encode())
        status, *headers = (
            (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        )
        if " 200 " not in status:
            raise SystemExit(f"{path}: {status}")
        return dict(header.split(": ", 1) for header in headers)

    async def text(self, path: str, body: object = None) -> bytes:
        return await self._reader.readexactly(int((await self.send(path, body))["content-length"]))

    async def ask(self, path: str, body: object = None) -> Any:
        return json.loads(await self.text(path, body))

    async def hear_of(self, state: int) -> None:
        """Reads events until one brings that state."""
        whole, patch = f'"state": {state},'.encode(), f'"/state", "value": {state}}}'.encode()
        while not (whole in (event := await self._reader.readuntil(b"\n\n")) or patch in event):
            pass


def _move(now: Any) -> dict[str, Any]:
    phase, cards = now["view"]["phase"], now["scene"]["prompt"]["choices"]["cards"]
    told = {"clue": "a long way from home", "card": cards[0]}
    move = {"type": phase, **(told if phase == Phase.TELL else {"cards": cards[:1]})}
    return {"state": now["state"], "move": move}


async def _solo(url: str, rules: object) -> list[float]:
    """From sending each of a game's moves until its whole reply has come."""
    host, times = await _Connection(url).open(), []
    game = f"/{(await host.ask('', {'rules': rules}))['id']}"
    while not (now := await host.ask(f"{game}/answer", {}))["outcome"]:
        started = time.perf_counter()
        await host.text(f"{game}/move", _move(now))
        times.append(time.perf_counter() - started)
    await host.close()
    return times


async def _gather(url: str) -> tuple[str, list[tuple[str, str]]]:
    """A game's path, and each person's address and token."""
    host = await _Connection(url).open()
    made = await host.ask("", {"rules": _RULES, "guests": _PEOPLE - 1})
    game, people = f"/{made['id']}", [(url, "")]
    for seat in range(1, _PEOPLE):
        seated = await host.ask(f"{game}/join", {"invite": made["invite"], "name": f"Guest {seat}"})
        people.append((made["link"], seated["token"]))
    await host.close()
    return game, people


async def _listening(game: str, person: tuple[str, str], state: int) -> _Connection:
    stream = await _Connection(*person).open()
    await stream.send(f"{game}/events")
    await stream.hear_of(state)
    return stream


async def _together(game: str, people: list[tuple[str, str]]) -> list[float]:
    """From sending each move until all twelve have been told of it."""
    streams = [await _listening(game, person, 0) for person in people]
    times, seat = [], 0
    while True:
        mover = await _Connection(*people[seat]).open()
        now = await mover.ask(game)
        if now["your_turn"]:
            started = time.perf_counter()
            replying = asyncio.create_task(mover.text(f"{game}/move", _move(now)))
            for stream in streams:
                await stream.hear_of(now["state"] + 1)
            times.append(time.perf_counter() - started)
            now = json.loads(await replying)
        await mover.close()
        if now["outcome"]:
            await asyncio.gather(*(stream.close() for stream in streams))
            return times
        seat = now["friends"]["waiting_for"][0]


def _report(what: str, together: list[float], solo: list[float]) -> None:
    to_all, alone = statistics.median(together), statistics.median(solo)
    show(what, f"{to_all / alone:.2f}x", "under 3x")
    print(f"  {1000 * to_all:.1f} ms and {1000 * alone:.1f} ms")


async def _time_moves(url: str) -> None:
    solo, small, together = [], [], []
    for _ in range(_GAMES):
        solo += await _solo(url, _RULES)
        small += await _solo(url, {"game": "dixit", "players": 4, "rounds": _ROUNDS})
        together += await _together(*await _gather(url))
    each_round = 2 * _PEOPLE - 1
    _report("A move reaches twelve, against a solo move in that game", together, solo)
    _report("... against a solo move in Dixit for four", together, small)
    _report("The vote that reveals a round", together[each_round - 1 :: each_round], solo)


async def _reconnect(url: str, server: psutil.Process) -> None:
    game, people = await _gather(url)
    streams, sizes = [await _listening(game, person, 0) for person in people], []
    for count in (_WARMING, _RECONNECTIONS):
        for number in range(count):
            seat = number % _PEOPLE
            await streams[seat].close()
            streams[seat] = await _listening(game, people[seat], 0)
        sizes.append(server.memory_info().rss / 2**20)
    show(f"Memory after {_RECONNECTIONS:,} more reconnections", f"{sizes[1] / sizes[0]:.3f}x", "1x")
    print(f"  {sizes[1]:.1f} MB and {sizes[0]:.1f} MB")


@contextlib.contextmanager
def _serving() -> Iterator[tuple[str, psutil.Process]]:
    with tempfile.TemporaryDirectory() as home:
        settings = os.environ | {"HALFSAID_HOME": home, "HALFSAID_ADDRESS": _NETWORK}
        command = [sys.executable, *_PLAY]
        with subprocess.Popen(command, env=settings, text=True, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().strip(), psutil.Process(server.pid)
            finally:
                server.kill()


def main() -> None:
    with _serving() as (url, server):
        asyncio.run(_time_moves(url))
        asyncio.run(_reconnect(url, server))


if __name__ == "__main__":
    main()
