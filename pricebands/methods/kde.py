"""`kde` cuts at the valleys of a Gaussian density."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from pricebands.core.errors import MAX_BANDS, DataError, check_positive, check_share, flag, require
from pricebands.core.model import Prices, Scale, from_scale, to_scale
from pricebands.core.notices import NoticeKind
from pricebands.core.wording import joined, listed, phrase, rough, say
from pricebands.engine.density import estimate
from pricebands.engine.edges import bounds_of, edges_of
from pricebands.engine.scores import robust_deviation
from pricebands.engine.solver.prefix_costs import merged
from pricebands.methods.base import DEFAULT_PROMINENCE, Cut, Method

Rule: TypeAlias = Literal["scott", "silverman"]
RULE_FACTORS = {"scott": 1.059, "silverman": 0.9}
ONE_MODE = NoticeKind("one_mode", in_groups=phrase("One peak, so one band"))


@dataclass(frozen=True)
class Kde(Method):
    """A method that makes one band for each prominent peak of the density."""

    name = "kde"
    bandwidth: float | Rule = "scott"
    prominence: float = DEFAULT_PROMINENCE

    def __post_init__(self) -> None:
        if isinstance(self.bandwidth, str):
            message = f"{flag('--bandwidth')} is a number, scott or silverman."
            require(self.bandwidth in RULE_FACTORS, message)
        else:
            check_positive(self.bandwidth, flag("--bandwidth"))
            message = f"{flag('--bandwidth')} is far from any price's size."
            require(1e-100 < self.bandwidth < 1e100, message)
        check_share(self.prominence, flag("--prominence"))

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Cut in each valley, so a density with one peak gives one band."""
        scale = scale or "linear"
        values = to_scale(prices.values, scale)
        if isinstance(self.bandwidth, str):
            sigma = robust_deviation(values, prices.weights) if len(prices) > 1 else 0.0
            bandwidth = RULE_FACTORS[self.bandwidth] * sigma * prices.sample_size**-0.2
        else:
            bandwidth = self.bandwidth
        peaks, valleys = values[:1], values[:0]
        if bandwidth > 1e-100:
            density = estimate(values, prices.weights, bandwidth)
            peaks, valleys = density.modes(values, self.prominence)
        if len(peaks) > MAX_BANDS:
            raise DataError(
                f"this bandwidth finds {len(peaks):,} peaks, past the limit of {MAX_BANDS:,} "
                f"bands. Give a wider {flag('--bandwidth')}."
            )
        bounds = merged(bounds_of(values, valleys))
        tops, bottoms = (from_scale(points, scale).tolist() for points in (peaks, valleys))
        if scale == "log":
            sentences = [say("Bandwidth {width} in natural logarithms.", width=rough(bandwidth))]
        else:
            sentences = [say("Bandwidth {width}.", width=rough(bandwidth))]
        sentences.append(say("Peaks at {prices}.", prices=listed(map(rough, tops), 8)))
        if bottoms:
            sentences.append(say("Valleys at {prices}.", prices=listed(map(rough, bottoms), 8)))
        one_mode = say(
            "The density has one peak, so there is one band. "
            "Try a narrower --bandwidth, or `pricebands auto` for tiers."
        )
        return Cut(
            edges_of(prices.values, bounds),
            scale,
            findings={"bandwidth": bandwidth, "peaks": tops, "valleys": bottoms},
            notes=(joined(sentences),),
            notices=() if bottoms else (ONE_MODE.says(one_mode),),
        )
