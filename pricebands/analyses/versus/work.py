"""Read each side in its own way, fit common bands, and add up each side in them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from itertools import combinations, product
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from pricebands.analyses.fit.options import is_same_name
from pricebands.analyses.fit.result import Bands
from pricebands.analyses.fit.work import fit
from pricebands.analyses.report.findings import WORTH_SAYING, real_gaps
from pricebands.analyses.report.gather import Gathering
from pricebands.analyses.report.options import ReportOptions
from pricebands.analyses.report.result import Cell, Finding, Line
from pricebands.analyses.report.sums import DistinctValues, order_sizes
from pricebands.analyses.versus import words
from pricebands.analyses.versus.groups import FEWEST_SIDES, MOST_SIDES, largest_groups
from pricebands.analyses.versus.result import (
    CommonBand,
    Counted,
    PriceRange,
    Side,
    SideBand,
    Versus,
)
from pricebands.core.errors import TRUSTED_ROWS, DataError, flag, require
from pricebands.core.model import (
    NO_ID,
    Currency,
    Dataset,
    Floats,
    Ints,
    Prices,
    ReadSettings,
    RowCounts,
)
from pricebands.core.notices import Notice
from pricebands.core.roles import COUNTED
from pricebands.core.wording import NO_CURRENCY, not_positive_label, plural, printable, quoted
from pricebands.engine.chance import (
    Clumps,
    OrderSizes,
    distance_is_real,
    kish_size,
    size_of_average,
)
from pricebands.engine.edges import band_of
from pricebands.engine.solver.prefix_costs import prefix_sums
from pricebands.methods.auto import EXTREMES
from pricebands.methods.base import FEWER_BANDS
from pricebands.reading import KeptRows, Measures, Reader, ReadOptions, Rows, are_one_currency

_PACKED = (".gz", ".bz2", ".zst", ".xz", ".zip")
_VOLUME, _SQUARES = "volume", "squares"
# Units that net to less than this are binary noise.
_NOTHING = 1e-9


def side_names(files: Sequence[str | None], given: Sequence[str] | None) -> list[str]:
    """Name the sides as given, or else after their files. A frame has None for a file."""
    require(
        FEWEST_SIDES <= len(files) <= MOST_SIDES,
        f"versus compares two to eight files or frames, one for each side, and got {len(files)}."
        + (f" To compare the parts of one, add {flag('--by')}." if len(files) == 1 else ""),
    )
    if given is None:
        return _told_apart(files)
    names = [printable(str(name)).strip() for name in given]
    require(
        len(names) == len(files),
        f"{flag('--sides')} has {plural(len(names), 'name', 'names')} for {len(files)} sides.",
    )
    require(all(names) and len(set(names)) == len(names), "each side needs a name of its own.")
    return names


def _told_apart(files: Sequence[str | None]) -> list[str]:
    """Give each side the first of its possible names that no other side could take there."""
    choices = [_possible_names(file, number) for number, file in enumerate(files, 1)]
    levels = list(zip(*choices, strict=True))
    names = [
        next(name for name, level in zip(own, levels, strict=True) if level.count(name) == 1)
        for own in choices
    ]
    return names if len(set(names)) == len(names) else list(levels[-1])


def _possible_names(file: str | None, number: int) -> list[str]:
    if file is None:
        return [words.unnamed_side(number)] * 4
    path = PurePath(os.path.abspath(file))
    stem = PurePath(path.stem).stem if path.suffix.lower() in _PACKED else path.stem
    stem = words.piped_side() if file == "-" else stem
    names = stem, f"{path.parent.name}/{stem}", path.name, f"{stem} ({number})"
    return list(map(printable, names))


def side_columns(columns: Sequence[str], sides: int) -> list[tuple[str, ...]]:
    """Give each side its price column, from none, one for all, or one for each."""
    require(
        len(columns) in (0, 1, sides),
        f"{flag('--column')} names {len(columns)} columns for {sides} sides. Name one for all, or "
        "one for each.",
    )
    return [(one,) for one in columns] if len(columns) == sides else [tuple(columns)] * sides


def require_one_input(inputs: int, sides: Sequence[str] | None, columns: Sequence[str]) -> None:
    """Refuse the options that go with several files, where --by makes the sides."""
    by = flag("--by")
    require(inputs == 1, f"with {by}, versus takes one file or frame, and got {inputs}.")
    require(sides is None, f"with {by}, the values name the sides, so drop {flag('--sides')}.")
    require(len(columns) <= 1, f"with {by}, {flag('--column')} names one column for all sides.")


def side_reading(options: ReportOptions, given: ReadOptions) -> ReadOptions:
    """Give the options to read a side as a report does. Only --by makes groups."""
    require(
        not options.columns.names("across"),
        f"versus takes no {flag('--across')}. Pick one category with {flag('--where')}, or make "
        f"them the sides with {flag('--by')}.",
    )
    reading = replace(options.grouped_reading(given), by=given.by, saved_groups=())
    assert reading.report
    reading = replace(reading, report=replace(reading.report, guesses_across=False))
    saved_column = options.saved.reading.column if options.saved else None
    if saved_column and given.columns and not is_same_name(given.columns[0], saved_column):
        # That the saved column held line totals says nothing about another side's column.
        return replace(reading, divide_by=given.divide_by)
    return reading


class Weighed(NamedTuple):
    """A side's prices, weighted in the measure that is compared."""

    prices: Prices  # only those with some weight
    observations: float
    # At each price that was read, the rows or orders that count one each.
    singles: Floats


