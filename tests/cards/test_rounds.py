from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from halfsaid.cards.decks import Card, Deck, load_deck
from halfsaid.cards.rounds import Round, read_hands, read_rounds
from halfsaid.errors import HalfsaidError

IDS = ("1", "2", "3", "010", "café", "Fox", "fox", "a, b")
DECK = Deck("test", None, tuple(Card(card, Path(card), card) for card in IDS))
HEADER = "clue,table,target,votes,explanation\n"


def test_a_copy_stands_for_the_card_that_is_dealt(tmp_path, paint, write):
    for name, seed in (("2020/a", 1), ("album/a", 1), ("b", 2)):
        paint(tmp_path / "deck" / f"{name}.png", seed)
    deck = load_deck(tmp_path / "deck")
    (played,) = read_rounds(write(HEADER + "sea,album/a;b;2020/a,album/a,2;0;1"), deck)
    assert played == Round("sea", ("2020/a", "b", "2020/a"), "2020/a", (2, 0, 1))
    assert read_hands(write("hand\nalbum/a;b;a"), deck) == [("2020/a", "b")]


def test_rounds_with_and_without_their_outcome(write):
    path = write(HEADER + '1984,1;2;3,2,0;2;1,Orwell\n=love,3;1\nNA,"1,2",2.0,"1, 0"\n')
    assert read_rounds(path, DECK) == [
        Round("1984", ("1", "2", "3"), "2", (0, 2, 1), "Orwell"),
        Round("=love", ("3", "1")),
        Round("NA", ("1", "2"), "2", (1, 0)),
    ]
    with pytest.raises(HalfsaidError, match="row 3: the target is empty"):
        read_rounds(path, DECK, need_targets=True)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",1;2", "clue cannot be empty"),
        pytest.param("a" * 2001 + ",1;2", "2,000 characters", id="long clue"),
        ("a,", "table is empty"),
        ("a,1", "table has one card"),
        ("a,1;9", "no card '9'"),
        ("a,1;FOX", "no card 'FOX'"),
        ("a,1;2;01", "card '1' twice"),
        ("a,1;2,3", "target '3' is not on the table"),
        ("a,1;2,1,1;1;1", "2 cards, but 'votes' has 3"),
        ("a,1;2,1,1;-1", "not '-1'"),
        ("a,1;2,1,1;0.5", "not '0.5'"),
    ],
)
def test_a_wrong_round_is_named_by_file_and_row(write, row, cause):
    with pytest.raises(HalfsaidError, match=rf"table\.csv, row 3: .*{cause}"):
        read_rounds(write(f"{HEADER}fine,1;2\n{row}\n"), DECK)


@pytest.mark.parametrize(
    ("cell", "hand"),
    [
        ("1,2, 3", ("1", "2", "3")),
        ("1\t2", ("1", "2")),
        ("a, b", ("a, b",)),
        ("1.0;２;1.0E+01", ("1", "2", "010")),
        ("CAFE\u0301.png;Fox;fox", ("café", "Fox", "fox")),
    ],
)
def test_hands_as_people_and_spreadsheets_write_them(write, cell, hand):
    assert read_hands(write(f"Hand\n{cell}\n"), DECK) == [hand]


def test_a_header_alone_is_an_error(write):
    with pytest.raises(HalfsaidError, match="no rounds"):
        read_rounds(write(HEADER), DECK)
    with pytest.raises(HalfsaidError, match="no hands"):
        read_hands(write("hand\n"), DECK)


_CELL = st.lists(st.sampled_from(["1", "2", "3", "", "-1", "²", "fox"]), max_size=3).map(";".join)


@given(st.tuples(_CELL, _CELL, _CELL, _CELL))
def test_a_round_that_is_read_is_sound(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "rounds.csv"
    path.write_text(HEADER + ",".join(cells), encoding="utf-8")
    try:
        (found,) = read_rounds(path, DECK)
    except HalfsaidError as error:
        assert str(path) in str(error)
    else:
        assert len(set(found.table) & set(IDS)) == len(found.table) > 1
        assert found.target in (None, *found.table)
        assert found.votes is None or len(found.votes) == len(found.table)


def test_real_rounds(shared_data):
    deck = load_deck(shared_data / "dixit-base")
    assert len(read_rounds(shared_data / "rounds-learn.csv", deck, need_targets=True)) == 9622
