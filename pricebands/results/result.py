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
    """A job returns a result, which any writer can show."""

    notices: tuple[Notice, ...]

    @abstractmethod
    def to_dict(self) -> Json:
        """This gives the result's JSON."""

    @abstractmethod
    def rows(self) -> list[Json]:
        """This gives the rows of the result's CSV."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """This gives the tables that people read."""

    def to_frame(self) -> "pd.DataFrame":
        """This gives the rows of the CSV as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.rows())


def rows_by_group(groups: Mapping[str, Result]) -> list[Json]:
    """This lists the CSV rows of every group, with the group's name first."""
    return [{"group": name, **row} for name, group in groups.items() for row in group.rows()]
