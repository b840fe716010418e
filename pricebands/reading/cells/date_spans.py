"""A date in a condition stands for a span: a year, a month, a day, a minute or a second."""

import re
from typing import NamedTuple

import numpy as np

from pricebands.core.arrow_arrays import cells_of
from pricebands.core.model import DAY_SECONDS, NO_DATE
from pricebands.reading.cells import dates
from pricebands.reading.cells.date_shapes import ABSENT, date_shape
from pricebands.reading.cells.dates import Dates


class DateSpan(NamedTuple):
    """A span is all the time that a written date covers, so `2024-03` is the whole of March."""

    text: str
    dates: Dates  # of one cell: where the span starts
    unit: str  # how long it lasts, as NumPy names units of time

    @classmethod
    def of(cls, text: str) -> "DateSpan | None":
        """The smallest part that is written sets the span's length. Other text gives None."""
        if re.fullmatch("[12][0-9]{3}", text):
            return cls(text, dates.of_written(cells_of([f"{text}-01-01"])), "Y")
        shape = date_shape(re.sub("[0-9]", "1", text))
        start = dates.of_written(cells_of([text]))
        if shape is None or not start.readable()[0]:
            return None
        if shape.time[0] != ABSENT:
            return cls(text, start, "m" if shape.time[2] == ABSENT else "s")
        return cls(text, start, "M" if shape.fields[2] == ABSENT else "D")

    def seconds(self, order: str) -> tuple[int, int]:
        """The span runs from the first of these seconds since 1970 to just before the second.

        A date that does not exist in the given order is read in an order that fits it.
        """
        readings = (int(self.dates.read_with(one)[0]) for one in (order, *dates.ORDERS))
        day = next(day for day in readings if day != NO_DATE)
        start = day * DAY_SECONDS + int(self.dates.seconds()[0])
        following = np.array(start, "datetime64[s]").astype(f"datetime64[{self.unit}]") + 1
        return start, int(following.astype("datetime64[s]").astype(np.int64))
