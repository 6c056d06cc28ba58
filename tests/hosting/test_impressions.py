import dataclasses
import shutil

import pytest
from PIL import Image

from halfsaid.cards.decks import Deck, load_deck
from halfsaid.engine import Rules, Tell
from halfsaid.hosting import Session, impressions
from halfsaid.hosting.database import saves_file

pytestmark = pytest.mark.usefixtures("home")

RULES = Rules(first=0, rounds=2)


def test_clues_decoys_and_votes_are_kept_once_even_after_a_resume(kits, play):
    kit = kits["dixit"]
    session = Session.start(RULES, kit, seed=1)
    play(session, until=lambda snapshot: snapshot.view.phase == "vote")
    assert [impression.how for impression in impressions.of_deck(kit.deck)] == ["told"]
    session = Session.resume(session.id)
    session.seat_bots(kit)
    first, second = play(session).view.history
    assert [(i.clue, i.card, i.how) for i in impressions.of_deck(kit.deck)] == [
        (first.clue, first.card, "told"),
        (second.clue, second.table[second.owners.index(0)], "gave"),
        (second.clue, second.votes[0][0], "voted"),
    ]


def test_an_edited_picture_keeps_the_impressions_of_its_original(kits, play, tmp_path):
    deck = kits["dixit"].deck
    play(Session.start(RULES, kits["dixit"], seed=1))
    told = impressions.of_deck(deck)[0]
    shutil.copy(deck[told.card].path, tmp_path / "photo.webp")
    Image.new("RGB", (40, 60)).save(tmp_path / "photo-edited.jpg")
    edited = load_deck(tmp_path)
    assert impressions.of_deck(edited)[0] == told._replace(card="photo-edited")
    impressions.wipe(edited)
    assert told not in impressions.of_deck(deck)


def test_a_renamed_card_keeps_its_impressions_and_another_deck_has_none(kits, play):
    deck = kits["dixit"].deck
    play(Session.start(RULES, kits["dixit"], seed=1))
    told = impressions.of_deck(deck)[0]
    renamed = Deck("moved", None, (dataclasses.replace(deck[told.card], id="new name"),))
    other = Deck("other", None, (dataclasses.replace(deck[told.card], digest="0" * 64),))
    assert impressions.of_deck(renamed)[0].card == "new name"
    assert impressions.of_deck(other) == []
    impressions.wipe(other)
    assert impressions.count() == 3
    impressions.wipe(renamed)
    assert told not in impressions.of_deck(deck)


def test_nothing_is_learned_while_it_is_off(kits, play):
    impressions.switch(False)
    play(Session.start(RULES, kits["dixit"], seed=1))
    impressions.switch(True)
    assert impressions.is_on()
    assert impressions.count() == 0


def test_a_private_clue_is_recalled_until_it_is_switched_off_or_wiped(kits):
    def finders():
        session = Session.start(Rules(players=6, first=0), kits["dixit"], bots=["hard"], seed=2)
        card = session.snapshot().view.hand[0]
        session.move(Tell("aunt Zelda's Tuesday", card), 0)
        session.answer()
        snapshot = session.snapshot()
        at = snapshot.view.history[0].table.index(card)
        return sum(thought.note["chances"][at] for thought in snapshot.thoughts) / 5

    strangers = finders()
    assert finders() > max(0.6, strangers + 0.2)
    impressions.switch(False)
    assert finders() == pytest.approx(strangers)
    impressions.switch(True)
    impressions.wipe()
    assert finders() == pytest.approx(strangers)


def test_a_wipe_leaves_no_trace_in_the_file(kits, play):
    play(Session.start(RULES, kits["dixit"], seed=1))
    digest = kits["dixit"].deck[impressions.of_deck(kits["dixit"].deck)[0].card].digest.encode()
    assert digest in saves_file().read_bytes()
    impressions.wipe()
    assert digest not in saves_file().read_bytes()
