"""`Comparison` holds every method's bands, scored on the same rows."""

from dataclasses import asdict, dataclass

from pricebands.core.model import Json
from pricebands.core.wording import group_name
from pricebands.engine.scores import Scores
from pricebands.results.study import Study
from pricebands.results.table import Column, Row, Table, subtitle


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
        """These cells make the method's row of the table."""
        scores = self.scores.gvf, self.scores.silhouette
        shares = self.largest_share, self.smallest_share
        return [self.name, len(self.edges) + 1, *scores, *shares, self.edges]

    def to_dict(self) -> Json:
        """This gives the entry as the JSON has it."""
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
        what = subtitle("every method", self.input, self.heading["scale"])
        groups = (
            group._table(f"{self.heading['by']} = {group_name(name)}")
            for name, group in self.groups.items()
        )
        return [self._table(self.subject, what), *groups]

    def _table(self, title: str, what: str = "") -> Table:
        columns = [
            Column("Method", "text"),
            Column("k"),
            Column("GVF", "score"),
            Column("Silh.", "score"),
            Column("Largest", "share"),
            Column("Smallest", "share"),
            Column("Edges", "prices"),
        ]
        rows = [Row(entry.cells()) for entry in self.entries]
        return Table(title, what, columns, rows, notes=[self.summary] if self.summary else [])
