"""examples/nightly.sh publishes tiers once, and afterwards only proposes other ones."""

import json
import os
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support import ROOT, table_text

HEADER = ["order id", "product", "unit price", "qty"]
PRICES = [round(2 * 1.09**at, 2) for at in range(60)]


def orders(factor=1, rows=300, header=HEADER):
    lines = (
        (at, f"item {at % 60}", round(PRICES[at % 60] * factor, 2), 1 + at % 7)
        for at in range(rows)
    )
    return table_text(header, lines)


class Job:
    """The script, with a folder of its own. The step named by $BROKEN fails."""

    def __init__(self, home):
        self.folder, self.orders = home / "the tiers", home / "the orders.csv"
        self._launcher = home / "pricebands"
        self._launcher.write_text(
            '#!/bin/sh\n[ "$1" != "${BROKEN:-}" ] || exit 1\n'
            f'exec {shlex.quote(sys.executable)} -m pricebands "$@"\n'
        )
        self._launcher.chmod(0o755)

    def run(self, text, *options, status=0, **variables):
        self.orders.write_text(text)
        variables |= {"PATH": os.defpath, "PYTHONPATH": ROOT, "PRICEBANDS": self._launcher}
        command = [ROOT / "examples/nightly.sh", self.orders, self.folder, *options]
        done = subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        assert not list(self.folder.glob(".*"))
        return done.stderr

    def files(self, folder="."):
        return {path.name: path.read_text() for path in (self.folder / folder).glob("tiers.*")}

    def edges(self, folder="."):
        return json.loads(self.files(folder)["tiers.json"])["edges"]


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def test_an_ordinary_night_is_silent_and_counts_the_rows_afresh(job):
    assert job.run(orders(), "--where", "qty>0") == ""
    earlier = job.files()
    assert job.run(orders(rows=360), "--where", "qty>0") == ""
    assert job.files()["tiers.sql"] == earlier["tiers.sql"]
    assert json.loads(job.files()["tiers.json"])["input"]["rows"] == 360


def test_prices_in_cents_are_only_proposed_until_they_are_accepted(job):
    job.run(orders())
    published = job.files()
    assert job.run(orders(100, rows=20)) == "" and job.files() == published
    said = job.run(orders(100), status=3)
    assert "Drift:" in said and job.files() == published
    proposed = job.files("proposed")
    assert job.edges("proposed")[0] > job.edges()[-1]
    subprocess.run(said.splitlines()[-1], shell=True, check=True)
    assert job.files() == proposed
    assert job.run(orders(100)) == ""


def test_other_sql_is_only_proposed_and_the_next_night_withdraws_it(job):
    job.run(orders(), "-k", "3")
    published = job.files()
    job.run(orders(), "-k", "2", status=3)
    assert job.files() == published and len(job.edges("proposed")) == 1
    job.run(orders(), "-k", "3")
    assert job.files("proposed") == {}


def test_drift_that_leaves_no_rows_is_still_drift(job):
    job.run(orders(), "--where", "unit price<1000")
    published = job.files()
    job.run(orders(1000), "--where", "unit price<1000", status=3)
    assert (job.files(), job.files("proposed")) == (published, {})


def test_a_failed_step_changes_nothing(job):
    job.run(orders(), status=1, BROKEN="export")
    assert list(job.folder.iterdir()) == []
    job.run(orders())
    published = job.files()
    for step in "check", "auto", "export":
        job.run(orders(rows=360), status=1, BROKEN=step)
        assert job.files() == published


def test_the_layout_is_kept_so_no_other_column_is_guessed(job):
    job.run(orders())
    published = job.files()
    renamed = orders(header=["order id", "product", "price", "qty"])
    assert "unit price" in job.run(renamed, status=1)
    (job.folder / "layout.toml").unlink()
    assert "pricebands inspect" in job.run(orders(), status=1)
    assert job.files() == published


LINE_TOTALS = """format = "pricebands-layout/1"
kind = "sales"
price_is = "line_total"
[columns]
price = "a"
qty = "b"
[input]
decimal = ","
"""


@pytest.mark.parametrize("column", [None, "each one"])
def test_bands_that_divide_by_the_quantity_give_sql_on_the_unit_price(job, column):
    job.folder.mkdir()
    (job.folder / "layout.toml").write_text(LINE_TOTALS)
    text = table_text(["a", "b"], [(f"{price * 50:.2f}".replace(".", ","), 50) for price in PRICES])
    variables = {"SQL_DIALECT": "sqlite"} | ({"SQL_COLUMN": column} if column else {})
    for _ in range(2):
        assert job.run(text, **variables) == ""
    edges = job.edges()
    assert edges[-1] < max(PRICES)
    query = f'SELECT {job.files()["tiers.sql"]} FROM (SELECT ? AS "{column or "unit_price"}")'
    with closing(sqlite3.connect(":memory:")) as database:
        bands = [database.execute(query, [edge]).fetchone()[0] for edge in edges]
    assert bands == list(range(2, len(edges) + 2))


@pytest.mark.parametrize(
    ("options", "column"),
    [
        (["--divide-by", "qty"], "unit_price"),
        (["-c", "unit price", "--divide-by=qty"], "unit_price"),
        (["--sum-per", "order id"], "order_value"),
    ],
)
def test_options_that_work_out_the_price_hold_for_every_step(job, options, column):
    for _ in range(2):
        assert job.run(orders(), *options) == ""
    assert f'"{column}" <' in job.files()["tiers.sql"]
