"""Bots and clue strategies. A view goes in, a move comes out."""
