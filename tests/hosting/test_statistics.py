import json

import pytest

from halfsaid.engine import Rules
from halfsaid.hosting import Session, saved_games, statistics
from halfsaid.hosting.database import transaction

pytestmark = pytest.mark.usefixtures("home")


@pytest.mark.parametrize(
    ("game", "scores", "share", "won", "drawn"),
    [
        ("dixit", [9, 9, 9, 9], 1 / 4, 0, 1),
        ("dixit", [9, 9, 9, 2], 1 / 3, 1, 0),
        ("dixit", [2, 9, 9, 9], 0.0, 0, 0),
        ("team", [7] * 6, 1 / 3, 0, 1),
        ("dibs", [4, 4], 1 / 2, 0, 1),
        ("dibs", [4, 4], 1.0, 1, 0),
        ("dibs", [4, 4], 0.0, 0, 0),
    ],
)
def test_a_win_that_everyone_shares_is_a_draw(game, scores, share, won, drawn):
    summary = {"game": game, "players": len(scores), "round": 1, "scores": scores, "won": share}
    with transaction() as database:
        row = json.dumps(summary | {"clues": [], "deeds": {}})
        database.execute("INSERT INTO games VALUES ('a', 0, 0, ?, '')", (row,))
    record = statistics()
    assert (record.games[0].won, record.streak, record.draws[game]) == (won, won, drawn)


def test_party_rounds_count_even_in_a_save_that_did_not_count_them(kits, play):
    session = Session.start(Rules("party", 6), kits["party"], seed=1)
    history = play(session).view.history
    joined = sum(
        reveal.votes.count(reveal.votes[0]) > 1 and reveal.red not in reveal.votes[0]
        for reveal in history
    )
    assert joined
    assert statistics().move_counts == {"voted": 6, "joined": joined}
    counted = saved_games()
    uncount = "UPDATE games SET summary = json_set(summary, '$.deeds', json('{}'))"
    for change in (uncount, "UPDATE games SET record = 'damaged'"):
        with transaction() as database:
            database.execute(change)
        # The second time, the counts can only have come from the mended summary.
        assert saved_games() == counted
    with transaction() as database:
        database.execute(uncount)
    assert statistics().games[0].played == 1
