"""The sentences, the notices, the tables and the waterfall of `growth`."""

import datetime
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from pricebands.analyses.fit.tables import price_decimals
from pricebands.analyses.growth.range_words import (
    earlier_step,
    later_step,
    marked_name,
    range_sentences,
)
from pricebands.analyses.growth.result import (
    BandGrowth,
    Growth,
    Period,
    change_of,
    is_telling,
    relative_change,
)
from pricebands.analyses.report.measures import decimals_of_sums
from pricebands.analyses.report.result import Finding, Span, share
from pricebands.analyses.report.summary import MOST_FILES_NAMED, Summary, skipped_in_words
from pricebands.analyses.report.words import understanding
from pricebands.analyses.result import Column, MoneyColumn, Row, Table, money_column
from pricebands.core.model import Json
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import (
    amount,
    in_units,
    joined,
    listed,
    percent,
    phrase,
    quoted,
    say,
    say_counted,
    shown_period,
    subject_of,
    with_commas,
)
from pricebands.engine.edges import band_of

UNLIKE_LENGTHS = NoticeKind("unlike_lengths", when_quiet=True, in_table=True)
UNLIKE_TRADING_DAYS = NoticeKind("unlike_trading_days", in_table=True)
SEASONAL = NoticeKind("seasonal", in_table=True)
LATER_ROWS = NoticeKind("later_rows", in_table=True)
STRAY_DATES = NoticeKind("unread_cells", when_quiet=True)
NO_PRODUCTS = NoticeKind("no_products", when_quiet=True)
# These change how the figures should be read, so they stand in the summary.
SAID_FIRST = ("unlike_lengths", "unlike_trading_days", "seasonal", "later_rows", "discount_unused")
# Each effect's sentence for a gain, and for a loss.
_PRICE = (
    phrase("Prices of the same products rose {by} on average, which added {amount}."),
    phrase("Prices of the same products fell {by} on average, which cost {amount}."),
)
_PRICE_AS_AMOUNT = (
    phrase("Higher prices of the same products added {amount}."),
    phrase("Lower prices of the same products cost {amount}."),
)
_VOLUME = (
    phrase("Units sold of the same products rose {by}, which added {amount}."),
    phrase("Units sold of the same products fell {by}, which cost {amount}."),
)
_VOLUME_WITHOUT_PRODUCTS = (
    phrase("Units sold rose {by}, which added {amount}."),
    phrase("Units sold fell {by}, which cost {amount}."),
)
_VOLUME_AS_AMOUNT = (
    phrase("The change in units sold added {amount}."),
    phrase("The change in units sold cost {amount}."),
)
_MIX = (
    phrase("Sales shifted to dearer products, which added {amount}."),
    phrase("Sales shifted to cheaper products, which cost {amount}."),
)
_OTHER = (
    phrase("Rows that name no product added {amount}."),
    phrase("Rows that name no product cost {amount}."),
)
_OTHER_WITHOUT_PRODUCTS = (
    phrase("Price, mix and range together added {amount}."),
    phrase("Price, mix and range together cost {amount}."),
)
# The steps of the waterfall that each finding is about.
_STEPS_OF = {
    "price_effect": ("price",),
    "volume_effect": ("volume",),
    "mix_effect": ("mix",),
    "range_effect": ("new", "dropped"),
}


@dataclass(frozen=True)
class MoneyChange(MoneyColumn):
    """A column of money in which a gain has a plus."""

    def text(self, value: Any) -> str:
        """Write a change, with no sign if it rounds to nothing."""
        is_gain = isinstance(value, int | float) and round(value, self.decimals or 0) > 0
        return "+" * is_gain + super().text(value)


@dataclass(frozen=True)
class ShareChange(Column):
    """A column of changes, as percentages of what there was."""

    def text(self, value: Any) -> str:
        """Write a change, which may be over 100%."""
        return _signed_percent(value) if isinstance(value, int | float) else super().text(value)


def _signed_percent(share: float) -> str:
    """Write a relative change, as in `+3.9%`."""
    return f"{'+' * (round(100 * share, 1) > 0)}{amount(100 * share, 1)}%"


def _by(change: float) -> str:
    """Write the size of a relative change for a sentence, which gives its direction."""
    return percent(abs(change)) if abs(change) < 0.5 else f"{amount(100 * abs(change), 1)}%"


def revenue_column(growth: Growth, title: str = "") -> MoneyColumn:
    """Make a column of revenue, with cents only where it is small."""
    sums = [growth.then.cell.amount, growth.now.cell.amount]
    effects = [round(effect or 0, 2) for effect in growth.effects]
    return money_column(
        title or say("Revenue"),
        decimals_of_sums(sums + effects),
        growth.fit.reading,
        may_round=True,
    )


