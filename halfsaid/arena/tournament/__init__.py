"""Whole games between bots: scheduled, played, stored and rated."""
