"""Decks and their notes, the built-in deck, the clue bank, the Dibs categories and things."""
