"""Labelled rows are written as delimited text, byte for byte where they came as such."""

import codecs
from collections.abc import Callable, Sequence

from pricebands.core.arrow_arrays import cells_of, take
from pricebands.core.csv_text import csv_line, defused
from pricebands.core.model import Ints
from pricebands.core.typed_cells import delimited
from pricebands.jobs.label import Sink
from pricebands.reading import Source, WholeRows


class TextSink(Sink):
    """This sink writes delimited text."""

    def __init__(
        self, write: Callable[[bytes], object], is_file: bool, delimiter: str | None = None
    ) -> None:
        """Without a `delimiter`, the input's is kept."""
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
