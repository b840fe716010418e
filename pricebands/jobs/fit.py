"""A dataset and a method become `Bands` here, for the command line and the Python API alike."""

from collections.abc import Callable, Iterator
from contextvars import Context
from dataclasses import replace

from pricebands.core.errors import DataError, flag
from pricebands.core.limits import MAX_GROUPS
from pricebands.core.model import Dataset, Prices, RowCounts
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import counted, group_name, quoted
from pricebands.jobs.fit_notices import crowding_notices, summarise_groups, with_places
from pricebands.jobs.fit_options import FitOptions
from pricebands.jobs.fit_records import Decision, Sample, samples_of
from pricebands.jobs.positive import positive_part
from pricebands.methods.base import Cut, Method
from pricebands.reading import ReadOptions
from pricebands.results.bands import Bands
from pricebands.results.baseline import Baseline
from pricebands.results.summary import BandSummary, band_0_of, describe

GROUPS_AT_ONCE = 64
BORROWED = NoticeKind(
    "borrowed", in_groups="The method could not be applied, so the edges of all rows were used"
)
OTHER_COLUMN = NoticeKind("previous_column", when_quiet=True)


def fit(
    dataset: Dataset,
    method: Method,
    options: FitOptions,
    groups_need_names: bool = True,
    progress: Callable[[float], None] | None = None,
    read_with: ReadOptions | None = None,
) -> Bands:
    """The method finds bands for all rows, and then for each group.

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
        """This fits all rows first, because a group that cannot be fitted borrows those edges."""
        dataset = self._dataset
        everything, samples = samples_of(self._whole, self._positive_only)
        decision = self._decide(self._method, everything, self._saved)
        self._require_one_name_each(decision.cut, "these prices")
        overall = self._bands_of(dataset, decision, everything, self._whole.prices)
        earlier = self._saved.groups if self._saved else {}
        absent = [name for name in earlier if name not in dataset.groups]
        names = sorted([*dataset.groups, *absent[: MAX_GROUPS - len(dataset.groups)]])
        groups = {}
        for first in range(0, len(names), GROUPS_AT_ONCE):
            batch = names[first : first + GROUPS_AT_ONCE]
            parts = [samples[name].prices for name in batch if name in samples]
            method = self._method.prepared_for(parts, self._scale)
            for name in batch:
                sample, saved = samples.get(name), earlier.get(name)
                groups[name] = self._group(method, name, sample, saved, overall)
        notices = (*overall.notices, *self._other_column(), *summarise_groups(groups))
        return replace(overall, groups=groups, notices=notices)

    def _decide(self, method: Method, sample: Sample, saved: Bands | None) -> Decision:
        if self._options.previous is None:
            return Decision(method.cut(sample.prices, self._scale))
        from pricebands.jobs.previous import keep_or_replace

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
                from pricebands.jobs.previous import keep_for_absent_group

                decision = keep_for_absent_group(saved or overall)
        except DataError as error:
            notice = BORROWED.says(str(error))
            decision = Decision(Cut(overall.edges, overall.scale, notices=(notice,)))
        if self._groups_need_names:
            self._require_one_name_each(decision.cut, f"the prices of {quoted(group_name(name))}")
        earlier = saved.details.get("spellings", ()) if saved else ()
        if spellings := sorted({*earlier, *dataset.spellings.get(name, ())}):
            decision = decision._replace(cut=decision.cut.noting(spellings=spellings))
        part = Dataset(prices, RowCounts(prices.rows), replace(dataset.reading, by=None))
        return self._bands_of(part, decision, sample, self._whole.groups.get(name, prices))

    def _require_one_name_each(self, cut: Cut, what: str) -> None:
        names, k = self._options.band_names, len(cut.edges) + 1
        if names and len(names) != k:
            raise DataError(
                f"{what} make {counted(k, 'band')}, so the {counted(len(names), 'name')} would "
                f"slip. Give {k} {flag('--names')}."
            )

    def _bands_of(
        self, part: Dataset, decision: Decision, sample: Sample | None, whole: Prices
    ) -> Bands:
        method, cut, prices = self._method, decision.cut, part.prices
        if sample and sample.not_positive_share:
            cut = cut.noting(not_positive_share=sample.not_positive_share)
        if self._options.firmness and len(prices):
            from pricebands.jobs.firmness import firmness_of

            firmness = firmness_of(cut.edges, prices, method, self._scale, self._count_refit)
            cut = cut.noting(firmness=firmness)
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

        notices = (*cut.notices, *crowding_notices(prices, cut, method))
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
            notices=(*part.notices, *(with_places(notice, part.places) for notice in notices)),
            prices=prices,
        )

    def _count_refit(self) -> None:
        from pricebands.jobs.firmness import RESAMPLES

        self._refits += 1
        if self._progress:
            self._progress(self._refits / (RESAMPLES * (1 + len(self._dataset.groups))))

    def _other_column(self) -> Iterator[Notice]:
        if not self._saved:
            return
        from pricebands.jobs.saved_reading import is_same_measure

        then, now = self._saved.reading, self._dataset.reading
        if then.column and now.column and not is_same_measure(then, now):
            message = f"The earlier bands were of {quoted(then.subject)}, and these are of"
            yield OTHER_COLUMN.says(f"{message} {quoted(now.subject)}.")
