"""The sentences, the tables and the waterfall of `growth`."""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pricebands.analyses.fit.tables import price_decimals
from pricebands.analyses.growth.result import BandGrowth, Growth, change_of
from pricebands.analyses.report.measures import decimals_of_sums
from pricebands.analyses.report.result import Finding, share
from pricebands.analyses.report.summary import MOST_FILES_NAMED, Summary, skipped_in_words
from pricebands.analyses.report.words import understanding
from pricebands.analyses.result import Column, MoneyColumn, Row, Table, money_column
from pricebands.core.model import Json
from pricebands.core.wording import amount, counted, listed, percent, quoted


@dataclass(frozen=True)
class MoneyChange(MoneyColumn):
    """A gain has a plus before it."""

    def text(self, value: Any) -> str:
        """A gain that rounds to nothing has no sign."""
        is_gain = isinstance(value, int | float) and round(value, self.decimals or 0) > 0
        return "+" * is_gain + super().text(value)


@dataclass(frozen=True)
class ShareChange(Column):
    """A change is a percentage of what there was."""

    def text(self, value: Any) -> str:
        """It may be over 100%."""
        return signed_percent(value) if isinstance(value, int | float) else super().text(value)


def signed_percent(share: float) -> str:
    """A relative change is written as `+3.9%`."""
    return f"{'+' * (round(100 * share, 1) > 0)}{amount(100 * share, 1)}%"


def revenue_column(growth: Growth, title: str = "Revenue") -> MoneyColumn:
    """Revenue has cents only where it is small."""
    sums = [growth.then.cell.amount, growth.now.cell.amount]
    effects = [round(effect or 0, 2) for effect in growth.effects]
    return money_column(title, decimals_of_sums(sums + effects), growth.fit.reading)


def change_column(growth: Growth, title: str = "Change") -> MoneyChange:
    """A change of revenue is written as revenue is, with its sign."""
    return MoneyChange(**vars(revenue_column(growth, title)))


def in_a_sentence(growth: Growth, figure: float) -> str:
    """An amount of revenue has its currency's sign or, failing that, its code."""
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
        WaterfallStep(
            span.name, "Revenue", "total", cell.amount, revenue.text(cell.amount), 0, cell.amount
        )
        for span, cell, _ in (growth.then, growth.now)
    )
    steps = [first]
    for key, (name, meaning) in effect_names(growth).items():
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
    remark = f"The axis starts at {revenue.text(low)}, not at zero, so that the steps can be seen."
    return Waterfall(steps, low, highest, remark)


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


class _Effect(float):
    """An effect is a change of revenue. It stays a number, so that a workbook can add it up."""


@dataclass(frozen=True)
class _StepAmount(MoneyColumn):
    """The column holds both revenues and the effects that lead from one to the other."""

    def text(self, value: Any) -> str:
        """Only an effect has a plus."""
        is_effect = isinstance(value, _Effect)
        return MoneyChange(**vars(self)).text(value) if is_effect else super().text(value)


def tables_of(growth: Growth) -> list[Table]:
    """These are the tables of the page, in its order."""
    summary = summary_of(growth).table()
    return [summary, step_table(growth), *detail_tables(growth), about_table(growth)]


def detail_tables(growth: Growth) -> list[Table]:
    """These follow the waterfall."""
    movers = [mover_table(growth)] if growth.movers else []
    return [band_table(growth), effect_table(growth), *movers]


def step_table(growth: Growth) -> Table:
    """This is the waterfall in figures."""
    rows = []
    for step in waterfall_of(growth).steps:
        is_total = step.kind == "total"
        amount = step.amount if is_total else _Effect(step.amount)
        rows.append(Row([step.name, amount, step.meaning], stands_out=is_total))
    amounts = _StepAmount(**vars(revenue_column(growth, "Amount")))
    columns = [Column("", "text"), amounts, Column("What it is", "name")]
    return Table("What moved revenue", "", columns, rows)


def _with_all(growth: Growth) -> list[BandGrowth]:
    return [*growth.bands, BandGrowth(-1, "All", growth.then.cell, growth.now.cell, growth.effects)]


