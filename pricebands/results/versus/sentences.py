"""The summary and the findings of `versus` are put into words here."""

from collections.abc import Iterator

from pricebands.core.model import Json
from pricebands.core.revenue import why_no_revenue
from pricebands.core.wording import amount, counted, money, quoted
from pricebands.results.report.about import skipped_in_words
from pricebands.results.report.figures import Finding
from pricebands.results.report.sentences import whole_percent
from pricebands.results.report.summary import Summary
from pricebands.results.report.understanding import understanding
from pricebands.results.versus.versus import Counted, Side, Versus

_COMPARED: dict[Counted, str] = {
    "units": "The sides are compared by their units sold.",
    "products": "The sides are compared by their products, since not all of them have units sold.",
    "rows": "The sides are compared by their rows, since neither units nor products are "
    "known for all.",
    "orders": "The sides are compared by their orders, each in the band of its value.",
}


def summary_of(versus: Versus) -> Summary:
    """This sums up the comparison."""
    first, *others = versus.sides
    rest = others[0].name if len(others) == 1 else f"{len(others)} others"
    return Summary(
        title=f"{first.name} versus {rest}",
        subtitle=f"{counted(versus.k, 'common price band')}, by {versus.measure}",
        sentences=[
            *_understood(versus),
            *(_left_out(side) for side in versus.sides if side.input.used < side.input.rows),
            _COMPARED[versus.measure],
        ],
        findings=[finding.message for finding in versus.findings],
        totals=tuple(
            (f"Median of {side.name}", _price(versus, side.median)) for side in versus.sides
        ),
    )


def _understood(versus: Versus) -> Iterator[str]:
    """Sides that were understood alike share one sentence."""
    alike: dict[str, list[Side]] = {}
    for side in versus.sides:
        alike.setdefault(understanding(side.columns), []).append(side)
    for *others, last in alike.values():
        names = " and ".join(filter(None, [", ".join(side.name for side in others), last.name]))
        yield understanding(last.columns, f"The rows of {names}")
        yield from why_no_revenue(last.columns)[:1]


def _left_out(side: Side) -> str:
    reasons = " and ".join(skipped_in_words(side.input).values())
    return f"The figures of {side.name} leave out {reasons}."


def rounded(price: float) -> float:
    """A median is shown to the cent, or to three digits if it is under 1."""
    return round(price, 2) if abs(price) >= 1 else float(f"{price:.3g}")


def _price(versus: Versus, price: float) -> str:
    return money(rounded(price), versus.currency)


def sides_differ(versus: Versus, values: Json) -> Finding:
    """This words the band in which the first side is thinnest, or thickest."""
    band = next(band for band in versus.bands if band.band == values["band"])
    where = band.label if band.label == band.range else f"{band.label} ({band.range})"
    others = versus.sides[1].name if len(versus.sides) == 2 else "the others' average"
    message = (
        f"Beside {others}, {values['side']} is {values['direction']} in the band "
        f"{quoted(where, 200)}: {whole_percent(values['share'])} of its {versus.measure} are "
        f"there, against {whole_percent(values['share_of_others'])}."
    )
    return Finding("sides_differ", message, values)


def price_level(versus: Versus, values: Json) -> Finding:
    """This words a difference of medians, which says nothing of what like goods cost."""
    own, other = values["median"], values["median_of_other"]
    way = "higher" if own > other else "lower"
    size = f"{amount(100 * abs(own / other - 1), 0)}% " if min(own, other) > 0 else ""
    how = f"{amount(own / other, 1)} times" if own >= 2 * other > 0 else f"{size}{way} than"
    message = (
        f"The median of {values['side']} is {how} that of {values['other']}: "
        f"{_price(versus, own)} against {_price(versus, other)}. The goods may differ, so this "
        "does not show who charges more for the same thing."
    )
    return Finding("price_level", message, values)
