"""Halfsaid: Dixit and Ultimate Dibs, played against bots."""

__version__ = "0.2.0"
