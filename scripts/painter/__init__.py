"""Turns the SVG sources in art/cards into the built-in deck."""
