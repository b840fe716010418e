"""`choose-k`: the scores of each k, each rule's pick, and one recommendation."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, TypeAlias

from pricebands.engine.scores import band_weights, bic, measure
from pricebands.fitting import on_scale
from pricebands.methods import METHODS
from pricebands.methods.base import check_choice, check_k, check_share
from pricebands.methods.exact import DEFAULT_GVF, Search, reaches
from pricebands.methods.recommend import DEFAULT_MAX_K, recommend
from pricebands.model import Dataset, Input, Json, Notice, Prices, Scale

Objective: TypeAlias = Literal["kmeans", "kmedoids"]


@dataclass(frozen=True)
class Trial:
    k: int
    sse: float
    gvf: float | None
    silhouette: float | None
    calinski_harabasz: float | None
    bic: float | None
    smallest_share: float


@dataclass(frozen=True)
class Choice:
    table: list[Trial]
    picks: dict[str, int | None]
    # Rules whose pick is only the largest k on offer.
    at_end: list[str]
    recommended: int
    reason: str
    heading: Json = field(default_factory=dict)
    input: Input = field(default_factory=lambda: Input(0))
    notices: tuple[Notice, ...] = ()
    groups: Mapping[str, "Choice"] = field(default_factory=dict)

    def rows(self) -> list[Json]:
        if not self.groups:
            return [asdict(trial) for trial in self.table]
        return [{"group": name, **row} for name, of in self.groups.items() for row in of.rows()]

    def _choice(self) -> Json:
        return {
            "table": [asdict(trial) for trial in self.table],
            "picks": self.picks,
            "at_end": self.at_end,
            "recommended": self.recommended,
            "reason": self.reason,
        }

    def to_dict(self) -> Json:
        groups = {name: of._choice() for name, of in self.groups.items()}
        return {
            **self.heading,
            "input": self.input.to_dict(),
            **self._choice(),
            "notices": [notice.to_dict() for notice in self.notices],
            **({"groups": groups} if groups else {}),
        }


@dataclass(frozen=True)
class ChooseK:
    max_k: int = DEFAULT_MAX_K
    method: Objective = "kmeans"
    gvf: float = DEFAULT_GVF

    def __post_init__(self) -> None:
        check_k(self.max_k, "--max-k", least=2)
        check_choice(self.method, Objective, "--method")
        check_share(self.gvf, "--gvf", zero=False)

    def run(self, dataset: Dataset, scale: Scale | None) -> Choice:
        dataset, scale = on_scale(dataset, scale), scale or "linear"
        heading = {"options": asdict(self), "column": dataset.origin.column, "scale": scale}
        return replace(
            self._choose(dataset.prices, scale),
            heading=heading | ({"by": dataset.origin.by} if dataset.groups else {}),
            input=dataset.input,
            notices=dataset.notices,
            groups={name: self._choose(group, scale) for name, group in dataset.groups.items()},
        )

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
        return Choice(table, picks, at_end, *recommend(search, self.max_k, self.gvf))


def _trial(search: Search, k: int) -> Trial:
    bounds = search.bounds(k)
    scores = measure(search.solver.values, search.prices.weights, bounds)
    weights = band_weights(search.prices.weights, bounds)
    return Trial(
        *(k, scores.sse, scores.gvf, scores.silhouette, scores.calinski_harabasz),
        bic=bic(scores.sse, weights),
        smallest_share=float(weights.min() / weights.sum()),
    )
