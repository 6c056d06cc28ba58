"""Language and vision models that make every move of a picture game."""
