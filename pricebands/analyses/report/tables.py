"""The terminal, the page and the workbook all show these tables of a report."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from pricebands.analyses.fit.tables import price_decimals
from pricebands.analyses.report.measures import Measure, band_measures, decimals_of_sums, volume_key
from pricebands.analyses.report.result import BandFigures, Line, OverTime, PricePoint, Report, share
from pricebands.analyses.report.summary import closing_tables, statement_tables, summary_of
from pricebands.analyses.report.words import overlap_note
from pricebands.analyses.result import (
    Column,
    MoneyColumn,
    Row,
    Table,
    decimals_within_bands,
    is_share,
    money_column,
)
from pricebands.core.wording import group_name, joined, phrase, say, shown_period, unit_title

LEADERS = phrase("Leader"), phrase("Second"), phrase("Third")
# Each period as a title, and inside a sentence.
_PERIODS = {
    "day": (phrase("Day"), phrase("day")),
    "week": (phrase("Week"), phrase("week")),
    "month": (phrase("Month"), phrase("month")),
    "quarter": (phrase("Quarter"), phrase("quarter")),
    "year": (phrase("Year"), phrase("year")),
}
# Beside more bands than this, a brief table has no room for revenue.
MOST_BANDS_WITH_REVENUE = 4


def all_tables(report: Report) -> list[Table]:
    """List the report's tables in the order in which they are read."""
    tables = [summary_of(report).table(), band_table(report), *best_seller_tables(report)]
    return [*tables, *statement_tables(report), *split_tables(report), *closing_tables(report)]


def split_tables(report: Report) -> list[Table]:
    """These tables split the bands by each column, by period and by price."""
    tables: list[Table] = []
    for column in report.across:
        tables += across_table(report, column), *leader_tables(report, column)
    if report.over_time:
        tables.append(time_table(report, report.over_time))
    return [*tables, price_table(report)]


def brief_tables(report: Report) -> list[Table]:
    """List the tables that a terminal shows under the summary."""
    tables = [band_table(report, is_brief=True), *best_seller_tables(report)]
    tables += statement_tables(report)
    tables += (across_table(report, column, is_brief=True) for column in report.across)
    if report.over_time:
        tables.append(time_table(report, report.over_time, is_brief=True))
    return tables


def volume_word(report: Report) -> str:
    """Name what the shares of a line are counted in, as it stands in a sentence."""
    return report.words.rows_in_text if report.all.units is None else report.words.units_in_text


def band_table(report: Report, is_brief: bool = False) -> Table:
    """Give each measure for each band, with the band's share of those that add up."""
    measures = band_measures(report)
    if is_brief:
        order = report.columns.one("order")
        minor = {"rows", f"count:{order.name}" if order and order.is_guess else ""}
        measures = [measures[0], *(one for one in measures[1:] if one.key not in minor)]
    columns = [Column(say("Band"), "name")]
    cells: list[Sequence[object]] = [
        [*(_marked(report, band) for band in report.bands), say("All")]
    ]
    for measure in measures:
        columns.append(measure.column)
        by_band = measure.by_band if measure.is_shown_by_band else [""] * len(report.bands)
        cells.append([*by_band, measure.total])
        if measure.whole is not None:
            columns.append(Column(say("Share"), "share", follows=True))
            cells.append([*measure.shares, ""])
    numbers = [*(band.band for band in report.bands), None]
    rows = [
        Row(row, band=number, stands_out=number is None)
        for number, row in zip(numbers, zip(*cells, strict=True), strict=True)
    ]
    is_offer, notes = report.kind == "catalogue", _band_notes(report, measures)
    title = say("What is on offer in each band") if is_offer else say("What sells in each band")
    return Table(title, "", columns, rows, notes=notes, bands=report.fit.k)


def _marked(report: Report, band: BandFigures) -> str:
    is_marked = report.group is not None and band.band in report.thin
    return say("{band} (thin)", band=band.label) if is_marked else band.label


