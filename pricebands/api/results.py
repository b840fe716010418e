"""Callers in Python get these results, which can also save, draw and apply themselves.

Analyses return plain results, which know nothing of writers. To make one public, subclass it and
`Public` here, and return `ThatClass.of(result)`.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pricebands.analyses import studies
from pricebands.analyses.fit import band_file, clusters, drift
from pricebands.analyses.fit import result as bands
from pricebands.analyses.growth import result as growth
from pricebands.analyses.inspect import result as inspection
from pricebands.analyses.products import result as products
from pricebands.analyses.report import result as report
from pricebands.analyses.result import Result
from pricebands.analyses.versus import result as versus
from pricebands.api.labelling import label
from pricebands.core.errors import in_keywords, require
from pricebands.reading import python_columns as columns

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Public(Result):
    """A public result can be saved, drawn and shown in a notebook."""

    @classmethod
    def of(cls, plain: Result) -> Self:
        """Copy an analysis's result into this class. Results inside it become public too."""
        result = object.__new__(cls)
        vars(result).update({name: _public(value) for name, value in vars(plain).items()})
        return result

    def save(self, path: str | Path, title: str | None = None) -> None:
        """Write a file in the format that its name gives, or else JSON, in a single step.

        Args:
            path: Ends in .json, .csv, .tsv, .txt, .md, .html or .xlsx.
            title: For a page or a workbook.
        """
        from pricebands.output import formats

        formats.save(self, Path(path), title)

    def plot(self, ax: "Axes | None" = None, title: str | None = None) -> "Axes":
        """Draw the result, and return the first matplotlib Axes.

        Args:
            ax: Where to draw a picture of one panel. Default: a new figure.
            title: In place of the usual one.
        """
        from pricebands.output import plots

        return plots.on_axes(self, ax, title)

    def _repr_html_(self) -> str:
        from pricebands.output import formats

        return formats.for_notebook(self)


def _public(value: Any) -> Any:
    if isinstance(value, Result):
        kinds = Public.__subclasses__()
        return next(kind for kind in kinds if issubclass(kind, type(value))).of(value)
    if isinstance(value, Mapping) and any(isinstance(one, Result) for one in value.values()):
        return {name: _public(one) for name, one in value.items()}
    return value


class Bands(bands.Bands, Public):
    """Every method returns these bands, which can give a band to new prices and rows."""

    def __reduce__(self) -> tuple[Callable[[str], Any], tuple[str]]:
        return _pickled(self)

    @in_keywords
    def assign(self, prices: ArrayLike, by: ArrayLike | None = None, labels: bool = False) -> Any:
        """Give the band number of each price, or its label.

        A Series gives a Series with the same index. Anything else gives an array, which holds
        floats if a price is missing (NaN), and None for a missing label.

        Args:
            prices: A list, an array or a Series. For bands of derived prices, those prices.
            by: Each price's group, if the bands have groups.
            labels: Give labels instead of numbers.

        >>> import pricebands
        >>> pricebands.jenks([9, 11, 21, 23], k=2).assign([10, 25], labels=True).tolist()
        ['Under 20', '20 and up']
        """
        values = columns.numbers_of(prices, self.reading)
        require(by is not None or not self.groups, "these bands are per group: pass by=.")
        names, name_of_row = [""], np.zeros(len(values), dtype=np.intp)
        if by is not None:
            names, name_of_row = columns.groups_of(columns.aligned(by, prices))
            require(len(name_of_row) == len(values), "the columns differ in length.")
        outcomes = [choice[labels] for choice in self.choices]
        result = np.array(outcomes, dtype=object if labels else np.int64)
        result = result[self.choose(values, names, name_of_row)]
        if (missing := np.isnan(values)).any():
            result = np.where(missing, np.array(None if labels else np.nan), result)
        return columns.shaped_like(prices, result, "band_label" if labels else "band")

    def label(self, data: Any, **options: Any) -> Any:
        """Return the same kind of frame, with `band` and `band_label`. A lazy one stays lazy.

        Args:
            data: A frame of pandas, polars, pyarrow, PySpark, DuckDB or Ibis. A path gives pandas.
            **options: `column`, `by` and the other input options, where they differ from the fit's.

        >>> import pandas as pd, pricebands
        >>> orders = pd.DataFrame({"price": [9, 11, 21, 23]})
        >>> pricebands.jenks(orders, k=2).label(orders)["band"].tolist()
        [1, 1, 2, 2]
        """
        return label(self, data, **options)


class Clusters(clusters.Clusters, Public):
    """`cluster` returns these clusters, which can give a cluster to new rows."""

    def __reduce__(self) -> tuple[Callable[[str], Any], tuple[str]]:
        return _pickled(self)

    @in_keywords
    def assign(self, rows: ArrayLike) -> Any:
        """Give the cluster of each row of a DataFrame, by column name, or of a 2-D array."""
        values = columns.table_of(rows, self.columns)
        chosen, missing = self.choose(values), np.isnan(values).any(axis=1)
        result = np.where(missing, np.nan, chosen) if missing.any() else chosen
        return columns.shaped_like(rows, result, "cluster")


class Report(report.Report, Public):
    """A report says what sells in each band, who sells there, and how that is changing."""

    fit: Bands


class Versus(versus.Versus, Public):
    """`versus` puts several files or frames side by side on common bands."""


class Inspection(inspection.Inspection, Public):
    """`inspect` says how `report` would read some rows."""


class Growth(growth.Growth, Public):
    """`growth` says why revenue moved between two periods."""

    fit: Bands


class Products(products.Products, Public):
    """`products` lists the products in each tier, with the ladder of their prices."""

    fit: Bands


class Drift(drift.Drift, Public):
    """`check` says how new prices differ from those behind saved bands."""

    saved: Bands


class Choice(studies.Choice, Public):
    """`choose_k` scores each number of bands, and recommends one."""


class Comparison(studies.Comparison, Public):
    """`compare` scores every method's bands on the same rows."""


def opened(saved: bands.Bands | clusters.Clusters) -> Bands | Clusters:
    """Make public whichever result a band file held."""
    return Bands.of(saved) if isinstance(saved, bands.Bands) else Clusters.of(saved)


def _pickled(result: Result) -> tuple[Callable[[str], Any], tuple[str]]:
    """Pickle as the band file's text and a public name, which outlast any move."""
    return loads, (json.dumps(result.to_dict()),)


@in_keywords
def loads(text: str | bytes) -> Bands | Clusters:
    """Open the text of a band file.

    Args:
        text: Its JSON.

    >>> import json, pricebands
    >>> loads(json.dumps(pricebands.jenks([9, 11, 21, 23], k=2).to_dict())).edges
    [20.0]
    """
    return opened(band_file.parse(text, "the text"))


# Pickles name this function, so they must find it there whatever module holds it.
loads.__module__ = "pricebands"
