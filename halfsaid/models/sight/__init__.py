"""The bots' *sight*: how well a clue fits a card, by its picture, its notes and past rounds."""
