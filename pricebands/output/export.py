"""Saved bands are written as a SQL expression, or as an Elasticsearch aggregation."""

import re
import string
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from sqlglot import exp
from sqlglot.dialects.dialect import Dialect

from pricebands.analyses.fit.result import Bands
from pricebands.core.documents import plain
from pricebands.core.errors import UsageError, flag
from pricebands.core.group_names import folded, typed_spellings
from pricebands.core.model import Json
from pricebands.engine.edges import float32_edge
from pricebands.reading import iso_days

GroupKind: TypeAlias = Literal["text", "day", "time", "zoned time"]
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_ALIASES = {"postgresql": "postgres", "mssql": "tsql", "sqlserver": "tsql", "mariadb": "mysql"}
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_RESERVED = """all and any as asc between by case cast check column create default desc distinct
else end false for from group having in index into is join key left like limit not null offset on
or order range right row rows select set table then to true union user using values when where
with"""
_IN_UTC = "CAST(NULLIF(CAST({} AS TEXT), '')::TIMESTAMPTZ AT TIME ZONE 'UTC' AS TEXT)"
# Elasticsearch has no "above zero". This is above zero as a float too, and below any price.
_ABOVE_ZERO = 1e-30


class Spellings(NamedTuple):
    """Each group's texts, to compare with a cell as it is and then with its lower case."""

    exact: dict[str, list[str]]
    lowered: dict[str, list[str]]
    kind: GroupKind


def _written_as(name: str, group: Bands) -> list[str]:
    """List a group's name and the other spellings of it that the fit saw."""
    return [name, *map(str, group.details.get("spellings", ()))]


def _spellings_of(bands: Bands) -> Spellings:
    """List the texts that mean each group, for an engine that has only TRIM and LOWER.

    Engines disagree on the lower case of all but ASCII, and in Turkish on that of I. Such
    spellings are matched exactly first, as are groups that differ only in case.
    """
    written = {name: _written_as(name, group) for name, group in bands.groups.items()}
    alike, typed = Counter(map(folded, written)), typed_spellings(written)
    kind, moments = _as_moments([name for name in written if name])
    first_of = {folded(name): name for name in reversed(written)}
    exact, lowered = {}, {}
    for name, seen in written.items():
        texts = [text for text in seen if "I" in text or alike[folded(name)] > 1]
        if first_of[folded(name)] == name:
            cased = [case(text) for text in seen for case in (str, str.lower, str.upper, str.title)]
            cased = [text for text in cased if folded(text) == folded(name)]
            texts += [text for text in cased if text.lower() != text.translate(_ASCII_LOWER)]
            found = [*map(str.lower, seen), *(text.translate(_ASCII_LOWER) for text in cased)]
            found += [*typed.get(name, ()), *moments.get(name, ())]
            lowered[name] = list(dict.fromkeys(found))
        if texts:
            exact[name] = list(dict.fromkeys(texts))
    return Spellings(exact, lowered, kind)


def _as_moments(names: list[str]) -> tuple[GroupKind, dict[str, list[str]]]:
    """Give the ways that engines show each name, if all are different days or times."""
    is_iso = all(name[4:5] == name[7:8] == "-" for name in names)
    try:
        moments = [datetime.fromisoformat(name) for name in (names if is_iso else iso_days(names))]
        in_utc = [one.astimezone(UTC) if one.tzinfo else one for one in moments]
    except (ValueError, OverflowError):
        return "text", {}
    if not names or len(set(moments)) < len(names) or any(map(str.isdigit, names)):
        return "text", {}
    shown = {name: _shown(moment) for name, moment in zip(names, in_utc, strict=True)}
    if any(one.tzinfo for one in moments):
        return "zoned time", shown
    return "day" if all(one.time() == datetime.min.time() for one in moments) else "time", shown


def _shown(moment: datetime) -> list[str]:
    """Write a moment without its last zeros, and with as many decimals as each type has."""
    seconds, decimals = f"{moment:%Y-%m-%d %H:%M:%S}", f"{moment:%f}".rstrip("0")
    texts = [f"{seconds}.{decimals.ljust(size, '0')}".rstrip(".") for size in (0, 3, 6, 7, 9)]
    return [*texts, texts[0].removesuffix(" 00:00:00")]


@dataclass(frozen=True)
class Habits:
    """How one engine's SQL is written. `{}` stands for a column or an expression."""

    as_text: str | None = None  # default: SQLGlot's cast to text
    # For groups that are days or times, where that cast would not give ISO text in UTC.
    as_iso: Mapping[GroupKind, str] = field(default_factory=dict)
    trim: str = "TRIM({})"
    lower: str = "LOWER({})"
    bytewise: str = "{}"  # so that Café is not Cafe
    text_prefix: str = ""
    folds_to_upper: bool = False
    has_empty_text: bool = True
    longest_list: int = 10_000


