"""A Gaussian kernel density is estimated by binning and FFT, and gives its peaks and valleys."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pricebands.core.errors import DataError, flag
from pricebands.core.model import Floats, Ints
from pricebands.engine.solver.prefix_costs import prefix_sums

STEPS = 10  # grid points to a bandwidth
REACH = 7  # bandwidths beyond which the kernel is nothing
MAX_GRID = 1 << 23
NOISE = 1e-9  # of the highest peak: below this, heights are the FFT's rounding


@dataclass(frozen=True, eq=False)
class Density:
    """A density has a height at each point of a grid."""

    grid: Floats  # evenly spaced, except where an empty stretch is left out
    heights: Floats

    def modes(self, values: Floats, prominence: float) -> tuple[Floats, Floats]:
        """Find the peaks, and the valleys between them.

        A peak must rise above its surroundings by `prominence`, as a share of the highest one.
        """
        heights = self.heights
        peaks = _prominent(heights, max(prominence, NOISE) * heights.max())
        valleys = []
        for left, right in pairwise(peaks):
            lowest = left + int(heights[left:right].argmin())
            if heights[lowest] > NOISE * heights.max():
                valleys.append(self._turning_point(lowest))
            else:  # flat nothing, whose true minimum is in the middle of the widest gap
                start, stop = np.searchsorted(values, self.grid[[left, right]])
                near = values[max(start - 1, 0) : stop + 1]
                widest = int(np.diff(near).argmax())
                valleys.append((near[widest] + near[widest + 1]) / 2)
        tops = np.array([self._turning_point(peak) for peak in peaks])
        return tops.clip(values[0], values[-1]), np.array(valleys)

    def _turning_point(self, at: int) -> float:
        """A peak or valley is placed between grid points by a parabola through three logarithms."""
        before, here, after = np.log(np.maximum(self.heights[at - 1 : at + 2], 1e-300))
        bend = before - 2 * here + after
        shift = float(np.clip((before - after) / (2 * bend), -1, 1)) if bend else 0.0
        return float(np.interp(shift, [-1, 0, 1], self.grid[at - 1 : at + 2]))


def estimate(values: Floats, weights: Floats, bandwidth: float) -> Density:
    """Estimate the density of sorted values, and refuse a grid that would be too large."""
    # Gaps that no kernel crosses are closed up, so that a far outlier cannot starve the grid.
    margin, step = REACH * STEPS, bandwidth / STEPS
    gaps = np.diff(values)
    far = gaps > 2 * margin * step
    at = margin + prefix_sums(np.where(far, 2 * margin, np.where(far, 0, gaps) / step))
    size = int(at[-1]) + margin + 2
    if size > MAX_GRID:
        raise DataError(
            f"a bandwidth of {bandwidth:g} is too narrow for prices this far apart. Give a wider "
            f"{flag('--bandwidth')}, or use {flag('--scale', 'log')}."
        )
    cell = at.astype(np.intp)
    upper = (at - cell) * weights
    binned = np.bincount(cell, weights - upper, size) + np.bincount(cell + 1, upper, size)
    kernel = np.exp(-0.5 * (np.arange(-margin, margin + 1) / STEPS) ** 2)
    length = 1 << (size + 2 * margin).bit_length()
    smooth = np.fft.irfft(np.fft.rfft(binned, length) * np.fft.rfft(kernel, length), length)
    heights = np.maximum(smooth[margin : margin + size], 0)
    heights /= weights.sum() * bandwidth * math.sqrt(2 * math.pi)
    # Each grid point is placed from the first value of its own stretch.
    firsts: Ints = np.concatenate(([0], np.flatnonzero(far) + 1))
    points = np.arange(size)
    anchor = firsts[np.searchsorted(at[firsts] - margin, points, "right") - 1]
    return Density(values[anchor] + (points - at[anchor]) * step, heights)


def _prominent(heights: Floats, rise: float) -> list[int]:
    """A peak counts once the curve has climbed `rise` to it and fallen `rise` from it."""
    climbing = np.diff(heights) > 0
    turns = [*(np.flatnonzero(climbing[1:] != climbing[:-1]) + 1).tolist(), len(heights) - 1]
    peaks: list[int] = []
    floor, top, summit = 0.0, 0.0, None
    for turn, height in zip(turns, [*heights[turns[:-1]].tolist(), 0.0], strict=True):
        if summit is None:
            floor = min(floor, height)
            if height - floor >= rise:
                summit, top = turn, height
        elif height > top:
            summit, top = turn, height
        elif top - height >= rise:
            peaks.append(summit)
            summit, floor = None, height
    return peaks or [int(heights.argmax())]
