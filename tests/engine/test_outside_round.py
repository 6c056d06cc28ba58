"""The scoring examples and rulings, through rounds written as data."""

import pytest

from halfsaid.engine import Rules
from halfsaid.engine.outside_round import tally
from halfsaid.errors import HalfsaidError
from tests.engine.tables import played

NAMES = "abcdefghijkl"


def round_of(game, votes, givers=None, **more):
    """`a` tells and plays the card `A`, `b` plays `B`. `votes` has a word a seat, `-` for none."""
    ballots = dict(zip(NAMES, votes.split(), strict=False))
    return {
        "game": game,
        "players": list(ballots),
        "storyteller": "a",
        "cards": {name: [name.upper()] for name in givers or ballots},
        "votes": {name: list(cards) for name, cards in ballots.items() if cards != "-"},
        **more,
    }


TWO_EACH = {"a": ["A"], "b": ["B", "X"], "c": ["C", "Y"]}
LONE = {"lone_finder": True}

LEGAL = {
    "the rulebook's example": (round_of("dixit", "- D A B B"), [3, 2, 3, 1, 0]),
    "everyone finds it": (round_of("dixit", "- A A A"), [0, 2, 2, 2]),
    "no one does, and votes still count": (round_of("dixit", "- C B B"), [0, 4, 3, 2]),
    "dixit has no cap": (round_of("dixit", "- A B B B B"), [3, 7, 0, 0, 0, 0]),
    "a lone finder": (round_of("dixit", "- D A B B", **LONE), [4, 2, 4, 1, 0]),
    "two finders are not lone": (round_of("dixit", "- A A B", **LONE), [3, 4, 3, 0]),
    "three players": (round_of("dixit", "- A X", cards=TWO_EACH), [3, 4, 0]),
    "three, with a lone finder": (round_of("dixit", "- A X", cards=TWO_EACH, **LONE), [4, 5, 0]),
    "three, with the rule off": (round_of("dixit", "- A B"), [3, 4, 0]),
    "three in odyssey": (round_of("odyssey", "- Y B", cards=TWO_EACH), [0, 3, 3]),
    "the cap holds at a small table": (round_of("odyssey", "- A B B B B"), [3, 6, 0, 0, 0, 0]),
    "a lone finder in odyssey": (round_of("odyssey", "- A B B", **LONE), [4, 6, 0, 0]),
    "either vote finds, one alone gains": (
        round_of("odyssey", "- A AB BA B BC C"),
        [3, 7, 5, 3, 0, 0, 0],
    ),
    "everyone counts players, and the extra point stands": (
        round_of("odyssey", "- A A AB AB CA A"),
        [0, 5, 4, 2, 2, 2, 3],
    ),
    "everyone, each with a second vote": (
        round_of("odyssey", "- AC AB AB AB AB AB"),
        [0, 5, 3, 2, 2, 2, 2],
    ),
    "no one, with second votes": (round_of("odyssey", "- CD B B B B B"), [0, 5, 3, 3, 2, 2, 2]),
    "a lone, sure finder": (round_of("odyssey", "- A D C C C C", **LONE), [4, 5, 3, 1, 0, 0, 0]),
    "seven on one card, two on the red": (
        round_of("party", "B B B B B B B C C", red="C"),
        [5, 5, 5, 5, 5, 5, 5, 0, 0],
    ),
    "the crowd counts oneself, and alone is nothing": (
        round_of("party", "A A A D D F", red="B"),
        [3, 3, 3, 2, 2, 0],
    ),
    "red on the storyteller's own vote": (
        round_of("party", "A A A D D D", red="A"),
        [0, 0, 0, 3, 3, 3],
    ),
    "one team finds it": (round_of("team", "- - - - A B", "abcd"), [3, 4, 0] * 2),
    "all teams find it": (round_of("team", "- - - - A A", "abcd"), [0, 2, 2] * 2),
    "votes on the storyteller's partner": (round_of("team", "- - - - D D", "abcd"), [2, 2, 2] * 2),
    "those count on a split too": (round_of("team", "- D - - - A", "acde"), [4, 0, 3] * 2),
    "a vote for one's partner counts": (round_of("team", "- - - - B A", "abcd"), [3, 1, 3] * 2),
    "a lone team": (round_of("team", "- - - - A D", "abcd", **LONE), [5, 4, 0] * 2),
    "teams have the cap and no extra point": (
        round_of("team", "- - - - - - - G G G G A", "abcdefg"),
        [6, 0, 0, 0, 0, 3] * 2,
    ),
}

GOOD = round_of("dixit", "- A A B")

