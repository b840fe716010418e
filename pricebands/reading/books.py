"""The statement of revenue, and the rows and amount of each status, for each group of rows."""

from collections.abc import Sequence

import numpy as np

from pricebands.core.group_names import folded
from pricebands.core.model import Floats, Ints, Mask
from pricebands.core.plan import Plan
from pricebands.core.revenue import ByStatus, Statement, Step
from pricebands.core.roles import DEDUCTIONS, ROLES, TAKINGS
from pricebands.core.wording import tidy
from pricebands.engine.sums import UNITS, difference, joined, split
from pricebands.reading.lines import Lines
from pricebands.reading.meaning.statuses import NO_STATUS, Status
from pricebands.reading.meaning.verdicts import JudgedLines
from pricebands.reading.worth import INSIDE_A_TOTAL, Rows


class PlacedSums:
    """The rows and the exact sum at each of some places, for each group."""

    def __init__(self, groups: int, places: int = 1) -> None:
        self._sums = np.zeros((1 + len(UNITS), groups, places))

    def add(self, lines: Lines, amounts: Floats, places: Ints | None = None) -> None:
        """Add the lines' amounts, each at its place."""
        _, groups, size = self._sums.shape
        if lines.groups is not None:
            places = lines.groups.astype(np.intp) * size + (0 if places is None else places)
        for sums, part in zip(self._sums, [None, *split(amounts)], strict=False):
            if lines.repeats is not None:
                part = lines.repeats if part is None else part * lines.repeats
            if places is None:
                sums += len(lines) if part is None else part.sum()
            else:
                sums += np.bincount(places, part, groups * size).reshape(groups, size)

    def of(self, group: int | None, places: Sequence[int] = (0,)) -> tuple[int, float]:
        """Give the rows and the amount at some places, in one group or in all."""
        own = self._sums if group is None else self._sums[:, group : group + 1]
        rows, *parts = own[:, :, places].sum(axis=(1, 2))
        return int(rows), tidy(float(joined(parts)))


class Books:
    """Adds up the judged rows, and gives the statement of all of them or of one group."""

    def __init__(self, plan: Plan, statuses: Sequence[Status], groups: int) -> None:
        self._plan, self._groups = plan, max(groups, 1)
        self._kept, self._left_out = (PlacedSums(self._groups, len(statuses)) for _ in range(2))
        self._steps: dict[tuple[str, str], PlacedSums] = {}
        self._numbers: dict[tuple[str, str], list[int]] = {}
        self._spelled: dict[tuple[str, str], tuple[str, str]] = {}
        for number, (column, value, _) in enumerate(statuses):
            if number != NO_STATUS:
                key = column, folded(value)
                self._numbers.setdefault(key, []).append(number)
                self._spelled[key] = min(self._spelled.get(key, (column, value)), (column, value))

    def add_left_out(self, judged: JudgedLines, rows: Rows) -> None:
        """Add the rows that were no sales, at what they would have come to."""
        is_out = judged.against != NO_STATUS
        amounts = rows.before_refunds[is_out]
        self._left_out.add(judged.lines.among(is_out), amounts, judged.against[is_out])

    def add_sold(self, lines: Lines, rows: Rows, statuses: Sequence[Ints]) -> None:
        """Add the sales to their statuses, and to each step that leads to their revenue."""
        for numbers in statuses:
            self._kept.add(lines, rows.amounts, numbers)
        plan = self._plan
        if not plan.has_revenue:
            return
        gross = rows.takings if self._starts_from_takings else rows.listed
        self._add_step("returns", self._start, lines, gross, gross < 0)
        if gross is not rows.takings:
            change, [stated] = difference(rows.takings, gross), plan.names(*TAKINGS)
            self._add_step("discount", stated, lines, change, change * gross < 0)
            self._add_step(
                "adjustment", stated, lines, change, (change * gross >= 0) & (change != 0)
            )
        for planned, taken in rows.deductions.items():
            step = str(ROLES[planned.role].step)
            self._add_step(step, planned.name, lines, -taken, taken != 0)

    def _add_step(self, step: str, column: str, lines: Lines, amounts: Floats, rows: Mask) -> None:
        if rows.any():
            sums = self._steps.setdefault((step, column), PlacedSums(self._groups))
            bare = Lines(
                prices=amounts, written=amounts, price="", values={}, groups=lines.groups,
                repeats=lines.repeats,
            )  # fmt: skip
            sums.add(bare.among(rows), amounts[rows])

    @property
    def _starts_from_takings(self) -> bool:
        """Whether the gross figure is a stated total, and not price × quantity."""
        plan = self._plan
        has_units = plan.meaning.price_is == "unit" and plan.meaning.reconciles
        return not has_units or bool(plan.of(*INSIDE_A_TOTAL)) or not plan.of(*TAKINGS)

    @property
    def _start(self) -> str:
        stated = self._plan.names(*TAKINGS) if self._starts_from_takings else ()
        return stated[0] if stated else self._plan.price

    def statement(self, revenue: float, group: int | None = None) -> Statement:
        """Give the statement that leads to this revenue, of one group or of all the rows."""
        plan, steps = self._plan, []
        keys = [("returns", self._start)]
        keys += (
            (step, name) for name in plan.names(*TAKINGS) for step in ("discount", "adjustment")
        )
        keys += ((str(ROLES[one.role].step), one.name) for one in plan.of(*DEDUCTIONS))
        for key in dict.fromkeys(keys):
            if key in self._steps and (amount := self._steps[key].of(group)[1]):
                steps.append(Step(*key, amount))
        gross = tidy(revenue - sum(step.amount for step in steps))
        steps = (
            [Step("gross", self._start, round(gross, 8) if steps else revenue), *steps]
            if plan.has_revenue
            else []
        )
        return Statement(steps, self._by_status(self._kept, group), self.left_out(group))

    def left_out(self, group: int | None = None) -> list[ByStatus]:
        """List the statuses that left rows out, the largest first."""
        return self._by_status(self._left_out, group)

    def _by_status(self, sums: PlacedSums, group: int | None) -> list[ByStatus]:
        found = (
            ByStatus(*self._spelled[key], *sums.of(group, at)) for key, at in self._numbers.items()
        )
        return sorted((line for line in found if line.rows), key=lambda line: (-line.amount, line))
