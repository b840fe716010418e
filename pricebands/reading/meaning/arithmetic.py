"""What a file's numbers show: its own arithmetic, and how each product's price behaves.

It knows nothing of what the columns are called, except which of them may be added or taken off.

A product's price stays the same when more of it is bought, and when it is discounted.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Floats, Ints, Mask
from pricebands.core.plan import PriceIs
from pricebands.core.roles import Form
from pricebands.reading.cells.names import Nature

# A relation holds if it fits this share of the rows that it speaks of.
MOSTLY = 0.9
# Arithmetic must hold on so many rows, and on this share of those that can tell, to show anything.
FEWEST_ROWS, MANY_ROWS = 2, 1 / 3
# Whole numbers under this may be a count.
SMALL_COUNT = 100
HALF_A_CENT = 0.0051
# Amounts that are all whole, and usually this large, may have been rounded to whole units.
WHOLE_UNITS_FROM = 100
# The search keeps so many sums. It tries them on the first rows, and on some for each term.
BEAM, PROBED, PROBED_FOR_EACH = 400, 60, 15
# With more terms than this it keeps ever fewer sums, so that its time stays about the same.
MANY_TERMS = 20
EXTRAS: tuple[Nature, ...] = ("tax", "shipping", "tip", "fee")
# Terms are applied in this order.
TERMS: tuple[Nature, ...] = ("discount", "returned", *EXTRAS, "refund")

# A product votes by how its price grows with the quantity: by the power 0 or the power 1.
STAYS_UNDER, GROWS_OVER = 0.3, 0.7
# So many votes need this majority. Fewer must all agree, and each be exact.
FEWEST_VOTES, MAJORITY, EXACT = 4, 2 / 3, 0.01
# With no products, the prices of so many rows of several units must grow by less than this power.
FEWEST_UNNAMED_ROWS, FLAT_UNDER = 100, 0.15
# So large a share of a product's pairs of rows must agree on a discount, and twice the others.
AGREEING_PAIRS = 0.25
# So many discounted amounts with fractions of a cent must be whole cents before the discount.
FEWEST_FRACTIONS = 10


class Term(NamedTuple):
    """A column that is added (+1) or taken off (−1), on each line or once for the order."""

    column: str
    nature: Nature
    form: Form = "amount"
    sign: int = -1
    per_order: bool = False


class Identity(NamedTuple):
    """The sum that comes nearest to a column, and the shares of rows at, under and over it."""

    column: str
    is_each: bool  # the column is for one unit
    per_order: bool
    terms: tuple[Term, ...]
    fits: float
    lower: float
    higher: float
    # So many rows with a quantity other than 1 fit, which is this share of such rows.
    telling: int
    telling_share: float
    ratios: Floats  # of the column to the sum


@dataclass(frozen=True, eq=False, kw_only=True)
class Facts:
    """Some rows' numbers, with the lines of each order side by side."""

    numbers: Mapping[str, Floats]
    natures: Mapping[str, Nature | None]
    units: Floats
    # Each row stands for so many equal lines of its order.
    weights: Floats
    orders: Ints  # numbered from 0, in rising order
    is_whole: Mask  # all lines of the row's order are here
    products: Fingerprints | None = None

    def size_of(self, column: str) -> Floats:
        """Give a column's numbers without their signs, and 0 for a blank."""
        return self._sizes[column]

    @cached_property
    def _sizes(self) -> dict[str, Floats]:
        return {name: np.abs(np.nan_to_num(numbers)) for name, numbers in self.numbers.items()}

    def named(self, *natures: Nature | None) -> list[str]:
        """List the columns of these natures that have anything but zeros."""
        found = (
            name for one in natures for name in sorted(self.natures) if self.natures[name] == one
        )
        return [name for name in found if self.size_of(name).any()]

    @cached_property
    def starts(self) -> Ints:
        """The first row of each order."""
        return np.flatnonzero(np.diff(self.orders, prepend=-1))

    def by_order(self, numbers: Floats) -> Floats:
        """Add up some numbers for each order."""
        return np.add.reduceat(numbers * self.weights, self.starts)

    def once_for_each_order(self, numbers: Floats) -> Floats:
        """Give each order's largest number in size, or NaN if it has none."""
        return np.fmax.reduceat(np.abs(numbers), self.starts)

    def forms_of(self, column: str) -> list[Form]:
        """List the forms that a term's numbers allow."""
        nature, sizes = self.natures[column], self.size_of(column)
        if nature == "returned":
            return ["units"]
        forms: list[Form] = ["amount", "each"] if nature == "discount" else ["amount"]
        if nature in ("discount", "tax") and sizes.max() <= 100:
            forms.append("fraction" if sizes.max() <= 1 else "percent")
        return forms

    def standing(self, column: str) -> tuple[Literal["repeated", "once", "varied", None], Mask]:
        """Tell how a column stands on the lines of longer orders, and give those orders.

        It is repeated on each line, stands once with blanks beside it, or varies.
        """
        numbers, sizes = self.numbers[column], self.size_of(column)
        # A return under its sale's number has an amount of its own, and shows nothing either way.
        has_a_sale = np.logical_or.reduceat(numbers > 0, self.starts)[self.orders]
        counts = ~((numbers < 0) & has_a_sale)
        most = np.maximum.reduceat(np.where(counts, sizes, 0), self.starts)
        least = np.minimum.reduceat(np.where(counts, sizes, np.inf), self.starts)
        different_lines = np.add.reduceat(counts.astype(int), self.starts)
        longer = (different_lines > 1) & (most > 0) & self.is_whole[self.starts]
        if not longer.any():
            return None, longer
        if mostly((most == least)[longer]):
            return "repeated", longer
        filled = self.by_order((np.isfinite(numbers) & counts).astype(float))
        return ("once" if mostly(filled[longer] == 1) else "varied"), longer


