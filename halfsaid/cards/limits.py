"""The most that is read from a user's files. A clue's length is `engine.words.LONGEST_TEXT`."""

MEGABYTE = 1_000_000

MOST_PIXELS = 300_000_000
MOST_PICTURE_BYTES = 400 * MEGABYTE
MOST_CARDS = 5_000
# Pictures or not, in a deck's folder and its subfolders.
MOST_DECK_FILES = 20_000

MOST_ROWS = 200_000
# Empty ones too: a spreadsheet may save its million blank rows.
MOST_LINES = 1_100_000
MOST_COLUMNS = 256
MOST_WORKBOOK_CELLS = 5_000_000
MOST_CLUES = 100_000
# Of a table or a clue file; a workbook's size is counted unpacked.
MOST_TEXT_BYTES = 50 * MEGABYTE

MOST_ZIP_ENTRIES = 20_000
# Both packed and unpacked.
MOST_ZIP_BYTES = 2_000 * MEGABYTE
