"""`label` gives a frame back as the same kind of frame, with each row's band."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from pricebands.core.model import Ints
from pricebands.jobs.label import Sink
from pricebands.reading import Source, WholeRows
from pricebands.results.bands import Bands

_NONE = -1  # as pandas marks a missing category


class FrameSink(Sink):
    """This sink keeps only each row's band and its label's place, to make the two new columns."""

    def __init__(self, bands: Bands) -> None:
        numbers, labels = zip(*bands.choices, strict=True)
        self._labels = _in_order(bands)
        # No row gets a band that has no label. The narrowest numbers are the quickest to copy.
        place = {label: at for at, label in enumerate(self._labels)}
        narrow = np.min_scalar_type(-len(numbers) - 1)
        self._outcomes = np.array(
            [[*numbers, _NONE], [*(place.get(label, _NONE) for label in labels), _NONE]], narrow
        )
        self._chosen = [self._outcomes[:, :0]]

    def start(self, source: Source, added: list[str], choices: Sequence[Sequence[object]]) -> None:
        self._added = added

    def write(self, rows: WholeRows, chosen: Ints) -> None:
        self._chosen.append(self._outcomes.take(chosen, axis=1))

    def columns(self, for_pandas: bool) -> dict[str, Any]:
        """They are Arrow arrays or, for pandas, whole numbers and ordered categories."""
        numbers, places = np.concatenate(self._chosen, axis=1)
        numbers, is_missing = numbers.astype(np.int64), numbers == _NONE
        band, label = self._added
        if for_pandas:
            import pandas as pd

            return {
                band: pd.arrays.IntegerArray(numbers, is_missing),
                label: pd.Categorical.from_codes(places, pd.Index(self._labels), ordered=True),
            }
        return {
            band: pa.array(numbers, mask=is_missing),
            label: pa.array(self._labels, pa.string()).take(pa.array(places, mask=is_missing)),
        }


def _in_order(bands: Bands) -> list[str]:
    in_order = sorted(bands.choices, key=lambda pair: pair[0])
    return list(dict.fromkeys(text for number, text in in_order if number or bands.positive_only))


def ordered_labels(bands: Bands) -> Any:
    """The labels make a pandas type that sorts from cheap to dear."""
    import pandas as pd

    return pd.CategoricalDtype(_in_order(bands), ordered=True)
