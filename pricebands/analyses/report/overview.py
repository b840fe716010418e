"""A report with groups opens with one line for each, and then shows the largest in full."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pricebands.analyses.report import tables
from pricebands.analyses.report.measures import Measure, band_measures, volume_key
from pricebands.analyses.report.result import Cell, Report, share
from pricebands.analyses.report.summary import (
    MOST_FILES_NAMED,
    Summary,
    closing_tables,
    left_out_sentence,
    statement_tables,
    summary_of,
)
from pricebands.analyses.report.words import understanding
from pricebands.analyses.result import Column, Row, Table
from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.revenue import why_no_revenue
from pricebands.core.wording import counted, group_name, listed, money, quoted

# The terminal shows so many groups' lines, and the page folds the others away.
MOST_LINES = 30
UNNAMED = "no names"


def _ranks_by_revenue(report: Report) -> bool:
    return report.columns.has_revenue and not report.currencies_differ


def largest(report: Report) -> list[Report]:
    """The groups come by their revenue or, where that cannot be compared, by their volume."""
    key = "amount" if _ranks_by_revenue(report) else volume_key(report)
    return sorted(report.groups.values(), key=lambda group: -group.all.measures[key])


def _by(report: Report) -> str:
    return report.columns.name("by") or ""


def summary_of_groups(report: Report) -> Summary:
    """The overall bands are not shown, so neither are the findings about them."""
    groups, subject = counted(len(report.groups), "group"), report.fit.reading.subject
    subtitle = f"Bands of {subject} for each {_by(report)}, {groups}"
    if report.currencies_differ:
        files = listed(report.files, MOST_FILES_NAMED)
        apart = "The groups are in different currencies, so no amounts are added up over them."
        how = understanding(report.columns), *why_no_revenue(report.columns)
        sentences = filter(None, (*how, left_out_sentence(report), apart))
        totals = ((report.words.rows, f"{report.all.rows:,}"),)
        title = f"Price bands in {files}" if files else "Price bands"
        return Summary(title, subtitle, list(sentences), [], totals)
    if report.over_time:
        days = dict.fromkeys((report.over_time.first_day, report.over_time.last_day))
        subtitle += f", {' to '.join(days)}"
    return summary_of(report)._replace(subtitle=subtitle, findings=[])


def summary_of_group(group: Report) -> Summary:
    """How the rows were understood has been said once for all the groups."""
    summary, sentences = summary_of(group), []
    if not group.fit.prices:
        sentences.append("No price in this group is above zero.")
    title = f"{_by(group)}: {group_name(group.group or '')}"
    return summary._replace(title=title, sentences=sentences)


def marks_of(report: Report, group: Report) -> str:
    """A group's line says what its reader should be careful of."""
    if not group.fit.prices:
        return "no price above zero"
    marks = [UNNAMED] if report.tier_names and not group.fit.names else []
    return ", ".join(marks + ([f"{len(group.thin)} thin"] if group.thin else []))


def edges_in_words(group: Report) -> list[str]:
    """Each edge is written with its group's currency."""
    return [money(edge, group.fit.reading.currency) for edge in group.edges]


def _measures(report: Report) -> list[Measure]:
    """A line gives its volume and, if all the lines are in one currency, its revenue."""
    if report.currencies_differ:
        return band_measures(next(iter(report.groups.values())))[:1]
    keys = volume_key(report), "amount"
    return [one for one in band_measures(report) if one.key in keys]


def _figure_columns(measures: Sequence[Measure]) -> list[Column]:
    return [*(one.column for one in measures), Column("Share", "share", follows=True)]


def _figures(report: Report, measures: Sequence[Measure], cell: Cell) -> list[object]:
    values, key = cell.measures, measures[-1].key
    return [*(values[one.key] for one in measures), share(values[key], report.all.measures[key])]


def overview_table(report: Report, most: int | None = None) -> Table:
    """Each group has a line with its edges and its size. Those past `most` share one."""
    groups, measures = largest(report), _measures(report)
    marks = [marks_of(report, group) for group in groups[:most]]
    columns = [Column(_by(report), "name"), Column("Edges between tiers", "name")]
    columns += [*_figure_columns(measures), Column("Note", "text")]
    lines: list[list[object]] = []
    for group, mark in zip(groups, marks, strict=False):
        name, edges = group_name(group.group or ""), " / ".join(edges_in_words(group))
        lines.append([name, edges or None, *_figures(report, measures, group.all), mark])
    if rest := groups[len(lines) :]:
        others = rest[0].all.added(group.all for group in rest)
        lines.append([f"Other ({len(rest):,})", "", *_figures(report, measures, others), ""])
    lines.append(["All", "", *_figures(report, measures, report.all), ""])
    width = len(columns) - (not any(marks))
    rows = [Row(line[:width], stands_out=line is lines[-1]) for line in lines]
    notes = []
    if any(group.thin for group in groups):
        notes.append(f"A thin tier has under {TRUSTED_ROWS} rows, so its figures say little.")
    if report.tier_names and any(not group.fit.names for group in groups):
        notes.append(f"A group with {UNNAMED} has too few different prices to fill them.")
    if len(groups) > report.top:
        notes.append(f"A section follows for each group in the top {report.top:,}.")
    what = f"the largest by {measures[-1].column.title.lower()} first"
    return Table(f"The tiers of each {_by(report)}", what, columns[:width], rows, notes=notes)


