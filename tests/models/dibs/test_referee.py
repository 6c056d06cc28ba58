import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from halfsaid.cards.dibs_cards import Claim, DibsCards, Label, Thing
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.dibs.reading.spelling import Speller
from halfsaid.models.dibs.referee import Referee
from halfsaid.progress import Progress

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def referee():
    return Referee(encoder="small")


def chance(referee, thing, category):
    return referee.chances([(thing, category)])[0]


def row(referee, thing):
    return referee.grid([thing], referee.facts.categories)[0].tolist()


@pytest.mark.parametrize("category", ["has one leg", "is a fly", "is not a sink", "is worn out"])
def test_a_category_is_not_taken_for_one_with_the_same_words(referee, category):
    assert referee.facts.column(category) is None


def test_a_label_for_a_category_that_is_nowhere_is_mentioned():
    said = []
    progress = Progress()
    progress.notice = said.append
    labels = (Label("dog", "is shinny", "yes"), Label("dog", "Shiny things", "no"))
    Referee(DibsCards(labels=labels), progress=progress)
    assert said == ["Your things are labelled for 'is shinny', which is on no card."]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("The  KNIVES!", "knife"),
        ("mice", "mouse"),
        ("a pair of boots", "boot"),
        ("strawberries", "strawberry"),
        ("teddybear", "teddy bear"),
        ("eggplant", "aubergine"),
        ("elefant", "elephant"),
        ("pengiuns", "penguin"),
        ("umbrela", "umbrella"),
        ("rinoserus", "rhinoceros"),
        ("🐘", "elephant"),
        ("aardvarks", "aardvark"),
        ("🐷", "pig"),
    ],
)
def test_spelling_case_and_number_make_no_difference(referee, typed, meant):
    assert row(referee, typed) == row(referee, meant)
    assert max(row(referee, typed)) > 0.5


@pytest.mark.parametrize(
    ("word", "other"), [("glasses", "glass"), ("mullet", "mallet"), ("hairnet", "hornet")]
)
def test_a_real_word_is_not_taken_for_its_neighbour(referee, word, other):
    assert row(referee, word) != row(referee, other)


@pytest.mark.parametrize(
    "thing", ["asdfgh", "xqzvt", "zorblax", "a red zxcvb", "???", "123", "the"]
)
def test_nonsense_fits_nothing(referee, thing):
    assert not referee.grid([thing], [*referee.facts.categories, "is not edible"]).any()


@pytest.mark.parametrize(
    ("thing", "fits", "misses"),
    [
        ("wombat", "is an animal", "runs on electricity"),
        ("stegosaurus", "is an animal", "is used for cleaning"),
        ("harpsichord", "makes music", "is edible"),
        ("oscilloscope", "is man-made", "is edible"),
        ("a rusty old bicycle", "is used for transport", "is alive"),
        ("green cup of tea", "is often green", "flies"),
    ],
)
def test_things_outside_the_facts(referee, thing, fits, misses):
    assert chance(referee, thing, fits) >= 0.5 > chance(referee, thing, misses)


@pytest.mark.parametrize(
    ("wording", "category", "negated"),
    [
        ("Things that can fly", "flies", False),
        ("can’t fly", "flies", True),
        ("uses gasoline", "needs petrol", False),
        ("is not man made", "is man-made", True),
        ("is inedible", "is edible", True),
        ("has no legs", "has legs", True),
        ("would hurt anyone", "wouldn't hurt anyone", True),
        ("would spoil a picnic", "would ruin a picnic", False),
        ("would not spoil a picnic", "would ruin a picnic", True),
    ],
)
def test_other_wordings_take_the_known_labels(referee, wording, category, negated):
    said, known = referee.grid(["wasp", "car", "apple", "scarf"], [wording, category]).T
    assert said == pytest.approx(1 - known if negated else known)


@pytest.mark.parametrize(
    ("thing", "fits", "misses"),
    [
        ("a chocolate teapot", "is edible", "would survive a washing machine"),
        ("a dead parrot", "has wings", "is alive"),
        ("Darth Vader", "is dangerous", "would fit in a shoebox"),
        ("teachers", "has legs", "is edible"),
        ("marmite", "is edible", "is an animal"),
        ("a big apple", "is edible", "has metal in it"),
        ("a red bull", "has legs", "is a drink"),
        ("a Red Bull", "is a drink", "has legs"),
        ("a toy elephant", "has legs", "is heavy"),
        ("a paper boat", "would burn on a bonfire", "is heavy"),
        ("a giant inflatable banana", "is large", "is edible"),
        ("a house on fire", "is hot", "is cold"),
        ("a boat made of bread", "is edible", "has metal in it"),
        ("a herd of mice", "is an animal", "fits in a pocket"),
    ],
)
def test_the_facts_settle_these_without_a_model(referee, thing, fits, misses):
    yes, no = referee.rule([Claim(thing, fits), Claim(thing, misses)])
    assert yes.chance >= 0.5 > no.chance
    assert yes.models == no.models == ()


def test_a_word_for_a_things_purpose_is_not_its_material(referee):
    assert referee.grid(["a cheese grater", "a bread knife"], ["is edible"]).max() < 0.5


@pytest.mark.parametrize(
    ("typed", "taken_as"),
    [
        ("elefant", "elephant"),
        ("Darth Vadar", "Darth Vader"),
        ("a wooden elefant", "a wooden elephant"),
        ("Red Chiar", "Red chair"),
        ("My Grandma's Elefant", "My Grandma's elephant"),
        ("Chiar", "chair"),
        ("Elefant", "elephant"),
        ("An Umbrela", "umbrella"),
        ("Dolfin", "dolphin"),
        ("Rubber Duk", "rubber duck"),
        ("Zendaya", "Zendaya"),
        ("Captain Pengwin", "Captain Pengwin"),
        ('"elefant"', '"elefant"'),
        ("aardvarks", "aardvarks"),
    ],
)
def test_a_slip_is_put_right_and_a_name_is_not(referee, typed, taken_as):
    assert referee.taken_as(typed) == taken_as


