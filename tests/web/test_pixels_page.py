"""A folder of pictures with no notes, played against the real default model."""

from dataclasses import replace

from playwright.sync_api import expect

from halfsaid.cards.decks import load_deck
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER
from tests.web.player import dixit_move, press, to_the_end


def test_an_uploaded_deck_without_notes_is_played_to_the_end(
    page, client, server, default_clip, monkeypatch
):
    monkeypatch.setattr(server, "_setup", replace(server._setup, model=None, encoder=None))
    page.goto("/#/new/dixit")
    page.locator("input[type=file]").set_input_files(
        [
            {"name": f"{at}.webp", "mimeType": "", "buffer": card.path.read_bytes()}
            for at, card in enumerate(load_deck().cards[:32])
        ]
    )
    expect(page.get_by_role("radio", name="32 cards · pictures only")).to_be_checked()
    press(page, "Start the game")
    assert {"give", "vote", "reveal"} <= set(to_the_end(page, dixit_move))
    game = client.get("/api/games/" + page.url.partition("/game/")[2]).json()
    assert game["sources"] == [f"CLIP ({default_clip})", f"lexicon ({DEFAULT_ENCODER})"]
