"""A *memory*: what people have said for each card, learned from the rounds that they played."""
