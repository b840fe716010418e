"""Make sides of the largest values of a column, from rows that were read once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from pricebands.analyses.report.result import Cell
from pricebands.analyses.report.sums import CellSums, measures_of
from pricebands.analyses.versus.result import Split
from pricebands.core.errors import DataError, flag
from pricebands.core.model import Dataset, Ints, RowCounts
from pricebands.core.plan import Planned
from pricebands.core.wording import plural, quoted
from pricebands.reading import KeptRows, Measures, Rows, readings_by_group

FEWEST_SIDES, MOST_SIDES = 2, 8


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupRows(KeptRows):
    """The rows of one group, which are added up as if they were the whole input."""

    group: int
    own: Dataset

    @classmethod
    def of(cls, kept: KeptRows, group: int, dataset: Dataset) -> "GroupRows":
        """Narrow the rows to a group, whose prices are in `dataset`."""
        shared = {one.name: getattr(kept, one.name) for one in fields(kept)}
        return cls(**shared, group=group, own=dataset)

    @property
    def dataset(self) -> Dataset:
        """The prices of the group's rows."""
        return self.own

    def added_up(
        self,
        measure: Callable[[Rows], tuple[Ints, Measures]],
        by: Sequence[Planned],
        counting: Sequence[Planned] = (),
    ) -> Iterator[Any]:
        """Add up the rows, with those of other groups in no cell."""

        def of_the_group(rows: Rows) -> tuple[Ints, Measures]:
            numbers, measures = measure(rows)
            return np.where(rows.groups == self.group, numbers, -1), measures

        return super().added_up(of_the_group, by, counting)


def largest_groups(kept: KeptRows) -> tuple[dict[str, KeptRows], Split]:
    """Give the rows of the values with most units, or else rows. A blank is no value."""
    [by], whole = kept.plan.of("by"), kept.dataset
    names, totals = kept.names(by), _totals_by_group(kept)
    named = [number for number in totals if names[number]]
    if len(named) < FEWEST_SIDES:
        raise DataError(
            f"column {quoted(by.name)} has {plural(len(named), 'value', 'values')} in the rows "
            f"that count, and {flag('--by')} needs two or more to compare."
        )
    named.sort(key=lambda number: (-totals[number].volume, names[number]))
    readings, _ = readings_by_group(whole.reading, kept.plan, names)
    sides: dict[str, KeptRows] = {}
    for number in named[:MOST_SIDES]:
        name, taken = names[number], RowCounts(totals[number].rows)
        dataset = Dataset(whole.groups[name], taken, readings[number])
        sides[name] = GroupRows.of(kept, number, dataset)
    in_sides = sum(side.dataset.input.used for side in sides.values())
    return sides, Split(by.name, len(named), whole.input, whole.input.used - in_sides)


def _totals_by_group(kept: KeptRows) -> dict[int, Cell]:
    def in_its_group(rows: Rows) -> tuple[Ints, Measures]:
        return np.asarray(rows.groups, np.intp), measures_of(rows)

    sums = CellSums(0)
    for groups, measures, _ in kept.added_up(in_its_group, []):
        sums.add(groups, np.zeros_like(groups), measures)
    return sums.totals()
