"""Word sentences, numbers, labels and other people's text as a reader should see them."""

import datetime
import math
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache, reduce

from pricebands.core.language import ENGLISH, catalogue, language
from pricebands.core.model import Currency, ReadSettings, Unit

NO_CURRENCY = Currency()
UNDEFINED = "–"
# In any language but English, money of this size may be written in large units, as in 150万.
LARGE_FROM, LARGE_BELOW, LARGE_DECIMALS = 10_000, 1e16, 2
_CONTROL = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+"
)


def subject_of(reading: ReadSettings) -> str:
    """Name what was banded in the user's own words, such as `Sales ÷ Quantity`."""
    price = reading.column or say("price")
    if reading.cents_except is not None:
        price = f"{price} ÷ 100"
    if reading.divide_by is not None:
        return f"{price} ÷ {reading.divide_by}"
    if reading.sum_per is None:
        return price
    line = f"{price} × {reading.weight}" if reading.weight else price
    return say("{line} per {order}", line=line, order=reading.sum_per)


def say(sentence: str, /, **values: object) -> str:
    """Fill in a sentence or a title for people to read.

    The text must be written out whole where this is called, since a catalogue finds it there.
    """
    if sentence and (code := language()) != ENGLISH:  # the empty text is a catalogue's header
        sentence = catalogue(code).gettext(sentence)
    return sentence.format(**values)


def say_counted(one: str, many: str, count: float, /, **values: object) -> str:
    """Fill in the sentence that suits a count, which it may show as `{count}`."""
    sentence = one if count == 1 else many
    if (code := language()) != ENGLISH:
        sentence = catalogue(code).ngettext(one, many, math.ceil(abs(count)))
    return sentence.format(count=amount(tidy(count)), **values)


def phrase(text: str) -> str:
    """Mark a text that stands in a table of the code, and is given to `say` later."""
    return text


def tidy(number: float) -> float:
    """Drop the binary noise that arithmetic leaves past the 15th digit."""
    return float(f"{number:.15g}")


@lru_cache(maxsize=4096)  # each edge is in two labels, and often in those of many groups
def decimals_of(number: float) -> int:
    """Count the decimals that a number needs to be written in full."""
    return max(0, -int(Decimal(repr(float(number))).normalize().as_tuple().exponent))


def amount(number: float, decimals: int | None = None) -> str:
    """Write a number in full, as in `1,299.5`, unless `decimals` is given."""
    if decimals is None:
        decimals = decimals_of(number)
    if decimals > 18:
        return repr(float(number))
    # A true minus sign, which also keeps a spreadsheet from taking a label for a formula.
    return f"{number:z,.{decimals}f}".replace("-", "−")


def rough(number: float, digits: int = 4) -> str:
    """Write a computed figure to a few significant digits, or to the unit."""
    if number != 0 and not 1e-6 <= abs(number) < 1e15:
        return f"{number:.{digits}g}"
    magnitude = math.floor(math.log10(abs(number))) if number else 0
    return amount(round(number, max(0, digits - 1 - magnitude)))


def _in_large_units(size: float, decimals: int = LARGE_DECIMALS) -> str | None:
    """Write a size as in `123.46万`, or give None if it is small or the language is English."""
    if not LARGE_FROM <= size < LARGE_BELOW or (code := language()) == ENGLISH:
        return None
    from babel.numbers import format_compact_decimal

    return format_compact_decimal(Decimal(repr(float(size))), locale=code, fraction_digits=decimals)


def money(number: float, currency: Currency = NO_CURRENCY, decimals: int | None = None) -> str:
    """Write a price with its currency, and 9.5 as 9.50. Large units never round it."""
    if decimals is None:
        decimals = 2 if decimals_of(number) == 1 else decimals_of(number)
    shown = round(float(number), decimals)
    digits = _in_large_units(abs(shown))
    if digits is None or digits != _in_large_units(abs(shown), 20):
        digits = amount(abs(number), decimals)
    return f"{'−' if shown < 0 else ''}{currency.prefix}{digits}{currency.suffix}"


def sum_of_money(number: float, currency: Currency, decimals: int | None = None) -> str:
    """Write a sum such as revenue, which large units may round, as in `123.46万元`."""
    if digits := _in_large_units(abs(number)):
        return f"{'−' if number < 0 else ''}{currency.prefix}{digits}{currency.suffix}"
    return money(number, currency, decimals)


def shown_period(period: str | datetime.date) -> str:
    """Show a day, or a period with a name such as `2022-01`. English keeps the ISO form."""
    if (code := language()) == ENGLISH:
        return str(period)
    from babel.dates import format_skeleton

    year, *parts = str(period).split("-")
    match parts:
        case [week] if week.startswith("W"):
            return say("week {week} of {year}", week=int(week[1:]), year=year)
        case [quarter] if quarter.startswith("Q"):
            skeleton, start = "yQQQ", (3 * int(quarter[1:]), 1)
        case [month, day]:
            skeleton, start = "yMMMd", (int(month), int(day))
        case [month]:
            skeleton, start = "yMMM", (int(month), 1)
        case _:
            skeleton, start = "y", (1, 1)
    return format_skeleton(skeleton, datetime.datetime(int(year), *start), locale=code)


