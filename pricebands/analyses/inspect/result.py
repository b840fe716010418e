"""`Inspection` says how `report` would read a file, and how to ask for that outright."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pricebands.analyses.report.summary import kept_tables, steps_tables
from pricebands.analyses.report.words import understanding
from pricebands.analyses.result import Column, Row, SmallResult, Table
from pricebands.core.errors import DataError
from pricebands.core.model import (
    ColumnSample,
    FileFormat,
    FormatKind,
    Json,
    ReadSettings,
    RowCounts,
)
from pricebands.core.notices import Notice
from pricebands.core.plan import Kind, Plan, Planned, PriceIs
from pricebands.core.revenue import ByStatus, Statement, revenue_to_dict, why_no_revenue
from pricebands.core.roles import DEDUCTIONS, ROLES, STATUSES, TAKINGS, Role
from pricebands.core.wording import in_units, joined, listed, phrase, quoted, say

_BY_EVIDENCE: dict[Role, str] = {
    "qty": phrase("The price times it makes a total."),
    "outside": phrase("Revenue is already net of it, or it says the same as another column."),
    "divide_by": phrase("The price is for the whole line."),
    "weight": phrase("The price is for one unit."),
    **dict.fromkeys(TAKINGS, phrase("It says what was paid for the goods.")),
    **dict.fromkeys(DEDUCTIONS, phrase("It has not been taken off yet.")),
}
_NAMED_LIKE = {
    "sold": phrase("It looks like a count of units sold."),
    "qty": phrase("It is named like a quantity."),
    "profit": phrase("It is named like a profit."),
    "sale_date": phrase("It is named like a date of sale."),
    "saved_at": phrase("It is named like a time of saving."),
    "listing_id": phrase("It is named like a listing's id."),
    "order": phrase("It is named like an order number."),
    "title": phrase("It is named like a product's name."),
    "price": phrase("It is named like a price."),
    "date": phrase("It is named like a date."),
    "period": phrase("It is named like a period."),
    "product": phrase("It is named like a product."),
    "sku": phrase("It is named like an SKU."),
    "brand": phrase("It is named like a brand."),
    "category": phrase("It is named like a category."),
    "currency": phrase("It is named like a currency."),
}
LONGEST_CELL = 24
_FORMATS: dict[FormatKind, str] = {
    "delimited": phrase("delimited text"),
    "workbook": phrase("workbook"),
    "json": phrase("JSON"),
    "parquet": phrase("Parquet"),
    "frame": phrase("data frame"),
}
_MARKS = {
    ",": phrase("comma"),
    ";": phrase("semicolon"),
    "\t": phrase("tab"),
    " ": phrase("space"),
    "|": phrase("bar"),
    ".": phrase("point"),
}
_SKIPPED = {
    "blank": phrase("The price is blank"),
    "unreadable": phrase("The price cannot be read"),
    "filtered": phrase("A condition fails, or a quantity or an order is missing"),
    "totals": phrase("It is a row of totals"),
    "not_sold": phrase("Its status says that it was no sale"),
    "repeated": phrase("Its order stands in another file too"),
    "superseded": phrase("A later snapshot replaces it"),
}


def _described(plan: Plan, column: str) -> tuple[list[str], list[str]]:
    """Give a column's roles, and a sentence for each different reason."""
    planned = [one for one in plan.of(*ROLES) if one.name == column and ROLES[one.role].title]
    if any(one.role == "product" for one in planned):
        planned = [one for one in planned if one.role != "title"]
    roles, reasons = (
        [say(ROLES[one.role].title) for one in planned],
        [_reason(one) for one in planned],
    )
    if column in plan.meaning.per_order:
        reasons.append(say("It belongs to the whole order, and counts once."))
    if column == plan.meaning.snapshot_column:
        roles.append(say("date of snapshot"))
        reasons.append(say("The same products stand on several of its dates."))
    return roles, list(dict.fromkeys(reasons))


def _reason(planned: Planned) -> str:
    match planned.reason:
        case "option" | "band_file":
            return say("An option names it.")
        case "obvious":
            return say("It is called price, or is the only column.")
        case "layout":
            return say("This kind of export has it there.")
        case "layout_file":
            return say("The layout names it.")
        case "evidence":
            return say(_BY_EVIDENCE.get(planned.role, phrase("Its cells show it.")))
    if planned.role == "price":
        return say("Its name and its cells fit a price best.")
    if planned.role in STATUSES:
        return say("Its name and its values are those of a status.")
    like = planned.named_like or planned.role
    return say(_NAMED_LIKE.get(like, phrase("It is named like a {role}.")), role=like)


