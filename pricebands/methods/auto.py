"""`auto` finds tiers that a shop can publish, and makes every choice that the user leaves open."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import Self

import numpy as np

from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.model import Floats, Json, Prices, Scale, to_scale
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import joined, money, percent, phrase, say, say_counted
from pricebands.engine.edges import bounds_of, grids, is_publishable, roundest
from pricebands.engine.gaps import Gaps, find_gaps
from pricebands.engine.scores import fences, gvf, quantiles, skewness
from pricebands.engine.solver.prefix_costs import PrefixCosts, block_bounds
from pricebands.engine.tiers import MIN_RATIO, NoisyEdges, Tiers, TierSearch, rungs_in, snapped
from pricebands.methods.base import Cut, fewer_bands
from pricebands.methods.exact import Exact, rounding_note

# A rung beside a gap may stand for it, if it leaves no more than this share on the wrong side.
MISPLACED_SHARE = 0.005
MOST_CANDIDATES = 600
BLOCKS = 150
FEWEST, MOST = 3, 7
MIN_SHARE = 0.05
TARGET_GVF = 0.9
# Rounder edges are worth GVF down to this.
LOWEST_GVF = 0.8
# Below this GVF one more band is spent, even if that splits a group.
DECENT_GVF = 0.85
# Above this GVF, far tails aside, groups are too tight to split.
TIGHT_GVF = 0.97
# Short of the target, one more band must gain this much. A finer grid must gain FINER_GAIN.
BAND_GAIN, FINER_GAIN = 0.01, 0.03
SKEWED = 1.0
# Prices are narrow if the 95th percentile is under this many times the 5th.
NARROW = 2.0
# Unless -k or real gaps demand it, each edge is at least this many times the last.
NARROWEST = 1.1
EXTREMES = NoticeKind(
    "extremes", in_groups=phrase("Unusual prices were ignored in placing the edges")
)
_VERDICTS = {
    "gaps": phrase("Real gaps split these prices into {groups} groups."),
    "smooth": phrase(
        "There are no real gaps between the prices, so the edges are convenient cuts."
    ),
    "too_few": phrase("Under {rows} rows are too few to trust, so more data will move the edges."),
}


class Candidates:
    """The candidates are the numbers that may be edges. None parts a price from its float noise."""

    def __init__(self, prices: Prices, written: Prices, min_share: float) -> None:
        """`prices` are the `written` ones without their float noise."""
        self._prices, self._noisy = prices, NoisyEdges(written)
        self._low, self._high = prices.values[[0, -1]].tolist()
        if min_share:  # no edge further out leaves a band enough
            share = min(min_share, 0.5) * 0.999
            self._low, self._high = quantiles(prices.values, prices.weights, share, 1 - share)

    def ladder(self, low: float | None = None, high: float | None = None) -> tuple[Floats, Floats]:
        """Return the rungs in a range of prices, and the GVF that each must gain."""
        rungs, penalties = rungs_in(low or self._low, high or self._high)
        clear = ~self._noisy.among(rungs)
        return rungs[clear], penalties[clear]

    def finer(self) -> Iterator[Floats]:
        """Yield grids of ever more digits. The first three add nothing to the ladder."""
        for grid in islice(grids(np.array([self._low, self._high])), 3, None):
            inside = np.sort(grid[(grid > self._low) & (grid <= self._high)])
            if len(inside) > MOST_CANDIDATES:
                return
            yield inside[~self._noisy.among(inside)]

    def unrounded(self, points: Floats) -> Floats:
        """Put an edge between each two prices or, if those are many, each two blocks of them."""
        values = self._prices.values
        few = len(values) <= 2 * BLOCKS
        bounds = np.arange(len(values) + 1) if few else block_bounds(points, BLOCKS)
        return (values[bounds[1:-1] - 1] + values[bounds[1:-1]]) / 2

    def tidied(self, edges: Sequence[float], fives: bool) -> list[float]:
        """Move each edge to the roundest number in its gap."""
        values = self._prices.values
        bounds = values.searchsorted(edges)
        return [self._in_gap(values[at - 1], values[at], fives) for at in bounds]

    def _in_gap(self, above: float, up_to: float, fives: bool) -> float:
        edge = roundest(above, up_to, fives)
        if self._noisy.among(np.array([edge]))[0]:
            return roundest(above + (up_to - above) / 4, up_to - (up_to - above) / 4, fives)
        return edge

    def in_valleys(
        self, valleys: Sequence[tuple[float, float]], rounds: bool, ladder_only: bool
    ) -> list[float]:
        """Put an edge in each valley.

        With `ladder_only`, a narrow gap gets one only on a rung that stands apart from the others.
        """
        gaps = [self._widest_gap(valley) for valley in valleys]
        pairs = zip(valleys, gaps, strict=True)
        edges = [self._in_valley(valley, gap, rounds) for valley, gap in pairs]
        if not ladder_only:
            return sorted(set(edges))
        prices = self._prices
        bounds = bounds_of(prices.values, [gap[1] for gap in gaps])
        groups = (prices[start:stop] for start, stop in pairwise(bounds))
        widths = [
            np.ptp(quantiles(group.values, group.weights, 0.05, 0.95)) if len(group) else 0
            for group in groups
        ]
        is_wide = [
            high >= MIN_RATIO * low or high - low >= max(beside)
            for (low, high), beside in zip(gaps, pairwise(widths), strict=True)
        ]
        kept = {edge for edge, wide in zip(edges, is_wide, strict=True) if wide}
        for edge in edges:
            is_apart = all(max(edge / other, other / edge) >= MIN_RATIO - 1e-9 for other in kept)
            if is_apart and edge in rungs_in(edge / 2, edge)[0]:
                kept.add(edge)
        return sorted(kept)

    def _widest_gap(self, valley: tuple[float, float]) -> tuple[float, float]:
        start, stop = np.searchsorted(self._prices.values, valley)
        near = self._prices.values[max(start - 1, 0) : stop + 1]
        widest = int(np.diff(near.clip(*valley)).argmax())
        return float(near[widest]), float(near[widest + 1])

    def _in_valley(
        self, valley: tuple[float, float], gap: tuple[float, float], rounds: bool
    ) -> float:
        """The edge is a rung in or beside the valley's widest gap, or else a finer number."""
        values, (low, high) = self._prices.values, valley
        edge = self._in_gap(*gap, fives=rounds)
        if not rounds:
            return edge
        below = self._prices.weights[values < gap[1]].sum() / self._prices.weights.sum()
        slack = below - MISPLACED_SHARE, below + MISPLACED_SHARE
        beside = quantiles(values, self._prices.weights, *slack)
        for above, up_to in gap, (max(low, values[0]), high), beside:
            rungs, penalties = self.ladder(above, up_to)
            if len(rungs):
                from_middle = np.abs(np.log(rungs / gap[0]) - np.log(gap[1] / rungs))
                return float(rungs[np.lexsort((from_middle, penalties))[0]])
        for margin in (high - low) / 4, 0:
            if not is_publishable(edge):
                edge = roundest(low + margin, high - margin, fives=True)
        return edge


