"""The terminal, the page and the workbook all show these tables of a report."""

from collections.abc import Sequence
from typing import NamedTuple

from pricebands.core.wording import amount, counted, decimals_of, fraction, group_name, quoted
from pricebands.results.band_tables import price_decimals
from pricebands.results.report.figures import BandFigures, Line, OverTime, share
from pricebands.results.report.report import Report
from pricebands.results.table import Column, Row, Table, score_facts, subtitle

# From this size a column of sums drops its cents.
WHOLE_FROM = 10_000
LEADERS = ("Leader", "Second", "Third")


class Measure(NamedTuple):
    """A measure is one figure, such as revenue, for each band and for all of them."""

    key: str  # as in the CSV: rows, units, amount, sum:NAME or count:NAME
    column: Column
    by_band: list[float]
    total: float


def cell_measures(report: Report) -> list[Measure]:
    """Every cell has these measures: rows, any units, the amount, and each summed column."""
    titles = {"rows": "Rows", "units": "Units", "amount": report.amount_name}
    titles |= {f"sum:{name}": name for name in report.all.sums}
    measures = []
    for key, total in report.all.measures.items():
        if total is not None:
            by_band = [band.cell.measures[key] for band in report.bands]
            column = Column(titles[key], decimals=_decimals([total, *by_band]))
            measures.append(Measure(key, column, by_band, total))
    return measures


def _decimals(sums: Sequence[float]) -> int:
    largest = max(map(abs, sums))
    decimals = min(max(map(decimals_of, sums)), 2 if largest >= 1 else 8)
    return 0 if largest >= WHOLE_FROM or not decimals else max(decimals, 2)


def band_measures(report: Report) -> list[Measure]:
    """A band has the measures of a cell, and a count of different values for some columns."""
    measures = cell_measures(report)
    for name, total in report.counts.items():
        by_band: list[float] = [band.counts[name] for band in report.bands]
        measures.append(Measure(f"count:{name}", Column(report.count_name(name)), by_band, total))
    return measures


def all_tables(report: Report) -> list[Table]:
    """This lists the report's tables in the order in which they are read."""
    tables = [findings_table(report), band_table(report), price_table(report)]
    for column in report.across:
        tables += across_table(report, column), leader_table(report, column)
    if report.over_time:
        tables.append(time_table(report, report.over_time))
    return [*tables, about_table(report)]


def findings_table(report: Report) -> Table:
    """This table has no rows, only the findings as sentences."""
    lead = [finding.message for finding in report.findings]
    return Table(
        report.fit.reading.subject,
        subtitle(counted(report.fit.k, "band"), report.input),
        lead=lead or ["Nothing here stands out from chance, or there are too few rows to tell."],
    )


def band_table(report: Report) -> Table:
    """This table gives each measure for each band, with the band's share of it."""
    columns, measures = [Column("Band", "name")], band_measures(report)
    for measure in measures:
        columns += measure.column, Column("Share", "share", follows=True)
    rows = []
    for index, band in enumerate(report.bands):
        pairs = ((one.by_band[index], share(one.by_band[index], one.total)) for one in measures)
        rows.append(Row([band.label, *(cell for pair in pairs for cell in pair)], band=band.band))
    totals = (cell for measure in measures for cell in (measure.total, ""))
    rows.append(Row(["All", *totals], stands_out=True))
    notes = [f"{band.label}: {band.range}." for band in report.bands if band.label != band.range]
    notes = [" ".join(notes)] if notes else []
    counts = (one for one in measures if one.key.startswith("count:"))
    repeated = [one.column.title for one in counts if sum(one.by_band) > one.total]
    if repeated:
        notes.append(
            f"{' and '.join(repeated)}: one that is in several bands counts in each and once in "
            "All, so these shares add up to more than 100%."
        )
    return Table("What sells in each band", "", columns, rows, notes=notes, bands=report.fit.k)


def price_table(report: Report) -> Table:
    """This table gives each band's median, commonest prices and largest row."""
    reading, decimals = report.fit.reading, price_decimals(report.fit.bands)
    is_weighted = reading.weight is not None and reading.sum_per is None
    counted_in = str(reading.weight) if is_weighted else f"{reading.noun.title()}s"
    columns = [Column("Band", "name"), Column("Median", decimals=decimals)]
    for title in "Commonest", "Second", "Third":
        columns += Column(title, decimals=decimals), Column(counted_in, follows=True)
    largest = [abs(band.largest_row or 0) for band in report.bands]
    whole = not any(map(decimals_of, largest))
    columns.append(Column("Largest row", decimals=0 if whole else max(decimals, 2)))

    def cells(band: BandFigures) -> list[object]:
        points: list[object] = [
            cell for point in band.top_prices for cell in (point.price, point.weight)
        ]
        return [band.label, band.median, *points, *[None] * (6 - len(points)), band.largest_row]

    rows = [Row(cells(band), band=band.band) for band in report.bands]
    what = "the median and the three commonest prices in each band"
    return Table("Price points", what, columns, rows, bands=report.fit.k)


