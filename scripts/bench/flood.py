"""How long other guests wait while one floods a route, against how long they wait in quiet.

Name routes as arguments to try only those.
"""

import asyncio
import contextlib
import multiprocessing
import statistics
import sys
import time
from typing import Any, NamedTuple

from bare_http import Connection, serving_guests
from figures import show

_RULES = {"game": "odyssey", "players": 6, "first": 1}
_CONNECTIONS = 70
# The flood runs this long before the waits are measured, and then this many are.
_LEAD_SECONDS, _SAMPLES = 1.0, 40
_GAP_SECONDS = 0.01


class _Guest(NamedTuple):
    url: str
    token: str
    game: str
    invite: str


class _Flood(NamedTuple):
    """Each request is on a new connection, which is dropped as the reply begins."""

    path: str
    # `{n}` in a text stands for the request's number, so that no answer comes from a cache.
    body: dict[str, Any] | None = None
    connections: int = _CONNECTIONS
    # If false, the connection is dropped as soon as the request is sent.
    waits: bool = True
    token: str | None = None


def _floods(guest: _Guest, now: Any, code: str) -> dict[str, _Flood]:
    game, card = guest.game, now["view"]["hand"][0]
    tell = {"type": "tell", "clue": "a clue", "card": card}
    floods = {
        "events": _Flood(f"{game}/events"),
        "state": _Flood(game),
        "earlier state": _Flood(f"{game}?at=0"),
        "move": _Flood(f"{game}/move", {"state": 99, "move": tell}),
        "malformed move": _Flood(f"{game}/move", {}),
        "draft": _Flood(f"{game}/draft", {"state": 0, "move": tell}),
        "answer": _Flood(f"{game}/answer", {}),
        "coach": _Flood(f"{game}/coach", {"clue": "the long way home {n}", "card": card}),
        "hints": _Flood(f"{game}/hints"),
        "naming": _Flood(f"{game}/naming", {"thing": "teapot {n}"}),
        "language": _Flood(f"{game}/language", {"text": "een lange weg naar huis {n} " * 60}),
        "seats": _Flood(f"{game}/seats/1", {"name": "Guest {n}"}),
        "picture": _Flood(now["pictures"][card]["url"]),
        "invitation": _Flood(f"{game}/invitation", {"invite": guest.invite}),
        "join": _Flood(f"{game}/join", {"invite": guest.invite, "name": "Guest {n}"}),
        "screens": _Flood("/api/screens", {"code": code}),
        "page": _Flood("/static/js/messages.js"),
        "forbidden": _Flood("/api/lobby"),
        "wrong token": _Flood(game, token="wrong"),
    }
    for name in ("events", "state", "coach", "seats"):
        floods[f"{name}, one at a time"] = floods[name]._replace(connections=1)
    return floods | {"events, unread": floods["events"]._replace(waits=False)}


async def _pour(guest: _Guest, flood: _Flood) -> None:
    numbers = iter(range(sys.maxsize))

    async def keep_asking() -> None:
        for number in numbers:
            body = flood.body and {
                name: value.replace("{n}", str(number)) if isinstance(value, str) else value
                for name, value in flood.body.items()
            }
            with contextlib.suppress(OSError, asyncio.IncompleteReadError):
                connection = await Connection(guest.url, flood.token or guest.token).open()
                connection.write(flood.path, body)
                if flood.waits:
                    await connection.head()
                await connection.close()

    await asyncio.gather(*(keep_asking() for _ in range(flood.connections)))


def _flood(guest: _Guest, flood: _Flood, has_begun: Any) -> None:
    has_begun.set()
    asyncio.run(_pour(guest, flood))


async def _table(url: str) -> tuple[list[_Guest], str]:
    """Two guests, and the code for a shared screen."""
    host = await Connection(url).open()
    made = await host.ask("", {"rules": _RULES, "guests": 2})
    game, guests = f"/{made['id']}", []
    for name in "AB":
        seated = await host.ask(f"{game}/join", {"invite": made["invite"], "name": name})
        guests.append(_Guest(made["link"], seated["token"], game, made["invite"]))
    await host.ask(f"{game}/settings", {"allows_coach": True})
    code = (await host.ask(game))["friends"]["links"]["screen_code"]
    await host.close()
    return guests, code


async def _waits(guests: list[_Guest]) -> list[float]:
    """For each guest, the mean seconds that a look at their game takes."""
    connections = [await Connection(guest.url, guest.token).open() for guest in guests]
    times: list[list[float]] = [[] for _ in guests]
    for _ in range(_SAMPLES):
        for guest, connection, own in zip(guests, connections, times, strict=True):
            await asyncio.sleep(_GAP_SECONDS)
            started = time.perf_counter()
            await connection.text(guest.game)
            own.append(time.perf_counter() - started)
    await asyncio.gather(*(connection.close() for connection in connections))
    return [statistics.fmean(own) for own in times]


async def _new_floods(url: str) -> tuple[_Guest, _Guest, dict[str, _Flood]]:
    """A guest who has not been slowed yet, their neighbour, and what they can flood."""
    (flooder, neighbour), code = await _table(url)
    connection = await Connection(flooder.url, flooder.token).open()
    floods = _floods(flooder, await connection.ask(flooder.game), code)
    # The first such request loads word lists for a second or so, with or without a flood.
    await connection.ask(floods["language"].path, floods["language"].body)
    await connection.close()
    return flooder, neighbour, floods


async def _measure(url: str, names: list[str]) -> None:
    processes = multiprocessing.get_context("spawn")
    (elsewhere, _), _ = await _table(url)
    for name in names or (await _new_floods(url))[2]:
        flooder, neighbour, floods = await _new_floods(url)
        quiet = await _waits([neighbour, elsewhere])
        has_begun = processes.Event()
        process = processes.Process(target=_flood, args=(flooder, floods[name], has_begun))
        process.start()
        try:
            has_begun.wait()
            await asyncio.sleep(_LEAD_SECONDS)
            flooded = await _waits([neighbour, elsewhere])
        finally:
            process.kill()
            process.join()
        ratios = (f"{during / before:.1f}x" for during, before in zip(flooded, quiet, strict=True))
        what = f"{name}: at that table, at another ({1000 * quiet[0]:.1f} ms in quiet)"
        show(what, ", ".join(ratios), "under 5x")


def main() -> None:
    with serving_guests() as (url, _):
        asyncio.run(_measure(url, sys.argv[1:]))


if __name__ == "__main__":
    main()
