"""Every result gives its JSON, its CSV and its tables."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pricebands.core.model import Json
from pricebands.core.notices import Notice
from pricebands.results.table import Table

if TYPE_CHECKING:
    import pandas as pd


class Result(ABC):
    notices: tuple[Notice, ...]

    @abstractmethod
    def to_dict(self) -> Json:
        """The JSON."""

    @abstractmethod
    def rows(self) -> list[Json]:
        """The CSV."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """What people read."""

    def to_frame(self) -> "pd.DataFrame":
        """The rows of the CSV, in pandas."""
        import pandas as pd

        return pd.DataFrame(self.rows())


def rows_by_group(groups: Mapping[str, Result]) -> list[Json]:
    return [{"group": name, **row} for name, group in groups.items() for row in group.rows()]
