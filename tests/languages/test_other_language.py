"""A player is never blamed for a language that the bots are not playing in."""

import random

import pytest

from halfsaid.agent.dixit.generative import Generative
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.recognising import language_of, other_language
from halfsaid.engine import Give, Match, Rules, Tell, Vote
from halfsaid.hosting import Session, saved_games
from halfsaid.hosting.position import Position
from halfsaid.presenter.catalogue import reading_in
from tests.agent.conftest import server  # noqa: F401
from tests.agent.endpoints import said
from tests.languages.test_game_language import begin

DUTCH = "een lange weg naar huis"
FIRST = ("--first", 0)


@pytest.mark.parametrize(
    ("text", "game", "other"),
    [
        (DUTCH, "en", "nl"),
        (DUTCH, "de", "nl"),
        ("Der frühe Vogel fängt den Wurm", "en", "de"),
        ("der fruhe vogel fangt den wurm", "nl", "de"),
        ("the early bird catches the worm", "nl", "en"),
        ("Fisch", "en", "de"),
        ("umbrella", "de", "en"),
        ("fish", "de", "en"),
        ("dog", "de", "en"),
        ("butterfly", "nl", "en"),
        ("hond", "en", "nl"),
        ("hoop", "en", None),
        ("pond", "nl", None),
        ("badeend", "en", "nl"),
        (DUTCH, "nl", None),
        (DUTCH, "fr", None),
        ("The Lion King", "nl", None),
        ("the lion king", "de", None),
        ("Schadenfreude", "en", None),
        ("Pinocchio", "nl", None),
        ("hand", "de", None),
        ("wind", "nl", None),
        ("my Fisch is asleep", "en", None),
        ("c'est la vie", "en", None),
        ("🐟 42", "en", None),
    ],
)
def test_only_what_is_plainly_in_another_language_is_said_to_be(text, game, other):
    assert other_language(text, game) == other


def test_the_language_of_notes():
    notes = {
        "en": "a giant plays music; the village dances on a bridge; hope; a long way home",
        "nl": f"een reus maakt muziek; het dorp danst op een brug; hoop; {DUTCH}",
        "de": "ein Riese macht Musik; das Dorf tanzt auf einer Brücke; der Weg nach Hause",
        None: "un géant joue de la musique; le village danse sur un pont; espoir; un long chemin",
    }
    assert list(map(language_of, notes.values())) == list(notes)


@pytest.mark.parametrize(
    ("clue", "language", "verdict", "why"),
    [
        (DUTCH, "en", "The bots may not have understood Dutch.", "clue was in Dutch"),
        (DUTCH, "nl", "Too obscure!", "clue was too obscure"),
        ("a long way home", "en", "Too obscure!", "clue was too obscure"),
    ],
)
def test_the_reveal_of_a_card_that_no_one_found(clue, language, verdict, why):
    match = Match(Rules(players=4, first=0, humans=(0,)), [f"card {n}" for n in range(84)], seed=1)
    match.record.about["setup"] = Setup(language=language).to_json()
    told = match.view(0).hand[0]
    match.apply(0, Tell(clue, told))
    for seat in (1, 2, 3):
        match.apply(seat, Give(match.view(seat).hand[:1]))
    for seat in (1, 2, 3):
        match.apply(seat, Vote((next(c for c in match.view(seat).votable if c != told),)))
    (shown,) = Position(match, None, False).snapshot("", 0, (), None).scene.rounds
    assert "".join(shown.verdict).endswith(verdict)
    assert shown.gains[0].reasons == [(why, 0)]


def languages_of_the_saves():
    return sorted(Session.resume(each.id).chosen.language for each in saved_games())


@pytest.mark.slow
def test_the_terminal_warns_and_plays_anyway(home):
    run = begin(*FIRST, typed=["1", f"/coach {DUTCH}", DUTCH, "change", DUTCH, "play"])
    assert "But that looks like Dutch" in run.text
    assert run.text.count("the bots may not understand Dutch.") == 2
    (saved,) = saved_games()
    assert Session.resume(saved.id).snapshot().view.history[0].clue == DUTCH


@pytest.mark.slow
def test_the_terminal_switches(home):
    assert begin(*FIRST, "--players", 5, typed=["1", DUTCH, "switch"]).status == 0
    assert languages_of_the_saves() == ["en", "nl"]
    assert {each.players for each in saved_games()} == {5}


@pytest.mark.slow
def test_the_terminal_says_once_that_bots_tell_in_english(home):
    notice = "The bots try to understand French, but give their own clues in English."
    assert (
        begin(*FIRST, "--language", "fr", typed=["1", "la mer", "1", "1"]).text.count(notice) == 1
    )


@pytest.mark.slow
@pytest.mark.parametrize(("language", "is_asked"), [("nl", True), ("en", False)])
def test_language_models_are_asked_for_the_games_language(server, language, is_asked):  # noqa: F811
    named = {"llm_url": server.endpoint.url, "llm_model": server.endpoint.model}
    kit = DixitKit(Setup(model="notes", encoder="spelling", language=language, **named))
    rules, server.answers = Rules(players=4, first=0), [said("Card: 1\nClue: hoop")]
    Generative(server.endpoint, cards=1)(kit.turn(rules, kit.cards[:6], random.Random(0)))
    with reading_in("de"):
        kit.bot("llm", rules, 1).act(Match(rules, kit.cards, 1).view(0))
    prompts = [body["messages"][-1]["content"] for *_, body in server.requests]
    assert ["Write in Dutch" in prompt for prompt in prompts] == [is_asked] * 3
    assert "Karte" not in prompts[-1]
