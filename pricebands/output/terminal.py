"""Tables and histograms for the terminal. Text from a file is never read as markup."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TextIO

import numpy as np
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.fit.tables import tables_of
from pricebands.analyses.result import Column, Facts, Row, Table
from pricebands.core.language import ENGLISH, language
from pricebands.core.model import Prices
from pricebands.core.wording import Label, amount, money, printable, say
from pricebands.output.binning import Bins
from pricebands.output.style import ACCENT, breaks_without_spaces, colour_of, panels

PIPED_WIDTH, LEAST_WIDTH, MOST_WIDTH = 80, 40, 110
MOST_ROWS = 1_000
NAME_WIDTH, NAME_LINES = 24, 3
# A title is folded to this, or to its column's figures if those are wider.
TITLE_WIDTH = 14
NARROWEST_LIST, NARROWEST_BAR, WIDEST_BAR = 8, 4, 20
GAP = 2
HISTOGRAM_ROWS = 6
_WRAPPER = Console()  # Rich asks for one to wrap text with, and nothing is printed on it


class Page:
    """The lines that will be printed, sized and coloured for a stream."""

    def __init__(self, stream: TextIO | None) -> None:
        """Start an empty page. Without a stream, it has 80 columns and no colour."""
        self.width, self._is_coloured = PIPED_WIDTH, False
        self._lines: list[Text] = []
        if stream is not None:
            console = Console(file=stream)
            self._is_coloured = console.is_terminal  # or a pipe, with FORCE_COLOR
            if stream.isatty():
                self.width = max(min(console.width, MOST_WIDTH), LEAST_WIDTH)

    def draw(self, lines: Iterable[Text]) -> None:
        """Add lines that are laid out already. They may be wider than the page."""
        self._lines += lines

    def gap(self) -> None:
        """Add a blank line, unless the page is empty or ends in one."""
        if self._lines and self._lines[-1].plain.strip():
            self._lines.append(Text())

    def paragraph(self, text: str, style: str = "") -> None:
        """Add text, wrapped to the page."""
        self.draw(_wrapped(Text(printable(text), style), self.width))

    def bullet(self, sentence: str) -> None:
        """Add one item of a list."""
        for number, line in enumerate(_wrapped(Text(printable(sentence)), self.width - 2)):
            self.draw([Text("  " if number else "• ") + line])

    def heading(self, title: str, subtitle: str) -> None:
        """Add a heading between blank lines."""
        self.gap()
        heading = Text(Table(printable(title), printable(subtitle)).heading)
        heading.stylize("bold", 0, len(printable(title)))
        self.draw(_wrapped(heading, self.width))
        self.gap()

    def text(self) -> str:
        """Give the whole page, in the colours that its stream can show."""
        page = Text("\n").join(self._lines)
        text = page.plain
        if self._is_coloured:
            console = Console(file=io.StringIO(), force_terminal=True)
            with console.capture() as capture:
                console.print(page, soft_wrap=True)
            text = capture.get()
        return "\n".join(line.rstrip() for line in text.split("\n")).rstrip("\n") + "\n"

    def table(self, table: Table) -> None:
        """Add a table with its heading and notes, in several parts if it is too wide."""
        self.heading(table.title, table.subtitle)
        for sentence in table.lead:
            self.paragraph(sentence)
        if table.columns:
            first = replace(table, rows=table.rows[:MOST_ROWS])
            widths = [width + GAP for width in _widths(self._texts(first, NARROWEST_LIST))]
            for panel in panels(first, widths, self.width + GAP):
                self.gap()
                self._grid(panel)
            if len(table.rows) > MOST_ROWS:
                more = amount(len(table.rows) - MOST_ROWS)
                self.paragraph(say("… and {count} more. --format csv has them all.", count=more))
            self.gap()
        self._facts(table.facts)
        for note in table.notes:
            self.paragraph(note)
        if table.conclusion:
            self.paragraph(table.conclusion, "bold")

    def _texts(self, table: Table, list_width: int) -> list[list[str]]:
        """Give each column's title and then its cells."""
        columns = []
        for index, column in enumerate(table.columns):
            cells = [self._cell(column, row.cells[index], list_width) for row in table.rows]
            room = max([NAME_WIDTH if column.is_text else TITLE_WIDTH, *_widths([cells or [""]])])
            title = _folded(printable(column.title), room)
            # A band's label takes two lines, so that all the bands fit side by side.
            if column.band is not None and isinstance(column.title, Label):
                lines = column.title.folded.split("\n")
                title = "\n".join(_folded(printable(line), max(room, NAME_WIDTH)) for line in lines)
            columns.append([title, *cells])
        return columns

    def _cell(self, column: Column, value: object, list_width: int) -> str:
        if column.kind == "name":
            return _folded(column.text(value), NAME_WIDTH)
        if column.kind in ("prices", "words") and value:
            return _listed(
                column.items(value), " /" if column.kind == "prices" else ",", list_width
            )
        return column.text(value)

    def _grid(self, table: Table) -> None:
        """Add the titles and rows. No figure is cut short: a table takes the width it needs."""
        widths = _widths(self._texts(table, NARROWEST_LIST))
        is_list = [column.kind in ("prices", "words") for column in table.columns]
        taken = sum(width + GAP for width, lists in zip(widths, is_list, strict=True) if not lists)
        texts = self._texts(table, self.width - taken)
        widths = _widths(texts)
        titles = [column[0] for column in texts]
        is_left = [column.is_text for column in table.columns]
        rows = [
            [_styled(column[number], row, table, index) for index, column in enumerate(texts)]
            for number, row in enumerate(table.rows, 1)
        ]
        drawn = [index for index, column in enumerate(table.columns) if column.drawn == "bars"]
        room = min(self.width - sum(width + GAP for width in widths), WIDEST_BAR)
        if drawn and rows and room >= NARROWEST_BAR:
            bars, after = _bars(table, drawn[0], room), drawn[0] + 1
            titles.insert(after, "")
            is_left.insert(after, True)
            widths.insert(after, max(bar.cell_len for bar in bars))
            for cells, bar in zip(rows, bars, strict=True):
                cells.insert(after, bar)
        header = _abreast([Text(title, "bold") for title in titles], widths, is_left, low=True)
        rule = Text("─" * (sum(widths) + GAP * (len(widths) - 1)))
        body = (line for cells in rows for line in _abreast(cells, widths, is_left))
        self.draw([*header, rule, *body])

    def _facts(self, facts: Facts) -> None:
        """Add named figures, breaking lines only between them."""
        lines: list[Text] = []
        for name, figure in facts:
            fact = Text.assemble((f"{printable(name)} ", "dim"), printable(figure))
            if lines and lines[-1].cell_len + 3 + fact.cell_len <= self.width:
                lines[-1] = Text.assemble(lines[-1], "   ", fact)
            else:
                lines.append(fact)
        for line in lines:
            self.draw(_wrapped(line, self.width))