def tier_tables(report: Report) -> list[Table]:
    """With names, one table adds up each tier over the groups. It comes to All."""
    if not report.tiers:
        return []
    groups, measures = report.groups.values(), _measures(report)
    lines: list[tuple[str, Cell, int | None]] = [
        (name, cell, number) for number, (name, cell) in enumerate(report.tiers.items(), 1)
    ]
    bands = [(band, bool(group.fit.names)) for group in groups for band in group.bands]
    if free := [band for band, _ in bands if not band.band]:
        lines.insert(0, (free[0].label, report.all.added(band.cell for band in free), 0))
    if unnamed := [band.cell for band, is_named in bands if band.band and not is_named]:
        lines.append((f"In groups with {UNNAMED}", report.all.added(unnamed), None))
    rows = [Row([name, *_figures(report, measures, cell)], band) for name, cell, band in lines]
    rows.append(Row(["All", *_figures(report, measures, report.all)], stands_out=True))
    columns = [Column("Tier", "name"), *_figure_columns(measures)]
    what = f"each row is in the tier that it has in its own {_by(report)}"
    return [Table("Each tier over all groups", what, columns, rows, bands=len(report.tier_names))]


def every_tier_table(report: Report) -> Table:
    """This table has a row for every tier of every group, to be sorted and filtered."""
    titles = {"rows": report.words.rows}
    titles |= {} if report.all.units is None else {"units": report.words.units}
    titles |= {"amount": report.words.revenue} if report.columns.has_revenue else {}
    columns = [Column(_by(report), "name"), Column("Band"), Column("Name", "name")]
    columns += Column("From", decimals=None), Column("Under", decimals=None)
    for key, title in titles.items():
        is_whole = key != "amount" and not math.modf(report.all.measures[key])[0]
        columns.append(Column(title, decimals=0 if is_whole else 2))
    rows = []
    for group in largest(report):
        limits, thin = [None, None, *group.edges, None], group.thin
        for band in group.bands:
            place = [group_name(group.group or ""), band.band, band.label]
            figures = [band.cell.measures[key] for key in titles]
            mark = "thin" if band.band in thin else ""
            rows.append(Row([*place, *limits[band.band : band.band + 2], *figures, mark]))
    return Table(f"Every tier of each {_by(report)}", "", [*columns, Column("Note", "text")], rows)


def asked_tables(group: Report, is_brief: bool = False) -> list[Table]:
    """A section splits its bands only by the columns that were named, so that it stays short."""
    named = {one.name for one in group.columns.of("across", "date") if not one.is_guess}
    found = [tables.across_table(group, one, is_brief) for one in group.across if one in named]
    if group.over_time and (group.over_time.column in named or group.every_was_asked):
        found.append(tables.time_table(group, group.over_time, is_brief))
    return found


def _section(group: Report, is_brief: bool) -> list[Table]:
    summary = summary_of_group(group)
    bands = replace(
        tables.band_table(group, is_brief),
        title=summary.title,
        lead=[*summary.sentences, *summary.findings],
    )
    # The notes on counting would be the same under every group.
    notes = bands.notes[: bool(group.fit.names)] if is_brief else bands.notes
    books = [] if is_brief else statement_tables(group)
    return [replace(bands, notes=notes), *books, *asked_tables(group, is_brief)]


def about_groups(report: Report) -> Table:
    """The scores of the overall bands are left out, since those bands are not shown."""
    first = next(iter(report.groups.values()))
    about = closing_tables(replace(first, notices=report.notices))[-1]
    tested = (
        f"Each value of {quoted(_by(report))} has its own bands. A finding must be beyond chance "
        f"among all {counted(len(report.groups), 'group')}."
    )
    return replace(about, lead=[*about.lead, tested], facts=(), notes=())


def _tables(report: Report, is_brief: bool) -> list[Table]:
    sections = (_section(group, is_brief) for group in largest(report)[: report.top])
    return [
        overview_table(report, max(MOST_LINES, report.top) if is_brief else None),
        *tier_tables(report),
        *statement_tables(report),
        *(table for section in sections for table in section),
    ]


def tables_of(report: Report) -> list[Table]:
    """List a report's tables, with or without groups, in the order in which they are read."""
    if not report.groups:
        return tables.all_tables(report)
    return [summary_of_groups(report).table(), *_tables(report, False), about_groups(report)]


def brief_tables(report: Report) -> list[Table]:
    """A terminal shows the first lines of the overview, and the bands of the largest groups."""
    return _tables(report, True)
