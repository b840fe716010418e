"""The options for reading, checked for the command line and the Python API alike."""

import codecs
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from pricebands.core.errors import DataError, UsageError, check_choice, flag, require
from pricebands.core.model import DateOrder, Mark, Origin, ReadSettings, TiersOf
from pricebands.core.plan import Kind, ToldPrice
from pricebands.core.roles import MONEY, OWN_OPTIONS, ROLES, Role
from pricebands.core.wording import quoted
from pricebands.reading.cells.currencies import sign_named
from pricebands.reading.layouts import Layout, load_layout

_OF_ANY_JOB = ("price", "weight", "divide_by", "sum_per", "parent")
# Told the rows read so far and, where the size is known, the share of the current file.
Progress: TypeAlias = Callable[[int, float | None], None]
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}


@dataclass(frozen=True, kw_only=True)
class ReportRequest:
    """The columns that a report names. It may let the others be guessed."""

    kind: Kind | None = None
    # Each column that was named, with its role.
    named: tuple[tuple[Role, str], ...] = ()
    statuses: tuple[str, ...] = ()  # their names say which role each has
    no_sale: tuple[tuple[str, str], ...] = ()  # each is a column and one of its values
    per_order: tuple[str, ...] = ()
    price_is: ToldPrice | None = None
    tiers_of: TiersOf | None = None
    layout: Layout | None = None
    guesses: bool = True
    reconciles: bool = False  # also without guessing
    # A job has no category, brand or profit guessed that it would not show.
    guesses_across: bool = True
    guesses_profit: bool = True

    def __post_init__(self) -> None:
        check_choice(self.kind, Kind, flag("--kind"))
        check_choice(self.tiers_of, TiersOf, flag("--tiers-of"))
        check_choice(self.price_is, ToldPrice, flag("--price-is"))
        require(
            self.kind != "catalogue" or not (self.names("qty", *MONEY) or self.price_is),
            f"a catalogue has no sales, so it takes no {flag('--qty')} or {flag('--revenue')}, "
            "nor any other option about revenue.",
        )
        for role in {role for role, _ in self.named}:
            is_once = ROLES[role].is_repeatable or len(self.names(role)) == 1
            require(is_once, f"only one column can have the role {role}.")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "ReportRequest":
        """Make the request from the options about columns, as Python's keywords name them."""

        def texts(keyword: str) -> tuple[str, ...]:
            value = given.get(keyword) or ()
            return (str(value),) if isinstance(value, str | int) else tuple(value)

        named = [(role, name) for role in OWN_OPTIONS for name in texts(role)]
        layout = None
        if (wanted := given.get("layout")) is not None:
            layout = load_layout(wanted)
        return cls(
            kind=given.get("kind"),
            named=(*named, *map(_role_and_column, texts("role"))),
            statuses=texts("status"),
            no_sale=tuple(map(_column_and_value, texts("no_sale"))),
            per_order=texts("per_order"),
            price_is=given.get("price_is"),
            tiers_of=given.get("tiers_of"),
            layout=layout,
            guesses=not (given.get("no_guess") or layout),
            reconciles=bool(given.get("reconcile") or layout),
        )

    def names(self, *roles: Role) -> tuple[str, ...]:
        """List the columns that an option gives these roles."""
        return tuple(name for role, name in self.named if role in roles)

    @property
    def says_nothing(self) -> bool:
        """Whether it names no column and allows no guess, so that only the price is read."""
        return self == ReportRequest(guesses=False, tiers_of=self.tiers_of and "rows")

    def may_have(self, role: Role) -> bool:
        """Tell whether a column with this role is named, or may be found."""
        return self.guesses or bool(
            self.names(role) or (self.layout and role in self.layout.columns)
        )


def _column_and_value(written: str) -> tuple[str, str]:
    column, equals, value = written.partition("=")
    message = f"{flag('--no-sale')} takes COLUMN=VALUE, and not {quoted(written)}."
    require(bool(equals and column.strip()), message)
    return column, value


def _role_and_column(written: str) -> tuple[Role, str]:
    role, _, column = written.partition("=")
    known = [role for role, use in ROLES.items() if use.meaning and role not in _OF_ANY_JOB]
    require(
        role.strip() in known and bool(column.strip()),
        f"{flag('--role')} takes ROLE=COLUMN, and not {quoted(written)}. The roles are "
        f"{', '.join(known)}.",
    )
    return role.strip(), column