def _wrapped(text: Text, width: int) -> list[Text]:
    starts = [] if language() == ENGLISH else breaks_without_spaces(text.plain, width)
    parts = text.divide(starts) if starts else [text]
    lines = [line for part in parts for line in part.wrap(_WRAPPER, width)]
    for line in lines:
        line.rstrip()
    return lines


def _folded(text: str, width: int) -> str:
    """Fold a long name onto a few lines, so that names which start alike stay distinct."""
    if cell_len(text) <= width:
        return text
    lines = _wrapped(Text(text[:200]), width)
    kept = "\n".join(line.plain for line in lines[:NAME_LINES])
    return kept + "…" if len(lines) > NAME_LINES else kept


def _widths(columns: Sequence[Sequence[str]]) -> list[int]:
    return [max(cell_len(line) for cell in cells for line in cell.split("\n")) for cells in columns]


def _abreast(
    cells: Sequence[Text], widths: Sequence[int], is_left: Sequence[bool], low: bool = False
) -> Iterator[Text]:
    """Set cells side by side. With `low`, the shorter ones stand at the foot of the row."""
    columns = [cell.plain.split("\n") for cell in cells]
    height = max(map(len, columns))
    for lines in columns:
        at = 0 if low else len(lines)
        lines[at:at] = [""] * (height - len(lines))
    for texts in zip(*columns, strict=True):
        line = Text()
        for text, cell, width, left in zip(texts, cells, widths, is_left, strict=True):
            spare = " " * (width - cell_len(text))
            line.append("" if left else spare).append(text, cell.style)
            line.append((spare if left else "") + " " * GAP)
        yield line


