import pickle
import subprocess
import sys
from collections import Counter
from random import Random
from statistics import mean
from types import SimpleNamespace

import pytest

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.agent.dibs.voice import Voice
from halfsaid.agent.setup import Setup
from halfsaid.cards.dibs_cards import Category, built_in_categories
from halfsaid.cards.dibs_knowledge import everyday_things
from halfsaid.cards.dibs_lines import inventive_things, way_lines
from halfsaid.engine import REFEREE, Match, Reasoned, Record, Rules, Space, moves
from halfsaid.engine.dibs_view import Event, EventKind
from halfsaid.errors import HalfsaidError
from halfsaid.models.dibs.referee import Referee
from halfsaid.models.encoders.sentences import ENCODERS
from halfsaid.progress import Progress

RULES = Rules("dibs", 2, first=0)


@pytest.fixture(scope="module")
def kit(small_encoder):
    return DibsKit(Setup(encoder=small_encoder))


def seats(kit, names, rules, seed):
    bots = {s: kit.bot(names[s % 2], rules, 100 * seed + s) for s in range(rules.players)}
    return {**bots, **kit.officials(rules)}


def play(kit, names, seed, players=4):
    rules = Rules("dibs", players)
    match = Match(rules, kit.cards, seed)
    match.play(seats(kit, names, rules, seed))
    return match


def position(kit, spaces, **changes):
    """Seat 0 represents team 0. Nothing but a scarf or the like fits the other spaces."""
    board = tuple(spaces.get(at, Space("is worn for warmth")) for at in range(16))
    return Match(RULES, kit.cards, 0).view(0)._replace(board=board, **changes)


def called(kit, phase, thing, category):
    return position(kit, {0: Space(category)}, phase=phase, thing=thing, call=moves.Call(0))


@pytest.mark.parametrize(
    ("names", "least"),
    [(("balanced", "random"), 27), (("hard", "normal"), 21), (("normal", "easy"), 21)],
)
def test_the_better_bot_wins(kit, names, least):
    assert sum(play(kit, names, seed).outcome().won[0] for seed in range(30)) >= least


@pytest.mark.parametrize("language", ["nl", "de"])
def test_bots_play_and_talk_in_another_language_before_any_model_is_there(language):
    kit = DibsKit(Setup(language=language), at_once=True)
    assert kit.awaited.missing == (ENCODERS["multilingual"],)
    views = [play(kit, ["balanced"] * 2, seed).view(0) for seed in range(5)]
    calls = [event for view in views for event in view.history if event.kind == "call"]
    assert all(view.line for view in views) and len(kit.sources) == 1
    assert {call.category for call in calls} <= {c.name for c in built_in_categories(language)}
    assert all(call.reason and "{" not in call.reason for call in calls)


def test_german_patter_puts_its_thing_in_the_right_case():
    voice = Voice(Referee(language="de"), [Category("ist laut", ("Ich höre {thing:object}",))])
    things = {thing.id: thing for thing in everyday_things("de")}
    said = [voice.backing(things[each], "ist laut", 1, Random(0)) for each in ("lion", "cat")]
    assert said == ["Ich höre einen Löwen.", "Ich höre eine Katze."]


def test_equal_bots_make_lines_and_argue(kit):
    views = [play(kit, ["balanced"] * 2, seed, 2 + seed % 11).view(0) for seed in range(40)]
    assert sum(bool(view.line) for view in views) >= 38
    events = [event for view in views for event in view.history]
    assert {"challenge", "withdraw", "concede", "vote", "flip"} <= {e.kind for e in events}
    calls = [e for e in events if e.kind == "call"]
    assert all(e.thing in e.reason or e.reason in way_lines("en").values() for e in calls)
    inventive = {thing.name for thing in inventive_things("en")}
    assert 0.2 < mean(e.thing in inventive for e in events if e.kind == "name") < 0.6


