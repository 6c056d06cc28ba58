"""People as judges of a lab's clues: ballots go out, and votes come back."""