def change_column(growth: Growth, title: str = "") -> MoneyChange:
    """Make a column for signed changes of revenue."""
    return MoneyChange(**vars(revenue_column(growth, title or say("Change"))))


def _in_a_sentence(growth: Growth, figure: float) -> str:
    """Write an amount with its currency's sign or, failing that, its code."""
    column, code = revenue_column(growth), growth.fit.reading.currency_code
    has_sign = column.currency.prefix or column.currency.suffix
    return column.text(figure) + (f" {code}" if code and not has_sign else "")


class WaterfallStep(NamedTuple):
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

    steps: list[WaterfallStep]
    low: float
    high: float
    # Where the axis does not start at zero, this says so.
    remark: str


def _effect_names(growth: Growth) -> dict[str, tuple[str, str]]:
    """Give the name and the meaning of each effect that is worth showing, by its key."""
    if growth.effects.price is None:
        return {
            "volume": (say("Volume"), say("More or fewer units sold")),
            "other": (say("Other"), say("Price, mix and range together")),
        }
    names = {
        "price": (say("Price"), say("The same products at other prices")),
        "volume": (say("Volume"), say("More or fewer units of those products")),
        "mix": (say("Mix"), say("A shift to dearer or cheaper ones")),
        "new": later_step(growth.products),
        "dropped": earlier_step(growth.products),
    }
    if any(band.effects.other for band in growth.bands):
        names["other"] = say("Other"), say("Rows that name no product")
    return names


def waterfall_of(growth: Growth) -> Waterfall:
    """Lay out the waterfall, and cut its axis if the effects would be too small to see."""
    revenue, change = revenue_column(growth), change_column(growth)
    first, last = (
        WaterfallStep(
            span.name,
            say("Revenue"),
            "total",
            cell.amount,
            revenue.text(cell.amount),
            0,
            cell.amount,
        )
        for span, cell, _ in (growth.then, growth.now)
    )
    steps = [first]
    for key, (name, meaning) in _effect_names(growth).items():
        effect, level = getattr(growth.effects, key), steps[-1].end
        kind: Literal["gain", "loss"] = "loss" if effect < 0 else "gain"
        steps.append(
            WaterfallStep(name, meaning, kind, effect, change.text(effect), level, level + effect)
        )
    steps.append(last)
    lowest, highest = min(step.end for step in steps), max(step.end for step in steps)
    reach = highest - lowest
    if not 0 < 2 * reach < lowest or reach < 1e-6 * highest:
        return Waterfall(steps, min(lowest, 0), max(highest, 0) or 1, "")
    unit = 10 ** math.floor(math.log10(reach))
    low = math.floor((lowest - reach / 2) / unit) * unit
    remark = say(
        "The axis starts at {low}, not at zero, so that the steps can be seen.",
        low=revenue.text(low),
    )
    return Waterfall(steps, low, highest, remark)


def headline(growth: Growth) -> str:
    """State the change, whether or not chance could have made it."""
    part = relative_change(growth.then.cell.amount, growth.now.cell.amount)
    if not growth.change:
        text = phrase("Revenue did not change: it was {before} in {then} and {after} in {now}.")
    elif part is None and growth.change > 0:
        text = phrase("Revenue rose, from {before} in {then} to {after} in {now}.")
    elif part is None:
        text = phrase("Revenue fell, from {before} in {then} to {after} in {now}.")
    elif growth.change > 0:
        text = phrase("Revenue rose {by}, from {before} in {then} to {after} in {now}.")
    else:
        text = phrase("Revenue fell {by}, from {before} in {then} to {after} in {now}.")
    before, after = (_in_a_sentence(growth, one.cell.amount) for one in (growth.then, growth.now))
    then, now = growth.then.span.name, growth.now.span.name
    return say(text, by=_by(part or 0), before=before, after=after, then=then, now=now)