def units_of(quantities: Floats) -> Floats:
    """Give quantities without their signs, and 1 for a blank or a zero."""
    return np.where(np.abs(quantities) > 0, np.abs(quantities), 1.0)


def mostly(fits: Mask) -> bool:
    """Tell whether there are rows, and nearly all of them fit."""
    return bool(len(fits)) and float(fits.mean()) >= MOSTLY


def are_counts(numbers: Floats) -> bool:
    """Tell whether some numbers are all whole and small, whatever their column is called."""
    sizes = np.abs(np.nan_to_num(numbers))
    return not (sizes % 1).any() and bool(sizes.max(initial=0) < SMALL_COUNT)


def are_near(first: Floats, second: Floats, roundings: Floats | float = 1) -> Mask:
    """Tell which amounts are equal, if each of so many figures was rounded to a cent."""
    return np.asarray(np.abs(first - second) <= HALF_A_CENT * roundings + 1e-6 * np.abs(second))


def applied(sums: Floats, term: Term, sizes: Floats, units: Floats) -> Floats:
    """Add a term to some sums, or take it off."""
    if term.form in ("amount", "each"):
        return sums + term.sign * sizes * (units if term.form == "each" else 1)
    rate = sizes / (units if term.form == "units" else 100 if term.form == "percent" else 1)
    factor = 1 + rate if term.nature == "tax" else 1 - rate
    is_forward = term.sign > 0 if term.nature == "tax" else term.sign < 0
    return sums * factor if is_forward else sums / np.where(factor > 0, factor, np.nan)


class _Question(NamedTuple):
    """The rows on which a sum is set against a column: each alone, or added up by order."""

    facts: Facts
    rows: Ints
    starts: Ints | None
    base: Floats
    target: Floats
    roundings: Floats

    def sizes(self, term: Term) -> Floats:
        sizes = self.facts.size_of(term.column)
        if term.per_order:
            lines = self.facts.by_order(np.ones(len(sizes)))
            sizes = (self.facts.once_for_each_order(sizes) / lines)[self.facts.orders]
        if self.starts is not None and term.form in ("amount", "each") and not term.per_order:
            return sizes[self.rows] * np.where(self.base < 0, -1, 1)
        return sizes[self.rows]

    def with_term(self, sums: Floats, term: Term) -> Floats:
        return applied(sums, term, self.sizes(term), self.facts.units[self.rows])

    def totals(self, sums: Floats) -> Floats:
        if self.starts is None:
            return sums
        return np.abs(np.add.reduceat(sums * self.facts.weights[self.rows], self.starts, axis=-1))

    def has(self, numbers: Mask) -> Mask:
        """Tell for each row, or each order, whether any of its lines is marked."""
        return self.totals(numbers[self.rows].astype(float)) > 0

    def among(self, chosen: Mask) -> "_Question":
        lengths = 1 if self.starts is None else np.diff(self.starts, append=len(self.rows))
        rows = np.repeat(chosen, lengths)
        starts = None
        if isinstance(lengths, np.ndarray):
            starts = np.cumsum(lengths[chosen]) - lengths[chosen]
        picked = self.base[rows], self.target[chosen], self.roundings[chosen]
        return _Question(self.facts, self.rows[rows], starts, *picked)