@pytest.mark.parametrize("name", ["balanced", "random"])
def test_fresh_bots_from_a_pickled_kit_play_on_the_same(kit, name):
    whole = play(kit, [name, "easy"], 3)
    copy = pickle.loads(pickle.dumps(kit))
    resumed = Match.replay(whole.record, len(whole.record.entries) // 2)
    resumed.play(seats(copy, [name, "easy"], resumed.rules, 3))
    assert resumed.record.entries == whole.record.entries


def test_a_game_needs_no_torch():
    script = (
        "import sys; from halfsaid.agent.families import load_kit; from halfsaid.engine import *\n"
        "rules = Rules('dibs'); kit = load_kit(rules); match = Match(rules, kit.cards, 1)\n"
        "bots = {s: kit.bot(['hard', 'random'][s % 2], rules, s) for s in range(4)}\n"
        "assert match.play({**bots, **kit.officials(rules)}) and 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_it_finds_the_thing_and_the_call_that_win(kit):
    spaces = {0: Space("is hot", 0, True), 1: Space("is wet", 0, True), 2: Space("has a peel", 0)}
    view = position(kit, spaces | {at: Space("is edible") for at in (12, 13)})
    bot = kit.bot("hard", RULES, 0)
    thing = bot.act(view).thing
    assert bot.act(view._replace(phase="call", thing=thing)).space == 2
    assert all(kit.chance(hint, "has a peel") > 0.9 for hint in kit.suggest(view))


def test_it_blocks_a_line_before_it_builds(kit):
    spaces = {0: Space("is hot", 1, True), 1: Space("is wet", 1, True), 2: Space("flies", 1)}
    view = position(kit, spaces | {10: Space("is an animal")}, phase="call", thing="owl")
    assert kit.bot("balanced", RULES, 0).act(view).space == 2


def test_an_easy_bot_stops_after_three_calls(kit):
    history = play(kit, ["easy"] * 2, 0).view(0).history
    calls = Counter(event.turn for event in history if event.kind == "call")
    # The last turn may run on, for the win.
    assert max(list(calls.values())[:-1]) == 3


def test_the_penalty_takes_the_token_that_matters(kit):
    spaces = {0: Space("flies", 0, True), 1: Space("flies", 0, True)}
    view = position(kit, spaces | {2: Space("flies", 0), 13: Space("flies", 0)}, phase="penalty")
    assert kit.bot("balanced", RULES, 0).act(view) == moves.Remove(2)


@pytest.mark.parametrize(
    ("phase", "sound", "hopeless"),
    [
        ("answer", moves.Accept(), moves.Challenge()),
        ("defend", moves.Insist(), moves.Withdraw()),
        ("press", moves.Accept(), moves.Challenge()),
        ("ballot", moves.Ballot(True), moves.Ballot(False)),
    ],
)
def test_bots_go_by_their_belief_about_a_typed_thing(kit, phase, sound, hopeless):
    bot = kit.bot("balanced", RULES, 1)
    assert bot.act(called(kit, phase, "Some WOMBATS", "is an animal")) == sound
    assert bot.act(called(kit, phase, "Some WOMBATS", "needs petrol")) == hopeless
    assert bot.act(called(kit, phase, "xqzvt", "is man-made")) == hopeless


def argued(kit, thing, category, reason):
    view = called(kit, "answer", thing, category)
    return view._replace(rules=Rules("dibs", 2, humans=(0,)), call=moves.Call(0, reason))


def test_bots_answer_to_what_was_said(kit):
    bot = kit.bot("normal", RULES, 1)
    pair = "frying pan", "is dangerous"
    assert bot.act(argued(kit, *pair, "")) == moves.Challenge()
    swayed = bot.act(argued(kit, *pair, "The hot fat can give you a nasty burn."))
    unmoved = bot.act(argued(kit, *pair, "Everybody knows it is dangerous."))
    assert (type(swayed), type(unmoved)) == (moves.Accept, moves.Challenge)
    assert swayed.reason and unmoved.reason


def test_no_retort_is_given_twice_running(kit):
    view = argued(kit, "brick", "is edible", "Everybody knows it is edible.")
    for seed in range(12):
        bot = kit.bot("normal", RULES, seed)
        first = bot.act(view).reason
        said = (
            Event(0, 1, EventKind.CHALLENGE, reason=first),
            Event(0, 0, EventKind.INSIST, reason="It is!"),
        )
        assert bot.act(view._replace(phase="press", history=said)).reason not in (first, "")


def test_only_easy_bots_fall_for_a_lie(kit):
    view = argued(kit, "walrus", "flies", "It has big feathered wings and soars over the sea.")

    def taken_in(name):
        return sum(type(kit.bot(name, RULES, seed).act(view)) is moves.Accept for seed in range(20))

    assert taken_in("easy") > 3
    assert taken_in("normal") == taken_in("hard") == 0


def test_naming_warns_of_a_change_or_a_doubt(kit):
    view = Match(RULES, kit.cards, 0).view(0)
    assert kit.naming("a dead parrot", view) == ("a dead parrot", "", False)
    assert kit.naming("Elefant", view).is_slip and not kit.naming("Staubsauger", view).is_slip
    assert kit.naming("elefant", view).warning.startswith("Did you mean “elephant”?")
    assert "don't know that" in kit.naming("xqzvt", view).warning
    with pytest.raises(HalfsaidError, match="named already"):
        kit.naming("a pink elefant", view._replace(named=("elephant",)))


def test_a_kept_spelling_is_judged_as_it_was_typed(kit):
    def chances(move):
        match = Match(RULES, kit.cards, 0)
        match.apply(0, move)
        return kit.chances(Match.replay(Record.loads(match.record.dumps())).view(0))

    assert chances(moves.Name("pengiun")) == chances(moves.Name("penguin"))
    assert chances(moves.Name("pengiun", as_typed=True)) != chances(moves.Name("penguin"))


def test_a_bots_reason_fits_its_thing(kit):
    def reasons(thing, category):
        view = position(kit, {0: Space(category)}, phase="call", thing=thing)
        made = [kit.bot("hard", RULES, seed).act(view) for seed in range(30)]
        return {move.reason for move in made if isinstance(move, moves.Call) and move.space == 0}

    said = reasons("raisin", "gets used up or thrown away")
    assert said and not any("replace" in line for line in said)
    assert reasons("comet", "has a tail") == {"It trails a long streamer behind it."}


def test_a_bot_bluffs_now_and_then_and_may_stand_by_it(kit):
    rules = Rules("dibs", 2, first=0, humans=(1,))
    view = position(kit, {}, phase="call", thing="brick", rules=rules)
    bots = [kit.bot("normal", rules, seed) for seed in range(100)]
    bluffs = {bot: move for bot in bots if isinstance(move := bot.act(view), moves.Call)}
    assert 5 < len(bluffs) < 30
    defences = {type(bot.act(view._replace(phase="defend", call=c))) for bot, c in bluffs.items()}
    assert defences == {moves.Insist, moves.Withdraw}
    vote = view._replace(phase="ballot", call=next(iter(bluffs.values())), seat=1)
    assert all(bot.act(vote) == moves.Ballot(False) for bot in bots)


def test_teammates_lean_your_way_on_arguable_calls_only(kit):
    rules = Rules("dibs", 4, humans=(0,))

    def ayes(seat, thing, category):
        view = called(kit, "ballot", thing, category)._replace(rules=rules, seat=seat)
        return sum(kit.bot("normal", rules, seed).act(view).upheld for seed in range(40))

    assert ayes(2, "CD", "is fragile") > ayes(1, "CD", "is fragile")
    assert ayes(2, "brick", "is edible") == 0


def test_bots_differ_on_an_arguable_call_and_explain_it(kit):
    view = called(kit, "ballot", "chicken", "flies")._replace(rules=Rules("dibs", 2, humans=(0,)))
    view = view._replace(seat=1)
    answers = [kit.bot("balanced", RULES, seed, explain=True).act(view) for seed in range(30)]
    assert {answer.move.upheld for answer in answers} == {True, False}
    assert all(answer.move.upheld == (answer.note["belief"] >= 0.5) for answer in answers)


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_among_bots_a_vote_for_ones_own_side_turns_no_call(kit, level):
    """The other side votes as the referee would, so at best it is a tie, which that settles."""
    rules, referee = Rules("dibs", 4), kit.officials(RULES)[REFEREE]
    for thing, category in (("chicken", "flies"), ("CD", "is fragile"), ("tomato", "tastes sweet")):
        view = called(kit, "ballot", thing, category)._replace(rules=rules)
        bots = [kit.bot(level, rules, seed) for seed in range(20)]
        ballots = {bot.act(view._replace(seat=seat)) for bot in bots for seat in range(4)}
        assert ballots == {referee.act(view).move}


def test_things_named_in_any_spelling_or_heard_are_avoided(kit):
    view = Match(RULES, kit.cards, 0).view(0)
    first, *_ = kit.suggest(view)
    assert first not in kit.suggest(view._replace(named=(first + "s",)))
    assert not {"dog", "wet dog"} & set(kit.suggest(view._replace(named=("dad's dog",)), 5000))
    assert first not in kit.suggest(view._replace(named=(f"enormous {first}",)))
    best = kit.bot("hard", RULES, 0).act(view).thing
    assert kit.for_one_game([best]).bot("hard", RULES, 0).act(view).thing != best


def test_a_ruling_in_the_middle_of_a_turn_changes_the_next_call(kit):
    own = kit.for_one_game()
    bot = own.bot("hard", RULES, 0)
    view = position(own, {5: Space("flies")}, phase="call", thing="eagle")
    assert bot.act(view).space == 5
    own.recall(SimpleNamespace(rulings=lambda: {("eagle", "flies", "en"): False}))
    assert bot.act(view) == moves.Stop()


def test_rulings_bind_the_seated_bots_and_the_referee_of_one_game(kit):
    shared, kit = kit, kit.for_one_game()
    before, bot = kit.fingerprint, kit.bot("easy", RULES, 0)
    kit.recall(SimpleNamespace(rulings=lambda: {("Pigs", "flies", "en"): True}))
    assert shared.chance("pig", "flies") < 0.5
    assert bot.act(called(kit, "answer", "pig", "flies")) == moves.Accept()
    verdict = kit.officials(RULES)[REFEREE].act(called(kit, "verdict", "pig", "flies"))
    assert verdict == Reasoned(moves.Ballot(True), {"belief": 1})
    assert kit.fingerprint != before
    kit.recall(SimpleNamespace(rulings=dict))
    assert kit.chance("pig", "flies") < 0.5
    assert kit.fingerprint == before


def test_own_files_replace_the_pile_and_add_things(kit, tmp_path):
    names = [*kit.cards[:15], "would spoil a picnic"]
    categories, things = tmp_path / "c.csv", tmp_path / "t.csv"
    categories.write_text("\n".join(["category", *names]), encoding="utf-8")
    things.write_text(f"thing,yes\nzorblax,{';'.join(names[:8])}\n", encoding="utf-8")
    own = DibsKit(Setup(encoder="small", categories_file=categories, things_file=things))
    categories.unlink()
    assert own.cards == tuple(names)
    assert own.fingerprint != kit.fingerprint
    assert play(pickle.loads(pickle.dumps(own)), ["easy"] * 2, 0).view(0).named[0] == "zorblax"


def test_too_few_categories_are_refused(tmp_path):
    (tmp_path / "c.csv").write_text("category\nflies\nswims\n", encoding="utf-8")
    with pytest.raises(HalfsaidError, match=r"has 2 .* at least 16"):
        DibsKit(Setup(categories_file=tmp_path / "c.csv"))


def test_an_unknown_bot_is_refused_with_the_names(kit):
    with pytest.raises(HalfsaidError, match="balanced"):
        kit.bot("genius", RULES, 0)


def test_play_goes_on_without_the_encoder(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("HALFSAID_ENCODER", "halfsaid/absent")
    notices = []
    progress = Progress()
    progress.notice = notices.append
    kit = DibsKit(Setup(), progress)
    bot = kit.bot("hard", RULES, 0)
    assert bot.act(called(kit, "answer", "numbat", "flies")) == moves.Accept()
    assert bot.act(called(kit, "answer", "pig", "flies")) == moves.Challenge()
    assert "halfsaid/absent" in notices[0]
    argument = argued(kit, "snowman", "has a pointy bit", "His nose is a carrot.")
    assert isinstance(bot.act(argument), moves.Accept)
