import pytest

from halfsaid.cards.dibs_cards import Claim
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
        ("Mr Tickle", "is bendy", "His long arms wiggle round corners."),
    ],
)
@pytest.mark.usefixtures("entailment_model")
def test_a_true_reason_that_bears_on_the_category_sways(referee, thing, category, reason):
    silent, argued = before_and_after(referee, thing, category, reason)
    assert silent.chance < argued.chance >= 0.5
    assert argued.hearing.finding == Finding.SOUND


@pytest.mark.parametrize(
    ("reason", "finding"),
    [
        ("It has big feathered wings and soars over the sea.", Finding.UNTRUE),
        ("It has two long tusks.", Finding.BESIDE_THE_POINT),
        ("Of course it flies, because it has two long tusks.", Finding.BESIDE_THE_POINT),
    ],
)
@pytest.mark.usefixtures("entailment_model")
def test_a_bluff_does_not_help(referee, reason, finding):
    silent, argued = before_and_after(referee, "a walrus", "flies", reason)
    assert argued.chance <= silent.chance
    assert argued.hearing.finding == finding


@pytest.mark.parametrize(
    ("thing", "category", "reason", "finding"),
    [
        ("brick", "is edible", "Everybody knows it is edible.", Finding.REPEATS),
        ("brick", "is edible", "Bricks can be eaten. I'm not lying!", Finding.REPEATS),
        ("brick", "is edible", "Nobody could say it isn't edible", Finding.REPEATS),
        ("kitten", "wouldn't hurt anyone", "It would not hurt anyone.", Finding.REPEATS),
        ("chicken", "flies", "It can't really fly.", Finding.CONFESSION),
        ("chicken", "flies", "It flaps over fences.\nOK, I made that up.", Finding.CONFESSION),
        ("chicken", "flies", "It doesn't, but let me have it.", Finding.CONFESSION),
        ("chicken", "flies", "It has wings", Finding.SOUND),
        ("walrus", "flies", "It has wings", Finding.UNTRUE),
        ("walrus", "flies", "It has a face", Finding.BESIDE_THE_POINT),
    ],
)
def test_these_need_no_model(referee, thing, category, reason, finding):
    silent, argued = before_and_after(referee, thing, category, reason, may_listen=False)
    assert (argued.hearing.finding, argued.models) == (finding, ())
    assert (argued.chance > silent.chance) is (finding == Finding.SOUND)
    assert (argued.chance < silent.chance) is (finding in (Finding.CONFESSION, Finding.UNTRUE))


def test_nothing_sways_a_ruling_or_helps_nonsense():
    referee = Referee(encoder="small")
    referee.set_rulings({("chicken", "flies"): False})
    claims = [Claim(thing, "flies", "It has wings") for thing in ("chicken", "???")]
    assert [ruling.chance for ruling in referee.rule(claims)] == [0, 0]