@dataclass(frozen=True)
class Auto(Exact):
    """`auto` follows real gaps where there are any, and otherwise cuts round, balanced tiers."""

    name = "auto"
    positive_only = chooses_scale = clips_extremes = balances = takes_products = True
    round: bool = True
    min_share: float | None = MIN_SHARE

    @classmethod
    def compared(cls, asked: int | None, recommended: int) -> dict[str, Self]:
        """Give `compare` one version, which chooses its own number of bands without -k."""
        return {cls.name: cls(asked)}

    def options(self) -> Json:
        """Return the options, with `round` even when it is off, since here it is on by default."""
        return super().options() | {"round": self.round}

    def for_products(self) -> "Auto":
        """Return the same method, which then speaks of products."""
        return _AutoOfProducts(self.k, round=self.round, min_share=self.min_share)

    def _verdict(self, verdict: str, gaps: Gaps) -> str:
        return say(_VERDICTS[verdict], groups=gaps.groups, rows=TRUSTED_ROWS)

    def points(self, prices: Prices, scale: Scale) -> Floats:
        """Scale the prices, counting an extreme one as the nearest ordinary one."""
        return to_scale(_clipped(prices), scale)

    def prepared_for(self, parts: Sequence[Prices], scale: Scale | None) -> Self:
        """Prepare nothing, since `auto` does not use the searches of the exact methods."""
        return self

    def refit(self, prices: Prices, scale: Scale | None) -> Sequence[float]:
        """Find the edges, without the notes or the search for what rounding them cost."""
        chooser = _TierChooser(self, prices, scale)
        return (chooser.by_group() or chooser.tiers()[0]).edges

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Give each real group a band if that makes useful tiers, or else cut balanced ones."""
        chooser = _TierChooser(self, prices, scale)
        cut = chooser.by_group() or chooser.balanced()
        skew, verdict = chooser.skew, chooser.verdict
        if scale:
            why = phrase("The scale is {scale}, as you asked.")
        elif cut.scale != chooser.natural:
            why = phrase("The scale is {scale}, as the groups show best on it.")
        elif skew > SKEWED:
            why = phrase("The scale is log, as there is a long tail of high prices (skew {skew}).")
        else:
            why = phrase(
                "The scale is linear, as there is no long tail of high prices (skew {skew})."
            )
        notes = (
            self._verdict(verdict, chooser.gaps),
            say(
                why, scale=say("log") if cut.scale == "log" else say("linear"), skew=f"{skew:z.1f}"
            ),
        )
        cut = replace(cut.noting(*notes), findings={"verdict": verdict})
        return self._with_extremes(cut, prices, chooser.clip(prices))

    def _with_extremes(self, cut: Cut, prices: Prices, clipped: Floats) -> Cut:
        if not (extreme := clipped != prices.values).any():
            return cut
        findings = cut.findings | {"extreme_rows": int(prices.counts[extreme].sum())}
        fit = self.fitness(prices, cut.edges, cut.scale)
        workings = cut.workings | {"gvf_with_extremes_clamped": fit}
        notices = (*cut.notices, _extremes_notice(prices, clipped))
        return replace(cut, findings=findings, workings=workings, notices=notices)


class _AutoOfProducts(Auto):
    """Each price is the usual one of a product."""

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Cut the prices, and say that the shares and the fit in the notes are of products."""
        cut = super().cut(prices, scale)
        note = say_counted(
            "The edges are placed on the usual price of {count} product, where their GVF is {gvf}. "
            "The next notes are about that product.",
            "The edges are placed on the usual prices of {count} products, where their GVF is "
            "{gvf}. The next notes are about those products.",
            prices.rows,
            gvf=f"{self.fitness(prices, cut.edges, cut.scale):.3f}",
        )
        return cut.noting(note, products=prices.rows)

    def _verdict(self, verdict: str, gaps: Gaps) -> str:
        if verdict == "too_few":  # a range is no sample, so more rows would not move its edges
            return say("So few products cannot show real gaps, so the edges are convenient cuts.")
        return super()._verdict(verdict, gaps)

    def _with_extremes(self, cut: Cut, prices: Prices, clipped: Floats) -> Cut:
        """Keep the notice alone, since the figures beside it would be taken for those of rows."""
        return replace(cut, notices=super()._with_extremes(cut, prices, clipped).notices)


