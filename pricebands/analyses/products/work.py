"""`products` finds the report's bands, and puts each product in that of its usual price."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.products import gather, words
from pricebands.analyses.products.result import Products, Range, Stock
from pricebands.analyses.report.options import ReportOptions, bands_for
from pricebands.analyses.report.result import Finding
from pricebands.analyses.report.words import no_groups_notice
from pricebands.analyses.report.work import NO_GROUPS, bands_of_group, file_names
from pricebands.analyses.result import is_share
from pricebands.core.errors import DataError, flag, require
from pricebands.core.model import Ints, Json
from pricebands.core.notices import NoticeKind
from pricebands.core.plan import Plan
from pricebands.core.wording import tidy
from pricebands.methods.auto import EXTREMES
from pricebands.reading import KeptRows, Reader, ReadOptions, readings_by_group

DEFAULT_TOP = 3
UNNAMED_ROWS = NoticeKind("no_product", when_quiet=True)
# A finding needs so many products: in a tier, on a rung, or to be picked out of ten times as many.
FEWEST_PRODUCTS = 5
# A rung is crowded with this share of the products.
CROWDED_SHARE = 0.1
# A tier's demand stands out at this, or at one over it.
HIGH_DEMAND = 1.5
# Revenue is concentrated if a fifth of the products bring this share of it.
CONCENTRATED_SHARE = 0.5


@dataclass(frozen=True, kw_only=True)
class ProductOptions:
    """These are a report's options, and how many products to name in each tier."""

    report: ReportOptions
    top: int | None = None

    def __post_init__(self) -> None:
        is_count = isinstance(self.top, Integral) and int(self.top) >= 1
        require(self.top is None or is_count, f"{flag('--top')} takes a whole number from 1.")

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Read the rows as a report does. The value of a whole order is no product's price."""
        reading = self.report.grouped_reading(options)
        message = f"products have no tiers of whole orders, so leave out {flag('--sum-per')}."
        require(reading.sum_per is None, message)
        return reading


def products(reader: Reader, options: ProductOptions, files: Sequence[str] = ()) -> Products:
    """List the products, from a reader opened with what `options.reading` gave."""
    notices, saved = [], options.report.saved
    if saved and (by := saved.reading.by) is not None and reader.ungroup_if_missing(by):
        notices.append(NO_GROUPS.says(no_groups_notice(by)))
    reader.keep_product_keys()
    _require_products(reader.plan)
    kept = reader.kept_rows()
    _require_products(kept.plan)
    fit, product = bands_for(kept.dataset, options.report), kept.plan.one("product")
    gathered = gather.by_product(kept, product) if product else gather.by_row(kept)
    if not len(gathered.stock):
        raise DataError(f"no row names a product. Choose another column with {flag('--product')}.")
    if gathered.unnamed_rows:
        notices.append(UNNAMED_ROWS.says(words.unnamed_rows_notice(gathered.unnamed_rows)))
    order = _in_order(gathered.stock)
    stock, plan = gathered.stock.at(order), kept.plan
    given = gather.has_units(plan), gather.has_amounts(plan), bool(gather.profit_column(plan))
    overall = replace(fit, groups={})
    whole, groups, currencies_differ = Range(overall, stock, *given), {}, False
    if plan.of("by"):
        fits, currencies_differ = _fits_of_groups(kept, fit, options.report)
        numbers = gathered.groups[order]
        by_group = np.argsort(numbers, kind="stable")
        parts = np.split(by_group, numbers[by_group].searchsorted(np.arange(1, len(fits))))
        for (name, own), places in zip(fits.items(), parts, strict=True):
            if len(places):
                groups[name] = Range(own, stock.at(places), *given, name)
    if currencies_differ:
        overall = replace(overall, edges=[], notices=())
        whole = Range(overall, stock.at(slice(0)), *given)
    extremes = (notice for notice in overall.notices if notice.kind == EXTREMES)
    result = Products(
        files=file_names(files),
        columns=plan,
        fit=overall,
        input=kept.dataset.input,
        whole=whole,
        groups=dict(sorted(groups.items())),
        currencies_differ=currencies_differ,
        lower_bounds=kept.lower_bounds,
        top=options.top or DEFAULT_TOP,
        notices=(*kept.notices(), *extremes, *notices),
    )
    return replace(result, findings=list(_findings(result)))


