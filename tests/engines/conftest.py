"""Real engines, each started here on a socket or in a process of its own."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from glob import glob

import chdb.session
import psycopg
import pyarrow as pa
import pyarrow.parquet
import pymysql
import pytest
from awkward import quoted
from pyspark.sql import SparkSession


def _program(name, package):
    path = os.pathsep.join(
        [os.environ["PATH"], "/usr/sbin", *sorted(glob("/usr/lib/postgresql/*/bin"))[::-1]]
    )
    found = shutil.which(name, path=path)
    assert found, f"{name} is needed (on Debian: apt install {package})."
    return found


def _as_text(cell):
    return None if cell is None else str(cell)


class Postgres:
    dialect, has_nan = "postgres", True

    def __init__(self, connection):
        self._connection = connection

    def load(self, columns, rows):
        kinds = {"double": "float8", "decimal": "decimal(18,2)"}
        typed = (f"{quoted(name)} {kinds.get(kind, kind)}" for name, kind in columns)
        self._connection.execute(f"drop table if exists t; create table t ({', '.join(typed)})")
        with self._connection.cursor().copy("copy t from stdin") as copy:
            for row in rows:
                copy.write_row(row)

    def query(self, sql):
        return self._connection.execute(sql).fetchall()


class MariaDb:
    dialect, has_nan = "mariadb", False

    def __init__(self, connection):
        self._cursor = connection.cursor()
        self._cursor.execute(
            "create database shop character set utf8mb4 collate utf8mb4_general_ci"
        )
        self._cursor.execute("use shop")

    def load(self, columns, rows):
        kinds = {"real": "float", "timestamp": "datetime(6)", "decimal": "decimal(18,2)"}
        typed = (f"{quoted(name, '`')} {kinds.get(kind, kind)}" for name, kind in columns)
        self._cursor.execute(f"create or replace table t ({', '.join(typed)})")
        self._cursor.executemany("insert into t values (%s, %s, %s)", rows)

    def query(self, sql):
        self._cursor.execute(sql)
        return list(self._cursor.fetchall())


class ClickHouse:
    dialect, has_nan = "clickhouse", True

    def __init__(self, session, folder):
        self._session, self._path = session, f"{folder}/rows.parquet"

    def load(self, columns, rows):
        kinds = {
            "text": "String",
            "boolean": "Bool",
            "integer": "Int32",
            "date": "Date",
            "timestamp": "DateTime64(3)",
            "uuid": "UUID",
            "double": "Float64",
            "real": "Float32",
            "decimal": "Decimal(18,2)",
        }
        cells = [pa.array(map(_as_text, column), pa.string()) for column in zip(*rows, strict=True)]
        pyarrow.parquet.write_table(pa.table(cells, ["c0", "c1", "c2"]), self._path)
        casts = (
            f"cast(c{at} as Nullable({kinds[kind]})) as {quoted(name)}"
            for at, (name, kind) in enumerate(columns)
        )
        self._session.query("set precise_float_parsing = 1")
        self._session.query(
            f"create or replace table t engine = Memory as select {', '.join(casts)} "
            f"from file('{self._path}')"
        )

    def query(self, sql):
        table = self._session.query(sql, "ArrowTable")
        return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


class Spark:
    dialect, has_nan = "spark", True

    def __init__(self, session):
        self._session = session

    def load(self, columns, rows):
        kinds = {"text": "string", "uuid": "string", "decimal": "decimal(18,2)"}
        frame = self._session.createDataFrame([tuple(map(_as_text, row)) for row in rows])
        casts = (f"cast(_{at} as {kinds.get(k, k)})" for at, (_, k) in enumerate(columns, 1))
        frame.selectExpr(*casts).toDF(*dict(columns)).createOrReplaceTempView("t")

    def query(self, sql):
        return [tuple(row) for row in self._session.sql(sql).collect()]


@pytest.fixture(scope="session")
def postgres():
    control = _program("pg_ctl", "postgresql")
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


@pytest.fixture(scope="session")
def mariadb():
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-defaults", f"--datadir={folder}/data"]
        if os.geteuid() == 0:
            options.append("--user=root")
        subprocess.run(
            [_program("mariadb-install-db", "mariadb-server"), *options],
            check=True,
            capture_output=True,
        )
        options += [f"--socket={folder}/socket", "--skip-networking", "--skip-grant-tables"]
        with subprocess.Popen(
            [_program("mariadbd", "mariadb-server"), *options], stderr=subprocess.DEVNULL
        ) as server:
            try:
                with _connected(f"{folder}/socket") as link:
                    yield MariaDb(link)
            finally:
                server.terminate()


def _connected(socket):
    for _ in range(300):
        with suppress(pymysql.OperationalError):
            return pymysql.connect(unix_socket=socket, charset="utf8mb4", autocommit=True)
        time.sleep(0.1)
    raise AssertionError("MariaDB did not start.")


@pytest.fixture(scope="session")
def clickhouse():
    with tempfile.TemporaryDirectory() as folder, chdb.session.Session() as session:
        yield ClickHouse(session, folder)


@pytest.fixture(scope="session")
def spark_session():
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.shuffle.partitions": "2",
    }
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
        yield session


@pytest.fixture(scope="session")
def spark(spark_session):
    return Spark(spark_session)


@pytest.fixture(params=["postgres", "mariadb", "clickhouse", "spark"])
def engine(request):
    return request.getfixturevalue(request.param)
