"""How well a clue fits a card."""
