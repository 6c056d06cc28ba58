"""Only a confession lowers a call. Nothing here needs a model."""

import functools
import tomllib

import pytest

from halfsaid.cards.dibs_cards import Claim, built_in_categories, language_folder
from halfsaid.languages import shipped
from halfsaid.models.dibs.referee import Referee


@functools.cache
def referee_of(language):
    return Referee(language=language)


def is_lowered(language, thing, category, reason):
    claims = [Claim(thing, category), Claim(thing, category, reason)]
    silent, argued = referee_of(language).rule(claims, may_listen=False)
    assert (argued.chance < silent.chance) is (argued.hearing.finding == "confession")
    return argued.chance < silent.chance


@pytest.mark.parametrize(
    "call",
    [
        ("en", "duck", "flies", "OK, I'm totally making this up."),
        ("en", "duck", "flies", "im lying lol"),
        ("en", "duck", "flies", "OK, that's made up."),
        ("en", "duck", "flies", "I admit it, that was a lie."),
        ("en", "duck", "flies", "Fine, it's not true, I just want the space."),
        ("en", "duck", "flies", "It has a jet engine. Just kidding!"),
        ("en", "duck", "flies", "Trust me.\nAll right, it doesn't."),
        ("en", "tomato", "tastes sweet", "To be honest it is sour."),
        ("en", "robot", "is large", "All right, mine is tiny."),
        ("nl", "kip", "kan vliegen", "Een kip kan niet vliegen."),
        ("nl", "eend", "kan vliegen", "Eerlijk gezegd kan hij helemaal niet vliegen."),
        ("nl", "eend", "kan vliegen", "Oké, dat heb ik uit mijn duim gezogen."),
        ("nl", "mes", "is scherp", "Ik geef toe dat het bot is."),
        ("de", "Huhn", "kann fliegen", "Ein Huhn kann nicht fliegen."),
        ("de", "Ente", "kann fliegen", "Okay, das hab ich mir nur ausgedacht."),
        ("de", "Ente", "kann fliegen", "Erwischt, war nur geblufft."),
        ("de", "Messer", "ist scharf", "Zugegeben, es ist stumpf."),
    ],
    ids=lambda call: call[-1],
)
def test_a_confession_lowers_a_call(call):
    assert is_lowered(*call)


@pytest.mark.parametrize(
    "call",
    [
        ("en", "bed", "is soft", "That is where I was lying."),
        ("en", "clown", "is fun", "He is always just kidding."),
        ("en", "duck", "flies", "Can't fly? Of course it can!"),
        ("en", "duck", "flies", "I can't fly, but it can."),
        ("en", "duck", "flies", "It can't fly. Just kidding!"),
        ("en", "duck", "flies", "It has a jet engine. Just kidding, it has wings."),
        ("en", "duck", "flies", "It has wings.\nThat's not true!"),
        ("en", "elephant", "is large", "It's not large, it's very large."),
        ("en", "elephant", "is large", "Honestly, it isn't small."),
        ("en", "mouse", "is not large", "Actually it is tiny."),
        ("en", "towel", "is wet", "You dry with it."),
        ("en", "dog", "is fast", "Actually he is slow, but he outruns a bike."),
        ("en", "dragon", "is scary", "It's made up."),
        ("nl", "draak", "is gevaarlijk", "Het is verzonnen."),
        ("de", "Einhorn", "ist niedlich", "Es ist frei erfunden."),
        ("nl", "eend", "kan vliegen", "Denk je dat ik lieg?"),
        ("nl", "clown", "is leuk", "Hij maakt altijd een grapje."),
        ("de", "Ente", "kann fliegen", "Glaubst du, ich lüge?"),
        ("de", "Achterbahn", "macht Spaß", "Kein Stress, nur Spaß."),
    ],
    ids=lambda call: call[-1],
)
def test_nothing_else_does(call):
    assert not is_lowered(*call)


@pytest.mark.parametrize("language", shipped("dibs"))
def test_every_opposite_denies_its_category(language):
    tables = tomllib.loads((language_folder(language) / "reasons.toml").read_text("utf-8"))
    names = {category.id: category.name for category in built_in_categories(language)}
    for category, opposites in tables["opposites"].items():
        for opposite in opposites.split(","):
            assert is_lowered(language, "piano", names[category], opposite), opposite
