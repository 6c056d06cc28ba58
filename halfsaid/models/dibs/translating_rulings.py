"""Makes a person's rulings in Dibs hold in a game in any language. Needs no model.

A *ruling* says whether a thing fits a category, in the words of the game in which it was made.
"""

from collections.abc import Mapping

from halfsaid.languages import shipped
from halfsaid.models.dibs.reading.category_words import category_words
from halfsaid.models.dibs.reading.thing_names import thing_names


def rulings_in(
    language: str, rulings: Mapping[tuple[str, str, str], bool]
) -> dict[tuple[str, str], bool]:
    """From rulings by thing, category and language, those by thing and category. Oldest first."""
    translated: dict[tuple[str, str], bool] = {}
    for (thing, category, source), upheld in rulings.items():
        if source != language and source in shipped("dibs"):
            if not (name := _thing_in(language, thing, source)):
                continue
            thing = name
            if column := category_words(source).own_column(category):
                category, upheld = category_words(language).cards[column[0]], upheld != column[1]
        translated.pop((thing, category), None)
        translated[thing, category] = upheld
    return translated


def _thing_in(language: str, thing: str, source: str) -> str | None:
    """A thing that is not built in keeps its spelling, unless that means another thing here."""
    names = thing_names(language)
    if (row := thing_names(source).shared_row(thing)) is not None:
        return names.main[row]
    return thing if names.shared_row(thing) is None else None
