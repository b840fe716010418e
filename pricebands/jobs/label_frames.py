"""`label` gives a frame back as the same kind of frame, with each row's band."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from pricebands.core.model import Ints
from pricebands.jobs.label import Sink
from pricebands.reading import Source, WholeRows
from pricebands.results.bands import Bands


class FrameSink(Sink):
    """This sink keeps only each row's choice, from which it makes the two new columns."""

    def __init__(self) -> None:
        self._chosen: list[Ints] = [np.empty(0, dtype=np.intp)]

    def start(self, source: Source, added: list[str], choices: Sequence[Sequence[object]]) -> None:
        self._added = added

    def write(self, rows: WholeRows, chosen: Ints) -> None:
        self._chosen.append(chosen)

    def columns(self, bands: Bands, for_pandas: bool) -> dict[str, Any]:
        """They are Arrow arrays or, for pandas, whole numbers and ordered categories."""
        numbers, labels = ([*cells, None] for cells in zip(*bands.choices, strict=True))
        outcomes = pa.array(numbers, pa.int64()), pa.array(labels, pa.string())
        if for_pandas:
            import pandas as pd

            ordered = ordered_labels(bands)
            codes = ordered.categories.get_indexer(labels)
            outcomes = pd.array(numbers, "Int64"), pd.Categorical.from_codes(codes, dtype=ordered)
        chosen = np.concatenate(self._chosen)
        return {name: cells.take(chosen) for name, cells in zip(self._added, outcomes, strict=True)}


def ordered_labels(bands: Bands) -> Any:
    """The labels make a pandas type that sorts from cheap to dear."""
    import pandas as pd

    in_order = sorted(bands.choices, key=lambda pair: pair[0])
    labels = dict.fromkeys(text for number, text in in_order if number or bands.positive_only)
    return pd.CategoricalDtype(list(labels), ordered=True)