@dataclass(frozen=True)
class ReadOptions:
    """What to read, and how."""

    files: tuple[str, ...] = ("-",)
    columns: tuple[str, ...] = ()
    weight: str | None = None
    where: tuple[str, ...] = ()
    by: str | None = None
    divide_by: str | None = None
    sum_per: str | None = None
    currency: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    decimal: Mark | None = None
    date_order: DateOrder | None = None
    no_header: bool = False
    skip_lines: int = 0
    sheet: str | None = None
    strict: bool = False
    # How the columns of a band file were read, one for each of `columns`. It settles a decimal
    # mark that the cells leave open, and the currency must not contradict it.
    saved: tuple[ReadSettings, ...] = ()
    # A band file says that amounts are in cents, except in these currencies.
    cents_except: tuple[str, ...] | None = None
    # A band file's groups, whose spellings win over those of the data.
    saved_groups: tuple[str, ...] = ()
    # These come from a band file, and apply only to files that have their columns.
    weight_is_saved: bool = False
    where_is_saved: bool = False
    # Every column will be asked for.
    whole_rows: bool = False
    report: ReportRequest | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        require(self.files.count("-") <= 1, "standard input (-) can be read only once.")
        require(self.skip_lines >= 0, f"{flag('--skip-lines')} cannot be negative.")
        require(
            self.divide_by is None or self.sum_per is None,
            f"give {flag('--divide-by')} or {flag('--sum-per')}, not both: line totals add up as "
            "they are.",
        )
        check_choice(self.decimal, Mark, flag("--decimal"))
        check_choice(self.date_order, DateOrder, flag("--date-order"))
        if self.currency is not None and sign_named(self.currency) is None:
            raise UsageError(
                f"{flag('--currency')} {quoted(self.currency)} is unknown. Try USD, EUR or '$'."
            )
        if self.delimiter is not None:
            self._check_delimiter(_DELIMITER_NAMES.get(self.delimiter.lower(), self.delimiter))
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
                codecs.getincrementaldecoder(self.encoding)
            except LookupError:
                raise UsageError(
                    f"{flag('--encoding')} {self.encoding} is unknown. Try utf-8, cp1252 or gbk."
                ) from None

    def _check_delimiter(self, delimiter: str) -> None:
        require(
            len(delimiter.encode(errors="replace")) == 1 and delimiter not in '"\r\n\0',
            f"{flag('--delimiter')} takes one ASCII character, such as ';', or the word tab.",
        )
        object.__setattr__(self, "delimiter", delimiter)

    def with_request(self, request: ReportRequest) -> "ReadOptions":
        """Add a report's request, and what its layout says where no option says otherwise."""
        if (layout := request.layout) is None:
            return replace(self, report=request)
        said: dict[str, Any] = {}
        if self.divide_by is None and self.sum_per is None:
            said |= {
                key: layout.columns[key][0] for key in _OF_ANY_JOB[1:4] if key in layout.columns
            }
            said |= {"weight": self.weight} if self.weight else {}
        [price] = layout.columns["price"]
        if self.columns:  # a price that is named is banded as it stands
            request = replace(request, layout=replace(layout, bands_of_totals=True))
        elif price not in layout.spellings:
            said["columns"] = (price,)  # it shows where the header is
        return replace(self.with_input_of(layout), report=request, **said)

    def with_input_of(self, layout: Layout) -> "ReadOptions":
        """Add the input options of a layout, where no option says otherwise."""
        said = {key: value for key, value in layout.input.items() if not getattr(self, key)}
        try:
            return replace(self, **said)
        except UsageError as error:
            raise DataError(f"the layout {layout.name} has a wrong value: {error}") from None

    def source(self, read_as: ReadSettings) -> Origin:
        """Say how to read the same input again. A stream or a frame has no name for that."""
        paths = [Path(name) for name in self.files]
        has_names = "-" not in self.files and all(one.is_file() or one.is_dir() for one in paths)
        # What a band file settled must be said outright, to be read alike without that file.
        settled = read_as if self.saved else ReadSettings()
        sign = (settled.currency.prefix + settled.currency.suffix).strip()
        values = {
            "--currency": self.currency or (sign if settled.currency_stated else None),
            "--delimiter": "tab" if self.delimiter == "\t" else self.delimiter,
            "--encoding": self.encoding,
            "--decimal": self.decimal or settled.decimal,
            "--date-order": self.date_order,
            "--no-header": self.no_header,
            "--skip-lines": self.skip_lines,
            "--sheet": self.sheet,
            "--strict": self.strict,
        }
        return Origin(
            tuple(path.name or "." for path in paths if has_names),
            tuple((name, one is True or str(one)) for name, one in values.items() if one),
        )

    def layout_flags(self) -> set[str]:
        """List the given options that only some formats use."""
        given = {
            "--delimiter": self.delimiter is not None,
            "--encoding": self.encoding is not None,
            "--no-header": self.no_header,
            "--skip-lines": self.skip_lines > 0,
            "--sheet": self.sheet is not None,
        }
        return {flag for flag, is_given in given.items() if is_given}
