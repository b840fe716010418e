"""A report with groups opens with one line for each, and then shows the largest in full."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pricebands.analyses.report import tables
from pricebands.analyses.report.measures import Measure, band_measures, volume_key
from pricebands.analyses.report.result import Cell, Report, share
from pricebands.analyses.report.summary import (
    about_groups,
    notes_on_groups,
    statement_tables,
    summary_of_group,
    summary_of_groups,
)
from pricebands.analyses.result import Column, Row, Table
from pricebands.core.wording import group_name, listed, money, say

# The terminal shows so many groups' lines, and the page folds the others away.
MOST_LINES = 30


def _ranks_by_revenue(report: Report) -> bool:
    return report.columns.has_revenue and not report.currencies_differ


def largest(report: Report) -> list[Report]:
    """Sort the groups by revenue or, where that cannot be compared, by volume."""
    key = "amount" if _ranks_by_revenue(report) else volume_key(report)
    return sorted(report.groups.values(), key=lambda group: -group.all.measures[key])


def marks_of(report: Report, group: Report) -> str:
    """Say what the reader of a group's line should be careful of."""
    if not group.fit.prices:
        return say("no price above zero")
    marks = [say("no names")] if report.tier_names and not group.fit.names else []
    return listed(marks + ([say("{count} thin", count=len(group.thin))] if group.thin else []))


def edges_in_words(group: Report) -> list[str]:
    """Write each edge in its group's currency."""
    return [money(edge, group.fit.reading.currency) for edge in group.edges]


def _measures(report: Report) -> list[Measure]:
    """A line gives its volume and, if all the lines are in one currency, its revenue."""
    if report.currencies_differ:
        return band_measures(next(iter(report.groups.values())))[:1]
    keys = volume_key(report), "amount"
    return [one for one in band_measures(report) if one.key in keys]


def _figure_columns(measures: Sequence[Measure]) -> list[Column]:
    return [*(one.column for one in measures), Column(say("Share"), "share", follows=True)]


def _figures(report: Report, measures: Sequence[Measure], cell: Cell) -> list[object]:
    values, key = cell.measures, measures[-1].key
    return [*(values[one.key] for one in measures), share(values[key], report.all.measures[key])]


def overview_table(report: Report, most: int | None = None) -> Table:
    """Give each group a line with its edges and its size. Those past `most` share one."""
    groups, measures = largest(report), _measures(report)
    marks = [marks_of(report, group) for group in groups[:most]]
    columns = [Column(report.by, "name"), Column(say("Edges between tiers"), "name")]
    columns += [*_figure_columns(measures), Column(say("Note"), "text")]
    lines: list[list[object]] = []
    for group, mark in zip(groups, marks, strict=False):
        name, edges = group_name(group.group or ""), " / ".join(edges_in_words(group))
        lines.append([name, edges or None, *_figures(report, measures, group.all), mark])
    if rest := groups[len(lines) :]:
        others = rest[0].all.added(group.all for group in rest)
        lines.append(
            [
                say("Other ({count})", count=f"{len(rest):,}"),
                "",
                *_figures(report, measures, others),
                "",
            ]
        )
    lines.append([say("All"), "", *_figures(report, measures, report.all), ""])
    width = len(columns) - (not any(marks))
    rows = [Row(line[:width], stands_out=line is lines[-1]) for line in lines]
    measure = report.words.revenue_in_text if measures[-1].key == "amount" else None
    # In different currencies, the measure is titled as in the first group.
    titled = next(iter(report.groups.values())) if report.currencies_differ else report
    what = say("the largest by {measure} first", measure=measure or tables.volume_word(titled))
    title = say("The tiers of each {column}", column=report.by)
    return Table(title, what, columns[:width], rows, notes=[*notes_on_groups(report)])


def tier_tables(report: Report) -> list[Table]:
    """Add up each named tier over the groups."""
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
        lines.append((say("In groups with no names"), report.all.added(unnamed), None))
    rows = [Row([name, *_figures(report, measures, cell)], band) for name, cell, band in lines]
    rows.append(Row([say("All"), *_figures(report, measures, report.all)], stands_out=True))
    columns = [Column(say("Tier"), "name"), *_figure_columns(measures)]
    what = say("each row is in the tier that it has in its own {column}", column=report.by)
    return [
        Table(say("Each tier over all groups"), what, columns, rows, bands=len(report.tier_names))
    ]


def every_tier_table(report: Report) -> Table:
    """List every tier of every group, to be sorted and filtered."""
    titles = {"rows": report.words.rows}
    titles |= {} if report.all.units is None else {"units": report.words.units}
    titles |= {"amount": report.words.revenue} if report.columns.has_revenue else {}
    columns = [Column(report.by, "name"), Column(say("Band")), Column(say("Name"), "name")]
    columns += Column(say("From"), decimals=None), Column(say("Under"), decimals=None)
    for key, title in titles.items():
        is_whole = key != "amount" and not math.modf(report.all.measures[key])[0]
        columns.append(Column(title, decimals=0 if is_whole else 2))
    rows = []
    for group in largest(report):
        limits, thin = [None, None, *group.edges, None], group.thin
        for band in group.bands:
            place = [group_name(group.group or ""), band.band, band.label]
            figures = [band.cell.measures[key] for key in titles]
            mark = say("thin") if band.band in thin else ""
            rows.append(Row([*place, *limits[band.band : band.band + 2], *figures, mark]))
    title = say("Every tier of each {column}", column=report.by)
    return Table(title, "", [*columns, Column(say("Note"), "text")], rows)


def asked_tables(group: Report, is_brief: bool = False) -> list[Table]:
    """Split a group's bands only by the columns that were named, or that a finding rests on."""
    named = {one.name for one in group.columns.of("across", "date") if not one.is_guess}
    wanted = {*named, group.found("stands_out").get("column")}
    found = [tables.across_table(group, one, is_brief) for one in group.across if one in wanted]
    needs_periods = group.every_was_asked or group.found("change_of_mix")
    if group.over_time and (group.over_time.column in named or needs_periods):
        found.append(tables.time_table(group, group.over_time, is_brief))
    return found


def _section(group: Report, is_brief: bool) -> list[Table]:
    summary = summary_of_group(group)
    bands = replace(
        tables.band_table(group, is_brief),
        title=summary.title,
        lead=[*summary.findings, *summary.sentences],
    )
    # The notes on counting would be the same under every group.
    notes = bands.notes[: bool(group.fit.names)] if is_brief else bands.notes
    books = [] if is_brief else statement_tables(group)
    sellers = tables.best_seller_tables(group)
    return [replace(bands, notes=notes), *sellers, *books, *asked_tables(group, is_brief)]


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
    """List the tables that a terminal shows under the summary."""
    return _tables(report, True)