def _row(band: BandGrowth, *figures: float | None) -> Row:
    is_all = band.band < 0
    return Row([band.label, *figures], None if is_all else band.band, stands_out=is_all)


def band_table(growth: Growth) -> Table:
    """Each band has its revenue in both periods, and the change of that and of its units."""
    columns = [
        Column("Band", "name"),
        *(revenue_column(growth, period.span.name) for period in (growth.then, growth.now)),
        change_column(growth),
        ShareChange("%", "share", follows=True),
        ShareChange(f"{volume_title(growth)} %", "share"),
    ]
    rows = []
    for band in _with_all(growth):
        then, now, change = band.then, band.now, change_of(band.then, band.now)
        parts = share(change, then.amount), share(now.volume - then.volume, then.volume)
        rows.append(_row(band, then.amount, now.amount, change, *parts))
    notes = []
    if growth.effects.price is not None:
        notes.append("A product stays in the band of its earlier price, even if that has changed.")
    return Table("Revenue in each band", "", columns, rows, notes=notes, bands=growth.fit.k)


def effect_table(growth: Growth) -> Table:
    """Each band's effects add up to its change."""
    names = effect_names(growth)
    columns = [Column("Band", "name"), *(change_column(growth, name) for name, _ in names.values())]
    rows = [_row(one, *(getattr(one.effects, key) for key in names)) for one in _with_all(growth)]
    rest = "Other" if growth.effects.mix is None else "Mix"
    note = (
        "Volume is what a band would have gained or lost if its units had moved as all units did. "
        f"{rest} has what it sold above or below that."
    )
    return Table("What moved each band", "", columns, rows, notes=[note], bands=growth.fit.k)


def mover_table(growth: Growth) -> Table:
    """The gains come first, and the largest loss last."""
    movers, volume = sorted(growth.movers, key=lambda one: -one.change), volume_title(growth)
    units = decimals_of_sums([cell.volume for one in movers for cell in (one.then, one.now)])
    cents = max(price_decimals(growth.fit.bands), 2 * (growth.now.cell.amount % 1 != 0))
    columns = [
        Column("Product", "name"),
        change_column(growth),
        *(money_column(f"Price {when}", cents, growth.fit.reading) for when in ("then", "now")),
        *(Column(f"{volume} {when}", decimals=units) for when in ("then", "now")),
    ]
    rows = []
    for one in movers:
        name = f"{one.name} ({one.status})" if one.status in ("new", "dropped") else one.name
        cells = [name, one.change, one.price_then, one.price_now, one.then.volume, one.now.volume]
        rows.append(Row(cells, one.band))
    what = "by their change of revenue; a price is revenue ÷ units"
    return Table("The products that moved most", what, columns, rows, bands=growth.fit.k)


def about_table(growth: Growth) -> Table:
    """This says which rows and columns the figures rest on."""
    plan, reading = growth.columns, growth.fit.reading
    lead = [f"The rows come from {', '.join(growth.files)}."] if growth.files else []
    for span, cell, trading_days in growth.then, growth.now:
        lead.append(
            f"{span.name} runs from {span.first} to {span.last}, and has "
            f"{counted(cell.rows, 'row')} on {counted(trading_days, 'day')}."
        )
    if skipped := skipped_in_words(growth.input):
        lead.append(f"Left out of the whole input: {'; '.join(skipped.values())}.")
    if reading.where:
        lead.append(f"Only the rows where {' and '.join(reading.where)} are kept.")
    lead.append(f"The dates are those in {quoted(plan.name('date') or '')}.")
    if product := plan.name("product"):
        both = counted(growth.products.continuing, "product")
        lead.append(f"Products are told apart by {quoted(product)}. {both} sold in both periods.")
    if plan.guessed:
        lead.append(f"These columns were guessed: {listed(map(quoted, plan.guessed), 12)}.")
    said = (*SAID_FIRST, "guessed_column")
    lead += [notice.message for notice in growth.notices if notice.code not in said]
    return Table("About these figures", lead=lead, notes=growth.fit.details.get("notes", ()))
