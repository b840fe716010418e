"""The plan says what each column is for, and why, and so how revenue is worked out."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from pricebands.core.model import Json
from pricebands.core.roles import COUNTED, MONEY, ROLES, SPLITTING, STATUSES, CellType, Role

# A column was named by an option, a band file or a layout file, is the obvious one, or is a guess
# that rests on its name, on the layout of a known export or on the evidence of the rows.
Reason: TypeAlias = Literal[
    "option", "band_file", "layout_file", "obvious", "name", "layout", "evidence"
]
Kind: TypeAlias = Literal["sales", "listings", "catalogue"]
# The kind was told, or shows by a known export's header, an order id, a date of sale, a quantity or
# a total beside a date, a quantity beside a unit price or a line's total, a count of units sold,
# a means of payment beside a date, or by none of those.
KindSign: TypeAlias = Literal[
    "option", "layout", "order", "sale_date", "dated", "priced_units", "count_sold", "paid_for",
    "no_sign",
]  # fmt: skip
PriceIs: TypeAlias = Literal["unit", "line_total"]
ToldPrice: TypeAlias = Literal["unit", "line_total", "unknown"]
Basis: TypeAlias = Literal["option", "layout", "arithmetic", "name"]
DoubtCode: TypeAlias = Literal[
    "unit_or_total", "quantity", "total", "per_order", "discount", "extras", "refund", "unreadable",
    "counter", "part_paid", "negative", "payout", "told", "not_in_layout",
]  # fmt: skip


@dataclass(frozen=True)
class Planned:
    """One column in one role. A column with two roles is planned twice."""

    role: Role
    name: str  # as the first file has it
    reason: Reason
    # The name or the number that the user gave, which is looked up again in each file.
    asked_as: str | None = None
    # The kind of name that a guess went by, such as "brand". Another file may spell it otherwise.
    named_like: str | None = None
    # The summed column that a currency column belongs to.
    belongs_to: "Planned | None" = None
    # It holds products' codes, in which case matters, as it does not in names.
    is_code: bool = False

    @property
    def cell_type(self) -> CellType:
        """How the cells are parsed."""
        return "id" if self.is_code and self.role == "product" else ROLES[self.role].cell_type

    @property
    def is_guess(self) -> bool:
        """Whether the column may be dropped if the rows refute it."""
        return self.reason in ("name", "layout", "evidence")


class Evidence(NamedTuple):
    """What shows whether the price is for one unit or is a line's total."""

    price_is: PriceIs
    # The arithmetic is that of `column`, and the vote is that of the products. "single" means that
    # every row is one unit.
    shown_by: Literal["option", "layout", "arithmetic", "vote", "name", "single"]
    column: str | None = None


class Possible(NamedTuple):
    """One way to read revenue that the file leaves open, and the sum that it would give."""

    plan: "Plan"
    amount: float | None = None


class Doubt(NamedTuple):
    """Why revenue is withheld, the column that is the cause, and the readings that are possible."""

    code: DoubtCode
    column: str = ""
    readings: tuple[Possible, ...] = ()


@dataclass(frozen=True)
class Meaning:
    """What a report's rows are, and what is known of their money."""

    kind: Kind = "catalogue"
    sign: KindSign = "no_sign"
    layout: str | None = None
    evidence: Evidence | None = None  # None without a quantity, or where nothing shows it
    # What revenue rests on. Sales have a basis or a doubt, or neither until the rows are read.
    basis: Basis | None = None
    doubt: Doubt | None = None
    # These amounts and statuses belong to the whole order, on whichever of its lines they stand.
    per_order: frozenset[str] = frozenset()
    tax_in_price: str | None = None  # a column of tax that is part of the shelf price
    # The rules for returns, blank cells and repeated orders apply.
    reconciles: bool = False
    # The price column is each line's takings, so a line with no quantity still counts.
    price_is_takings: bool = False
    bands_of_totals: bool = False  # a line's total is banded as it stands, and not divided
    has_unknown_units: bool = False  # a guessed quantity could not be read
    has_kinds_of_discount: bool = False  # a column says which discounts are percentages
    may_be_snapshots: bool = False
    # The rows are snapshots from so many dates, in this column.
    snapshots: int = 0
    snapshot_column: str | None = None
    # The variants of a listing each repeat its count sold, so they share that count.
    has_variants: bool = False

    @property
    def price_is(self) -> PriceIs | None:
        """What the price is for. It is None without a quantity, or where nothing shows it."""
        return self.evidence.price_is if self.evidence else None

    @property
    def is_open(self) -> bool:
        """Whether the rows have yet to show what revenue is."""
        return self.kind == "sales" and self.basis is None and self.doubt is None