@pytest.mark.parametrize(
    ("thing", "noun"),
    [("Penguin in a hat", "penguin"), ("Bob's Penguin", "penguin"), ("Ring of Fire", None)],
)
def test_the_capital_that_a_phone_adds_makes_no_name(referee, thing, noun):
    assert referee.sense(thing).phrase.row == (noun and referee.facts.row(noun))


@pytest.mark.parametrize(
    ("thing", "other", "is_same"),
    [
        ("dog", "a very big dog", True),
        ("red bus", "blue buses", True),
        ("dog", "a sulky dog in a hat", True),
        ("quoll", "an enormous quoll", True),
        ("snowman", "My dad’s snowman", True),
        ("snowman", "my dads big snowman", True),
        ("dog", "the neighbours' dog", True),
        ("dog", "her dog", True),
        ("hat", "a dog in dad's hat", False),
        ("pie", "shepherd's pie", False),
        ("snowman", "the snowman of my dad", True),
        ("apple", "the Big Apple", False),
        ("apple", "a big apple", True),
        ("Big Bird", "my big bird", False),
        ("planet", "the Red Planet", False),
        ("dog", "hot dog", False),
        ("lion", "sea lion", False),
        ("cup of tea", "cup of coffee", False),
        ("king of Spain", "king of France", False),
    ],
)
def test_an_adjective_does_not_make_a_new_thing(referee, thing, other, is_same):
    assert referee.same(thing, other) is is_same


@pytest.mark.parametrize("word", ["a blobfish", "a borzoi", "skink", "a sackbut", "Catbird"])
def test_a_rare_word_is_neither_nonsense_nor_a_slip(referee, word):
    assert referee.taken_as(word) == word
    assert max(row(referee, word)) > 0.5


@pytest.mark.parametrize(
    ("category", "near"),
    [("is colder than ice", "is cold"), ("is shorter than a person", "is bigger than a person")],
)
def test_a_different_sense_is_not_a_paraphrase(referee, category, near):
    said, known = referee.grid(referee.facts.things, [category, near]).T
    assert not np.allclose(said, known, atol=0.1)


def test_a_new_category_is_judged_by_likeness(referee):
    assert chance(referee, "pen", "is used for writing") >= 0.5
    assert chance(referee, "walrus", "is used for writing") < 0.5
    things = ["rose", "tulip", "daffodil", "hammer", "walrus"]
    yes, no = referee.grid(things, ["is a flower", "isn't a flower"]).T
    assert (yes >= 0.5).tolist() == [True, True, True, False, False]
    assert no == pytest.approx(1 - yes, abs=0.011)


def test_rulings_beat_labels_and_labels_beat_the_facts():
    labels = (Label("pig", "flies", "yes"), Label("zorblax", "is hot", "yes"))
    referee = Referee(DibsCards((), (Thing("zorblax", "a zorblax"),), labels), "small")
    assert chance(referee, "pigs", "can fly") > 0.9
    assert chance(referee, "Zorblaxes", "is hot") > 0.9
    referee.set_rulings({("A Pig", "flies"): False, ("elephant", "flies"): True})
    assert chance(referee, "pig", "flies") == 0
    assert chance(referee, "pig", "cannot fly") == 1
    assert chance(referee, "elefant", "flies") == 1
    referee.set_rulings({})
    assert chance(referee, "elephant", "flies") < 0.5


@settings(max_examples=40)
@given(thing=st.text(max_size=30))
def test_any_text_gets_a_chance(referee, thing):
    assert 0 <= referee.grid([thing], ["is hard"])[0, 0] <= 1
    assert referee.same(thing, thing) or not referee.noun(thing)


def test_german_slips_are_put_right_and_real_words_are_known(referee):
    speller = Speller(DibsFacts("de"), referee.encoder_name)
    slips, real = ["elefnat", "farrad", "schildkrote"], ["sage", "wiege", "kellerfensterkitt"]
    assert [speller.mended(word, ()) for word in slips] == ["elefant", "fahrrad", "schildkröte"]
    assert [speller.mended(word, ()) for word in real] == real
    assert all(map(speller.knows, real)) and not speller.knows("blorptang")


@pytest.mark.parametrize(
    ("language", "real", "slips"),
    [
        ("de", "lausbub schlawiner flummi drachenei", {"flugzueg": "flugzeug"}),
        ("nl", "drakenei struisvogelei", {"konein": "konijn", "schilpad": "schildpad"}),
    ],
)
def test_native_words_that_subtitles_lack_are_known(referee, language, real, slips):
    speller = Speller(DibsFacts(language), referee.encoder_name)
    assert [word for word in real.split() if not speller.knows(word)] == []
    assert {word: speller.mended(word, ()) for word in slips} == slips
    assert not speller.knows("blorptang")


@pytest.mark.parametrize("word", ["hygge", "kintsugi", "fugu"])
def test_a_word_of_our_own_clues_is_no_nonsense(referee, word):
    assert referee.sense(word).words


def test_it_agrees_with_people(shared_data, referee):
    """With the small encoder, for time. The benchmark measures the default."""
    with (shared_data / "dibs-check.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    said = np.array(referee.chances([(r["thing"], r["category"]) for r in rows])) >= 0.5
    fits = np.array([r["fits"] == "1" for r in rows])
    assert (said[fits].mean() + (~said[~fits]).mean()) / 2 >= 0.8
