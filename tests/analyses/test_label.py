import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import csv_of, rows_of, table_text

from pricebands.reading.formats import stream


@pytest.fixture
def bands(saved, ten):
    return saved("jenks", ten, "-k", 3)


def test_every_cell_keeps_its_text(cli, file, bands):
    path = file('id;price;note\r\n007;"20";"a;\nb"\r\n008;n/a;1.10\r\n009;1e6;\r\n010;-4;NA\r\n')
    assert cli.out("label", path, "--bands", bands) == (
        'id;price;note;band;band_label\r\n007;"20";"a;\nb";2;20–30\r\n008;n/a;1.10;;\r\n'
        "009;1e6;;3;30 and up\r\n010;-4;NA;1;Under 20\r\n"
    )


@given(
    rows=st.lists(st.tuples(st.text('é ,;="\n', max_size=6), st.integers(0, 50)), min_size=1),
    block=st.integers(16, 200),
)
def test_rows_keep_their_order_across_blocks(cli, file, bands, monkeypatch, rows, block):
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    path = file(table_text(["note", "price"], rows, quoting=csv.QUOTE_NONNUMERIC))
    found = rows_of(cli.out("label", path, "--bands", bands, "-d", ",", "--encoding", "utf-8"))
    expected = [(note, str(price), str(1 + (price >= 20) + (price >= 30))) for note, price in rows]
    assert [(row["note"], row["price"], row["band"]) for row in found] == expected


def test_a_column_called_band_is_never_overwritten(cli, file, bands):
    (row,) = rows_of(cli.out("label", file("Band,price\nABBA,25\n"), "--bands", bands))
    assert row == {"Band": "ABBA", "price": "25", "band_2": "2", "band_label_2": "20–30"}


def test_totals_and_rejected_rows_stay_without_a_band(cli, file, bands):
    path = file("item,price\na,5\nb,25\nTotal,30\n")
    rows = rows_of(cli.out("label", path, "--bands", bands, "--where", "item!=a"))
    assert [row["band"] for row in rows] == ["", "2", ""]


def test_the_saved_decimal_mark_settles_a_small_file(cli, file, saved):
    bands = saved("jenks", file(csv_of(["9,50", "2.000,00"], ";")), "-k", 2)
    (row,) = rows_of(cli.out("label", file(csv_of(["1.999"])), "--bands", bands))
    assert row["band"] == "2"


def test_another_currency_is_refused(cli, file, saved):
    bands = saved("jenks", file(csv_of(["$5", "$9"])))
    assert "saved bands are in $" in cli.refusal("label", file(csv_of(["5 €"])), "--bands", bands)


def test_groups_have_their_own_bands_and_an_unseen_one_gets_the_top_level(cli, file, saved):
    fitted = file("shop,price\na,1\na,3\nb,100\nb,300\n")
    bands = saved("jenks", fitted, "-k", 2, "--by", "shop", "--scale", "log")
    done = cli("label", file("shop,price\na,5\nb,50\nnew,5\nnew,90\nb,0\n"), "--bands", bands)
    assert [row["band"] for row in rows_of(done.out)] == ["2", "1", "1", "2", "0"]
    assert "all rows for new" in done.err


def test_several_files_share_one_header(cli, file, bands):
    first, second = file("id,price\n1,5\n"), file("ID,Price\n2,25\n", "second.csv")
    assert len(rows_of(cli.out("label", first, second, "--bands", bands))) == 2
    swapped = file("price,id\n25,2\n", "swapped.csv")
    assert "other columns" in cli.refusal("label", first, swapped, "--bands", bands)


def test_a_late_fault_leaves_no_output(cli, file, bands):
    assert "line 4" in cli.refusal("label", file("id,price\n1,5\n2,6\n3,1,299\n"), "--bands", bands)
