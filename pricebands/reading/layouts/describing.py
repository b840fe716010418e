"""Describe how rows were read as a layout, so that later files are read in the same way."""

from collections.abc import Mapping
from dataclasses import replace

from pricebands.core.model import Json
from pricebands.core.plan import Plan, Planned
from pricebands.core.roles import ROLES, STATUSES
from pricebands.reading.layouts import Layout, keys_of
from pricebands.reading.options import ReportRequest


def layout_of(plan: Plan, request: ReportRequest, known: Layout | None) -> Layout:
    """Describe how a file was read. `known` is the layout that it was read by, if any."""
    meaning = plan.meaning
    columns = {
        role: names
        for role, use in ROLES.items()
        if use.meaning
        and (
            names := tuple(one.name for one in plan.of(role) if meaning.doubt or not _follows(one))
        )
    }
    if plan.name("title") == plan.name("product"):
        columns.pop("title", None)
    if meaning.snapshot_column:
        columns["date"] = (meaning.snapshot_column,)
    layout = Layout(
        name="",
        kind=meaning.kind,
        price_is="unknown" if meaning.doubt else meaning.price_is,
        bands_of_totals=meaning.price_is == "line_total" and not plan.of("divide_by", "sum_per"),
        per_order=tuple(sorted(meaning.per_order)),
        columns=columns,
    )
    told: dict[str, tuple[str, ...]] = {}
    for column, value in request.no_sale:
        told[column] = (*told.get(column, ()), value)
    if known is None:
        return replace(layout, no_sale=told)

    def in_this_file(rules: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        names = ((one.name, one.asked_as or one.name) for one in plan.of(*STATUSES))
        return {name: rules[key] for name, key in names if key in rules}

    listed = in_this_file(known.no_sale)
    return replace(
        layout,
        columns=columns
        | {role: names for role, names in known.columns.items() if role == "parent"},
        outside=known.outside,
        first_line=known.first_line,
        every_line=known.every_line,
        cents_except=known.cents_except,
        no_sale={name: (*listed.get(name, ()), *told.get(name, ())) for name in listed | told},
        sale=in_this_file(known.sale),
    )


def _follows(one: Planned) -> bool:
    """These roles follow from what the price is for, so a layout need not name them."""
    return one.is_guess and one.role in ("weight", "divide_by")


def layout_for_band_file(plan: Plan, request: ReportRequest, known: Layout | None) -> Json:
    """Describe what decides the rows and their prices. A later file may lack all but the price."""
    unneeded = plan.of("across", "sum", "mean", "count", "date")
    layout = layout_of(plan.without(unneeded), request, known)
    named = [
        *layout.no_sale,
        *layout.sale,
        *(one for names in layout.columns.values() for one in names),
    ]
    needed = plan.names("price", "divide_by", "sum_per")
    # The band file holds the weight itself, and applies it where a file has that column.
    columns = {
        role: names
        for role, names in layout.columns.items()
        if role != "weight" or plan.of("sum_per")
    }
    optional = tuple(name for name in dict.fromkeys(named) if name not in needed)
    return keys_of(replace(layout, columns=columns, optional=optional))