def _band_notes(report: Report, measures: Sequence[Measure]) -> list[str]:
    ranges = [
        say("{band}: {range}.", band=band.label, range=band.range)
        for band in report.bands
        if band.label != band.range
    ]
    notes = [joined(ranges)] if ranges else []
    counts = {f"count:{name}": name for name in report.counts}
    for measure in measures:
        if measure.key in counts and sum(filter(None, measure.by_band)) > (measure.total or 0):
            notes.append(overlap_note(report, counts[measure.key]))
    shares = (part for one in measures if one.whole is not None for part in one.shares)
    if any(part is not None and not is_share(part) for part in shares):
        notes.append(say("A share is left out where negative figures take it outside 0 to 100%."))
    return notes


def best_seller_tables(report: Report) -> list[Table]:
    """Name the product that sells most in each band, if the rows are sales of known products."""
    sellers = [(band, band.best_seller) for band in report.bands if band.best_seller]
    if not any(seller.name for _, seller in sellers):
        return []
    title = report.words.rows if report.all.units is None else report.words.units
    columns = [Column(say("Band"), "name"), Column(say("Product"), "name")]
    columns.append(Column(title, decimals=decimals_of_sums([one.volume for _, one in sellers])))
    columns.append(Column(say("Share"), "share", follows=True))
    rows = []
    for band, seller in sellers:
        part = share(seller.volume, band.cell.volume)
        name = seller.name or say("(no name)")
        rows.append(Row([band.label, name, seller.volume, part], band=band.band))
    what = say("the product with the most of each band's {volume}", volume=volume_word(report))
    return [Table(say("Best sellers"), what, columns, rows, bands=report.fit.k)]


def _common_prices(band: BandFigures) -> list[PricePoint]:
    """List a band's commonest prices. One that comes only once is not common."""
    return list(takewhile(lambda point: max(point.rows, point.weight) > 1, band.top_prices))


def price_table(report: Report) -> Table:
    """Give each band's median and commonest prices."""
    common = [_common_prices(band) for band in report.bands]
    places = max(map(len, common), default=0)
    prices = [band.median for band in report.bands]
    prices += (point.price for points in common for point in points)
    reading = report.fit.reading
    decimals = decimals_within_bands(prices, report.edges, price_decimals(report.fit.bands))
    counted_in = reading.weight or report.words.rows
    if reading.unit != "row":
        counted_in = unit_title(reading.unit)
    columns = [Column(say("Band"), "name"), money_column(say("Median"), decimals, reading)]
    for title in (say("Commonest"), say("Second"), say("Third"))[:places]:
        price = MoneyColumn(title, decimals=decimals, currency=reading.currency)
        columns += price, Column(counted_in, follows=True)
    rows = []
    for band, points in zip(report.bands, common, strict=True):
        cells: list[object] = [band.label, band.median]
        cells += (cell for point in points for cell in (point.price, point.weight))
        rows.append(Row(cells + [None] * (len(columns) - len(cells)), band=band.band))
    what = say("the median and the commonest prices in each band")
    if not places:
        what = say("the median in each band, where no price comes twice")
    return Table(say("Price points"), what, columns, rows, bands=report.fit.k)


def shown_lines(report: Report, column: str) -> list[Line]:
    """Give a line for each of a column's largest values, and one for the rest.

    A smaller value that a finding names takes the place of the last.
    """
    found = report.found("stands_out")
    named = found["name"] if found.get("column") == column else None
    lines = sorted(report.across[column], key=lambda line: line.name != named)
    chosen = {line.name for line in lines[: report.top]}
    shown = [
        line._replace(name=group_name(line.name or ""))
        for line in report.across[column]
        if line.name in chosen
    ]
    if rest := lines[report.top :]:
        numbers = sorted({band for line in rest for band in line.by_band})
        by_band = {
            band: report.all.added(line.by_band[band] for line in rest if band in line.by_band)
            for band in numbers
        }
        shown.append(
            Line(
                say("Other ({count})", count=f"{len(rest):,}"),
                by_band,
                report.all.added(by_band.values()),
            )
        )
    return shown


def all_line(report: Report) -> Line:
    """Split all the rows over the bands."""
    return Line(
        say("All"), {band.band: band.cell for band in report.bands if band.cell.rows}, report.all
    )


