"""Delimited text, as people save it."""

import bz2
import csv
import gzip
import io
import re
import subprocess
import sys

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_prices, csv_of, read, table_text

from pricebands import DataError
from pricebands.core.model import Skipped
from pricebands.reading import ReadOptions, read_files
from pricebands.reading.formats import stream
from pricebands.reading.formats.csv import records
from pricebands.reading.formats.header import find_header

CLEAN = "id,price,note\n1,9.5,a\n2,20,b\n3,30.25,c\n"
THREE = [9.5, 20, 30.25]
SAME_AS_CLEAN = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n") + ",,\n,,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on rows only": "id,price\n1,9.5,\n2,20,\n3,30.25,\n",
    "title rows": "Orders, March\n# exported today\n\n" + CLEAN,
    "header case": CLEAN.replace("price", " PRICE "),
    "quoted line breaks": CLEAN.replace(",a", ',"a\n4,5,""x"""'),
    "an address": CLEAN.replace(",b", ',"12 Main St, Apt 4\nSpringfield, IL, 62704"'),
    "a note beside the table": "id,price,\n1,9.5,\n2,20,see invoice 12\n3,30.25,\n",
    "stray quotes": CLEAN.replace(",a", ',5" disk').replace(",c", ',12" x 3"'),
    "spaces after separators": CLEAN.replace(",", ", ").replace(" b", ' "b, c"'),
    "tabs and no quoting": 'note\tprice\n"Best Dad cap\t9.5\n10" case\t20\n"A" b\t30.25\n',
    "tabs and a quoted line break": 'price\tnote\n9.5\t"a\nb"\n20\tc\n30.25\td\n',
    "backslash quotes": CLEAN.replace(",a", ',"27\\" tv, 4K"').replace(",b", ',"5\\""'),
    "a folder path in quotes": CLEAN.replace(",a", ',"C:\\"'),
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bz2": bz2.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
}
REFUSED = {
    "id,price,qty\n1,20.00,1\n2,1,299.00,1\n3,5.00,1\n": "line 3 has more fields",
    "id,price,note\n1,20.00,a\n2,1,299.00,\n3,5.00,\n": "line 3 has more fields",
    'price,name\n1,a\n2,"b\n3,c\n4,d\n': "quote that opens on line 3",
    'price,name\n1,"a\n2,"b"\n3,c\n': "quote that opens on line 2",
    'item,price\na,10\n"Best mug,15\nb,20\nTV 32",30\nd,40\n': "quote that opens on line 3",
    'item,price\na,10\n",20\n",30\n': "quote that opens on line 3",
    "item,price,\na,10.00,\nb,1,299.00\nc,30.00,\n": "line 3 has more fields",
    "id,price,qty\n1,20.00,1\n2,35.00,1\n3,12": "middle of line 4",
    "price,price\n1,5\n2,6\n": "2 columns called",
    "id,prices_eur\n1,5\n": 'closest are "prices_eur"',
    "id,price\n": "no rows under the header",
    "\n\n": "is empty",
    "id,price\n1,\n": "blank",
    "id,price\n1,soon\n": '"soon" on line 2',
    "id,price\n1,5\n2,2e15\n": "line 3 is past the limit of 1e15",
    csv_of(["5"] * 20 + ["10-20"] * 4): "not one price",
    gzip.compress(CLEAN.encode() * 99)[:-12]: "cut-off",
    "<html><table><tr><th>price</th></tr>": "is HTML.*xlsx",
    "price, qty\n10,12\n20,15\n": "one price or two cells",
    b"%PDF-1.7 and so on": "not a table",
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_the_same_result_as_a_clean_file(file, form):
    dataset = read(file(SAME_AS_CLEAN[form]))
    assert (all_prices(dataset), dataset.input.rows, dataset.notices) == (THREE, 3, ())


@pytest.mark.parametrize("content", REFUSED, ids=REFUSED.values())
def test_a_refusal_names_the_cause(file, content):
    with pytest.raises(DataError, match=REFUSED[content]):
        read(file(content))


@pytest.mark.parametrize(
    ("encoding", "column", "names", "sign"),
    [
        ("cp1252", "coût", "thé café crème", "€"),
        ("cp1251", "цена", "молоко хлеб колбаса", " руб."),
        ("cp1250", "cena", "Książki Odzież Łóżka", " zł"),
        ("cp1253", "τιμή", "βιβλία παπούτσια ρούχα", " €"),
        ("cp1254", "fiyatı", "çamaşır buzdolabı yağmurluk", " TL"),
        ("cp1255", "מחיר", "ספרים נעליים בגדים", " ₪"),
        ("cp1256", "السعر", "الكتب الأحذية الملابس", " ريال"),
        ("cp874", "ราคา", "หนังสือ รองเท้า เสื้อผ้า", " บาท"),
        ("gbk", "价格", "苹果手机 笔记本电脑 数码相机", "元"),
        ("big5", "價格", "蘋果 香蕉 柳橙", "元"),
        ("shift_jis", "価格", "青森県産りんご 有田みかん詰め合わせ 冷凍ぶどう", "円"),
        ("euc_kr", "가격", "사과 바나나 오렌지", "원"),
    ],
)
def test_encodings(file, encoding, column, names, sign):
    rows = [(name, f"{price}{sign}") for name, price in zip(names.split(), THREE, strict=True)]
    path = file(table_text(["item", column], rows).encode(encoding))
    for given_encoding in None, encoding:
        dataset = read(path, columns=(column,), by="item", encoding=given_encoding)
        assert (all_prices(dataset), set(dataset.groups)) == (THREE, set(names.split()))


@given(
    notes=st.lists(st.text('ab ,;"\n\r', max_size=8), min_size=1, max_size=25),
    block=st.integers(8, 90),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL]),
)
def test_rows_and_line_numbers_hold_wherever_a_block_ends(
    file, monkeypatch, notes, block, line_end, quoting
):
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    rows = [(note, 100 + price, note) for price, note in enumerate(notes)]
    text = table_text(["a", "price", "b"], rows, lineterminator=line_end, quoting=quoting)
    dataset = read(file(f"{text}x,soon,y{line_end}"), delimiter=",")
    assert all_prices(dataset) == list(range(100, 100 + len(notes)))
    last_line = len(io.StringIO(text, newline="").readlines()) + 1
    assert dataset.notices[0].detail == f'See "soon" on line {last_line}.'


