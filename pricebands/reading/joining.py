"""Each file has its own decimal mark, order of dates, totals and guesses.

So small files are read as one only if none of that could change a cell. Otherwise they are taken
apart, and go through the rules one at a time.
"""

from collections.abc import Callable, Iterable, Iterator

from pricebands.core.arrow_arrays import filled_cells, text_of
from pricebands.core.plan import Plan
from pricebands.reading.cells.currencies import sign_named
from pricebands.reading.cells.money import CellKind
from pricebands.reading.cells.names import NAMES
from pricebands.reading.columns import Columns
from pricebands.reading.formats.csv.joined import JoinedSource
from pricebands.reading.formats.source import Batch, Needs, Source
from pricebands.reading.guess import currency_qualifiers
from pricebands.reading.rows.total_labels import mentions_a_total


def rightly_joined(
    sources: Iterable[Source], plan: Plan, columns_of: Callable[[Source], Columns]
) -> Iterator[Source]:
    """Joined files stay together only as far as they read as they would apart."""
    for source in sources:
        if isinstance(source, JoinedSource) and not _reads_alike(source, plan, columns_of(source)):
            yield from rightly_joined(source.apart(), plan, columns_of)
        else:
            yield source


def _reads_alike(source: JoinedSource, plan: Plan, columns: Columns) -> bool:
    names, price = source.header.names, columns.prices[0].column
    currencies = [at for at, name in enumerate(names) if NAMES["currency"].rank(name) is not None]
    if (
        not all(source.header.has(one.asked_as or one.name) for one in plan.columns)
        or any(currency_qualifiers(names[at]) for at in currencies)  # cells show whose it is
        or mentions_a_total(text_of(source.text))
    ):
        return False
    beside_price = 1 if price == 0 else 0
    needed = {beside_price, *currencies, *columns.at.values()}
    needed |= {one.column for one in columns.where.filters}
    carried = columns.carried_down()
    needed |= {carried.key} if carried else set()
    batch = source.trial(Needs(price, frozenset(needed)))
    if batch is None:
        return False
    first_prices = batch.amounts(price).cell_kinds[source.first_rows_of_files]
    return (
        bool((first_prices <= int(CellKind.BLANK)).all())  # words may be the real header
        and bool(filled_cells(batch.cells(beside_price)).all())  # a total may have no label
        and (carried is None or carried.starts_afresh(batch, source.first_rows_of_files))
        and all(_names_currencies(batch, at) for at in currencies)
        and columns.where.is_alike_in_any_part(batch)
        and all(one.is_needless_for(batch) for one in columns.conventions())
    )


def _names_currencies(batch: Batch, column: int) -> bool:
    return all(sign_named(text) for text in batch.texts(column)[0] if text.strip())
