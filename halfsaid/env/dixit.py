"""The four picture games for a learning agent: its numbered actions, and its view as arrays.

A move may take several actions, such as a card and then a clue. Those so far are the `draft`. The
bank is the list of ready-made clues, and the fit is a model's score of how well a clue suits a
card.
"""

import functools
import random

import numpy as np

from halfsaid.agent.dixit.bots_deck import deck_for_bots
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.dixit.player import discards
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import load_bank
from halfsaid.cards.inspection import check_size
from halfsaid.engine import DixitView, Give, Move, Rules, Tell, Vote
from halfsaid.engine.dixit_view import STRENGTHS
from halfsaid.engine.text_checks import is_mime
from halfsaid.env.coding import Coding, Draft, Mask, Material, Observation, checked_words
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.sentences import NO_ENCODER
from halfsaid.models.sight.model_choice import NO_CLIP

_PHASES = ("tell", "confer", "choose", "give", "vote", "over")
# Scores are divided by this, to keep their features near 1.
_POINTS_A_UNIT = 30
# A kit is the loaded cards and models. The default one needs no model, since the built-in cards
# come with their scores, and environments share it.
_shipped_kit = functools.cache(DixitKit)
_NO_MODELS = Setup(model=NO_CLIP, encoder=NO_ENCODER)


