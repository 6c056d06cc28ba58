"""How soon a move reaches twelve people, and whether reconnections make the server grow."""

import asyncio
import json
import statistics
import time
from typing import Any

import psutil
from bare_http import Connection, serving_guests
from figures import show

from halfsaid.engine.game import Phase

_PEOPLE, _ROUNDS, _GAMES = 12, 8, 5
_WARMING, _RECONNECTIONS = 600, 2400
_RULES = {"game": "odyssey", "players": _PEOPLE, "rounds": _ROUNDS, "first": 0}


def _move(now: Any) -> dict[str, Any]:
    phase, cards = now["view"]["phase"], now["scene"]["prompt"]["choices"]["cards"]
    told = {"clue": "a long way from home", "card": cards[0]}
    move = {"type": phase, **(told if phase == Phase.TELL else {"cards": cards[:1]})}
    return {"state": now["state"], "move": move}


async def _solo(url: str, rules: object) -> list[float]:
    """From sending each of a game's moves until its whole reply has come."""
    host, times = await Connection(url).open(), []
    game = f"/{(await host.ask('', {'rules': rules}))['id']}"
    while not (now := await host.ask(f"{game}/answer", {}))["outcome"]:
        started = time.perf_counter()
        await host.text(f"{game}/move", _move(now))
        times.append(time.perf_counter() - started)
    await host.close()
    return times


async def _gather(url: str) -> tuple[str, list[tuple[str, str]]]:
    """A game's path, and each person's address and token."""
    host = await Connection(url).open()
    made = await host.ask("", {"rules": _RULES, "guests": _PEOPLE - 1})
    game, people = f"/{made['id']}", [(url, "")]
    for seat in range(1, _PEOPLE):
        seated = await host.ask(f"{game}/join", {"invite": made["invite"], "name": f"Guest {seat}"})
        people.append((made["link"], seated["token"]))
    await host.close()
    return game, people


async def _listening(game: str, person: tuple[str, str], state: int) -> Connection:
    stream = await Connection(*person).open()
    await stream.send(f"{game}/events")
    await stream.hear_of(state)
    return stream


async def _together(game: str, people: list[tuple[str, str]]) -> list[float]:
    """From sending each move until all twelve have been told of it."""
    streams = [await _listening(game, person, 0) for person in people]
    times, seat = [], 0
    while True:
        mover = await Connection(*people[seat]).open()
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


def main() -> None:
    with serving_guests() as (url, server):
        asyncio.run(_time_moves(url))
        asyncio.run(_reconnect(url, server))


if __name__ == "__main__":
    main()