def _line_measures(report: Report, is_brief: bool) -> list[Measure]:
    """These figures stand after a line's shares."""
    left_out = {"average", "rows"} - {volume_key(report)}
    measures = [one for one in band_measures(report) if one.of and one.key not in left_out]
    if not is_brief:
        return measures
    has_room = len(report.bands) <= MOST_BANDS_WITH_REVENUE
    return [measures[0], *(one for one in measures if one.key == "amount" and has_room)]


def _split_table(
    report: Report, title: str, first: Column, lines: Sequence[Line], is_brief: bool
) -> Table:
    """Split each line over the bands, and gives its totals."""
    measures = _line_measures(report, is_brief)
    columns = [first, *(Column(b.label, "share", drawn="heat", band=b.band) for b in report.bands)]
    rows: list[Row] = []
    for line in *lines, all_line(report):
        splits: list[object] = [line.share_in(band.band) for band in report.bands]
        if line.total.volume <= 0:  # nothing was sold, or returns outweigh it
            mark = say("net < 0") if line.total.volume else say("none")
            splits = [mark if band.band in line.by_band else None for band in report.bands]
        totals = (measure.of(line.total) for measure in measures if measure.of)
        rows.append(Row([line.name, *splits, *totals], stands_out=len(rows) == len(lines)))
    columns += [measure.column for measure in measures]
    what = say("the share of its {volume} in each band", volume=volume_word(report))
    return Table(title, what, columns, rows, bands=report.fit.k)


def across_table(report: Report, column: str, is_brief: bool = False) -> Table:
    """Split each value of a column over the bands."""
    is_offer = report.kind == "catalogue"
    text = phrase("What each {column} offers") if is_offer else phrase("Where each {column} sells")
    title, lines = say(text, column=column), shown_lines(report, column)
    return _split_table(report, title, Column(column, "name"), lines, is_brief)


def _ranked(report: Report, column: str, band: int) -> list[Line]:
    present = (line for line in report.across[column] if band in line.by_band)
    return sorted(present, key=lambda line: -line.by_band[band].volume)


def leader_tables(report: Report, column: str) -> list[Table]:
    """Give the table of leaders, unless the leader of every band is blank."""
    leaders = (line for band in report.bands for line in _ranked(report, column, band.band)[:1])
    return [leader_table(report, column)] if any(line.name for line in leaders) else []


def leader_table(report: Report, column: str) -> Table:
    """Name the values of a column that have the most of each band."""
    places = LEADERS[: len(report.across[column])]
    columns = [Column(say("Band"), "name")]
    for place in places:
        columns += Column(say(place), "name"), Column(say("Share"), "share", follows=True)
    rows = []
    for band in report.bands:
        cells: list[object] = [band.label]
        for line in _ranked(report, column, band.band)[: len(places)]:
            part = share(line.by_band[band.band].volume, band.cell.volume)
            cells += group_name(line.name or ""), part
        rows.append(Row(cells + [None] * (len(columns) - len(cells)), band=band.band))
    what = say("the largest shares of each band's {volume}", volume=volume_word(report))
    title = say("Which {column} leads each band", column=column)
    return Table(title, what, columns, rows, bands=report.fit.k)


def period_name(line: Line) -> str:
    """A period's name says so if the data covers only part of it, or none."""
    if line.name is None:
        return say("No date")
    name = shown_period(line.name)
    if not line.total.rows:
        return say("{period} (no rows)", period=name)
    return say("{period} (part)", period=name) if line.is_part else name


def time_table(report: Report, over_time: OverTime, is_brief: bool = False) -> Table:
    """Split each period over the bands."""
    lines = [line._replace(name=period_name(line)) for line in over_time.periods]
    first, period = map(say, _PERIODS[over_time.every])
    is_offer = report.kind == "catalogue"
    text = phrase("The range by {period}") if is_offer else phrase("The mix by {period}")
    table = _split_table(report, say(text, period=period), Column(first, "text"), lines, is_brief)
    what = say(
        "the share of each {period}'s {volume} in each band",
        period=period,
        volume=volume_word(report),
    )
    return replace(table, subtitle=what)
