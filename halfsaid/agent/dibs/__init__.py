"""Bots for Ultimate Dibs."""
