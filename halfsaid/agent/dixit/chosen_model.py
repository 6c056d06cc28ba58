"""Gives a new game the picture model that was chosen on the page for its deck."""

import contextlib
from dataclasses import replace

from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import is_built_in, places_of
from halfsaid.cards.teaching.stored import read_teaching
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.clip_files import LARGE, LARGE_CLIP


def with_chosen_model(setup: Setup) -> Setup:
    """A model that the setup names comes first. Of decks shuffled together, one is enough."""
    places = filter(None, places_of(setup.deck))
    # Loading the deck will say what is wrong with its teaching.
    with contextlib.suppress(HalfsaidError):
        if setup.model is None and any(read_teaching(at).wants_large_model for at in places):
            return replace(setup, model=LARGE)
    return setup


def as_now_chosen(earlier: Setup, named: str | None) -> Setup:
    """An earlier game's setup, following the switch of its deck unless a model is `named`."""
    if named is None and earlier.model in (LARGE, LARGE_CLIP) and not is_built_in(earlier.deck):
        earlier = replace(earlier, model=None)
    return with_chosen_model(earlier)
