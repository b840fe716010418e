"""Each variant of a listing may repeat the whole listing's count sold, which counts only once."""

from collections.abc import Iterable

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Floats
from pricebands.core.records import record

# Of the rows that repeat a title, this share must repeat a count too, under so many titles.
AGREEING, FEWEST_TITLES = 0.9, 5
from pricebands.reading.cells.fingerprints import mixed


@record(eq=False)
class Sharing:
    """These pairs of a title and a count, in order, each stand on so many rows."""

    pairs: Fingerprints
    rows: Floats

    def rows_like(self, titles: Fingerprints, sold: Floats) -> Floats:
        """So many rows share each row's title and count, and that includes the row itself."""
        pairs = _pairs(titles, sold)
        at = np.minimum(self.pairs.searchsorted(pairs), len(self.pairs) - 1)
        return np.where(self.pairs[at] == pairs, self.rows[at], 1.0)


def sharing_of(parts: Iterable[tuple[Fingerprints, Floats, Floats]]) -> Sharing | None:
    """Each part has titles, counts sold and repeats. The result is None without such variants."""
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
