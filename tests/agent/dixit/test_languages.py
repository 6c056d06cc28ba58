import shutil

import pytest

from halfsaid.agent.dixit.bots_deck import deck_for_bots
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import clue_key, load_bank
from halfsaid.cards.deck_locations import built_in_decks
from halfsaid.cards.decks import load_deck
from halfsaid.cards.lexicon import load_lexicon
from halfsaid.engine import Match, Rules
from halfsaid.files.spreadsheets import write_spreadsheet
from halfsaid.languages import folder, shipped
from halfsaid.models.encoders.sentences import ENCODERS
from halfsaid.models.runtime import hub

OTHERS = shipped("clues")[1:]
NO_MODELS = {"model": "notes", "encoder": "spelling"}


def clues_told(kit, games=3):
    rules, told = Rules("dixit", 5), set()
    for seed in range(games):
        match = Match(rules, kit.cards, seed)
        match.play({seat: kit.bot("normal", rules, 5 * seed + seat) for seat in range(5)})
        told |= {reveal.clue for reveal in match.view(0).history}
    return told


def own_words(deck, language):
    noted = {text for card in deck for text in (*card.notes.themes, *card.notes.clues)}
    return set(map(clue_key, noted | {clue.text for clue in load_bank(language=language)}))


def copy_with_notes(tmp_path, language):
    """A user's deck, with our pictures and their notes in one language."""
    cards = deck_for_bots(Setup(language=language)).cards[:36]
    for card in cards:
        shutil.copy(card.path, tmp_path)
    rows = [(c.id, c.notes.description, ";".join(c.notes.themes[:40])) for c in cards]
    write_spreadsheet(tmp_path / "cards.csv", ("card", "description", "themes"), rows)
    return tmp_path


def test_dutch_and_german_are_shipped():
    assert {"nl", "de"} <= set(OTHERS)


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("name", built_in_decks())
def test_each_of_our_cards_has_native_notes(name, language):
    english = load_deck(name)
    for card in deck_for_bots(Setup(deck=name, language=language)):
        assert len(set(map(clue_key, card.notes.themes))) >= 120
        assert card.notes.description not in ("", english[card.id].notes.description)
        assert card.foreign_themes[0] == english[card.id].notes.themes[0]


@pytest.mark.parametrize("language", OTHERS)
def test_every_motif_has_a_native_name(language):
    lines = (folder(language) / "lexicon.txt").read_text("utf-8").splitlines()
    names = dict(line.split("|") for line in lines)
    assert list(names) == [motif.name for motif in load_lexicon()]
    assert all(names.values())


@pytest.mark.parametrize("language", OTHERS)
def test_with_no_model_the_bots_tell_natively_from_shipped_scores(language):
    kit = DixitKit(Setup(language=language, **NO_MODELS))
    assert ENCODERS["multilingual"] in kit.sources[-1]
    told = clues_told(kit)
    assert len(told) > 30
    assert set(map(clue_key, told)) <= own_words(kit.deck, language)


@pytest.mark.parametrize(
    ("language", "clue"), [("nl", "smeltende sneeuwpop"), ("de", "schmelzender Schneemann")]
)
def test_a_native_clue_is_read_by_its_spelling(language, clue):
    kit = DixitKit(Setup(language=language, **NO_MODELS))
    assert kit.cards[kit.fit([clue]).argmax()] == "snowman-holiday"


@pytest.mark.model
def test_a_dutch_game_fetches_only_the_multilingual_encoder(monkeypatch):
    fetched, fetch = set(), hub.fetch
    monkeypatch.setattr(
        hub, "fetch", lambda repo, *a, **k: fetched.add(repo) or fetch(repo, *a, **k)
    )
    kit = DixitKit(Setup(language="nl"))
    assert kit.cards[kit.fit(["een cactus die met een ballon danst"]).argmax()] == "cactus-waltz"
    assert fetched == {ENCODERS["multilingual"]}


@pytest.mark.parametrize(("noted_in", "played_in"), [("en", "nl"), ("nl", "en"), ("de", "nl")])
def test_notes_in_another_language_are_understood_and_not_told(tmp_path, noted_in, played_in):
    place = copy_with_notes(tmp_path, noted_in)
    deck = deck_for_bots(Setup(deck=place, language=played_in))
    assert not deck.is_all_english
    assert all(card.foreign_themes and not card.notes.themes for card in deck)
    same = deck_for_bots(Setup(deck=place, language=noted_in))
    assert all(card.notes.themes and not card.foreign_themes for card in same)


@pytest.mark.model
def test_english_notes_serve_a_german_game(tmp_path):
    kit = DixitKit(Setup(deck=copy_with_notes(tmp_path, "en"), language="de", model="notes"))
    assert kit.cards[kit.fit(["Ein Drache heizt das Haus"]).argmax()] == "chimney-dragon"
    assert clues_told(kit, 1) <= {clue.text for clue in load_bank(language="de")}


def test_a_deck_without_notes_plays_in_dutch(default_clip):
    kit = DixitKit(Setup(language="nl", no_notes=True))
    assert kit.cards[kit.fit(["sneeuwpop op vakantie"]).argmax()] == "snowman-holiday"
    assert clues_told(kit, 1) <= {clue.text for clue in load_bank(language="nl")}


def test_in_a_language_that_we_lack_the_bots_tell_in_english():
    kit = DixitKit(Setup(language="fr", **NO_MODELS))
    assert not kit.deck.is_all_english
    assert set(map(clue_key, clues_told(kit, 1))) <= own_words(load_deck(), "en")