def test_a_late_cell_settles_the_mark_for_earlier_blocks(file, monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 64)
    dataset = read(file(csv_of(["22,368"] * 200 + ["261,96"])))
    assert all_prices(dataset) == [22.368] * 200 + [261.96]


def test_short_rows_are_blank_with_a_notice(file):
    dataset = read(file("id,price,note\n1,5,a\n2,6\n3\n4,7,b\n"))
    assert (all_prices(dataset), dataset.input.skipped) == ([5, 6, 7], Skipped(blank=1))
    assert "short_rows" in [notice.code for notice in dataset.notices]


def test_a_row_past_the_limit_is_refused(file):
    with pytest.raises(DataError, match="line 3 passes the limit of 16 MiB"):
        read(file(f'price,note\n1,a\n2,"{"x" * (17 << 20)}"\n'))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {"columns": ("2",)}),
        (CLEAN, {"columns": ()}),
        ("cost\n9.5\n20\n30.25\n", {"columns": ()}),
        ("Price, EUR\n9,5\n20\n30,25\n", {"columns": ()}),
        ("Price, EUR;id\n9,5;1\n20,0;2\n30,25;3\n", {"columns": ()}),
        ("9.5\n20\n30.25\n", {"columns": ()}),
        ("Price,price\n1,9.5\n2,20\n3,30.25\n", {}),
        (CLEAN.partition("\n")[2], {"columns": ("2",), "no_header": True}),
        ("price,1\n" + CLEAN, {"skip_lines": 1}),
        (CLEAN.replace(",", "~"), {"delimiter": "~"}),
    ],
)
def test_choosing_the_column(file, content, options):
    assert all_prices(read(file(content), **options)) == THREE


def test_files_are_pooled_whatever_their_layout(file):
    other = file("price;id\n7,5;1\nsoon;2\n", "other.csv")
    assert all_prices(read(file(CLEAN), other)) == [7.5, *THREE]
    dataset = read(file(CLEAN), file("price;id\n7;1\nsoon;2\n", "other.csv"))
    assert all_prices(dataset) == [7, *THREE]
    assert f"line 3 of {other}" in dataset.notices[0].detail


def test_a_pooled_file_borrows_a_mark_only_from_its_own_layout(file):
    open_mark = file("id;price\n1;22,368\n", "a.csv")
    assert all_prices(read(open_mark, file("id;price\n2;1,5\n"))) == [1.5, 22.368]
    american = file('id,price\n1,"1,299"\n', "us.csv")
    assert all_prices(read(american, file("id;price\n2;1,5\n"))) == [1.5, 1299]
    with pytest.raises(DataError, match="--decimal"):
        read(american, file('id,price\n2,"1,5"\n'))


@pytest.mark.parametrize("block", range(20, 70, 7))
def test_names_with_odd_quotes_come_through_whole(file, monkeypatch, block):
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    names = ["Mug", '"Best Dad cap', '10" case', '"Big" desk', "Pen"] * 3
    path = file("name\tprice\n" + "".join(f"{name}\t5\n" for name in names))
    assert set(read(path, by="name").groups) == set(names)
    path = file("name,price\n" + '"27\\" tv",5\nMug,6\n' * 9)
    assert set(read(path, by="name").groups) == {'27" tv', "Mug"}


PADDED = "code\t\tname\t\tprice\t\tchange\n"
PADDED += "1\tlong name\t9.5\t\t-0.3\n2\t\tb\t\t20\t\t1\t\n3\tc\t30.25\t2\n"


