"""`Clusters` group rows on several columns, and a cluster file holds them."""

from dataclasses import asdict, dataclass, field
from typing import Self

import numpy as np

from pricebands.analyses.result import Column, Row, SmallResult, Table, subtitle
from pricebands.core.documents import FORMAT, known_fields
from pricebands.core.model import Floats, Ints, Json, Mark, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.wording import figure, fraction, say, say_counted, with_commas
from pricebands.engine.points import FeatureSpace


@dataclass(frozen=True)
class ClusterScores:
    """Scores that say how well the clusters fit the rows."""

    sse: float
    silhouette: float | None
    calinski_harabasz: float | None
    # How many rows the silhouette was taken from, if not from all.
    silhouette_sample: int | None


@dataclass(frozen=True)
class Clusters(SmallResult):
    """Clusters are given by their centres. A row belongs to the nearest one."""

    options: Json
    columns: list[str]
    decimals: list[Mark | None]
    scaling: FeatureSpace
    input: RowCounts
    centers: list[list[float]]  # in the columns' own units
    sizes: list[float]
    scores: ClusterScores
    notices: tuple[Notice, ...] = ()
    # Some of the rows, for drawing. A cluster file does not hold them.
    sample: Floats | None = field(default=None, compare=False, repr=False)

    @property
    def k(self) -> int:
        """Give the number of clusters."""
        return len(self.centers)

    def choose(self, values: Floats) -> Ints:
        """Clusters count from 1. On a log scale, a row with a value of zero or less gets 0."""
        chosen = np.zeros(len(values), dtype=np.intp)
        known = self.scaling.holds(values)
        centers = self.scaling.place(np.array(self.centers, dtype=np.float64))
        chosen[known] = self.scaling.nearest(self.scaling.place(values[known]), centers)[0] + 1
        return chosen

    def rows(self) -> list[Json]:
        """List a row for each cluster, with its size and centre."""
        taken = ("cluster", "size", "share")
        names = [f"{name}_center" if name in taken else name for name in self.columns]
        return [
            {"cluster": number, "size": size, "share": size / sum(self.sizes)}
            | dict(zip(names, center, strict=True))
            for number, (size, center) in enumerate(zip(self.sizes, self.centers, strict=True), 1)
        ]

    def tables(self) -> list[Table]:
        """Show each cluster's size and centre, with the scores under it."""
        values = {
            "clusters": say_counted("{count} cluster", "{count} clusters", self.k),
            "method": self.options["method"],
        }
        what = say("{clusters} by {method}", **values)
        if self.options.get("standardize"):
            what = say("{clusters} by {method}, standardized", **values)
        columns = [
            Column(say("Cluster")),
            Column(say("Size"), decimals=None),
            Column(say("Share"), "share"),
        ]
        silhouette = fraction(self.scores.silhouette)
        if self.scores.silhouette_sample:
            silhouette = say(
                "{score} (a sample of {rows})",
                score=silhouette,
                rows=f"{self.scores.silhouette_sample:,}",
            )
        table = Table(
            with_commas(self.columns),
            subtitle(what, self.input, self.scaling.scale),
            columns=[*columns, *(Column(name, "rough") for name in self.columns)],
            rows=[Row(list(row.values()), band=row["cluster"]) for row in self.rows()],
            facts=(
                (say("SSE"), figure(self.scores.sse)),
                (say("Silhouette"), silhouette),
                (say("Calinski-Harabasz"), figure(self.scores.calinski_harabasz)),
            ),
            bands=None,
        )
        return [table]

    def to_dict(self) -> Json:
        """Give the cluster file."""
        return {
            "format": FORMAT,
            "method": "cluster",
            "options": self.options,
            "columns": self.columns,
            "reading": {"decimals": self.decimals},
            "scaling": asdict(self.scaling),
            "input": self.input.to_dict(),
            "k": self.k,
            "centers": self.centers,
            "sizes": self.sizes,
            "scores": asdict(self.scores),
            "notices": [notice.to_dict() for notice in self.notices],
        }

    @classmethod
    def from_dict(cls, saved: Json) -> Self:
        """Restore clusters from a file's JSON, which has passed the schema."""
        return cls(
            options=saved["options"],
            columns=saved["columns"],
            decimals=saved["reading"]["decimals"],
            scaling=known_fields(FeatureSpace, saved["scaling"]),
            input=RowCounts.from_dict(saved["input"]),
            centers=saved["centers"],
            sizes=saved["sizes"],
            scores=known_fields(ClusterScores, saved["scores"]),
            notices=tuple(Notice.from_dict(notice) for notice in saved["notices"]),
        )
