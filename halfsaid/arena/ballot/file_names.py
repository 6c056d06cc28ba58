"""The files in a lab's folder that ballots read or add."""

CLUES = "clues.csv"
KEY = "ballot-key.json"
VOTES = "ballot-votes.csv"
