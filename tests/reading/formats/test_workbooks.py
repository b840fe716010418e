"""Workbooks are read as people lay them out."""

import io
import struct
import zipfile
from contextlib import nullcontext

import openpyxl
import pytest
import xlwt

from pricebands.core.errors import DataError
from pricebands.reading import ReadOptions, read_files
from pricebands.reading.formats.sheet_layout import require_one_currency_in_xlsb, sign_in_format


def read(*paths, **options):
    with read_files(ReadOptions(files=tuple(map(str, paths)), **options)) as reader:
        batches = [rows for _, some in reader.whole_rows() for rows in some]
        return [price for rows in batches for price in rows.prices[rows.usable].tolist()]


@pytest.fixture
def book(tmp_path):
    def make(*sheets, merged=(), formats=None, name="a.xlsx"):
        made = openpyxl.Workbook()
        for at, rows in enumerate(sheets):
            sheet = made.create_sheet() if at else made.active
            for row in rows:
                sheet.append(row)
        for cells in merged:
            made.active.merge_cells(cells)
        for cell, code in (formats or {}).items():
            made.active[cell].number_format = code
        made.save(tmp_path / name)
        return tmp_path / name

    return make


def test_the_first_sheet_with_a_price_is_read(book):
    notes, orders = [["Read me"], ["Hello"]], [["item", "Unit price"], ["a", 5]]
    path = book(notes, orders, [["item", "price"], ["a", 7], ["b", 8]])
    assert read(path) == read(path, columns=("Unit price",)) == [5]
    assert read(path, columns=("price",)) == [7, 8]


def test_a_sheet_whose_price_is_only_a_loosely_named_total_is_not_passed_over(book):
    orders = [["order", "total invoice value"], [1, 5.5], [2, 7.5]]
    assert read(book(orders, [["a", 1], ["b", 1]])) == [5.5, 7.5]


def test_a_tie_on_the_first_sheet_is_not_passed_over(book):
    with pytest.raises(DataError, match="several columns"):
        read(book([["Net price", "Gross price"], [5, 6]], [["price"], [7]]))


@pytest.mark.parametrize("header", [["item", "price"], ["price", "item"]])
def test_a_heading_is_no_price(book, header):
    assert read(book([header, [2024], [5, 5]], merged=["A2:B2"])) == [5]


@pytest.mark.parametrize(("name", "prices"), [("Price", [900, 900, 4]), ("Order total", [900, 4])])
def test_a_merged_price_fills_its_range_and_a_total_counts_once(book, name, prices):
    path = book([["item", name], ["a", 900], ["b"], ["c", 4]], merged=["B2:B3"])
    assert read(path) == prices


def test_a_condition_sees_a_merged_amount_on_each_row_and_a_sum_once(book):
    path = book([["price", "Fee"], [1, 1.299], [2], [3, 0.5]], merged=["B2:B3"])
    assert read(path, where=("Fee>1",)) == [1, 2]
    assert read(path, weight="Fee") == [1, 3]


@pytest.mark.parametrize(
    ("code", "sign"),
    [
        ('"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "$"),
        ("#,##0.00\\ [$€-407]", "€"),
        ("_-[$£-809]* #,##0.00_-;\\-[$£-809]* #,##0.00_-;_-@_-", "£"),
        ("[$CHF]\\ #,##0", "CHF"),
        ('#,##0" zł"', "zł"),
        ("[$-409]#,##0.00", None),
        ("#,##0.00\\ _€", None),
        ('0" kg"', None),
    ],
)
def test_the_sign_in_a_number_format(code, sign):
    found = sign_in_format(code)
    assert (found and found.text) == sign


def test_number_formats_are_evidence_of_currency(book):
    rows, euro, yen = [["shop", "price"], ["a", 5], ["b", 900]], "0 [$€-407]", "[$¥-411]0"
    path = book(rows, formats={"B2": euro, "B3": yen})
    with pytest.raises(DataError, match="currenc"):
        read(path)
    assert read(path, where=("shop=a",)) == [5]
    with pytest.raises(DataError, match="currenc"):
        read(book(rows, formats={"B2": euro}), book(rows, formats={"B2": yen}, name="b.xlsx"))
    built_in = openpyxl.styles.numbers.BUILTIN_FORMATS[7]
    assert read(book(rows, formats={"B2": euro, "B3": built_in})) == [5, 900]


def test_number_formats_of_xls_are_evidence_of_currency(tmp_path):
    def xls(second_format):
        made = xlwt.Workbook()
        made.add_sheet("Notes").write(0, 0, "Read me")
        sheet = made.add_sheet("Orders")
        for row, (shop, price, code) in enumerate(
            [("shop", "price", "General"), ("a", 5, "0 [$€-407]"), ("b", 900, second_format)], 2
        ):
            sheet.write(row, 1, shop)
            sheet.write(row, 2, price, xlwt.easyxf(num_format_str=code))
        made.save(tmp_path / "a.xls")
        return tmp_path / "a.xls"

    with pytest.raises(DataError, match="currenc"):
        read(xls("[$¥-411]0"))
    assert read(xls("[$¥-411]0"), where=("shop=b",)) == [900]
    for code in "0.00 [$€-407]", "General", '"$"#,##0.00_);("$"#,##0.00)':
        assert read(xls(code)) == [5, 900]


def ods(path, *rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_open_document_has_merged_cells_and_currencies(tmp_path):
    def cell(value, more="", tag="table-cell"):
        return f'<table:{tag} office:value-type="currency" office:value="{value}" {more}/>'

    head = '<table:table-cell office:value-type="string"><text:p>price</text:p></table:table-cell>'
    merged = cell(9, 'table:number-rows-spanned="2"'), cell(77, tag="covered-table-cell")
    assert read(ods(tmp_path / "a.ods", head, *merged, cell(4))) == [9, 9, 4]
    mixed = cell(9, 'office:currency="EUR"'), cell(900, 'office:currency="JPY"')
    with pytest.raises(DataError, match="currenc"):
        read(ods(tmp_path / "a.ods", head, *mixed))


@pytest.mark.parametrize(("second", "is_refused"), [('"€"0', True), ("[$$-409]0.00", False)])
def test_an_xlsb_with_formats_in_two_currencies_is_refused(second, is_refused):
    def record(number, code):
        body = struct.pack("<HI", number, len(code)) + code.encode("utf-16-le")
        return bytes([44, len(body)]) + body

    with zipfile.ZipFile(io.BytesIO(), "w") as book:
        book.writestr("xl/styles.bin", record(164, '"$"#,##0') + record(165, second))
        with pytest.raises(DataError, match="as xlsx") if is_refused else nullcontext():
            require_one_currency_in_xlsb(book, "a.xlsb")