class _TierChooser:
    """Choose the tiers for one set of prices, keeping an edge in each real gap."""

    def __init__(self, auto: Auto, written: Prices, scale: Scale | None) -> None:
        prices = snapped(written)
        candidates = Candidates(prices, written, auto.min_share or 0)
        self._auto, self._prices, self._candidates = auto, prices, candidates
        self._clipped = _clipped(prices)
        self.skew = skewness(self._clipped, prices.weights) if len(prices) > 1 else 0.0
        self.natural: Scale = "log" if self.skew > SKEWED else "linear"
        self._asked_scale, self._scale = scale, scale or self.natural
        gaps, self.verdict = Gaps(self.natural, ()), "too_few"
        if written.sample_size >= TRUSTED_ROWS:
            gaps = find_gaps(prices, self.natural, MIN_SHARE)
            self.verdict = "gaps" if gaps.valleys else "smooth"
        low, high = quantiles(prices.values, prices.weights, 0.05, 0.95)
        self._is_narrow, self.gaps = high < NARROW * low, gaps
        self._gap_edges: list[float] = []
        self._narrowest = NARROWEST if auto.k is None else 1.0
        if gaps.valleys and (auto.k is None or auto.k >= gaps.groups):
            ladder_only = auto.round and not self._is_narrow and auto.k != gaps.groups
            self._gap_edges = candidates.in_valleys(gaps.valleys, auto.round, ladder_only)
        self._groups = None
        if self._gap_edges:
            alone = self._search(np.empty(0))
            self._groups = alone.best(len(self._gap_edges) + 1)
        if self._groups is None:  # --min-share does not allow them
            self._gap_edges = []

    def clip(self, prices: Prices) -> Floats:
        """Move extreme prices to ordinary ones, which is done already if they have no noise."""
        return self._clipped if prices is self._prices else _clipped(prices)

    @cached_property
    def _costs(self) -> PrefixCosts:
        return PrefixCosts(to_scale(self._clipped, self._scale), self._prices.weights, "squared")

    @cached_property
    def _unrounded(self) -> TierSearch:
        return self._search(self._candidates.unrounded(to_scale(self._clipped, self._scale)))

    @cached_property
    def _ideal(self) -> tuple[Tiers, str]:
        return self._choose_k(self._unrounded)

    def _search(self, edges: Floats, penalties: Floats | None = None) -> TierSearch:
        """With penalties, the edges are the ladder's and must stand apart."""
        edge_penalties = np.zeros(len(edges)) if penalties is None else penalties
        by_edge = dict(zip(edges.tolist(), edge_penalties.tolist(), strict=True))
        by_edge = dict(sorted((by_edge | dict.fromkeys(self._gap_edges, 0.0)).items()))
        return TierSearch(
            self._prices,
            self._costs,
            candidates=np.array(list(by_edge)),
            min_share=self._auto.min_share or 0,
            penalties=np.array(list(by_edge.values())),
            min_ratio=MIN_RATIO if penalties is not None else self._narrowest,
            kept=self._gap_edges,
            balances=not self._gap_edges and self._auto.k != 2,
        )

    def by_group(self) -> Cut | None:
        """Give each group one band, if that suits the k asked for and makes useful tiers."""
        scales: list[Scale] = [self.gaps.scale, "log", "linear"]
        scales = [self._asked_scale] if self._asked_scale else scales
        is_asked_for = self._auto.k == len(self._gap_edges) + 1
        if self._groups is None or self._auto.k not in (None, len(self._gap_edges) + 1):
            return None
        if self._groups.crowding and not is_asked_for:
            return None
        values, weights = self._prices.values, self._prices.weights
        low, high = quantiles(values, weights, 0.9 * MIN_SHARE, 1 - 0.9 * MIN_SHARE)
        tailless = values.clip(low, high)
        bounds = bounds_of(values, self._gap_edges)
        for points, enough in (self._clipped, DECENT_GVF), (tailless, TIGHT_GVF):
            for scale in scales:
                if gvf(to_scale(points, scale), weights, bounds) >= enough:
                    if len(self._gap_edges) == len(self.gaps.valleys):
                        note = say("There is one band for each group.")
                    else:
                        note = say("There is one band for each group that a round edge sets apart.")
                    return Cut(self._gap_edges, scale, notes=(note,))
        return None

    def tiers(self) -> tuple[Tiers, str]:
        """Find the best balanced tiers, on round edges if those will do, with a reason."""
        if self._auto.round and (rounded := self._rounded()):
            return rounded
        ideal, why = self._ideal
        tidy = self._candidates.tidied(ideal.edges, fives=self._auto.round)
        pairs = zip(ideal.edges, tidy, strict=True)
        edges = [old if old in self._gap_edges else new for old, new in pairs]
        is_apart = all(high >= low * self._narrowest for low, high in pairwise(edges))
        return (ideal._replace(edges=edges) if is_apart or self._gap_edges else ideal), why

    def balanced(self) -> Cut:
        """Cut the balanced tiers, and say how they were chosen."""
        tiers, why = self.tiers()
        k, floor = len(tiers.edges) + 1, percent(self._auto.min_share or 0).replace(".0%", "%")
        notices = fewer_bands(self._auto.k or 0, k, self._prices, "floor", floor)
        cut = Cut(tiers.edges, self._scale, notices=notices)
        if self._auto.round:
            cost = (self._unrounded.best(k) or tiers).gvf - tiers.gvf
            cost = cost if cost > 1e-12 else 0.0
            cut = cut.noting(rounding_note(cost), rounding_cost=cost)
        return cut.noting(joined([say("Each band holds {floor} or more.", floor=floor), why]))

    def _rounded(self) -> tuple[Tiers, str] | None:
        """Edges go on the ladder, unless it is too coarse for narrow prices or the k asked for."""
        ladder, is_narrow = self._search(*self._candidates.ladder()), self._is_narrow
        tiers, reason = self._choose_k(ladder)
        is_filled = self._auto.k is None or len(tiers.edges) == len(self._ideal[0].edges)
        if is_filled and not is_narrow:
            rounder = ladder.best(len(tiers.edges) + 1, rounder=True) or tiers
            is_worth_it = rounder.gvf >= LOWEST_GVF and rounder.crowding <= tiers.crowding + 0.01
            return (rounder if is_worth_it else tiers), reason
        ideal, why = self._ideal
        for search in self._ever_finer(ladder):
            found = search.best(len(ideal.edges) + 1)
            is_near = found and found.gvf >= ideal.gvf - FINER_GAIN
            if found and (not is_narrow or (is_near and found.crowding <= ideal.crowding + 0.01)):
                return found, why
        return None

    def _ever_finer(self, ladder: TierSearch) -> Iterator[TierSearch]:
        yield ladder
        for grid in self._candidates.finer():
            yield self._search(grid)

    def _choose_k(self, search: TierSearch) -> tuple[Tiers, str]:
        """Take as many bands as were asked for and fit, or else the fewest that fit well."""
        groups, asked = len(self._gap_edges) + 1, self._auto.k
        if not asked:
            return fewest_that_fit(search.best, groups)
        options = [search.best(k) for k in range(groups, asked + 1)]
        most = [tiers for tiers in options if tiers][-1]
        if most is options[-1]:
            return most, say("You chose their number.")
        return most, say("No more bands fit.")


