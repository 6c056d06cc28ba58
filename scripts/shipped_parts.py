"""Lists what `precompute.py` ships: vectors, in parts, and the scores of the built-in games."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from halfsaid.agent.dixit.bots_deck import deck_for_bots
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import Clue, load_bank, reference_clues
from halfsaid.cards.deck_locations import built_in_decks, file_name, places_of
from halfsaid.cards.decks import Card, Deck
from halfsaid.cards.dibs_lines import way_lines
from halfsaid.cards.lexicon import load_lexicon
from halfsaid.cards.repertoire import Repertoire, repertoire_of
from halfsaid.languages import ENGLISH, shipped
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.dibs.reading.nonsense import examples
from halfsaid.models.dibs.reading.spelling import Speller
from halfsaid.models.dibs.regression import framed_things
from halfsaid.models.encoders.base import Encoder
from halfsaid.models.encoders.clip import ShippedClip
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP, LARGE_CLIP
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.sentences import NO_ENCODER, SentenceEncoder, default_encoder
from halfsaid.models.sight.inferred_pictures import read_by
from halfsaid.models.sight.model_choice import NO_CLIP
from halfsaid.models.sight.sight import Sight


class ShippedPart(NamedTuple):
    """One file of one encoder's vectors. It leaves out what an earlier part has."""

    encoder: Encoder
    name: str
    texts: Sequence[str]
    cards: Sequence[Card] = ()


def decks(language: str) -> list[Deck]:
    """Each built-in deck alone, and then each way of shuffling them together."""
    names = list(built_in_decks())
    mixes = [mix for size in range(len(names)) for mix in combinations(names, size + 1)]
    return [deck_for_bots(Setup(deck=mix, language=language)) for mix in mixes]


def told_with(deck: Deck) -> Repertoire:
    return repertoire_of(deck, [()] * len(deck))


def parts() -> Iterator[ShippedPart]:
    clip, large = ShippedClip(DEFAULT_CLIP), ShippedClip(LARGE_CLIP)
    readers = {
        is_english: SentenceEncoder(default_encoder(is_english=is_english))
        for is_english in (True, False)
    }
    # Every encoder needs the English bank, from which CLIP's answers are inferred.
    basics = [*reference_clues(), *read_by(clip)]
    for language in shipped("clues"):
        for deck in decks(language):
            name = "-".join([language, *map(file_name, places_of(deck.source))])
            notes = Sight(deck, model=NO_CLIP, encoder=NO_ENCODER).notes
            clues = _as_read([*load_bank(language=language), *told_with(deck).clues])
            yield ShippedPart(readers[language == ENGLISH], name, [*basics, *clues, *notes.texts])
            if language == ENGLISH:
                yield ShippedPart(clip, name, basics, deck.cards)
    names = [motif.name for motif in load_lexicon()]
    lexicon = [*names, *(in_words(clue) for motif in load_lexicon() for clue in motif.clues)]
    yield ShippedPart(clip, "lexicon", names)
    yield ShippedPart(large, "lexicon", read_by(large))
    for is_english in {language == ENGLISH for language in shipped("clues")}:
        yield ShippedPart(readers[is_english], "lexicon", lexicon)
    for language in shipped("dibs"):
        reader = readers[language == ENGLISH]
        yield ShippedPart(reader, f"{language}-dibs", _dibs_texts(language, reader.name))


def _dibs_texts(language: str, encoder_name: str) -> list[str]:
    """What the Dibs referee reads before it can weigh a reason or a new thing."""
    facts = DibsFacts(language)
    real, invented = examples(Speller(facts, encoder_name))
    categories = [*facts.categories, *facts.category_words.wordings]
    return [
        *framed_things(facts),
        *map(facts.grammar.framed, real + invented),
        *map(facts.category_words.framed, categories),
        *way_lines(language).values(),
    ]


def _as_read(clues: Sequence[Clue]) -> list[str]:
    return [in_words(clue.meaning) for clue in clues]
