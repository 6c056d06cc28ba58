import itertools
import json
import shutil

import pytest

from halfsaid.agent.families import load_kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import (
    REFEREE,
    Ballot,
    Call,
    Insist,
    Match,
    Name,
    Record,
    Rules,
    Stop,
    Tell,
    Vote,
)
from halfsaid.engine.game import plain
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import NoSuchGame, Session, StaleMove, delete_game, saved_games, statistics
from halfsaid.hosting.rulings import load_rulings
from halfsaid.hosting.saves import heard_lately

pytestmark = pytest.mark.usefixtures("home")

SHORT = [
    Rules("dixit", 3, rounds=3),
    Rules("odyssey", 7, target=6),
    Rules("party", 6),
    Rules("team", 6),
    Rules("dibs", 3),
]


@pytest.mark.parametrize("rules", SHORT, ids=lambda rules: rules.game)
def test_every_game_is_played_resumed_exported_and_counted(kits, play, rules):
    first = Session.start(rules, kits[rules.game], seed=3)
    midway = play(first, until=lambda snapshot: snapshot.state > 8)
    with pytest.raises(HalfsaidError, match="once it is over"):
        first.export()

    session = Session.resume(first.id)
    assert session.snapshot() == midway
    session.seat_bots(kits[rules.game])
    end = play(session)

    record = Record.loads(session.export())
    assert Match.replay(record).outcome() == end.outcome
    assert record.about["sources"] == list(kits[rules.game].sources)
    assert session.setup == kits[rules.game].setup
    assert session.snapshot(at=midway.state) == midway
    assert statistics().games == [(rules.game, 1, bool(end.outcome.won[0]), end.outcome.scores[0])]


def test_of_two_sessions_on_one_state_only_the_first_moves(kits):
    one = Session.start(Rules(first=0), kits["dixit"])
    other = Session.resume(one.id)
    hand = one.snapshot().view.hand
    one.move(Tell("first", hand[0]), 0)
    with pytest.raises(StaleMove):
        other.move(Tell("second", hand[1]), 0)
    assert other.snapshot().view.clue == "first"


def test_answers_that_lose_a_race_are_dropped(kits):
    one = Session.start(Rules(first=1), kits["dixit"])
    other = Session.resume(one.id)
    other.seat_bots(kits["dixit"])
    teller = one._seated[1]

    class Overtaken:
        def act(self, view):
            other.answer(moves=1)
            return Tell("too late", teller.act(view).move.card)

    one._seated[1] = Overtaken()
    one.answer()
    assert one.snapshot() == other.snapshot()
    assert one.snapshot().view.clue not in (None, "too late")


def test_thoughts_are_secret_until_the_reveal(kits, play):
    session = Session.start(Rules(first=1), kits["dixit"], seed=1)
    voting = play(session, until=lambda snapshot: snapshot.view.phase == "vote")
    assert voting.thoughts == ()
    session.move(Vote((voting.view.votable[0],)), voting.state)
    session.answer()
    thoughts = session.snapshot().thoughts
    assert [(t.round, t.actor) for t in thoughts] == [(1, 1), (1, 2), (1, 3)]
    assert "aimed" in thoughts[0].note


def test_beliefs_are_secret_until_the_turn_is_over(kits, play):
    session = Session.start(Rules("dibs", 2, first=1), kits["dibs"], seed=1)
    asked = play(session, until=lambda snapshot: snapshot.view.phase == "answer")
    assert (asked.view.turn, asked.thoughts) == (1, ())
    later = play(session, until=lambda snapshot: snapshot.view.turn == 3)
    assert {thought.round for thought in later.thoughts} - {2} == {1}


@pytest.mark.parametrize(
    ("first", "again", "other"), [("glass", "my glass", "glasses"), ("quoll", "Quolls", "quail")]
)
def test_a_thing_is_named_once_in_any_number(kits, play, first, again, other):
    session = Session.start(Rules("dibs", 2, first=0), kits["dibs"], seed=1)
    session.move(Name(first), 0)
    session.move(Stop(), 1)
    snapshot = play(session, until=lambda snapshot: snapshot.view.turn == 3)
    with pytest.raises(HalfsaidError, match=f"“{first}” has been named already"):
        session.move(Name(again), snapshot.state)
    assert session.snapshot() == snapshot
    session.move(Name(other), snapshot.state)


