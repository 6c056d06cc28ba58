"""The referee in each language. Nothing here needs a model."""

import pytest

from halfsaid.cards.dibs_knowledge import known_things
from halfsaid.cards.dibs_lines import inventive_things
from halfsaid.errors import HalfsaidError
from halfsaid.languages import shipped
from halfsaid.models.dibs.reading.category_words import category_words
from halfsaid.models.dibs.referee import Referee


@pytest.fixture(scope="module")
def referees():
    return {language: Referee(language=language) for language in shipped("dibs")}


@pytest.mark.parametrize("language", shipped("dibs"))
def test_every_name_finds_its_own_thing(referees, language):
    referee = referees[language]
    for at, thing in enumerate(known_things(language)):
        for name in (thing.name, *thing.also):
            row = referee.facts.row(referee.key(name))
            # A language may have one word for two things, but not for two that bots name.
            assert row == at or at >= referee.facts.everyday, name
            assert referee.key(name) == referee.key(thing.name), name


@pytest.mark.parametrize("language", shipped("dibs"))
def test_every_wording_of_any_language_finds_its_own_category(language):
    for source in shipped("dibs"):
        for wording, at in category_words(source).wordings.items():
            assert category_words(language).column(wording) == (at, False), wording


@pytest.mark.parametrize("language", shipped("dibs"))
def test_the_inventive_things_are_understood_whole(referees, language):
    things = inventive_things(language)
    assert len(things) >= 60
    assert [thing.name for thing in things if referees[language].is_new(thing.name)] == []


def test_dibs_says_that_it_lacks_a_language():
    with pytest.raises(HalfsaidError, match="no things or categories in French"):
        Referee(language="fr")
