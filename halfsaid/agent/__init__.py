"""The bots and their clue strategies. A bot is given its seat's view, and returns a move."""