ILLEGAL = {
    "own card": round_of("dixit", "- B A A"),
    "their own": round_of("dixit", "- X A", cards=TWO_EACH),
    "'a' may not vote": round_of("dixit", "B A A A"),
    "'d' has not voted": round_of("dixit", "- A A -"),
    "'Z' is not on the table": round_of("dixit", "- A A Z"),
    "for one card, not 2": round_of("odyssey", "- AC A A A A"),
    "one card or two, not 3": round_of("odyssey", "- ACD A A A A A"),
    "another card": round_of("odyssey", "- AA A A A A A"),
    "'b' must give two cards": round_of("odyssey", "- A A"),
    "'c' must give two cards": round_of("dixit", "- A A", cards=TWO_EACH | {"c": ["C"]}),
    "'a' must give one card, not 2": round_of("dixit", "- A A", cards=TWO_EACH | {"a": ["A", "Z"]}),
    "'d' must give one card, not 0": round_of("dixit", "- A A A", "abc"),
    "played twice": GOOD | {"cards": GOOD["cards"] | {"d": ["A"]}},
    "Only Party": GOOD | {"red": "A"},
    "must put the red token": round_of("party", "A A A A A A"),
    "red token on a card on the table": round_of("party", "A A A A A A", red="Z"),
    "'a' has not voted": round_of("party", "- A A A A A", red="A"),
    "'lone finder' rule cannot": round_of("party", "A A A A A A", red="A", **LONE),
    "one of 'b' and 'e'": round_of("team", "- - - - - A", "abcde"),
    "one of 'c' and 'f'": round_of("team", "- - A - A A", "abd"),
    "'d' must give": round_of("team", "- - - - A A", "abc"),
    "'d' may not vote": round_of("team", "- - - A A A", "abcd"),
    "'b' may not vote": round_of("team", "- A - - A A", "abcd"),
    "A vote is for one card,": round_of("team", "- - - - - AB A A", "abcde"),
    "3 to 6 players": round_of("dixit", "- A A A A A A"),
    "no rounds to score": GOOD | {"game": "dibs"},
    "no game called": GOOD | {"game": "chess"},
    "same name": GOOD | {"players": ["a", "b", "c", "c"]},
    "'z' is not one of the players": GOOD | {"storyteller": "z"},
    "list of strings": GOOD | {"votes": {"b": "A"}},
    "must map each player": GOOD | {"cards": []},
    "true or false": GOOD | {"lone_finder": "yes"},
    "no 'players'": {"game": "dixit"},
    "JSON object": [GOOD],
}


@pytest.mark.parametrize(("data", "points"), LEGAL.values(), ids=LEGAL)
def test_a_legal_round_is_scored(data, points):
    assert tally(data) == dict(zip(data["players"], points, strict=True))


@pytest.mark.parametrize(("reason", "data"), ILLEGAL.items(), ids=ILLEGAL)
def test_an_illegal_round_is_refused_with_its_reason(reason, data):
    with pytest.raises(HalfsaidError, match=reason):
        tally(data)


@pytest.mark.parametrize(
    ("game", "players"), [("dixit", 3), ("odyssey", 9), ("party", 7), ("team", 8)]
)
def test_rounds_that_the_engine_played_score_the_same(game, players):
    names = list(NAMES[:players])
    history = played(Rules(game, players)).view(0).history
    assert len(history) > 1
    for reveal in history:
        cards = {}
        for card, owner in zip(reveal.table, reveal.owners, strict=True):
            cards.setdefault(names[owner], []).append(card)
        data = {
            "game": game,
            "players": names,
            "storyteller": names[reveal.storyteller],
            "cards": cards,
            "votes": dict(zip(names, map(list, reveal.votes), strict=True)),
            "red": reveal.red,
        }
        assert tuple(tally(data).values()) == reveal.points


ONE_FINDER = round_of("dixit", "- A B B")


@pytest.mark.parametrize("key", ["lone_finder", "lone-finder", "Lone Finder", "loneFinder"])
@pytest.mark.parametrize("game", ["dixit", "DIXIT", "Dixit-Odyssey"])
def test_keys_and_games_are_read_in_any_spelling(key, game):
    data = {name.title(): value for name, value in (ONE_FINDER | {"game": game}).items()}
    assert tally(data | {key: True}) == {"a": 4, "b": 6, "c": 0, "d": 0}


@pytest.mark.parametrize(
    "extra",
    [
        {"lone_findr": 1},
        {"lonfindr": "yes"},
        {"double_points": True},
        {"variants": ["x"]},
        {"with": ["Lone finder"]},
        {"extras": {"lone_finder": True}},
        {"red_token": "A"},
    ],
)
def test_an_unknown_key_that_may_count_is_refused(extra):
    with pytest.raises(HalfsaidError, match=f"no key called '{min(extra)}'"):
        tally(ONE_FINDER | extra)


def test_a_key_in_two_spellings_is_refused():
    with pytest.raises(HalfsaidError, match="'lone_finder' is given twice"):
        tally(ONE_FINDER | {"lone_finder": False, "Lone-Finder": True})


def test_keys_that_cannot_count_are_passed_over():
    notes = {"id": 7, "round": 2, "date": "May", "clue": "lone finder", "mime-and-song": True}
    assert tally(ONE_FINDER | notes) == {"a": 3, "b": 5, "c": 0, "d": 0}
