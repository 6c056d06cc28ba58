"""The referee in each language. Nothing here needs a model."""

import pytest

from halfsaid.cards.dibs_cards import Claim
from halfsaid.cards.dibs_knowledge import known_things
from halfsaid.cards.dibs_lines import inventive_things
from halfsaid.errors import HalfsaidError
from halfsaid.languages import shipped
from halfsaid.models.dibs.reading.category_words import category_words
from halfsaid.models.dibs.reading.noun_phrases import Phrases
from halfsaid.models.dibs.referee import Referee
from halfsaid.models.dibs.translating_rulings import rulings_in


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


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("nl", "de katten", "cat"),
        ("nl", "bomen", "tree"),
        ("nl", "Druiven", "grape"),
        ("nl", "een balletje", "ball"),
        ("nl", "autootjes", "car"),
        ("nl", "badeend", "rubber duck"),
        ("nl", "zeepaardje", "seahorse"),
        ("nl", "Nijntje", "Miffy"),
        ("nl", "🐘", "elephant"),
        ("de", "die Bäume", "tree"),
        ("de", "Äpfel", "apple"),
        ("de", "ein Hündchen", "dog"),
        ("de", "Loewe", "lion"),
        ("de", "STRASSE", "street"),
        ("de", "eine Gummi-Ente", "rubber duck"),
        ("de", "Handschuh", "glove"),
        ("de", "Fischer", "fisherman"),
    ],
)
def test_articles_plurals_and_diminutives(referees, language, typed, meant):
    referee = referees[language]
    assert referee.facts.names.ids[referee.sense(typed).phrase.row] == meant
    assert referee.taken_as(typed) == typed


@pytest.mark.parametrize(
    ("language", "thing", "fits", "misses"),
    [
        ("nl", "een dode papegaai", "heeft vleugels", "leeft"),
        ("nl", "Speelgoedolifant", "is speelgoed", "is zwaar"),
        ("nl", "een boot van brood", "is eetbaar", "is oneetbaar"),
        ("nl", "een huis in brand", "is heet", "is koud"),
        ("nl", "pinguïn", "kan niet vliegen", "zwemt niet"),
        ("nl", "Sinterklaas", "has a face", "is edible"),
        ("de", "Fisch", "swims", "kann nicht schwimmen"),
        ("de", "Toter Papagei", "hat Flügel", "lebt"),
        ("de", "Schokoladenteekanne", "ist essbar", "kann man nicht essen"),
        ("de", "Riesenholzlöffel", "ist aus Holz", "fits in a pocket"),
        ("de", "Schlange", "hat keine Beine", "kan vliegen"),
        ("de", "Fleischwolf", "findet man in der Küche", "ist ein Tier"),
        ("de", "Zauberlampe", "ist praktisch", "gibt es in fast jedem Haushalt"),
        ("de", "Pumuckl", "has legs", "is edible"),
        ("en", "fish", "kann schwimmen", "kan vliegen"),
    ],
)
def test_native_calls_are_settled_with_no_model(referees, language, thing, fits, misses):
    yes, no = referees[language].rule([Claim(thing, fits), Claim(thing, misses)])
    assert yes.chance >= 0.5 > no.chance
    assert yes.models == no.models == ()


@pytest.mark.parametrize(
    ("language", "compound", "head"),
    [
        ("nl", "keukenstoel", "chair"),
        ("nl", "sneeuwuil", "owl"),
        ("nl", "berggeit", "goat"),
        ("de", "sesselbein", "leg"),
        ("de", "steinadler", "eagle"),
        ("de", "weisskopfseeadler", "eagle"),
        ("de", "donaudampfschiff", "ship"),
    ],
)
def test_a_compound_is_a_kind_of_its_last_part(referees, language, compound, head):
    facts = referees[language].facts
    phrase = Phrases(facts).read(compound)
    assert (facts.names.ids[phrase.row], phrase.modifiers) == (head, ())


def test_a_modifier_makes_no_new_thing_in_a_compound_either(referees):
    assert referees["de"].same("ein Hund", "die kleinen Plüschhunde")
    assert referees["nl"].same("hond", "mijn speelgoedhondje")
    assert not referees["de"].same("Hund", "Seehund")


@pytest.mark.parametrize(
    ("language", "thing", "other", "is_same"),
    [
        ("nl", "sneeuwpop", "de sneeuwpop van mijn vader", True),
        ("nl", "sneeuwpop", "mijn vader zijn sneeuwpop", True),
        ("nl", "sneeuwpop", "Jans sneeuwpop", True),
        ("nl", "sneeuwpop", "de sneeuwpop van Jan", True),
        ("nl", "sneeuwpop", "haar sneeuwpop", True),
        ("nl", "sneeuwpop", "nog een sneeuwpop", True),
        ("nl", "kat", "de kat van de buren", True),
        ("nl", "fiets", "mijn zus haar fiets", True),
        ("nl", "soep", "mijn lange haar in de soep", False),
        ("de", "Hut", "dem Peter sein Hut", True),
        ("nl", "soep", "haar in de soep", False),
        ("nl", "de koning van Spanje", "de koning van België", False),
        ("de", "Schneemann", "der Schneemann von meinem Vater", True),
        ("de", "Schneemann", "Annas Schneemann", True),
        ("de", "Schneemann", "Max' Schneemann", True),
        ("de", "Schneemann", "noch ein Schneemann", True),
        ("de", "Haus", "ein weißes Haus", True),
        ("de", "Haus", "Weißes Haus", False),
    ],
)
def test_an_owner_makes_no_new_thing(referees, language, thing, other, is_same):
    assert referees[language].same(thing, other) is is_same


@pytest.mark.parametrize(
    ("language", "claim"),
    [
        ("de", Claim("Teddybär", "tut niemandem etwas", "Kann er nicht")),
        ("de", Claim("Auto", "ist von Menschen gemacht", "Nicht natürlich")),
        ("nl", Claim("auto", "is door mensen gemaakt", "Niet natuurlijk")),
    ],
)
def test_a_denial_that_supports_a_call_is_no_confession(referees, language, claim):
    assert referees[language].rule([claim], may_listen=False)[0].chance > 0.9


def test_a_thing_in_another_language_is_understood(referees):
    assert referees["en"].taken_as("ein Staubsauger") == "vacuum cleaner"
    assert referees["de"].taken_as("stofzuiger") == "Staubsauger"
    assert referees["en"].chances([('"Staubsauger"', "is used for cleaning")])[0] > 0.9


def test_a_ruling_holds_across_languages():
    rulings = {
        ("pigs", "cannot fly", "en"): False,
        ("een tomaat", "is een dier", "nl"): True,
        ("zendaya", "lives in our street", "en"): True,
        ("tomate", "ist ein Tier", "de"): False,
    }
    referee = Referee(language="de")
    referee.set_rulings(rulings_in("de", rulings))
    assert referee.chances([("Schweine", "fliegt"), ("Tomate", "ist ein Tier")]) == [1, 0]
    assert rulings_in("nl", rulings)["zendaya", "lives in our street"]


def test_a_ruling_is_not_taken_for_another_thing_of_the_same_spelling():
    assert rulings_in("nl", {("mes", "is sharp", "en"): False}) == {}
