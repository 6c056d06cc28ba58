"""The most that is read from a text file or a table."""

MEGABYTE = 1_000_000

MOST_ROWS = 200_000
# Empty ones too: a spreadsheet may save its million blank rows.
MOST_LINES = 1_100_000
MOST_COLUMNS = 256
MOST_WORKBOOK_CELLS = 5_000_000
# Of a table or a clue file; a workbook's size is counted unpacked.
MOST_TEXT_BYTES = 50 * MEGABYTE
