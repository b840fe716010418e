"""The sentences and the tables of `versus`."""

from collections.abc import Iterator, Sequence

from pricebands.analyses.report.measures import decimals_of_sums
from pricebands.analyses.report.result import Finding, words_for
from pricebands.analyses.report.summary import Summary, skipped_in_words
from pricebands.analyses.report.words import understanding, whole_percent
from pricebands.analyses.result import Column, MoneyColumn, Row, Table
from pricebands.analyses.versus.result import Counted, Side, Versus
from pricebands.core.model import Json
from pricebands.core.revenue import why_no_revenue
from pricebands.core.wording import amount, counted, decimals_of, money, quoted
from pricebands.engine.scores import quantiles

_COMPARED: dict[Counted, str] = {
    "units": "The sides are compared by their units sold.",
    "products": "The sides are compared by their products, since not all of them have units sold.",
    "rows": "The sides are compared by their rows, since neither units nor products are "
    "known for all.",
    "orders": "The sides are compared by their orders, each in the band of its value.",
}


def summary_of(versus: Versus) -> Summary:
    """This sums up the comparison."""
    first, *others = versus.sides
    rest = others[0].name if len(others) == 1 else f"{len(others)} others"
    return Summary(
        title=f"{first.name} versus {rest}",
        subtitle=f"{counted(versus.k, 'common price band')}, by {versus.measure}",
        sentences=[
            *_understood(versus),
            *(_left_out(side) for side in versus.sides if side.input.used < side.input.rows),
            _COMPARED[versus.measure],
        ],
        findings=[finding.message for finding in versus.findings],
        totals=tuple(
            (f"Median of {side.name}", _price(versus, side.median)) for side in versus.sides
        ),
    )


def _understood(versus: Versus) -> Iterator[str]:
    """Sides that were understood alike share one sentence."""
    alike: dict[str, list[Side]] = {}
    for side in versus.sides:
        alike.setdefault(understanding(side.columns), []).append(side)
    for *others, last in alike.values():
        names = " and ".join(filter(None, [", ".join(side.name for side in others), last.name]))
        yield understanding(last.columns, f"The rows of {names}")
        yield from why_no_revenue(last.columns)[:1]


def _left_out(side: Side) -> str:
    reasons = " and ".join(skipped_in_words(side.input).values())
    return f"The figures of {side.name} leave out {reasons}."


def rounded(price: float) -> float:
    """A median is shown to the cent, or to three digits if it is under 1."""
    return round(price, 2) if abs(price) >= 1 else float(f"{price:.3g}")


def _price(versus: Versus, price: float) -> str:
    return money(rounded(price), versus.currency)


def sides_differ(versus: Versus, values: Json) -> Finding:
    """This words the band in which the first side is thinnest, or thickest."""
    band = next(band for band in versus.bands if band.band == values["band"])
    where = band.label if band.label == band.range else f"{band.label} ({band.range})"
    others = versus.sides[1].name if len(versus.sides) == 2 else "the others' average"
    message = (
        f"Beside {others}, {values['side']} is {values['direction']} in the band "
        f"{quoted(where, 200)}: {whole_percent(values['share'])} of its {versus.measure} are "
        f"there, against {whole_percent(values['share_of_others'])}."
    )
    return Finding("sides_differ", message, values)


def price_level(versus: Versus, values: Json) -> Finding:
    """This words a difference of medians, which says nothing of what like goods cost."""
    own, other = values["median"], values["median_of_other"]
    way = "higher" if own > other else "lower"
    size = f"{amount(100 * abs(own / other - 1), 0)}% " if min(own, other) > 0 else ""
    how = f"{amount(own / other, 1)} times" if own >= 2 * other > 0 else f"{size}{way} than"
    message = (
        f"The median of {values['side']} is {how} that of {values['other']}: "
        f"{_price(versus, own)} against {_price(versus, other)}. The goods may differ, so this "
        "does not show who charges more for the same thing."
    )
    return Finding("price_level", message, values)


def tables_of(versus: Versus) -> list[Table]:
    """This lists the tables in the order in which they are read."""
    opening = summary_of(versus).table(), share_table(versus)
    return [*opening, *detail_tables(versus), about_table(versus)]


def brief_tables(versus: Versus) -> list[Table]:
    """Under its summary, a terminal shows the shares, the counts and the medians."""
    return [share_table(versus), count_table(versus), median_table(versus)]


def detail_tables(versus: Versus) -> list[Table]:
    """These tables follow the shares."""
    return [count_table(versus), median_table(versus), *_other_figures(versus)]


