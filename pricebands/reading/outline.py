"""An open source is described: its format, and a sample of each column."""

from typing import TYPE_CHECKING, cast

from pricebands.core.outline import ColumnSample, FileFormat
from pricebands.reading.formats.memory import MemorySource
from pricebands.reading.formats.source import Source
from pricebands.reading.options import ReadOptions
from pricebands.reading.price_guess import may_be_money

if TYPE_CHECKING:
    from pricebands.reading.formats.workbook import WorkbookSource

CELLS_SHOWN = 3


def format_of(source: Source, options: ReadOptions) -> FileFormat:
    """A format is known by the options that apply to it, so no other's library is loaded."""
    encoding = options.encoding or source.detected_encoding()
    if "--sheet" in source.honours:
        return FileFormat("workbook", sheet=cast("WorkbookSource", source).sheet_name)
    if "--delimiter" in source.honours:
        return FileFormat("delimited", encoding or "utf-8", source.delimiter)
    if "--encoding" in source.honours:
        return FileFormat("json", encoding)
    return FileFormat("frame" if isinstance(source, MemorySource) else "parquet")


def samples_of(source: Source) -> list[ColumnSample]:
    """A column with neither a name nor a cell is only a stray separator."""
    samples = []
    for at, name in enumerate(source.header.names):
        if (cells := source.sample(at)) or name.strip():
            shown = tuple(dict.fromkeys(cell.strip() for cell in cells))[:CELLS_SHOWN]
            samples.append(ColumnSample(source.header.title(at), shown, may_be_money(source, at)))
    return samples