@dataclass(frozen=True, kw_only=True, repr=False)
class Inspection(SmallResult):
    """Where the price is unclear, an inspection has candidates, and no plan, rows or command."""

    name: str
    format: FileFormat
    samples: Sequence[ColumnSample]
    columns: Plan | None = None
    input: RowCounts | None = None
    statement: Statement = field(default_factory=Statement)
    reading: ReadSettings = field(default_factory=ReadSettings)
    # These say the same outright: to `pricebands.report`, and to a POSIX shell.
    keywords: Mapping[str, Any] = field(default_factory=dict)
    command: str | None = None
    layout_file: str | None = None  # the text of one
    # Why no column could be taken for the price.
    doubt: str | None = None
    notices: tuple[Notice, ...] = ()
    # A terminal's table would break the command's line, so there it is written apart.
    tables_have_command: bool = True

    def __repr__(self) -> str:
        return f"Inspection(kind={self.kind!r}, command={self.command!r})"

    @property
    def kind(self) -> Kind | None:
        """The rows are sales, listings with a count sold, or a catalogue."""
        return self.columns.meaning.kind if self.columns else None

    @property
    def price_is(self) -> PriceIs | None:
        """It is None without a quantity, or where nothing shows it."""
        return self.columns.meaning.price_is if self.columns else None

    @property
    def left_out(self) -> Sequence[ByStatus]:
        """The rows that were no sales, by their status."""
        return self.statement.left_out

    @property
    def candidates(self) -> list[str]:
        """Where the price is unclear, these columns could be money."""
        return [one.name for one in self.samples if one.may_be_money and self.doubt]

    @property
    def understanding(self) -> str:
        """Say how the file was understood, or why it was not."""
        if self.columns is None:
            return say("The price is unclear: {doubt}", doubt=self.doubt)
        return understanding(self.columns)

    def _described(self, sample: ColumnSample) -> tuple[list[str], list[str]]:
        if self.columns:
            return _described(self.columns, sample.name)
        return (
            ([say("could be the price")], [say("It holds amounts.")])
            if sample.may_be_money
            else ([], [])
        )

    def to_dict(self) -> Json:
        """`kind`, `price_is`, `columns`, `input` and `left_out` are as in the report."""
        return {
            "kind": self.kind,
            "price_is": self.price_is,
            "has_revenue": bool(self.columns and self.columns.has_revenue),
            "columns": self.columns.to_dict() if self.columns else None,
            "command": self.command,
            "understanding": self.understanding,
            "candidates": self.candidates,
            "file_format": self.format._asdict(),
            "file_columns": [
                {"name": one.name, "sample": list(one.cells), "roles": roles, "reasons": reasons}
                for one in self.samples
                for roles, reasons in [self._described(one)]
            ],
            "input": self.input.to_dict(of_a_report=True) if self.input else None,
            **revenue_to_dict(self.columns or Plan(()), self.statement),
            "notices": [notice.to_dict() for notice in self.notices],
        }

    def to_layout(self) -> str:
        """Give the text of a layout file that reads later exports in the same way."""
        if self.layout_file is None:
            raise DataError(f"there is no layout to write, because {self.doubt}")
        return self.layout_file

    def rows(self) -> list[Json]:
        """The CSV has a row for each column of the file."""
        return [
            {
                "column": one.name,
                "sample": " | ".join(one.cells),
                "role": ", ".join(roles),
                "reason": " ".join(reasons),
            }
            for one in self.samples
            for roles, reasons in [self._described(one)]
        ]

    def tables(self) -> list[Table]:
        """The tables go from the file to its columns, its rows and the command."""
        tables = [self._file_table(), *self._column_tables()]
        if self.input and self.columns:
            tables += self._row_tables(self.input)
            for account in kept_tables, steps_tables:
                tables += account(self.columns, self.statement, self.reading)
            tables.append(self._command_table())
        return tables

    def _file_table(self) -> Table:
        kind, encoding, separator, sheet, decimal = self.format
        marks = {mark: say(name) for mark, name in _MARKS.items()}
        facts = {
            say("Format"): say(_FORMATS[kind]),
            say("Encoding"): encoding,
            say("Separator"): marks.get(separator or "", separator),
            say("Sheet"): sheet,
            say("Decimal mark"): marks.get(decimal or ""),
        }
        known = tuple((name, value) for name, value in facts.items() if value)
        lead = [self.understanding, *(why_no_revenue(self.columns) if self.columns else ())]
        return Table(say("Inspection"), self.name, lead=lead, facts=known)

    def _column_tables(self) -> list[Table]:
        used, others = [], []
        for one in self.samples:
            roles, reasons = self._described(one)
            cells = [quoted(cell, LONGEST_CELL) for cell in one.cells]
            if roles:
                used.append(Row([one.name, cells[:1], listed(roles, len(roles)), joined(reasons)]))
            else:
                others.append(Row([one.name, cells]))
        named = [Column(say("Column"), "name"), Column(say("Sample"), "words")]
        explained = [*named, Column(say("Role"), "text"), Column(say("Reason"), "text")]
        tables = (
            Table(
                say("Columns in use") if self.columns else say("Candidates"), "", explained, used
            ),
            Table(say("Other columns"), "", named, others),
        )
        return [table for table in tables if table.rows]

    def _row_tables(self, taken: RowCounts) -> list[Table]:
        skipped = taken.to_dict(of_a_report=True)["skipped"]
        rows = [Row([say(why), skipped[key]]) for key, why in _SKIPPED.items() if skipped[key]]
        used, of = f"{taken.used:,}", in_units(taken.rows, "row")
        lead = [say("A report would use {used} of {rows}.", used=used, rows=of)]
        columns = [Column(say("Why a row is skipped"), "text"), Column(say("Rows"))] if rows else []
        tables = [Table(say("Rows"), "", columns, rows, lead=lead)]
        if self.left_out:
            columns = [
                Column(say("Column"), "name"),
                Column(say("Status"), "name"),
                Column(say("Rows")),
            ]
            columns.append(Column(say("Amount"), decimals=2))
            tables.append(
                Table(say("No sales"), "", columns, [Row(line) for line in self.left_out])
            )
        return tables

    def _command_table(self) -> Table:
        lead = [
            say(
                "This command guesses nothing, and gives the same figures. To keep the reading "
                "as a layout file instead, add -o shop.toml."
            )
        ]
        if self.command and self.tables_have_command:
            lead.append(self.command)
        return Table(say("Command"), lead=lead)
