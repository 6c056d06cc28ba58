import inspect
import random
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from halfsaid.agent.dixit import strategies, votes
from halfsaid.agent.dixit.coach import advise
from halfsaid.agent.dixit.guess_accuracy import seat_accuracy
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.dixit.player import discards
from halfsaid.agent.dixit.turn import tell
from halfsaid.agent.kit import Impression
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import clue_key
from halfsaid.cards.decks import load_deck
from halfsaid.cards.writing.export import export_deck
from halfsaid.engine import Choose, Confer, Give, Match, Rules, RulesError, Tell, Vote
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import write_spreadsheet
from halfsaid.models.tuning import AIM

pytestmark = pytest.mark.model

NAMES = ("balanced", "literal", "vague", "band", "random", "easy", "normal", "hard")
TABLE = ("snowman-holiday", "fox-court", "whale-library", "wolf-stairs")


@pytest.fixture(scope="module")
def kit():
    return DixitKit(Setup(model="notes"))


def play(kit, rules, names, seed, **options):
    match = Match(rules, kit.cards, seed)
    seats = range(rules.players)
    match.play({s: kit.bot(names[s % len(names)], rules, seed * 12 + s, **options) for s in seats})
    return match


def view(kit, rules, **fields):
    return Match(rules, kit.cards, 0).view(1)._replace(storyteller=0, **fields)


def ballots(kit, clue, name="balanced"):
    asked = view(kit, Rules(), phase="vote", clue=clue, table=TABLE)
    return Counter(kit.bot(name, Rules(), seed).act(asked).cards[0] for seed in range(100))


@pytest.mark.parametrize(
    "rules",
    [
        Rules("dixit", 3),
        Rules("dixit", 6, lone_finder=True),
        Rules("odyssey", 12, mime_and_song=True),
        Rules("party", 8, mime_and_song=True, laps=2),
        Rules("team", 8),
    ],
)
def test_bots_fill_every_role_and_never_repeat_themselves(kit, rules):
    for seed in range(5):
        match = play(kit, rules, NAMES, seed, explain=True)
        assert match.outcome()
        assert match.record.dumps() == play(kit, rules, NAMES, seed, explain=True).record.dumps()
        said = set()
        for reveal in match.view(0).history:
            assert kit.book.row[reveal.clue] not in said
            said.update(kit.book.twins(reveal.clue))


def wins(kit, names, games=600):
    rules, won = Rules("odyssey", 6), Counter()
    for seed in range(games):
        for seat, share in enumerate(play(kit, rules, names, seed).outcome().won):
            won[names[seat % 3]] += share / games
    return [won[name] for name in names]


def test_balanced_beats_literal_beats_random(kit):
    balanced, literal, anything = wins(kit, ("balanced", "literal", "random"))
    # A random voter splits the table for any clue, which flatters the literal ones.
    assert balanced > literal > anything + 0.2
    assert wins(kit, ("balanced", "literal", "balanced"), 150)[1] < 0.28


def test_strengths_are_in_order(kit):
    hard, normal, easy = wins(kit, ("hard", "normal", "easy"))
    assert hard > normal + 0.2
    assert normal > easy + 0.05


@pytest.mark.parametrize("clue", ["a melting snowman", "⛄🏖️"])
def test_guesses_follow_a_persons_words_or_emoji(kit, clue):
    assert ballots(kit, clue)["snowman-holiday"] > 90


def test_tastes_are_stable_and_differ(kit):
    split = ballots(kit, "something is wrong here")
    assert split == ballots(kit, "something is wrong here")
    assert max(split.values()) < 80


def test_easy_bots_see_the_picture_and_miss_the_allusion(kit):
    assert ballots(kit, "a fox judge in a wig", "easy")["fox-court"] > 90
    easy, normal = (
        sum(
            ballots(kit, clue, name)["fox-court"]
            for clue in ("Animal Farm", "a foregone conclusion")
        )
        for name in ("easy", "normal")
    )
    assert easy < normal - 30


def test_the_decoy_is_the_card_that_fits(kit):
    asked = view(kit, Rules(), phase="give", clue="reading books", hand=TABLE)
    assert kit.bot("hard", Rules(), 0).act(asked) == Give(("whale-library",))


