"""A deck as the bots get it: in the game's language, without the notes that are not for them."""

from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_language import in_language
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.sight.model_choice import NO_CLIP
from halfsaid.progress import SILENT, Progress


def deck_for_bots(setup: Setup, progress: Progress = SILENT) -> Deck:
    if setup.no_notes and setup.model == NO_CLIP:
        raise HalfsaidError(Message("sight.notes_left_out", option=f"--model {NO_CLIP}"))
    deck = load_deck(setup.deck, progress)
    if setup.no_notes:
        deck = deck.without_notes()
    elif not setup.second_notes:
        deck = deck.without_second_notes()
    return in_language(deck, setup.language)
