"""Keys that are equal for different ways of writing one thing, or one category.

In the game Dibs, players type things, such as 'my two Dogs', and categories, such as 'is furry'.
"""

import functools
import re
import unicodedata
from collections.abc import Iterator

from halfsaid.engine.text_checks import without_article

_LIKE_ARTICLES = (
    "some",
    "my",
    "your",
    "our",
    "his",
    "her",
    "their",
    "another",
    "one",
    "two",
    "three",
)
_PAIR_OF = re.compile("^pairs? of ")
# A plural's ending, and the singular's.
_PLURALS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ves", "f"),
    ("ves", "fe"),
    ("men", "man"),
    ("ice", "ouse"),
    ("eese", "oose"),
    ("eeth", "ooth"),
    ("feet", "foot"),
    ("oxen", "ox"),
    ("children", "child"),
    ("people", "person"),
    ("cacti", "cactus"),
    ("pi", "pus"),
    ("ami", "amus"),
    ("fungi", "fungus"),
)
# "rice" is not the plural of "rouse", nor "cares" of "car".
_FALSE_PLURAL = re.compile(r"(?:ss|[^ml]ice|\w{2}lice|slice)$")
_TAKES_ES = re.compile(r"(?:[sxzoi]|[cs]h)es$")

_NEGATIONS = frozenset({"not", "no", "never", "non", "without"})
_FILLER = frozenset(
    "a an the is are be it its they them that which thing things something anything stuff "  # noqa: SIM905
    "item items object objects can could would will may might do does you your one often usually "
    "typically commonly generally normally mostly sometimes very really quite kind type sort of "
    "found seen".split()
)
# Words in a category that count as another.
_SAME = {
    "have": "has",
    "color": "colour",
    "colors": "colours",
    "gray": "grey",
    "gasoline": "petrol",
    "transportation": "transport",
    "big": "large",
    "from": "",
    "requires": "needs",
    "require": "needs",
    "produces": "makes",
    "produce": "makes",
    "at": "in",
    "inside": "in",
}
# Encoders put opposites close together, so wordings that differ in one of these are kept apart.
_TURNING = re.compile(
    r"not|no|never|non|without|(?:is|does|would|could|ca|wo)nt|(?:un|in|im|dis)\w{4,}|\w+less|"
    r"(?:bigg|larg|small|tall|short|heavi|light|old|young)er|more|less|only|"
    r"and|or|but|\d+|one|two|three|four|six|eight|hardly|rarely|seldom|too|slow|fast|hot|warm|cold|"
    r"cool|dry|soft|short|tall|small|tiny|large|light|heavy|cheap|quiet|blunt|dull|rough|good|"
    r"summer|winter|spring|autumn|indoors|outdoors|day|night|dead|red|pink|green|blue|white|"
    r"black|brown|yellow|orange|gold|purple|grey|silver"
)
_VERBS = frozenset(
    "is has can could would will might may should must does was goes cant wont isnt wouldnt".split()  # noqa: SIM905
)


