"""How far prices have changed, which `check` reports and by which `--previous` keeps its edges.

Any file of orders is a sample, so a change counts only if it is both large and beyond chance.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pricebands.analyses.fit.drift import MAX_STABILITY_INDEX, Drift, is_far_from_one
from pricebands.analyses.fit.result import Bands, Baseline
from pricebands.analyses.fit.samples import Decision, Limits, Sample
from pricebands.core.errors import TRUSTED_ROWS, DataError
from pricebands.core.model import Floats, Json, Prices, RowCounts, Scale, Skipped, TiersOf, to_scale
from pricebands.core.notices import NoticeKind
from pricebands.core.wording import in_units, joined, phrase, say
from pricebands.engine import chance
from pricebands.engine.edges import band_of, bounds_of, is_publishable
from pricebands.engine.scores import (
    band_costs,
    band_weights,
    effective_size,
    quantiles,
    stability_index,
)
from pricebands.methods.base import Cut, Method

# For a move of the rows to count, the weighted prices must have moved this part as far.
WEIGHTED_PART = 0.25
# The share of rows with no readable price may rise by this much.
MAX_UNPRICED_RISE = 0.1
# The share of rows that --where drops may rise by this much, and the share that it keeps may be
# divided by this much.
MAX_DROPPED_RISE, MAX_KEPT_FALL = 0.25, 2
# With no other sign of change, a refit's gain counts only if the errors have grown so many times.
ERROR_GROWTH = 2


class _Move(NamedTuple):
    """A move says how far prices lie from the baseline's marks, in three ways."""

    level: float | None  # the mean ratio of the percentiles, if any are positive
    travel: float  # their mean log ratio, whichever way each went
    distance: float  # Kolmogorov and Smirnov's


def _price_level(
    prices: Prices, baseline: Baseline, sizes: tuple[float, float], tests: int, max_shift: float
) -> tuple[float | None, bool]:
    """Return the price level, and whether the prices differ by more than chance.

    A few large quantities make the weighted prices too unsteady to tell, but the rows still can.
    """
    marks, levels, spans = baseline.marks()
    weighted = _measure_move(prices.values, prices.weights, marks, levels, spans)
    moved = chance.distance_is_real(weighted.distance, *sizes, tests)
    if baseline.row_percentiles is None or (moved and is_far_from_one(weighted.level, max_shift)):
        return weighted.level, moved
    row_marks = np.array(baseline.row_percentiles, dtype=float)
    by_rows = _measure_move(prices.values, prices.counts, row_marks, levels, spans)
    # If the weights are counts, the rows are a price list, whose percentiles move with its length
    # while the weighted ones stand still. So those must have moved as well.
    distance = min(weighted.distance, by_rows.distance)
    if (
        is_far_from_one(by_rows.level, max_shift)
        and weighted.travel > by_rows.travel * WEIGHTED_PART
        and chance.distance_is_real(distance, baseline.rows, prices.rows, tests)
    ):
        return by_rows.level, True
    return weighted.level, moved


def _measure_move(
    values: Floats, weights: Floats, then: Floats, levels: Floats, spans: Floats
) -> _Move:
    now = np.array(quantiles(values, weights, *levels))
    distance = chance.distance(values, weights, then, levels)
    positive = (then > 0) & (now > 0)
    if not positive.any():
        return _Move(None, 0, distance)
    ratios = np.log(now[positive]) - np.log(then[positive])
    level = math.exp(np.clip(np.average(ratios, weights=spans[positive]), -99, 99))
    return _Move(level, float(np.abs(ratios).mean()), distance)


def refit(method: Method, prices: Prices, saved: Bands, own_cut: Cut) -> Cut:
    """Refit with the saved number of bands and scale, since more bands always score higher.

    `own_cut` is the cut that the method itself makes on that scale.
    """
    if saved.k in (1, len(own_cut.edges) + 1):
        return own_cut
    return method.with_k(saved.k).cut(prices, saved.scale)


def try_refit(method: Method, prices: Prices, saved: Bands) -> Cut | None:
    """Refit the prices, or return None if the method cannot be applied to them."""
    try:
        return refit(method, prices, saved, method.cut(prices, saved.scale))
    except DataError:  # the method cannot be applied to these prices, so the rest must tell
        return None


def gain_of(method: Method, prices: Prices, saved: Bands, cut: Cut) -> float:
    """Measure how much better the new edges fit these prices than the saved ones do."""
    then, now = (method.fitness(prices, edges, cut.scale) for edges in (saved.edges, cut.edges))
    return now - then


