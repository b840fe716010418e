"""Run a scan to its end, into a `Dataset` or into `Points`."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pricebands.errors import DataError
from pricebands.limits import MAX_GROUPS
from pricebands.model import Dataset, Floats, Ints, Mark, Points
from pricebands.reading.amounts import regrouped
from pricebands.reading.layout import clean
from pricebands.reading.options import ReadOptions
from pricebands.reading.scan import Rows, Scan, group_cells, open_tables
from pricebands.reading.table import Table
from pricebands.reading.tally import Tally, keys_of
from pricebands.wording import quoted

WATCHED = 3


def read_prices(
    options: ReadOptions, tables: Iterable[Table] | None = None, watch_extremes: bool = False
) -> Dataset:
    scan, tally, extremes = Scan(options), Tally(options.weight is not None), _Extremes()
    groups = _Groups(options.by)
    for rows in scan.all_rows(tables or open_tables(options)):
        amounts = rows.batch.amounts[rows.columns[0]]
        kept = slice(None) if rows.usable.all() else rows.usable
        keys = keys_of(groups.of(rows), amounts.forms[kept] if amounts.ambiguous else None)
        tally.add(amounts.values[kept], keys, None if rows.weights is None else rows.weights[kept])
        if watch_extremes:
            extremes.watch(rows)
    (convention,) = scan.conventions
    mark = convention.mark()
    prices, each = tally.finish(mark, options.by is not None)
    return Dataset(
        prices,
        scan.ledger.input(),
        replace(scan.origin, column=convention.name, decimal=mark, currency=convention.currency()),
        {name: each[number] for name, number in sorted(groups.numbers.items())},
        (*scan.ledger.notices(), *scan.notices),
        extremes.places[mark or "."],
        groups.spellings(),
    )


class _Groups:
    def __init__(self, by: str | None) -> None:
        self._by = by or ""
        self.numbers: dict[str, int] = {}
        self._by_spelling: dict[str, int] = {}

    def of(self, rows: Rows) -> Ints | None:
        """The group number of each usable row."""
        if rows.by is None:
            return None
        texts, text_of_row = group_cells(rows.batch, rows.by)
        text_of_row = text_of_row[rows.usable]
        number_of_text = np.zeros(len(texts), dtype=np.intp)
        for index in np.flatnonzero(np.bincount(text_of_row)).tolist():
            if (text := texts[index]) not in self._by_spelling:
                self._by_spelling[text] = self.numbers.setdefault(clean(text), len(self.numbers))
            number_of_text[index] = self._by_spelling[text]
        if len(self.numbers) > MAX_GROUPS:
            raise DataError(
                f"column {quoted(self._by)} has more than {MAX_GROUPS:,} groups, which is the "
                "limit. Give --by a broader category."
            )
        return number_of_text[text_of_row]

    def spellings(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for text in sorted({text.strip(" ") for text in self._by_spelling} - set(self.numbers)):
            found.setdefault(clean(text), []).append(text)
        return found


class _Extremes:
    """Where the dearest and the cheapest positive prices are. A pipe cannot be read again."""

    def __init__(self) -> None:
        self.places: dict[Mark, dict[float, str]] = {".": {}, ",": {}}

    def watch(self, rows: Rows) -> None:
        for mark, places in self.places.items():
            values = rows.batch.amounts[rows.columns[0]].read_with(mark)
            known = sorted(places)
            notable = values > 0
            if len(known) == 2 * WATCHED:
                notable &= (values < known[WATCHED - 1]) | (values > known[WATCHED])
            found = np.flatnonzero(notable & rows.usable)
            if not len(found):
                continue
            ranked = sorted({*known, *_ends(values[found])})
            kept = {*ranked[:WATCHED], *ranked[-WATCHED:]}
            self.places[mark] = {
                price: places.get(price)
                or rows.batch.place(found[(values[found] == price).argmax()])
                for price in kept
            }


def _ends(values: Floats) -> list[float]:
    ordered = np.sort(values)
    distinct = ordered[np.diff(ordered, prepend=0) > 0]
    return [*distinct[:WATCHED].tolist(), *distinct[-WATCHED:].tolist()]


def read_points(options: ReadOptions, tables: Iterable[Table] | None = None) -> Points:
    scan, seen = Scan(options), 0
    values, forms, weights, numbers = [], [], [], []
    for rows in scan.all_rows(tables or open_tables(options)):
        columns = [rows.batch.amounts[column] for column in rows.columns]
        values.append(np.stack([column.values[rows.usable] for column in columns], axis=1))
        forms.append(np.stack([column.forms[rows.usable] for column in columns], axis=1))
        weights.append(
            np.ones(len(values[-1])) if rows.weights is None else rows.weights[rows.usable]
        )
        kept = np.flatnonzero(rows.usable)
        numbers.append(seen + 1 + kept - np.searchsorted(rows.empty, kept))
        seen += rows.batch.size - len(rows.empty)
    table, form_table = np.concatenate(values), np.concatenate(forms)
    marks = tuple(convention.mark() for convention in scan.conventions)
    for column, mark in enumerate(marks):
        table[:, column] = regrouped(table[:, column], form_table[:, column], mark) + 0.0
    return Points(
        tuple(convention.name for convention in scan.conventions),
        marks,
        table,
        np.concatenate(weights),
        np.concatenate(numbers),
        scan.ledger.input(),
        (*scan.ledger.notices(), *scan.notices),
    )
