"""Replies that hold only what a move has changed."""

import random

import pytest

from halfsaid.engine import Match
from halfsaid.hosting import saves
from tests.web.friends.evening import THINGS, patched


@pytest.mark.parametrize("game", ["dixit", "dibs"])
def test_changes_add_up_to_the_whole_reply_and_do_not_grow(client, game):
    name = client.post("/api/games", json={"rules": {"game": game, "players": 4}}).json()["id"]
    path, rng, sizes = f"/api/games/{name}", random.Random(1), []
    held = client.get(path).json()
    while not held["outcome"]:
        route, body = "answer", {"moves": 4}
        if not held["bots_due"]:
            view = Match.replay(saves.read(name)).view(0)
            move = view.random_move(rng, lambda: rng.choice(THINGS))
            route, body = "move", {"state": held["state"], "move": move.to_json()}
        # As if the models had arrived since.
        held["notice"] = "out of date"
        reply = client.post(f"{path}/{route}", json=body | {"since": held["state"]})
        held, whole = patched(held, reply.json()["patch"]), client.get(path)
        assert held == whole.json()
        sizes.append(len(reply.content))
    half = len(sizes) // 2
    assert sum(sizes[-half:]) < 1.3 * sum(sizes[:half])
    assert max(sizes) < len(whole.content) / 2


def test_whoever_is_behind_gets_a_whole_reply(client):
    name = client.post("/api/games", json={"rules": {"game": "dixit", "first": 1}}).json()["id"]
    path = f"/api/games/{name}"
    assert client.post(f"{path}/answer", json={"moves": 1}).json()["state"] == 1
    assert client.post(f"{path}/answer", json={"since": 0}).json() == client.get(path).json()
