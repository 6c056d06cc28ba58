"""Bots for Dixit, Odyssey, Party and Team."""
