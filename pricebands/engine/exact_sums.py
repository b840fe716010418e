"""This arithmetic gives what decimal arithmetic would, in any order of rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pricebands.core.model import Floats, Ints

# Numbers are added as whole multiples of one over these. Sums of whole numbers are exact.
UNITS = (1.0, 1e6, 1e12, 1e18)
# A result this near a short decimal, for its size, differs from it only by binary rounding.
NOISE = 1e-15


def denoised(numbers: Floats) -> Floats:
    """Binary noise is dropped, so 59.97 / 3 is 19.99 and 0.1 * 3 is 0.3. A third stays as it is."""
    result, unsettled = _rounded(numbers, 100)
    for scale in 1e6, 1e12:
        result[unsettled], still = _rounded(numbers[unsettled], scale)
        unsettled = unsettled[still]
    result[unsettled] = numbers[unsettled]
    result += 0.0  # -0.0 becomes 0.0
    return result


def difference(first: Floats, second: Floats) -> Floats:
    """Subtract as decimal arithmetic would, whose noise goes by the terms and not by the result."""
    exact = first - second
    short = np.round(exact, 6)
    return np.where(np.abs(exact - short) <= 4 * NOISE * np.abs(first), short, exact) + 0.0


def _rounded(numbers: Floats, scale: float) -> tuple[Floats, Ints]:
    """The numbers come in whole parts of `scale`, with the places where that is more than noise."""
    result = np.multiply(numbers, scale, dtype=np.float64)
    np.rint(result, out=result)
    result /= scale
    errors, limits = result - numbers, NOISE * numbers
    return result, np.flatnonzero(np.abs(errors, out=errors) > np.abs(limits, out=limits))


def split(numbers: Floats) -> list[Floats]:
    """Finite numbers are split into whole multiples of each unit, for as many as they need."""
    whole = np.rint(numbers)
    if np.array_equal(whole, numbers):
        return [whole]
    millionths = np.rint((numbers - whole) * UNITS[1])
    is_short = (whole * UNITS[1] + millionths) / UNITS[1] == numbers
    if is_short.all():
        return [whole, millionths]
    parts = [whole, millionths]
    rest = np.where(is_short, 0, numbers - whole - millionths / UNITS[1])
    for unit in UNITS[2:]:
        parts.append(np.rint(rest * unit))
        rest = rest - parts[-1] / unit
    return parts


def joined(parts: Sequence[Floats] | Floats) -> Floats:
    """This turns sums of `split`'s parts back into the numbers that they stand for."""
    total = np.asarray(parts[0], dtype=np.float64)
    if len(parts) > 1:
        total = (total * UNITS[1] + parts[1]) / UNITS[1]
    for part, unit in zip(parts[2:], UNITS[2:], strict=False):
        total = total + part / unit
    return total


def widened(numbers: NDArray[Any]) -> Floats:
    """A float32 is taken as it is written, so that 19.99 stays 19.99 and is not 19.9899997."""
    if numbers.dtype.kind != "f" or numbers.dtype.itemsize >= 8:
        return numbers.astype(np.float64, copy=False)
    values, value_of_row = np.unique(numbers, return_inverse=True)
    return np.asarray(values.astype(str).astype(np.float64)[value_of_row])
