"""Finds a built-in thing of Dibs by any of its names in one language. Needs no model.

The things are the *rows* of the Dibs facts. The first rows are the same in every language, and a
language's *native* things, which only its speakers know, follow them.
"""

import functools

from halfsaid.cards.dibs_knowledge import everyday, known_things, shared_ids
from halfsaid.languages import ENGLISH, shipped
from halfsaid.models.dibs.reading.grammar import grammar_of


class ThingNames:
    def __init__(self, language: str) -> None:
        self._grammar = grammar = grammar_of(language)
        things = known_things(language)
        self.ids = tuple(thing.id for thing in things)
        self.main = tuple(thing.name for thing in things)
        # A thing's main name is entered last, so that it wins a clash with another's alias. Where
        # a language has one word for two things, it means the earlier.
        self.rows = {grammar.bare(name): at for at, t in enumerate(things) for name in t.also}
        self.rows |= {grammar.bare(name): at for at, name in reversed([*enumerate(self.main)])}
        names = (name for thing in things for name in (thing.name, *thing.also))
        # Names such as 'Big Bird', in plain form.
        self.titles = {grammar.bare(name) for name in names if " " in name and name.istitle()}
        self._without_spaces = {name.replace(" ", ""): at for name, at in self.rows.items()}

    def row(self, words: str) -> int | None:
        """The row of a thing given without its article: singular or plural, spaced or not."""
        if (row := self.row_of_form(words)) is not None:
            return row
        # A chip is one of the chips, but a skittle is not one of the Skittles.
        rows = map(self._without_spaces.get, self._grammar.plurals(words.replace(" ", "")))
        return next((at for at in rows if at is not None and not self.is_name(at)), None)

    def row_of_form(self, words: str) -> int | None:
        """The row of a thing given by its name, or by that name's plural or diminutive."""
        for form in self._grammar.singulars(words):
            if (row := self._without_spaces.get(form.replace(" ", ""))) is not None:
                return row
        return None

    def is_name(self, row: int) -> bool:
        """Whether it is a proper name, such as Skittles."""
        return row >= len(everyday()) and not self.ids[row].islower()

    def is_shared_name(self, row: int) -> bool:
        """The same, but not for a native thing, whose capital may be that of any noun."""
        return row < len(shared_ids()) and self.is_name(row)

    def shared_row(self, thing: str) -> int | None:
        """The row of a thing as it was typed, if every language has that row."""
        row = self.row(self._grammar.bare(thing))
        return row if row is not None and row < len(shared_ids()) else None

    def foreign_row(self, thing: str) -> int | None:
        """The row of a thing that was typed in another shipped language."""
        others = (code for code in shipped("dibs") if code != self._grammar.language)
        rows = (thing_names(code).shared_row(thing) for code in others)
        return next((row for row in rows if row is not None), None)

    def without_emoji(self, thing: str) -> str:
        """The thing with each emoji put into words."""
        if thing.isascii():
            return thing
        import emoji

        return emoji.replace_emoji(thing, lambda _, about: f" {self._emoji_name(about['en'])} ")

    def _emoji_name(self, code: str) -> str:
        # Most animals' emoji are named for their faces.
        english = code.strip(":").removesuffix("_face").replace("_", " ")
        row = (
            None if self._grammar.language == ENGLISH else thing_names(ENGLISH).shared_row(english)
        )
        return english if row is None else self.main[row]


@functools.cache
def thing_names(language: str) -> ThingNames:
    return ThingNames(language)
