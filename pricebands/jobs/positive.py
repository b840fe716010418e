"""`auto` and the log scale set aside the prices at or below zero."""

from dataclasses import replace

from pricebands.core.checks import check_choice
from pricebands.core.errors import DataError, flag
from pricebands.core.model import Dataset, Prices, Scale
from pricebands.core.notices import NoticeKind
from pricebands.core.wording import counted

NOT_POSITIVE = NoticeKind("not_positive", in_table=True)


def positive_part(dataset: Dataset) -> Dataset:
    """Only prices above zero are kept. The others are counted, and a notice tells of them."""
    prices = dataset.prices.positive()
    if not len(prices):
        raise DataError(
            f"no price is above zero, and `auto` and {flag('--scale', 'log')} use only those. Use "
            f"`jenks` with {flag('--round')} on the linear scale."
        )
    groups = {name: group.positive() for name, group in dataset.groups.items()}
    notices, aside = dataset.notices, dataset.prices.rows - prices.rows
    if aside:
        what = counted(aside, dataset.reading.noun)
        notices += (NOT_POSITIVE.says(f"Set aside {what} priced at zero or less."),)
    return replace(
        dataset,
        prices=prices,
        input=dataset.input.setting_aside(dataset.rows_not_positive or aside),
        groups={name: group for name, group in groups.items() if len(group)},
        notices=notices,
    )


def not_positive_share(prices: Prices) -> float:
    """This is the share of the weight that is priced at zero or less."""
    aside = len(prices) - len(prices.positive())
    return float(prices.weights[:aside].sum() / prices.weights.sum()) if aside else 0.0


def on_scale(dataset: Dataset, scale: Scale | None) -> Dataset:
    """A log scale uses only the prices above zero, and a linear scale uses them all."""
    check_choice(scale, Scale, flag("--scale"))
    return positive_part(dataset) if scale == "log" else dataset
