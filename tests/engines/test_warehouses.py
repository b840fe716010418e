"""The recipe for data that stays in its engine: GROUP BY there, --weight here, SQL back.

`make test-engines` runs these. They start their own PostgreSQL server and Spark session.
"""

import csv
import os
import shutil
import subprocess
import tempfile
from glob import glob

import psycopg
import pytest
from awkward import COLUMN, GROUP, fitted_and_probed
from pyspark.sql import SparkSession
from support import EXAMPLE, rows_of, table_text

COUNTED = "select category, price, count(*) as n from orders group by category, price"


class Postgres:
    dialect = "postgres"

    def __init__(self, connection):
        self._connection = connection

    def load(self, name, columns, rows):
        typed = (f'"{column.replace(chr(34), chr(34) * 2)}" {kind}' for column, kind in columns)
        self._connection.execute(f"drop table if exists {name}")
        self._connection.execute(f"create table {name} ({', '.join(typed)})")
        with self._connection.cursor().copy(f"copy {name} from stdin") as copy:
            for row in rows:
                copy.write_row(row)

    def query(self, sql):
        return self._connection.execute(sql).fetchall()


class Spark:
    dialect = "spark"

    def __init__(self, session):
        self._session = session

    def load(self, name, columns, rows):
        kinds = {"text": "string", "float8": "double"}
        frame = self._session.createDataFrame([tuple(map(_text, row)) for row in rows])
        casts = (f"cast(_{at} as {kinds.get(k, k)})" for at, (_, k) in enumerate(columns, 1))
        frame.selectExpr(*casts).toDF(*dict(columns)).createOrReplaceTempView(name)

    def query(self, sql):
        return [tuple(row) for row in self._session.sql(sql).collect()]


def _text(cell):
    return None if cell is None else str(cell)


def _postgres():
    path = os.pathsep.join([os.environ["PATH"], *sorted(glob("/usr/lib/postgresql/*/bin"))[::-1]])
    control = shutil.which("pg_ctl", path=path)
    assert control, "PostgreSQL's server programs are needed (on Debian: apt install postgresql)."
    user = "nobody" if os.geteuid() == 0 else None  # the server will not run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def pg_ctl(*arguments):
            command = [control, "-s", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder)

        pg_ctl("init", "-o", "-U tester -A trust -E UTF8 --no-locale")
        pg_ctl("start", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses=")
        try:
            with psycopg.connect(
                host=folder, user="tester", dbname="postgres", autocommit=True
            ) as link:
                yield Postgres(link)
        finally:
            pg_ctl("stop", "-m", "immediate")


def _spark():
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.shuffle.partitions": "2",
    }
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
        yield Spark(session)


@pytest.fixture(scope="module", params=[_postgres, _spark], ids=["postgres", "spark"])
def engine(request):
    yield from request.param()


def test_counts_go_out_and_bands_come_back(engine, cli, file, saved):
    with EXAMPLE.open(encoding="utf-8") as orders:
        rows = [
            (row["order"], row["category"], row["price"].strip("$").replace(",", ""))
            for row in csv.DictReader(orders)
        ]
    engine.load("orders", [("id", "int"), ("category", "text"), ("price", "decimal(12,2)")], rows)
    counted = file(table_text(["category", "price", "n"], engine.query(COUNTED)))
    options = "--by", "category", "--weight", "n"
    small, raw = cli.json("auto", counted, *options), cli.json("auto", EXAMPLE, *options[:2])
    for name, group in raw["groups"].items():
        assert [small["groups"][name][key] for key in ("edges", "scores")] == [
            group[key] for key in ("edges", "scores")
        ]
    bands = saved("auto", counted, *options)
    case = cli.out("export", bands, "--dialect", engine.dialect)
    labelled = rows_of(cli.out("label", EXAMPLE, "--bands", bands))
    found = engine.query(f"select {case} from orders order by id")
    assert found == [(int(row["band"]),) for row in labelled]


def test_edge_prices_and_awkward_names(engine, cli, file, saved):
    bands, rows, expected = fitted_and_probed(cli, file, saved, "log", True)
    engine.load("t", [("id", "int"), (GROUP, "text"), (COLUMN, "float8")], rows)
    case = cli.out("export", bands, "--dialect", engine.dialect)
    assert [band for (band,) in engine.query(f"select {case} from t order by id")] == expected
