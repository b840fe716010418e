"""A waterfall leads from revenue then to revenue now. The page, workbook and plot all draw it."""

import math
from typing import Literal, NamedTuple

from pricebands.core.wording import counted
from pricebands.results.growth.columns import change_column, revenue_column
from pricebands.results.growth.growth import Growth


class Step(NamedTuple):
    """A step is one bar, which runs from `start` to `end`."""

    name: str
    meaning: str
    kind: Literal["total", "gain", "loss"]
    amount: float
    text: str
    start: float
    end: float


class Waterfall(NamedTuple):
    """The axis runs from `low` to `high`."""

    steps: list[Step]
    low: float
    high: float
    # Where the axis does not start at zero, this says so.
    remark: str


def effect_names(growth: Growth) -> dict[str, tuple[str, str]]:
    """Each effect that is worth showing has a name and a meaning, by its key."""
    if growth.effects.price is None:
        return {
            "volume": ("Volume", "More or fewer units sold"),
            "other": ("Other", "Price, mix and range together"),
        }
    products = growth.products
    names = {
        "price": ("Price", "The same products at other prices"),
        "volume": ("Volume", "More or fewer units of those products"),
        "mix": ("Mix", "A shift to dearer or cheaper ones"),
        "new": ("New", f"{counted(products.new, 'product')} sold only in the later period"),
        "dropped": ("Dropped", f"{counted(products.dropped, 'product')} sold only in the earlier"),
    }
    if any(band.effects.other for band in growth.bands):
        names["other"] = "Other", "Rows that name no product"
    return names


def waterfall_of(growth: Growth) -> Waterfall:
    """The axis is cut where the effects would otherwise be too small to see."""
    revenue, change = revenue_column(growth), change_column(growth)
    first, last = (
        Step(span.name, "Revenue", "total", cell.amount, revenue.text(cell.amount), 0, cell.amount)
        for span, cell, _ in (growth.then, growth.now)
    )
    steps = [first]
    for key, (name, meaning) in effect_names(growth).items():
        effect, level = getattr(growth.effects, key), steps[-1].end
        kind: Literal["gain", "loss"] = "loss" if effect < 0 else "gain"
        steps.append(Step(name, meaning, kind, effect, change.text(effect), level, level + effect))
    steps.append(last)
    lowest, highest = min(step.end for step in steps), max(step.end for step in steps)
    reach = highest - lowest
    if not 0 < 2 * reach < lowest or reach < 1e-6 * highest:
        return Waterfall(steps, min(lowest, 0), max(highest, 0) or 1, "")
    unit = 10 ** math.floor(math.log10(reach))
    low = math.floor((lowest - reach / 2) / unit) * unit
    remark = f"The axis starts at {revenue.text(low)}, not at zero, so that the steps can be seen."
    return Waterfall(steps, low, highest, remark)