def rows_moved(prices: Prices, old: Sequence[float], new: Sequence[float]) -> int:
    """Count the rows that change band. A weighted row counts as it does in the fit."""
    moved = band_of(prices.values, old) != band_of(prices.values, new)
    return round(prices.sample_size * float(prices.weights[moved].sum() / prices.weights.sum()))


def measure_drift(
    sample: Sample, saved: Bands, method: Method, refitted: Cut | None, limits: Limits
) -> Drift:
    """Measure whether a sample's shares or prices moved, or a refit is clearly better."""
    prices, baseline = sample.prices, saved.baseline
    size = effective_size(prices)
    baseline_size = baseline.size_beside(prices)
    weights = band_weights(prices.weights, bounds_of(prices.values, saved.edges))
    shares = weights / weights.sum()
    then = _with_band_0(baseline.shares, baseline.not_positive_share)
    now = _with_band_0(shares, sample.not_positive_share)
    baseline_total = baseline_size / max(1 - baseline.not_positive_share, 1e-9)
    total = size * sample.rows / prices.rows
    shares_moved = chance.shares_differ(then, now, baseline_total, total, sample.tests)
    level, prices_moved = _price_level(
        prices, baseline, (baseline_size, size), sample.tests, limits.max_shift
    )
    gvf = method.fitness(prices, saved.edges, saved.scale)
    drift = Drift(
        saved=saved,
        input=RowCounts(prices.rows),
        shares=shares.tolist(),
        psi=stability_index(then, now),
        gvf=gvf,
        gain=max(gain_of(method, prices, saved, refitted), 0.0) if refitted else 0.0,
        rows_moved=rows_moved(prices, saved.edges, refitted.edges) if refitted else 0,
        price_level=level,
        tolerance=limits.tolerance,
        max_shift=limits.max_shift,
        not_positive=(baseline.not_positive_share, sample.not_positive_share),
        unpriced=(_share(baseline.unpriced), _share(sample.unpriced)),
        judged=sample.rows >= TRUSTED_ROWS and baseline.rows > 0,
        lost_prices=_lost_prices(baseline.unpriced, sample.unpriced),
        dropped=(_share(_dropped_then(saved)), _share(sample.dropped)),
        lost_rows=drops_far_more(_dropped_then(saved), sample.dropped),
    )
    if not drift.judged:
        return drift
    outdated = False
    if refitted and drift.gain > limits.tolerance and size >= TRUSTED_ROWS:
        old, new = (bounds_of(prices.values, edges) for edges in (saved.edges, refitted.edges))
        error = chance.gain_error(method.points(prices, saved.scale), prices, old, new)
        # The saved edges came from a sample too.
        needed = chance.standard_errors(sample.tests) * error * math.sqrt(1 + size / baseline_size)
        # Edges that fit as well as ever were not outdated by these prices. Nor were they by a
        # sample that merely lacks the rare dear ones, which lowers the GVF and the errors alike.
        sse = band_costs(to_scale(prices.values, saved.scale), prices.weights, old, "squared").sum()
        fits_worse = gvf < (baseline.gvf or 1) - limits.tolerance / 2
        fits_worse &= bool(sse / prices.weights.sum() > ERROR_GROWTH * baseline.error)
        is_new = fits_worse or shares_moved or prices_moved or saved.method != method.name
        outdated = drift.gain > needed and is_new
    return replace(
        drift,
        shifted=shares_moved and drift.psi > MAX_STABILITY_INDEX,
        repriced=prices_moved and is_far_from_one(level, limits.max_shift),
        outdated=outdated,
    )


def drift_of_no_rows(rows: int, saved: Bands, limits: Limits) -> Drift:
    """The saved conditions drop all of so many rows, which leaves no price to measure."""
    return Drift(
        saved=saved,
        input=RowCounts(0, Skipped(filtered=rows)),
        shares=[0.0] * saved.k,
        psi=0.0,
        gvf=None,
        gain=0.0,
        rows_moved=0,
        price_level=None,
        tolerance=limits.tolerance,
        max_shift=limits.max_shift,
        not_positive=(saved.baseline.not_positive_share, 0),
        unpriced=(_share(saved.baseline.unpriced), 0),
        judged=False,
        dropped=(_share(_dropped_then(saved)), 1.0),
        lost_rows=True,
    )


