"""Mends the setup of an older save, so that its game goes on with the default models.

Where a default model could not be fetched, such a save says "no model", as if the user had asked
for that. Newer saves store only what the user named.
"""

import os
from dataclasses import replace

from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import BUILT_IN, places_of
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER, NO_ENCODER
from halfsaid.models.runtime import cache
from halfsaid.models.sight.model_choice import NO_CLIP


def as_named(stored: Setup) -> Setup:
    """With the default models back, wherever it can be told that the user left none out."""
    lacks_clip, lacks_encoder = stored.model == NO_CLIP, stored.encoder == NO_ENCODER
    if not (lacks_clip or lacks_encoder) or _always_began_at_once(stored):
        return stored
    # Every game that began offline lacks both.
    was_offline = lacks_clip and lacks_encoder
    if lacks_clip and (was_offline or _once_failed(DEFAULT_CLIP)):
        stored = replace(stored, model=None)
    if lacks_encoder and (was_offline or _once_failed(DEFAULT_ENCODER)):
        stored = replace(stored, encoder=None)
    return stored


def _always_began_at_once(stored: Setup) -> bool:
    """Such a game stored the models that it was waiting for, so any that it lacks were left out."""
    is_ours = places_of(stored.deck) == places_of(BUILT_IN)
    is_usual = stored.encoder in (DEFAULT_ENCODER, NO_ENCODER)
    return is_ours and is_usual and not (stored.clues_file or stored.memory)


def _once_failed(repo: str) -> bool:
    """The failure to fetch a default model was kept in the cache, under the hub's settings."""
    endpoints, offline = (None, os.environ.get("HF_ENDPOINT")), (None, "1")
    keys = [cache.key_of("refusal", repo, url, mode) for url in endpoints for mode in offline]
    return bool(cache.recall(keys))
