"""The options of `growth` are checked here, for the command line and the Python API alike."""

from dataclasses import replace
from numbers import Integral

from pricebands.core.errors import flag, require
from pricebands.core.records import record
from pricebands.jobs.growth.spans import spans_asked_for
from pricebands.jobs.report.options import ReportOptions
from pricebands.reading import ReadOptions


@record(kw_only=True)
class GrowthOptions:
    """These options name the two periods. The bands and the columns are chosen as a report's."""

    report: ReportOptions
    then: str | None = None
    now: str | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        columns = self.report.columns
        is_count = isinstance(self.top, Integral) and int(self.top) >= 1
        require(self.top is None or is_count, f"{flag('--top')} takes a whole number from 1.")
        message = f"growth compares sales, so {flag('--kind')} can only be sales."
        require(columns.kind in (None, "sales"), message)
        require(
            not columns.names("sum", "mean", "count", "across"),
            f"growth explains revenue alone, so it takes no {flag('--sum')}, {flag('--mean')}, "
            f"{flag('--count')} or {flag('--across')}.",
        )
        message = f"with {flag('--no-guess')}, name the column of dates with {flag('--date')}."
        require(columns.may_have("date"), message)
        message = f"{flag('--top')} goes with {flag('--product')}."
        require(self.top is None or columns.may_have("product"), message)

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Rows are read as for a report. A band file with groups gives its top-level bands."""
        message = f"growth takes no {flag('--by')}. Choose one group with {flag('--where')}."
        require(options.by is None, message)
        options = self.report.reading(options)
        require(
            options.sum_per is None,
            "growth puts each product in the band of its price, so it cannot use bands of order "
            f"values ({flag('--sum-per')}).",
        )
        spans_asked_for(self.then, self.now, options.date_order)  # to refuse before reading
        assert options.report
        request = replace(options.report, guesses_across=False, guesses_profit=False)
        return replace(options, by=None, saved_groups=(), report=request)
