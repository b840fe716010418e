"""`label` writes its rows to one of these sinks."""

import gzip
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pricebands.core import atomic
from pricebands.core.errors import require
from pricebands.jobs.label import Sink
from pricebands.output.formats import BY_SUFFIX, NOT_TEXT
from pricebands.output.labelled.text import TextSink

__all__ = ["TextSink", "file_sink"]
_WRITTEN = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".parquet")


@contextmanager
def file_sink(path: Path) -> Iterator[Sink]:
    """The name gives the format. The file is replaced only if the block ends well."""
    suffix = path.suffix.lower()
    require(
        suffix in _WRITTEN or suffix not in (*NOT_TEXT, *BY_SUFFIX),
        f"label cannot write {suffix}, only .csv, .tsv, .csv.gz, .xlsx and .parquet.",
    )
    delimiter = "\t" if path.name.lower().endswith((".tsv", ".tsv.gz")) else None
    with atomic.replacing(path) as file:
        if suffix in (".xlsx", ".parquet"):
            from pricebands.output.labelled.typed import ParquetSink, SheetSink

            with tempfile.TemporaryFile() as spool:
                sink = SheetSink(spool) if suffix == ".xlsx" else ParquetSink(spool)
                yield sink
                sink.finish(file)
        elif suffix == ".gz":
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as packed:
                yield TextSink(packed.write, is_file=True, delimiter=delimiter)
        else:
            yield TextSink(file.write, is_file=True, delimiter=delimiter)
