"""What a typed thing or category is taken to mean, in the game Dibs.

Words are matched with the user's own things and with the *Dibs facts*, a built-in table with a row
for each thing and a column for each category. Slips are put right and nonsense is caught. Whether a
thing fits a category is not asked here.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from halfsaid.cards.dibs_cards import DibsCards
from halfsaid.cards.recognising import vocabulary
from halfsaid.languages.dictionary import is_word
from halfsaid.languages.message import Message
from halfsaid.models.dibs.loading import DibsModels
from halfsaid.models.dibs.reading.noun_phrases import Phrase, Phrases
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
        self._grammar, self._categories = models.facts.grammar, models.facts.category_words
        self.phrases = Phrases(models.facts)
        self._own_things: dict[str, str] = {}
        for thing in own.things:
            key = self.key(thing.name)
            self._own_things |= {self._bare(name): key for name in (*thing.also, thing.name)}
        self._own_wordings = {
            self._categories.gist(w): c.name for c in own.categories for w in c.also
        }
        self._senses: dict[str, Sense] = {}
        self._meanings: dict[str, Meaning] = {}
        self.has_read_a_new_category = False

    def _bare(self, thing: str) -> str:
        return self._grammar.bare(self._facts.names.without_emoji(thing))

    def key(self, thing: str) -> str:
        """A key that is equal for one thing in any case, number or alias. It needs no model."""
        words = self._bare(thing)
        for form in self._grammar.singulars(words):
            if form in self._own_things:
                return self._own_things[form]
        if self._namesake(thing):
            # Its article keeps it apart from the name.
            return self._grammar.plain(thing)
        row = self._facts.row(words)
        return words if row is None else self._bare(self._facts.things[row])

    def _namesake(self, thing: str) -> Phrase | None:
        """An ordinary thing that has the words of a name, such as 'a red bull'."""
        words = self._grammar.bare(thing)
        if words in self._facts.names.titles and self._grammar.is_indefinite(thing):
            return self.phrases.read_as_no_name(words)
        return None

    def noun(self, thing: str) -> str:
        """The key of a thing without its adjectives or its owner. Needs no model."""
        key = self.key(thing)
        if key not in self._own_things and (namesake := self._namesake(thing)):
            return self.key(namesake.rest)
        if (
            key in self._own_things
            or self._facts.row(key) is not None
            or self._grammar.is_title(thing)
        ):
            return key
        # The owner goes only from in front of the noun, and not from 'a dog in dad's hat'.
        for owner, owned in self._grammar.owners(thing):
            is_noun = self.phrases.head(self._bare(owner)) == self._bare(owner).split()
            if is_noun and not self.phrases.read(key).is_whole:
                return self.noun(owned)
        return self.key(self.phrases.noun(key))

    def same(self, thing: str, other: str) -> bool:
        """Whether naming one rules out the other. Needs no model."""
        ours, theirs = self.noun(thing), self.noun(other)
        if self._facts.row(ours) is not None or self._facts.row(theirs) is not None:
            # The Dibs facts tell 'glasses' from 'glass'.
            return ours == theirs
        return bool(ours) and not set(self._grammar.singulars(ours)).isdisjoint(
            self._grammar.singulars(theirs)
        )

    def is_new(self, thing: str) -> bool:
        """Whether models must guess at it. The user's own things are learned once, up front."""
        sense = self.sense(thing)
        return not (sense.phrase.is_whole or sense.words in self._own_things)

    def taken_as(self, thing: str) -> str:
        """The thing as it was typed, or with its spelling put right if it had a slip."""
        words, phrase, is_corrected, _ = self.sense(thing)
        if not is_corrected:
            return thing
        typed, meant = self.key(thing).split(), words.split()
        if (phrase.is_whole and phrase.rest == words) or len(typed) != len(meant):
            return self._as_spelt(words)
        slips = {
            old: self._as_spelt(new) for old, new in zip(typed, meant, strict=True) if old != new
        }
        return self._grammar.with_words_replaced(thing, slips)

    def _as_spelt(self, words: str) -> str:
        row = self._facts.row(words)
        return words if row is None else self._facts.things[row]

    def is_slip(self, thing: str) -> bool:
        """Whether it is a known thing misspelt, whatever it may mean in another language."""
        return self._mended(thing) != self.key(thing)

    def _mended(self, thing: str) -> str:
        """Its key with slips put right. A name shows by two capitals in a row, or as an owner.

        One capital shows nothing, since phones add it by themselves. Nor does that of 'Red Chiar'.
        """
        capitals = self._grammar.capitalised(thing)
        owned = next((owned for _, owned in self._grammar.owners(thing)), thing)
        words = self._bare(owned).split()
        telling = {word for word in capitals if not self.phrases.is_modifier(word)}
        in_a_row = [pair for pair in pairwise(words) if telling.issuperset(pair)]
        return self._models.speller.mended(
            self.key(thing), capitals.difference(words).union(*in_a_row)
        )

    def sense(self, thing: str) -> Sense:
        if thing not in self._senses:
            self._senses[thing] = self._sense(thing)
        return self._senses[thing]

    def _sense(self, thing: str) -> Sense:
        words, names = self.key(thing), self._grammar.capitalised(thing)
        if (row := self._facts.row(words)) is not None:
            return Sense(words, Phrase(words, row, (), True))
        if words and words in self._own_things:
            return Sense(words, self.phrases.read(words))
        if namesake := self._namesake(thing):
            return Sense(words, namesake)
        if self._grammar.is_empty(words):
            return _NONSENSE
        phrase = self.phrases.read(words)
        if phrase.is_whole and not self._is_written_as_a_name(thing, words.split()):
            return Sense(words, phrase)
        if (row := self._foreign_row(thing, words)) is not None:
            ours = self._bare(self._facts.things[row])
            return Sense(ours, Phrase(ours, row, (), True), is_corrected=not _is_quoted(thing))
        mended = self._mended(thing)
        if mended != words and _is_quoted(thing):
            return Sense(words, self.phrases.read(words))
        if (row := self._facts.row(mended)) is not None:
            return Sense(mended, Phrase(mended, row, (), True), is_corrected=True)
        phrase = self.phrases.read(mended)
        # Nonsense is judged by the main noun: 'a red xqzt' is nothing, but 'a xqzt hat' is a hat.
        nouns = self.phrases.head(phrase.rest)
        noun = next((word for word in reversed(nouns) if not word.isdigit()), "")
        is_strange = self._is_strange(noun)
        if is_strange and (noun not in names or self._models.speller.is_unspeakable(noun)):
            return _NONSENSE
        if self._is_written_as_a_name(thing, (noun, words.split()[0])):
            # The Pink Panther is a pink panther of a kind, but Tiger Lily is no lily.
            kept = phrase if phrase.is_whole else Phrase(mended, None, (), False)
            phrase = kept._replace(is_whole=False)
        elif phrase.row is None and mended == phrase.rest:
            mended = self._models.speller.singular(mended)
            return Sense(mended, phrase, phrase.rest != words, is_strange)
        return Sense(mended, phrase, mended != words, is_strange)

    def _is_written_as_a_name(self, thing: str, telling: Sequence[str]) -> bool:
        """Whether the `telling` words have capitals that they would not have anyway."""
        words, capitals = self.key(thing), self._grammar.capitalised(thing)
        first, *others = words.split()
        if any(self._grammar.owners(thing)):
            return False
        if set(telling) == {first} and self.phrases.read(words).row is not None:
            # Any text may begin with a capital, so only the last tells 'Lord of the Dance'.
            return bool(others) and others[-1] in capitals and not self._grammar.capitalises_nouns
        is_usual = self._grammar.capitalises_nouns and self.phrases.describes(first)
        return capitals.issuperset(telling) and not is_usual

    def _foreign_row(self, thing: str, words: str) -> int | None:
        """The known thing that was typed in another language, unless the words are ours too."""
        row = self._facts.names.foreign_row(thing)
        if row is None or all(is_word(word, self._facts.language) for word in words.split()):
            return None
        return row

    def _is_strange(self, word: str) -> bool:
        """Whether a word seems made up, as many names do."""
        if not word.isascii() or self._models.speller.knows(word):
            return False
        if word in vocabulary(self._facts.language).words:
            # Our own clues and themes have words that no dictionary has.
            return False
        return self._models.speller.is_unspeakable(word) or self._models.detector.is_made_up(word)

    def meanings(self, categories: Sequence[str]) -> list[Meaning]:
        """What each category means. One that is not in the Dibs facts is slow the first time."""
        new = [category for category in categories if category not in self._meanings]
        slow = sum(self._facts.column(self._named(category)) is None for category in new)
        done = 0
        for category in new:
            name = self._named(category)
            meaning: Meaning | None = self._facts.column(name)
            if meaning is None:
                unknown, negated = self._models.categories, self._categories.gist(name)[1]
                self._models.progress.step(Message("dibs.task.categories"), done, slow)
                positive = self._categories.positive(name)
                meaning = unknown.paraphrased(name) or (unknown.read(positive), negated)
                done += 1
                self._models.progress.step(Message("dibs.task.categories"), done, slow)
            self._meanings[category] = meaning
            self.has_read_a_new_category |= isinstance(meaning[0], NewCategory)
        return [self._meanings[category] for category in categories]

    def _named(self, category: str) -> str:
        """The name of the user's category that this is another wording of, or else itself."""
        return self._own_wordings.get(self._categories.gist(category), category)

    def category_key(self, category: str) -> tuple[object, bool]:
        """A key that is equal for wordings of one category, and whether this one negates it."""
        return self._facts.column(self._named(category)) or self._categories.gist(
            self._named(category)
        )
