"""The stated limits. Input past one is refused before the work starts."""

MAX_K = 100
MAX_BANDS = 10_000
MAX_GROUPS = 10_000
MAX_ROW_BYTES = 16 << 20
MAX_PRICE = 1e15
MAX_JENKSPY_ROWS = 60_000
