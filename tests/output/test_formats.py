"""Every table in every format, and `label`'s files."""

import codecs
import datetime
import gzip
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from support import EXAMPLE, rows_of, table_text

import pricebands
from pricebands.core.documents import to_json
from pricebands.output.labelled import typed
from pricebands.output.style import colour_of
from pricebands.reading.formats import stream

COMMANDS = [
    "auto --by category",
    "choose-k --by category",
    "compare",
    "cluster -c price -c qty -k 2",
    "check",
    "report",
]
STARTS = {".html": b"<!doctype html", ".xlsx": b"PK", ".md": b"## price", ".txt": b"price"}
HOSTILE = ["<script>alert(1)</script>", "=1+1", "a|b [x](http://y)", "007"]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_is_what_its_name_says(cli, saved, tmp_path, command):
    more = ["--bands", saved("auto", EXAMPLE)] if command == "check" else []
    for suffix, start in STARTS.items():
        path = saved(*command.split(), EXAMPLE, *more, name=f"out{suffix}")
        assert path.read_bytes().lower().startswith(start.lower())
    tabs, commas = (cli.out(*command.split(), EXAMPLE, *more, "-f", f) for f in ("tsv", "csv"))
    assert rows_of(tabs, delimiter="\t") == rows_of(commas)


def cells_of(path):
    return [
        [(cell.value, cell.data_type) for cell in row]
        for row in openpyxl.load_workbook(path).active
    ]


def test_users_text_stays_text(cli, file, saved):
    arguments = (
        "jenks",
        file(table_text(["g", "price"], [(name, 5) for name in HOSTILE])),
        "--by",
        "g",
        "--names",
        "=A1",
    )
    page, markdown = (cli.out(*arguments, "-f", format) for format in ("html", "markdown"))
    assert "<script>alert" not in page and "&lt;script&gt;" in page
    assert r"\<script\>" in markdown and r"a\|b \[x\](http\://y)" in markdown
    cells = [cell for row in cells_of(saved(*arguments, name="a.xlsx")) for cell in row]
    assert ("=A1", "s") in cells and (20, "n") in cells and "f" not in dict(cells).values()


def test_tables_name_things_as_the_user_does(cli):
    shown = cli.out("kmeans", EXAMPLE, "--weight", "qty", "--where", "qty>0", "--scale", "log")
    assert " qty " in shown and "Geometric mean" in shown


@pytest.mark.parametrize("k", [2, 5, 12])
def test_dearer_bands_are_darker(k):
    colours = [bytes.fromhex(colour_of(band, k)[1:]) for band in range(1, k + 1)]
    lightness = [0.3 * red + 0.59 * green + 0.11 * blue for red, green, blue in colours]
    assert lightness == sorted(set(lightness), reverse=True)


@pytest.fixture
def labelled(cli, saved, ten, tmp_path):
    bands = saved("jenks", ten, "-k", 3)

    def write(path, name):
        cli.out("label", path, "--bands", bands, "-o", tmp_path / name)
        return tmp_path / name

    return write


MIXED = 'sku,n,note,price\n007,1,=1+1,$5.00\n8,2.5,7,"$1,200.00"\n\n9,,x,\n'


@pytest.mark.parametrize("block", [30, 1000])
def test_label_to_typed_files(file, labelled, monkeypatch, block):
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    assert pyarrow.parquet.read_table(labelled(file(MIXED), "a.parquet")).to_pydict() == {
        "sku": ["007", "8", "9"],
        "n": [1, 2.5, None],
        "note": ["=1+1", "7", "x"],
        "price": [5, 1200, None],
        "band": [1, 3, None],
        "band_label": ["Under 20", "30 and up", None],
    }
    first, second = cells_of(labelled(file(MIXED), "a.xlsx"))[1:3]
    assert first == [("007", "s"), (1, "n"), ("=1+1", "s"), (5, "n"), (1, "n"), ("Under 20", "s")]
    assert [value for value, _ in second[:4]] == ["8", 2.5, "7", 1200]


def test_typed_columns_keep_their_types(labelled, tmp_path):
    table = pa.table(
        {"day": [datetime.date(2024, 1, 2)], "id": [2**60], "code": ["12"], "price": [5.5]}
    )
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet")
    assert (
        pyarrow.parquet.read_table(labelled(tmp_path / "in.parquet", "a.parquet")).select(range(4))
        == table
    )
    sheet = labelled(tmp_path / "in.parquet", "a.xlsx")
    expected = [datetime.datetime(2024, 1, 2), str(2**60), "12", 5.5]
    assert [value for value, _ in cells_of(sheet)[1][:4]] == expected
    assert [value for value, _ in cells_of(labelled(sheet, "b.xlsx"))[1][:4]] == expected


def test_label_to_other_text(cli, file, labelled, saved, ten):
    assert (
        gzip.decompress(labelled(file(MIXED), "a.csv.gz").read_bytes())
        == labelled(file(MIXED), "a.csv").read_bytes()
    )
    assert (
        labelled(file(MIXED), "a.tsv").read_text().splitlines()[2]
        == "8\t2.5\t7\t$1,200.00\t3\t30 and up"
    )
    assert "cannot write" in cli.refusal(
        "label", ten, "--bands", saved("jenks", ten), "-o", "a.html", status=2
    )


@pytest.mark.parametrize(
    ("encoding", "bom"), [("utf-8", False), ("utf-8-sig", True), ("cp1252", True)]
)
def test_a_file_from_excel_goes_back_with_a_bom(file, labelled, monkeypatch, encoding, bom):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 200)
    text = "item,price\n" + "tea,5\n" * 100 + "thé café crème brûlée à la française,9\n"
    assert (
        labelled(file(text.encode(encoding)), "a.csv").read_bytes().startswith(codecs.BOM_UTF8)
        == bom
    )


@pytest.mark.parametrize(("rows", "status"), [(3, 0), (4, 1)])
def test_too_many_rows_for_a_sheet(cli, file, saved, ten, tmp_path, monkeypatch, rows, status):
    monkeypatch.setattr(typed, "SHEET_ROWS", 4)
    done = cli(
        "label",
        file("price\n" + "5\n" * rows),
        "--bands",
        saved("jenks", ten),
        "-o",
        tmp_path / "a.xlsx",
    )
    assert (done.status, (tmp_path / "a.xlsx").exists()) == (status, not status)


def test_results_show_themselves(tmp_path):
    bands = pricebands.auto(EXAMPLE, by="category")
    bands.save(tmp_path / "bands.json")
    for result in bands, pricebands.load(tmp_path / "bands.json"), pricebands.check(EXAMPLE, bands):
        assert (
            "<table" in result._repr_html_()
            and result.plot(title="Tiers").figure.get_suptitle() == "Tiers"
        )


def test_json_holds_awkward_values_or_refuses_them():
    awkward = {"caf\udce9": ["caf\udce9", "é", 10**30, 2**63 - 1, 20.0, 1e-7]}
    assert json.loads(to_json(awkward)) == {"caf?": ["caf?", "é", 1e30, 2**63 - 1, 20, 1e-7]}
    with pytest.raises(ValueError, match="nan"):
        to_json({"gvf": float("nan")})
