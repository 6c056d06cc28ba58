"""Reads a Dibs category, such as 'is furry', in any wording. Needs no model.

The built-in categories are the *columns* of the Dibs facts, and have the same order in every
language. A wording's *gist* is the words that carry its meaning.
"""

import functools
import re

from halfsaid.cards.dibs_cards import built_in_categories
from halfsaid.languages import shipped
from halfsaid.models.dibs.reading.grammar import Rewrites, grammar_of, word_set

# A column, and whether a category is its opposite.
Column = tuple[int, bool]


class CategoryWords:
    def __init__(self, language: str) -> None:
        self._grammar = grammar_of(language)
        rules = self._grammar.tables["categories"]
        self._spelt_out = Rewrites(rules["spelt_out"])
        self._negations = word_set(rules["negations"])
        self._negation = re.compile(rf"(?i)\b(?:{'|'.join(self._negations)})\b[ -]?")
        self._before_negation = re.compile(rules["before_negation"])
        self._rewordings, self._filler = Rewrites(rules["rewordings"]), word_set(rules["filler"])
        self._same: dict[str, str] = rules["same"]
        self._kind, self._turning = re.compile(rules["kind"]), re.compile(rules["turning"])
        self._predicate, self._verb = Rewrites(rules["predicate"]), re.compile(rules["verb"])
        self._copula: str = rules["copula"]
        self._frame: str = rules["frame"]
        categories = list(enumerate(built_in_categories(language)))
        self.cards = tuple(category.name for _, category in categories)
        # Each built-in wording's column. A card's own text is entered last, to win a clash.
        self.wordings = {wording: at for at, c in categories for wording in c.also}
        self.wordings |= {c.name: at for at, c in categories}
        self._by_gist: dict[tuple[str, bool], Column] = {}
        for wording, at in self.wordings.items():
            words, negated = self.gist(wording)
            self._by_gist[words, self._names_a_kind(wording)] = at, negated

    def column(self, category: str) -> Column | None:
        """The column that has a category's meaning, in this language or else in another."""
        others = (code for code in shipped("dibs") if code != self._grammar.language)
        in_others = (category_words(code).own_column(category) for code in others)
        return self.own_column(category) or next(filter(None, in_others), None)

    def own_column(self, category: str) -> Column | None:
        if category in self.wordings:
            return self.wordings[category], False
        words, negated = self.gist(category)
        found = self._by_gist.get((words, True))
        # 'Is a fly' has the gist of 'flies', and must not take that column.
        if not self._names_a_kind(category):
            found = self._by_gist.get((words, False), found)
        return found and (found[0], found[1] != negated)

    def wordings_of(self, category: str) -> list[str]:
        """The category itself, and then the built-in wordings that mean the same."""
        column = self.column(category)
        return [category, *(w for w, at in self.wordings.items() if (at, False) == column)]

    # An instance is kept for each language anyway.
    @functools.lru_cache(maxsize=4096)  # noqa: B019
    def gist(self, category: str) -> tuple[str, bool]:
        """The words that carry a category's meaning, and whether it is negated."""
        text = self._rewordings.in_turn(self._grammar.plain(self._spelt_out.in_turn(category)))
        meant = [word for word in self._words(text) if word not in self._filler]
        at = next((at for at, word in enumerate(meant) if word in self._negations), None)
        negated = False
        if at is not None and meant[1:] and self._before_negation.fullmatch(" ".join(meant[:at])):
            negated = True
            del meant[at]
        return "".join(map(self._grammar.stem, meant)) or category.casefold(), negated

    def _words(self, text: str) -> list[str]:
        return [self._same.get(word, word) for word in text.split()]

    def _names_a_kind(self, category: str) -> bool:
        """Whether a category is like 'is a fly'. 'Is a shiny thing' names no kind."""
        found = self._kind.search(self._grammar.plain(category))
        return found is not None and found[1] not in self._filler

    def positive(self, category: str) -> str:
        """Turn 'is not hot' into 'is hot'. One that is not negated stays as it is."""
        if not self.gist(category)[1]:
            return category
        return " ".join(self._negation.sub("", self._spelt_out.in_turn(category), count=1).split())

    def contrary(self, category: str, other: str) -> bool:
        """Whether two wordings that sound alike may differ in sense."""
        ours, theirs = (set(self._words(self._grammar.plain(text))) for text in (category, other))
        return any(self._turning.fullmatch(word) for word in ours ^ theirs)

    def framed(self, category: str) -> str:
        """The category as it is put to an encoder, whether it was written 'is red' or 'Red'."""
        text = self._predicate.in_turn(category.strip(" .?!"))
        has_verb = self._verb.fullmatch(self._grammar.plain(text).partition(" ")[0])
        # A lone word with a capital is a heading, such as 'Birds', and not a verb, such as 'flies'.
        is_heading = text.istitle() and " " not in text
        text = text[:1].lower() + text[1:]
        return self._frame.format(text if has_verb and not is_heading else f"{self._copula} {text}")


@functools.cache
def category_words(language: str) -> CategoryWords:
    return CategoryWords(language)
