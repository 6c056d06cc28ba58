"""A record is a game as data: its rules, its shuffles and its moves, enough to replay it."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, NewType, TypedDict

from halfsaid.engine.errors import MalformedMove, RecordError, RulesError
from halfsaid.engine.game import REFEREE, Actor
from halfsaid.engine.moves import Move
from halfsaid.engine.rules import Rules
from halfsaid.languages.message import Message

_FORMAT = 1
# The bots' cards and models as JSON data, which `Setup.from_json` reads.
StoredSetup = NewType("StoredSetup", dict[str, object])


class Entry(NamedTuple):
    """One move, and who made it: a seat, or the Dibs referee."""

    actor: Actor
    move: Move
    # A bot's reasons for the move. They are stored because the bot may reason differently later.
    # The rules never read them.
    note: dict[str, Any] | None = None


class About(TypedDict, total=False):
    """Who played, and with what. The rules never read it."""

    names: list[str]
    # What the bots judged the cards by: `sources` says it in words, and `setup` names the deck,
    # models and files.
    sources: list[str]
    setup: StoredSetup
    # True if `setup` is just what the user chose. In a save without this key, the setup may lack a
    # model only because it could not be fetched.
    setup_is_as_named: bool
    # In solo play: the bots of seats 1 onwards, and whether the person breaks ties.
    bots: list[str]
    referees_ties: bool
    # The round or turn, the seat and the phase of each move that a bot made for a person.
    stand_ins: list[tuple[int, Actor, str]]
    # The seats that people took from bots after the start.
    latecomers: list[int]
    # In a tournament: the game's number, and the number of the deal that it was played with.
    game: int
    deal: int


@dataclass
class Record:
    """The save file, the replay and the tournament's row. It holds every secret of the game."""

    rules: Rules
    cards: tuple[str, ...]
    seed: int
    shuffles: list[list[int]] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    about: About = field(default_factory=lambda: About())

    def dumps(self) -> str:
        data = {
            "format": _FORMAT,
            "rules": self.rules.to_json(),
            "about": self.about,
            "cards": self.cards,
            "seed": self.seed,
            "shuffles": self.shuffles,
            "moves": [
                {"actor": actor, "move": move.to_json()} | ({"note": note} if note else {})
                for actor, move, note in self.entries
            ],
        }
        return json.dumps(data, separators=(",", ":"))

    @classmethod
    def loads(cls, text: str | bytes) -> "Record":
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise RecordError(Message("record.not_json", error=error)) from None
        version = _field(data, "format", int)
        if version < 1:
            raise RecordError(Message("record.no_format", version=version))
        if version > _FORMAT:
            raise RecordError(Message("record.too_new", version=version, newest=_FORMAT))
        shuffles = _field(data, "shuffles", list, of=list)
        if any(type(place) is not int for order in shuffles for place in order):
            raise RecordError(Message("record.bad_shuffle"))
        try:
            return cls(
                _rules(data.get("rules")),
                tuple(_field(data, "cards", list, of=str)),
                _field(data, "seed", int),
                shuffles,
                [_entry(entry) for entry in _field(data, "moves", list, of=dict)],
                _field(data, "about", dict),
            )
        except (RulesError, MalformedMove) as error:
            raise RecordError(Message("record.damaged", error=error)) from None


def _rules(stored: object) -> Rules:
    rules = Rules.from_json(stored)
    # A game from before the word of honour was played without it.
    if isinstance(stored, dict) and "honour" not in stored and "honour" in rules.kind.options:
        return replace(rules, honour=not rules.humans)
    return rules


def _field(data: object, name: str, kind: type, of: type | None = None) -> Any:
    value: Any = data.get(name) if isinstance(data, dict) else None
    fits = type(value) is kind
    if not fits or (of and any(type(item) is not of for item in value)):
        raise RecordError(Message("record.field", name=name))
    return value


def _entry(data: dict[str, Any]) -> Entry:
    actor: Actor = REFEREE if data.get("actor") == REFEREE else _field(data, "actor", int)
    note = _field(data, "note", dict) if "note" in data else None
    return Entry(actor, Move.from_json(data.get("move")), note)