def _weighed_alike(sides: Sequence[KeptRows]) -> tuple[Counted, list[Weighed]]:
    """Weigh the sides in the first measure that all have: orders, units, products or rows."""
    if all(side.dataset.reading.unit == "order" for side in sides):
        each = (side.dataset.prices for side in sides)
        return "orders", [Weighed(_with(one, one.counts), one.rows, one.counts) for one in each]
    if all(side.plan.of("qty") for side in sides):
        by_units = [_ByPrice(side, "units") for side in sides]
        if all(one.volumes.sum() > _NOTHING for one in by_units):
            return "units", [one.of_volume() for one in by_units]
    if all(side.plan.of("product") for side in sides):
        by_products = [_ByPrice(side, "products") for side in sides]
        if all(one.unnamed.sum() < one.volumes.sum() for one in by_products):
            return "products", [one.of_products() for one in by_products]
    return "rows", [_ByPrice(side, "rows").of_volume() for side in sides]


def _with(prices: Prices, weights: Floats) -> Prices:
    """Weigh the prices, and drop those at which returns outweigh sales."""
    has_weight = weights > _NOTHING
    return Prices(prices.values[has_weight], prices.counts[has_weight], weights[has_weight])


class _ByPrice:
    """A side's units, or else its rows, added up by price and by product."""

    def __init__(self, kept: KeptRows, measure: Counted) -> None:
        self._kept, self._prices, self._in_units = kept, kept.dataset.prices, measure == "units"
        size, product = len(self._prices), kept.plan.one("product")
        self.volumes, self.unnamed = np.zeros(size), np.zeros(size)
        self._squares, self._clusters, self._offered = 0.0, Clumps(), DistinctValues(size)
        for places, measures, keys in kept.added_up(self._measure, [product] if product else []):
            volumes, squares = (
                np.ones(len(places)) if part is None else part
                for part in (measures[_VOLUME][0], measures[_SQUARES][0])
            )
            np.add.at(self.volumes, places, volumes)
            self._squares += float(squares.sum())
            ids = keys[product] if product else np.full(len(places), NO_ID)
            blank = ids == NO_ID
            np.add.at(self.unnamed, places[blank], volumes[blank])
            self._clusters.add(ids, np.where(blank, 0, volumes))
            if measure == "products":
                self._offered.add(ids, places)

    def _measure(self, rows: Rows) -> tuple[Ints, Measures]:
        order = rows.prices.argsort()  # prices are found several times as fast in order
        places = np.empty_like(order)
        places[order] = self._prices.values[:-1].searchsorted(rows.prices[order])
        if not self._in_units or rows.units is None:
            return places, {_VOLUME: [None], _SQUARES: [None]}
        return places, {_VOLUME: [rows.units], _SQUARES: [rows.units * rows.units]}

    def _observations(self) -> float:
        """Estimate how many independent observations the side is worth.

        Orders and products each add to the variance. Sales that name no product are taken for one
        product if they have one price.
        """
        kept, repeated = self._kept, self._clusters.squares
        if kept.plan.meaning.kind == "sales":
            repeated += float((self.unnamed**2).sum())
        by_order = self._squares * order_sizes(kept).lines_per_order(kept.dataset.input.used)
        return kish_size(float(self.volumes.sum()), by_order + max(repeated - self._squares, 0))

    def of_volume(self) -> Weighed:
        """Weigh each price by its units or its rows."""
        return Weighed(_with(self._prices, self.volumes), self._observations(), self._prices.counts)

    def of_products(self) -> Weighed:
        """Count a product once at each of its prices, and a row with none as a product."""
        at_each_price, products = self._offered.counts()
        weights = self.unnamed.copy()
        weights[list(at_each_price)] += list(at_each_price.values())
        size = products + float(self.unnamed.sum())
        # A product with many prices weighs more than others, much as one with many rows does.
        if weights.sum() > size or self._kept.plan.of("order"):
            size = min(size, self._observations())
        offered = Prices(self._prices.values, weights, weights)
        return Weighed(_with(offered, weights), size, self.unnamed)