def shown_lines(report: Report, column: str) -> list[Line]:
    """The largest values of a column each keep a line, and the rest share one."""
    lines = report.across[column]
    shown = [line._replace(name=group_name(line.name or "")) for line in lines[: report.top]]
    if rest := lines[report.top :]:
        numbers = sorted({band for line in rest for band in line.by_band})
        by_band = {
            band: report.all.added(line.by_band[band] for line in rest if band in line.by_band)
            for band in numbers
        }
        shown.append(Line(f"Other ({len(rest):,})", by_band, report.all.added(by_band.values())))
    return shown


def all_line(report: Report) -> Line:
    """This line splits all the rows over the bands."""
    return Line(
        "All", {band.band: band.cell for band in report.bands if band.cell.rows}, report.all
    )


def _split_table(report: Report, title: str, first: Column, lines: Sequence[Line]) -> Table:
    """This table splits each line over the bands, and gives its totals."""
    measures = cell_measures(report)
    columns = [first, *(Column(b.label, "share", drawn="heat", band=b.band) for b in report.bands)]
    rows: list[Row] = []
    for line in *lines, all_line(report):
        splits: list[object] = [line.share_in(band.band) for band in report.bands]
        if line.total.volume <= 0:  # returns outweigh sales, which is not the same as no rows
            splits = ["net ≤ 0" if band.band in line.by_band else None for band in report.bands]
        totals = (line.total.measures[measure.key] for measure in measures)
        rows.append(Row([line.name, *splits, *totals], stands_out=len(rows) == len(lines)))
    columns += [measure.column for measure in measures]
    what = f"the split of each line's {report.volume_name} over the bands"
    return Table(title, what, columns, rows, bands=report.fit.k)


def across_table(report: Report, column: str) -> Table:
    """This table splits each value of a column over the bands."""
    return _split_table(report, f"By {column}", Column(column, "name"), shown_lines(report, column))


def leader_table(report: Report, column: str) -> Table:
    """This table names the values of a column that sell the most in each band."""
    places = LEADERS[: len(report.across[column])]
    columns = [Column("Band", "name")]
    for place in places:
        columns += Column(place, "name"), Column("Share", "share", follows=True)
    rows = []
    for band in report.bands:
        present = (line for line in report.across[column] if band.band in line.by_band)
        ranked = sorted(present, key=lambda line: -line.by_band[band.band].volume)
        cells: list[object] = [band.label]
        for line in ranked[: len(places)]:
            part = share(line.by_band[band.band].volume, band.cell.volume)
            cells += group_name(line.name or ""), part
        rows.append(Row(cells + [None] * (len(columns) - len(cells)), band=band.band))
    what = f"by their share of the band's {report.volume_name}"
    return Table(f"Leaders by {column}", what, columns, rows, bands=report.fit.k)


def period_name(line: Line) -> str:
    """A period's name says so if the data covers only part of it."""
    if line.name is None:
        return "No date"
    return f"{line.name} (part)" if line.is_part else line.name


def time_table(report: Report, over_time: OverTime) -> Table:
    """This table splits each period over the bands."""
    lines = [line._replace(name=period_name(line)) for line in over_time.periods]
    title = f"The mix by {over_time.every}"
    return _split_table(report, title, Column(over_time.every.title(), "text"), lines)


def about_table(report: Report) -> Table:
    """This table says which files, columns and rows the figures come from."""
    columns, fit, reading = report.columns, report.fit, report.fit.reading
    roles = [
        ("Price", columns.price),
        ("Divided by", reading.divide_by),
        ("Summed per", reading.sum_per),
        ("Weight", reading.weight),
        ("Quantity", columns.name("qty")),
        ("Date", columns.name("date")),
        ("Order", columns.name("order")),
        ("Product", columns.name("product")),
        *(("Across", name) for name in columns.names("across")),
    ]
    named = [f"{role} {quoted(name)}" for role, name in roles if name is not None]
    skipped = [
        f"{count:,} {reason}" for reason, count in vars(report.input.skipped).items() if count
    ]
    lead = [f"Read from {', '.join(report.files)}."] if report.files else []
    lead.append(f"Columns: {'; '.join(named)}.")
    if columns.guessed:
        lead.append(f"Guessed from their names: {', '.join(map(quoted, columns.guessed))}.")
    lead.append(
        f"{amount(report.input.used)} of {counted(report.input.rows, 'row')} are in the tables."
        + (f" Skipped: {', '.join(skipped)}." if skipped else "")
    )
    if reading.where:
        lead.append(f"Only rows where {' and '.join(reading.where)}.")
    lead += [notice.message for notice in report.notices if notice.code != "guessed_column"]
    facts = score_facts(fit.scores)
    if fit.fitted_gvf != fit.scores.gvf:
        facts = (("GVF with extreme prices pulled in", fraction(fit.fitted_gvf)),)
    return Table("About these figures", lead=lead, facts=facts, notes=fit.details.get("notes", ()))
