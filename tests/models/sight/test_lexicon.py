import random
from dataclasses import replace

import numpy as np
import pytest

import halfsaid
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import clue_key
from halfsaid.cards.decks import load_deck
from halfsaid.cards.lexicon import load_lexicon
from halfsaid.engine import Match, Rules
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.base import Encoder
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER
from halfsaid.models.sight.sight import Sight


@pytest.fixture(scope="module")
def pictures_alone(default_clip):
    return DixitKit(Setup(no_notes=True))


def test_the_lexicon_has_thousands_of_motifs_with_clues_that_can_be_told():
    lexicon = load_lexicon()
    assert len({motif.name for motif in lexicon}) == len(lexicon) > 2000
    assert all(len(set(map(clue_key, m.clues))) == len(m.clues) >= 10 for m in lexicon)
    for clue in {clue for motif in lexicon for clue in motif.clues}:
        check_text(clue, "clue")


def test_without_notes_the_bots_name_what_they_see(pictures_alone, default_clip):
    kit = pictures_alone
    assert kit.sources == (f"CLIP ({default_clip})", f"lexicon ({DEFAULT_ENCODER})", "no notes")
    assert not any(card.notes or card.second_notes for card in kit.deck)
    seen = dict(zip(kit.cards, kit.book.sight.sightings, strict=True))
    for card, thing in [("snowman-holiday", "snowman"), ("zebra-washday", "zebra")]:
        assert thing in seen[card][0]
    # Neither clue names anything in its picture.
    best = kit.fit(["Olaf", "vanity"]).argmax(axis=1)
    assert [kit.cards[at] for at in best] == ["snowman-holiday", "peacock-watch"]


def test_storytellers_tell_from_the_lexicon_and_say_what_they_saw(pictures_alone):
    kit, rules = pictures_alone, Rules("dixit", 4)
    turn = kit.turn(rules, ["snowman-holiday"], random.Random(0))
    assert "Olaf" in turn.themes("snowman-holiday")
    match = Match(rules, kit.cards, seed=1)
    (seat,) = match.due()
    told = kit.bot("normal", rules, 1, explain=True).act(match.view(seat))
    assert told.note["saw"] == list(kit.book.sight.sightings[kit.cards.index(told.move.card)])


def test_a_new_deck_needs_no_text_read(default_clip, tmp_path, monkeypatch):
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path))
    monkeypatch.setattr(Encoder, "load", lambda model: pytest.fail(f"{model.name} was loaded"))
    book = DixitKit(Setup(no_notes=True)).book
    rows = [book.find(clue) for clue in book.suggested[0]]
    assert book.fit[rows].mean(axis=0).argmax() == 0


def test_a_struck_motif_is_not_seen_and_a_taught_word_finds_its_card(default_clip):
    deck = load_deck().without_notes()
    at = deck.ids.index("snowman-holiday")
    first = Sight(deck).sightings[at][0]
    cards = list(deck.cards)
    cards[at] = replace(cards[at], struck=frozenset([first]), own_words=("Rome 2019", "Grandma"))
    sight = Sight(replace(deck, cards=tuple(cards)))
    assert first not in sight.sightings[at]
    fit = sight.see(["Rome 2019", "grandma"]).fit
    assert fit[0].argmax() == at
    # Three cards do show a grandmother.
    assert (fit[1] > fit[1, at]).sum() <= 3


def test_the_vectors_are_clips_own(default_clip):
    loaded = halfsaid.load(notes=False)
    cards, clues = ["zebra-washday", "fox-court"], ["a zebra", "foxes in a courtroom"]
    pictures, texts = loaded.picture_vectors(cards), loaded.clue_vectors(clues)
    assert np.linalg.norm([*pictures, *texts], axis=1) == pytest.approx(1, abs=1e-6)
    assert texts == pytest.approx(Clip(default_clip).embed(clues), abs=1e-3)
    assert (texts @ pictures.T).argmax(axis=1).tolist() == [0, 1]
    assert loaded.picture_vectors().shape == (84, 768)
    assert loaded.clue_vectors([]).shape == (0, 768)


def test_a_turn_has_the_vectors_of_its_hand(pictures_alone):
    turn = pictures_alone.turn(Rules(), ["fox-court", "zebra-washday"], random.Random(0))
    assert (turn.clue_vectors(["a zebra"]) @ turn.picture_vectors().T).argmax() == 1


def test_there_are_no_vectors_without_clip():
    loaded = halfsaid.load(model="notes", encoder="spelling")
    with pytest.raises(HalfsaidError, match="no CLIP vectors"):
        loaded.picture_vectors()


def test_no_notes_and_no_clip_is_refused():
    with pytest.raises(HalfsaidError, match="which --no-notes leaves out"):
        halfsaid.load(model="notes", notes=False, encoder="spelling")