def explain(
    facts: Facts,
    base: Floats,
    column: str,
    is_each: bool = False,
    per_order: bool = False,
    skips_zeros: bool = False,
) -> Identity | None:
    """Find the terms that lead from `base` to a column on the most rows.

    It is None if no row has both. With `skips_zeros`, a row with 0 in the column says nothing.
    """
    target = np.abs(facts.numbers[column]) * (facts.units if is_each else 1)
    roundings, everything = 2 + facts.units, np.arange(len(base))
    if per_order:
        target = np.where(facts.is_whole[facts.starts], facts.once_for_each_order(target), np.nan)
        asked = _Question(facts, everything, facts.starts, base, target, facts.by_order(roundings))
    else:
        asked = _Question(facts, everything, None, np.abs(base), target, roundings)
    speaks = (asked.totals(asked.base) > 0) & (target > 0 if skips_zeros else np.isfinite(target))
    if not speaks.any():
        return None
    asked = asked.among(speaks)
    if (asked.target % 1 == 0).all() and np.median(asked.target) >= WHOLE_UNITS_FROM:
        asked = asked._replace(roundings=asked.roundings + 0.5 / HALF_A_CENT)
    columns = [name for name in facts.named(*TERMS) if name != column]
    terms = _best_terms(asked.among(_probe(asked, columns)), columns)
    sums, fits = _tried(asked, terms)
    # A term that mends a row or two by chance does not hold on the rows where it counts.
    counts = {term: asked.has(facts.size_of(term.column) > 0) for term in terms}
    terms = tuple(term for term in terms if 2 * fits[counts[term]].mean() >= fits.mean())
    sums, fits = _tried(asked, terms)
    telling = fits[asked.has(facts.units != 1)]
    return Identity(
        column=column,
        is_each=is_each,
        per_order=per_order,
        terms=terms,
        fits=float(fits.mean()),
        lower=float((~fits & (asked.target < sums)).mean()),
        higher=float((~fits & (asked.target > sums)).mean()),
        telling=int(telling.sum()),
        telling_share=float(telling.mean()) if len(telling) else 0.0,
        ratios=asked.target[sums > 0] / sums[sums > 0],
    )


def _probe(asked: _Question, columns: Sequence[str]) -> Mask:
    """Choose a few rows that between them show each term at work, and several units."""
    chosen = np.arange(len(asked.target)) < PROBED
    for marked in asked.facts.units != 1, *(asked.facts.size_of(name) > 0 for name in columns):
        chosen[np.flatnonzero(asked.has(marked))[:PROBED_FOR_EACH]] = True
    return chosen


def _best_terms(asked: _Question, columns: Sequence[str]) -> tuple[Term, ...]:
    """Try each column in each way, on top of the nearest sums so far. Fewer terms win a tie."""
    sums = asked.base[np.newaxis]
    made_of: list[tuple[Term, ...]] = [()]
    beam = beam_for(len(columns))
    for column in columns:
        if are_near(asked.totals(sums), asked.target, asked.roundings).all(axis=1).any():
            break
        if len(sums) > beam:
            errors = np.fmin(np.abs(asked.totals(sums) - asked.target) / (asked.target + 1), 1)
            nearest = np.sort(np.argsort(errors.mean(axis=1), kind="stable")[:beam])
            sums, made_of = sums[nearest], [made_of[at] for at in nearest]
        ways = _ways(asked, column)
        sums = np.concatenate([sums, *(asked.with_term(sums, term) for term in ways)])
        made_of += [(*terms, term) for term in ways for terms in made_of]
    fitting = are_near(asked.totals(sums), asked.target, asked.roundings).sum(axis=1)
    best = np.flatnonzero(fitting == fitting.max())
    return min((made_of[at] for at in best), key=len)


