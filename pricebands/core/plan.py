"""The plan says what each column is for, and why. It is made once, before any row is used."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from pricebands.core.model import Json

_OfEveryJob: TypeAlias = Literal["price", "weight", "by", "divide_by", "sum_per", "currency"]
_OfAReport: TypeAlias = Literal[
    "qty", "sum", "sum_currency", "date", "across", "order", "product", "count"
]
Role: TypeAlias = _OfEveryJob | _OfAReport
# An id is text with too many different values to keep, so only its fingerprint is kept.
# A name is kept in the same way, but its case and width make no difference.
# A number is what a condition compares: an amount, a count or a percentage.
CellType: TypeAlias = Literal["amount", "count", "number", "date", "text", "id", "name"]
# A column was named by an option or by a band file, is the obvious one, or is a guess that rests
# on its name or on the layout of a known export.
Reason: TypeAlias = Literal["option", "band_file", "obvious", "name", "layout"]

_ROLES_BY_TYPE: dict[CellType, tuple[Role, ...]] = {
    "amount": ("price",),
    "count": ("weight", "divide_by", "qty", "sum"),
    "date": ("date",),
    "text": ("by", "currency", "sum_currency", "across"),
    "id": ("sum_per", "order"),
    "name": ("product", "count"),
}
_CELL_TYPES = {role: cell_type for cell_type, roles in _ROLES_BY_TYPE.items() for role in roles}
# These have their different values counted.
COUNTED: tuple[Role, ...] = ("product", "order", "count")
# These only split or count the rows. They decide neither a row's fate nor what it is worth.
SPLITTING: tuple[Role, ...] = ("date", "across", *COUNTED)


@dataclass(frozen=True)
class Planned:
    """One column has one role in a run. A column with two roles is planned twice."""

    role: Role
    name: str  # as the first file has it
    reason: Reason
    # The name or the number that the user gave, which is looked up again in each file.
    asked_as: str | None = None
    # The kind of name that a guess went by, such as "brand". Another file may spell it otherwise.
    named_like: str | None = None
    # The summed column that a currency column belongs to.
    belongs_to: "Planned | None" = None

    @property
    def cell_type(self) -> CellType:
        """The role says how the cells are parsed."""
        return _CELL_TYPES[self.role]

    @property
    def is_guess(self) -> bool:
        """A guess may be dropped if the rows refute it."""
        return self.reason in ("name", "layout")


@dataclass(frozen=True)
class Plan:
    """The plan lists the columns that a run uses."""

    columns: tuple[Planned, ...]
    # The price column is named for a line's total, and not for the price of one unit.
    price_is_a_total: bool = False

    def of(self, *roles: Role) -> list[Planned]:
        """The columns with these roles come in the order of the roles."""
        return [one for role in roles for one in self.columns if one.role == role]

    def one(self, role: Role) -> Planned | None:
        """Most roles have one column at most."""
        return next(iter(self.of(role)), None)

    def name(self, role: Role) -> str | None:
        """The name is None where no column has the role."""
        return next(iter(self.names(role)), None)

    def names(self, *roles: Role) -> tuple[str, ...]:
        """Each name stands once."""
        return tuple(dict.fromkeys(one.name for one in self.of(*roles)))

    def without(self, dropped: Collection[Planned]) -> "Plan":
        """The rest of the plan stays as it is."""
        return replace(self, columns=tuple(one for one in self.columns if one not in dropped))

    @property
    def price(self) -> str:
        """Every plan has a price column."""
        return self.columns[0].name

    @property
    def figures(self) -> list[Planned]:
        """A report adds up these columns or splits by them. They decide no row's fate."""
        return self.of("qty", "sum", *SPLITTING)

    @property
    def guessed(self) -> tuple[str, ...]:
        """These columns were taken without being named."""
        guesses = self.of("qty", "product", "order", "across", "date", "price")
        return tuple(dict.fromkeys(one.name for one in guesses if one.is_guess))

    def to_dict(self) -> Json:
        """This is `columns` in a report's JSON."""
        single: tuple[Role, ...] = ("price", "qty", "date", "order", "product")
        deriving: tuple[Role, ...] = ("divide_by", "sum_per", "weight")
        return {
            **{role: self.name(role) for role in single},
            "across": list(self.names("across")),
            "sums": list(self.names("sum")),
            "counts": list(self.names(*COUNTED)),
            "guessed": list(self.guessed),
            **{role: self.name(role) for role in deriving},
        }
