"""From a folder or a zip of pictures to a deck, and what is wrong with it."""
