"""The Dibs referee: the chance that any thing fits any category."""
