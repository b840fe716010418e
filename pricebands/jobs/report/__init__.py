"""`report` fits bands, unless they are given, and then adds up the rows in each."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from pricebands.core.notices import NoticeKind
from pricebands.core.wording import quoted
from pricebands.jobs.report.assemble import assemble
from pricebands.jobs.report.fitting import bands_for
from pricebands.jobs.report.groups import grouped_report
from pricebands.jobs.report.options import ReportOptions
from pricebands.reading import Reader
from pricebands.results.report.report import Report

NO_GROUPS = NoticeKind("column_left_out", when_quiet=True)


def report(reader: Reader, options: ReportOptions, files: Sequence[str] = ()) -> Report:
    """The reader was opened with what `options.grouped_reading` gave."""
    notices, by = [], options.saved.reading.by if options.saved else None
    if by is not None and reader.ungroup_if_missing(by):
        message = (
            f"The band file has bands for each {quoted(by)}, but the rows have no such column, so "
            "its overall bands were used. If the column has another name, give that to --by."
        )
        notices.append(NO_GROUPS.says(message))
    kept = reader.kept_rows()
    names = file_names(files)
    if kept.plan.of("by"):
        return grouped_report(kept, options, names)
    whole = assemble(kept, bands_for(kept.dataset, options), options, names)
    return replace(whole, notices=(*whole.notices, *notices))


def file_names(files: Sequence[str]) -> list[str]:
    """A result names its files without their folders."""
    return ["standard input" if file == "-" else PurePath(file).name or file for file in files]
