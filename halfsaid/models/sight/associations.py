"""What the bots associate with a card: one weighted list of themes, whoever supplied them.

Themes come from the card's written *notes*, from the words that its owner has taught, and from the
lexicon's *motifs* that CLIP sees in its picture. Every number here was chosen on people's rounds.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain, zip_longest
from typing import NamedTuple

from halfsaid.cards.decks import Card, Notes
from halfsaid.cards.lexicon import Motif
from halfsaid.cards.repertoire import LEAST_THEMES

# The theme at place n of a list counts 1 / (n + this), since the likeliest themes come first.
_PLACE_OFFSET = 10
# The first so many themes stand in for a description that is empty.
_THEMES_AS_DESCRIPTION = 12
# All that CLIP sees in a card says as much as so many written themes, and each of the owner's
# words as much as so many.
_LEXICON_WORTH = 8.0
_OWN_WORD_WORTH = 3.0
# The lexicon gives a card at most so many themes.
_MOST_FROM_LEXICON = 400
# Those with this share of the first one's weight may be told, and so many at most.
_SUGGESTED_WEIGHT = 0.17
_MOST_SUGGESTED = 60


class Associations(NamedTuple):
    description: str
    # The weight of each theme, with the likeliest first.
    themes: dict[str, float]
    # They say as much about the card as this many written themes.
    worth: float


def needs_lexicon(card: Card) -> bool:
    written = card.notes.themes if card.notes else ()
    return len(written) + len(card.foreign_themes) < LEAST_THEMES


def suggested_by(seen: Mapping[Motif, float]) -> tuple[str, ...]:
    """The clues of the lexicon that a storyteller may try for a card."""
    weights = _from_lexicon(seen)
    least = _SUGGESTED_WEIGHT * max(weights.values(), default=0)
    return tuple(clue for clue, weight in weights.items() if weight >= least)[:_MOST_SUGGESTED]


def _from_lexicon(seen: Mapping[Motif, float]) -> dict[str, float]:
    """The clues of the motifs in a card, the weightiest first. `seen` has each motif's share."""
    weights: dict[str, float] = defaultdict(float)
    for motif, share in seen.items():
        for clue, weight in _adding_up_to(share, _by_place(motif.clues)).items():
            weights[clue] += weight
    return dict(_weightiest_first(weights)[:_MOST_FROM_LEXICON])


def associations_of(
    card: Card, seen: Mapping[Motif, float], *, second_notes: bool
) -> Associations | None:
    """None if nothing is known of the card. With `second_notes`, both its sets are read."""
    notes = _both_sets_of_notes(card) if second_notes else card.notes
    parts = []
    if notes and (notes.themes or not card.foreign_themes):
        parts.append(_written(notes))
    if notes and card.foreign_themes:
        parts.append(_written(Notes(notes.description, card.foreign_themes)))
    if card.own_words:
        worth = _OWN_WORD_WORTH * len(card.own_words)
        parts.append(Associations(card.own_words[0], dict.fromkeys(card.own_words, 1), worth))
    if seen:
        parts.append(Associations(next(iter(seen)).name, _from_lexicon(seen), _LEXICON_WORTH))
    if len(parts) < 2:
        return parts[0] if parts else None
    weights: dict[str, float] = defaultdict(float)
    for part in parts:
        for theme, weight in _adding_up_to(part.worth, part.themes).items():
            weights[theme] += weight
    worth = sum(part.worth for part in parts)
    return Associations(parts[0].description, dict(_weightiest_first(weights)), worth)


def _written(notes: Notes) -> Associations:
    """A card's listed clues count as themes, since voters know all that a storyteller knows."""
    themes = list(dict.fromkeys([*(notes.themes or [notes.description]), *notes.clues]))
    description = notes.description or ", ".join(notes.themes[:_THEMES_AS_DESCRIPTION])
    # Themes are dealt in turn into two halves, so each pair shares a place.
    weights = {theme: 1 / (_PLACE_OFFSET + at // 2) for at, theme in enumerate(themes)}
    return Associations(description, weights, len(themes))


def _both_sets_of_notes(card: Card) -> Notes | None:
    first, second = card.notes, card.second_notes
    if not (first and second):
        return first or second
    # The two sets' themes alternate, since each has its likeliest first.
    themes = filter(None, chain.from_iterable(zip_longest(second.themes, first.themes)))
    return Notes(second.description or first.description, tuple(themes), first.clues)


def _by_place(themes: Iterable[str]) -> dict[str, float]:
    return {theme: 1 / (_PLACE_OFFSET + at) for at, theme in enumerate(themes)}


def _adding_up_to(total: float, weights: Mapping[str, float]) -> dict[str, float]:
    scale = total / sum(weights.values())
    return {theme: scale * weight for theme, weight in weights.items()}


def _weightiest_first(weights: Mapping[str, float]) -> list[tuple[str, float]]:
    return sorted(weights.items(), key=lambda item: -item[1])
