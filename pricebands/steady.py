"""`--previous`: keep saved edges until a refit is clearly better."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pricebands.bands import Bands
from pricebands.engine.edges import band_of
from pricebands.methods.base import Cut, Method, check_share
from pricebands.model import Json, Notice, Prices, Scale
from pricebands.wording import counted

DEFAULT_TOLERANCE = 0.01


def refit(method: Method, prices: Prices, saved: Bands) -> tuple[Cut, float]:
    """The best bands of the saved number and scale, and the GVF that they gain.

    More bands always score higher, so k is held, unless the saved fit had too little to go on.
    """
    starved = saved.k == 1 or saved.details.get("verdict") == "too_few"
    grown = starved and prices.sample_size > sum(band.weight for band in saved.bands)
    cut = (method if grown or saved.k == 1 else method.with_k(saved.k)).cut(prices, saved.scale)
    then, now = (method.fitness(prices, edges, saved.scale) for edges in (saved.edges, cut.edges))
    return cut, now - then


def rows_moved(prices: Prices, old: Sequence[float], new: Sequence[float]) -> int:
    """A weighted row counts as many times as it does in the fit."""
    moved = band_of(prices.values, old) != band_of(prices.values, new)
    return round(prices.sample_size * float(prices.weights[moved].sum() / prices.weights.sum()))


@dataclass(frozen=True)
class Steady:
    saved: Bands | None  # None on the first run
    tolerance: float = DEFAULT_TOLERANCE

    def __post_init__(self) -> None:
        check_share(self.tolerance, "--tolerance")

    def options(self) -> Json:
        return {"tolerance": self.tolerance}

    def inherited_scale(self, method: Method) -> Scale | None:
        return self.saved.scale if self.saved and not method.opinionated else None

    def saved_for(self, by: str | None, group: str | None) -> Bands | None:
        if self.saved is None or group is None:
            return self.saved
        same_groups = (self.saved.origin.by or "").casefold() == (by or "").casefold()
        return self.saved.groups.get(group) if same_groups else None

    def cut(self, method: Method, prices: Prices, scale: Scale | None, saved: Bands | None) -> Cut:
        fresh = method.cut(prices, scale)
        if saved is None:
            return _with(fresh, "first_run", "No earlier bands to keep, so these are new.")
        if changed := _changed_option(method, scale, fresh, saved):
            gain, reason, rival = None, f"{changed} differs from theirs", fresh
        else:
            rival, gain = refit(method, prices, saved)
            kept = gain <= self.tolerance
            reason = f"a refit gains {max(gain, 0):.4f} of GVF, "
            reason += f"{'within' if kept else 'more than'} the tolerance of {self.tolerance:g}"
        kept = gain is not None and gain <= self.tolerance
        moved = rows_moved(prices, saved.edges, (rival if kept else fresh).edges)
        record = {"kept": kept, "gain": gain, "rows_moved": moved}
        if not kept:
            message = f"Replaced the earlier edges: {reason}. {counted(moved, 'row')} changed band."
            return _with(fresh.noting(previous=record), "previous_replaced", message)
        about_prices = tuple(notice for notice in fresh.notices if notice.prices)
        cut = Cut(saved.edges, saved.scale, fresh.findings, {"previous": record}, (), about_prices)
        message = f"Kept the earlier edges: {reason}. {counted(moved, 'row')} would change band."
        return _with(cut, "previous_kept", message)


def _changed_option(method: Method, scale: Scale | None, fresh: Cut, saved: Bands) -> str | None:
    """An option that the user gave, and that the saved edges were not made to meet."""
    options = method.options()
    if scale not in (None, saved.scale):
        return "--scale"
    if "k" in options and saved.k not in (options["k"], len(fresh.edges) + 1):
        return "-k"
    if saved.method == method.name:
        for name in "round", "min_share", "gvf":
            if options.get(name, 0) > saved.options.get(name, 1 if name == "gvf" else 0):
                return f"--{name.replace('_', '-')}"
    return None


def _with(cut: Cut, code: str, message: str) -> Cut:
    return replace(cut, notices=(*cut.notices, Notice(code, message)))
