"""Models that turn pictures, text and speech into vectors or words."""
