"""Count a listing once, though it was saved on several days or has several variants."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pricebands.core.model import NO_DATE, NO_ID, SPREAD, Fingerprints, Floats, Ints, Mask
from pricebands.reading.cells.fingerprints import mixed

# In snapshots, under this share of rows repeat a product within a date. The average product
# stands on so many dates, and on this share of them.
MOST_REPEATS, FEWEST_DATES, SHARE_OF_DATES = 0.05, 2, 0.25
# A running count may be corrected now and then, but on no more than this share of its dates.
MOST_FALLS = 0.1
# The test looks at the rows of only as many products as fit in this.
TESTED_ROWS = 200_000
MERGED_FROM = 1 << 20

_Columns: TypeAlias = list[NDArray[Any]]

# Of the rows that repeat a title, this share must repeat a count too, under so many titles.
AGREEING, FEWEST_TITLES = 0.9, 5


class Listed(NamedTuple):
    """Some rows, each of which lists a product on a day."""

    products: Fingerprints
    days: Ints
    # Of two rows on a product's latest day, the one with more sold wins, and then the dearer.
    sold: Floats
    prices: Floats
    repeats: Floats


def _tested(parts: Iterable[Listed]) -> tuple[_Columns, Ints]:
    """Give some products' rows, as products, days, counts sold and repeats, and all the dates."""
    sample = [np.empty(0, np.uint64), np.empty(0, np.intp), np.empty(0), np.empty(0)]
    dates, limit = np.empty(0, np.intp), np.iinfo(np.uint64).max
    for part in parts:
        is_known = (part.products != NO_ID) & (part.days != NO_DATE)
        dates = np.union1d(dates, part.days[is_known])
        is_known &= part.products * SPREAD <= limit
        new = part.products * SPREAD, part.days, part.sold, part.repeats
        sample = [np.append(old, more[is_known]) for old, more in zip(sample, new, strict=True)]
        while len(sample[0]) > TESTED_ROWS:
            limit //= 2
            sample = [column[sample[0] <= limit] for column in sample]
    return sample, dates


def count_dates(parts: Iterable[Listed]) -> int:
    """Give the number of dates if the rows are snapshots, and else 0."""
    (products, days, _, repeats), dates = _tested(parts)
    if not len(products):
        return 0
    pairs = len(np.unique(products + days.astype(np.uint64)))
    dates_each = pairs / len(np.unique(products))
    repeats_few = repeats.sum() - pairs < MOST_REPEATS * repeats.sum()
    stands_often = dates_each >= max(FEWEST_DATES, SHARE_OF_DATES * len(dates))
    return len(dates) if repeats_few and stands_often else 0


def counts_fall(parts: Iterable[Listed]) -> bool:
    """Tell whether a product's count sold often falls from one date to its next."""
    products, days, sold, _ = _tested(parts)[0]
    order = np.lexsort((sold, days, products))
    products, days, sold = products[order], days[order], sold[order]
    is_later = (products[1:] == products[:-1]) & (days[1:] > days[:-1])
    return bool((sold[1:] < sold[:-1])[is_later].sum() > MOST_FALLS * is_later.sum())


def latest_rows(parts: Iterable[Listed]) -> Callable[[int, Fingerprints], Mask]:
    """Give a test for each product's latest row, which takes a part's first row and products."""
    best: list[_Columns] = []
    first = 0
    for part in parts:
        numbers = first + np.arange(len(part.products))
        best.append([numbers, part.prices, part.sold, part.days, part.products])
        first += len(numbers)
        if sum(len(one[0]) for one in best) > 2 * len(best[0][0]) + MERGED_FROM:
            best = [_latest(best)]
    winners = np.sort(_latest(best)[0])

    def is_latest(start: int, products: Fingerprints) -> Mask:
        found: Mask = products == NO_ID  # a row with no product replaces no other
        low, high = np.searchsorted(winners, [start, start + len(products)])
        found[winners[low:high] - start] = True
        return found

    return is_latest


def _latest(parts: list[_Columns]) -> _Columns:
    """Keep each product's best row. The last column is the product, and later ones rank first."""
    columns = [np.concatenate(pieces) for pieces in zip(*parts, strict=True)]
    order = np.lexsort(columns)
    products = columns[-1][order]
    lasts = order[np.append(products[1:] != products[:-1], True)]
    return [column[lasts] for column in columns]


@dataclass(frozen=True, eq=False)
class Sharing:
    """Sorted pairs of a title and a count, with the number of rows that each stands on."""

    pairs: Fingerprints
    rows: Floats

    def rows_like(self, titles: Fingerprints, sold: Floats) -> Floats:
        """Count the rows that share each row's title and count, including the row itself."""
        pairs = _pairs(titles, sold)
        at = np.minimum(self.pairs.searchsorted(pairs), len(self.pairs) - 1)
        return np.where(self.pairs[at] == pairs, self.rows[at], 1.0)


def sharing_of(parts: Iterable[tuple[Fingerprints, Floats, Floats]]) -> Sharing | None:
    """Find variants that share a count sold, if any. Each part has titles, counts and repeats."""
    columns = [np.concatenate(pieces) for pieces in zip(*parts, strict=True)]
    if not columns:
        return None
    titles, sold, repeats = columns
    # Rows that all sold nothing agree whether or not they are variants.
    tells = (titles != NO_ID) & np.isin(titles, titles[sold > 0])
    titles, sold, repeats = titles[tells], sold[tells], repeats[tells]
    pairs, first, places = np.unique(_pairs(titles, sold), return_index=True, return_inverse=True)
    rows: Floats = np.bincount(places, repeats).astype(np.float64)
    is_shared = (rows > 1) & (sold[first] > 0)
    if len(np.unique(titles[first][is_shared])) < FEWEST_TITLES:
        return None
    if (rows[is_shared] - 1).sum() < AGREEING * (rows.sum() - len(np.unique(titles))):
        return None
    return Sharing(pairs[is_shared], rows[is_shared])


def _pairs(titles: Fingerprints, sold: Floats) -> Fingerprints:
    return mixed(titles, sold.astype(np.float64))
