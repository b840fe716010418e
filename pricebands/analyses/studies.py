"""`choose-k` scores each number of bands, and `compare` scores each method."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from contextvars import Context
from dataclasses import asdict, astuple, dataclass, field, replace
from functools import partial, reduce
from itertools import count
from typing import Self

from pricebands.analyses.fit.samples import on_scale
from pricebands.analyses.fit.tables import in_bands
from pricebands.analyses.result import Column, Row, SmallResult, Table, rows_by_group, subtitle
from pricebands.core.errors import DataError, check_choice, check_k, check_share, flag
from pricebands.core.model import Dataset, Json, Prices, RowCounts, Scale
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import (
    fraction,
    group_name,
    joined,
    money,
    percent,
    phrase,
    say,
    subject_of,
)
from pricebands.engine.edges import bounds_of
from pricebands.engine.scores import Scores, band_weights, bic, measure
from pricebands.methods import METHODS
from pricebands.methods.base import Method, Objective
from pricebands.methods.exact import DEFAULT_GVF, Search, reaches
from pricebands.methods.fixed import Fixed
from pricebands.methods.jenks import Jenks
from pricebands.methods.recommend import DEFAULT_MAX_K, recommend

RULES = {
    "gvf": phrase("GVF"),
    "elbow": phrase("elbow"),
    "silhouette": phrase("silhouette"),
    "calinski_harabasz": phrase("CH"),
    "bic": phrase("BIC"),
}
# The default step is the usual one, or a larger one where that would make too many bands.
USUAL_STEP, MOST_BANDS = 100.0, 50
MATCHED_UP_TO = 12
LEFT_OUT = NoticeKind("left_out")


@dataclass(frozen=True, kw_only=True)
class Study(SmallResult):
    """A study asks one question of all the rows, and again of each group."""

    heading: Json = field(default_factory=dict)
    input: RowCounts = field(default_factory=lambda: RowCounts(0))
    notices: tuple[Notice, ...] = ()
    groups: Mapping[str, Self] = field(default_factory=dict)
    subject: str = "price"
    prices: Prices | None = field(default=None, compare=False, repr=False)  # for drawing

    @classmethod
    def over(
        cls, dataset: Dataset, scale: Scale, study: Callable[[Prices], Self], **heading: object
    ) -> Self:
        """Run `study` on all the prices and on each group's. `heading` starts the JSON."""
        overall = study(dataset.prices)
        heading |= {"column": dataset.reading.column, "scale": scale}
        return replace(
            overall,
            heading=heading | ({"by": dataset.reading.by} if dataset.groups else {}),
            input=dataset.input,
            subject=subject_of(dataset.reading),
            prices=dataset.prices,
            notices=(*dataset.notices, *overall.notices),
            groups={name: study(group) for name, group in dataset.groups.items()},
        )

    @abstractmethod
    def _answer(self) -> Json: ...

    @abstractmethod
    def _ungrouped_rows(self) -> list[Json]: ...

    def rows(self) -> list[Json]:
        """List the rows of each group or, without groups, those of the whole."""
        return rows_by_group(self.groups) if self.groups else self._ungrouped_rows()

    def to_dict(self) -> Json:
        """Give the heading, the answer for all rows, and that for each group."""
        groups = {name: of._answer() for name, of in self.groups.items()}
        return {
            **self.heading,
            "input": self.input.to_dict(),
            **self._answer(),
            "notices": [notice.to_dict() for notice in self.notices],
            **({"groups": groups} if groups else {}),
        }


@dataclass(frozen=True)
class Trial:
    """A trial holds the scores of the best bands for one k."""

    k: int
    sse: float
    gvf: float | None
    silhouette: float | None
    calinski_harabasz: float | None
    bic: float | None
    smallest_share: float


