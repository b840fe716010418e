"""`Report` says what sells in each band, who sells there, and how that is changing."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from pricebands.core.model import Json, LeftOut, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.plan import Kind, Plan
from pricebands.results.bands import Bands
from pricebands.results.report.figures import (
    BandFigures,
    Cell,
    Finding,
    Line,
    OverTime,
)
from pricebands.results.report.words import Words, words_for
from pricebands.results.result import Result
from pricebands.results.table import Table


@dataclass(frozen=True, kw_only=True, repr=False)
class Report(Result):
    """A report holds the figures of each band, split by other columns and by period."""

    files: Sequence[str]
    columns: Plan
    # The edges, with the scores and the prices of these rows.
    fit: Bands
    input: RowCounts
    bands: Sequence[BandFigures]  # band 0 first, if it has rows
    all: Cell
    counts: Mapping[str, int]
    across: Mapping[str, Sequence[Line]]  # the largest first
    over_time: OverTime | None
    # For each column, the rows that count in every other figure but have nothing readable in it.
    unread: Mapping[str, int]
    # The rows that were no sales, by their status.
    left_out: Sequence[LeftOut]
    percentages: frozenset[str]  # the averaged columns that were written with %
    top: int
    findings: Sequence[Finding] = ()
    notices: tuple[Notice, ...] = ()

    def __repr__(self) -> str:
        return f"Report(edges={self.edges}, rows={self.all.rows})"

    @property
    def edges(self) -> list[float]:
        """These are the prices at which one band ends and the next starts."""
        return self.fit.edges

    @property
    def volume_name(self) -> str:
        """This word says what volume is counted in."""
        return "rows" if self.all.units is None else "units"

    @property
    def kind(self) -> Kind:
        """The rows are sales, listings with a count sold, or a catalogue."""
        return self.columns.meaning.kind

    @property
    def amount_kind(self) -> Literal["revenue", "totals", "prices"]:
        """The amount counts as revenue only where it is known to be that."""
        return "revenue" if self.columns.has_revenue else "prices"

    @property
    def words(self) -> Words:
        """The figures and tables have the titles that suit the kind of rows."""
        return words_for(self.columns)

    def count_name(self, column: str) -> str:
        """This is the title under which a column's different values are counted."""
        titles = {self.columns.name("product"): "Products", self.columns.name("order"): "Orders"}
        return titles.get(column, column)

    def tables(self) -> list[Table]:
        """The tables start with the summary, and end with how the figures were made."""
        from pricebands.results.report.tables import all_tables

        return all_tables(self)

    def to_dict(self) -> Json:
        """The JSON has every figure, with all the values of a column and not only the top ones."""
        over_time = None
        if self.over_time:
            periods = self.over_time.periods
            over_time = {
                "column": self.over_time.column,
                "every": self.over_time.every,
                "first_day": self.over_time.first_day,
                "last_day": self.over_time.last_day,
                "part_periods": [line.name for line in periods if line.is_part],
                "cells": _cells(periods, "period"),
            }
        return {
            "kind": self.kind,
            "price_is": self.columns.meaning.price_is,
            "has_revenue": self.columns.has_revenue,
            "columns": self.columns.to_dict(),
            "edges": self.edges,
            "input": self.input.to_dict(of_a_report=True),
            "left_out": [line._asdict() for line in self.left_out],
            "unread": dict(self.unread),
            "notices": [notice.to_dict() for notice in self.notices],
            "findings": [finding._asdict() for finding in self.findings],
            "bands": [band.to_dict() for band in self.bands],
            "all": self.all.to_dict() | {"counts": dict(self.counts)},
            "across": {column: _cells(lines, "name") for column, lines in self.across.items()},
            "over_time": over_time,
            "scale": self.fit.scale,
            "scores": asdict(self.fit.scores),
        }

    def rows(self) -> list[Json]:
        """The CSV has a row for every cell of the report."""
        labels = {band.band: band.label for band in self.bands}

        def row(place: Any, band: int | None, cell: Cell, counts: Mapping[str, int]) -> Json:
            where = dict(zip(("part", "column", "name"), place, strict=True))
            where |= {"band": band, "label": "All" if band is None else labels[band]}
            means = {f"mean:{name}": mean for name, mean in cell.means.items()}
            different = {f"count:{name}": counts.get(name) for name in self.counts}
            return where | cell.measures | different | means

        rows = [row(("bands", None, None), b.band, b.cell, b.counts) for b in self.bands]
        rows.append(row(("all", None, None), None, self.all, self.counts))
        parts = [("across", column, lines) for column, lines in self.across.items()]
        if self.over_time:
            parts.append(("over_time", self.over_time.column, self.over_time.periods))
        for part, column, lines in parts:
            for line in lines:
                for band, cell in line.by_band.items():
                    rows.append(row((part, column, line.name), band, cell, {}))
        return rows


def _cells(lines: Sequence[Line], key: str) -> list[Json]:
    return [
        {key: line.name, "band": band, **cell.to_dict()}
        for line in lines
        for band, cell in line.by_band.items()
    ]
