"""Sums for each group, band and day would be as many as the rows, so days are pooled first."""

import numpy as np

from pricebands.core.model import Ints
from pricebands.core.plan import Planned
from pricebands.jobs.report.periods import Calendar
from pricebands.jobs.report.sums import ROWS, CellSums
from pricebands.reading import KeptRows, Measures, Rows
from pricebands.results.report.figures import Every

# With more pairs of a group and a day than this, the days are too scattered for a table.
LARGEST_TABLE = 1 << 22


class GroupDays:
    """A first look at the rows shows each group's days, and so the periods of its report."""

    def __init__(self, kept: KeptRows, date: Planned, groups: int, every: Every | None) -> None:
        def one_row(rows: Rows) -> tuple[Ints, Measures]:
            return np.asarray(rows.groups, np.intp), {ROWS: [None]}

        by_day = CellSums(0, groups)
        for numbers, measures, keys in kept.added_up(one_row, [date]):
            for days in keys.values():
                by_day.add(days, numbers, measures)
        self.dated: list[tuple[Ints, Ints]] = []
        self._days, self._table = np.empty(0, np.intp), None
        if not kept.plan.of("date"):  # the guess has proved wrong
            return
        shares = by_day.by_report()
        self.dated = [share.rows_by_key() for share in shares]
        self._days = np.unique(np.concatenate([days for days, _ in self.dated]))
        if groups * len(self._days) <= LARGEST_TABLE:
            self._table = np.tile(self._days, (groups, 1))
            for own, share, dated in zip(self._table, shares, self.dated, strict=True):
                stand_ins = Calendar(share, dated).stand_ins(dated[0], every)
                own[self._days.searchsorted(dated[0])] = stand_ins

    def pooled(self, days: Ints, groups: Ints) -> Ints:
        """Each row gets the day that stands for its own in its group."""
        return days if self._table is None else self._table[groups, self._days.searchsorted(days)]