class DixitCoding(Coding):
    WORDS, REWARD = "clues", "points"
    kit: DixitKit | None

    def __init__(self, material: Material) -> None:
        self._rules = rules = material.rules
        setup = material.setup or Setup()
        clues = load_bank(setup.clues_file, replace=setup.only_clues_file, language=setup.language)
        bank = {clue.text: clue.kind for clue in clues}
        # `own` has the clues that learners may tell.
        if material.words is None:
            own = tuple(text for text, kind in bank.items() if kind in rules.clue_kinds)
        else:
            own = checked_words(material.words, "clue", str)
        self._kinds = [_kind(clue, bank.get(clue), rules) for clue in own]
        if material.has_bots or material.with_fit:
            is_shipped = material.setup is None and bank.keys() >= set(own)
            kit = _shipped_kit(_NO_MODELS) if is_shipped else DixitKit(setup, rules=rules)
            kit.declare(own)
            self.kit = kit
        self.setup = self.kit.setup if self.kit else setup
        self.deck = self.kit.deck if self.kit else deck_for_bots(setup)
        check_size(self.deck, rules)
        self.cards, self.words, self.own_clues = self.deck.ids, own, own
        if self.kit and material.has_bots:
            self.words = tuple(dict.fromkeys([*own, *self.kit.book.texts]))
        if material.with_fit:
            self.fit = self._fits(self.words)
        self._lay_out_for(rules, len(own))

    def _fits(self, clues: tuple[str, ...]) -> Floats:
        assert self.kit
        return self.kit.turn(self._rules, self.cards, random.Random(0)).fit(clues)

    def _lay_out_for(self, rules: Rules, clues: int) -> None:
        hand, seats, deck = rules.hand_size, rules.players, len(self.cards)
        in_pairs, with_fit = rules.kind.teams == "pairs", self.fit is not None
        table = rules.cards_on_table
        # These give the size of each part. One of size 0 is left out. "red" places the
        # storyteller's red token in Party. "confer" and "choose" are how a pair in Team settles who
        # gives a card.
        actions = {
            "hand": hand,
            "vote": table,
            "no_second_vote": rules.most_votes - 1,
            "red": table * rules.kind.with_crowd,
            "confer": len(STRENGTHS) * in_pairs,
            "choose": 2 * in_pairs,
            "clue": clues,
        }
        features = {
            "phase": len(_PHASES),
            "storyteller": seats,
            "scores": seats,
            "pile": 1,
            "rounds": 1,
            "hand_fit": hand * with_fit,
            "hand_picked": hand,
            "table_fit": table * with_fit,
            "table_own": table,
            "table_voted": table,
            "strengths": 2 * len(STRENGTHS) * in_pairs,
            "giver": 2 * in_pairs,
            "held": deck,
            "picked": deck,
            "discards": deck,
        }
        indices = {"hand": (hand, deck - 1), "table": (table, deck - 1)}
        self._lay_out(actions, features, indices | {"clue": (1, len(self.words))})

    def said(self, view: DixitView) -> str | None:
        return view.clue

    def cards_in(self, view: DixitView) -> tuple[str, ...]:
        return (*view.hand, *view.table)

    def _steps(self, view: DixitView) -> tuple[str, ...]:
        """The kinds of action that make up the move that is due, in order.

        Every seat takes as many for a move, so that their number tells the others nothing.
        """
        choices = view.choices
        match choices.compose:
            case "tell":
                return ("hand", "clue") if choices.cards else ("clue",)
            case "give":
                return ("hand",) * choices.most
            case "vote":
                return ("vote",) * choices.most + ("red",) * bool(choices.red)
        return (view.phase,)

    def _mark_legal(self, mask: Mask, view: DixitView, draft: Draft) -> None:
        choices, step = view.choices, self._steps(view)[len(draft)]
        start = self._first_action[step]
        if step == "clue":
            # The clues are the last range of actions, and all of them are legal.
            mask[start:] = 1
        elif choices.moves:
            mask[start : start + len(choices.moves)] = 1
        else:
            allowed = choices.red if step == "red" else choices.cards
            for action, card in enumerate(view.hand if step == "hand" else view.table, start):
                mask[action] = card in allowed and action not in draft
            if step == "vote" and len(draft) >= choices.least:
                mask[self._first_action["no_second_vote"]] = 1

    def move(self, view: DixitView, draft: Draft) -> Move | None:
        if len(draft) < len(self._steps(view)):
            return None
        held = [view.hand[place] for place in self._taken(draft, "hand")]
        kind, place = self.kind_of(draft[-1])
        match view.choices.compose:
            case "tell":
                return Tell(self.words[place], held[0] if held else None, self._kinds[place])
            case "give":
                return Give(tuple(held))
            case "vote":
                cards = tuple([view.table[at] for at in self._taken(draft, "vote")])
                return Vote(cards, view.table[place] if kind == "red" else None)
        return view.choices.moves[place]

    def _taken(self, draft: Draft, kind: str) -> list[int]:
        """The draft's actions of this kind, each as a place within that kind's range."""
        places = self.actions[kind]
        return [action - places.start for action in draft if action in places]

    def _encode(self, vector: Floats, view: DixitView, draft: Draft) -> Observation:
        seat, seats, column = view.seat, view.rules.players, self._columns.__getitem__
        hand, table = list(map(column, view.hand)), list(map(column, view.table))
        picked = self._taken(draft, "hand")
        # Seats are counted from the agent's own, so that one policy can play in any of them.
        scores = view.scores[seat:] + view.scores[:seat]
        self._set_ones(vector, "phase", [_PHASES.index(view.phase)])
        self._set_ones(vector, "storyteller", [(view.storyteller - seat) % seats])
        self._set_feature(vector, "scores", [score / _POINTS_A_UNIT for score in scores])
        self._set_feature(vector, "pile", [view.pile_size / len(self.cards)])
        self._set_feature(vector, "rounds", [len(view.history) / seats])
        self._set_ones(vector, "hand_picked", picked)
        self._set_ones(vector, "held", hand)
        self._set_ones(vector, "picked", [*(hand[at] for at in picked), *map(column, view.given)])
        self._set_ones(vector, "discards", map(column, discards(view, len(self.cards))))
        if view.table:
            voted = map(view.table.index, view.vote.cards if view.vote else ())
            self._set_ones(vector, "table_own", map(view.table.index, view.given))
            self._set_ones(vector, "table_voted", [*voted, *self._taken(draft, "vote")])
        for who, strength in enumerate(view.strengths):
            if strength:
                self._set_ones(
                    vector, "strengths", [who * len(STRENGTHS) + STRENGTHS.index(strength)]
                )
        if view.giver is not None:
            self._set_ones(vector, "giver", [view.giver != seat])
        if self.fit is not None and view.clue is not None:
            row = self._rows.get(view.clue)
            fit = self._fits((view.clue,))[0] if row is None else self.fit[row]
            self._set_feature(vector, "hand_fit", np.take(fit, hand))
            self._set_feature(vector, "table_fit", np.take(fit, table))
        return {
            "hand": self._padded("hand", hand),
            "table": self._padded("table", table),
            "clue": self._word_index(view.clue),
        }

    def describe(self, view: DixitView) -> str:
        lines = [f"Round {len(view.history) + 1}. Storyteller: seat {view.storyteller}."]
        if view.clue is not None:
            lines.append(f"Clue: {view.clue}")
        return "\n".join([*lines, *(f"{at}: {card}" for at, card in enumerate(view.table))])


def _kind(clue: str, in_bank: str | None, rules: Rules) -> str:
    """The kind of a clue, such as "mime". It is "words" if the rules do not allow its own kind."""
    kind = in_bank or ("mime" if is_mime(clue) else "words")
    return kind if kind in rules.clue_kinds else "words"
