"""What every result gives, and the `Table` in which it speaks to people."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from pricebands.core.model import Currency, Json, ReadSettings, RowCounts, Scale
from pricebands.core.notices import Notice
from pricebands.core.wording import (
    LARGE_FROM,
    NO_CURRENCY,
    UNDEFINED,
    amount,
    decimals_of,
    figure,
    fraction,
    in_units,
    money,
    percent,
    printable,
    rough,
    say,
    say_counted,
    sum_of_money,
    tidy,
    with_commas,
)
from pricebands.engine.scores import Scores

if TYPE_CHECKING:
    import pandas as pd

# A `name` comes from the user's data and may be long. `prices` and `words` hold lists.
ColumnKind: TypeAlias = Literal[
    "text", "name", "words", "prices", "number", "rough", "figure", "score", "share", "points"
]
Facts: TypeAlias = tuple[tuple[str, str], ...]
_WORDING: dict[str, Callable[[float], str]] = {
    "rough": rough,
    "figure": figure,
    "score": fraction,
    "share": percent,
}
_TEXTUAL = ("text", "name", "words", "prices")
# A price gets at most so many more decimals to keep it in its band.
MOST_EXTRA_DECIMALS = 6


def is_share(part: float | None) -> bool:
    """Tell whether a part lies from 0 to 100% of its whole, which returns can take it past."""
    return part is not None and 0 <= tidy(part) <= 1


def share_in_words(part: float) -> str:
    """Write a share, or a dash for one that is none."""
    return percent(part) if is_share(part) else UNDEFINED


def decimals_within_bands(
    prices: Iterable[float | None], edges: Sequence[float], fewest: int
) -> int:
    """Choose the fewest decimals at which no price is rounded into another band."""

    def place(price: float) -> tuple[bool, int]:
        return price > 0, bisect_right(edges, price)

    known = [tidy(price) for price in prices if price is not None]
    for decimals in range(fewest, fewest + MOST_EXTRA_DECIMALS + 1):
        if all(place(round(price, decimals)) == place(price) for price in known):
            return decimals
    return fewest


def rounds_within_bands(averages: Sequence[float | None], edges: Sequence[float]) -> bool:
    """Tell whether large units, which keep hundreds or millions, leave each average in its band."""
    decimals = -6 if any(abs(one or 0) >= 1e8 for one in averages) else -2
    large = [one for one in averages if abs(one or 0) >= LARGE_FROM]
    return decimals_within_bands(large, edges, decimals) == decimals


@dataclass(frozen=True)
class Column:
    """A table's column: its title, and a kind that says how its values are written."""

    title: str
    kind: ColumnKind = "number"
    decimals: int | None = 0  # of a number; None shows all that it has
    # Writers that can may draw its values as bars, or shade its cells by them.
    drawn: Literal["bars", "heat"] | None = None
    # The band that the whole column is about, whose colour it takes.
    band: int | None = None
    # It explains the column before it, and stays with that one if the table is split.
    follows: bool = False

    @property
    def is_text(self) -> bool:
        """Whether it holds text, which is set to the left, and not figures."""
        return self.kind in _TEXTUAL

    def items(self, value: Any) -> list[str]:
        """Write each item of a cell that holds a list."""
        return [money(item) if self.kind == "prices" else printable(item) for item in value]

    def text(self, value: Any) -> str:
        """Write one value as people read it."""
        if value is None:
            return UNDEFINED
        if isinstance(value, str):
            return printable(value)
        match self.kind:
            case "prices":
                return " / ".join(self.items(value)) or UNDEFINED
            case "words":
                return with_commas(self.items(value))
            case "points":
                return f"{value:+z.1f}".replace("-", "−")
            case "share" if not is_share(value):
                return UNDEFINED
            case "number":
                return amount(value, self.decimals)
        return _WORDING[self.kind](value)


