"""The summary of a change of revenue, and its findings, are put in words here."""

from pricebands.core.model import Json
from pricebands.core.wording import amount, counted, listed, percent
from pricebands.results.growth.columns import (
    change_column,
    in_a_sentence,
    revenue_column,
    signed_percent,
)
from pricebands.results.growth.growth import Growth
from pricebands.results.report.figures import Finding, share
from pricebands.results.report.summary import MOST_FILES_NAMED, Summary
from pricebands.results.report.understanding import understanding

# These change how the figures should be read, so they stand at the top.
SAID_FIRST = ("unlike_lengths", "unlike_trading_days", "seasonal", "later_rows", "discount_unused")


def headline(growth: Growth) -> str:
    """This states the change, whether or not chance could have made it."""
    then, now = (
        f"{in_a_sentence(growth, period.cell.amount)} in {period.span.name}"
        for period in (growth.then, growth.now)
    )
    if not growth.change:
        return f"Revenue did not change: it was {then} and {now}."
    part = share(abs(growth.change), growth.then.cell.amount)
    by = "" if part is None else f" {percent(part)}"
    return f"Revenue {'rose' if growth.change > 0 else 'fell'}{by}, from {then} to {now}."


def summary_of(growth: Growth) -> Summary:
    """The summary's first sentence is the headline."""
    files, periods = listed(growth.files, MOST_FILES_NAMED), (growth.then, growth.now)
    revenue = [revenue_column(growth, f"Revenue, {period.span.name}") for period in periods]
    totals = [
        (column.title, column.text(period.cell.amount))
        for column, period in zip(revenue, periods, strict=True)
    ]
    totals.append(("Change", change_column(growth).text(growth.change)))
    then, now = (period.cell.volume for period in periods)
    if then > 0:
        totals.append((volume_title(growth), signed_percent(now / then - 1)))
    warnings = (notice.message for notice in growth.notices if notice.code in SAID_FIRST)
    return Summary(
        title=f"Why revenue moved in {files}" if files else "Why revenue moved",
        subtitle=f"{growth.now.span.name} against {growth.then.span.name}, "
        f"in {counted(growth.fit.k, 'band')} of {growth.fit.reading.subject}",
        sentences=[headline(growth), understanding(growth.columns), *warnings],
        findings=[finding.message for finding in growth.findings],
        totals=tuple(totals),
    )


def volume_title(growth: Growth) -> str:
    """Without a quantity, each row is one unit."""
    return "Rows" if growth.then.cell.units is None else "Units"


def worded(growth: Growth, code: str, values: Json) -> Finding:
    """A finding's figures are given their sentence."""
    if code == "change_of_mix":
        label = next(band.label for band in growth.bands if band.band == values["band"])
        shares = f"from {percent(values['share_then'])} to {percent(values['share_now'])}"
        return Finding(code, f"The band {label} went {shares} of the units sold.", values)
    is_gain, size = values["effect"] > 0, in_a_sentence(growth, abs(values["effect"]))
    result = f"which {'added' if is_gain else 'cost'} {size}"
    by = f"{amount(100 * abs(values.get('change', 0)), 1)}%"
    rose = "rose" if is_gain else "fell"
    same = "" if growth.effects.price is None else " of the same products"
    match code:
        case "price_effect":
            message = f"Prices{same} {rose} {by} on average, {result}."
        case "volume_effect":
            message = f"Units sold{same} {rose} {by}, {result}."
        case "mix_effect":
            message = f"Sales shifted to {'dearer' if is_gain else 'cheaper'} products, {result}."
        case _:
            more = "more" if is_gain else "less"
            message = f"New products earned {size} {more} than the dropped ones had."
    return Finding(code, message, values)
