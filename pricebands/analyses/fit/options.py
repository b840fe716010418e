"""The options of a fit, and how saved bands have new rows read as theirs were."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from pricebands.analyses.fit.band_file import load_bands
from pricebands.analyses.fit.clusters import Clusters
from pricebands.analyses.fit.result import Bands
from pricebands.analyses.fit.samples import Limits
from pricebands.core.errors import DataError, check_choice, check_k, flag, require
from pricebands.core.group_names import clean, folded
from pricebands.core.model import Json, ReadSettings, Scale
from pricebands.core.wording import plural, quoted
from pricebands.methods.base import Method
from pricebands.methods.exact import Exact
from pricebands.reading import ReadOptions, ReportRequest, layout_from


def for_label(saved: Bands | Clusters, options: ReadOptions) -> ReadOptions:
    """`label` takes the columns, the grouping and the way to work out a price from the file."""
    if isinstance(saved, Clusters):
        derives = options.divide_by is not None or options.sum_per is not None
        require(not derives, f"clusters take no {flag('--divide-by')} or {flag('--sum-per')}.")
        readings = tuple(map(ReadSettings, saved.columns, saved.decimals))
    else:
        readings = (saved.reading,)
        options = _with_saved_derivation(
            saved.reading, replace(options, saved_groups=tuple(saved.groups))
        )
    columns = options.columns or tuple(reading.column for reading in readings if reading.column)
    if max(len(columns), 1) != len(readings):
        wanted = plural(len(readings), "column", "columns")
        raise DataError(f"the band file is for {wanted}. Give that many.")
    by = readings[0].by
    message = f"{flag('--by')} is ignored by bands that have no groups."
    require(by is not None or options.by is None, message)
    return replace(options, columns=columns, by=options.by or by, saved=readings)


def for_check(saved: Bands, given: ReadOptions, request: ReportRequest | None) -> ReadOptions:
    """`check` reads as `label` does, and takes the same kind of rows as the fit did.

    Data that has nothing but prices comes with no request.
    """
    if request and request.layout:  # it says how the file is written, and the fit what counts
        given = given.with_input_of(request.layout)
    options = for_label(saved, given)
    if request and saved.reading.layout:
        options = _with_saved_rows(saved.reading, given, options, ReportRequest())
    if options.weight is None:
        options = replace(options, weight=saved.reading.weight, weight_is_saved=True)
    if not options.where:
        options = replace(options, where=saved.reading.where, where_is_saved=True)
    return options


def _with_saved_rows(
    reading: ReadSettings, given: ReadOptions, options: ReadOptions, request: ReportRequest
) -> ReadOptions:
    """Nothing is guessed anew, since a small file might not show what the first one did."""
    request = replace(request, guesses=False, tiers_of=request.tiers_of or reading.tiers_of)
    is_left_to_layout, is_told = False, given.columns or given.divide_by or given.sum_per
    if reading.layout and reading.divide_by:
        is_left_to_layout = "divide_by" not in reading.layout.get("columns", ())
    if reading.layout and not request.layout:
        is_left_to_layout = True
        layout = layout_from(reading.layout, "in the band file")
        if is_told:  # the columns of the saved price need not be there
            layout = replace(layout, optional=("*",))
            as_saved = "line_total" if options.divide_by else layout.price_is or "unit"
            request = replace(request, price_is=request.price_is or as_saved)
        request = replace(request, layout=layout, reconciles=reading.reconciles)
    if is_left_to_layout and not is_told:
        options = replace(options, columns=(), divide_by=None, sum_per=None)
    return options if request.says_nothing else options.with_request(_for_a_fit(request))


def _for_a_fit(request: ReportRequest) -> ReportRequest:
    return replace(request, guesses_across=False, guesses_profit=False)


def _for_refit(saved: Bands, options: ReadOptions) -> ReadOptions:
    """`--previous` reads as before, but another column starts afresh in currency and mark."""
    reading = saved.reading
    if reading.by is not None and not is_same_name(options.by, reading.by):
        raise DataError(
            f"the earlier bands are by {quoted(reading.by)}, and this run would drop their "
            f"groups. Give {flag('--by', quoted(reading.by))}, or leave out {flag('--previous')} "
            "to start afresh."
        )
    options = replace(options, saved_groups=tuple(saved.groups))
    if options.columns and reading.column and not is_same_name(options.columns[0], reading.column):
        return options
    columns = options.columns or ((reading.column,) if reading.column else ())
    return _with_saved_derivation(reading, replace(options, columns=columns, saved=(reading,)))


def is_same_measure(first: ReadSettings, second: ReadSettings) -> bool:
    """Tell whether two readings work out the price from the same columns."""
    roles = ["column", "divide_by", "sum_per"]
    if first.sum_per is not None:  # only then is the weight a part of the price
        roles.append("weight")
    return all(is_same_name(getattr(first, role), getattr(second, role)) for role in roles)


def is_same_name(name: str | None, other: str | None) -> bool:
    """Tell whether two column names differ only in case or spacing."""
    return folded(name or "") == folded(other or "")


def _with_saved_derivation(reading: ReadSettings, options: ReadOptions) -> ReadOptions:
    if options.divide_by is None and options.sum_per is None:
        options = replace(options, divide_by=reading.divide_by, sum_per=reading.sum_per)
    options = replace(options, cents_except=reading.cents_except)
    if options.sum_per is not None and reading.sum_per is not None and options.weight is None:
        return replace(options, weight=reading.weight)  # it is part of the sum
    return options


@dataclass(frozen=True)
class FitOptions:
    """Options that shape a fit, whichever method makes it."""

    scale: Scale | None = None
    # The names come as a list, or as one text with commas between them.
    names: Sequence[str] | None = None
    round: bool | None = None
    min_share: float | None = None
    previous: Bands | str | Path | None = None
    tolerance: float | None = None
    max_shift: float | None = None
    firmness: bool = False

    def __post_init__(self) -> None:
        check_choice(self.scale, Scale, flag("--scale"))
        for limit, option in (self.tolerance, "--tolerance"), (self.max_shift, "--max-shift"):
            message = f"{flag(option)} goes with {flag('--previous')}."
            require(limit is None or self.previous is not None, message)
        Limits().given(self.tolerance, self.max_shift)
        if self.names is not None:
            given = self.names.split(",") if isinstance(self.names, str) else self.names
            names = [clean(str(name)) for name in given]
            check_k(len(names), f"the number of {flag('--names')}")
            message = f"{flag('--names')} takes a name for each band, such as Budget,Mid,Premium."
            require(all(names), message)
            message = f"{flag('--names')} has the same name twice."
            require(len(set(map(folded, names))) == len(names), message)
            object.__setattr__(self, "names", names)

    @cached_property
    def saved(self) -> Bands | None:
        """Give the bands that --previous names, or None on a first run."""
        if self.previous is None or isinstance(self.previous, Bands):
            return self.previous
        return load_bands(self.previous) if Path(self.previous).exists() else None

    @property
    def limits(self) -> Limits:
        """The limits on drift are those that were given, or else the defaults."""
        return Limits().given(self.tolerance, self.max_shift)

    @property
    def band_names(self) -> Sequence[str] | None:
        """The bands take the names that were given, or else those of the earlier bands."""
        return self.names or (self.saved.names if self.saved else None)

    def reading(self, given: ReadOptions, request: ReportRequest | None = None) -> ReadOptions:
        """With earlier bands, new rows are read as the earlier rows were.

        Only `auto` has a request, by which it reads the rows as a report does.
        """
        options = _for_refit(self.saved, given) if self.saved else given
        if request and self.saved and options.saved:
            return _with_saved_rows(self.saved.reading, given, options, request)
        if request is None or request.says_nothing:
            return options
        return options.with_request(_for_a_fit(request))

    def applied_to(self, method: Method) -> Method:
        """The method takes on these options, and is asked for one band for each name."""
        if isinstance(method, Exact):
            method = method.shaped(self.round, self.min_share)
        is_exact = isinstance(method, Exact) and method.is_exact
        message = f"{flag('--previous')} needs the exact algorithm."
        require(is_exact or self.previous is None, message)
        names = self.band_names
        if names and self.names is None:
            k = method.options().get("k", len(names))
            require(
                k == len(names),
                f"the earlier bands have {plural(len(names), 'name', 'names')}, which "
                f"{flag('-k', k)} would shift. Give new {flag('--names')}.",
            )
            method = method.with_k(k)
        return method.sized(len(names) if names else None)

    def for_file(self) -> Json:
        """A band file records the names and, under --previous, the limits on drift."""
        names = {"names": list(self.band_names)} if self.band_names else {}
        return names | (asdict(self.limits) if self.previous is not None else {})
