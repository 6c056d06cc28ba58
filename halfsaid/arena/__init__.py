"""Tournaments, ratings, the clue lab and reports."""