def plain(text: str) -> str:
    """The text in lower case, without accents or punctuation."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(re.sub(r"[\W_]+", " ", re.sub("['’]", "", text.casefold())).split())


def bare(thing: str) -> str:
    """The thing in plain form and without its article. An emoji becomes its name."""
    if not thing.isascii():
        import emoji

        named = emoji.demojize(thing, delimiters=(" ", " "))
        # Most animals' emoji are named for their faces.
        thing = named if named == thing else named.replace("_face ", " ")
    return _PAIR_OF.sub("", without_article(plain(thing), also=_LIKE_ARTICLES))


def singulars(words: str) -> Iterator[str]:
    """The words themselves, then what they might be the plural of."""
    yield words
    if not _FALSE_PLURAL.search(words):
        for ending, stem in _PLURALS:
            if words.endswith(ending) and (ending != "es" or _TAKES_ES.search(words)):
                yield words.removesuffix(ending) + stem


def stem(word: str) -> str:
    """A rough stem, which is equal for 'fly' and 'flies', or 'wall' and 'walls'."""
    return re.sub(r"(?<=..)(?:ies|y|(?:(?<=[xo])|(?<=[cs]h|ss))es|(?<!s)s)$", "", word)


@functools.lru_cache(maxsize=4096)
def gist(category: str) -> tuple[str, bool]:
    """The words that carry a category's meaning, and whether it is negated."""
    text = re.sub(r"\b(?:can['’]?t|cannot|won['’]?t)\b|n['’]t\b", " not", category.casefold())
    text = re.sub(r"\b(is|are|does|do|has|would|could)nt\b", r"\1 not", text)
    # 'One' is filler in 'one can eat it', and a number in 'has one leg'.
    text = re.sub(r"\b(?<=has |ave |ith |nly |han )one\b", "1", plain(text).replace("out of", "of"))
    words = [_SAME.get(word, word) for word in text.split()]
    meant = [word for word in words if word and word not in _FILLER]
    # Only a negation at the front turns the whole category round.
    start = 1 if meant[:1] == ["has"] else 0
    negated = len(meant) > start + 1 and meant[start] in _NEGATIONS
    if negated:
        del meant[start]
    return "".join(map(stem, meant)) or category.casefold(), negated


def names_a_kind(category: str) -> bool:
    """Whether a category is like 'is a fly', which must not be taken for 'flies'.

    'Is a shiny thing' names no kind.
    """
    found = re.search(r"(?:^|\b(?:is|isnt|not) )an? (\w+)$", plain(category))
    return found is not None and found[1] not in _FILLER


def without_negation(category: str) -> str:
    """Turn 'is not hot' into 'is hot', for a category that `gist` finds negated."""
    text = re.sub(r"(?i)\b(?:can['’]?t|cannot)\b", "can not", category)
    text = re.sub(r"(?i)\bwon['’]?t\b", "will not", text)
    pattern = r"(?i)n['’]t\b|(?:(?<=\bis)|(?<=\bdoes))nt\b|\b(?:not|no|never|non|without)\b[ -]?"
    return " ".join(re.sub(pattern, "", text, count=1).split())


def contrary(category: str, other: str) -> bool:
    """Whether two wordings that sound alike may differ in sense."""
    ours, theirs = ({_SAME.get(w, w) for w in plain(text).split()} for text in (category, other))
    return any(_TURNING.fullmatch(word) for word in ours ^ theirs)


def predicate(category: str) -> str:
    """Word a category as 'is red', though people also write 'Red' and 'Things that are red'."""
    text = re.sub(r"(?i)^(?:it|(?:things?|something|anything)(?: that| which)?) ", "", category)
    text = re.sub(
        r"^(?:are|have)\b", lambda m: "is" if m[0] == "are" else "has", text.strip(" .?!")
    )
    first = plain(text).partition(" ")[0]
    is_verb = first in _VERBS or (first.endswith("s") and not first.endswith(("ss", "us")))
    # A lone plural with a capital is a heading, such as 'Birds', and not a verb, such as 'flies'.
    is_verb = is_verb and not (text.istitle() and " " not in text)
    text = text[:1].lower() + text[1:]
    return text if is_verb else f"is {text}"


def without_owner(thing: str) -> str:
    """Turn "my dad's snowman" into "snowman"."""
    return re.sub(r"^.*\w(?:['’][sS]|[sS]['’]) +(?=\S)", "", thing)


def is_title(thing: str) -> bool:
    """Whether it is written like 'the Big Dipper', whose adjective is part of its name."""
    first, *rest = thing.split() or [""]
    return first.casefold() == "the" and len(rest) > 1 and all(word.istitle() for word in rest)


def capitalised(thing: str) -> set[str]:
    """The plain forms of the words that were typed with a capital, unless all is in capitals."""
    words = re.findall(r"[^\W_][\w'’]*", thing)
    return {plain(word) for word in words if word[0].isupper() and not thing.isupper()}
