import pickle
import random

import pytest

import halfsaid
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.arena.lab import Setup, run_lab
from halfsaid.cards.decks import load_deck
from halfsaid.engine import Rules
from halfsaid.env import env
from halfsaid.errors import HalfsaidError

NO_MODELS = {"model": "notes", "encoder": "spelling"}


class Curious:
    def __init__(self, deck):
        self.deck = deck

    def act(self, view): ...


def test_no_player_is_handed_the_panels_notes():
    kit = DixitKit(Setup(**NO_MODELS))
    handed = [
        kit.turn(Rules(), kit.cards[:6], random.Random(0)).deck,
        kit.seat(Curious, Rules(), 0).deck,
        halfsaid.load(**NO_MODELS).deck,
        env().deck,
        env(fit=False).deck,
    ]
    assert all(deck.has_notes and not deck.has_second_notes for deck in handed)
    # Nor do they travel to a strategy's process in some private corner of the kit.
    secret = load_deck().cards[0].second_notes.description
    assert secret.encode() not in pickle.dumps(kit)


def test_the_lab_refuses_a_storyteller_that_asks_for_them():
    with pytest.raises(HalfsaidError, match="the panel's"):
        run_lab("balanced", setup=Setup(second_notes=True))
