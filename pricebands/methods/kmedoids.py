"""k-medoids minimises the absolute deviation. Each centre is a price that occurs."""

from dataclasses import dataclass

from pricebands.core.model import Prices, Scale
from pricebands.methods.base import Cut
from pricebands.methods.exact import Exact
from pricebands.methods.recommend import cut_at_given_or_recommended_k


@dataclass(frozen=True)
class KMedoids(Exact):
    """A method that finds the k bands with the least absolute deviation from their medians."""

    name = "kmedoids"
    loss = "absolute"

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Cut at k or, without one, at the k that `choose-k` recommends."""
        search = self.search(prices, scale)
        return cut_at_given_or_recommended_k(self.k, search, search.cut)