def _dropped_then(saved: Bands) -> Sequence[int]:
    """The fit's conditions dropped so many rows, out of so many.

    An older band file counts those dropped for their date too, which can only delay an alert.
    """
    if not saved.reading.where:
        return 0, 0
    counts = saved.input
    return saved.baseline.dropped or (counts.skipped.filtered, counts.rows - counts.skipped.totals)


def drops_far_more(then: Sequence[int], now: Sequence[int]) -> bool:
    """Conditions drop more rows than chance explains: far more, or so many that too few remain."""
    rise = _share(now) - _share(then)
    if not then[1] or rise <= 0:
        return False
    is_far = rise > MAX_DROPPED_RISE or MAX_KEPT_FALL * (1 - _share(now)) < 1 - _share(then)
    leaves_too_few = now[1] - now[0] < TRUSTED_ROWS <= now[1]
    return (is_far or leaves_too_few) and _is_beyond_chance(then, now)


def _with_band_0(shares: Sequence[float] | Floats, aside: float) -> Floats:
    return np.append(np.array(shares) * (1 - aside), aside)


def _share(part_and_whole: Sequence[int]) -> float:
    return part_and_whole[0] / max(part_and_whole[1], 1)


def _lost_prices(then: Sequence[int], now: Sequence[int]) -> bool:
    if _share(now) - _share(then) <= MAX_UNPRICED_RISE or now[1] < TRUSTED_ROWS:
        return False
    return _is_beyond_chance(then, now)


def _is_beyond_chance(then: Sequence[int], now: Sequence[int]) -> bool:
    shares = np.array([_share(then)]), np.array([_share(now)])
    return chance.shares_differ(*shares, then[1], now[1], tests=1)


# A baseline of fewer rows than this gives way to a sample that is so many times its size.
THIN_ROWS, OUTGROWN = 1_000, 5
FIRST_RUN = NoticeKind("first_run", in_groups=phrase("No earlier edges"))
KEPT = NoticeKind("previous_kept", in_groups=phrase("The earlier edges were kept"))
REPLACED = NoticeKind(
    "previous_replaced", when_quiet=True, in_groups=phrase("The earlier edges were replaced")
)
ABSENT = NoticeKind("absent", in_groups=phrase("No rows this time, so the earlier edges were kept"))


def keep_or_replace(
    method: Method, sample: Sample, scale: Scale | None, saved: Bands | None, limits: Limits
) -> Decision:
    """Keep the saved edges unless options changed, or prices did and a refit is clearly better."""
    prices, fitted, method = sample.prices, sample.fitted, sample.suited(method)
    fresh = method.cut(fitted, scale)
    if saved is None:
        return Decision(
            _with_notice(fresh, FIRST_RUN, say("No earlier bands to keep, so these are new."))
        )
    if changed := _changed_option(method, scale, fresh, saved, sample.tiers_of):
        reason = say(
            "Replaced the earlier edges: they were not made for this {option}.", option=changed
        )
        return Decision(_replacing(saved, fresh, prices, None, reason))
    earlier = saved.baseline
    enough_rows = max(OUTGROWN * earlier.rows, TRUSTED_ROWS)
    is_outgrown = earlier.rows < THIN_ROWS and sample.rows >= enough_rows
    refitted = fresh if fresh.scale == saved.scale else method.cut(fitted, saved.scale)
    if not (is_outgrown and earlier.rows < TRUSTED_ROWS):  # such a fit's k is nothing to go by
        refitted = refit(method, fitted, saved, refitted)
    if sample.products or "products" in saved.details:
        # The rows alone tell whether prices changed, since a day sells only a part of the range.
        drift = replace(
            measure_drift(sample, saved, method, None, limits),
            gain=max(gain_of(method, fitted, saved, refitted), 0.0),
            rows_moved=rows_moved(prices, saved.edges, refitted.edges),
        )
    else:
        drift = measure_drift(sample, saved, method, refitted, limits)
    is_renewed = drift.prices_changed or is_outgrown
    values = {"gain": f"{drift.gain:.4f}", "limit": f"{limits.tolerance:g}", "least": TRUSTED_ROWS}
    if drift.gain <= limits.tolerance:
        reason = say(
            "Kept the earlier edges: a refit gains {gain} of GVF, within the tolerance of {limit}.",
            **values,
        )
    elif not is_renewed and drift.judged:
        reason = say(
            "Kept the earlier edges: a refit gains {gain} of GVF, which chance explains.", **values
        )
    elif not is_renewed:
        reason = say(
            "Kept the earlier edges: a refit gains {gain} of GVF, but on under {least} rows.",
            **values,
        )
    else:
        # A fresh run may take fewer bands, and so fit no better than the edges it replaces.
        better = fresh if gain_of(method, fitted, saved, fresh) > limits.tolerance else refitted
        reason = say(
            "Replaced the earlier edges: a refit gains {gain} of GVF, "
            "more than the tolerance of {limit}.",
            **values,
        )
        return Decision(_replacing(saved, better, prices, drift.gain, reason))
    cut = _kept(saved, drift.gain, drift.rows_moved)
    if "gvf_with_extremes_clamped" in fresh.details:
        cut = cut.noting(gvf_with_extremes_clamped=drift.gvf)
    about_prices = tuple(notice for notice in fresh.notices if notice.prices)
    cut = replace(cut, findings=fresh.findings, notices=about_prices)
    moved = say("{rows} would change band.", rows=in_units(drift.rows_moved, "row"))
    cut = _with_notice(cut, KEPT, joined([reason, moved]))
    if is_renewed:  # so that a lasting change alerts once
        return Decision(cut)
    return Decision(cut, lambda current: _with_lasting_changes(saved, current, drift))


