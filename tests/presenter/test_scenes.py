import itertools
import json
import random

import pytest

from halfsaid.engine import REFEREE, Give, IllegalMove, Match, Move, Rules, Tell, Vote
from halfsaid.engine.game import plain
from halfsaid.presenter import dixit
from halfsaid.presenter.families import how_to_play, present
from halfsaid.presenter.names import Names

CARDS = [f"card-{n}." for n in range(100)]
NAMES = tuple(f"*P{{{seat}}}" for seat in range(12))
TABLES = [
    Rules("dixit", 3, rounds=3, lone_finder=True, mime_and_song=True),
    Rules("odyssey", 7, rounds=2),
    Rules("party", 6),
    Rules("team", 6),
    Rules("dibs", 4),
]


def states(rules, most=150):
    match, rng, words = Match(rules, CARDS, 3), random.Random(3), itertools.count()
    for _ in range(most):
        yield match
        if match.outcome():
            return
        actor = match.due()[0]
        match.apply(actor, match.view(actor).random_move(rng, lambda: f"*{{{next(words)}}}"))


def offered(choices):
    yield from choices.moves
    picks = [
        list(cards)
        for count in range(choices.least, choices.most + 1)
        for cards in itertools.combinations(choices.cards, count)
    ]
    composed = {
        "tell": [{"clue": "new", "card": card} for card in choices.cards or [None]],
        "give": [{"cards": cards} for cards in picks],
        "vote": [{"cards": cards, "red": red} for cards in picks for red in choices.red or [None]],
        "name": [{"thing": "new"}],
    }.get(choices.compose, [{"space": space} for space in choices.spaces])
    yield from (Move.from_json({"type": choices.compose} | parts) for parts in composed)


def conceivable(view):
    cards = getattr(view, "table", ()) or getattr(view, "hand", ())
    picks = [list(some) for count in (1, 2) for some in itertools.combinations(cards, count)]
    parts = {
        "tell": [{"clue": "new", "card": card} for card in (*cards, None)],
        "give": [{"cards": some} for some in picks],
        "vote": [{"cards": some, "red": red} for some in picks for red in (*cards, None)],
        "confer": [{"strength": strength} for strength in ("weak", "fair", "strong")],
        "choose": [{"giver": seat} for seat in range(view.rules.players)],
        "name": [{"thing": "new"}],
        "lock": [{"lock": True}, {"lock": False}],
        "ballot": [{"upheld": True}, {"upheld": False}],
        **{kind: [{"space": space} for space in range(16)] for kind in ("call", "remove")},
        **{kind: [{}] for kind in ("stop", "accept", "challenge", "insist", "withdraw")},
    }
    return [Move.from_json({"type": kind} | each) for kind in parts for each in parts[kind]]


@pytest.mark.parametrize("rules", TABLES, ids=lambda rules: rules.game)
def test_the_choices_are_exactly_the_moves_that_are_accepted(rules):
    for match in states(rules, 80 if rules.game == "dibs" else 14):
        for actor in {*match.due()[:1], 1}:
            view, trial, accepted = match.view(actor), Match.replay(match.record), set()
            for move in conceivable(view):
                try:
                    trial.apply(actor, move)
                except IllegalMove:
                    continue
                accepted.add(move)
                trial = Match.replay(match.record)
            assert set(offered(view.choices)) == accepted


@pytest.mark.parametrize("rules", TABLES, ids=lambda rules: rules.game)
def test_every_seat_and_an_onlooker_have_a_scene(rules):
    for match in states(rules):
        for seat in range(rules.players):
            actor = REFEREE if match.due() == (REFEREE,) and seat == 1 else seat
            scene = present(match.view(actor), Names(NAMES, seat), match.outcome())
            assert bool(scene.prompt) == (actor in match.due())
            assert not scene.prompt or scene.prompt.question
            assert NAMES[seat] not in json.dumps(plain(scene))
        public = match.view(1).public()
        assert public == match.view(2).public()
        scene = present(public, Names(NAMES), match.outcome())
        assert scene.prompt is None and bool(scene.waiting) != bool(scene.ending)
        played = {*getattr(public, "table", ())}
        played |= {card for past in public.history for card in getattr(past, "table", ())}
        assert set(scene.cards) == played


