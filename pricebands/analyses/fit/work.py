"""A dataset and a method become `Bands` here, for the command line and the Python API alike."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import Context
from dataclasses import replace
from itertools import islice

from pricebands.analyses.fit.change import keep_for_absent_group, keep_or_replace
from pricebands.analyses.fit.options import FitOptions, is_same_measure
from pricebands.analyses.fit.result import Bands, BandSummary, Baseline, band_0_of, describe
from pricebands.analyses.fit.samples import Decision, Sample, positive_part, samples_of
from pricebands.core.errors import MAX_GROUPS, DataError, flag
from pricebands.core.model import Dataset, Firmness, Prices, RowCounts, Scale, to_scale
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import (
    group_name,
    in_units,
    listed,
    money,
    percent,
    phrase,
    plural,
    quoted,
    say,
    say_counted,
    shown_place,
    subject_of,
    with_commas,
)
from pricebands.engine.edges import bounds_of
from pricebands.engine.firmness import NEAR, POOLED_ABOVE, Ruler, pooled, resamples
from pricebands.engine.scores import band_weights
from pricebands.methods.base import Cut, Method
from pricebands.reading import ReadOptions

CROWDED_SHARE = 0.9
CROWDED = NoticeKind("crowded", in_groups=phrase("One band holds 90% or more"))
RESAMPLES = 100
# So many small resamples are prepared together, which lets the exact methods share their work.
AT_ONCE = 50
# Pooled prices stand in for the real ones only if pooling moves no edge past this share of rows.
POOLING_ERROR = NEAR / 5
GROUPS_AT_ONCE = 64
BORROWED = NoticeKind(
    "borrowed",
    in_groups=phrase("The method could not be applied, so the edges of all rows were used"),
)
OTHER_COLUMN = NoticeKind("previous_column", when_quiet=True)


def _crowding_notices(prices: Prices, cut: Cut, method: Method) -> tuple[Notice, ...]:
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
        sentence, causes = phrase("Band {band} holds {share} of the rows: they all cost {low}."), []
    elif not causes:
        sentence = phrase(
            "Band {band} holds {share} of the rows: every price is from {low} to {high}."
        )
    elif len(causes) == len(below) + len(above):
        sentence = phrase(
            "Band {band} holds {share} of the rows: the cuts only split off {rows}, at {prices}."
        )
    else:
        sentence = phrase(
            "Band {band} holds {share} of the rows: the cuts only split off {rows}, "
            "at prices such as {prices}."
        )
    message = say(
        sentence,
        band=band + 1,
        share=percent(share),
        low=money(inside.values[0]),
        high=money(inside.values[-1]),
        rows=in_units(below.rows + above.rows, "row"),
        prices=listed(map(money, causes), 6),
    )
    if not method.balances:
        message += " " + say("`pricebands auto` makes balanced tiers.")
    return (CROWDED.says(message, prices=tuple(causes)),)


def _with_fit_of_rows(cut: Cut, prices: Prices, method: Method) -> Cut:
    """Edges placed on products are scored on the rows as `check` does, with extremes held back."""
    if (method.points(prices, cut.scale) == to_scale(prices.values, cut.scale)).all():
        return cut
    return cut.noting(gvf_with_extremes_clamped=method.fitness(prices, cut.edges, cut.scale))


def _with_places(notice: Notice, places: Mapping[float, str]) -> Notice:
    """A notice about particular prices also says where in the file they are."""
    found = [
        say("{price} on {place}", price=money(price), place=shown_place(places[price]))
        for price in notice.prices
        if price in places
    ]
    return (
        replace(notice, detail=say("See {places}.", places=with_commas(found))) if found else notice
    )


def _summarise_groups(groups: Mapping[str, Bands]) -> list[Notice]:
    """Merge the groups' notices into one of each kind, which lists the groups that have it."""
    firsts: dict[NoticeKind, Notice] = {}
    names = defaultdict(list)
    for name, bands in groups.items():
        for notice in bands.notices:
            firsts.setdefault(notice.kind, notice)
            names[notice.kind].append(group_name(name))
    notices = []
    for kind, first in firsts.items():
        summary = say(kind.in_groups) if kind.in_groups else first.message.rstrip(".")
        message = say_counted(
            "{summary} in {count} group: {groups}.",
            "{summary} in {count} groups: {groups}.",
            len(names[kind]),
            summary=summary,
            groups=listed(names[kind]),
        )
        notices.append(NoticeKind(f"group_{kind.code}", kind.when_quiet).says(message))
    return notices


