import random
from pathlib import Path

import pytest

from halfsaid.cards.decks import Card, Deck
from halfsaid.cards.round_rows import COLUMNS, rows_of_record
from halfsaid.cards.rounds import read_peoples_rounds, read_rounds, read_told_rounds
from halfsaid.engine import Match, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import write_spreadsheet

DECK = Deck("test", None, tuple(Card(str(n), Path(str(n)), str(n)) for n in range(84)))


def played(game, players, humans=(), /, **about):
    match, rng = Match(Rules(game, players, humans=humans), DECK.ids, 1), random.Random(0)
    match.record.about = about
    while match.due():
        actor = match.due()[0]
        match.apply(actor, match.view(actor).random_move(rng, lambda: f'=a, "{rng.random()}"'))
    return match


def written(tmp_path, *matches):
    rows = [row for match in matches for row in rows_of_record(match.record)]
    write_spreadsheet(tmp_path / "rounds.csv", COLUMNS, rows)
    return tmp_path / "rounds.csv"


def numbers(cell):
    return [int(item) for item in cell.split(";")]


@pytest.mark.parametrize("humans", [(), (0,), (0, 2)])
@pytest.mark.parametrize("table", [("dixit", 3), ("odyssey", 8), ("party", 6), ("team", 8)])
def test_only_peoples_votes_are_read_back_and_the_bots_are_kept_apart(tmp_path, table, humans):
    match = played(*table, humans)
    reveals, rows = match.view(0).history, rows_of_record(match.record)
    told = read_told_rounds(written(tmp_path, match), DECK)
    for reveal, row, (read, by_bot, strategy) in zip(reveals, rows, told, strict=True):
        assert read[:3] == (reveal.clue, reveal.table, reveal.card)
        people = [sum(card in reveal.votes[seat] for seat in humans) for card in reveal.table]
        everyone = [sum(card in cards for cards in reveal.votes) for card in reveal.table]
        assert read.votes == (tuple(people) if any(people) else None)
        assert [a + b for a, b in zip(people, numbers(row.bot_votes), strict=True)] == everyone
        assert by_bot == (reveal.storyteller not in humans) == (strategy != "people")
        assert bool(row.red) == (table[0] == "party") == (not row.target)
        if not humans:
            assert (row.votes, row.voters) == (row.bot_votes, "bots")
            assert row.voter_count == {"dixit": 2, "odyssey": 7, "party": 6, "team": 3}[table[0]]
    totals = map(sum, zip(*(numbers(row.points) for row in rows), strict=True))
    assert tuple(totals) == match.outcome().scores


def test_a_bot_is_named_by_its_strategy_and_is_never_people(tmp_path):
    solo = played("dixit", 3, (0,), names=["You", "Owl", "Fox"], bots=["easy", "hard"])
    rows = rows_of_record(solo.record, "evening")
    assert {(r.storyteller, r.strategy, r.game) for r in rows} == {
        (0, "", "evening"),
        (1, "easy", "evening"),
        (2, "hard", "evening"),
    }
    path = written(tmp_path, played("dixit", 3, names=["people", "vague", "vague"], game=7))
    assert {each.strategy for each in read_told_rounds(path, DECK)} == {"bot", "vague"}


def test_learning_leaves_out_party_and_bots_clues_and_says_so(tmp_path):
    class Notices(list):
        notice = list.append

    dixit, party = played("dixit", 4, (0,)), played("party", 6, (0,))
    rounds = read_peoples_rounds(written(tmp_path, dixit, party), DECK, notices := Notices())
    own = [reveal.clue for reveal in dixit.view(0).history if reveal.storyteller == 0]
    assert [each.clue for each in rounds] == own
    assert "6 of the rounds are of Party" in notices[0] and "'teller' says bot" in notices[-1]
    with pytest.raises(HalfsaidError, match="only rounds of Party"):
        read_rounds(written(tmp_path, party), DECK, need_targets=True)


def test_dibs_has_no_rounds():
    with pytest.raises(HalfsaidError, match="Ultimate Dibs has no rounds"):
        rows_of_record(Match(Rules("dibs", 4), DECK.ids, 0).record)
