import pytest

from halfsaid.cards.dibs_cards import Claim, DibsCards, Label
from halfsaid.models.dibs.referee import Referee
from halfsaid.models.dibs.weighing_reasons import Finding

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def referee():
    return Referee(encoder="small")


def before_and_after(referee, thing, category, reason, **options):
    return referee.rule([Claim(thing, category), Claim(thing, category, reason)], **options)


@pytest.mark.parametrize(
    ("thing", "category", "reason"),
    [
        ("a frying pan", "is dangerous", "The hot fat can give you a nasty burn."),
        ("a kangaroo", "holds things", "Trust me.\nIt carries its baby in a pouch."),
        ("a snowman", "has a pointy bit", "His nose is a carrot."),
        ("a comet", "has a tail", "A stream of dust and gas trails behind it."),
        ("a penguin with a jetpack", "flies", "The jetpack lifts it off the ground."),
        ("paper", "is sharp", "Ever had a paper cut?"),
        ("mustard", "is hot", "It isn't hot, but it is so spicy that it burns your mouth."),
        ("a stair carpet", "is dangerous", "I was lying at the bottom after I tripped and fell."),
    ],
)
def test_a_true_reason_that_bears_on_the_category_sways(referee, thing, category, reason):
    silent, argued = before_and_after(referee, thing, category, reason)
    assert silent.chance < argued.chance >= 0.5
    assert argued.hearing.finding == Finding.SOUND


@pytest.mark.parametrize(
    ("thing", "category", "reason"),
    [
        ("a walrus", "flies", "It has big feathered wings and soars over the sea."),
        ("a walrus", "flies", "Of course it flies, because it has two long tusks."),
        ("a penguin", "flies", "It is a bird with two wings."),
        ("my dad's penguin", "flies", "It is a bird with two wings."),
        ("Penguin in a hat", "flies", "It is a bird with two wings."),
        ("a dead parrot", "is alive", "It breathes, and is only resting."),
        ("a whale", "is a fish", "It has fins and swims in the sea."),
        ("a comet", "has a tail", "My aunt likes toast."),
    ],
)
def test_a_bluff_neither_wins_nor_costs_anything(referee, thing, category, reason):
    silent, argued = before_and_after(referee, thing, category, reason)
    assert silent.chance <= argued.chance < 0.5


def test_no_reason_overturns_the_users_own_no():
    referee = Referee(DibsCards(labels=(Label("comet", "has a tail", "no"),)), "small")
    _, argued = before_and_after(referee, "comet", "has a tail", "It trails a long streamer.")
    assert argued.chance < 0.5


@pytest.mark.parametrize(
    ("thing", "category", "reason", "finding"),
    [
        ("brick", "is edible", "Everybody knows it is edible.", Finding.REPEATS),
        ("brick", "is edible", "Bricks can be eaten. I'm not lying!", Finding.REPEATS),
        ("brick", "is edible", "Nobody could say it isn't edible", Finding.REPEATS),
        ("swift", "flies", "It never stops flying!", Finding.REPEATS),
        ("ball", "is round", "You can't get more round than that.", Finding.REPEATS),
        ("ball", "is round", "Isn't it round?", Finding.REPEATS),
        ("kitten", "wouldn't hurt anyone", "It would not hurt anyone.", Finding.REPEATS),
        ("chicken", "flies", "It can't really fly.", Finding.CONFESSION),
        ("chicken", "flies", "It flaps over fences.\nOK, I made that up.", Finding.CONFESSION),
        ("chicken", "flies", "It doesn't, but let me have it.", Finding.CONFESSION),
        ("chicken", "flies", "It can't fly far, but it clears a fence.", Finding.UNHEARD),
    ],
)
def test_these_need_no_model(referee, thing, category, reason, finding):
    silent, argued = before_and_after(referee, thing, category, reason, may_listen=False)
    assert (argued.hearing.finding, argued.models) == (finding, ())
    assert argued.chance <= silent.chance
    assert (argued.chance < silent.chance) is (finding == Finding.CONFESSION)


@pytest.mark.parametrize(
    ("thing", "category", "reason", "confesses"),
    [
        ("skeleton", "is fragile", "Actually bones are very hard to break.", True),
        ("whale", "is large", "Honestly, humans are tiny.", False),
    ],
)
def test_an_opposite_confesses_only_if_said_of_the_thing(
    referee, thing, category, reason, confesses
):
    silent, argued = before_and_after(referee, thing, category, reason)
    assert (argued.chance < silent.chance) is confesses


def test_nothing_sways_a_ruling_or_helps_nonsense():
    referee = Referee(encoder="small")
    referee.set_rulings({("chicken", "flies"): False})
    claims = [Claim(thing, "flies", "It has wings") for thing in ("chicken", "???")]
    assert [ruling.chance for ruling in referee.rule(claims)] == [0, 0]
