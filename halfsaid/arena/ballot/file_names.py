"""The files that `halfsaid ballot` reads or adds in a folder that `halfsaid lab` wrote."""

CLUES = "clues.csv"
# The key records what each ballot, a page on which one person votes, asked.
KEY = "ballot-key.json"
VOTES = "ballot-votes.csv"
