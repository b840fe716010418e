"""One k is recommended, with a reason."""

from collections.abc import Callable

from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.wording import joined, say
from pricebands.engine.gaps import find_gaps, plainly_separate
from pricebands.methods.base import Cut
from pricebands.methods.exact import DEFAULT_GVF, Search, gvf_by_k, reaches

DEFAULT_MAX_K = 10
SMALLEST_GROUP = 0.02


def recommend(
    search: Search, max_k: int = DEFAULT_MAX_K, target: float = DEFAULT_GVF
) -> tuple[int, str]:
    """Recommend the number of real groups, or else the smallest k that reaches the GVF."""
    if len(search.prices) == 1:
        return 1, say("Every row has the same price.")
    groups = find_gaps(search.prices, search.scale, SMALLEST_GROUP).groups
    if groups == 1 and search.prices.sample_size < TRUSTED_ROWS:
        groups = plainly_separate(search.solver.values, search.prices.weights)
    if groups > max_k:
        return max_k, say(
            "Real gaps split the prices into {groups} groups, more than {most}.",
            groups=groups,
            most=max_k,
        )
    if groups > 1:
        return groups, say("Real gaps split the prices into {groups} groups.", groups=groups)
    k, fit = gvf_by_k(search, search.bounds, target, max_k).popitem()
    if reaches(fit, target):
        return k, say(
            "No real gaps show, and {k} is the smallest k with a GVF of {gvf} or more.",
            k=k,
            gvf=f"{target:g}",
        )
    return k, say(
        "No real gaps show, and no k up to {k} reaches a GVF of {gvf}.", k=k, gvf=f"{target:g}"
    )


def cut_at_given_or_recommended_k(k: int | None, search: Search, cut: Callable[[int], Cut]) -> Cut:
    """Cut at the given k, or else at the recommended one with a note of the reason."""
    if k is not None:
        return cut(k)
    k, reason = recommend(search)
    return cut(k).noting(joined([say("Chose k = {k}.", k=k), reason]))