def test_a_round_is_told_to_each_reader():
    match = Match(Rules(first=0, lone_finder=True, rounds=1), CARDS, 1)
    told, *decoys = cards = [match.view(seat).hand[0] for seat in range(4)]
    match.apply(0, Move.from_json({"type": "tell", "clue": "x", "card": told}))
    for kind, picks in (("give", decoys), ("vote", (told, cards[1], cards[1]))):
        for seat, card in enumerate(picks, 1):
            match.apply(seat, Move.from_json({"type": kind, "cards": [card]}))

    def read_by(seat):
        names = Names(("Ann", "*Bo*", "Cy", "Di"), seat)
        scene = present(match.view(seat or 0), names, match.outcome())
        (shown,) = scene.rounds
        return shown.speaker, shown.verdict[1], shown.gains[1].reasons, scene.ending.title

    alone = ("found it alone", 4)
    assert read_by(1) == (
        "Ann says",
        "You found Ann’s card.",
        [alone, ("fooled Cy and Di", 2)],
        "You win!",
    )
    assert read_by(0)[:2] == ("You say", "*Bo* found your card.")
    assert read_by(2)[2] == [alone, ("fooled you and Di", 2)]
    assert read_by(None)[::3] == ("Ann says", "*Bo* wins")


def test_no_one_in_a_team_is_said_to_fool_themselves():
    match, rng = Match(Rules("team", 6, first=0), CARDS, 1), random.Random(1)
    while match.view(0).phase != "vote":
        seat = match.due()[0]
        match.apply(seat, match.view(seat).random_move(rng, say=lambda: "x"))
    voter, other = match.due()
    partner = match.rules.partner(voter)
    for seat, owner in ((voter, partner), (other, 0)):
        match.apply(seat, Move.from_json({"type": "vote", "cards": [*match.view(owner).given]}))

    def read_by(seat):
        (shown,) = present(match.view(seat), Names(tuple("ABCDEF"), seat)).rounds
        return shown.gains[voter % 3].reasons

    assert read_by(voter) == [(f"{'ABCDEF'[partner]}’s decoy fooled you", 1)]
    assert read_by(partner) == [(f"your decoy fooled {'ABCDEF'[voter]}", 1)]
    assert "vote for the one you think is the storyteller’s" in how_to_play(match.rules).steps[2]


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        (Rules(), "last card is drawn", "get 4"),
        (Rules("odyssey", 5, target=10), "reaches 10", "30"),
        (Rules("odyssey", 7, rounds=2), "second vote", "reaches"),
        (Rules("odyssey", 6), "up to 3", "second vote"),
        (Rules(target=9, rounds=1), "reaches 9 or after 1 round.", "last card"),
        (Rules(lone_finder=True), "get 4", "two decoys"),
        (Rules(players=3), "two decoys", "a decoy"),
        (Rules("odyssey", 3), "seven cards", "a decoy"),
        (Rules(players=3, three_player=False), "a decoy", "two decoys"),
        (Rules("team", 6, laps=2), "after 12 rounds", "token"),
        (Rules("dibs", 3), "costs a token", "decoys"),
        (Rules("dibs", penalty=False), "your turn ends", "costs"),
    ],
)
def test_help_states_the_rules_in_force(rules, said, unsaid):
    text = str(how_to_play(rules))
    assert said in text and unsaid not in text


@pytest.mark.parametrize(
    ("finders", "bot_clues", "has_best"),
    [(0, (), False), (1, (), True), (3, (), False), (1, (1,), False)],
)
def test_the_best_clue_split_the_table_and_was_no_stand_ins(finders, bot_clues, has_best):
    match = Match(Rules("dixit", 4, first=0, rounds=1), CARDS, 1)
    told = match.view(0).hand[0]
    match.apply(0, Tell("a clue", told))
    for seat in (1, 2, 3):
        match.apply(seat, Give(match.view(seat).hand[:1]))
    for seat in (1, 2, 3):
        decoy = next(card for card in match.view(seat).votable if card != told)
        match.apply(seat, Vote((told if seat <= finders else decoy,)))
    scene = dixit.present(match.view(0), Names(NAMES[:4], 0), match.outcome(), bot_clues)
    assert (scene.best is not None) == has_best
