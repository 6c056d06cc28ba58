"""Which models the bots see with: those that were named, or as many defaults as can be had.

CLIP looks at the pictures, and an *encoder* reads the cards' written notes. If a default model
cannot be fetched, the bots do without it where they can. If a named one cannot, that is an error.
"""

import os
import time

from halfsaid.cards.deck_locations import is_built_in
from halfsaid.cards.decks import Deck
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.encoders.clip import Clip, ShippedClip
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP, LARGE, LARGE_CLIP
from halfsaid.models.encoders.sentences import NO_ENCODER, default_encoder, full_name
from halfsaid.models.runtime import cache, hub
from halfsaid.progress import Progress

# This is given in place of a model's name, to have the bots not look at the pictures.
NO_CLIP = "notes"
_SILENCE_SECONDS = 300


def check_can_see(deck: Deck, model: str | None) -> None:
    if model == NO_CLIP and not deck.has_notes:
        raise HalfsaidError(Message("sight.blind", deck=deck.name))


def is_clip_shipped(deck: Deck, model: str | None, encoder: str) -> bool:
    """Whether CLIP need not be fetched: its vectors for the built-in decks come with the package.

    Its answer to a new clue is then inferred from those and from the encoder's.
    """
    is_ours = is_built_in(deck.source) and deck.has_notes
    return is_ours and model in (None, DEFAULT_CLIP) and encoder != NO_ENCODER


def clip_named(model: str | None) -> str:
    """The full name of what --model says."""
    return {None: DEFAULT_CLIP, LARGE: LARGE_CLIP}.get(model, str(model))


def open_clip(
    deck: Deck, model: str | None, encoder: str, device: str | None, progress: Progress
) -> Clip | None:
    check_can_see(deck, model)
    if model == NO_CLIP:
        return None
    if is_clip_shipped(deck, model, encoder):
        return ShippedClip(DEFAULT_CLIP, device)
    try:
        if model is None and deck.has_notes:
            _fetch(DEFAULT_CLIP, progress)
        return Clip(clip_named(model), device, progress)
    except hub.ModelUnavailable as error:
        if not deck.has_notes:
            raise HalfsaidError(
                Message("sight.needs_clip", deck=deck.name, failure=error)
            ) from error
        if model is not None:
            raise HalfsaidError(Message("sight.or_without_clip", failure=error)) from error
        progress.notice(Message("sight.without_clip", model=DEFAULT_CLIP, cause=error.cause))
        return None


def settle_encoder(name: str | None, progress: Progress, *, is_english: bool = True) -> str:
    """The full name of the encoder for a deck's notes."""
    if name or os.environ.get("HALFSAID_ENCODER"):
        return full_name(name)
    default = default_encoder(is_english=is_english)
    try:
        _fetch(default, progress)
    except hub.ModelUnavailable as error:
        progress.notice(Message("sight.without_encoder", model=default, cause=error.cause))
        return NO_ENCODER
    return default


def _fetch(repo: str, progress: Progress) -> None:
    """Fetch a model. A hub that has just timed out is left alone, or every command would wait."""
    if not hub.at_hand(repo):
        key = cache.key_of("silence", os.environ.get("HF_ENDPOINT"))
        if 0 <= time.time() - float(cache.recall([key]).get(key, 0)) < _SILENCE_SECONDS:
            raise hub.ModelUnavailable(repo, hub.NO_ANSWER)
        try:
            hub.fetch(repo, progress=progress)
        except hub.ModelUnavailable as error:
            if error.cause == hub.NO_ANSWER:
                cache.keep({key: str(time.time()).encode()})
            raise