def fewest_that_fit(best_of: Callable[[int], Tiers | None], groups: int) -> tuple[Tiers, str]:
    """Choose the fewest bands that fit well among the least crowded tiers, with a reason."""
    possible = []
    for k in range(max(groups, FEWEST), max(MOST, groups + 1) + 1):
        if tiers := best_of(k):
            possible.append(tiers)
            if not tiers.crowding and tiers.gvf >= TARGET_GVF:
                break  # more bands could not be chosen over these
    possible = possible or [tiers for k in range(groups, FEWEST) if (tiers := best_of(k))][-1:]
    least = min(tiers.crowding for tiers in possible)
    balanced = [tiers for tiers in possible if tiers.crowding <= least + 1e-9]
    best = max(tiers.gvf for tiers in balanced)
    target = TARGET_GVF if best >= TARGET_GVF else best - BAND_GAIN
    tiers = next(tiers for tiers in balanced if tiers.gvf >= target)
    if best < TARGET_GVF:
        return tiers, say("More bands would fit no better.")
    return tiers, say("These are the fewest that can reach a GVF of {gvf}.", gvf=TARGET_GVF)


def _clipped(prices: Prices) -> Floats:
    """Move junk such as 1 or 26,307,500 to the nearest ordinary price."""
    values = prices.values
    low, high = fences(values, prices.weights)
    ordinary = values[values.searchsorted(low) : values.searchsorted(high, "right")]
    return values.clip(ordinary[0], ordinary[-1])