def summary_of(growth: Growth) -> Summary:
    """Sum up the growth, starting with the headline."""
    files, periods = listed(growth.files, MOST_FILES_NAMED), (growth.then, growth.now)
    revenue = [
        revenue_column(growth, say("Revenue, {period}", period=period.span.name))
        for period in periods
    ]
    totals = [
        (column.title, column.text(period.cell.amount))
        for column, period in zip(revenue, periods, strict=True)
    ]
    totals.append((say("Change"), change_column(growth).text(growth.change)))
    then, now = (period.cell.volume for period in periods)
    volume = say("Rows") if growth.then.cell.units is None else say("Units")
    if (part := relative_change(then, now)) is None:
        totals.append((volume, say("{then} to {now}", then=amount(then), now=amount(now))))
    else:
        totals.append((volume, _signed_percent(part)))
    warnings = (notice.message for notice in growth.notices if notice.code in SAID_FIRST)
    return Summary(
        title=say("Why revenue moved in {files}", files=files)
        if files
        else say("Why revenue moved"),
        subtitle=say_counted(
            "{now} against {then}, in {count} band of {subject}",
            "{now} against {then}, in {count} bands of {subject}",
            growth.fit.k,
            now=growth.now.span.name,
            then=growth.then.span.name,
            subject=subject_of(growth.fit.reading),
        ),
        headline=[headline(growth)],
        sentences=[*warnings, understanding(growth.columns)],
        findings=list(_explanation(growth)),
        totals=tuple(totals),
    )


def _explanation(growth: Growth) -> Iterator[str]:
    """Name every effect from the largest, so that they add up, and then say which are real."""
    causes = {**growth.causes, "other": {"effect": growth.effects.other}}
    decimals = revenue_column(growth).decimals
    shown = [code for code, cause in causes.items() if round(cause["effect"], decimals)]
    for code in sorted(shown, key=lambda code: -abs(causes[code]["effect"])):
        yield _effect_sentence(growth, code, causes[code])
    names = _effect_names(growth)
    real = [names[key][0] for one in growth.findings for key in _STEPS_OF.get(one.code, ())]
    if real:
        yield say("Chance alone is unlikely to explain these steps: {steps}.", steps=listed(real))
    elif shown:
        yield say("These amounts are exact, but no large one is shown to be more than chance.")
    yield from (one.message for one in growth.findings if one.code not in _STEPS_OF)


def _gain_and_loss(growth: Growth, code: str, values: Json) -> tuple[str, str]:
    """Choose an effect's two sentences, with a percentage only where that is telling."""
    has_products, change = growth.effects.price is not None, values.get("change", 0)
    has_percentage = is_telling(change) and change * values["effect"] > 0
    match code:
        case "price_effect":
            return _PRICE if has_percentage else _PRICE_AS_AMOUNT
        case "volume_effect" if has_percentage:
            return _VOLUME if has_products else _VOLUME_WITHOUT_PRODUCTS
        case "volume_effect":
            return _VOLUME_AS_AMOUNT
        case "mix_effect":
            return _MIX
        case "range_effect":
            return range_sentences(growth.products)
    return _OTHER if has_products else _OTHER_WITHOUT_PRODUCTS


def _effect_sentence(growth: Growth, code: str, values: Json) -> str:
    gain, loss = _gain_and_loss(growth, code, values)
    return say(
        gain if values["effect"] > 0 else loss,
        by=_by(values.get("change", 0)),
        amount=_in_a_sentence(growth, abs(values["effect"])),
        new=_in_a_sentence(growth, growth.effects.new),
        dropped=_in_a_sentence(growth, -growth.effects.dropped),
    )


def worded(growth: Growth, code: str, values: Json) -> Finding:
    """Give a finding's figures their sentence."""
    if code == "change_of_mix":
        label = next(band.label for band in growth.bands if band.band == values["band"])
        then, now = percent(values["share_then"]), percent(values["share_now"])
        text = phrase("The band {band} went from {then} to {now} of the units sold.")
        return Finding(code, say(text, band=label, then=then, now=now), values)
    return Finding(code, _effect_sentence(growth, code, values), values)


def _days(count: int) -> str:
    return say_counted("{count} day", "{count} days", count)


def unlike_lengths(then: Span, now: Span) -> Notice:
    """Say that one period is longer."""
    text = phrase("The periods differ in length: {then} has {days}, and {now} has {count}.")
    days, count = _days(then.days), amount(now.days)
    return UNLIKE_LENGTHS.says(say(text, then=then.name, now=now.name, days=days, count=count))


def unlike_trading_days(then: Period, now: Period, cut_to: Span | None) -> Notice:
    """Say that one period has more days with sales, and where the rows stop if that cuts one."""
    message = say(
        "There were sales on {days} in {then}, and on {count} in {now}.",
        days=_days(then.trading_days),
        then=then.span.name,
        count=amount(now.trading_days),
        now=now.span.name,
    )
    if cut_to:
        cut = say("The rows only run from {first} to {last}.", **cut_to.shown_ends)
        message = joined([message, cut])
    return UNLIKE_TRADING_DAYS.says(message)


