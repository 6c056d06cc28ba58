"""Gives a new game the picture model that was chosen on the page for its deck."""

import contextlib
from dataclasses import replace

from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import places_of
from halfsaid.cards.teaching.stored import read_teaching
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.clip_files import LARGE


def with_chosen_model(setup: Setup) -> Setup:
    """A model that the setup names comes first. Of decks shuffled together, one is enough."""
    places = filter(None, places_of(setup.deck))
    # Loading the deck will say what is wrong with its teaching.
    with contextlib.suppress(HalfsaidError):
        if setup.model is None and any(read_teaching(at).wants_large_model for at in places):
            return replace(setup, model=LARGE)
    return setup