def _colour(row: Row, table: Table) -> str:
    return ACCENT if row.band is None else colour_of(row.band, table.bands)


def _styled(text: str, row: Row, table: Table, column: int) -> Text:
    if row.stands_out:
        return Text(text, "bold")
    return Text(text, _colour(row, table) if column == 0 and row.band is not None else "")


def _bars(table: Table, column: int, width: int) -> list[Text]:
    values = [max(row.cells[column] or 0, 0) for row in table.rows]
    bars = []
    for row, value in zip(table.rows, values, strict=True):
        eighths = max(round(value / (max(values) or 1) * width * 8), int(value > 0))
        bars.append(
            Text("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip(), _colour(row, table))
        )
    return bars


def _listed(items: Sequence[str], joint: str, width: int) -> str:
    """Wrap a list onto a few lines, and leave out its middle if it needs more."""
    lines = [""]
    for word in *(item + joint for item in items[:-1]), items[-1]:
        if lines[-1] and cell_len(lines[-1]) + 1 + cell_len(word) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    if len(lines) > NAME_LINES and len(items) > 5:
        return _listed([*items[:2], "…", items[-1]], joint, width)
    return "\n".join(lines)


def _histogram(page: Page, bands: Bands, prices: Prices) -> None:
    """Add a histogram to the page, with the edges marked on its axis."""
    page.gap()
    width = page.width - 8
    bins = Bins.over(prices, bands.scale, bands.edges, width)
    inside = bins.inside(bands.edges)
    # Each character is a bar. With more bands than characters, the prices are drawn without bands.
    has_bands = len(inside) < width
    bars = bins.bars(bands.edges if has_bands else [], one_per_bin=True)
    heights = bars.heights(prices)
    eighths = np.ceil(heights / heights.max() * 8 * HISTOGRAM_ROWS - 1e-9).astype(int)
    of_band = {band: colour_of(band, bands.k) if has_bands else "dim" for band in set(bars.bands)}
    colours = [of_band[band] for band in bars.bands]
    for row in reversed(range(HISTOGRAM_ROWS)):
        blocks = "".join(" ▁▂▃▄▅▆▇█"[level] for level in (eighths - 8 * row).clip(0, 8))
        page.draw([Text.assemble(*zip(blocks.rstrip(), colours, strict=False))])
    marked = inside if has_bands else []
    places = bars.limits[:-1].searchsorted(marked).clip(max=width - 1)
    marks = list(zip(places.tolist(), map(money, marked), strict=True))
    axis = ["─"] * width
    for at, _ in marks:
        axis[at] = "┬"
    page.paragraph("".join(axis), "dim")
    start, stop = (money(float(f"{limit:.3g}")) for limit in bins.ends)
    low = f"…{start}" if bins.more_below else money(prices.values[0])
    high = f"{stop}…" if bins.more_above else money(prices.values[-1])
    page.paragraph(_labels([*marks, (0, low), (width, high)], width))


def _labels(marks: list[tuple[int, str]], width: int) -> str:
    """Centre each label on its place. Where two collide, the earlier in the list stays."""
    line = [" "] * width
    for at, text in marks:
        size = cell_len(text)
        start = max(min(at - size // 2, width - size), 0)
        if set(line[max(start - 1, 0) : start + size + 1]) <= {" "}:
            line[start : start + size] = [text] + [""] * (size - 1)
    return "".join(line)


def to_terminal(tables: Sequence[Table], stream: TextIO | None) -> str:
    """Show all of a result's tables."""
    return with_tables(Page(stream), tables).text()


def bands_to_terminal(bands: Bands, stream: TextIO | None) -> str:
    """Show the tables of bands and, if they have no groups, a histogram."""
    page = with_tables(Page(stream), tables_of(bands))
    if not bands.groups and bands.prices and len(bands.prices) > 1:
        _histogram(page, bands, bands.prices)
    return page.text()


def with_tables(page: Page, tables: Sequence[Table]) -> Page:
    """Add the tables to the page, and return it."""
    for table in tables:
        page.table(table)
    return page