@dataclass(frozen=True)
class Choice(Study):
    """A choice scores each number of bands, and recommends one."""

    table: list[Trial]
    picks: dict[str, int | None]
    # Rules whose pick is only the largest k on offer.
    at_end: list[str]
    recommended: int
    reason: str

    def _ungrouped_rows(self) -> list[Json]:
        return [asdict(trial) for trial in self.table]

    def _answer(self) -> Json:
        keys = "picks", "at_end", "recommended", "reason"
        return {"table": self._ungrouped_rows()} | {key: getattr(self, key) for key in keys}

    def tables(self) -> list[Table]:
        """Show the scores, the GVF as bars, and each group's picks."""
        columns = [
            Column("k"),
            Column(say("SSE"), "figure"),
            Column(say("GVF"), "score"),
            Column(say("Silhouette"), "score"),
            Column(say("CH"), "figure"),
            Column(say("BIC"), "figure"),
            Column(say("Smallest"), "share"),
            Column(say("Picked by"), "words"),
        ]
        rows = [
            Row(
                [
                    *astuple(trial),
                    [say(RULES[rule]) for rule, k in self.picks.items() if k == trial.k],
                ],
                stands_out=trial.k == self.recommended,
            )
            for trial in self.table
        ]
        notes = []
        if self.at_end:
            rules = reduce(_both, (say(RULES[rule]) for rule in self.at_end))
            notes.append(
                say(
                    "The pick of {rules} merely sits at the end of the range, and may keep rising.",
                    rules=rules,
                )
            )
        what = say("choosing k for {method}", method=self.heading["options"]["method"])
        curve = Table(
            say("GVF by k"),
            columns=[Column("k"), Column(say("GVF"), "score", drawn="bars")],
            rows=[Row([t.k, t.gvf], stands_out=t.k == self.recommended) for t in self.table],
            notes=notes,
            conclusion=say(
                "Recommended: k = {k}. {reason}", k=self.recommended, reason=self.reason
            ),
        )
        scores = Table(
            self.subject, subtitle(what, self.input, self.heading["scale"]), columns, rows
        )
        return [scores, curve, self._by_group()] if self.groups else [scores, curve]

    def _by_group(self) -> Table:
        titles = say("Recommended"), *map(say, RULES.values())
        rows = [
            Row([group_name(name), of.recommended, *of.picks.values()])
            for name, of in self.groups.items()
        ]
        by = self.heading["by"]
        return Table(
            say("By {column}", column=by),
            columns=[Column(by, "name"), *map(Column, titles)],
            rows=rows,
        )


@dataclass(frozen=True)
class Entry:
    """An entry holds one method's edges and scores."""

    method: str
    name: str
    edges: list[float]
    scores: Scores
    largest_share: float
    smallest_share: float

    def cells(self) -> list[object]:
        """Give the method's row of the table."""
        scores = self.scores.gvf, self.scores.silhouette
        shares = self.largest_share, self.smallest_share
        return [self.name, len(self.edges) + 1, *scores, *shares, self.edges]

    def to_dict(self) -> Json:
        """Give the entry as the JSON has it."""
        return {"method": self.method, "name": self.name, "k": len(self.edges) + 1} | asdict(self)


@dataclass(frozen=True)
class Comparison(Study):
    """A comparison scores every method's bands on the same rows."""

    entries: list[Entry]
    summary: str

    def _ungrouped_rows(self) -> list[Json]:
        rows = [entry.to_dict() for entry in self.entries]
        for row in rows:
            row.update(row.pop("scores"))
        return rows

    def _answer(self) -> Json:
        return {"methods": [entry.to_dict() for entry in self.entries], "summary": self.summary}

    def tables(self) -> list[Table]:
        """One table compares the methods on all rows, and one more does so for each group."""
        what = subtitle(say("every method"), self.input, self.heading["scale"])
        groups = (
            group._table(f"{self.heading['by']} = {group_name(name)}")
            for name, group in self.groups.items()
        )
        return [self._table(self.subject, what), *groups]

    def _table(self, title: str, what: str = "") -> Table:
        columns = [
            Column(say("Method"), "text"),
            Column("k"),
            Column(say("GVF"), "score"),
            Column(say("Silh."), "score"),
            Column(say("Largest"), "share"),
            Column(say("Smallest"), "share"),
            Column(say("Edges"), "prices"),
        ]
        rows = [Row(entry.cells()) for entry in self.entries]
        return Table(title, what, columns, rows, notes=[self.summary] if self.summary else [])


