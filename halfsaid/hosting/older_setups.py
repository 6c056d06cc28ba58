"""Mends the setup (the chosen deck and models) of an older save, so it gets the default models.

Where a default model could not be fetched, such a save says "no model", as if the user had asked
for that. Newer saves store only what the user named. The two models are CLIP, which sees pictures,
and the encoder, which reads sentences.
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
    """Return the setup as the user named it, as far as that can be told. None means default."""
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
    """Whether a game with this setup would have begun without waiting for its models.

    Such a game stored the models that were still to come, so any that it lacks were left out by the
    user.
    """
    is_ours = places_of(stored.deck) == places_of(BUILT_IN)
    is_usual = stored.encoder in (DEFAULT_ENCODER, NO_ENCODER)
    return is_ours and is_usual and not (stored.clues_file or stored.memory)


def _once_failed(repo: str) -> bool:
    """Whether the cache has an older version's note that this model could not be fetched.

    The note's key included the model hub's settings, so each likely setting is tried.
    """
    endpoints, offline = (None, os.environ.get("HF_ENDPOINT")), (None, "1")
    keys = [cache.key_of("refusal", repo, url, mode) for url in endpoints for mode in offline]
    return bool(cache.recall(keys))
