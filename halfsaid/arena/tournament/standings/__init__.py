"""Win rates, scores and ratings, from the stored games."""