@dataclass(frozen=True)
class ChooseK:
    """Options that say which numbers of bands to try, and how to judge them."""

    max_k: int = DEFAULT_MAX_K
    method: Objective = "kmeans"
    gvf: float = DEFAULT_GVF

    def __post_init__(self) -> None:
        check_k(self.max_k, flag("--max-k"), least=2)
        check_choice(self.method, Objective, flag("--method"))
        check_share(self.gvf, flag("--gvf"), zero=False)

    def run(self, dataset: Dataset, scale: Scale | None) -> Choice:
        """Score each k on all rows, and then on each group."""
        dataset, scale = on_scale(dataset, scale), scale or "linear"
        return Choice.over(dataset, scale, partial(self._choose, scale=scale), options=asdict(self))

    def _choose(self, prices: Prices, scale: Scale) -> Choice:
        search = Search.over(prices, scale, METHODS[self.method].loss)
        most = min(self.max_k, len(prices))
        table = [_trial(search, k) for k in range(min(2, most), most + 1)]
        fits = {trial.k: trial.gvf or 0.0 for trial in table}

        def best(score: str, sign: int = 1) -> int | None:
            scored = [trial for trial in table if getattr(trial, score) is not None]
            return max(scored, key=lambda trial: sign * getattr(trial, score)).k if scored else None

        picks = {
            "gvf": next((k for k, fit in fits.items() if reaches(fit, self.gvf)), None),
            # The k that stands highest above the chord from one band to the most.
            "elbow": max(fits, key=lambda k: fits[k] - fits[most] * (k - 1) / max(most - 1, 1)),
            "silhouette": best("silhouette"),
            "calinski_harabasz": best("calinski_harabasz"),
            "bic": best("bic", -1),
        }
        at_end = [rule for rule, k in picks.items() if k == self.max_k and rule != "gvf"]
        recommended, reason = recommend(search, self.max_k, self.gvf)
        return Choice(table, picks, at_end, recommended, reason)


def _both(first: str, second: str) -> str:
    return say("{first} and {second}", first=first, second=second)


def _trial(search: Search, k: int) -> Trial:
    bounds = search.bounds(k)
    scores = measure(search.solver.values, search.prices.weights, bounds)
    weights = band_weights(search.prices.weights, bounds)
    return Trial(
        k=k,
        sse=scores.sse,
        gvf=scores.gvf,
        silhouette=scores.silhouette,
        calinski_harabasz=scores.calinski_harabasz,
        bic=bic(scores.sse, weights),
        smallest_share=float(weights.min() / weights.sum()),
    )


