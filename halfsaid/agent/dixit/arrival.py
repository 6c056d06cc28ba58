"""A solo game on our own deck starts with no models, and takes up each one as it arrives."""

from dataclasses import replace

from halfsaid.agent.setup import Setup
from halfsaid.models import hub
from halfsaid.models.clip_files import DEFAULT_CLIP
from halfsaid.models.defaults import NO_CLIP
from halfsaid.models.sentences import DEFAULT_ENCODER, NO_ENCODER, full_name

WAITING = "Until their models arrive, the bots read your clues by spelling."
BY_SPELLING = "The bots have no models, so they read your clues by spelling."


def stages(setup: Setup) -> list[Setup]:
    """From what this machine has now to all that is asked for. Empty if nothing is missing."""
    usual = setup.model in (None, DEFAULT_CLIP, NO_CLIP)
    if setup.memory or not (usual and full_name(setup.encoder) == DEFAULT_ENCODER):
        return []
    whole = replace(setup, model=setup.model or DEFAULT_CLIP, encoder=DEFAULT_ENCODER)
    unlooking = replace(whole, model=NO_CLIP)
    early = [] if hub.at_hand(DEFAULT_ENCODER) else [replace(unlooking, encoder=NO_ENCODER)]
    if whole != unlooking and not hub.at_hand(DEFAULT_CLIP):
        early.append(unlooking)
    return [*early, whole] if early else []
