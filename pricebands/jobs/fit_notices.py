"""These notices are worth giving about a fit, whichever method made it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from pricebands.core.model import Prices
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import counted, group_name, listed, money, percent
from pricebands.engine.edges import bounds_of
from pricebands.engine.scores import band_weights
from pricebands.methods.base import Cut, Method
from pricebands.results.bands import Bands

CROWDED_SHARE = 0.9
CROWDED = NoticeKind("crowded", in_groups="One band holds 90% or more")


def crowding_notices(prices: Prices, cut: Cut, method: Method) -> tuple[Notice, ...]:
    """A band that holds 90% of the rows or more gets a notice, which names the cause."""
    if not cut.edges or len(prices) <= 1:
        return ()
    bounds = bounds_of(prices.values, cut.edges)
    weights = band_weights(prices.weights, bounds)
    band = int(weights.argmax())
    share = float(weights[band] / weights.sum())
    if share < CROWDED_SHARE - 1e-12:
        return ()
    start, stop = bounds[band : band + 2]
    inside, below, above = prices[start:stop], prices[:start], prices[stop:]
    causes = [*above.values[::-1][:3].tolist(), *below.values[:3].tolist()]
    if len(inside) == 1:
        cause, causes = f"they all cost {money(inside.values[0])}", []
    elif causes:
        others = counted(below.rows + above.rows, "row")
        such = "" if len(causes) == len(below) + len(above) else "prices such as "
        cause = f"the cuts only split off {others}, at {such}{listed(map(money, causes), 6)}"
    else:
        cause = f"every price is from {money(inside.values[0])} to {money(inside.values[-1])}"
    cure = "" if method.balances else " `pricebands auto` makes balanced tiers."
    message = f"Band {band + 1} holds {percent(share)} of the rows: {cause}.{cure}"
    return (CROWDED.says(message, prices=tuple(causes)),)


def with_places(notice: Notice, places: Mapping[float, str]) -> Notice:
    """A notice about particular prices also says where in the file they are."""
    found = [f"{money(price)} on {places[price]}" for price in notice.prices if price in places]
    return replace(notice, detail=f"See {', '.join(found)}.") if found else notice


def summarise_groups(groups: Mapping[str, Bands]) -> list[Notice]:
    """The groups' notices become one of each kind, which lists the groups that have it."""
    firsts: dict[NoticeKind, Notice] = {}
    names = defaultdict(list)
    for name, bands in groups.items():
        for notice in bands.notices:
            firsts.setdefault(notice.kind, notice)
            names[notice.kind].append(group_name(name))
    notices = []
    for kind, first in firsts.items():
        summary = kind.in_groups or first.message.rstrip(".")
        message = f"{summary} in {counted(len(names[kind]), 'group')}: {listed(names[kind])}."
        notices.append(NoticeKind(f"group_{kind.code}", kind.when_quiet).says(message))
    return notices
