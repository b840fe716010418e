"""The sides have a currency and bands in common, whatever the order in which they come."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from pricebands.core.errors import DataError
from pricebands.core.model import Currency, Dataset, Prices, ReadSettings, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.wording import NO_CURRENCY, listed, money, quoted
from pricebands.engine.chance import size_of_average
from pricebands.jobs.fit import fit
from pricebands.jobs.report.options import ReportOptions
from pricebands.methods.auto import EXTREMES
from pricebands.methods.base import FEWER_BANDS
from pricebands.reading import are_one_currency
from pricebands.results.bands import Bands

_ALIKE = "The bands were fitted to all sides together, with each weighing the same."


class Common(NamedTuple):
    """These are the common bands. Only the edges and labels of `fit` are for showing."""

    fit: Bands
    pooled: Prices
    notes: list[str]
    notices: list[Notice]


def common_currency(sides: Mapping[str, ReadSettings]) -> Currency:
    """No two sides may name different currencies. Labels take the shortest sign."""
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


def common_bands(sides: Sequence[Prices], currency: Currency, options: ReportOptions) -> Common:
    """The bands are saved ones, given ones, or the tiers of the pooled prices."""
    saved = options.saved
    sets_aside = options.method.positive_only or options.scale == "log"
    if saved.positive_only if saved else sets_aside:
        sides = [part for side in sides if len(part := side.positive())]
    if not sides:
        raise DataError("no side has a price above zero.")
    prices = pooled(sides)
    if saved:
        return Common(saved, prices, [f"The bands are saved ones, made by {saved.method}."], [])
    dataset = Dataset(prices, RowCounts(prices.rows), ReadSettings(currency=currency))
    bands = fit(dataset, options.method, options.fit_options)
    notes = [_ALIKE, *bands.details.get("notes", ())]
    # The fit's other notices count rows, which pooled prices no longer have.
    notices = [notice for notice in bands.notices if notice.kind == FEWER_BANDS]
    for notice in bands.notices:
        if notice.kind == EXTREMES:
            examples = listed(money(price, currency) for price in notice.prices)
            message = f"Unusual prices, such as {examples}, were ignored in placing the edges."
            notices.append(EXTREMES.says(f"{message} They count in the bands."))
    return Common(bands, prices, notes if options.edges is None else [], notices)


def pooled(sides: Sequence[Prices]) -> Prices:
    """Each side gets the same weight, and the rows are as many as such an average is worth.

    The weights add up to a half, so that they are never taken for whole numbers of observations.
    """
    values = np.concatenate([side.values for side in sides])
    shares = np.concatenate([side.weights / side.weights.sum() / len(sides) for side in sides])
    order = np.lexsort((shares, values))  # so that the order of the sides cannot change a sum
    values, firsts = np.unique(values[order], return_index=True)
    shares = np.add.reduceat(shares[order], firsts)
    rows = round(size_of_average([side.rows for side in sides]))
    return Prices(values, shares * (rows + 0.5), shares / 2)  # the half row outlasts rounding down