def _by_band(
    versus: Versus,
    title: str,
    what: str,
    columns: Sequence[tuple[Column, Sequence[object]]],
    notes: Sequence[str] = (),
) -> Table:
    """Each column has a cell for every band, and then one for All."""
    names = [*((band.label, band.band) for band in versus.bands), ("All", None)]
    rows = [
        Row([label, *(cells[at] for _, cells in columns)], band=band, stands_out=band is None)
        for at, (label, band) in enumerate(names)
    ]
    titles = [Column("Band", "name"), *(column for column, _ in columns)]
    return Table(title, what, titles, rows, notes=notes, bands=versus.k)


def share_table(versus: Versus) -> Table:
    """This table gives each side's shares, and their gaps to the first side's."""
    first = versus.sides[0]
    columns: list[tuple[Column, Sequence[object]]] = []
    for side in versus.sides:
        columns.append((Column(side.name, "share"), [*side.shares, 1.0]))
        if side is not first:
            points = [100 * gap for gap in versus.gaps(side)]
            columns.append((Column("Gap", "points", follows=True), [*points, ""]))
    ranges = " ".join(
        f"{one.label}: {one.range}." for one in versus.bands if one.label != one.range
    )
    gap = f"A gap is a side's share less that of {first.name}, in percentage points."
    what = f"the share of each side's {versus.measure} in each band"
    return _by_band(versus, "Shares by band", what, columns, [*filter(None, [ranges]), gap])


def count_table(versus: Versus) -> Table:
    """This table gives the counts behind the shares."""
    counts = [[*(band.count for band in side.bands), side.count] for side in versus.sides]
    decimals = decimals_of_sums([count for each in counts for count in each])
    columns = [
        (Column(side.name, decimals=decimals), each)
        for side, each in zip(versus.sides, counts, strict=True)
    ]
    notes = []
    if versus.measure == "products" and any(sum(each[:-1]) > each[-1] for each in counts):
        notes.append("A product with prices in several bands counts in each, and once in All.")
    return _by_band(versus, f"{versus.measure.title()} by band", "", columns, notes)


def median_table(versus: Versus) -> Table:
    """This table gives each side's median, between its quartiles."""
    figures = []
    for side in versus.sides:
        low, high = quantiles(side.prices.values, side.prices.weights, 0.25, 0.75)
        figures.append([rounded(price) for price in (low, side.median, high)])
    decimals = max(decimals_of(price) for each in figures for price in each)
    columns = [Column("Side", "name")] + [
        MoneyColumn(title, decimals=decimals and max(decimals, 2), currency=versus.currency)
        for title in ("Lower quartile", "Median", "Upper quartile")
    ]
    rows = [Row([side.name, *each]) for side, each in zip(versus.sides, figures, strict=True)]
    what = f"half of each side's {versus.measure} lie between its quartiles"
    return Table("Medians", what, columns, rows)


def _other_figures(versus: Versus) -> Iterator[Table]:
    """Any other figure has a table if every side has it."""
    each = [_figures_of(side) for side in versus.sides]
    for title in (title for title in each[0] if all(title in figures for figures in each)):
        decimals = decimals_of_sums([one or 0 for figures in each for one in figures[title]])
        columns = [
            (
                MoneyColumn(side.name, decimals=decimals, currency=versus.currency)
                if figures[title] is figures.get(_revenue_title(side))
                else Column(side.name, decimals=decimals),
                figures[title],
            )
            for side, figures in zip(versus.sides, each, strict=True)
        ]
        yield _by_band(versus, f"{title} by band", "", columns)


def _revenue_title(side: Side) -> str:
    return words_for(side.columns).revenue


def _figures_of(side: Side) -> dict[str, list[float | None]]:
    plan, cells = side.columns, [*(band.cell for band in side.bands), side.all]
    figures: dict[str, list[float | None]] = {}
    if plan.has_revenue:
        figures[_revenue_title(side)] = [cell.amount for cell in cells]
    for name in plan.names("sum"):
        figures[f"Sum of {name}"] = [cell.sums[name] for cell in cells]
    for name in plan.names("mean"):
        figures[f"Average {name}"] = [cell.means[name] for cell in cells]
    for name in plan.names("count"):
        counts = [*(band.counts for band in side.bands), side.counts]
        figures[f"Different values of {name}"] = [one[name] for one in counts]
    return figures


def about_table(versus: Versus) -> Table:
    """This says which columns were used, and how the bands were made."""
    lead = []
    for side in versus.sides:
        counted = side.columns.name("qty" if versus.measure == "units" else "product")
        has_column = counted and versus.measure in ("units", "products")
        source = f", and its {versus.measure} from {quoted(counted or '')}" if has_column else ""
        lead.append(f"The prices of {side.name} come from {quoted(side.reading.subject)}{source}.")
    if where := versus.sides[0].reading.where:
        lead.append(f"Only the rows where {' and '.join(where)} are kept.")
    lead += [notice.message for notice in versus.notices if notice.code != "guessed_column"]
    return Table("About these figures", lead=lead, notes=versus.notes)
