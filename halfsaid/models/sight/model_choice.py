"""Which models the bots see with: those that were named, or as many defaults as can be had."""

import json
import os
import time

from halfsaid.cards.decks import Deck
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER, NO_ENCODER, full_name
from halfsaid.models.runtime import cache, hub
from halfsaid.progress import Progress

# In place of a model's name: the bots do not look at the pictures.
NO_CLIP = "notes"
_REFUSAL_SECONDS = 24 * 3600


def check_can_see(deck: Deck, model: str | None) -> None:
    if model == NO_CLIP and not deck.has_notes:
        raise HalfsaidError(f"--model notes leaves the bots blind: {_no_notes(deck)}.")


def open_clip(deck: Deck, model: str | None, device: str | None, progress: Progress) -> Clip | None:
    check_can_see(deck, model)
    if model == NO_CLIP:
        return None
    try:
        if model is None and deck.has_notes:
            _fetch(DEFAULT_CLIP, progress)
        return Clip(DEFAULT_CLIP if model is None else model, device, progress)
    except hub.ModelUnavailable as error:
        if not deck.has_notes:
            raise HalfsaidError(f"The bots need CLIP, since {_no_notes(deck)}. {error}") from None
        if model is not None:
            raise HalfsaidError(f"{error} --model notes plays without it.") from None
        progress.notice(
            f"CLIP ({DEFAULT_CLIP}) could not be fetched: {error.cause}. The bots will read the "
            f"cards' notes instead of looking at the pictures. --model {DEFAULT_CLIP} tries again, "
            "--model FOLDER uses a copy that you have, and --model notes skips this notice."
        )
        return None


def settle_encoder(name: str | None, progress: Progress) -> str:
    """The full name of the encoder for a deck's notes."""
    if name or os.environ.get("HALFSAID_ENCODER"):
        return full_name(name)
    try:
        _fetch(DEFAULT_ENCODER, progress)
    except hub.ModelUnavailable as error:
        progress.notice(
            f"The encoder {DEFAULT_ENCODER} could not be fetched: {error.cause}. The bots will "
            "read clues by their spelling. --encoder large tries again, --encoder FOLDER uses a "
            f"copy that you have, and --encoder {NO_ENCODER} skips this notice."
        )
        return NO_ENCODER
    return DEFAULT_ENCODER


def _fetch(repo: str, progress: Progress) -> None:
    """A failure is remembered for a day, so that work offline does not wait on the network."""
    if hub.at_hand(repo):
        return
    hub_settings = map(os.environ.get, ("HF_ENDPOINT", "HF_HUB_OFFLINE"))
    key = cache.key_of("refusal", repo, *hub_settings)
    when, cause = json.loads(cache.recall([key]).get(key, b'[0, ""]'))
    if 0 <= time.time() - when < _REFUSAL_SECONDS:
        raise hub.ModelUnavailable(repo, cause)
    try:
        hub.fetch(repo, progress=progress)
    except hub.ModelUnavailable as error:
        cache.keep({key: json.dumps([time.time(), error.cause]).encode()})
        raise


def _no_notes(deck: Deck) -> str:
    return f"the deck {deck.name} has no notes (a cards.csv headed card, description, themes)"
