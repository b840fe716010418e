"""A caller may pass a path, a frame, a lazy frame or one column."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from pricebands.core.errors import MAX_PRICE, flag, require
from pricebands.core.model import Dataset, Prices, ReadSettings, RowCounts
from pricebands.reading.options import ReadOptions, ReportRequest
from pricebands.reading.python.columns import aligned, column_of, is_pandas, name_of

if TYPE_CHECKING:
    from pricebands.reading.formats.source import Inputs
    from pricebands.reading.reader import Reader

# The keywords that name a column or pass one, with the option and the name that it gets if bare.
_ROLES = {
    "weights": ("weight", "weight"),
    "by": ("by", "group"),
    "divide_by": ("divide_by", "quantity"),
    "sum_per": ("sum_per", "order"),
}
# A list of texts is a list of prices, unless the first is a file with such an ending.
_FILE_NAME = re.compile(r"\.[A-Za-z][A-Za-z2]+$")


def _kind_of(data: Any) -> Literal["files", "frame", "lazy", "column"]:
    first = data[0] if isinstance(data, list | tuple) and len(data) > 0 else None
    holds_frames = hasattr(type(first), "columns")
    require(not holds_frames, "give one frame, not a list of them. Join them first.")
    is_a_file = isinstance(first, str) and bool(_FILE_NAME.search(first)) and os.path.isfile(first)
    if isinstance(data, str | os.PathLike) or isinstance(first, os.PathLike) or is_a_file:
        return "files"
    if is_pandas(data):
        return "frame" if data.ndim == 2 else "column"
    if isinstance(data, list | tuple | range | np.ndarray):
        return "column"
    import narwhals.stable.v2 as nw

    frame = nw.from_native(data, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        return "lazy"
    return "frame" if isinstance(frame, nw.DataFrame) else "column"


class Given:
    """Hold the data that a caller passed, with the input options that came with it."""

    def __init__(self, data: Any, keywords: Mapping[str, Any]) -> None:
        """`keywords` are the input options."""
        self.data, self.kind = data, _kind_of(data)
        given = {key: value for key, value in keywords.items() if value is not None}
        column, where = given.pop("column", ()), given.pop("where", ())
        columns = tuple(map(str, column if isinstance(column, list | tuple) else [column]))
        if self.kind == "column":
            require(not columns, "column= goes with a frame or a path.")
            columns = (name_of(data) or "price",)
        self._passed: dict[str, Any] = {}  # columns that came as arrays, by a name of ours
        self._titles: dict[str, str | None] = {}  # what the band file calls each, by option
        for keyword, (option, bare_name) in _ROLES.items():
            if keyword in given:
                given[option] = self._named(given.pop(keyword), keyword, option, bare_name)
        if self.kind == "files":
            paths = data if isinstance(data, list | tuple) else [data]
            given["files"] = tuple(map(os.fspath, paths))
        if "sheet" in given:
            given["sheet"] = str(given["sheet"])
        where = (where,) if isinstance(where, str) else tuple(where)
        self.options = ReadOptions(columns=columns, where=where, **given)
        for name in self.options.layout_flags():
            require(self.kind == "files", f"{flag(name)} goes with a path.")

    def _named(self, value: Any, keyword: str, option: str, bare_name: str) -> str:
        if isinstance(value, str | int):
            require(
                self.kind != "column", f"with one column of prices, {keyword}= takes a column too."
            )
            return str(value)
        require(self.kind in ("column", "frame"), f"{keyword}= takes the name of a column here.")
        self._passed[f"({option})"] = value
        self._titles[option] = name_of(value) or (None if option == "weight" else bare_name)
        return name_of(value) or bare_name

    def _fitted_to(self, options: ReadOptions) -> ReadOptions:
        """The options get our own names for the columns that came as arrays.

        One column has no others for a band file to name, so its prices are taken as they are.
        """
        names: dict[str, Any] = {}
        if self.kind == "column":
            names = {option: None for option, _ in _ROLES.values()}
            names |= {"columns": self.options.columns, "cents_except": None}
        for option in self._titles:
            names[option] = f"({option})"
        return replace(options, **names)

    @contextmanager
    def reader(self, options: ReadOptions) -> Iterator["Reader"]:
        """Open the data, to be read with these options."""
        from pricebands.reading.formats.files import open_files
        from pricebands.reading.reader import Reader

        options = self._fitted_to(options)
        opened = open_files(options) if self.kind == "files" else nullcontext(self._source(options))
        with opened as inputs, Reader(inputs, options) as reader:
            yield reader

    def _source(self, options: ReadOptions) -> "Inputs":
        from pricebands.reading.formats.typed import MemorySource
        from pricebands.reading.python.frames import FrameSource

        if self.kind == "lazy":
            from pricebands.reading.python.lazy import LazySource

            return LazySource(self.data, options)
        if self.kind == "frame":
            return FrameSource(self.data, self._passed)
        columns = {self.options.columns[0]: column_of(self.data)}
        columns |= {name: column_of(aligned(one, self.data)) for name, one in self._passed.items()}
        require(len(set(map(len, columns.values()))) == 1, "the columns differ in length.")
        return MemorySource.of(columns)

    def request(self, asked: ReportRequest) -> ReportRequest | None:
        """Pass on a request about columns. Prices that come as arrays have no columns to go by."""
        if self.kind != "column" and not self._passed:
            return asked
        require(
            replace(asked, guesses=False).says_nothing,
            "options that name columns go with a frame or a path, and not with arrays.",
        )
        return None

    def dataset(self, options: ReadOptions, watch_extremes: bool = False) -> Dataset:
        """Read the prices. Columns that came as arrays keep the caller's names."""
        if dataset := self._plain_numbers(options):
            return dataset
        with self.reader(options) as reader:
            dataset = reader.prices(watch_extremes)
        titles: dict[str, Any] = dict(self._titles)
        if self.kind == "column":
            titles["column"] = name_of(self.data)
        return replace(dataset, reading=replace(dataset.reading, **titles))

    def _plain_numbers(self, options: ReadOptions) -> Dataset | None:
        """Finite numbers alone need no reader, nor the time that it takes to load."""
        is_stated = options.currency or any(saved.currency_stated for saved in options.saved)
        if self.kind != "column" or self._passed or options.where or is_stated:
            return None
        column = column_of(self.data)
        if not isinstance(column, np.ndarray) or not len(column):
            return None
        prices = Prices.of(column)
        if not (np.abs(prices.values[[0, -1]]) <= MAX_PRICE).all():  # NaN sorts last, and fails
            return None
        return Dataset(prices, RowCounts(len(column)), ReadSettings(name_of(self.data)))