def test_partners_confer_and_the_stronger_gives(kit):
    rules = Rules("team", 6)
    bot = kit.bot("hard", rules, 0)
    said = [
        bot.act(view(kit, rules, phase="confer", clue=clue, hand=TABLE[:1])).strength
        for clue in ("a melting snowman", "a spider at work")
    ]
    assert said == ["strong", "weak"]
    for strengths, giver in ((("fair", "strong"), 4), (("strong", "weak"), 1)):
        assert bot.act(view(kit, rules, phase="choose", clue="x", strengths=strengths)) == Choose(
            giver
        )


def test_a_second_vote_is_taken_only_in_doubt(kit):
    asked = view(kit, Rules("odyssey", 7))
    assert votes.one_or_two(asked, list("abc"), np.array([0.1, 0.8, 0.1])).cards == ("b",)
    assert votes.one_or_two(asked, list("abc"), np.array([0.2, 0.38, 0.42])).cards == ("c", "b")


def test_the_red_token_goes_on_a_favourite_other_than_ones_own(kit):
    asked = view(kit, Rules("party", 6), seat=0, table=tuple("abcd"))
    vote = votes.with_crowd(asked, [0.0, 1.2, 1.0, -1.0])
    assert {vote.cards[0], vote.red} == {"b", "c"}


def test_discards_are_counted_across_a_reshuffle(kit):
    rules = Rules("odyssey", 12)
    match, bot = Match(rules, kit.cards, 0), kit.bot("balanced", rules, 0)
    while not match.outcome():
        if (seen := match.view(0)).phase == "tell":
            assert sorted(discards(seen, len(kit.cards))) == sorted(match._game._discards)
        match.step(match.due()[0], bot)


def told(kit, name, count=500, rules=None, heard=()):
    rng, rules = random.Random(0), rules or Rules("odyssey", 5)
    turns = [kit.turn(rules, rng.sample(kit.cards, 6), rng, heard) for _ in range(count)]
    return [(tell(kit.strategy(name), turn), turn) for turn in turns]


def test_clues_and_cards_are_varied(kit):
    tellings = [telling for telling, _ in told(kit, "balanced", 2000)]
    assert len({telling.clue for telling in tellings}) >= 1200
    assert len({telling.card for telling in tellings}) == 84


def test_balanced_keeps_to_a_cards_themes_and_the_clues_that_it_lists(kit):
    for (card, clue, *_), _ in told(kit, "balanced", 100):
        notes = kit.deck[card].notes
        assert clue_key(clue) in map(clue_key, (*notes.clues, *notes.themes))


@pytest.mark.parametrize(
    "rules",
    [
        Rules("dixit", 3),
        Rules("dixit", 6),
        Rules("odyssey", 7),
        Rules("odyssey", 12),
        Rules("team", 8),
    ],
)
def test_about_half_of_normal_bots_find_the_card(kit, rules):
    games = (play(kit, rules, ["normal"], seed).view(0).history for seed in range(40))
    found = [each.card in votes for game in games for each in game for votes in each.votes if votes]
    # With three players, few rival cards are held, so the card is found more often.
    assert 0.4 < np.mean(found) < (0.65 if rules.players == 3 else 0.6)


@pytest.mark.parametrize("players", [4, 6, 12])
def test_a_listener_who_knows_the_notes_finds_about_half(kit, players):
    rules = Rules("odyssey", players)
    games = (play(kit, rules, ["normal"], seed).view(0).history for seed in range(40))
    found = [
        seat_accuracy(kit.fit([each.clue], each.table)[0], each.table.index(each.card))
        for game in games
        for each in game
    ]
    assert 0.45 < np.mean(found) < 0.66


def test_looking_the_clue_up_in_the_notes_does_not_beat_hard_bots(kit):
    rules, won = Rules("dixit", 4), 0
    noted = {c.id: set(map(clue_key, c.notes.themes + c.notes.clues)) for c in kit.deck}
    for seed in range(300):
        match = Match(rules, kit.cards, seed)
        bots = [kit.bot("hard" if seat else "normal", rules, 4 * seed + seat) for seat in range(4)]
        while not match.outcome():
            seen = match.view(seat := match.due()[0])
            if seat == 0 and seen.phase == "vote":
                holder = max(seen.votable, key=lambda card: clue_key(seen.clue) in noted[card])
                match.apply(seat, Vote((holder,)))
            else:
                match.step(seat, bots[seat])
        won += match.outcome().won[0] / 300
    assert won < 0.37


