"""Turns the SVG sources in art/ into the built-in decks."""