class Common(NamedTuple):
    """The common bands. Only the edges and labels of `fit` are for showing."""

    fit: Bands
    pooled: Prices
    notes: list[str]
    notices: list[Notice]


def _common_currency(sides: Mapping[str, ReadSettings]) -> Currency:
    """Give the sides' shortest currency sign, and refuse different currencies."""
    for (name, one), (other_name, other) in combinations(sides.items(), 2):
        for first, second in product(_signs(one), _signs(other)):
            if not are_one_currency(first, second):
                raise DataError(
                    f"the sides are in different currencies: {quoted(name)} in {_text(first)} and "
                    f"{quoted(other_name)} in {_text(second)}. Convert the prices to one first."
                )
    shown = (one.currency for one in sides.values() if one.currency != NO_CURRENCY)
    return min(shown, key=lambda one: (len(_text(one)), repr(one)), default=NO_CURRENCY)


def _signs(reading: ReadSettings) -> list[Currency]:
    code = Currency(f"{reading.currency_code} ") if reading.currency_code else NO_CURRENCY
    return [one for one in (code, reading.currency) if one != NO_CURRENCY]


def _text(currency: Currency) -> str:
    return (currency.prefix + currency.suffix).strip()


def _common_bands(sides: Sequence[Prices], currency: Currency, options: ReportOptions) -> Common:
    """Take the saved or given bands, or else fit tiers to the pooled prices."""
    saved = options.saved
    sets_aside = options.method.positive_only or options.scale == "log"
    if saved.positive_only if saved else sets_aside:
        sides = [part for side in sides if len(part := side.positive())]
    if not sides:
        raise DataError("no side has a price above zero.")
    prices = _pooled(sides)
    if saved:
        return Common(saved, prices, [words.saved_bands_note(saved.method)], [])
    dataset = Dataset(prices, RowCounts(prices.rows), ReadSettings(currency=currency))
    bands = fit(dataset, options.method, options.fit_options)
    notes = [words.pooled_bands_note(), *bands.details.get("notes", ())]
    # The fit's other notices count rows, which pooled prices no longer have.
    notices = [notice for notice in bands.notices if notice.kind == FEWER_BANDS]
    extremes = (notice for notice in bands.notices if notice.kind == EXTREMES)
    notices += [words.extremes_ignored(notice, currency) for notice in extremes]
    return Common(bands, prices, notes if options.edges is None else [], notices)


