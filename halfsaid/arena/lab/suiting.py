"""Decides whether a clue suits its card, which it must do to be on target in the lab.

A table can be split without a good clue: by a *salad*, which lists things from several cards, or by
a colour, which a few cards share whatever they show. A clue's *lead* for a card is how much better
it fits that card than the deck's median card, in log odds.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from halfsaid.arena.lab.word_lists import word_lists, words_of
from halfsaid.cards.bank import load_bank
from halfsaid.cards.decks import Deck
from halfsaid.models import tuning
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.emoji_names import in_words

# From this lead, words have some link with a card, and from the second they plainly fit it.
_LINKED, _PLAIN = 0.5, 1.2
# A piece of a clue with under this share of the best piece's lead is not about the same card.
_FAINT_SHARE = 0.25
_LONGEST_PHRASE = 8

_Words = tuple[str, ...]
# Gives each text's appeal for every card: the log of the card's odds of a vote.
Appeals = Callable[[Iterable[str]], Mapping[str, Floats]]


class Suiting:
    def __init__(self, deck: Deck, appeals: Appeals, *, needs_link: bool = True) -> None:
        """Without `needs_link`, voters may see a link that `appeals` does not."""
        self._appeals, self._needs_link = appeals, needs_link
        self._lists = word_lists(deck.language)
        self._column = {card: at for at, card in enumerate(deck.ids)}
        notes = [each for card in deck for each in (card.notes, card.second_notes) if each]
        themes = {theme for each in notes for theme in (*each.themes, *each.clues)}
        bank = {clue.text for clue in load_bank(language=deck.language)}
        self._phrases = set(map(words_of, themes | bank))

    def of(self, told: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
        """Those of these pairs of a clue and a card in which the clue suits the card."""
        pairs = {(clue, card) for clue, card in told if not self._is_a_colour(clue)}
        pieces = {clue: self._pieces(clue) for clue, _ in pairs}
        texts = {*pieces, *(piece for some in pieces.values() for piece in some)}
        appeals = self._appeals(sorted(texts))
        leads = {text: tuning.DOUBT * (each - np.median(each)) for text, each in appeals.items()}

        def suits(clue: str, column: int) -> bool:
            if self._needs_link and leads[clue][column] < _LINKED:
                return False
            return not self._is_a_salad(clue, pieces[clue], leads, column)

        return {(clue, card) for clue, card in pairs if suits(clue, self._column[card])}

    def _is_a_colour(self, clue: str) -> bool:
        words = words_of(clue)
        is_an_idiom = len(words) > 2 and words in self._phrases
        return not is_an_idiom and self._lists.is_a_colour(clue)

    def _pieces(self, clue: str) -> list[str]:
        """The items of a list, or else the known phrases that the clue strings together."""
        if words_of(clue) in self._phrases:
            return []
        found = (piece for item in self._items(clue) for piece in self._phrases_in(words_of(item)))
        fillers = self._lists.fillers
        return [" ".join(piece) for piece in found if not fillers.issuperset(piece)]

    def _items(self, clue: str) -> list[str]:
        """A row of emoji is a list too."""
        return self._lists.list_marks.split(in_words(clue))

    def _phrases_in(self, words: _Words) -> Iterator[_Words]:
        """Cuts off the longest known phrase, or else a single word, until none is left."""
        while words:
            sizes = range(min(len(words), _LONGEST_PHRASE), 1, -1)
            size = next((size for size in sizes if words[:size] in self._phrases), 1)
            yield words[:size]
            words = words[size:]

    def _is_a_salad(
        self, clue: str, pieces: list[str], leads: Mapping[str, Floats], column: int
    ) -> bool:
        """Whether one piece points to the card, and is watered down with other cards' pieces."""
        best = max((leads[piece][column] for piece in pieces), default=0)
        if best <= max(leads[clue][column], _LINKED):
            return False
        faint = max(_LINKED, _FAINT_SHARE * best)
        strays = [p for p in pieces if leads[p][column] < faint and leads[p].max() >= _PLAIN]
        # One stray word is usual in a phrase, such as "a lonely giant", though not in a list.
        least = 1 if len(self._items(clue)) > 1 else 2
        fillers = self._lists.fillers
        return sum(len(set(words_of(piece)) - fillers) for piece in strays) >= least
