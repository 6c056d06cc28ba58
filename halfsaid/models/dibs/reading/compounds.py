"""Takes apart words such as 'Gummiente' and 'keukenstoel', in a language that makes them freely."""

from collections.abc import Iterator

from halfsaid.cards.dibs_knowledge import modifier_words
from halfsaid.languages.dictionary import is_in_use, is_word
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.dibs.reading.grammar import word_set

# Shorter parts turn up in any word by chance.
_SHORTEST_PART = 3
_SHORTEST_THING = 2
# The dictionary has a word for most runs of three letters.
_SHORTEST_WORD = 4
# A known thing of this length is no chance ending, whatever stands before it.
_SURE_HEAD = 5
_LONGEST_WORD = 60


class Compounds:
    """A compound's *head* is its last part, which says what kind of thing it is."""

    def __init__(self, facts: DibsFacts) -> None:
        rules = facts.grammar.tables["compounds"]
        self._facts, self._language = facts, facts.language
        self._row = facts.names.row_of_form
        self._are_free: bool = rules["are_free"]
        self._links: list[str] = rules["links"].split()
        self._false_heads = word_set(rules["false_heads"])
        self._verb: str = rules["verb_ending"]
        self._species_starts = word_set(rules["species_starts"])
        self._modifiers = {
            facts.grammar.plain(word)
            for name, words in modifier_words(facts.language).items()
            if self._are_free and name not in rules["false_starts"]
            for word in words
        }

    def parted(self, word: str) -> list[str]:
        """Turn 'riesenholzlöffel' into two modifiers and a known thing. Other words stay whole."""
        for starts, head in self._cuts(word):
            modifier = next((start for start in starts if start in self._modifiers), None)
            if modifier and self._facts.row(word) is None:
                parts = self.parted(head)
                row = self._row(parts[-1])
                if row is not None and not self._names_a_species(starts, row):
                    return [modifier, *parts]
        return [word]

    def _names_a_species(self, starts: list[str], row: int) -> bool:
        is_alive = self._facts.chances_of(row)[self._facts.column_of_id["alive"]] >= 0.5
        return bool(is_alive) and not self._species_starts.isdisjoint(starts)

    def _cuts(
        self, word: str, shortest_head: int = _SHORTEST_PART
    ) -> Iterator[tuple[list[str], str]]:
        """Each cut of a word, longest head first: what its start may stand for, and its head."""
        if not self._are_free or len(word) > _LONGEST_WORD:
            return
        for at in range(_SHORTEST_PART, len(word) - shortest_head + 1):
            start, head = word[:at], word[at:]
            if head not in self._false_heads:
                unlinked = (start.removesuffix(link) for link in self._links)
                yield [each for each in (start, *unlinked) if len(each) >= _SHORTEST_PART], head

    def head_row(self, word: str) -> int | None:
        """The row of the known thing that a compound is a kind of."""
        for starts, head in self._cuts(word):
            row, names = self._row(head), self._facts.names
            if row is not None and head not in names.rows and names.is_shared_name(row):
                # A Schlüsselbein does not end in a form of the Elbe.
                continue
            if row is not None and (len(head) >= _SURE_HEAD or any(map(self._may_begin, starts))):
                return row
        return None

    def is_one(self, word: str) -> bool:
        """Whether a word is made of real words."""
        return self.head_row(word) is not None or any(
            len(head) >= _SHORTEST_WORD
            and is_word(head, self._language)
            and any(map(self._is_real, starts))
            for starts, head in self._cuts(word)
        )

    def may_be_one(self, word: str) -> bool:
        """Whether it is a common word and then a short one: 'drakenei', but also many slips."""
        return any(
            len(head) < _SHORTEST_WORD <= len(start)
            and self._is_short_head(head)
            and is_in_use(start, self._language)
            for starts, head in self._cuts(word, _SHORTEST_THING)
            for start in starts
        )

    def _is_short_head(self, head: str) -> bool:
        is_common = len(head) >= _SHORTEST_PART and is_in_use(head, self._language)
        return is_common or head in self._facts.names.rows

    def _may_begin(self, start: str) -> bool:
        return self._is_real(start) or any(
            self._is_real(head) and any(map(self._is_real, starts))
            for starts, head in self._cuts(start)
        )

    def _is_real(self, word: str) -> bool:
        if self._row(word) is not None:
            return True
        # A verb gives its stem, as in 'Waschbecken'.
        forms = (word, word + self._verb) if len(word) >= _SHORTEST_WORD else ()
        return any(is_word(form, self._language) for form in forms)
