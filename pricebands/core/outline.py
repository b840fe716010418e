"""An outline says what a file looks like, whatever its columns are for."""

from typing import Literal, NamedTuple, TypeAlias

FormatKind: TypeAlias = Literal["delimited", "workbook", "json", "parquet", "frame"]


class FileFormat(NamedTuple):
    """A file is written in this way. What does not apply to its kind, or is unknown, is None."""

    kind: FormatKind
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    decimal: str | None = None


class ColumnSample(NamedTuple):
    """A column's first different cells show what it holds."""

    name: str
    cells: tuple[str, ...]
    may_be_money: bool
