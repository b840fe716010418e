"""Slow and obviously right: exact fractions, and every partition tried."""

from fractions import Fraction
from itertools import combinations, pairwise


def band_cost(pairs, loss):
    """Of (value, weight) pairs."""
    if loss == "absolute":
        return min(sum(w * abs(v - centre) for v, w in pairs) for centre, _ in pairs)
    mean = sum(v * w for v, w in pairs) / sum(w for _, w in pairs)
    return sum(w * (v - mean) ** 2 for v, w in pairs)


def cost(values, weights, bounds, loss):
    pairs = [(Fraction(float(v)), Fraction(float(w))) for v, w in zip(values, weights, strict=True)]
    return sum(band_cost(pairs[start:stop], loss) for start, stop in pairwise(bounds))


def partitions(size, k, allowed=None):
    inside = [at for at in range(1, size) if allowed is None or at in allowed]
    return [(0, *cuts, size) for cuts in combinations(inside, k - 1)]


def least_cost(values, weights, candidates, loss):
    return min(cost(values, weights, bounds, loss) for bounds in candidates)


def is_optimal(found, best):
    return found <= best * (1 + Fraction(1, 10**9))
