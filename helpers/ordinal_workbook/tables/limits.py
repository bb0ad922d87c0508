"""The largest inputs accepted. Each is checked before the memory for it is taken."""

MOST_LEVELS = 200
MOST_COEFFICIENTS = 1_000
MOST_DESIGN_CELLS = 200_000_000
MOST_KEPT_NUMBERS = 100_000_000

MOST_FILE_BYTES = 500_000_000  # also the most that an xlsx file may unpack to
MOST_LINE_BYTES = 1_000_000
MOST_COLUMNS = 16_384
MOST_TEXT_CELLS = 100_000_000
MOST_SHEET_CELLS = 20_000_000