_HABITS = {
    "mysql": Habits(
        as_text="CONVERT({} USING utf8mb4)",
        bytewise="{} COLLATE utf8mb4_bin",
        text_prefix="_utf8mb4",
    ),
    "tsql": Habits(
        as_text="CONVERT(NVARCHAR(4000), {})",
        as_iso={"day": "CONVERT(NVARCHAR(10), {}, 23)", "time": "CONVERT(NVARCHAR(40), {}, 121)"},
        trim="LTRIM(RTRIM({}))",
        bytewise="{} COLLATE Latin1_General_100_BIN2",
        text_prefix="N",
    ),
    "oracle": Habits(
        as_text="TO_CHAR({})",
        as_iso={"day": "TO_CHAR({}, 'YYYY-MM-DD')", "time": "TO_CHAR({}, 'YYYY-MM-DD HH24:MI:SS')"},
        folds_to_upper=True,
        has_empty_text=False,
        longest_list=1_000,
    ),
    "snowflake": Habits(as_iso={"day": "TO_CHAR(TO_DATE({}), 'YYYY-MM-DD')"}, folds_to_upper=True),
    "exasol": Habits(as_text="TO_CHAR({})", folds_to_upper=True, has_empty_text=False),
    "clickhouse": Habits(as_text="toString({})", lower="lowerUTF8({})"),
    "duckdb": Habits(bytewise='{} COLLATE "binary"', as_iso={"zoned time": _IN_UTC}),
    "postgres": Habits(as_iso={"zoned time": _IN_UTC}),
}


class SqlDialect:
    """A dialect writes names, texts and comparisons as one engine reads them."""

    def __init__(self, given: str | None) -> None:
        self.name = _ALIASES.get((given or "").lower(), (given or "").lower())
        if self.name and Dialect.get(self.name) is None:
            raise UsageError(
                f"{flag('--dialect', given)} is unknown. Try sqlite, postgres, mysql, mariadb, "
                "duckdb, clickhouse, spark, bigquery, snowflake, mssql or oracle."
            )
        self.habits = _HABITS.get(self.name, Habits())

    def _sql(self, expression: exp.Expr) -> str:
        return expression.sql(dialect=self.name or None)

    def column(self, name: str) -> str:
        """Quote a column's name. One that is given in double quotes is taken letter for letter."""
        is_exact = len(name) > 2 and name[0] == name[-1] == '"'
        name = name[1:-1] if is_exact else name
        if self.name == "sqlite":  # which takes an unknown name in double quotes for a string
            return f"`{name.replace('`', '``')}`"
        if not is_exact and _PLAIN_NAME.fullmatch(name):
            if self.habits.folds_to_upper:
                name = name.upper()
            elif not self.name and name.islower() and name not in _RESERVED.split():
                return name  # the one form that every engine reads alike
        return self._sql(exp.column(exp.to_identifier(name, quoted=True)))

    def text(self, text: str) -> str:
        """Quote a text, so that it stays text whatever it holds."""
        return self.habits.text_prefix + self._sql(exp.Literal.string(text))

    def group_key(self, column: str, kind: GroupKind) -> str:
        """Turn the group column into trimmed text, with NULL as the blank group."""
        habits = self.habits
        cast = self._sql(exp.cast(exp.var("{}"), exp.DataType.Type.TEXT))
        as_text = habits.as_iso.get(kind) or habits.as_text or cast
        key = habits.trim.format(as_text.format(column))
        return f"COALESCE({key}, {self.text('')})" if habits.has_empty_text else key

    def is_among(self, key: str, texts: list[str]) -> str:
        """Write the condition that the key is one of the texts, letter for letter."""
        habits, tests = self.habits, []
        if "" in texts and not habits.has_empty_text:
            texts, tests = [text for text in texts if text], [f"{key} IS NULL"]
        for start in range(0, len(texts), habits.longest_list):
            listed = ", ".join(map(self.text, texts[start : start + habits.longest_list]))
            tests.append(f"{habits.bytewise.format(key)} IN ({listed})")
        return " OR ".join(tests)


