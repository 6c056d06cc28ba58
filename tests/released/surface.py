"""What programs can see of Halfsaid, observed by running it.

`0.1.0.json` is what these functions gave for that release. It is never made again.
"""

import contextlib
import csv
import importlib
import inspect
import io
import json
import sys
from unittest import mock

import typer
from fastapi.testclient import TestClient

from halfsaid.agent.setup import Setup
from halfsaid.cli import main
from halfsaid.cli.app import app
from halfsaid.engine.rules import VARIANTS
from halfsaid.progress import SILENT
from halfsaid.web.app import create_app
from halfsaid.web.game_server import GameServer

SMALL = ("--model", "notes", "--encoder", "small")
HAND = "snowman-holiday;fox-court;whale-library;wolf-stairs"
# Their keys are data: cards' ids, players' names, and what a bot chose to do or to note.
KEYED_BY_DATA = {"pictures", "points", "deeds", "move", "note", "step"}
DOCUMENTED = [
    "agent.setup:Setup",
    "arena:run_tournament",
    "arena.store:stored_record",
    "errors:HalfsaidError",
    "agent.dixit.generative:Generative",
    "agent.dixit.endpoint:Endpoint",
    "arena.lab:Panel",
    "arena.lab:Setup",
    "arena.lab:run_lab",
]


def fields(data, path=""):
    """The path of every key, such as `view.history.clue`."""
    if isinstance(data, list):
        return {field for item in data for field in fields(item, path)}
    if not isinstance(data, dict) or path.rpartition(".")[2] in KEYED_BY_DATA:
        return set()
    paths = {f"{path}.{key}".lstrip("."): value for key, value in data.items()}
    return {field for path, value in paths.items() for field in (path, *fields(value, path))}


def commands(command=None, name="halfsaid"):
    command = command or typer.main.get_command(app)
    found = {name: {word for each in command.params for word in each.opts + each.secondary_opts}}
    for word, below in getattr(command, "commands", {}).items():
        found |= commands(below, f"{name} {word}")
    return found


def python_names():
    """Each name, with its parameters and, in the engine, its attributes."""
    engine = importlib.import_module("halfsaid.engine").__all__
    found = {"halfsaid.engine.__all__": set(engine)}
    for place in (*DOCUMENTED, *(f"engine:{name}" for name in engine)):
        module, name = place.split(":")
        thing = getattr(importlib.import_module(f"halfsaid.{module}"), name)
        parts = found[f"halfsaid.{module}.{name}"] = set()
        if inspect.isclass(thing) and module == "engine":
            inherited = {*dir(tuple), *dir(Exception)}
            parts |= {part for part in dir(thing) if part[0] != "_"} - inherited
        if inspect.isclass(thing) or inspect.isfunction(thing):
            with contextlib.suppress(ValueError):
                taken = list(inspect.signature(thing).parameters)
                # `**variants` stands for a keyword for each.
                parts |= {f"{part}=" for part in taken + [*VARIANTS] * (taken[-1:] == ["variants"])}
    return found


def replies():
    table = GameServer(Setup(model="notes", encoder="small"), None, None, 7, SILENT)
    client = TestClient(create_app(table, 8000), base_url="http://127.0.0.1:8000")
    found = {}

    def call(route, key="", **request):
        method, path = route.split()
        reply = client.request(method, "/api" + path.replace("ID", key), **request)
        is_json = reply.headers["content-type"] == "application/json"
        data = reply.json() if is_json else {}
        found.setdefault(route, set()).update(fields(data), [f"status {reply.status_code}"])
        return data if is_json else reply.content

    order = {"rules": {"rounds": 1, "first": 0}, "bots": "easy", "deck": "built-in"}
    game = call("POST /games", json=order)["id"]
    card, *_ = (seen := call("GET /games/ID", game))["view"]["hand"]
    found["a picture in a reply"] = fields(seen["pictures"][card])
    picture = call("GET /picture", params=seen["pictures"][card]["url"].partition("?")[2])
    call("POST /games/ID/coach", game, json={"clue": "home", "card": card})
    tell = {"state": 0, "move": {"type": "tell", "clue": "home", "card": card, "kind": "words"}}
    for _ in ("played", "stale"):
        call("POST /games/ID/move", game, json=tell)
    call("POST /games/ID/answer", game, json={"moves": 100})
    call("GET /games/ID/export", game)
    call("POST /games/ID/rematch", game)

    order = {"rules": {"game": "dibs", "first": 0}, "referees_ties": True}
    dibs = call("POST /games", json=order)["id"]
    moves = {"type": "name", "thing": "apple"}, {"type": "call", "space": 0, "reason": "it is"}
    for state, move in enumerate(moves):
        call("GET /games/ID/hints", dibs)
        call("POST /games/ID/move", dibs, json={"state": state, "move": move})
    call("GET /games/ID", dibs, params={"at": 1})

    upload = call("POST /uploads")["key"]
    call("PUT /uploads/ID", upload, params={"name": "a.webp"}, content=picture)
    call("POST /uploads/ID", upload, json={"name": "Mine"})
    for page in ("lobby", "progress", "statistics", "games", "decks"):
        call(f"GET /{page}")
    call("DELETE /decks/ID", upload)
    call("GET /memory", params={"deck": "built-in"})
    call("POST /memory", json={"on": True})
    call("DELETE /memory", params={"deck": "built-in"})
    call("DELETE /rulings")
    call("DELETE /games/ID", game)
    call("PUT /speech", content=b"")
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
    found = {
        "score": lines("score", json.dumps(played) + "\n{}"),
        "tell": lines("tell", f"hand\n{HAND}", *SMALL),
        "guess": lines("guess", f"clue,table\nhome,{HAND}", *SMALL),
        "judge": lines("judge", "thing,category\napple,is edible", "--encoder", "small"),
    }
    bots = ("--bots", "balanced,random", "--workers", 1)
    run("tournament", *bots, "--games", 8, "--out", folder / "tournament", *SMALL)
    run("lab", "--clues", 4, "--panel-encoder", "small", "--out", folder / "lab", *SMALL)
    for path in folder.glob("*/*.*"):
        name = path.relative_to(folder).as_posix()
        found.setdefault(path.parent.name, set()).add(path.name)
        if path.suffix == ".json":
            found[name] = fields(json.loads(path.read_bytes()))
        elif path.suffix == ".csv":
            found[name] = set(next(csv.reader(path.read_text("utf-8").splitlines())))
    return found
