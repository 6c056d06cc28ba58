"""What a deck's owner teaches the bots on the page, kept apart from the deck's own files."""
