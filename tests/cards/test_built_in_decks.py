import json

import pytest

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import clue_key
from halfsaid.cards.deck_locations import built_in_decks
from halfsaid.cards.decks import load_deck
from halfsaid.languages import shipped

NO_MODELS = {"model": "notes", "encoder": "spelling"}


def test_the_default_is_the_first_deck():
    assert load_deck().ids == load_deck("built-in").ids != load_deck("built-in-2").ids
    assert [load_deck(name).name for name in built_in_decks()] == ["Halfsaid", "Halfdreamt"]


@pytest.mark.parametrize("name", built_in_decks())
def test_each_has_84_cards_with_two_rich_sets_of_themes(name):
    deck = load_deck(name)
    assert len(deck) == 84
    for card in deck:
        assert len(set(map(clue_key, card.notes.themes))) >= 300
        assert len(set(map(clue_key, card.second_notes.themes))) >= 120


def test_shuffled_together_no_card_changes_its_id():
    both = load_deck(list(built_in_decks()))
    assert set(both.ids) == {card for name in built_in_decks() for card in load_deck(name).ids}
    assert len(both) == 168


def test_a_save_names_the_deck_and_not_its_folder():
    setup = Setup(deck=["built-in-2", "built-in"])
    stored = json.loads(json.dumps(setup.to_json()))
    assert stored["deck"] == ["built-in-2", None]
    assert Setup.from_json(stored) == setup


@pytest.mark.parametrize("language", shipped("clues"))
@pytest.mark.parametrize(
    "deck", ["built-in-2", ("built-in", "built-in-2"), ("built-in-2", "built-in")]
)
def test_the_scores_are_shipped_for_either_deck_and_both(deck, language):
    kit = DixitKit(Setup(deck=deck, language=language, **NO_MODELS))
    assert "for the bots' own clues only" in kit.sources[-1]


def test_a_command_takes_the_second_deck(command, write):
    rounds = write("clue,table\na keyhole full of sky,tide-door;keyhole-sky;eye-lake\n")
    code, out, _ = command(
        "guess", rounds, "--deck", "built-in-2", "--model", "notes", "--encoder", "spelling"
    )
    chances = json.loads(out)["chance"]
    assert (code, chances.index(max(chances))) == (0, 1)


def test_either_deck_can_be_exported(command, tmp_path):
    assert command("deck", "export", tmp_path / "out", "--deck", "built-in-2")[0] == 0
    assert (
        load_deck(tmp_path / "out")["tide-door"].notes == load_deck("built-in-2")["tide-door"].notes
    )
    code, _, error = command("deck", "export", tmp_path / "other", "--deck", "holiday")
    assert code == 1
    assert "built-in or built-in-2" in error
