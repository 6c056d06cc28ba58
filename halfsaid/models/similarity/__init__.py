"""How alike two clues, or two pictures, are."""
