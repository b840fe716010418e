"""`--previous` keeps saved edges, and their baseline, until prices have really changed."""

from dataclasses import replace

from pricebands.analyses.fit.change import (
    MAX_UNPRICED_RISE,
    drops_far_more,
    gain_of,
    measure_drift,
    refit,
    rows_moved,
)
from pricebands.analyses.fit.drift import Drift
from pricebands.analyses.fit.result import Bands, Baseline
from pricebands.analyses.fit.samples import Decision, Limits, Sample
from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.model import Json, Prices, Scale
from pricebands.core.notices import NoticeKind
from pricebands.core.wording import in_units, phrase, say
from pricebands.engine.edges import is_publishable
from pricebands.methods.base import Cut, Method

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
    prices = sample.prices
    fresh = method.cut(prices, scale)
    if saved is None:
        return Decision(
            _with_notice(fresh, FIRST_RUN, say("No earlier bands to keep, so these are new."))
        )
    if changed := _changed_option(method, scale, fresh, saved):
        reason = say(
            "Replaced the earlier edges: they were not made for this {option}.", option=changed
        )
        return Decision(_replacing(saved, fresh, prices, None, reason))
    earlier = saved.baseline
    enough_rows = max(OUTGROWN * earlier.rows, TRUSTED_ROWS)
    is_outgrown = earlier.rows < THIN_ROWS and sample.rows >= enough_rows
    refitted = fresh if fresh.scale == saved.scale else method.cut(prices, saved.scale)
    if not (is_outgrown and earlier.rows < TRUSTED_ROWS):  # such a fit's k is nothing to go by
        refitted = refit(method, prices, saved, refitted)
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
        better = fresh if gain_of(method, prices, saved, fresh) > limits.tolerance else refitted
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
    cut = _with_notice(cut, KEPT, f"{reason} {moved}")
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
    return Cut(saved.edges, saved.scale, workings={"previous": record})


def _replacing(saved: Bands, cut: Cut, prices: Prices, gain: float | None, reason: str) -> Cut:
    moved = rows_moved(prices, saved.edges, cut.edges)
    cut = cut.noting(previous={"kept": False, "gain": gain, "rows_moved": moved})
    changed = say("{rows} changed band.", rows=in_units(moved, "row"))
    return _with_notice(cut, REPLACED, f"{reason} {changed}")


def _changed_option(method: Method, scale: Scale | None, fresh: Cut, saved: Bands) -> str | None:
    """Name an option in force that the saved edges were not made to meet, if any."""
    options = method.options()
    satisfied: Json = saved.options
    if scale not in (None, saved.scale):
        return "--scale"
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
