"""Getting models, running them, and keeping what they work out."""
