"""Bots for Ultimate Dibs, in which teams name a thing and claim the categories that it fits."""
