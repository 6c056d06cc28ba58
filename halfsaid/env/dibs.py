"""Ultimate Dibs for a learning agent: its numbered actions, and its view as arrays.

In Dibs, two teams claim the spaces of a square board of categories, by naming things and calling a
space that the thing belongs to. The fit is the referee's chance that a thing belongs to a category.
Every move takes one action, so a `draft` of the actions so far never has more.
"""

import functools

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.dibs_cards import read_cards
from halfsaid.cards.dibs_knowledge import everyday_things
from halfsaid.engine import DibsView, Move, moves
from halfsaid.engine.dibs_view import SIDE
from halfsaid.engine.text_checks import thing_key
from halfsaid.env.coding import NOTHING, Coding, Draft, Mask, Material, Observation, checked_words
from halfsaid.models.arrays import Floats

_SPACES = SIDE * SIDE
_PHASES = ("name", "call", "answer", "defend", "press", "ballot", "lock", "penalty", "over")
# These moves need no space or thing, so each is a single action.
_READY_MOVES: dict[str, Move] = {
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
_ACTION_OF_MOVE = {move: name for name, move in _READY_MOVES.items()}
# The turn is divided by this, to keep its feature near 1.
_TURNS_A_UNIT = 100
# A kit is the loaded cards and referee. Environments with the default setup share one.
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
        users = read_cards(None, kit.setup.things_file).things
        for thing in (*users, *everyday_things(kit.setup.language)):
            known.setdefault(thing_key(thing.name), thing.name)
        # `own` has the things that learners may name.
        own = tuple(known.values())
        if material.words is not None:
            own = checked_words(material.words, "thing", thing_key)
        self._places = {thing_key(thing): place for place, thing in enumerate(own)}
        of_bots = [*known.values(), *kit.things] if material.has_bots else []
        self.words = tuple(dict.fromkeys([*own, *of_bots]))
        if material.with_fit:
            self.fit = kit.grid(self.words)
        actions = dict.fromkeys(_READY_MOVES, 1) | {
            "call": _SPACES,
            "remove": _SPACES,
            "thing": len(own),
        }
        # This is the size of each feature. One of size 0 is left out.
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

    def cards_in(self, view: DibsView) -> list[str]:
        return [space.category for space in view.board if space.category]

    def _mark_legal(self, mask: Mask, view: DibsView, draft: Draft) -> None:
        choices = view.choices
        for move in choices.moves:
            mask[self._first_action[_ACTION_OF_MOVE[move]]] = 1
        if choices.compose == "name":
            # The things are the last range of actions. All are legal but those named already.
            things = mask[self._first_action["thing"] :]
            things[:] = 1
            things[[self._places[key] for key in view.named if key in self._places]] = 0
        elif choices.compose:
            mask[[self._first_action[choices.compose] + at for at in choices.spaces]] = 1

    def move(self, view: DibsView, draft: Draft) -> Move:
        match self.kind_of(draft[0]):
            case "thing", place:
                return moves.Name(self.words[place])
            case "call", space:
                return moves.Call(space)
            case "remove", space:
                return moves.Remove(space)
            case name, _:
                return _READY_MOVES[name]

    def _encode(self, vector: Floats, view: DibsView, draft: Draft) -> Observation:
        seat = view.seat
        assert isinstance(seat, int)
        team, open_spaces = seat % 2, view.callable_spaces
        board = [self._columns[s.category] if s.category else NOTHING for s in view.board]
        self._set_ones(vector, "phase", [_PHASES.index(view.phase)])
        self._set_ones(
            vector, "representative", [(view.representative - seat) % view.rules.players]
        )
        self._set_feature(vector, "our_turn", [view.representative % 2 == team])
        self._set_feature(vector, "turn", [view.turn / _TURNS_A_UNIT])
        self._set_feature(vector, "ours", [space.team == team for space in view.board])
        self._set_feature(vector, "theirs", [space.team == 1 - team for space in view.board])
        self._set_feature(vector, "locked", [space.locked for space in view.board])
        self._set_ones(vector, "callable", open_spaces)
        self._set_ones(vector, "categories", [board[at] for at in open_spaces])
        if view.ballot is not None:
            # Place 0 is a vote to uphold, and place 1 a vote to reject.
            self._set_ones(vector, "ballot", [not view.ballot])
        if view.call:
            self._set_ones(vector, "called", [view.call.space])
        if self.fit is not None and view.thing is not None:
            row = self._rows.get(view.thing)
            fit = self.kit.grid([view.thing])[0] if row is None else self.fit[row]
            on_board = fit[board] * vector[self.features["callable"]]
            self._set_feature(vector, "board_fit", on_board)
            if view.call:
                self._set_feature(vector, "call_fit", [on_board[view.call.space]])
        return {"board": self._padded("board", board), "thing": self._word_index(view.thing)}

    def describe(self, view: DibsView) -> str:
        lines = [f"Turn {view.turn}. Representative: seat {view.representative}."]
        if view.thing is not None:
            lines.append(f"Thing: {view.thing}")
        for at, space in enumerate(view.board):
            line = f"{at}: {space.category or '-'}"
            if space.team is not None:
                line += f" [team {space.team}]"
            if space.locked:
                line += " [locked]"
            if view.call and view.call.space == at:
                line += " [called]"
            lines.append(line)
        return "\n".join(lines)
