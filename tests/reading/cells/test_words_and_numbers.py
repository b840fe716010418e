"""Words around a price, millions in a count, numbers as dates, and files with no header."""

from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import all_prices, csv_of, read

from pricebands import DataError
from pricebands.core.arrow_arrays import cells_of
from pricebands.core.model import NO_DATE
from pricebands.reading.cells import dates
from pricebands.reading.cells.money import CellKind, parse, parse_count


@pytest.mark.parametrize(
    "cell",
    [
        *("ab 2,99 €", "Your Price: $2.99", "Jetzt nur 2,99 €", "a partire da 2,99 €"),
        *("por apenas R$ 2,99", "As low as $2.99", "från 2,99 kr", "Цена от 2,99 ₽"),
        *("2,99 € + IVA", "2,99€+IVA 21%", "2,99 € inkl. MwSt.", "2,99 € TTC", "€ 2,99 incl. btw"),
        *("2,99 € inkl. 19% MwSt., zzgl. Versand", "2,99 руб. с НДС", "2,99 € (IVA incluido)"),
        *("£2.99 ex VAT", "2,99 €/kg inkl. MwSt.", "2,99 € c/IVA", "2,99 TL KDV dahil"),
        *("$2. 99", "2, 99 €", "2. 99", "2,99 HT", "£2.99 net"),
    ],
)
def test_words_around_a_price_leave_it_as_it_is(file, cell):
    assert all_prices(read(file(csv_of([cell])))) == [2.99]


@pytest.mark.parametrize(
    "cell",
    [
        *("Save $5", "Was $30", "Up to $5", "You save: $5", "Old price: $5", "Sale 2024"),
        *("$1.20 VAT", "$5 + $1 VAT", "+ IVA 21%", "10, 20", "$1. 5", "$1, 299", "$1.50. 25"),
    ],
)
def test_other_words_make_it_unreadable(cell):
    assert parse(cell).kind == CellKind.MUDDLED


@pytest.mark.parametrize("cell", ["3M", "2 m", "1.5 M", "３Ｍ", "x3M", "Qty: 3M", "-3M"])
def test_bare_millions_are_no_count(cell):
    assert parse_count(cell).kind == CellKind.MUDDLED


@pytest.mark.parametrize("cell", ["3M+", "3m+", "3M sold", "3 m sold", "$3M", "£3m", "3000k"])
def test_millions_count_with_a_plus_a_word_or_a_sign(cell):
    assert float(parse_count(cell).literal) == 3e6


def test_a_condition_still_compares_millions(file):
    path = file("size,price\n19M,5\n2M,7\n")
    assert all_prices(read(path, where=("size>10M",))) == [5]


NUMBERS = {
    "32874": "1990-01-01T00:00:00",
    "51135": "2039-12-31T00:00:00",
    "45444.75": "2024-06-01T18:00:00",
    "45444,5": "2024-06-01T12:00:00",
    "946684800": "2000-01-01T00:00:00",
    "2208988799": "2039-12-31T23:59:59",
    "946684800000": "2000-01-01T00:00:00",
    "2208988799999": "2039-12-31T23:59:59",
    "20240131": "2024-01-31T00:00:00",
}


def test_numbers_are_dates_within_likely_years():
    found = dates.of_cells(cells_of(list(NUMBERS)))
    moments = (found.days * 86_400 + found.seconds()).astype("datetime64[s]")
    assert list(moments.astype(str)) == list(NUMBERS.values())


@pytest.mark.parametrize(
    "pattern", ["%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y年%m月%d日", "%Y%m%d", "%Y/%m/%d %I:%M PM"]
)
def test_dates_of_one_shape_read_as_they_do_among_others(pattern):
    moments = (datetime(2023, 1, 1) + timedelta(seconds=987_654 * at) for at in range(90))
    texts = [f"{moment:{pattern}}" for moment in moments]
    alone, mixed = (dates.of_cells(cells_of(["x", *texts])[first:]) for first in (1, 0))
    assert NO_DATE not in alone.days and alone.days.tolist() == mixed.days[1:].tolist()
    assert alone.seconds().tolist() == mixed.seconds()[1:].tolist()


def test_other_numbers_are_no_dates():
    cells = """32873 51136 946684799 2208988800 946684799999 2208988800000 2024 52 202405
    2024013112 202401311230 $45444 45,444 1.71711E+12"""
    assert (dates.of_cells(cells_of(cells.split())).days == NO_DATE).all()


@pytest.mark.parametrize("kind", [str, int, float])
@pytest.mark.parametrize(
    "days", [(45443, 45444), (1717113600, 1717243200), (1717113600000, 1717243200000)]
)
def test_a_condition_on_a_date_reads_numbers_as_dates(tmp_path, days, kind):
    path = tmp_path / "a.parquet"
    pq.write_table(pa.table({"x": list(map(kind, days)), "price": [10, 20]}), path)
    assert all_prices(read(path, where=("x>=2024-06-01",))) == [20]


@pytest.mark.parametrize(
    ("name", "is_date"),
    [
        *((name, True) for name in ("Order Date", "created_at", "timestamp", "Bestelldatum")),
        *((name, False) for name in ("Paid", "Sold", "Sales to date", "Data used", "id")),
    ],
)
def test_only_a_plain_name_makes_numbers_dates(cli, file, name, is_date):
    path = file(f"{name},price\n45200,10\n45444,20\n")
    assert (cli.json("report", path)["columns"]["date"] == name) == is_date
    assert all_prices(read(path, where=(f"{name}>=2024",))) == ([20] if is_date else [10, 20])
    assert all_prices(read(path, where=(f"{name}>45300",))) == [20]
    assert cli.json("report", path, "--date", name)["columns"]["date"] == name


@pytest.mark.parametrize("text", ["lamp,9\nmug,3\n", "1,lamp,$9,4\n2,mug,$3,1\n"])
def test_with_no_header_the_one_column_of_money_is_the_price(file, text):
    assert np.sum(all_prices(read(file(text), columns=(), no_header=True))) == 12


@pytest.mark.parametrize("text", ["lamp,9,4\nmug,3,1\n", "lamp,9,$4,$5\nmug,3,$1,$2\n"])
def test_with_no_header_several_columns_of_money_are_numbered(file, text):
    with pytest.raises(DataError, match=r'--no-header.* 1 \("lamp"\), 2 \("9"\)'):
        read(file(text), columns=(), no_header=True)
