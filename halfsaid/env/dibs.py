"""Ultimate Dibs, as a learner sees and plays it."""

import functools

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.dibs_cards import built_in, read_cards
from halfsaid.engine import DibsView, Move, moves
from halfsaid.engine.dibs_view import SIDE
from halfsaid.engine.text_checks import thing_key
from halfsaid.env.coding import NOTHING, Coding, Draft, Mask, Material, Observation, checked_words
from halfsaid.models.arrays import Floats

_SPACES = SIDE * SIDE
_PHASES = ("name", "call", "answer", "defend", "press", "ballot", "lock", "penalty", "over")
_READY: dict[str, Move] = {
    "stop": moves.Stop(),
    "accept": moves.Accept(),
    "challenge": moves.Challenge(),
    "insist": moves.Insist(),
    "withdraw": moves.Withdraw(),
    "uphold": moves.Ballot(True),
    "reject": moves.Ballot(False),
    "lock": moves.Lock(True),
    "keep": moves.Lock(False),
}
_NAMES = {move: name for name, move in _READY.items()}
_TURNS_A_UNIT = 100
# Environments share it.
_shipped_kit = functools.cache(DibsKit)


class DibsCoding(Coding):
    WORDS, REWARD = "things", "win"
    kit: DibsKit

    def __init__(self, material: Material) -> None:
        setup, seats = material.setup, material.rules.players
        # Even among learners alone, the referee settles ties.
        kit = DibsKit(setup) if setup else _shipped_kit(Setup())
        self.kit, self.setup, self.cards = kit, kit.setup, kit.cards
        known: dict[str, str] = {}
        for thing in (*read_cards(None, kit.setup.things_file).things, *built_in().things):
            known.setdefault(thing_key(thing.name), thing.name)
        own = tuple(known.values())
        if material.words is not None:
            own = checked_words(material.words, "thing", thing_key)
        self._places = {thing_key(thing): place for place, thing in enumerate(own)}
        self.words = tuple(dict.fromkeys([*own, *(known.values() if material.has_bots else ())]))
        if material.with_fit:
            self.fit = kit.grid(self.words)
        actions = dict.fromkeys(_READY, 1) | {"call": _SPACES, "remove": _SPACES, "thing": len(own)}
        features = {
            "phase": len(_PHASES),
            "representative": seats,
            "our_turn": 1,
            "turn": 1,
            "ballot": 2,
            **dict.fromkeys(("ours", "theirs", "locked", "callable", "called"), _SPACES),
            "board_fit": _SPACES * material.with_fit,
            "call_fit": int(material.with_fit),
            "categories": len(self.cards),
        }
        indices = {"board": (_SPACES, len(self.cards) - 1), "thing": (1, len(self.words))}
        self._lay_out(actions, features, indices)

    def said(self, view: DibsView) -> str | None:
        return view.thing

    def _allow(self, mask: Mask, view: DibsView, draft: Draft) -> None:
        choices = view.choices
        for move in choices.moves:
            mask[self._action[_NAMES[move]]] = 1
        if choices.compose == "name":
            things = mask[self._action["thing"] :]
            things[:] = 1
            things[[self._places[key] for key in view.named if key in self._places]] = 0
        elif choices.compose:
            mask[[self._action[choices.compose] + at for at in choices.spaces]] = 1

    def move(self, view: DibsView, draft: Draft) -> Move:
        match self.kind_of(draft[0]):
            case "thing", place:
                return moves.Name(self.words[place])
            case "call", space:
                return moves.Call(space)
            case "remove", space:
                return moves.Remove(space)
            case name, _:
                return _READY[name]

    def _encode(self, vector: Floats, view: DibsView, draft: Draft) -> Observation:
        seat = view.seat
        assert isinstance(seat, int)
        team, open_spaces = seat % 2, view.callable_spaces
        board = [self._columns[s.category] if s.category else NOTHING for s in view.board]
        self._mark(vector, "phase", [_PHASES.index(view.phase)])
        self._mark(vector, "representative", [(view.representative - seat) % view.rules.players])
        self._put(vector, "our_turn", [view.representative % 2 == team])
        self._put(vector, "turn", [view.turn / _TURNS_A_UNIT])
        self._put(vector, "ours", [space.team == team for space in view.board])
        self._put(vector, "theirs", [space.team == 1 - team for space in view.board])
        self._put(vector, "locked", [space.locked for space in view.board])
        self._mark(vector, "callable", open_spaces)
        self._mark(vector, "categories", [board[at] for at in open_spaces])
        if view.ballot is not None:
            self._mark(vector, "ballot", [not view.ballot])
        if view.call:
            self._mark(vector, "called", [view.call.space])
        if self.fit is not None and view.thing is not None:
            row = self._rows.get(view.thing)
            fit = self.kit.grid([view.thing])[0] if row is None else self.fit[row]
            on_board = fit[board] * vector[self.features["callable"]]
            self._put(vector, "board_fit", on_board)
            if view.call:
                self._put(vector, "call_fit", [on_board[view.call.space]])
        return {"board": self._padded("board", board), "thing": self._word(view.thing)}

    def describe(self, view: DibsView) -> str:
        lines = [f"Turn {view.turn}. Representative: seat {view.representative}."]
        lines += [f"Thing: {view.thing}"] * (view.thing is not None)
        for at, (category, team, locked) in enumerate(view.board):
            marks = [f"team {team}"] * (team is not None) + ["locked"] * locked
            marks += ["called"] * bool(view.call and view.call.space == at)
            lines.append(f"{at}: {category or '-'}" + "".join(f" [{mark}]" for mark in marks))
        return "\n".join(lines)