def test_a_clue_is_heard_the_same_whoever_tells_it(kit):
    def votes_under(rules):
        asked = view(kit, rules, phase="vote", clue="nostalgia", table=TABLE)
        return [kit.bot("normal", rules, seed).act(asked) for seed in range(50)]

    assert votes_under(Rules(humans=(0,))) == votes_under(Rules())


def test_the_bots_fit_is_the_one_that_guess_has():
    kit = DixitKit(Setup())
    clues = [telling.clue for telling, _ in told(kit, "balanced", 50)]
    assert kit.fit(clues) == pytest.approx(kit.book.sight.see(clues).fit, abs=0.03)
    # Beside rich notes, a new clue does not load CLIP.
    assert kit.sources[0].startswith("CLIP")
    assert [encoder.name for encoder in kit.book.sight.encoders] == [kit.setup.encoder]


def test_each_bot_knows_its_own_part_of_a_cards_themes(kit):
    first, second = (
        [kit.tastes("hard", seed).for_voting(theme, ["fox-court"])[0] for seed in range(200)]
        for theme in (t for t in kit.deck["fox-court"].notes.themes[200:202])
    )
    # The two lie in different halves.
    assert np.corrcoef(first, second)[0, 1] < -0.3


def test_the_three_answers_in_a_conference_are_all_common(kit):
    games = (play(kit, Rules("team", 8), ["normal"], seed).record.entries for seed in range(10))
    said = Counter(e.move.strength for game in games for e in game if isinstance(e.move, Confer))
    assert len(said) == 3
    assert min(said.values()) > 0.25 * said.total()


def test_an_exported_deck_plays_the_same(kit, tmp_path):
    export_deck(kit.deck, tmp_path)
    assert DixitKit(Setup(model="notes", deck=tmp_path)).fingerprint == kit.fingerprint


def clues_for(kit, card):
    turns = (kit.turn(Rules(), [card], random.Random(seed)) for seed in range(300))
    return {tell(kit.strategy("balanced"), turn).clue for turn in turns}


def test_a_deck_may_list_clues_of_its_own(tmp_path):
    deck = load_deck()
    export_deck(deck, tmp_path)
    listed = {"fox-court": "Aunt Zelda's jury;THE THAW!"}
    rows = [(c.id, c.notes.description, listed.get(c.id, "")) for c in deck]
    write_spreadsheet(tmp_path / "cards.csv", ("card", "description", "clues"), rows)
    own = DixitKit(Setup(model="notes", deck=tmp_path))
    assert clues_for(own, "fox-court") == {"Aunt Zelda's jury", "the thaw"}
    assert len(clues_for(own, "wolf-stairs")) >= 10


def test_a_users_added_clue_is_told_though_no_card_lists_it(tmp_path):
    added = ["a rigged trial", "the jury is hungry", "a courtroom farce", "guilty of being poultry"]
    (tmp_path / "clues.txt").write_text("\n".join(added), "utf-8")
    deck = load_deck()
    export_deck(deck, tmp_path / "deck")
    rows = [(c.id, c.notes.description, ";".join(c.notes.clues)) for c in deck]
    write_spreadsheet(tmp_path / "deck" / "cards.csv", ("card", "description", "clues"), rows)
    own = DixitKit(Setup(model="notes", deck=tmp_path / "deck", clues_file=tmp_path / "clues.txt"))
    unlisted = clues_for(own, "fox-court") - set(own.deck["fox-court"].notes.clues)
    assert set() < unlisted <= set(added)


def test_balanced_aims_between_its_foils(kit):
    def aim(name):
        tellings = told(kit, name, 100)
        return np.mean([t.share([clue])[0, t.hand.index(card)] for (card, clue, *_), t in tellings])

    assert aim("literal") > 0.65 > aim("balanced") > 0.4 > aim("vague")


def test_bots_mime_and_sing_only_when_allowed(kit):
    def kinds(rules):
        return {
            kit.book.bank[kit.book.row[t.clue]].kind for t, _ in told(kit, "balanced", 2000, rules)
        }

    assert kinds(Rules(mime_and_song=True)) - {"sound"} == {"words", "mime", "song"}
    assert kinds(Rules()) - {"sound"} == {"words"}


def test_a_persons_clue_is_not_echoed(kit):
    rng = random.Random(0)

    def literal(*heard):
        return tell(kit.strategy("literal"), kit.turn(Rules(), ["fox-court"], rng, heard)).clue

    first = literal()
    assert first not in (literal(first.upper() + "!"), literal(first + " again"))