def shown_place(place: str) -> str:
    """Word a place such as `"n/a" on line 5 of a.csv`, which errors need in English."""
    found = re.fullmatch(r'(?:(".*") on )?(line|row) (\d+)(?: of (.+))?', place)
    if not found:
        return place
    cell, kind, number, file = found.groups()
    row = say(phrase("line {number}") if kind == "line" else phrase("row {number}"), number=number)
    if file:
        row = say("{row} of {file}", row=row, file=file)
    return say("{cell} on {place}", cell=cell, place=row) if cell else row


class Label(str):
    """A band's label, which also has a form on two lines, to stand above a narrow column."""

    folded: str

    @classmethod
    def of(cls, text: str, folded: str) -> "Label":
        """Make a label from its two forms."""
        label = cls(text)
        label.folded = folded
        return label


def band_label(low: float | None, high: float | None, currency: Currency) -> Label:
    """Label a band by its range, as in `Under $20`, `$20–$50` or `$50 and up`."""
    return _band_label(low, high, currency, language())


@lru_cache(maxsize=4096)  # groups share most of their round edges
def _band_label(low: float | None, high: float | None, currency: Currency, _: str) -> Label:
    if low is None:
        if high is None:
            return Label.of(say("All prices"), say("All prices"))
        price = money(high, currency)
        return Label.of(say("Under {high}", high=price), say("Under\n{high}", high=price))
    if high is None:
        price = money(low, currency)
        return Label.of(say("{low} and up", low=price), say("{low}\nand up", low=price))
    ends = {"low": money(low, Currency(prefix=currency.prefix)), "high": money(high, currency)}
    if low < 0:
        return Label.of(say("{low} to {high}", **ends), say("{low} to {high}", **ends))
    return Label.of(say("{low}–{high}", **ends), say("{low}–\n{high}", **ends))


def not_positive_label() -> Label:
    """Label band 0."""
    return Label.of(say("Zero or less"), say("Zero\nor less"))


def percent(share: float) -> str:
    """Write a share, never as 0.0% if it is something, nor as 100.0% if it is not everything."""
    if share < 0:
        return f"{amount(100 * share, 1)}%"
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{share:.1%}"


def fraction(score: float | None) -> str:
    """Write a score that runs up to 1, as 1.000 only if it is exactly that."""
    if score is None:
        return UNDEFINED
    return ">0.999" if 0.9995 <= score < 1 else amount(score, 3)


def figure(score: float | None) -> str:
    """Write a score of any size briefly, with an exponent from ten million up."""
    if score is None:
        return UNDEFINED
    if abs(score) < 1e7:
        return rough(score)
    return f"{score:.3e}".replace("e+0", "e").replace("e+", "e")


def plural(count: float, one: str, many: str) -> str:
    """Write a count with its English noun, for an error, which is never translated."""
    return f"{amount(tidy(count))} {one if count == 1 else many}"


def in_units(count: float, unit: Unit) -> str:
    """Write a count with what is counted, as in `1 row` or `1,200 orders`."""
    if unit == "order":
        return say_counted("{count} order", "{count} orders", count)
    return say_counted("{count} row", "{count} rows", count)


def unit_title(unit: Unit) -> str:
    """Give the title of a column that counts these."""
    return say("Orders") if unit == "order" else say("Rows")


def printable(text: str) -> str:
    """Remove the characters that could move the cursor or recolour a terminal."""
    return _CONTROL.sub(" ", text)


def quoted(text: str, most: int = 40) -> str:
    """Make a user's text printable, cut it to `most` characters, and put it in quotes."""
    text = printable(text).strip()
    return f'"{text if len(text) <= most else text[: most - 1] + "…"}"'


def joined(sentences: Iterable[str]) -> str:
    """Run sentences together, with a space between them if the language has one."""
    first, *others = list(sentences) or [""]
    return reduce(lambda text, more: say("{text} {more}", text=text, more=more), others, first)


def with_commas(items: Iterable[str]) -> str:
    """List all the items, with the language's comma between them."""
    return say(", ").join(items)


def listed_in_english(items: Iterable[str], most: int = 5) -> str:
    """List the first `most` items and count the rest, for an error, which is never translated."""
    texts = list(items)
    shown = ", ".join(texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def listed(items: Iterable[str], most: int = 5) -> str:
    """List the first `most` items with commas, and count the rest."""
    texts = list(items)
    shown = with_commas(texts[:most])
    if len(texts) <= most:
        return shown
    return say("{items} and {count} more", items=shown, count=f"{len(texts) - most:,}")


def group_name(name: str) -> str:
    """Show a group by its name, or as `(blank)` if it has none."""
    return printable(name) or say("(blank)")
