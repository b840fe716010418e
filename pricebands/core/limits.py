"""These are the stated limits. Input past a maximum is refused before the work starts."""

MAX_K = 100
MAX_BANDS = 10_000
MAX_GROUPS = 10_000
MAX_ROW_BYTES = 16 << 20
MAX_PRICE = 1e15
# A sheet is loaded as a full rectangle. Past this many cells, one in so many must be filled.
MAX_SPARSE_CELLS, MAX_CELLS_PER_FILLED = 5_000_000, 50
MAX_JENKSPY_ROWS = 60_000
# On fewer rows, edges and shares swing by chance. They are reported, but nothing is built on them.
TRUSTED_ROWS = 30