def _require_products(plan: Plan) -> None:
    if plan.meaning.kind == "sales" and not plan.of("product"):
        raise DataError(
            "the rows are sales, and no column was found that tells their products apart. "
            f"Name one with {flag('--product')}."
        )


def _ranks(texts: NDArray[Any]) -> Ints:
    names = [text or "" for text in texts.tolist()]
    return np.argsort(sorted(range(len(names)), key=names.__getitem__))


def _in_order(stock: Stock) -> Ints:
    """Sort by usual price and then by name, so that the order of the rows leaves no trace."""
    if not stock.names.any():
        return np.lexsort((stock.profits, stock.amounts, stock.units, np.nan_to_num(stock.prices)))
    return np.lexsort((_ranks(stock.names), np.nan_to_num(stock.prices)))


def _fits_of_groups(
    kept: KeptRows, overall: Bands, options: ReportOptions
) -> tuple[dict[str, Bands], bool]:
    """Give each group the bands of its report, and say whether the currencies differ."""
    dataset, names = kept.dataset, kept.names(kept.plan.of("by")[0])
    readings, currencies_differ = readings_by_group(overall.reading, kept.plan, names)
    fitted, nothing = options.saved or overall, dataset.prices[:0]
    fits = {
        name: bands_of_group(fitted, name, dataset.groups.get(name, nothing), reading, options)
        for name, reading in zip(names, readings, strict=True)
    }
    return fits, currencies_differ


def _findings(result: Products) -> Iterator[Finding]:
    """Describe what stands out. With groups, the overall tiers are not shown, so none is named."""
    whole = result.whole
    found = {"crowded_price": _crowded_price(whole)}
    if not result.groups:
        found |= {"high_demand": _demand(whole, True), "low_demand": _demand(whole, False)}
    found |= {"concentration": _concentration(whole), "loss_makers": _loss_makers(whole)}
    return (words.worded(result, code, values) for code, values in found.items() if values)


def _crowded_price(whole: Range) -> Json | None:
    price, rungs = whole.all.commonest, whole.rungs
    count = int(rungs.products[rungs.prices == price].sum())
    if count < FEWEST_PRODUCTS or count / len(whole.stock) < CROWDED_SHARE:
        return None
    return {"price": price, "products": count, "share": count / len(whole.stock)}


def _demand(whole: Range, is_high: bool) -> Json | None:
    """Find the tier whose share of the units is furthest above, or below, its share of products."""
    demands = [
        (tier.demand, tier.band, tier.products / len(whole.stock))
        for tier in whole.bands
        if tier.band and tier.demand is not None and tier.products >= FEWEST_PRODUCTS
    ]
    if not demands:
        return None
    demand, band, share = max(demands) if is_high else min(demands)
    if not (demand >= HIGH_DEMAND if is_high else demand <= tidy(1 / HIGH_DEMAND)):
        return None
    if not is_share(demand * share):
        return None
    shares = {"share_of_products": share, "share_of_units": tidy(demand * share)}
    return {"band": band, "demand": demand, **shares}


def _concentration(whole: Range) -> Json | None:
    count, total = len(whole.stock) // 5, whole.all.amount or 0
    if count < FEWEST_PRODUCTS or total <= 0:
        return None
    share = tidy(np.sort(whole.stock.amounts)[-count:].sum() / total)
    return {"products": count, "share": share} if CONCENTRATED_SHARE <= share <= 1 else None


def _loss_makers(whole: Range) -> Json | None:
    losses = whole.stock.profits[whole.stock.profits < 0]
    return {"products": len(losses), "loss": tidy(-losses.sum())} if len(losses) else None
