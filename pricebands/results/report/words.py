"""Each kind of rows has its own words, so that a catalogue is never spoken of as sales."""

from typing import NamedTuple

from pricebands.core.plan import Kind, Plan


class Words(NamedTuple):
    """These are the titles of a report's figures and tables. `{}` takes a column or a period."""

    rows: str
    units: str
    revenue: str
    bands: str
    across: str
    over_time: str


_SALES = Words(
    rows="Rows",
    units="Units",
    revenue="Revenue",
    bands="What sells in each band",
    across="Where each {} sells",
    over_time="The mix by {}",
)
_WORDS: dict[Kind, Words] = {
    "sales": _SALES,
    "listings": _SALES._replace(rows="Listings", units="Units sold", revenue="Estimated revenue"),
    "catalogue": Words(
        rows="Items",
        units="Units",
        revenue="Value",  # only where an option names a quantity or a total
        bands="What is on offer in each band",
        across="What each {} offers",
        over_time="The range by {}",
    ),
}


def words_for(plan: Plan, row_is: str | None = None) -> Words:
    """Give the words for a kind of rows, each of which may be a whole order or a product."""
    words = _WORDS[plan.meaning.kind]
    if row_is == "order":
        return words._replace(rows="Orders")
    if row_is == "product" and plan.meaning.kind == "catalogue":
        return words._replace(rows="Products")
    is_of_orders = plan.meaning.kind == "sales" and plan.of("order")
    return words._replace(rows="Order lines") if is_of_orders else words