@dataclass(frozen=True)
class PercentColumn(Column):
    """A column of percentages that are no parts of a whole, such as margins, of any size."""

    kind: ColumnKind = "share"

    def text(self, value: Any) -> str:
        """Write one value, even below 0% or above 100%."""
        return percent(value) if isinstance(value, int | float) else super().text(value)


@dataclass(frozen=True)
class Row:
    """One value for each column."""

    cells: Sequence[Any]
    band: int | None = None  # whose colour it takes
    stands_out: bool = False  # a total, or the one to choose


@dataclass(frozen=True)
class Table:
    """A heading and rows, with any sentences and named figures around them."""

    title: str
    subtitle: str = ""
    columns: Sequence[Column] = ()
    rows: Sequence[Row] = ()
    lead: Sequence[str] = ()  # sentences above the rows
    facts: Facts = ()
    notes: Sequence[str] = ()
    conclusion: str = ""
    # How many bands there are, which sets their colours. None for clusters, which have no order.
    bands: int | None = 1

    @property
    def heading(self) -> str:
        """The title and the subtitle on one line."""
        if not self.subtitle:
            return printable(self.title)
        return printable(say("{title}: {subtitle}", title=self.title, subtitle=self.subtitle))


def subtitle(what: str, taken: RowCounts, scale: Scale = "linear") -> str:
    """Say what is shown, from how many rows, and whether the scale is logarithmic."""
    if taken.used == taken.rows:
        rows = in_units(taken.rows, "row")
    else:
        rows = say_counted(
            "{used} of {count} row", "{used} of {count} rows", taken.rows, used=amount(taken.used)
        )
    if scale == "log":
        return say("{what}, {rows}, log scale", what=what, rows=rows)
    return say("{what}, {rows}", what=what, rows=rows)


def score_facts(scores: Scores) -> Facts:
    """Name and write each score, to go under a table."""
    return (
        (say("GVF"), fraction(scores.gvf)),
        (say("Silhouette"), fraction(scores.silhouette)),
        (say("Calinski-Harabasz"), figure(scores.calinski_harabasz)),
        (say("SSE"), figure(scores.sse)),
        (say("SAD"), figure(scores.sad)),
    )


@dataclass(frozen=True)
class MoneyColumn(Column):
    """A column whose figures carry the sign that the file's prices had."""

    currency: Currency = NO_CURRENCY
    may_round: bool = False  # to large units, which suits sums and averages but no real price

    def text(self, value: Any) -> str:
        """Write one value, with any minus before the currency's sign."""
        if not isinstance(value, int | float):
            return super().text(value)
        decimals = decimals_of(value) if self.decimals is None else self.decimals
        return (sum_of_money if self.may_round else money)(value, self.currency, decimals)


def money_column(
    title: str, decimals: int | None, reading: ReadSettings, *, may_round: bool = False
) -> MoneyColumn:
    """Make a column of money. A currency known only by its code stands in the title."""
    if reading.currency == NO_CURRENCY and reading.currency_code:
        title = say("{title} ({currency})", title=title, currency=reading.currency_code)
    return MoneyColumn(title, decimals=decimals, currency=reading.currency, may_round=may_round)


class Result(ABC):
    """What an analysis returns, which any writer can show."""

    notices: tuple[Notice, ...]

    @abstractmethod
    def to_dict(self) -> Json:
        """Give the result's JSON."""

    @abstractmethod
    def rows(self) -> list[Json]:
        """Give the rows of the result's CSV."""

    def to_frame(self) -> "pd.DataFrame":
        """Give the rows of the CSV as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.rows())


class SmallResult(Result):
    """A result with too few words for a module of their own lays out its tables itself."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """Give the tables that people read."""


def own_tables(result: SmallResult) -> list[Table]:
    """Give the tables of a result that lays them out itself."""
    return result.tables()


def rows_by_group(groups: Mapping[str, Result]) -> list[Json]:
    """List the CSV rows of every group, with the group's name first."""
    return [{"group": name, **row} for name, group in groups.items() for row in group.rows()]