def test_columns_padded_with_tabs(file):
    assert all_prices(read(file(PADDED))) == THREE


@pytest.mark.parametrize("text", [PADDED + "4\t\t7\t\t1\n", "id,,price,qty\n1,,5,1\n2,6,1\n"])
def test_short_rows_are_not_lined_up_across_gaps(file, text):
    with pytest.raises(DataError, match="gaps between"):
        read(file(text))


@pytest.mark.parametrize("block", range(44, 52))
def test_the_first_character_past_ascii_may_be_cut_by_a_block(file, monkeypatch, block):
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    path = file("brand,price\n" + "Acme,5\n" * 5 + "Éclat,20\n" * 3)
    assert set(read(path, by="brand").groups) == {"Acme", "Éclat"}


@pytest.mark.parametrize(
    ("first", "present"),
    [
        ("lamp,900 ₽,3", False),
        ("castle,764,173", False),
        ("castle,2023,173", False),
        ("product,2023,2024", True),
        ("region,202301,202302", True),
        ("region,Q1,Q2", True),
        ("product,10,20", True),
        ("region,cost,12", True),
        (",0,1", True),
    ],
)
def test_a_first_row_that_is_plainly_data_is_no_header(first, present):
    rows = [line.split(",") for line in (first, "boat,765,90", "train,790,1200")]
    header = find_header(rows, None, False)
    assert (header.present, header.first_row) == (present, int(present))


@pytest.mark.parametrize(
    "title", ["Price", "Report,Sales", "Shop,Main Street\nOrders,3\n", "Price list,March", "Sales,"]
)
def test_titles_are_passed_over_whatever_the_price_is_called(file, title):
    dataset = read(file(f"{title}\nItem,Unit price\na,9.5\nb,20\nc,30.25\n"), columns=())
    assert (all_prices(dataset), dataset.input.rows) == (THREE, 3)


@pytest.mark.parametrize("times", [1, 100])
@pytest.mark.parametrize("sign", "£€¥")
def test_a_currency_sign_is_not_taken_for_a_letter(file, sign, times):
    text = "item,Unit price\n" + f"Mug,{sign}12.50\nLamp,{sign}5.00\n" * times
    assert set(all_prices(read(file(text.encode("cp1252")), columns=()))) == {5, 12.5}


@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_lines_are_counted_across_slices(monkeypatch, size):
    monkeypatch.setattr(records, "_SLICE", size)
    text = b"a\r\n\r\rb\n\n\r\nc\r\n\r"
    for stop in range(len(text) + 1):
        assert records.count_lines(text, stop) == len(re.findall(rb"\r\n|\r|\n", text[:stop]))


@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_blocks_that_end_with_a_line_lose_nothing(file, monkeypatch, line_end):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 4096)
    rows = [f'"a{line_end}b",{price}' for price in range(2000)]
    path = file(line_end.join(["item,price", *rows]).encode())
    assert all_prices(read(path)) == list(range(2000))


@pytest.mark.parametrize("takes_all", [True, False])
def test_workers_split_every_column_once_all_are_taken(file, monkeypatch, takes_all):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 50)
    path = file("a,price,b\n" + "".join(f"x{at},{at},y{at}\n" for at in range(200)))
    with read_files(ReadOptions((str(path),), whole_rows=True)) as reader:
        cells = []
        for rows in next(sources := reader.whole_rows())[1]:
            ready = len(rows.batch.columns)
            cells += (rows.batch.all_columns()[2] if takes_all else rows.batch.cells(1)).to_pylist()
        sources.close()
    assert ready == (3 if takes_all else 1)
    assert cells == [f"{'y' * takes_all}{at}".encode() for at in range(200)]


def test_a_plain_file_needs_no_compute_functions(file):
    path = file("item,price\n" + "a,1.5\nb,2\n" * 5_000)
    work = f"import pricebands; pricebands.jenks({str(path)!r}, k=2)"
    code = f"{work}; import sys; sys.exit('pyarrow.compute' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize("block", range(30, 70, 7))
def test_a_few_quotes_among_blocks_that_have_none(file, monkeypatch, block, delimiter, line_end):
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    plain = [f"Mug{delimiter}5"] * 40
    quoted = f'"Lamp{delimiter}red{line_end}and tall"{delimiter}"7"'
    rows = [f"name{delimiter}price", *plain, quoted, "", *plain, f"Pen{delimiter}soon", *plain]
    dataset = read(file(line_end.join(rows).encode()))
    assert all_prices(dataset) == [5] * 120 + [7]
    assert "line 85" in dataset.notices[0].detail


def test_beside_whole_prices_other_columns_can_show_thousands_but_not_decimals(file):
    assert all_prices(read(file("price;subtotal\n500;1.199.950\n10.999;500\n"))) == [500, 10999]
    with pytest.raises(DataError, match="decimals or thousands"):
        read(file("price;rating\n500;4.5\n10.999;3\n"))