@dataclass(frozen=True)
class Compare:
    """Options that give the k to compare at, and the fixed bands that are in use today."""

    k: int | None = None
    step: float | None = None
    edges: Sequence[float] | None = None

    def __post_init__(self) -> None:
        check_k(self.k)
        self._bands_in_use(USUAL_STEP)  # making them checks --step and --edges

    def _bands_in_use(self, default: float) -> list[Fixed]:
        step = Fixed(step=default if self.step is None else self.step)
        return [step] if self.edges is None else [step, Fixed(edges=self.edges)]

    def run(self, dataset: Dataset, scale: Scale | None) -> Comparison:
        """Score every method on all rows, and then on each group."""
        dataset = on_scale(dataset, scale)
        in_use = self._bands_in_use(_default_step(dataset.prices))
        study = partial(self._compare, scale=scale, in_use=in_use)
        return Comparison.over(dataset, scale or "linear", study)

    def _compare(self, prices: Prices, scale: Scale | None, in_use: list[Fixed]) -> Comparison:
        search = Search.over(prices, scale or "linear", "squared")
        recommended = self.k or recommend(search)[0]
        methods: dict[str, Method] = {}
        for kind in METHODS.values():
            methods |= kind.compared(self.k, recommended)
        rules = {_name_of(rule): rule for rule in in_use}
        methods |= rules
        entries, notices = {}, []
        for name, method in methods.items():
            try:
                # An error here becomes a notice, so an empty context keeps its flags plain.
                entries[name] = Context().run(_entry, name, method, search, scale)
            except DataError as error:
                notices.append(
                    LEFT_OUT.says(say("Left out {method}: {error}", method=name, error=error))
                )
        verdicts = [
            _verdict(entries[Jenks.name], entries[name], rule, search)
            for name, rule in rules.items()
            if name in entries
        ]
        return Comparison(list(entries.values()), joined(verdicts), notices=tuple(notices))


def _default_step(prices: Prices) -> float:
    """The step is the first of 100, 200, 500, 1,000 and so on that makes few enough bands."""
    lowest, highest = prices.values[[0, -1]].tolist()
    steps = (USUAL_STEP * 10.0**power * digit for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if highest // step - lowest // step < MOST_BANDS)


def _entry(name: str, method: Method, search: Search, scale: Scale | None) -> Entry:
    prices = search.prices
    usable = prices.positive() if method.positive_only else prices
    if not len(usable):
        raise DataError("no price is above zero.")
    cut = method.cut(usable, scale)
    bounds = bounds_of(prices.values, cut.edges)
    shares = band_weights(prices.weights, bounds) / prices.weights.sum()
    return Entry(
        method=method.name,
        name=name if cut.scale == search.scale else _on_other_scale(name, cut.scale),
        edges=list(cut.edges),
        scores=measure(search.solver.values, prices.weights, bounds),
        largest_share=float(shares.max()),
        smallest_share=float(shares.min()),
    )


def _on_other_scale(name: str, scale: Scale) -> str:
    if scale == "log":
        return say("{method}, on log", method=name)
    return say("{method}, on linear", method=name)


def _name_of(rule: Fixed) -> str:
    if rule.step is None:
        return say("fixed, given edges")
    return say("fixed, every {step}", step=money(rule.step))


def _verdict(best: Entry, baseline: Entry, rule: Fixed, search: Search) -> str:
    """Say how well today's bands fit, and how the best bands compare."""
    fit, bands = baseline.scores.gvf or 0.0, len(baseline.edges) + 1
    values = {"bands": in_bands(bands), "gvf": fraction(fit), "step": money(rule.step or 0)}
    if rule.step is None:
        today = say("Given edges: {bands} with a GVF of {gvf}.", **values)
    else:
        today = say("Every {step}: {bands} with a GVF of {gvf}.", **values)
    return joined([today, _against(best, baseline, search)])


def _against(best: Entry, baseline: Entry, search: Search) -> str:
    fit, values = baseline.scores.gvf or 0.0, {"k": len(best.edges) + 1, "method": best.method}
    if best.scores.sse < baseline.scores.sse * (1 - 1e-9):
        saved = percent(1 - best.scores.sse / baseline.scores.sse)
        return say("With {k}, {method} has {share} less squared error.", share=saved, **values)
    ks = range(1, min(len(baseline.edges) + 1, MATCHED_UP_TO) + 1)
    if not reaches(search.gvf(search.unrounded(ks[-1])), fit):
        kept = percent((best.scores.gvf or 0.0) / fit)
        return say("With {k}, {method} keeps {share} of that.", share=kept, **values)
    enough = ks[bisect_left(ks, True, key=lambda k: reaches(search.gvf(search.unrounded(k)), fit))]
    return say("{method} matches that with {k}.", method=best.method, k=enough)
