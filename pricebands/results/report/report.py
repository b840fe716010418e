"""`Report` says what sells in each band, who sells there, and how that is changing."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from pricebands.core.limits import TRUSTED_ROWS
from pricebands.core.model import Json, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.plan import Kind, Plan
from pricebands.core.revenue import ByStatus, Statement, revenue_to_dict
from pricebands.results.bands import Bands
from pricebands.results.report.figures import (
    BandFigures,
    Cell,
    Finding,
    Line,
    OverTime,
)
from pricebands.results.report.words import Words, words_for
from pricebands.results.result import Result, rows_by_group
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
    statement: Statement
    percentages: frozenset[str]  # the averaged columns that were written with %
    top: int
    every_was_asked: bool = False
    findings: Sequence[Finding] = ()
    notices: tuple[Notice, ...] = ()
    # With --by, each value has a report on its own bands, which knows its name as `group`.
    groups: Mapping[str, Self] = field(default_factory=dict)
    group: str | None = None
    # The groups are in different currencies, so the whole has no bands, and its amounts are NaN.
    currencies_differ: bool = False

    def __repr__(self) -> str:
        return f"Report(edges={self.edges}, rows={self.all.rows})"

    @property
    def edges(self) -> list[float]:
        """These are the prices at which one band ends and the next starts."""
        return self.fit.edges

    @property
    def left_out(self) -> Sequence[ByStatus]:
        """The rows that were no sales, by their status."""
        return self.statement.left_out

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
    def row_is(self) -> Literal["order", "product", None]:
        """What each row is, if the file has one row for each order or for each product."""
        role: Literal["order", "product"] = "order" if self.kind == "sales" else "product"
        is_one_each = self.counts.get(self.columns.name(role) or "") == self.all.rows
        # An order of one product, with its quantity, is still spoken of by its items.
        return (
            role if is_one_each and not (role == "order" and self.columns.of("product")) else None
        )

    @property
    def words(self) -> Words:
        """The figures and tables have the titles that suit the kind of rows."""
        return words_for(self.columns, self.row_is)

    @property
    def thin(self) -> list[int]:
        """These tiers have too few rows for their figures to say much."""
        return [band.band for band in self.bands if band.band and band.cell.rows < TRUSTED_ROWS]

    @property
    def tier_names(self) -> list[str]:
        """These are the names that the tiers of the groups share, if they have any."""
        named = (one.fit.names for one in self.groups.values() if one.fit.names)
        return self.fit.names or next(named, [])

    @property
    def tiers(self) -> dict[str, Cell]:
        """Each name adds up its tier over the groups that fill the names, in one currency."""
        if self.currencies_differ or not self.groups:
            return {}
        bands = [band for one in self.groups.values() if one.fit.names for band in one.bands]
        return {
            name: self.all.added(band.cell for band in bands if band.band == number)
            for number, name in enumerate(self.tier_names, 1)
        }

    def count_name(self, column: str) -> str:
        """This is the title under which a column's different values are counted."""
        titles = {self.columns.name("product"): "Products", self.columns.name("order"): "Orders"}
        return titles.get(column, column)

    def tables(self) -> list[Table]:
        """The tables start with the summary, and end with how the figures were made."""
        from pricebands.results.report.overview import grouped_tables
        from pricebands.results.report.tables import all_tables

        return grouped_tables(self) if self.groups else all_tables(self)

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
            **revenue_to_dict(self.columns, self.statement),
            "unread": dict(self.unread),
            "notices": [notice.to_dict() for notice in self.notices],
            "findings": [finding._asdict() for finding in self.findings],
            "bands": [band.to_dict() for band in self.bands],
            "all": self.all.to_dict() | {"counts": dict(self.counts)},
            "across": {column: _cells(lines, "name") for column, lines in self.across.items()},
            "over_time": over_time,
            "scale": self.fit.scale,
            "scores": asdict(self.fit.scores),
        } | self._of_groups()

    def _of_groups(self) -> Json:
        if self.group is not None:
            return {"thin": self.thin, "has_names": bool(self.fit.names)}
        if not self.groups:
            return {}
        found: Json = {"by": self.columns.name("by"), "currencies_differ": self.currencies_differ}
        if self.currencies_differ:
            unknown = {"amount": None, "sums": dict.fromkeys(self.all.sums)}
            found["all"] = self.all.to_dict() | unknown | {"counts": dict(self.counts)}
        found["tiers"] = [{"name": name, **cell.to_dict()} for name, cell in self.tiers.items()]
        return found | {"groups": {name: one.to_dict() for name, one in self.groups.items()}}

    def rows(self) -> list[Json]:
        """The CSV has a row for every cell of the report or, with groups, of each group's."""
        if self.groups:
            return rows_by_group(self.groups)
        thin = self.thin
        labels = {band.band: band.label for band in self.bands}
        count_keys = {name: f"count:{name}" for name in self.counts}

        def row(place: Any, band: int | None, cell: Cell, counts: Mapping[str, int]) -> Json:
            part, column, name = place
            label = "All" if band is None else labels[band]
            found = {"part": part, "column": column, "name": name, "band": band, "label": label}
            found |= cell.measures
            for counted, key in count_keys.items():
                found[key] = counts.get(counted)
            if cell.mean_sums:
                found |= {f"mean:{averaged}": mean for averaged, mean in cell.means.items()}
            if self.group is not None:
                found["thin"] = band in thin if part == "bands" else None
            return found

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