def _pooled(sides: Sequence[Prices]) -> Prices:
    """Pool the sides with equal weights, in as many rows as such an average is worth.

    The weights add up to a half, so that they are never taken for whole numbers of observations.
    """
    values = np.concatenate([side.values for side in sides])
    shares = np.concatenate([side.weights / side.weights.sum() / len(sides) for side in sides])
    order = np.lexsort((shares, values))  # so that the order of the sides cannot change a sum
    values, firsts = np.unique(values[order], return_index=True)
    shares = np.add.reduceat(shares[order], firsts)
    rows = round(size_of_average([side.rows for side in sides]))
    return Prices(values, shares * (rows + 0.5), shares / 2)  # the half row outlasts rounding down


def _findings_of(versus: Versus) -> list[Finding]:
    """List what stands out, or nothing if the first side has too few rows."""
    if versus.sides[0].all.rows < TRUSTED_ROWS:
        return []
    return [*_bands_that_differ(versus), *_price_levels(versus)]


def _average(versus: Versus, sides: Sequence[Side]) -> Line:
    """Average the sides' shares into a line, whose size allows for orders and products."""
    shares = np.mean([side.shares for side in sides], axis=0).tolist()
    size = size_of_average([side.observations for side in sides])
    rows = sum(side.all.rows for side in sides)
    cells = {
        band.band: Cell(rows, part, 0, {}) for band, part in zip(versus.bands, shares, strict=True)
    }
    return Line("", cells, Cell(rows, 1, 0, {}, squared_volume=1 / size))


def _bands_that_differ(versus: Versus) -> Iterator[Finding]:
    first, *others = versus.sides
    lines = _average(versus, [first]), _average(versus, others)
    gaps = list(real_gaps(*lines, OrderSizes(), len(versus.bands)))
    for direction, is_more in ("thinnest", False), ("thickest", True):
        found = (gap for gap in gaps if (gap.one > gap.other) == is_more)
        if gap := max(found, key=lambda gap: gap.size, default=None):
            where = {"side": first.name, "band": gap.band, "direction": direction}
            shares = {"share": gap.one, "share_of_others": gap.other}
            yield words.sides_differ(versus, where | shares)


def _price_levels(versus: Versus) -> Iterator[Finding]:
    """Name the furthest side below the first, and the furthest above it."""
    first, *others = versus.sides
    tried = sorted(
        (side for side in others if side.all.rows >= TRUSTED_ROWS), key=lambda side: side.median
    )
    below = [side for side in tried if _is_lower(side, first, len(tried))]
    above = [side for side in tried if _is_lower(first, side, len(tried))]
    for other in *below[:1], *above[-1:]:
        own = {"side": first.name, "median": first.median}
        theirs = {"other": other.name, "median_of_other": other.median}
        yield words.price_level(versus, own | theirs)


def _is_lower(side: Side, other: Side, tests: int) -> bool:
    """Say whether clearly more of `side` lies below some price between the medians."""
    low, high, values = side.median, other.median, side.prices.values
    if high - low <= WORTH_SAYING * abs(low):
        return False
    marks = np.append(low, values[(values > low) & (values < high)])
    lead = float((_up_to(side.prices, marks) - _up_to(other.prices, marks)).max())
    return distance_is_real(lead, side.observations, other.observations, tests)


def _up_to(prices: Prices, marks: Floats) -> Floats:
    running = prefix_sums(prices.weights)
    return np.asarray(running[prices.values.searchsorted(marks, "right")] / running[-1])


