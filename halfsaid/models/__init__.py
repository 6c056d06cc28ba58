"""The models that turn pictures and words into numbers, for the bots and the Dibs referee."""