def test_the_person_referees_a_tie_and_the_ruling_is_kept(kits):
    session = Session.start(Rules("dibs", 2, first=0), kits["dibs"], seed=1, referees_ties=True)
    category = session.snapshot().view.board[0].category
    for move in (Name("xqzzyv"), Call(0), Insist(), Ballot(True)):
        session.move(move, session.snapshot().state)
        session.answer()
    snapshot = session.snapshot()
    assert (snapshot.view.due, snapshot.your_turn, snapshot.bots_due) == ((REFEREE,), True, False)
    session.move(Ballot(True), snapshot.state)
    assert session.snapshot().view.board[0].team == 0
    assert load_rulings() == {("xqzzyv", category, "en"): True}
    session.move(Stop(), snapshot.state + 1)
    assert saved_games()[0].move_counts == {"called": 1, "counted": 1}


def test_a_verdict_that_is_not_saved_leaves_no_ruling(kits, monkeypatch):
    session = Session.start(Rules("dibs", 2, first=0), kits["dibs"], seed=1, referees_ties=True)
    for move in (Name("xqzzyv"), Call(0), Insist(), Ballot(True)):
        session.move(move, session.snapshot().state)
        session.answer()

    def overtaken(*_, **__):
        raise StaleMove

    monkeypatch.setattr("halfsaid.hosting.saves.update", overtaken)
    with pytest.raises(StaleMove):
        session.move(Ballot(True), session.snapshot().state)
    assert load_rulings() == {}


@pytest.mark.parametrize("players", [4, 7, 12])
def test_the_person_has_an_early_turn_in_dibs(kits, play, players):
    for seed in range(2):
        session = Session.start(Rules("dibs", players), kits["dibs"], seed=seed)
        snapshot = play(session, until=lambda snapshot: snapshot.view.representative == 0)
        assert snapshot.view.turn <= 2
    chosen = Session.start(Rules("dibs", players, first=2), kits["dibs"])
    assert chosen.snapshot().view.representative == 2


def test_bots_do_not_repeat_the_clues_of_recent_games(kits, play):
    def clues():
        session = Session.start(Rules(first=1, rounds=2), kits["dixit"], seed=5)
        return {reveal.clue for reveal in play(session).view.history}

    first = clues()
    assert set(heard_lately()) == first
    assert not first & clues()


def test_a_sight_is_json_and_holds_no_seed(kits):
    session = Session.start(Rules(), kits["dixit"], seed=987654321)
    assert "987654321" not in json.dumps(plain(session.snapshot()))


def test_a_bot_is_given_a_hash_that_is_far_from_the_deals_seed(kits, monkeypatch):
    given, kit = [], kits["dixit"]
    monkeypatch.setattr(type(kit), "bot", lambda _, name, rules, seed, **__: given.append(seed))
    for seed in (1000, 1001):
        Session.start(Rules("dixit", 4), kit, seed=seed)
    # Any sum or product of the seed and the seat would put these close together.
    assert len(given) == 6
    assert min(abs(one - other) for one, other in itertools.combinations(given, 2)) > 10**9


def test_an_unknown_bot_leaves_no_save(kits):
    with pytest.raises(HalfsaidError, match="nobody"):
        Session.start(Rules(), kits["dixit"], bots=["nobody"])
    assert saved_games() == []


def test_a_deleted_game_is_gone_for_an_open_session_too(kits):
    session = Session.start(Rules(), kits["dixit"])
    delete_game(session.id)
    for action in (session.snapshot, session.answer, lambda: delete_game(session.id)):
        with pytest.raises(NoSuchGame):
            action()


def test_a_deck_that_has_lost_a_card_is_named(kits, tmp_path):
    folder = shutil.copytree(kits["dixit"].deck.cards[0].path.parent, tmp_path / "deck")
    setup = Setup(deck=folder, model="notes", encoder="small")
    session = Session.start(Rules(), load_kit(Rules(), setup))
    lost = session.deck.cards[0]
    lost.path.unlink()
    with pytest.raises(HalfsaidError, match=f"'{lost.id}' is gone"):
        Session.resume(session.id).seat_bots(load_kit(Rules(), setup))
