"""Writes a deck's notes with a vision model, which sees each picture and nothing else.

A card's *notes* are a description and a list of *themes*: clues that players might give for it.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from halfsaid.agent.dixit.endpoint import Endpoint, EndpointError, Filtered
from halfsaid.agent.dixit.generative import clues_in, jpeg_of
from halfsaid.agent.llm.excuses import is_excuse, sees_no_picture
from halfsaid.agent.llm.game_language import written_in
from halfsaid.cards.bank import clue_key
from halfsaid.cards.decks import Card, Deck, Notes, load_deck
from halfsaid.cards.teaching.lessons import keep_described
from halfsaid.cards.teaching.stored import added_folder
from halfsaid.cards.writing.new_notes import add_notes
from halfsaid.errors import HalfsaidError
from halfsaid.languages import ENGLISH
from halfsaid.languages.message import Message
from halfsaid.progress import SILENT, Progress

# The model is asked for so many likely themes, and then for so many rarer ones.
_LIKELY, _TAIL = 120, 180
_LONGEST_DESCRIPTION = 300
_MOST_FAILURES_IN_A_ROW = 3

_DESCRIBE = (
    "Describe this picture in one plain sentence of at most 40 words: who and what is in it, "
    "and what is happening. Write nothing else."
)
_GAME = "This picture is a card in the game Dixit, where players hint at a card with a short clue."
_FORM = "Write one clue on each line, of one to six words, all different. Write nothing else."
_ASK_LIKELY = (
    f"{_GAME} List the {_LIKELY} clues that {_LIKELY} casual players would most likely give for "
    "it, the likeliest first: plain words, visible things, moods, situations, idioms, titles and "
    f"characters, myths, places, remarks. {_FORM}"
)
_ASK_TAIL = (
    f"{_GAME} These clues have been given for it already: {{given}}.\n\n"
    f"List {_TAIL} others, that fewer players would think of: each background detail and what it "
    "could be mistaken for, shapes and colours, what a character might say, what happened before "
    "and after, puns, modern life, games, songs and celebrities, science, irony. "
    f"{_FORM}"
)


class _Blind(EndpointError):
    """The model sees no picture, so whatever it wrote of other cards would be made up."""


class Described(NamedTuple):
    # How many cards' notes went into each file.
    written: Counter[Path]
    # How many cards had themes already.
    kept: int
    # Why each of the others got no notes.
    failed: dict[str, str]


def describe_deck(
    folder: Path, endpoint: Endpoint, progress: Progress = SILENT, language: str = ENGLISH
) -> Described:
    """Asks about the cards that have no themes, and saves each as it comes."""
    folder = folder.absolute()
    if folder.is_file() and folder.suffix.lower() == ".zip":
        raise HalfsaidError(f"Notes cannot be added to a zip. Unzip {folder}, and give the folder.")
    deck = load_deck(folder, progress)
    waiting, written = undescribed(deck), Counter[Path]()

    def keep(card: Card, notes: Notes) -> None:
        # A picture that was added on the page is not in the folder, so no row there can name it.
        if card.path.parent == added_folder(folder):
            keep_described(folder, deck, card, notes)
            written[card.path.parent.parent] += 1
        else:
            written[add_notes(folder, card, notes)] += 1

    failed = describe_cards(waiting, endpoint, keep, progress, language)
    return Described(written, len(deck) - len(waiting), failed)


def undescribed(deck: Deck) -> list[Card]:
    return [card for card in deck if not (card.notes and card.notes.themes)]


def describe_cards(
    cards: Sequence[Card],
    endpoint: Endpoint,
    keep: Callable[[Card, Notes], None],
    progress: Progress,
    language: str,
) -> dict[str, str]:
    """Hands each card's notes to `keep` as they come. Returns why each of the others got none."""
    failed: dict[str, str] = {}
    task, in_a_row = Message("teaching.describe.task"), 0
    for done, card in enumerate(cards, 1):
        progress.step(task, done - 1, len(cards))
        try:
            keep(card, _notes_for(card, endpoint, language))
            in_a_row = 0
        except Filtered as error:
            failed[card.id] = str(error)
        except _Blind as error:
            failed.update((other.id, str(error)) for other in cards[done - 1 :])
            break
        except EndpointError as error:
            # A model may refuse one picture, but more mean that it is not working.
            failed[card.id] = str(error)
            if (in_a_row := in_a_row + 1) == _MOST_FAILURES_IN_A_ROW:
                failed.update((other.id, str(error)) for other in cards[done:])
                break
    if cards:
        progress.step(task, len(cards), len(cards))
    return failed


def _notes_for(card: Card, endpoint: Endpoint, language: str) -> Notes:
    picture = jpeg_of(card)

    def ask(prompt: str) -> str:
        return _ask(endpoint, written_in(prompt, language), picture)

    likely = _themes_in(ask(_ASK_LIKELY), _LIKELY)
    if not likely:
        raise EndpointError(Message("teaching.describe.no_theme", model=endpoint.model))
    tail = _themes_in(ask(_ASK_TAIL.format(given="; ".join(likely))), _TAIL)
    themes: dict[str, str] = {}
    for theme in likely + tail:
        themes.setdefault(clue_key(theme), theme)
    is_described = card.notes and card.notes.description
    description = "" if is_described else _sentence(ask(_DESCRIBE))
    return Notes(description, tuple(themes.values()))


def _ask(endpoint: Endpoint, prompt: str, picture: bytes) -> str:
    """The model's reply about a picture, or an empty string if it only excuses itself."""
    # Notes are saved anyway, and an excuse from the cache would outlive its cause.
    reply = endpoint.ask(prompt, picture, cached=False)
    if sees_no_picture(reply):
        said = repr(_sentence(reply))
        raise _Blind(Message("teaching.describe.blind", model=endpoint.model, said=said))
    return "" if is_excuse(reply) else reply


def _themes_in(reply: str, asked_for: int) -> list[str]:
    """Split a reply into themes. Small models write a list on one line, or prose to cut up."""
    parts = (
        part
        for line in reply.splitlines()
        for part in re.split("[;,]" if line.count(",") > 2 else ";", line)
    )
    clauses = re.sub(r"[;,.!?:]\s| (?=(?:and|with|while|that|which) )", "\n", reply)
    return clues_in("\n".join(parts), 2 * asked_for) or clues_in(clauses, asked_for)


def _sentence(reply: str) -> str:
    words = "".join(letter if letter.isprintable() else " " for letter in reply)
    return textwrap.shorten(words.replace("**", ""), _LONGEST_DESCRIPTION, placeholder="…")
