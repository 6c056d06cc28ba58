"""The one loop that moves the bots, alone or with guests: its pause, timer and troubles."""

import threading

import pytest

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.engine import Match
from halfsaid.errors import Cancelled
from halfsaid.hosting import SaveError, Session, saves
from halfsaid.web.tables import all_tables, bot_turns
from tests.web.friends.evening import until
from tests.web.guests.playing import refused


def alone(evening, **rules):
    host = evening.person(evening.url, None)
    host.game = host.post("/api/games", rules=rules).json()["id"]
    return host


def test_a_solo_game_goes_on_while_a_page_follows_it(evening):
    host = alone(evening, first=1)
    assert [host.look()["state"], host.post("answer", moves=1).json()["state"]] == [0, 1]
    assert host.look()["state"] == 1
    host.listen()
    until(lambda: not host.heard["bots_due"])
    host.play().raise_for_status()
    until(lambda: host.heard["view"]["phase"] == "vote" and not host.heard["bots_due"])
    assert host.heard == host.look() and host.heard["friends"] is None


def test_each_page_is_told_in_its_own_language(evening, languages):
    languages.add("nl", 'table.waiting.few = "Wachten op {who}"')
    host, guest = evening.table(1, first=0)
    guest.headers["Accept-Language"] = "nl"
    guest.listen()
    host.listen()
    host.post("seats/0", name="Mum").raise_for_status()
    until(lambda: guest.heard["friends"]["waiting"] == "Wachten op Mum")
    assert host.heard["friends"]["waiting"] == "Waiting for you"


def test_a_table_with_work_in_hand_is_not_let_go(evening, monkeypatch):
    monkeypatch.setattr(all_tables, "_MOST_UNUSED", 1)
    tables, busy, resting = evening.server.tables, alone(evening).game, alone(evening).game
    begun, done = threading.Event(), threading.Event()
    worker = threading.Thread(target=tables.call, args=(busy, lambda _: begun.set() or done.wait()))
    worker.start()
    try:
        begun.wait()
        live = tables.get(busy)
        for _ in range(3):
            alone(evening)
        assert (tables.get(busy), tables.get(resting)) == (live, None)
    finally:
        done.set()
        worker.join()


def test_the_host_pauses_the_people_the_bots_and_the_clock(evening):
    host, guest = evening.table(1, first=1)
    host.post("settings", timer=60, is_paused=True).raise_for_status()
    left = guest.look()["friends"]["seconds_left"]
    assert "paused" in refused(guest.play())[1]
    host.post("seats/1", has_stand_in=True).raise_for_status()
    assert "paused" in refused(guest.post("answer"))[1]
    assert (left, host.look()["state"]) == (60, 0)
    host.post("settings", is_paused=False).raise_for_status()
    assert host.settled()["view"]["clue"]


def test_the_timer_plays_what_was_picked_and_then_waits_for_someone(evening, let_pass):
    host, guest = evening.table(1, first=1)
    move = {"type": "tell", "clue": "half a thought", "card": guest.look()["view"]["hand"][3]}
    guest.post("draft", state=0, move=move).raise_for_status()
    guest.post("draft", state=5, move=move | {"clue": "not asked yet"}).raise_for_status()
    host.post("settings", timer=60).raise_for_status()
    let_pass(host, 60)
    now = until(lambda: (now := guest.look())["state"] and now)
    assert (now["last_move"], now["friends"]["late_move"]) == (
        [0, move | {"kind": "words"}],
        "draft",
    )

    # The host is late with a decoy and a vote. Then the guest is late, and no one is left.
    for _ in range(3):
        assert not host.settled()["friends"]["is_deserted"]
        let_pass(host, 75)
    now = host.settled()
    assert now["friends"]["is_deserted"]
    assert (len(now["view"]["history"]), now["friends"]["seconds_left"]) == (1, None)
    assert [1, 1, "tell"] not in saves.read(host.game).about["stand_ins"]
    guest.post("draft", state=now["state"], move=None).raise_for_status()
    assert not host.look()["friends"]["is_deserted"]


def test_a_stand_ins_moves_are_not_put_down_to_the_timer(evening, let_pass):
    host, guest = evening.table(1, first=1)
    host.post("settings", timer=60).raise_for_status()
    let_pass(host, 60)
    until(lambda: guest.look()["friends"]["late_move"] == "bot")
    host.post("seats/1", has_stand_in=True).raise_for_status()
    assert guest.look()["friends"]["late_move"] is None


@pytest.mark.model
def test_no_call_passes_by_itself_for_someone_who_has_gone(evening, monkeypatch):
    monkeypatch.setattr(DibsKit, "is_plainly_true", lambda kit, view: True)
    host, guest = evening.table(1, game="dibs", players=2, first=1)
    guest.post("move", state=0, move={"type": "name", "thing": "teapot"}).raise_for_status()
    guest.post("move", state=1, move={"type": "call", "space": 0}).raise_for_status()
    assert host.look()["guide"]["passes_in"]
    evening.server.tables.call(host.game, lambda live: live.clock.note_late({0: {}}, played=()))
    assert host.look()["guide"]["passes_in"] is None


@pytest.mark.parametrize("cure", ["retry", "answer", "taking the seat back"])
def test_trouble_is_shown_until_it_is_over(evening, monkeypatch, cure):
    def fail(*given):
        raise SaveError("The disk is full.")

    host, guest = evening.table(1, first=1)
    guest.listen()
    monkeypatch.setattr(bot_turns, "_RETRY_SECONDS", 0.05 if cure == "retry" else 600)
    with monkeypatch.context() as broken:
        broken.setattr(Session, "answer", fail)
        host.post("seats/1", has_stand_in=True).raise_for_status()
        assert "host’s computer" in until(lambda: guest.heard["friends"]["trouble"])
        assert host.look()["trouble"] == "The disk is full."
    if cure == "answer":
        host.post("answer").raise_for_status()
    elif cure != "retry":
        guest.post("seats/1", has_stand_in=False).raise_for_status()
    until(lambda: guest.heard["friends"]["trouble"] is None)


def test_loading_that_was_cancelled_waits_to_be_asked_for(evening, monkeypatch):
    host, loads = alone(evening, first=1), []

    def cancel(*given):
        loads.append(given)
        raise Cancelled("Cancelled.")

    host.game = saves.insert(Match.replay(saves.read(host.game)))
    monkeypatch.setattr(bot_turns, "_RETRY_SECONDS", 0.01)
    with monkeypatch.context() as cancelling:
        cancelling.setattr(evening.server._kits, "get", cancel)
        host.listen()
        until(lambda: host.heard["trouble"])
        until(lambda: evening.server.tables.get(host.game).owner.is_idle)
    assert len(loads) == 1
    assert host.post("answer").json()["trouble"] is None
