"""The workbook of `versus` opens with the summary, Excel's own chart of the shares, and those."""

import io

from pricebands.output.overlay import side_colours
from pricebands.output.report_xlsx import CHART_ROWS, CHART_SIZE, summary_sheet
from pricebands.output.xlsx import Sheet, workbook
from pricebands.results.versus import tables
from pricebands.results.versus.sentences import summary_of
from pricebands.results.versus.versus import Versus


def to_versus_xlsx(versus: Versus, title: str | None) -> bytes:
    """This writes the comparison as the bytes of a workbook."""
    content = io.BytesIO()
    with workbook(content, title) as book:
        _share_series(summary_sheet(book, summary_of(versus).titled(title)), versus)
        figures = book.sheet("Figures")
        for table in tables.detail_tables(versus):
            figures.table(table)
        book.sheet("About").table(tables.about_table(versus))
    return content.getvalue()


def _share_series(sheet: Sheet, versus: Versus) -> None:
    top, table, rows = sheet.row, tables.share_table(versus), range(len(versus.bands))
    sheet.row += CHART_ROWS
    placed = sheet.table(table)
    chart = sheet.book.native.add_chart({"type": "column"})
    columns = (at for at, column in enumerate(table.columns) if column.kind == "share")
    for at, colour in zip(columns, side_colours(versus), strict=True):
        ranges = {"categories": placed.cells(rows, 0), "values": placed.cells(rows, at)}
        chart.add_series(ranges | {"name": placed.title(at), "fill": {"color": colour}, "gap": 60})
    chart.set_y_axis({"num_format": "0%", "major_gridlines": {"visible": False}})
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom"})
    chart.set_size(CHART_SIZE)
    sheet.native.insert_chart(top, 0, chart, {"object_position": 2})