def versus(readers: Mapping[str, AbstractContextManager[Reader]], options: ReportOptions) -> Versus:
    """Compare the sides, opening the reader of each when its turn comes."""
    with ExitStack() as stack:
        kept: dict[str, KeptRows] = {}
        for name, reader in readers.items():
            with _blaming(name):
                kept[name] = stack.enter_context(reader).kept_rows()
            currency = _common_currency({one: kept[one].dataset.reading for one in kept})
        result = _compared(kept, currency, options)
        notices = [
            words.of_side(name, notice) for name, rows in kept.items() for notice in rows.notices()
        ]
    return replace(result, notices=(*notices, *result.notices))


def versus_by(reader: Reader, options: ReportOptions) -> Versus:
    """Compare the largest values of the --by column in one input, which is read once."""
    kept = reader.kept_rows()
    sides, split = largest_groups(kept)
    currency = _common_currency({name: side.dataset.reading for name, side in sides.items()})
    result = _compared(sides, currency, options)
    return replace(result, split=split, notices=(*kept.notices(), *result.notices))


def _compared(kept: Mapping[str, KeptRows], currency: Currency, options: ReportOptions) -> Versus:
    """Put the sides' rows on common bands. The notices are those of the bands alone."""
    measure, weighed = _weighed_alike(list(kept.values()))
    common = _common_bands([one.prices for one in weighed], currency, options)
    fit = common.fit
    bands = [CommonBand(band.band, band.label, band.range) for band in fit.bands]
    if fit.positive_only and any(one.dataset.prices.values[0] <= 0 for one in kept.values()):
        bands.insert(0, CommonBand(0, not_positive_label(), not_positive_label()))
    sides = []
    for name, one in zip(kept, weighed, strict=True):
        with _blaming(name):
            sides.append(_side(name, kept[name], one, measure, fit, bands))
    is_auto = options.saved is None and options.edges is None
    result = Versus(
        sides=sides,
        measure=measure,
        edges=list(fit.edges),
        bands=bands,
        scale=fit.scale,
        currency=currency,
        pooled=common.pooled,
        verdict=str(fit.details.get("verdict")) if is_auto else None,
        notes=common.notes,
        notices=tuple(common.notices),
    )
    return replace(result, findings=_findings_of(result))


@contextmanager
def _blaming(side: str) -> Iterator[None]:
    """Name the side in any error about its data."""
    try:
        yield
    except DataError as error:
        raise DataError(f"side {quoted(side)}: {error}") from error


def _side(
    name: str,
    kept: KeptRows,
    weighed: Weighed,
    measure: Counted,
    fit: Bands,
    bands: list[CommonBand],
) -> Side:
    gathered = Gathering(kept, fit)
    cells, everything = gathered.totals.cells(), gathered.totals.totals()[0]
    distinct = {one.name: gathered.counts(one) for one in kept.plan.of(*COUNTED)}
    # These count one each: rows, orders, or the rows that name no product.
    numbers = band_of(kept.dataset.prices.values, fit.edges, fit.positive_only)
    singles = np.bincount(numbers, weighed.singles, fit.k + 1).astype(int).tolist()
    products: dict[int, int] = {}
    all_products = 0
    if measure == "products":
        products, all_products = distinct[str(kept.plan.name("product"))]

    def figures(band: int) -> SideBand:
        cell = cells.get((0, band), everything.added(()))
        count = cell.volume if measure == "units" else products.get(band, 0) + singles[band]
        counts = {column: each.get(band, 0) for column, (each, _) in distinct.items()}
        return SideBand(cell, counts, count)

    return Side(
        name=name,
        columns=kept.plan,
        reading=kept.dataset.reading,
        input=kept.dataset.input,
        prices=weighed.prices,
        price_range=PriceRange.of(kept.dataset.prices),
        bands=[figures(band.band) for band in bands],
        all=everything,
        counts={column: total for column, (_, total) in distinct.items()},
        count=everything.volume if measure == "units" else all_products + sum(singles),
        observations=weighed.observations,
    )
