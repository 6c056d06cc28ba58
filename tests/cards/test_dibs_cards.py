import re

import pytest

from halfsaid.cards.dibs_cards import Label, built_in_categories, read_cards, read_claims
from halfsaid.cards.dibs_knowledge import everyday, modifiers, shared_ids
from halfsaid.cards.dibs_lines import patter, way_lines
from halfsaid.cards.dibs_ways import near_misses, ways
from halfsaid.errors import HalfsaidError
from halfsaid.languages import shipped


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_the_built_in_facts_are_large_and_whole():
    categories = built_in_categories("en")
    dealt = {category.id for category in categories if category.dealt}
    assert len(dealt) >= 150
    assert len(everyday()) >= 1000
    assert len(set(shared_ids())) == len(shared_ids())
    labelled = [category for thing in everyday() for category in thing.changes]
    assert set(labelled) == {category.id for category in categories}
    fitting = sum(category in dealt for category in labelled)
    assert 16 * fitting / len(dealt) / len(everyday()) > 3


@pytest.mark.parametrize("language", shipped("dibs"))
def test_every_category_has_its_ways_and_a_language_words_them_all(language):
    categories, things = built_in_categories(language), set(shared_ids())
    ids = {category.id for category in categories}
    lines = [line for each in patter(language).values() for line in each]
    kinds = [*(kind for way in ways() for kind in way.kinds), *(line.kind for line in lines)]
    assert len(ids) == len(categories)
    assert {way.category for way in ways()} == ids >= set(near_misses())
    assert ids >= set(patter(language)) >= {c.id for c in categories if c.dealt}
    assert ids >= {c for m in modifiers(language) for c in (*m.changes, *m.where, *m.unless)}
    assert {way.id for way in ways()} == set(way_lines(language))
    assert {each for kind in kinds for each in (*kind.fits, *kind.misses)} <= ids
    for each in lines:
        assert set(re.findall("{.*?}", each.line)) in ({"{thing}"}, {"{thing:object}"}), each.line
    for way in ways():
        never = set(near_misses().get(way.category, ()))
        assert never <= things and set(way.things) <= things - never, way.id


@pytest.mark.parametrize("language", shipped("dibs"))
def test_no_word_is_too_long_for_a_space_on_a_phone(language):
    dealt = [category.name for category in built_in_categories(language) if category.dealt]
    assert [name for name in dealt if re.search(r"\w{13}", name)] == []


def test_one_column_is_enough_and_repeats_count_once(tmp_path):
    cards = read_cards(
        write(tmp_path / "c.csv", "Category\nis red, or nearly\nIs red, or nearly\n"),
        write(tmp_path / "t.csv", "thing\na  quoll\nQuoll\n"),
    )
    assert [category.name for category in cards.categories] == ["is red, or nearly"]
    assert [thing.phrase for thing in cards.things] == ["a quoll"]


def test_labels_come_from_either_file(tmp_path):
    cards = read_cards(
        write(tmp_path / "c.csv", "category,yes,no\nis mine,cat;dog,fox\n"),
        write(tmp_path / "t.csv", "thing,article,arguable\nemu,an,flies\n"),
    )
    assert cards.things[0].phrase == "an emu"
    assert cards.labels == (
        Label("cat", "is mine", "yes"),
        Label("dog", "is mine", "yes"),
        Label("fox", "is mine", "no"),
        Label("emu", "flies", "arguable"),
    )


def test_labels_may_be_listed_with_commas(tmp_path):
    cards = read_cards(
        write(tmp_path / "c.csv", 'category,yes,dealt\nis mine,"cat, dog",n\n'),
        write(tmp_path / "t.csv", 'thing,yes,no\nemu,"is hairy, furry or feathery","flies, swims"'),
    )
    assert [label.thing for label in cards.labels] == ["cat", "dog", "emu", "emu", "emu"]
    assert [label.category for label in cards.labels[2:]] == [
        "is hairy, furry or feathery",
        "flies",
        "swims",
    ]
    assert not cards.categories[0].dealt


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("thing\n", "no thing under it"),
        ("name\ncat\n", "no 'thing' column"),
        ("thing,article\n,a\n", "row 2: A thing cannot be empty"),
        ("thing\ncat\n" + "x" * 300, "row 3: a thing may have 200 characters"),
        ("thing\nc\x1bat\n", "control characters"),
        ("thing,yes,no\ndog,flies,\nDog,,flies\n", "row 3: .*both yes and no"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(HalfsaidError, match=message):
        read_cards(None, write(tmp_path / "t.csv", text))


def test_a_pair_needs_both_halves(tmp_path):
    with pytest.raises(HalfsaidError, match="row 3: A category cannot be empty"):
        read_claims(write(tmp_path / "p.csv", "thing,category\ncat,flies\ndog,\n"))
