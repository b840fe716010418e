"""The ladder holds the numbers that shops print as the edges of tiers. Each is called a rung."""

import math
from functools import lru_cache

import numpy as np

from pricebands.core.model import Floats

# Each rung, in every decade, and the GVF that an edge on it must gain over one on a power of ten.
RUNGS = {
    1: 0.0,
    5: 0.002,
    2: 0.003,
    3: 0.006,
    1.5: 0.007,
    2.5: 0.008,
    4: 0.011,
    6: 0.013,
    8: 0.013,
    7.5: 0.018,
    7: 0.02,
    1.2: 0.02,
    3.5: 0.022,
    4.5: 0.025,
    9: 0.025,
}
# Each edge is at least this many times the last.
MIN_RATIO = 1.2
MOST_DECADES = 24


def rungs_in(above: float, up_to: float) -> tuple[Floats, Floats]:
    """This returns the rungs in (above, up_to], in order, and the GVF that each must gain."""
    top = math.floor(math.log10(up_to))
    bottom = max(math.floor(math.log10(above)), top - MOST_DECADES)
    numbers, penalties = _decades(bottom, top).T
    inside = (numbers > above) & (numbers <= up_to)
    return numbers[inside], penalties[inside]


@lru_cache(maxsize=64)  # groups span much the same decades
def _decades(bottom: int, top: int) -> Floats:
    pairs = sorted(
        (float(f"{rung}e{power}"), penalty)
        for power in range(bottom, top + 1)
        for rung, penalty in RUNGS.items()
    )
    return np.array(pairs)
