"""Several outputs, and files or machines that once gave a broken file or a baffling error."""

import datetime
import resource
import sqlite3
import subprocess
import sys

import duckdb
import openpyxl
import pyarrow.parquet as pq
import pytest


def test_each_output_is_written(cli, ten, tmp_path):
    page, book, bands = (tmp_path / name for name in ("a.html", "a.xlsx", "a.json"))
    assert cli.out("jenks", ten, "-q", "-o", page, "-o", book, "-o", bands, "-o", bands) == ""
    assert "<html" in page.read_text() and openpyxl.load_workbook(book).sheetnames
    text, typed = tmp_path / "b.csv", tmp_path / "b.parquet"
    printed = cli.out("label", ten, "--bands", bands, "-o", text, "-o", typed, "-o", "-")
    assert printed == text.read_text() and pq.read_table(typed).num_rows == 10
    first, second = tmp_path / "a.sql", tmp_path / "b.sql"
    cli.out("export", bands, "-o", first, "-o", second)
    assert first.read_text() == second.read_text() == cli.out("export", bands)


def test_no_output_is_written_if_one_cannot_be(cli, ten, tmp_path):
    cli.refusal("jenks", ten, "-o", tmp_path / "a.json", "-o", tmp_path / "no" / "a.html")
    assert not (tmp_path / "a.json").exists()


@pytest.mark.parametrize("command", ["report", "label"])
def test_a_name_that_xml_forbids_makes_a_whole_workbook(cli, file, saved, tmp_path, command):
    path = file("brand\uffff,price\nA\ufffeB,5\nC,50\n")
    bands = saved("fixed", path, "--edges", 10, "--by", "brand\uffff")
    cli.out(command, path, "--bands", bands, "-o", tmp_path / "a.xlsx")
    sheets = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert any("C" in row for sheet in sheets for row in sheet.values)


@pytest.mark.parametrize("connect", [sqlite3.connect, duckdb.connect])
def test_a_database_is_named_as_one(cli, tmp_path, connect):
    database = connect(str(tmp_path / "shop.db"))
    database.execute("create table orders as select 5 as price")
    database.close()
    assert "Pipe a query in" in cli.refusal("auto", tmp_path / "shop.db")


def test_a_duck_is_no_database(cli, file):
    assert cli.json("fixed", file("name of DUCK,price\na,5\n"), "--edges", 3)["input"]["used"] == 1


@pytest.mark.parametrize("code", ["#,##0.00 USD", "0.00 DKK", "0 days", '0.00 "USD"'])
def test_letters_in_a_number_format_make_no_date(cli, tmp_path, code):
    book = openpyxl.Workbook()
    book.active.append(["day", "lap", "price"])
    for row, price in enumerate([0.5, 12.25, 1400.99], 2):
        book.active.append([datetime.date(2026, 1, row), datetime.time(0, 1, 2), price])
        book.active.cell(row, 2).number_format = "mm:ss.0"
        book.active.cell(row, 3).number_format = code
    book.save(tmp_path / "a.xlsx")
    where = "--where", "day>=2026-01-03", "--where", "lap~00:01"
    assert cli.json("fixed", tmp_path / "a.xlsx", "--edges", 99, *where)["breaks"] == [
        12.25,
        12.25,
        1400.99,
    ]


def test_a_full_temporary_folder_is_named():
    done = subprocess.run(
        [sys.executable, "-m", "pricebands", "jenks"],
        input=b"PAR1\x15" + bytes(100_000),
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1) and b"TMPDIR" in done.stderr
