import pytest

from halfsaid.cards.dibs_cards import Label, built_in, read_cards, read_claims
from halfsaid.errors import HalfsaidError


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_the_built_in_facts_are_large_and_whole():
    cards = built_in()
    dealt = {category.name for category in cards.categories if category.dealt}
    assert len(dealt) >= 150
    assert len(cards.things) >= 1000
    assert {label.category for label in cards.labels} == {c.name for c in cards.categories}
    assert len({label[:2] for label in cards.labels}) == len(cards.labels)
    assert all(c.reasons and all("{thing}" in r for r in c.reasons) for c in cards.categories)
    fitting = sum(label.category in dealt for label in cards.labels)
    assert 16 * fitting / len(dealt) / len(cards.things) > 3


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