def seasonal() -> Notice:
    """Say that the periods are not a year apart."""
    message = say(
        "No whole month has the same month a year earlier, so the last two whole periods are "
        "compared. The difference may be seasonal."
    )
    return SEASONAL.says(message)


def later_rows(last: datetime.date, now: Span) -> Notice:
    """Say that the rows go on after the later period."""
    text = phrase(
        "The rows run to {last}, but only whole periods are compared, so those after {end} are "
        "left out. --now picks another period."
    )
    return LATER_ROWS.says(say(text, last=shown_period(last), end=shown_period(now.last)))


def stray_dates(rows: int, dates: Iterable[str]) -> Notice:
    """Say that some dates cannot be real."""
    text = phrase(
        "The date is a placeholder, or far from all the rest, in {rows} ({dates}). The periods "
        "take no account of such dates."
    )
    return STRAY_DATES.says(
        say(text, rows=in_units(rows, "row"), dates=listed(map(shown_period, dates), 3))
    )


def no_products() -> Notice:
    """Say what is lost without a column of products."""
    message = say(
        "No column of products was found, so price cannot be told from mix, and no products are "
        "listed. Name one with --product."
    )
    return NO_PRODUCTS.says(message)


def no_name() -> str:
    """Name a product that has no name."""
    return say("(no name)")


class _Effect(float):
    """An effect is a change of revenue. It stays a number, so that a workbook can add it up."""


@dataclass(frozen=True)
class _StepAmount(MoneyColumn):
    """The column holds both revenues and the effects that lead from one to the other."""

    def text(self, value: Any) -> str:
        """Write an amount, with a plus only if it is an effect."""
        is_effect = isinstance(value, _Effect)
        return MoneyChange(**vars(self)).text(value) if is_effect else super().text(value)


def tables_of(growth: Growth) -> list[Table]:
    """List all the tables, in reading order."""
    opening = summary_of(growth).table()
    return [opening, step_table(growth), *detail_tables(growth), about_table(growth)]


def detail_tables(growth: Growth) -> list[Table]:
    """List the tables that follow the waterfall."""
    movers = [mover_table(growth)] if growth.movers else []
    return [band_table(growth), effect_table(growth), *unit_tables(growth), *movers]


def unit_tables(growth: Growth) -> list[Table]:
    """Tabulate each band's share of the units, if a finding rests on it."""
    if all(finding.code != "change_of_mix" for finding in growth.findings):
        return []
    periods = growth.then, growth.now
    columns = [Column(say("Band"), "name"), *(Column(one.span.name, "share") for one in periods)]
    rows = []
    for band in _with_all(growth):
        then = share(band.then.volume, growth.then.cell.volume)
        now = share(band.now.volume, growth.now.cell.volume)
        rows.append(_row(band, *(one if 0 <= (one or 0) <= 1 else None for one in (then, now))))
    return [Table(say("Shares of the units sold"), "", columns, rows, bands=growth.fit.k)]


def step_table(growth: Growth) -> Table:
    """Tabulate the waterfall."""
    rows = []
    for step in waterfall_of(growth).steps:
        is_total = step.kind == "total"
        amount = step.amount if is_total else _Effect(step.amount)
        rows.append(Row([step.name, amount, step.meaning], stands_out=is_total))
    amounts = _StepAmount(**vars(revenue_column(growth, say("Amount"))))
    columns = [Column("", "text"), amounts, Column(say("What it is"), "name")]
    return Table(say("What moved revenue"), "", columns, rows)


def _with_all(growth: Growth) -> list[BandGrowth]:
    return [
        *growth.bands,
        BandGrowth(-1, say("All"), growth.then.cell, growth.now.cell, growth.effects),
    ]


def _row(band: BandGrowth, *figures: float | None) -> Row:
    is_all = band.band < 0
    return Row([band.label, *figures], None if is_all else band.band, stands_out=is_all)


def band_table(growth: Growth) -> Table:
    """Tabulate each band's revenue in both periods, and the change of that and of its units."""
    columns = [
        Column(say("Band"), "name"),
        *(revenue_column(growth, period.span.name) for period in (growth.then, growth.now)),
        change_column(growth),
        ShareChange("%", "share", follows=True),
        ShareChange(say("Rows %") if growth.then.cell.units is None else say("Units %"), "share"),
    ]
    rows = []
    for band in _with_all(growth):
        then, now, change = band.then, band.now, change_of(band.then, band.now)
        parts = relative_change(then.amount, now.amount), relative_change(then.volume, now.volume)
        rows.append(_row(band, then.amount, now.amount, change, *parts))
    notes = []
    if growth.effects.price is not None:
        notes.append(
            say("A product stays in the band of its earlier price, even if that has changed.")
        )
    return Table(say("Revenue in each band"), "", columns, rows, notes=notes, bands=growth.fit.k)


