"""With groups, a row lies in a band of all the rows and in a band of its group at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.engine.edges import band_of
from pricebands.results.bands import Bands

_JUST_ABOVE_ZERO = float(np.nextafter(0, 1))


class Placing(NamedTuple):
    """A placing puts each cell in one of some reports, and in a band there."""

    reports: Ints
    bands: Ints
    ks: Sequence[int]  # the number of bands of each report

    @classmethod
    def of_bands(cls, k: int) -> "Placing":
        """Without groups, a cell is a band."""
        return cls(np.zeros(k + 1, np.intp), np.arange(k + 1), [k])


class GroupCells:
    """Each group's prices are cut at its own edges and at the overall ones.

    A cell is the group's first slot plus the number of such a stretch, so sums by cell add up
    both to the overall bands and to each group's.
    """

    def __init__(self, overall: Bands, groups: Sequence[Bands]) -> None:
        zero = [_JUST_ABOVE_ZERO] if overall.positive_only else []
        starts = [np.unique([-np.inf, *zero, *overall.edges, *group.edges]) for group in groups]
        sizes = np.array([len(one) for one in starts])
        self._first_slots = np.cumsum(sizes) - sizes
        self._width = 1 << int(sizes.max() - 1).bit_length()
        table = np.full((len(groups), self._width), np.inf)
        for row, own in zip(table, starts, strict=True):
            row[: len(own)] = own
        self._starts = table.ravel()
        numbers = np.repeat(np.arange(len(groups)), sizes)
        in_all = band_of(np.concatenate(starts), overall.edges, overall.positive_only)
        in_own = [
            band_of(own, group.edges, overall.positive_only)
            for own, group in zip(starts, groups, strict=True)
        ]
        self.overall = Placing(numbers * 0, in_all, [overall.k])
        self.by_group = Placing(numbers, np.concatenate(in_own), [group.k for group in groups])
        self._first_slots -= np.arange(len(groups)) * self._width

    def of(self, prices: Floats, groups: Ints) -> Ints:
        """All rows are looked up at once, each by a binary search in its group's stretches."""
        places, step = groups * self._width, self._width // 2
        while step:
            places += step * (prices >= self._starts[step:].take(places))
            step //= 2
        cells: Ints = places + self._first_slots.take(groups)
        return cells