@dataclass(frozen=True)
class Plan:
    """The columns that a run uses."""

    columns: tuple[Planned, ...]
    meaning: Meaning = Meaning()

    def of(self, *roles: Role) -> list[Planned]:
        """List the columns with these roles, in the order of the roles."""
        return [one for role in roles for one in self.columns if one.role == role]

    def one(self, role: Role) -> Planned | None:
        """Give the column with a role that only one can have, if there is one."""
        return next(iter(self.of(role)), None)

    def name(self, role: Role) -> str | None:
        """Give the name of the column with this role, if there is one."""
        return next(iter(self.names(role)), None)

    def names(self, *roles: Role) -> tuple[str, ...]:
        """List the names of the columns with these roles, each once."""
        return tuple(dict.fromkeys(one.name for one in self.of(*roles)))

    def plus(self, *added: Planned) -> "Plan":
        """Add columns, except any that has its role already."""
        have = {(one.role, one.name) for one in self.columns}
        new = {(one.role, one.name): one for one in added if (one.role, one.name) not in have}
        return replace(self, columns=(*self.columns, *new.values()))

    def without(self, dropped: Collection[Planned]) -> "Plan":
        """Take columns out."""
        return replace(self, columns=tuple(one for one in self.columns if one not in dropped))

    def where(self, **meaning: Any) -> "Plan":
        """Change some fields of the meaning."""
        return replace(self, meaning=replace(self.meaning, **meaning))

    @property
    def has_revenue(self) -> bool:
        """Whether a report's amounts are revenue, and not only sums of prices."""
        return self.meaning.basis is not None

    @property
    def counts_blank_as_one(self) -> bool:
        """Whether a line with no quantity is one unit, as it is where its total is its revenue."""
        return self.meaning.price_is == "line_total" and not self.of("revenue")

    @property
    def moment(self) -> Planned | None:
        """The time of sale, where it stands in for a missing order number until rows are seen."""
        return next((one for one in self.of("order") if one.reason == "evidence"), None)

    @property
    def price(self) -> str:
        """The name of the price column."""
        return self.columns[0].name

    @property
    def figures(self) -> list[Planned]:
        """The columns that a report works out its figures from, or splits them by."""
        return self.of("qty", *MONEY, "listing", "sum", "mean", *SPLITTING)

    @property
    def guessed(self) -> tuple[str, ...]:
        """The names of the columns that were taken without being named."""
        roles = "qty", "product", "order", "across", "date", *STATUSES, *MONEY, "sum", "price"
        return tuple(dict.fromkeys(one.name for one in self.of(*roles) if one.is_guess))

    def to_dict(self) -> Json:
        """Give `columns` of a report's JSON."""
        single = "price", "qty", "date", "order", "product", "revenue"
        return {
            **{role: self.name(role) for role in single},
            "across": list(self.names("across")),
            "sums": list(self.names("sum")),
            "means": list(self.names("mean")),
            "status": list(self.names(*STATUSES)),
            "counts": list(self.names(*COUNTED)),
            "guessed": list(self.guessed),
            **{role: self.name(role) for role in ("divide_by", "sum_per", "weight")},
        }