def _with_lasting_changes(saved: Bands, current: Baseline, drift: Drift) -> Baseline:
    """Lost rows and prices are recorded so that they alert once, and so is their return."""
    baseline = saved.baseline
    if drift.lost_prices or drift.unpriced[0] - drift.unpriced[1] > MAX_UNPRICED_RISE:
        baseline = replace(baseline, unpriced=current.unpriced)
    then, now = baseline.dropped, current.dropped
    if not then or not now or drops_far_more(then, now) or drops_far_more(now, then):
        baseline = replace(baseline, dropped=now)
    return baseline


def keep_for_absent_group(saved: Bands) -> Decision:
    """Keep the bands of a group with no rows, which will want them when it is back."""
    cut = _with_notice(
        _kept(saved, None, 0), ABSENT, say("No rows, so the earlier edges were kept.")
    )
    return Decision(cut, lambda _: saved.baseline)


def _fitted_on(saved: Bands) -> float:
    """Count the rows behind the saved edges, which may be older than the saved counts."""
    match saved.details:
        case {"previous": {"fitted_on": int() | float() as rows}}:
            return rows
    weight = sum(band.weight for band in saved.bands)
    return saved.input.used if weight % 1 else weight


def _kept(saved: Bands, gain: float | None, moved: int) -> Cut:
    record = {"kept": True, "gain": gain, "rows_moved": moved, "fitted_on": _fitted_on(saved)}
    placed_on = {key: value for key, value in saved.details.items() if key == "products"}
    return Cut(saved.edges, saved.scale, workings={"previous": record} | placed_on)


def _replacing(saved: Bands, cut: Cut, prices: Prices, gain: float | None, reason: str) -> Cut:
    moved = rows_moved(prices, saved.edges, cut.edges)
    cut = cut.noting(previous={"kept": False, "gain": gain, "rows_moved": moved})
    changed = say("{rows} changed band.", rows=in_units(moved, "row"))
    return _with_notice(cut, REPLACED, joined([reason, changed]))


def _changed_option(
    method: Method, scale: Scale | None, fresh: Cut, saved: Bands, tiers_of: TiersOf | None
) -> str | None:
    """Name an option in force that the saved edges were not made to meet, if any."""
    options = method.options()
    satisfied: Json = saved.options
    if scale not in (None, saved.scale):
        return "--scale"
    if tiers_of and ("products" in fresh.details) != ("products" in saved.details):
        return "--tiers-of"
    # Where the data cannot fill k bands, each run may fill another number.
    is_new_k = "k" in options and options["k"] not in (saved.k, satisfied.get("k"))
    if is_new_k and saved.k != len(fresh.edges) + 1:
        return "-k"
    if saved.method != method.name:  # judged by what they are, not by how they were made
        smallest = min(saved.baseline.shares)
        satisfied = {"round": all(map(is_publishable, saved.edges)), "min_share": smallest}
    for name in "round", "min_share", "gvf":
        if options.get(name, 0) > satisfied.get(name, 1 if name == "gvf" else 0):
            return f"--{name.replace('_', '-')}"
    return None


def _with_notice(cut: Cut, kind: NoticeKind, message: str) -> Cut:
    return replace(cut, notices=(*cut.notices, kind.says(message)))