def _extremes_notice(prices: Prices, clipped: Floats) -> Notice:
    too_low, too_high = prices.values < clipped, prices.values > clipped
    lows, highs = prices.values[too_low].tolist(), prices.values[too_high][::-1].tolist()
    low_rows, high_rows = int(prices.counts[too_low].sum()), int(prices.counts[too_high].sum())
    sides = []
    if lows:
        span = money(lows[-1])
        span = say("{price} or less", price=span) if len(lows) > 1 else span
        sides.append(
            say_counted(
                "{count} unusually low price ({span})",
                "{count} unusually low prices ({span})",
                low_rows,
                span=span,
            )
        )
    if highs:
        span = money(highs[-1])
        span = say("{price} or more", price=span) if len(highs) > 1 else span
        sides.append(
            say_counted(
                "{count} unusually high price ({span})",
                "{count} unusually high prices ({span})",
                high_rows,
                span=span,
            )
        )
    if lows and highs:
        message = say(
            "{low} and {high} are counted in the bands, but were ignored in placing the edges.",
            low=sides[0],
            high=sides[1],
        )
    else:
        message = say_counted(
            "{prices} is counted in the bands, but was ignored in placing the edges.",
            "{prices} are counted in the bands, but were ignored in placing the edges.",
            low_rows + high_rows,
            prices=sides[0],
        )
    return EXTREMES.says(message, prices=(*lows[:3], *highs[:3]))
