"""`label` copies every row of a file or a frame, and adds its band."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from pricebands.analyses.fit.clusters import Clusters
from pricebands.analyses.fit.options import for_label
from pricebands.analyses.fit.result import Bands
from pricebands.core.errors import DataError, flag, require
from pricebands.core.group_names import clean, folded
from pricebands.core.model import Ints
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import group_name, listed, phrase, quoted, say, say_counted
from pricebands.reading import Reader, ReadOptions, Source, WholeRows

RECODED = NoticeKind("recoded")
TITLE_LINES = NoticeKind("title_lines")
UNSEEN_GROUPS = NoticeKind("unseen_groups")
RENAMED = NoticeKind("renamed")
MOST_UNSEEN_NAMED = 1_000
_NONE = -1  # as pandas marks a missing category


class Sink(ABC):
    """A sink takes the labelled rows, and writes them somewhere."""

    @abstractmethod
    def start(self, source: Source, added: list[str], choices: Sequence[Sequence[object]]) -> None:
        """Prepare for each file's rows. A row may get any of `choices` under `added`."""

    @abstractmethod
    def write(self, rows: WholeRows, chosen: Ints) -> None:
        """Write rows with their choices. One with no band has the index `len(choices)`."""


def reading_for(saved: Bands | Clusters, options: ReadOptions) -> ReadOptions:
    """Give the options to read whole rows, in the way that the band file's rows were."""
    options = for_label(saved, options)
    require(
        options.weight is None or options.sum_per is not None,
        f"{flag('--weight')} is ignored by label, unless the bands are of {flag('--sum-per')}.",
    )
    return replace(options, whole_rows=True)


def label(saved: Bands | Clusters, reader: Reader, *sinks: Sink) -> list[Notice]:
    """Send every row to the sinks with its band. The reader was opened with `reading_for`."""
    choices: Sequence[Sequence[object]]
    if isinstance(saved, Clusters):
        added, choices = ["cluster"], [(number,) for number in range(saved.k + 1)]
    else:
        added, choices = ["band", "band_label"], saved.choices
    notices: list[Notice] = []
    unseen: set[str] = set()
    first: Source | None = None
    for source, batches in reader.whole_rows():
        if first is None:
            first, added = source, _free_names(added, source.header.names, notices)
        _require_same_columns(first, source)
        for sink in sinks:
            sink.start(source, added, choices)
        for rows in batches:
            chosen = np.where(rows.usable, _choose(saved, rows, unseen), len(choices))
            for sink in sinks:
                sink.write(rows, chosen)
        notices += _changes_to(source)
    if unseen:
        message = say(
            "Used the bands of all rows for {groups}, which the band file does not know.",
            groups=listed(map(group_name, sorted(unseen))),
        )
        notices.append(UNSEEN_GROUPS.says(message))
    return [*reader.notices(phrase("Gave no band to {rows}.")), *notices]


def _choose(saved: Bands | Clusters, rows: WholeRows, unseen: set[str]) -> Ints:
    if isinstance(saved, Clusters):
        return saved.choose(np.stack(list(rows.written.values()), axis=1))
    if rows.groups is None:
        return saved.choose(rows.prices, [""], np.zeros(len(rows.prices), dtype=np.intp))
    texts, text_of_row = rows.groups
    if len(unseen) < MOST_UNSEEN_NAMED:
        present = (texts[at] for at in np.flatnonzero(np.bincount(text_of_row[rows.usable])))
        unseen.update(clean(text) for text in present if saved.saved_groups.find(text) is None)
    return saved.choose(rows.prices, texts, text_of_row)


def _free_names(added: list[str], columns: Sequence[str], notices: list[Notice]) -> list[str]:
    """A column that is already there is never overwritten or doubled."""
    taken = set(map(folded, columns))
    names, number = added, 1
    while taken & set(names):
        number += 1
        names = [f"{name}_{number}" for name in added]
    if number > 1:
        message = say(
            "A column already has the usual name, so this adds {names}.",
            names=listed(map(quoted, names)),
        )
        notices.append(RENAMED.says(message))
    return names


def _changes_to(source: Source) -> list[Notice]:
    notices = []
    if (encoding := source.detected_encoding()) and not encoding.startswith("utf"):
        message = say(
            "Took {file} for {encoding}, and wrote UTF-8. --encoding overrides.",
            file=source.name,
            encoding=encoding,
        )
        notices.append(RECODED.says(message))
    if source.header.titles:
        message = say_counted(
            "Left out {count} line above the header.",
            "Left out {count} lines above the header.",
            source.header.titles,
        )
        notices.append(TITLE_LINES.says(message))
    return notices


def _require_same_columns(first: Source, source: Source) -> None:
    shapes = [
        (one.delimiter or ",", list(map(folded, one.header.names))) for one in (first, source)
    ]
    if shapes[0] != shapes[1]:
        raise DataError(
            f"{source.name} has other columns or another separator than {first.name}, so their "
            "rows cannot share a header. Label them one at a time."
        )


class FrameSink(Sink):
    """Keep only each row's band and its label's place, to make the two new columns."""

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
        """Give the new columns as Arrow arrays or, for pandas, integers and categories."""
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
    """Make the labels a pandas type that sorts from cheap to dear."""
    import pandas as pd

    return pd.CategoricalDtype(_in_order(bands), ordered=True)