def firmness_of(
    edges: Sequence[float],
    prices: Prices,
    method: Method,
    scale: Scale | None,
    on_refit: Callable[[], None],
) -> Firmness:
    """Measure the edges in force against fresh fits, whether or not a fresh fit made them."""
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
        return method.refit(prices, scale)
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


def fit(
    dataset: Dataset,
    method: Method,
    options: FitOptions,
    groups_need_names: bool = True,
    progress: Callable[[float], None] | None = None,
    read_with: ReadOptions | None = None,
) -> Bands:
    """Find bands for all rows, and then for each group.

    A group with too few bands for the names is an error if it needs them, and else goes without.
    `progress` is told what share of the resamples for --firmness has been refitted.
    `read_with` are the options that gave the dataset, which the command on a page repeats.
    """
    bands = _Fit(dataset, options.applied_to(method), options, groups_need_names, progress).bands()
    return replace(bands, source=read_with.source(dataset.reading)) if read_with else bands


class _Fit:
    """One fit holds what the overall bands and each group's bands have in common."""

    def __init__(
        self,
        dataset: Dataset,
        method: Method,
        options: FitOptions,
        groups_need_names: bool,
        progress: Callable[[float], None] | None,
    ) -> None:
        self._progress, self._refits = progress, 0
        self._groups_need_names = groups_need_names
        self._method, self._options, self._saved = method, options, options.saved
        self._scale = options.scale
        if self._saved and not method.chooses_scale:
            self._scale = self._scale or self._saved.scale
        self._positive_only = method.positive_only or self._scale == "log"
        self._whole = dataset
        self._dataset = positive_part(dataset) if self._positive_only else dataset
        self._file_options = method.options() | options.for_file()

    def bands(self) -> Bands:
        """Fit all rows first, because a group that cannot be fitted borrows those edges."""
        dataset = self._dataset
        everything, samples = samples_of(
            self._whole, self._positive_only, self._method.takes_products
        )
        decision = self._decide(self._method, everything, self._saved)
        self._require_one_name_each(decision.cut, "these prices")
        overall = self._bands_of(dataset, decision, everything, self._whole.prices)
        earlier = self._saved.groups if self._saved else {}
        absent = [name for name in earlier if name not in dataset.groups]
        names = sorted([*dataset.groups, *absent[: MAX_GROUPS - len(dataset.groups)]])
        groups = {}
        for first in range(0, len(names), GROUPS_AT_ONCE):
            batch = names[first : first + GROUPS_AT_ONCE]
            parts = [samples[name].fitted for name in batch if name in samples]
            method = self._method.prepared_for(parts, self._scale)
            for name in batch:
                sample, saved = samples.get(name), earlier.get(name)
                groups[name] = self._group(method, name, sample, saved, overall)
        notices = (*overall.notices, *self._other_column(), *_summarise_groups(groups))
        return replace(overall, groups=groups, notices=notices)

    def _decide(self, method: Method, sample: Sample, saved: Bands | None) -> Decision:
        if self._options.previous is None:
            return Decision(sample.cut(method, self._scale))
        return keep_or_replace(method, sample, self._scale, saved, self._options.limits)

    def _group(
        self, method: Method, name: str, sample: Sample | None, saved: Bands | None, overall: Bands
    ) -> Bands:
        dataset = self._dataset
        prices = dataset.groups.get(name, dataset.prices[:0])
        try:
            if sample and len(prices):
                # An error here becomes a notice, so an empty context keeps its flags plain.
                decision = Context().run(self._decide, method, sample, saved)
            else:
                decision = keep_for_absent_group(saved or overall)
        except DataError as error:
            notice = BORROWED.says(str(error))
            decision = Decision(Cut(overall.edges, overall.scale, notices=(notice,)))
        if self._groups_need_names:
            self._require_one_name_each(decision.cut, f"the prices of {quoted(name or '(blank)')}")
        earlier = saved.details.get("spellings", ()) if saved else ()
        if spellings := sorted({*earlier, *dataset.spellings.get(name, ())}):
            decision = decision._replace(cut=decision.cut.noting(spellings=spellings))
        part = Dataset(prices, RowCounts(prices.rows), replace(dataset.reading, by=None))
        return self._bands_of(part, decision, sample, self._whole.groups.get(name, prices))

    def _require_one_name_each(self, cut: Cut, what: str) -> None:
        names, k = self._options.band_names, len(cut.edges) + 1
        if names and len(names) != k:
            raise DataError(
                f"{what} make {plural(k, 'band', 'bands')}, so the "
                f"{plural(len(names), 'name', 'names')} would slip. Give {k} {flag('--names')}."
            )

    def _bands_of(
        self, part: Dataset, decision: Decision, sample: Sample | None, whole: Prices
    ) -> Bands:
        method, cut, prices = self._method, decision.cut, part.prices
        if sample and sample.not_positive_share:
            cut = cut.noting(not_positive_share=sample.not_positive_share)
        products = sample.products if sample and "products" in cut.details else None
        if self._options.firmness and len(prices):
            firmness = firmness_of(
                cut.edges, products or prices, method, self._scale, self._count_refit
            )
            cut = cut.noting(firmness=firmness)
        if "products" in cut.details and len(prices):
            cut = _with_fit_of_rows(cut, prices, method)
        details = cut.details

        def summary() -> BandSummary:
            names, currency = self._options.band_names, part.reading.currency
            names = names if names and len(names) == len(cut.edges) + 1 else None
            bands, scores = describe(prices, cut.edges, cut.scale, method.loss, currency, names)
            current = Baseline(rows=0, size=0, shares=(), gvf=None, error=0)
            if sample and len(prices):
                gvf = details.get("gvf_with_extremes_clamped", scores.gvf)
                current = Baseline.of(prices, [band.share for band in bands], gvf, scores.sse)
                current = replace(
                    current,
                    not_positive_share=sample.not_positive_share,
                    unpriced=list(sample.unpriced),
                    dropped=list(sample.dropped) if sample.dropped[1] else None,
                )
            band_0 = band_0_of(whole) if self._positive_only else None
            return BandSummary(bands, scores, band_0, decision.baseline(current))

        notices = (
            *cut.notices,
            *(() if "products" in details else _crowding_notices(prices, cut, method)),
        )
        return Bands(
            method=method.name,
            options=self._file_options,
            scale=cut.scale,
            edges=list(cut.edges),
            positive_only=self._positive_only,
            input=part.input,
            reading=part.reading,
            describe=summary,
            details=details,
            notices=(*part.notices, *(_with_places(notice, part.places) for notice in notices)),
            prices=prices,
        )

    def _count_refit(self) -> None:
        self._refits += 1
        if self._progress:
            self._progress(self._refits / (RESAMPLES * (1 + len(self._dataset.groups))))

    def _other_column(self) -> Iterator[Notice]:
        if not self._saved:
            return
        then, now = self._saved.reading, self._dataset.reading
        if then.column and now.column and not is_same_measure(then, now):
            subjects = {"then": quoted(subject_of(then)), "now": quoted(subject_of(now))}
            yield OTHER_COLUMN.says(
                say("The earlier bands were of {then}, and these are of {now}.", **subjects)
            )