def test_clues_from_recent_games_are_avoided(kit):
    def clues(heard):
        match = play(kit.for_one_game(heard), Rules(), ["balanced"], 1)
        return {reveal.clue for reveal in match.view(0).history}

    before = clues(())
    assert not before & clues(sorted(before))


def test_thinking_shows_clues_for_the_told_card_only(kit):
    entry = play(kit, Rules(), ["balanced"], 0, explain=True).record.entries[0]
    shortlist = kit._shortlists(Rules()).shortlist(AIM).rows[kit.book.column[entry.move.card]]
    assert entry.note["passed"]
    assert all(kit.book.row[other["clue"]] in shortlist for other in entry.note["passed"])


def test_a_clue_told_once_is_recalled_at_once(kit):
    knowing, told = kit.for_one_game(), Impression("Aunt Zelda's visit", "wolf-stairs", "told")
    knowing.recall(SimpleNamespace(impressions=lambda deck: [told], findings=lambda deck: []))
    assert ballots(kit, "aunt zelda's visit")["wolf-stairs"] < 60
    assert ballots(knowing, "aunt zelda's visit")["wolf-stairs"] == 100
    assert ballots(knowing, "a melting snowman") == ballots(kit, "a melting snowman")


def test_the_coach_rates_a_plain_clue_above_a_stray_one(kit):
    seat = view(kit, Rules(), hand=TABLE)
    plain, stray = (kit.coach(seat, TABLE[0], clue) for clue in ("a melting snowman", "tax return"))
    assert plain.share > stray.share + 0.25
    assert plain.verdict == "Perhaps too plain."
    assert kit.cuts_short("snow " * 300)


@pytest.mark.parametrize("players", [3, 4, 12])
@pytest.mark.parametrize("clue", ["asdfgh", "hmm", "xkcdvb"])
def test_the_coach_calls_nonsense_no_better_than_a_guess(kit, players, clue):
    for card in kit.cards:
        seat = view(kit, Rules("odyssey", players), hand=(card,))
        assert "no better than a guess" in kit.coach(seat, card, clue).verdict


def test_the_coachs_band_follows_the_table():
    def verdict(share, players):
        return advise(share, 1.0, True, Rules("odyssey", players)).verdict

    assert "no better than a guess, which finds it 33%" in verdict(0.35, 4)
    assert verdict(0.35, 12) == verdict(0.5, 4) == verdict(0.73, 12) == "Nicely balanced."
    assert verdict(0.73, 3) == "Perhaps too plain."


def test_a_tiny_bank_of_ones_own_still_finishes_a_game(tmp_path):
    (tmp_path / "clues.txt").write_text("dawn\nfear\nhome\n", "utf-8")
    own = DixitKit(Setup(model="notes", clues_file=tmp_path / "clues.txt", only_clues_file=True))
    clues = [reveal.clue for reveal in play(own, Rules("dixit", 6), NAMES, 0).view(0).history]
    assert sorted(clues[:3]) == sorted(set(clues)) == ["dawn", "fear", "home"]


def test_a_small_deck_is_refused_before_any_model_loads(bare_deck):
    with pytest.raises(RulesError, match="at least 37 cards"):
        DixitKit(Setup(deck=bare_deck, model="no such model"), rules=Rules("dixit", 6))


@pytest.mark.parametrize("answer", [None, ("not held", "clue"), ("fox-court", 3), Tell("x")])
def test_a_strategy_must_return_a_held_card_and_a_clue(kit, answer):
    with pytest.raises(HalfsaidError):
        tell(lambda _: answer, kit.turn(Rules(), TABLE, random.Random(0)))


def test_the_built_in_strategies_use_only_the_public_turn():
    assert "turn._" not in inspect.getsource(strategies)


def test_a_strategy_may_say_what_it_passed_over(kit):
    turn = kit.turn(Rules(), TABLE, random.Random(0))
    assert tell(lambda _: (TABLE[0], "ice", ["sun", "ice", "sun"]), turn).passed == ["sun"]
    assert turn.fit(["snowman"], ["fox-court", "accordion-bridge"]).shape == (1, 2)


def test_a_strategy_may_reorder_its_hand(kit):
    def backwards(turn):
        turn.hand.reverse()
        return turn.hand[turn.fit(["a snowman"]).argmax()], "a snowman"

    turn = kit.turn(Rules(), TABLE, random.Random(0))
    assert tell(backwards, turn).card == "snowman-holiday"
    assert turn.hand == list(TABLE)
