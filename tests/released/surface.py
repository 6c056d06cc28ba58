"""What programs can see of Halfsaid, observed by running it."""

import contextlib
import csv
import importlib
import inspect
import io
import json
import re
import sys
from unittest import mock

import typer
from fastapi.testclient import TestClient

from halfsaid.agent.setup import Setup
from halfsaid.cli import main
from halfsaid.cli.app import app
from halfsaid.progress import SILENT
from halfsaid.web.app import create_app
from halfsaid.web.game_server import GameServer

SMALL = ("--model", "notes", "--encoder", "small")
HAND = "snowman-holiday;fox-court;whale-library;wolf-stairs"


def fields(data, path=""):
    """The path of every key, such as `view.history.clue`."""
    if isinstance(data, list):
        return {field for item in data for field in fields(item, path)}
    if not isinstance(data, dict):
        return set()
    paths = {f"{path}.{key}".lstrip("."): value for key, value in data.items()}
    return {field for path, value in paths.items() for field in (path, *fields(value, path))}


def commands(command=None, name="halfsaid"):
    command = command or typer.main.get_command(app)
    found = {name: {word for each in command.params for word in each.opts + each.secondary_opts}}
    for word, below in getattr(command, "commands", {}).items():
        found |= commands(below, f"{name} {word}")
    return found


def python_names(place):
    """The names in `module`, or the parameters of `module:name`."""
    path, _, name = place.partition(":")
    module = importlib.import_module(path)
    return set(inspect.signature(getattr(module, name)).parameters if name else dir(module))


def _web_app():
    server = GameServer(Setup(model="notes", encoder="small"), None, None, 7, SILENT)
    return create_app(server, 8000)


def routes():
    """By method, with ID for whatever varies in a path."""
    found = {}
    for path, methods in _web_app()._app._app.openapi()["paths"].items():
        for method in methods:
            route = re.sub(r"{\w+}", "ID", path.removeprefix("/api"))
            found.setdefault(method.upper(), set()).add(route)
    return found


def replies():
    client = TestClient(_web_app(), base_url="http://127.0.0.1:8000")
    found = {}

    def call(route, game="", **request):
        method, path = route.split()
        data = client.request(method, "/api" + path.replace("ID", game), **request).json()
        found.setdefault(route, set()).update(fields(data))
        return data

    order = {"rules": {"rounds": 1, "first": 0}, "bots": "easy", "deck": "built-in"}
    game = call("POST /games", json=order)["id"]
    card = call("GET /games/ID", game)["view"]["hand"][0]
    tell = {"state": 0, "move": {"type": "tell", "clue": "home", "card": card, "kind": "words"}}
    for _ in ("played", "stale"):
        call("POST /games/ID/move", game, json=tell)
    call("POST /games/ID/answer", game, json={"moves": 100})
    call("GET /games/ID/export", game)

    order = {"rules": {"game": "dibs", "first": 0}, "referees_ties": True}
    dibs = call("POST /games", json=order)["id"]
    call("POST /games/ID/naming", dibs, json={"thing": "elefant"})
    call("GET /games/ID", dibs, params={"at": 0})
    call("GET /games")
    call("GET /statistics")
    return found


def outputs(folder):
    def run(*arguments):
        out = io.StringIO()
        with (
            mock.patch.object(sys, "argv", ["halfsaid", *map(str, arguments)]),
            contextlib.redirect_stdout(out),
            contextlib.suppress(SystemExit),
        ):
            main()
        return out.getvalue()

    def lines(command, text, *options):
        (folder / "given").write_text(text, "utf-8")
        printed = run(command, folder / "given", *options)
        return fields([json.loads(line) for line in printed.splitlines()])

    played = {"game": "dixit", "players": list("abc"), "storyteller": "a"}
    played |= {"cards": {name: [name] for name in "abc"}, "votes": {"b": ["a"], "c": ["b"]}}
    claim = "thing,category,reason\napple,is edible,I made that up"
    found = {
        "score": lines("score", json.dumps(played) + "\n{}"),
        "tell": lines("tell", f"hand\n{HAND}", *SMALL),
        "guess": lines("guess", f"clue,table\nhome,{HAND}", *SMALL),
        "judge": lines("judge", claim, "--encoder", "small"),
    }
    bots = ("--bots", "balanced,random", "--workers", 1, "--write-rounds")
    run("tournament", *bots, "--games", 8, "--out", folder / "tournament", *SMALL)
    run("lab", "--clues", 4, "--panel-encoder", "small", "--out", folder / "lab", *SMALL)
    for path in folder.glob("*/*.*"):
        name = path.relative_to(folder).as_posix()
        found.setdefault(path.parent.name, set()).add(path.name)
        if path.suffix == ".json":
            found[name] = fields(json.loads(path.read_bytes()))
        elif path.suffix == ".csv":
            found[name] = set(next(csv.reader(path.read_text("utf-8-sig").splitlines())))
    return found