def beam_for(terms: int) -> int:
    """Say how many sums the search keeps. A file with many terms has many totals to explain too."""
    return max(BEAM * MANY_TERMS**2 // max(terms, MANY_TERMS) ** 2, 1)


def _ways(asked: _Question, column: str) -> list[Term]:
    nature = asked.facts.natures[column]
    assert nature is not None
    forms = asked.facts.forms_of(column)
    ways = [Term(column, nature, form, sign) for form in forms for sign in (-1, 1)]
    if asked.starts is not None and asked.facts.standing(column)[0] in ("repeated", "once"):
        return [*(one._replace(per_order=True) for one in ways if one.form == "amount"), *ways]
    return ways


def _tried(asked: _Question, terms: Sequence[Term]) -> tuple[Floats, Mask]:
    sums = asked.base
    for term in terms:
        sums = asked.with_term(sums, term)
    sums = asked.totals(sums)
    return sums, are_near(sums, asked.target, asked.roundings)


class Vote(NamedTuple):
    """What the price is for, and whether the vote is clear enough to put in doubt a plain name."""

    price_is: PriceIs
    is_sure: bool


def vote_on_price(facts: Facts, prices: Floats) -> Vote | None:
    """Tell whether the price is for a unit or a line, by how it grows with the quantity."""
    is_sale = (prices > 0) & (facts.units > 0)
    if facts.products is not None:
        rows = is_sale & (facts.products != NO_ID)
        powers = _powers(facts.products[rows], facts.units[rows], prices[rows])
        verdicts: tuple[tuple[PriceIs, int, Mask], ...] = (
            ("unit", 0, powers < STAYS_UNDER),
            ("line_total", 1, powers > GROWS_OVER),
        )
        for price_is, power, votes in verdicts:
            is_exact, are_many = np.abs(powers - power) <= EXACT, len(powers) >= FEWEST_VOTES
            if (are_many and votes.mean() >= MAJORITY) or (len(powers) and is_exact.all()):
                return Vote(price_is, are_many and bool(is_exact.mean() >= MAJORITY))
    return _vote_of_all_rows(facts.units[is_sale], prices[is_sale])


def _powers(products: Fingerprints, units: Floats, prices: Floats) -> Floats:
    """Give the powers by which a product's median price grows from one quantity to its next."""
    order = np.lexsort((prices, units, products))
    products, units, prices = products[order], units[order], prices[order]
    is_new = np.ones(len(order), dtype=bool)
    is_new[1:] = (products[1:] != products[:-1]) | (units[1:] != units[:-1])
    starts = np.flatnonzero(is_new)
    middles = starts + np.diff(starts, append=len(order)) // 2
    is_same = products[middles][1:] == products[middles][:-1]
    growth, more = (np.diff(np.log(one[middles]))[is_same] for one in (prices, units))
    return np.asarray(growth / more)


def _vote_of_all_rows(units: Floats, prices: Floats) -> Vote | None:
    """Vote for one unit if the price neither grows with the quantity nor divides by it."""
    several = units > 1
    if several.sum() < FEWEST_UNNAMED_ROWS or units.min() == units.max():
        return None
    divides = _are_whole_cents(prices[several] / units[several])
    power = np.polyfit(np.log(units), np.log(prices), 1)[0]
    return Vote("unit", False) if power < FLAT_UNDER and not mostly(divides) else None


def _are_whole_cents(amounts: Floats) -> Mask:
    return np.asarray(np.abs(amounts * 100 - np.rint(amounts * 100)) < 1e-4)


def vote_on_discount(facts: Facts, worth: Floats, column: str) -> Literal["before", "after", None]:
    """Tell whether the lines' worth is before or after a discount."""
    sizes, units = facts.size_of(column), facts.units
    each = np.abs(worth) / units
    ways = (Term(column, "discount", form, sign=1) for form in facts.forms_of(column))
    undone = [applied(np.abs(worth), term, sizes, units) / units for term in ways]
    first, second = _pairs(facts, each > 0)
    differs = (sizes[first] != sizes[second]) & (
        sizes[first] / units[first] != sizes[second] / units[second]
    )
    first, second = first[differs], second[differs]
    is_before = are_near(each[first], each[second], 2)
    after = max(int((are_near(one[first], one[second], 4) & ~is_before).sum()) for one in undone)
    before, needed = int(is_before.sum()), max(1, AGREEING_PAIRS * len(first))
    if after >= max(needed, 2 * before):
        return "after"
    if before >= max(needed, 2 * after):
        return "before"
    odd = (sizes > 0) & (each > 0) & ~_are_whole_cents(each)
    is_rate = facts.forms_of(column)[-1] in ("fraction", "percent")
    if is_rate and odd.sum() >= FEWEST_FRACTIONS and mostly(_are_whole_cents(undone[-1][odd])):
        return "after"
    return None


def is_the_same_beside(facts: Facts, column: str, other: str) -> bool:
    """Tell whether a product's amount for one unit stays the same while another column varies."""
    each, others = facts.size_of(column) / facts.units, facts.size_of(other) / facts.units
    first, second = _pairs(facts, each > 0)
    is_same = are_near(each[first], each[second])[~are_near(others[first], others[second])]
    return len(is_same) >= FEWEST_VOTES and bool(is_same.mean() >= MAJORITY)


def has_several_prices(facts: Facts, column: str) -> bool:
    """Tell whether most products that were sold alike twice have another amount each time."""
    amounts = facts.size_of(column) / facts.units
    first, second = _pairs(facts, amounts > 0)
    apart = facts.orders[first] != facts.orders[second]
    return bool(apart.any()) and 2 * are_near(amounts[first], amounts[second])[apart].mean() < 1


def _pairs(facts: Facts, rows: Mask) -> tuple[Ints, Ints]:
    """Pair each of these rows with the next one of its product."""
    if facts.products is None:
        return np.empty(0, np.intp), np.empty(0, np.intp)
    known = np.flatnonzero(rows & (facts.products != NO_ID))
    known = known[np.argsort(facts.products[known], kind="stable")]
    is_same = facts.products[known][1:] == facts.products[known][:-1]
    return known[:-1][is_same], known[1:][is_same]