def effect_table(growth: Growth) -> Table:
    """Tabulate each band's effects, which add up to its change."""
    names = _effect_names(growth)
    columns = [
        Column(say("Band"), "name"),
        *(change_column(growth, name) for name, _ in names.values()),
    ]
    rows = [_row(one, *(getattr(one.effects, key) for key in names)) for one in _with_all(growth)]
    note = (
        say(
            "Volume is what a band would have gained or lost if its units had moved as all units "
            "did. Other has what it sold above or below that."
        )
        if growth.effects.mix is None
        else say(
            "Volume is what a band would have gained or lost if its units had moved as all units "
            "did. Mix has what it sold above or below that."
        )
    )
    return Table(say("What moved each band"), "", columns, rows, notes=[note], bands=growth.fit.k)


def _mover_decimals(growth: Growth) -> int:
    """Give prices their usual decimals, or more if one would be rounded across an edge."""
    prices = [price for one in growth.movers for price in (one.price_then, one.price_now) if price]
    decimals = max(price_decimals(growth.fit.bands), 2 * (growth.now.cell.amount % 1 != 0))
    bands = band_of(np.array(prices), growth.edges)
    while any(bands != band_of(np.array([round(one, decimals) for one in prices]), growth.edges)):
        decimals = max(decimals + 1, 2)
    return decimals


def mover_table(growth: Growth) -> Table:
    """Tabulate the products that moved most, from the largest gain to the largest loss."""
    movers = sorted(growth.movers, key=lambda one: -one.change)
    has_units = growth.then.cell.units is not None
    units = decimals_of_sums([cell.volume for one in movers for cell in (one.then, one.now)])
    cents = _mover_decimals(growth)
    columns = [
        Column(say("Product"), "name"),
        change_column(growth),
        money_column(say("Price then"), cents, growth.fit.reading),
        money_column(say("Price now"), cents, growth.fit.reading),
        Column(say("Units then") if has_units else say("Rows then"), decimals=units),
        Column(say("Units now") if has_units else say("Rows now"), decimals=units),
    ]
    rows = []
    for one in movers:
        name = marked_name(one)
        cells = [name, one.change, one.price_then, one.price_now, one.then.volume, one.now.volume]
        rows.append(Row(cells, one.band))
    what = say("by their change of revenue; a price is revenue ÷ units")
    return Table(say("The products that moved most"), what, columns, rows, bands=growth.fit.k)


def about_table(growth: Growth) -> Table:
    """Say which rows and columns the figures rest on."""
    plan, reading = growth.columns, growth.fit.reading
    files = with_commas(growth.files)
    lead = [say("The rows come from {files}.", files=files)] if files else []
    for span, cell, trading_days in growth.then, growth.now:
        text = phrase("{period} runs from {first} to {last}, and has {rows} on {days}.")
        rows, days = in_units(cell.rows, "row"), _days(trading_days)
        lead.append(say(text, period=span.name, rows=rows, days=days, **span.shown_ends))
    if skipped := say("; ").join(skipped_in_words(growth.input).values()):
        lead.append(say("Left out of the whole input: {rows}.", rows=skipped))
    if where := say(" and ").join(reading.where):
        lead.append(say("Only the rows where {conditions} are kept.", conditions=where))
    lead.append(say("The dates are those in {column}.", column=quoted(plan.name("date") or "")))
    if product := plan.name("product"):
        told_apart = say_counted(
            "Products are told apart by {column}. {count} product sold in both periods.",
            "Products are told apart by {column}. {count} products sold in both periods.",
            growth.products.continuing,
            column=quoted(product),
        )
        rule = say(
            "A product is new if it has no sale before {now}, and dropped if it has none after "
            "{then}.",
            now=growth.now.span.name,
            then=growth.then.span.name,
        )
        lead += [told_apart, rule]
    if guessed := listed(map(quoted, plan.guessed), 12):
        lead.append(say("These columns were guessed: {columns}.", columns=guessed))
    said = (*SAID_FIRST, "guessed_column")
    lead += [notice.message for notice in growth.notices if notice.code not in said]
    return Table(say("About these figures"), lead=lead, notes=growth.fit.details.get("notes", ()))
