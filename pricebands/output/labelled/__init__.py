"""`label` writes its rows to one of these sinks."""

import codecs
import gzip
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pricebands.analyses.label import Sink
from pricebands.core import atomic
from pricebands.core.arrow_arrays import cells_of, take
from pricebands.core.atomic import scratch_file
from pricebands.core.documents import csv_line, defused
from pricebands.core.errors import require
from pricebands.core.model import Ints
from pricebands.core.typed_cells import delimited
from pricebands.output.formats import BY_SUFFIX, NOT_TEXT
from pricebands.reading import Source, WholeRows

__all__ = ["TextSink", "file_sink"]
_WRITTEN = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".parquet")


class TextSink(Sink):
    """A sink that writes delimited text."""

    def __init__(
        self, write: Callable[[bytes], object], is_file: bool, delimiter: str | None = None
    ) -> None:
        """Send the text to `write`. Without a `delimiter`, the input's is kept."""
        self._write, self._is_file, self._wanted = write, is_file, delimiter
        self._is_started = False

    def start(self, source: Source, added: list[str], choices: Sequence[Sequence[object]]) -> None:
        self._delimiter = self._wanted or source.delimiter or ","
        self._converts = self._delimiter != (source.delimiter or ",")
        endings = [[defused(str(cell)) for cell in choice] for choice in choices]
        endings.append([""] * len(added))
        self._endings = cells_of(
            [csv_line(("", *source.constants, *cells), self._delimiter) for cells in endings]
        )
        if self._is_started:
            return
        self._is_started = True
        if self._is_file and source.came_from_excel():
            self._write(codecs.BOM_UTF8)
        if source.header.present:
            line = csv_line((*source.header.names, *added), self._delimiter)
            line += "\n" if self._converts else source.line_end
            self._write(line.encode(errors="surrogateescape"))

    def write(self, rows: WholeRows, chosen: Ints) -> None:
        endings = take(self._endings, chosen)
        if self._converts:
            self._write(delimited(rows.batch.all_columns(), self._delimiter, endings))
        else:
            self._write(rows.batch.appending(endings))


@contextmanager
def file_sink(path: Path) -> Iterator[Sink]:
    """Open a sink in the format that the name gives. Only success replaces the file."""
    suffix = path.suffix.lower()
    require(
        suffix in _WRITTEN or suffix not in (*NOT_TEXT, *BY_SUFFIX),
        f"label cannot write {suffix}, only .csv, .tsv, .csv.gz, .xlsx and .parquet.",
    )
    delimiter = "\t" if path.name.lower().endswith((".tsv", ".tsv.gz")) else None
    with atomic.replacing(path) as file:
        if suffix in (".xlsx", ".parquet"):
            from pricebands.output.labelled.typed import ParquetSink, SheetSink

            with scratch_file() as spool:
                sink = SheetSink(spool) if suffix == ".xlsx" else ParquetSink(spool)
                yield sink
                sink.finish(file)
        elif suffix == ".gz":
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as packed:
                yield TextSink(packed.write, is_file=True, delimiter=delimiter)
        else:
            yield TextSink(file.write, is_file=True, delimiter=delimiter)
