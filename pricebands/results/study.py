"""`choose-k` and `compare` share this shape of result."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from pricebands.core.model import Dataset, Json, Prices, RowCounts, Scale
from pricebands.core.notices import Notice
from pricebands.results.result import Result, rows_by_group


@dataclass(frozen=True, kw_only=True)
class Study(Result):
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
        """This runs `study` on all the prices and on each group's. `heading` starts the JSON."""
        overall = study(dataset.prices)
        heading |= {"column": dataset.reading.column, "scale": scale}
        return replace(
            overall,
            heading=heading | ({"by": dataset.reading.by} if dataset.groups else {}),
            input=dataset.input,
            subject=dataset.reading.subject,
            prices=dataset.prices,
            notices=(*dataset.notices, *overall.notices),
            groups={name: study(group) for name, group in dataset.groups.items()},
        )

    @abstractmethod
    def _answer(self) -> Json: ...

    @abstractmethod
    def _ungrouped_rows(self) -> list[Json]: ...

    def rows(self) -> list[Json]:
        """The CSV has the rows of each group or, without groups, those of the whole."""
        return rows_by_group(self.groups) if self.groups else self._ungrouped_rows()

    def to_dict(self) -> Json:
        """The JSON has the heading, the answer for all rows, and that for each group."""
        groups = {name: of._answer() for name, of in self.groups.items()}
        return {
            **self.heading,
            "input": self.input.to_dict(),
            **self._answer(),
            "notices": [notice.to_dict() for notice in self.notices],
            **({"groups": groups} if groups else {}),
        }
