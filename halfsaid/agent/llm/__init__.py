"""A user's language or vision model, at an OpenAI-compatible endpoint."""
