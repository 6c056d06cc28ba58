"""Limits on the size of the decks and clue files that are read.

The limit on a clue's length is in `engine.text_checks`.
"""

from halfsaid.files.limits import MEGABYTE as MEGABYTE

MOST_PIXELS = 300_000_000
MOST_PICTURE_BYTES = 400 * MEGABYTE
MOST_CARDS = 5_000
# This counts every file in a deck's folder and its subfolders, picture or not.
MOST_DECK_FILES = 20_000

MOST_CLUES = 100_000

MOST_ZIP_ENTRIES = 20_000
# This applies to a zip both packed and unpacked.
MOST_ZIP_BYTES = 2_000 * MEGABYTE
