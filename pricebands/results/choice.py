"""`Choice` holds the scores of each k, each rule's pick, and one recommendation."""

from dataclasses import asdict, astuple, dataclass

from pricebands.core.model import Json
from pricebands.core.wording import group_name
from pricebands.results.study import Study
from pricebands.results.table import Column, Row, Table, subtitle

RULES = {
    "gvf": "GVF",
    "elbow": "elbow",
    "silhouette": "silhouette",
    "calinski_harabasz": "CH",
    "bic": "BIC",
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
        """The tables show the scores, the GVF as bars, and each group's picks."""
        columns = [
            Column("k"),
            Column("SSE", "figure"),
            Column("GVF", "score"),
            Column("Silhouette", "score"),
            Column("CH", "figure"),
            Column("BIC", "figure"),
            Column("Smallest", "share"),
            Column("Picked by", "words"),
        ]
        rows = [
            Row(
                [*astuple(trial), [RULES[rule] for rule, k in self.picks.items() if k == trial.k]],
                stands_out=trial.k == self.recommended,
            )
            for trial in self.table
        ]
        notes = []
        if self.at_end:
            rules = " and ".join(RULES[rule] for rule in self.at_end)
            notes.append(
                f"The pick of {rules} merely sits at the end of the range, and may keep rising."
            )
        what = f"choosing k for {self.heading['options']['method']}"
        curve = Table(
            "GVF by k",
            columns=[Column("k"), Column("GVF", "score", drawn="bars")],
            rows=[Row([t.k, t.gvf], stands_out=t.k == self.recommended) for t in self.table],
            notes=notes,
            conclusion=f"Recommended: k = {self.recommended}. {self.reason}",
        )
        scores = Table(
            self.subject, subtitle(what, self.input, self.heading["scale"]), columns, rows
        )
        return [scores, curve, self._by_group()] if self.groups else [scores, curve]

    def _by_group(self) -> Table:
        titles = "Recommended", *RULES.values()
        rows = [
            Row([group_name(name), of.recommended, *of.picks.values()])
            for name, of in self.groups.items()
        ]
        by = self.heading["by"]
        return Table(f"By {by}", columns=[Column(by, "name"), *map(Column, titles)], rows=rows)
