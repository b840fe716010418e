"""The prices that a fit is given, for all rows and for each group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pricebands.analyses.fit.result import Baseline, unpriced_of
from pricebands.core.errors import DataError, check_choice, check_positive, check_share, flag
from pricebands.core.model import Dataset, Prices, Scale, TiersOf
from pricebands.core.notices import NoticeKind
from pricebands.core.wording import in_units, say
from pricebands.methods.base import Cut, Method

NOT_POSITIVE = NoticeKind("not_positive", in_table=True)
DEFAULT_TOLERANCE = 0.01
DEFAULT_MAX_SHIFT = 0.25


def positive_part(dataset: Dataset) -> Dataset:
    """Keep only the prices above zero, and count the others in a notice."""
    prices = dataset.prices.positive()
    if not len(prices):
        raise DataError(
            f"no price is above zero, and `auto` and {flag('--scale', 'log')} use only those. Use "
            f"`jenks` with {flag('--round')} on the linear scale."
        )
    groups = {name: group.positive() for name, group in dataset.groups.items()}
    notices, aside = dataset.notices, dataset.prices.rows - prices.rows
    if aside:
        rows = in_units(aside, dataset.reading.unit)
        notices += (NOT_POSITIVE.says(say("Set aside {rows} priced at zero or less.", rows=rows)),)
    return replace(
        dataset,
        prices=prices,
        input=dataset.input.setting_aside(dataset.rows_not_positive or aside),
        groups={name: group for name, group in groups.items() if len(group)},
        notices=notices,
    )


def not_positive_share(prices: Prices) -> float:
    """Give the share of the weight that is priced at zero or less."""
    aside = len(prices) - len(prices.positive())
    return float(prices.weights[:aside].sum() / prices.weights.sum()) if aside else 0.0


def on_scale(dataset: Dataset, scale: Scale | None) -> Dataset:
    """A log scale uses only the prices above zero, and a linear scale uses them all."""
    check_choice(scale, Scale, flag("--scale"))
    return positive_part(dataset) if scale == "log" else dataset


@dataclass(frozen=True)
class Limits:
    """The limits say how much GVF a refit must gain, and how far prices must move, to count."""

    tolerance: float = DEFAULT_TOLERANCE
    max_shift: float = DEFAULT_MAX_SHIFT

    def __post_init__(self) -> None:
        check_share(self.tolerance, flag("--tolerance"))
        check_positive(self.max_shift, flag("--max-shift"))

    def given(self, tolerance: float | None, max_shift: float | None) -> "Limits":
        """A limit that is given replaces this one's, and None leaves it as it is."""
        return Limits(
            self.tolerance if tolerance is None else tolerance,
            self.max_shift if max_shift is None else max_shift,
        )


class Sample(NamedTuple):
    """A sample holds the prices of all rows, or of one group, with what the drift test needs."""

    prices: Prices  # those that the fit would use
    rows: int  # with those that it would set aside
    not_positive_share: float
    unpriced: Sequence[int]
    # How many samples are tested at once, which is the number of groups.
    tests: int
    dropped: Sequence[int] = (0, 0)  # as in a Baseline
    products: Prices | None = None  # their usual prices, if the edges are placed on those
    tiers_of: TiersOf | None = None  # what the user asked for

    @property
    def fitted(self) -> Prices:
        """The prices that the edges are placed on."""
        return self.products or self.prices

    def cut(self, method: Method, scale: Scale | None) -> Cut:
        """Let the method find edges for these prices."""
        return self.suited(method).cut(self.fitted, scale)

    def suited(self, method: Method) -> Method:
        """Give the method in the form that suits what the edges are placed on."""
        return method.for_products() if self.products else method


def samples_of(
    dataset: Dataset, positive_only: bool, places_edges: bool = False
) -> tuple[Sample, dict[str, Sample]]:
    """Take one sample of all its rows, and one for each group."""

    usual = dataset.usual_prices() if places_edges else {}

    def sample(name: str | None, prices: Prices, unpriced: Sequence[int], tests: int) -> Sample:
        if not positive_only:
            return Sample(prices, prices.rows, 0, unpriced, tests)
        aside = not_positive_share(prices)
        rows = Sample(prices.positive(), prices.rows, aside, unpriced, tests)
        return rows._replace(products=usual.get(name), tiers_of=dataset.reading.tiers_of)

    groups = {
        name: sample(name, part, (0, 0), len(dataset.groups))
        for name, part in dataset.groups.items()
    }
    everything = sample(None, dataset.prices, unpriced_of(dataset.input), 1)
    return everything._replace(dropped=dataset.dropped), groups


class Decision(NamedTuple):
    """A decision holds the edges to use, and says which baseline to save with them."""

    cut: Cut
    # This takes the baseline that the new prices would make, and returns the one to save.
    baseline: Callable[[Baseline], Baseline] = lambda current: current
