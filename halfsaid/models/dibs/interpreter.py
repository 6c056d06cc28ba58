"""What a typed thing or category is taken to mean, in the game Dibs.

Words are matched with the user's own things and with the *Dibs facts*, a built-in table with a row
for each thing and a column for each category. Slips are put right and nonsense is caught. Whether a
thing fits a category is not asked here.
"""

from collections.abc import Sequence
from typing import NamedTuple

from halfsaid.cards.dibs_cards import DibsCards
from halfsaid.cards.dibs_knowledge import modifiers
from halfsaid.languages.message import Message
from halfsaid.models.dibs.english.nonsense import is_empty, is_unspeakable
from halfsaid.models.dibs.english.normal_forms import (
    bare,
    capitalised,
    gist,
    is_title,
    singulars,
    without_negation,
    without_owner,
)
from halfsaid.models.dibs.english.noun_phrases import Phrase, Phrases
from halfsaid.models.dibs.loading import DibsModels
from halfsaid.models.dibs.unknown_categories import NewCategory

# A column of the Dibs facts or a new category, and whether the category is its opposite.
Meaning = tuple[int | NewCategory, bool]


class Sense(NamedTuple):
    """What a thing is taken for."""

    # In lower case, without its article, and with slips put right. Empty for nonsense.
    words: str
    phrase: Phrase
    is_corrected: bool = False
    # A name that the referee has not met, and cannot even take for a word.
    is_strange: bool = False


_NONSENSE = Sense("", Phrase("", None, (), True))


def as_typed(thing: str) -> str:
    """The thing in quotation marks, within which nothing is taken for a slip."""
    return f'"{thing}"'


def _is_quoted(thing: str) -> bool:
    return thing.startswith('"') and thing.endswith('"')


class Interpreter:
    def __init__(self, models: DibsModels, own: DibsCards) -> None:
        self._models, self._facts = models, models.facts
        self.phrases = Phrases(models.facts, modifiers())
        self._own_things: dict[str, str] = {}
        for thing in own.things:
            key = self.key(thing.name)
            self._own_things |= {bare(name): key for name in (*thing.also, thing.name)}
        self._own_wordings = {gist(w): c.name for c in own.categories for w in c.also}
        self._senses: dict[str, Sense] = {}
        self._meanings: dict[str, Meaning] = {}
        self.has_read_a_new_category = False

    def key(self, thing: str) -> str:
        """A key that is equal for one thing in any case, number or alias. It needs no model."""
        words = bare(thing)
        for form in singulars(words):
            if form in self._own_things:
                return self._own_things[form]
        row = self._facts.row(words)
        return words if row is None else bare(self._facts.things[row])

    def noun(self, thing: str) -> str:
        """The key of a thing without its adjectives or its owner. Needs no model."""
        key = self.key(thing)
        if key in self._own_things or self._facts.row(key) is not None or is_title(thing):
            return key
        # The owner goes only from in front of the noun, and not from 'a dog in dad's hat'.
        owned = without_owner(thing)
        owner = bare(thing.removesuffix(owned))
        if owner and self.phrases.head(owner) == owner.split():
            return self.noun(owned)
        return self.key(self.phrases.noun(key))

    def same(self, thing: str, other: str) -> bool:
        """Whether naming one rules out the other. Needs no model."""
        ours, theirs = self.noun(thing), self.noun(other)
        if self._facts.row(ours) is not None or self._facts.row(theirs) is not None:
            # The Dibs facts tell 'glasses' from 'glass'.
            return ours == theirs
        return bool(ours) and not set(singulars(ours)).isdisjoint(singulars(theirs))

    def is_new(self, thing: str) -> bool:
        """Whether models must guess at it. The user's own things are learned once, up front."""
        sense = self.sense(thing)
        return not (sense.phrase.is_whole or sense.words in self._own_things)

    def taken_as(self, thing: str) -> str:
        """The thing as it was typed, or with its spelling put right if it had a slip."""
        words, phrase, is_corrected, _ = self.sense(thing)
        if not is_corrected:
            return thing
        is_plain = phrase.is_whole and phrase.rest == words and phrase.row is not None
        return self._facts.things[phrase.row or 0] if is_plain else words

    def sense(self, thing: str) -> Sense:
        if thing not in self._senses:
            self._senses[thing] = self._sense(thing)
        return self._senses[thing]

    def _sense(self, thing: str) -> Sense:
        words, names = self.key(thing), capitalised(thing)
        if (row := self._facts.row(words)) is not None:
            return Sense(words, Phrase(words, row, (), True))
        if words and words in self._own_things:
            return Sense(words, self.phrases.read(words))
        if is_empty(words):
            return _NONSENSE
        if (phrase := self.phrases.read(words)).is_whole and not names >= set(words.split()):
            return Sense(words, phrase)
        mended = self._models.speller.mended(words, names)
        if mended != words and _is_quoted(thing):
            return Sense(words, self.phrases.read(words))
        if (row := self._facts.row(mended)) is not None:
            return Sense(mended, Phrase(mended, row, (), True), is_corrected=True)
        phrase = self.phrases.read(mended)
        # Nonsense is judged by the main noun: 'a red xqzt' is nothing, but 'a xqzt hat' is a hat.
        nouns = self.phrases.head(phrase.rest)
        noun = next((word for word in reversed(nouns) if not word.isdigit()), "")
        is_strange = self._is_strange(noun)
        if is_strange and (noun not in names or is_unspeakable(noun)):
            return _NONSENSE
        if names >= {noun, words.split()[0]}:
            # The Pink Panther is a pink panther of a kind, but Tiger Lily is no lily.
            kept = phrase if phrase.is_whole else Phrase(mended, None, (), False)
            phrase = kept._replace(is_whole=False)
        elif phrase.row is None and mended == phrase.rest:
            mended = self._models.speller.singular(mended)
            return Sense(mended, phrase, phrase.rest != words, is_strange)
        return Sense(mended, phrase, mended != words, is_strange)

    def _is_strange(self, word: str) -> bool:
        """Whether a word seems made up, as many names do."""
        if not word.isascii() or self._models.speller.knows(word):
            return False
        return is_unspeakable(word) or self._models.detector.is_made_up(word)

    def meanings(self, categories: Sequence[str]) -> list[Meaning]:
        """What each category means. One that is not in the Dibs facts is slow the first time."""
        new = [category for category in categories if category not in self._meanings]
        slow = sum(self._facts.column(self._named(category)) is None for category in new)
        done = 0
        for category in new:
            name = self._named(category)
            meaning: Meaning | None = self._facts.column(name)
            if meaning is None:
                unknown, negated = self._models.categories, gist(name)[1]
                self._models.progress.step(Message("dibs.task.categories"), done, slow)
                positive = without_negation(name) if negated else name
                meaning = unknown.paraphrased(name) or (unknown.read(positive), negated)
                done += 1
                self._models.progress.step(Message("dibs.task.categories"), done, slow)
            self._meanings[category] = meaning
            self.has_read_a_new_category |= isinstance(meaning[0], NewCategory)
        return [self._meanings[category] for category in categories]

    def _named(self, category: str) -> str:
        """The name of the user's category that this is another wording of, or else itself."""
        return self._own_wordings.get(gist(category), category)

    def category_key(self, category: str) -> tuple[object, bool]:
        """A key that is equal for wordings of one category, and whether this one negates it."""
        return self._facts.column(self._named(category)) or gist(self._named(category))
