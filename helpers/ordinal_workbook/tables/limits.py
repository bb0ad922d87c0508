"""The largest inputs accepted. Each is checked before the memory for it is taken."""

MOST_LEVELS = 200
MOST_COEFFICIENTS = 1_000
MOST_DESIGN_CELLS = 200_000_000
MOST_KEPT_NUMBERS = 100_000_000
