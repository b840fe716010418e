"""`--firmness` refits resamples of the rows, to see how often each edge comes back."""

from collections.abc import Callable, Sequence
from itertools import islice

from pricebands.core.details import Firmness
from pricebands.core.errors import DataError
from pricebands.core.model import Prices, Scale
from pricebands.engine.firmness import NEAR, Ruler
from pricebands.engine.resampling import POOLED_ABOVE, pooled, resamples
from pricebands.methods.base import Method

RESAMPLES = 100
# So many small resamples are prepared together, which lets the exact methods share their work.
AT_ONCE = 50
# Pooled prices stand in for the real ones only if pooling moves no edge past this share of rows.
POOLING_ERROR = NEAR / 5


def firmness_of(
    edges: Sequence[float],
    prices: Prices,
    method: Method,
    scale: Scale | None,
    on_refit: Callable[[], None],
) -> Firmness:
    """The edges in force are measured against fresh fits, whether or not a fresh fit made them."""
    if not edges:
        return Firmness(resamples=RESAMPLES, edges=[])
    source = _stand_in(prices, edges, method, scale)
    drawn = islice(resamples(source), RESAMPLES)
    refits = []
    while batch := list(islice(drawn, AT_ONCE if len(source) <= POOLED_ABOVE else 1)):
        prepared = method.prepared_for(batch, scale)
        for resample in batch:
            refits.append(_edges(prepared, resample, scale))
            on_refit()
    return Firmness(resamples=RESAMPLES, edges=Ruler(prices, edges).firmness(refits))


def _edges(method: Method, prices: Prices, scale: Scale | None) -> Sequence[float]:
    """Prices that the method refuses have no edges."""
    try:
        return method.cut(prices, scale).edges
    except DataError:
        return ()


def _stand_in(
    prices: Prices, edges: Sequence[float], method: Method, scale: Scale | None
) -> Prices:
    """Many prices are pooled for speed, unless the method would then cut them differently."""
    if len(prices) <= POOLED_ABOVE:
        return prices
    fresh = _edges(method, prices, scale)
    fewer = pooled(prices, sorted({*edges, *fresh}))
    theirs = _edges(method, fewer, scale)
    if len(theirs) != len(fresh):
        return prices
    _, apart = Ruler(prices, fresh).nearest(theirs)
    return fewer if (apart <= POOLING_ERROR).all() else prices
