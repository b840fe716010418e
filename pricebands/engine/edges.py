"""Edges are prices, bounds are positions among the distinct values. This converts between them."""

import math
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

import numpy as np

from pricebands.core.model import Floats, Ints

# Comparing every price with so many edges is faster than searching among them.
FEW_EDGES = 32

# The round numbers from 100 to 999, coarsest set first. Each set is repeated in every decade.
_LADDERS = (
    (100, 200, 500),
    (100, 150, 200, 300, 500),
    (*range(100, 1000, 100), 150, 250),
    (*range(100, 1000, 50), 120),
    tuple(range(100, 1000, 10)),
    tuple(range(100, 1000, 5)),
)


def band_of(prices: Floats, edges: Sequence[float], positive_only: bool = False) -> Ints:
    """Return each price's band, from 1, with low <= price < high. Set-aside prices get 0."""
    if len(edges) > FEW_EDGES:
        bands = np.searchsorted(np.asarray(edges, dtype=np.float64), prices, "right") + 1
    else:
        edges_above = np.zeros(np.shape(prices), np.uint8)
        for edge in edges:
            edges_above += prices < edge
        bands = (len(edges) + 1 - edges_above).astype(np.intp)
    return np.where(prices > 0, bands, 0) if positive_only else bands


def bounds_of(values: Floats, edges: Sequence[float] | Floats) -> Ints:
    """Return the positions where `band_of` changes along sorted values, and both ends."""
    inside = np.searchsorted(values, np.asarray(edges, dtype=np.float64), "left")
    return np.concatenate(([0], inside, [len(values)]))


def edges_of(values: Floats, bounds: Ints, fives: bool = False) -> tuple[float, ...]:
    """Return the roundest number in the gap between each two neighbouring bands."""
    return tuple(roundest(values[at - 1], values[at], fives) for at in bounds[1:-1])


def roundest(above: float, up_to: float, fives: bool = False) -> float:
    """Return the number in (above, up_to] with the fewest digits, and then nearest the middle.

    With `fives`, a last digit of 5 is rounder than any other: 15 beats 14.
    """
    if above < 0 <= up_to:
        return 0.0
    low, high = Decimal(repr(float(above))), Decimal(repr(float(up_to)))
    middle = (low + high) / 2
    for digits in range(1, 18):
        unit = Decimal(1).scaleb(middle.adjusted() - digits + 1)
        if high.quantize(unit, ROUND_FLOOR) <= low:
            continue  # no multiple of this unit is in the gap
        for step in (5 * unit, unit) if fives and digits > 1 else (unit,):
            steps = middle / step
            near = [steps.to_integral_value(way) * step for way in (ROUND_FLOOR, ROUND_CEILING)]
            inside = [number for number in near if above < float(number) <= up_to]
            if inside:
                return float(min(inside, key=lambda number: abs(number - middle)))
    return float(up_to)


def is_publishable(edge: float) -> bool:
    """Say whether an edge has at most two significant digits, or three ending in 5."""
    digits = Decimal(repr(edge)).normalize().as_tuple().digits
    return len(digits) <= 2 or (len(digits) == 3 and digits[-1] == 5)


def grids(values: Floats) -> Iterator[Floats]:
    """Yield ever finer sets of round numbers over sorted values, publishable ones first."""
    sizes = np.abs(values[[0, -1]])
    if values[0] <= 0 <= values[-1]:
        zero = int(np.searchsorted(values, 0))
        sizes = np.concatenate((sizes, np.abs(values[max(zero - 1, 0) : zero + 2])))
    sizes = sizes[sizes > 0]
    if not len(sizes):
        return
    largest = float(sizes.max())
    smallest = max(float(sizes.min()), largest * 1e-24)
    powers = range(math.floor(math.log10(smallest)), math.floor(math.log10(largest)) + 2)
    for ladder in _LADDERS:
        steps = np.array(ladder, dtype=np.float64)
        yield _signed([_shifted(steps, power - 2) for power in powers])
    for digits in range(3, 16):
        for step in (5, 1) if digits > 3 else (1,):
            # For each decade's unit, the whole numbers of that unit which have so many digits.
            spans = {}
            for unit in (power - digits + 1 for power in powers):
                if unit > -300:
                    first = max(10 ** (digits - 1), int(smallest / 10.0**unit) // step * step)
                    spans[unit] = range(first, min(10**digits, int(largest / 10.0**unit) + 2), step)
            if not 0 < sum(map(len, spans.values())) <= 50_000:
                return
            decades = [
                _shifted(np.arange(span.start, span.stop, step, dtype=np.float64), unit)
                for unit, span in spans.items()
            ]
            yield _signed(decades)


def _shifted(whole: Floats, power: int) -> Floats:
    """Dividing by an exact power of ten gives the float that the decimal text would."""
    return whole * 10.0**power if power >= 0 else whole / 10.0 ** min(-power, 308)


def _signed(parts: list[Floats]) -> Floats:
    positive = np.concatenate(parts)
    return np.concatenate((-positive, [0.0], positive))


def float32_edge(edge: float) -> float:
    """Return the least float32 that, written out, is not below the edge.

    It is needed because a float32 holds 19.99 as 19.9899997.
    """
    nearest = np.float32(edge)
    if float(str(nearest)) < edge:
        nearest = np.nextafter(nearest, np.float32(np.inf))
    return float(nearest)
