"""`versus` reads each side in its own way, fits common bands, and adds up each side in them."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace

import numpy as np

from pricebands.core.errors import DataError
from pricebands.core.roles import COUNTED
from pricebands.core.wording import NOT_POSITIVE_LABEL, quoted
from pricebands.engine.edges import band_of
from pricebands.jobs.report.gather import Gathering
from pricebands.jobs.report.options import ReportOptions
from pricebands.jobs.versus.common import common_bands, common_currency
from pricebands.jobs.versus.findings import findings_of
from pricebands.jobs.versus.weighing import Weighed, weighed_alike
from pricebands.reading import KeptRows, Reader
from pricebands.results.bands import Bands
from pricebands.results.versus.versus import CommonBand, Counted, Side, SideBand, Versus


def versus(readers: Mapping[str, AbstractContextManager[Reader]], options: ReportOptions) -> Versus:
    """The readers come by their sides' names, and each is opened when its turn comes."""
    with ExitStack() as stack:
        kept: dict[str, KeptRows] = {}
        for name, reader in readers.items():
            with _blaming(name):
                kept[name] = stack.enter_context(reader).kept_rows()
            currency = common_currency({one: kept[one].dataset.reading for one in kept})
        measure, weighed = weighed_alike(list(kept.values()))
        common = common_bands([one.prices for one in weighed], currency, options)
        fit = common.fit
        bands = [CommonBand(band.band, band.label, band.range) for band in fit.bands]
        if fit.positive_only and any(one.dataset.prices.values[0] <= 0 for one in kept.values()):
            bands.insert(0, CommonBand(0, NOT_POSITIVE_LABEL, NOT_POSITIVE_LABEL))
        sides = []
        for name, one in zip(kept, weighed, strict=True):
            with _blaming(name):
                sides.append(_side(name, kept[name], one, measure, fit, bands))
        notices = [
            replace(notice, message=f"{name}: {notice.message}")
            for name, rows in kept.items()
            for notice in rows.notices()
        ]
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
        notices=(*notices, *common.notices),
    )
    return replace(result, findings=findings_of(result))


@contextmanager
def _blaming(side: str) -> Iterator[None]:
    """An error in the data says whose data it is."""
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
        bands=[figures(band.band) for band in bands],
        all=everything,
        counts={column: total for column, (_, total) in distinct.items()},
        count=everything.volume if measure == "units" else all_products + sum(singles),
        observations=weighed.observations,
    )