def to_sql(bands: Bands, column: str, by: str | None, dialect: str | None, labels: bool) -> str:
    """Write a CASE expression that gives the band, or NULL for NULL, NaN and infinities."""
    sql = SqlDialect(dialect)
    price, lines = sql.column(column), []
    # Engines sort NaN above every number or leave it unordered. Either way it is not between.
    is_price = f"{price} BETWEEN -1e15 AND 1e15"
    if sql.name == "sqlite":  # where any column may hold text, and text sorts above numbers
        written, price = price, f"CAST({price} AS REAL)"
        is_price = f"{written} = {price} AND {price} BETWEEN -1e15 AND 1e15"
        failure = f"json_extract('{{}}', 'this price is not a number: ' || {written})"
        lines.append(f"WHEN {written} <> {price} AND {written} GLOB '*[0-9]*' THEN {failure}")

    def outcome(of: Bands, band: int) -> str:
        return sql.text((of if band else bands).labels[band]) if labels else str(band)

    def tests(of: Bands) -> list[str]:
        below = (_is_below(price, edge, has_float32=sql.name != "sqlite") for edge in of.edges)
        return [f"WHEN {test} THEN {outcome(of, band)}" for band, test in enumerate(below, 1)]

    def inner_case(of: Bands) -> str:
        last = outcome(of, of.k)
        return f"CASE {' '.join(tests(of))} ELSE {last} END" if of.edges else last

    lines.append(f"WHEN CASE WHEN {is_price} THEN 1 ELSE 0 END = 0 THEN NULL")
    if bands.positive_only:
        lines.append(f"WHEN {price} <= 0 THEN {outcome(bands, 0)}")
    if by is not None and bands.groups:
        spellings = _spellings_of(bands)
        key = sql.group_key(sql.column(by), spellings.kind)
        for compared, names in (
            (key, spellings.exact),
            (sql.habits.lower.format(key), spellings.lowered),
        ):
            for name, texts in names.items():
                lines.append(
                    f"WHEN {sql.is_among(compared, texts)} THEN {inner_case(bands.groups[name])}"
                )
    lines += [*tests(bands), f"ELSE {outcome(bands, bands.k)}"]
    return "CASE\n" + "".join(f"  {line}\n" for line in lines) + "END\n"


def _is_below(price: str, edge: float, has_float32: bool) -> str:
    """Test a price against an edge, so that 19.99 in a REAL column is not below 19.99."""
    below, held = f"{price} < {_number(edge)}", float(np.float32(edge))
    if not has_float32 or held == edge:
        return below
    if float32_edge(edge) != held:  # written out, it is below the edge
        return f"({below} OR {price} = {_float(held)})"
    return f"({below} AND {price} <> {_float(held)})" if held < edge else below


def _number(edge: float) -> str:
    """Write an edge. A long decimal becomes a float, which every engine reads alike."""
    text = repr(plain(edge))
    return text if len(text) <= 16 else _float(edge)


def _float(number: float) -> str:
    text = repr(number)
    return text if "e" in text else f"{text}e0"


def to_elasticsearch(bands: Bands, column: str, by: str | None) -> Json:
    """Build a search whose buckets are the bands, with their labels as keys."""
    if by is None:
        return {"size": 0, "aggs": _ranges(bands, column)}
    known = {name: _written_as(name, group) for name, group in bands.groups.items()}
    aggregations: Json = {
        f"group_{number}": {
            "meta": {"group": name},
            "filter": _among(by, known[name]),
            "aggs": _ranges(group, column),
        }
        for number, (name, group) in enumerate(bands.groups.items(), 1)
    }
    everyone = _among(by, [text for texts in known.values() for text in texts])
    others = {"filter": {"bool": {"must_not": everyone}}, "aggs": _ranges(bands, column)}
    return {"size": 0, "aggs": aggregations | {"other_groups": others}}


def _among(field: str, texts: list[str]) -> Json:
    """Build the filter for a group. A document that lacks the field is in the blank group."""
    terms = {"terms": {field: texts}}
    if "" not in texts:
        return terms
    missing = {"bool": {"must_not": {"exists": {"field": field}}}}
    return {"bool": {"should": [terms, missing], "minimum_should_match": 1}}


def _ranges(bands: Bands, column: str) -> Json:
    """Build the ranges. `from` is included and `to` is not, as with `low` and `high`."""
    ranges: list[Json] = []
    if bands.positive_only:
        ranges.append({"key": bands.labels[0], "to": _ABOVE_ZERO})
    for band in bands.bands:
        low = max(band.low or 0, _ABOVE_ZERO) if bands.positive_only else band.low
        limits = {"key": band.label, "from": low, "to": band.high}
        ranges.append({key: value for key, value in limits.items() if value is not None})
    return {"price_bands": {"range": {"field": column, "ranges": ranges}}}
