"""Which models the bots see with: those that were named, or as many defaults as can be had.

CLIP looks at the pictures, and an *encoder* reads the cards' written notes. If a default model
cannot be fetched, the bots do without it where they can. If a named one cannot, that is an error.
"""

import os
import time

from halfsaid.cards.decks import Deck
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.clip import Clip, ShippedClip
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER, NO_ENCODER, full_name
from halfsaid.models.runtime import cache, hub
from halfsaid.progress import Progress

# This is given in place of a model's name, to have the bots not look at the pictures.
NO_CLIP = "notes"
_SILENCE_SECONDS = 300


def check_can_see(deck: Deck, model: str | None) -> None:
    if model == NO_CLIP and not deck.has_notes:
        raise HalfsaidError(f"--model notes leaves the bots blind: {_no_notes(deck)}.")


def is_clip_shipped(deck: Deck, model: str | None, encoder: str) -> bool:
    """Whether CLIP need not be fetched: its vectors for the built-in deck come with the package.

    Its answer to a new clue is then inferred from those and from the encoder's.
    """
    return deck.source is None and model in (None, DEFAULT_CLIP) and encoder != NO_ENCODER


def open_clip(
    deck: Deck, model: str | None, encoder: str, device: str | None, progress: Progress
) -> Clip | None:
    check_can_see(deck, model)
    if model == NO_CLIP:
        return None
    if is_clip_shipped(deck, model, encoder):
        return ShippedClip(device)
    try:
        if model is None and deck.has_notes:
            _fetch(DEFAULT_CLIP, progress)
        return Clip(DEFAULT_CLIP if model is None else model, device, progress)
    except hub.ModelUnavailable as error:
        if not deck.has_notes:
            raise HalfsaidError(f"The bots need CLIP, since {_no_notes(deck)}. {error}") from error
        if model is not None:
            raise HalfsaidError(f"{error} --model notes plays without it.") from error
        progress.notice(
            f"CLIP ({DEFAULT_CLIP}) could not be fetched: {error.cause}. The bots will read the "
            "cards' notes instead of looking at the pictures. --model FOLDER uses a copy that "
            "you have, and --model notes skips this notice."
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
            "read clues by their spelling. --encoder FOLDER uses a copy that you have, and "
            f"--encoder {NO_ENCODER} skips this notice."
        )
        return NO_ENCODER
    return DEFAULT_ENCODER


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


def _no_notes(deck: Deck) -> str:
    return f"the deck {deck.name} has no notes (a cards.csv headed card, description, themes)"
