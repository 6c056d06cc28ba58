"""A save from before setups were stored as named."""

import json
import sqlite3

import pytest

from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.hosting import Session
from halfsaid.hosting.older_setups import as_named
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER
from halfsaid.models.runtime import cache

BARE = {"model": "notes", "encoder": "spelling"}


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path))


@pytest.mark.parametrize(
    ("stored", "failed", "mended"),
    [
        (BARE | {"deck": "own"}, None, (None, None)),
        (BARE | {"deck": ["built-in", "own"]}, None, (None, None)),
        (BARE | {"clues_file": "clues.txt"}, None, (None, None)),
        (BARE, DEFAULT_CLIP, ("notes", "spelling")),
        ({"model": "notes", "encoder": DEFAULT_ENCODER}, DEFAULT_CLIP, ("notes", DEFAULT_ENCODER)),
        ({"deck": "own", "model": "notes", "encoder": "a/b"}, None, ("notes", "a/b")),
        ({"deck": "own", "model": "notes", "encoder": "a/b"}, DEFAULT_CLIP, (None, "a/b")),
        ({"deck": "own", "model": "a/b", "encoder": "spelling"}, DEFAULT_CLIP, ("a/b", "spelling")),
        ({"deck": "own", "model": "a/b", "encoder": "spelling"}, DEFAULT_ENCODER, ("a/b", None)),
    ],
)
def test_only_what_the_user_cannot_have_named_is_mended(empty_cache, stored, failed, mended):
    cache.keep({cache.key_of("refusal", failed, None, None): b'[1, "HTTP 503"]'})
    setup = as_named(Setup(**stored))
    assert (setup.model, setup.encoder) == mended


def test_a_new_save_keeps_to_no_models_and_an_older_one_like_it_does_not(home, kits):
    game = Session.start(Rules(), kits["dixit"]).id

    def chosen_after(change, *values):
        with sqlite3.connect(home / "data" / "saves.sqlite") as saves:
            saves.execute(f"UPDATE games SET record = {change}", values)
        chosen = Session.resume(game).chosen
        return chosen.model, chosen.encoder

    named = json.dumps(Setup(deck="own", **BARE).to_json())
    assert chosen_after("json_set(record, '$.about.setup', json(?))", named) == (*BARE.values(),)
    assert chosen_after("json_remove(record, '$.about.setup_is_as_named')") == (None, None)
