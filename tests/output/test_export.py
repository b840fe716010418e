import json
import sqlite3

import duckdb
import pytest
import sqlglot
from awkward import CASES, COLUMN, GROUP, NAMES, assert_agrees_with_label, quoted
from support import FIXTURES, table_text

import pricebands


class Embedded:
    def __init__(self, dialect):
        self.dialect, self.has_nan = dialect, dialect == "duckdb"
        self._database = (duckdb if dialect == "duckdb" else sqlite3).connect(":memory:")

    def load(self, columns, rows):
        typed = (
            f"{quoted(name)} {kind.replace('decimal', 'decimal(18,2)')}" for name, kind in columns
        )
        self._database.execute(f"create table t ({', '.join(typed)})")
        self._database.executemany("insert into t values (?, ?, ?)", rows)

    def query(self, sql):
        return self._database.execute(sql).fetchall()


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
def test_sql_agrees_with_label(cli, file, saved, dialect, case):
    assert_agrees_with_label(
        Embedded(dialect), CASES[case], cli, file, saved, labels=case == "days"
    )


def test_sqlite_fails_loudly_on_a_wrong_name_or_a_price_that_is_text(cli, ten, saved):
    bands, database = saved("jenks", ten), sqlite3.connect(":memory:")
    database.execute("create table t (price text)")
    database.execute("insert into t values ('100'), ('9'), ('n/a')")
    case = cli.out("export", bands, "--dialect", "sqlite")
    assert database.execute(f"select {case} from t").fetchall() == [(3,), (1,), (None,)]
    database.execute("insert into t values ('$5')")
    for sql, named in (
        (case, "not a number"),
        (case.replace("`price`", "`prize`"), "no such column"),
    ):
        with pytest.raises(sqlite3.OperationalError, match=named):
            database.execute(f"select {sql} from t").fetchall()


def test_groups_that_a_saved_file_keeps_apart_stay_apart(cli, file, saved):
    bands = saved("jenks", file("g,price\na,1\na,3\nb,100\nb,300\n"), "-k", 2, "--by", "g")
    bands.write_text(bands.read_text().replace('"b"', '"A"'))
    case = cli.out("export", bands, "--dialect", "duckdb")
    sql = f"select {case} from (values ('a', 5), ('A', 5)) t(g, price)"
    assert duckdb.sql(sql).fetchall() == [(2,), (1,)]
    assert pricebands.load(bands).assign([5, 5], by=["a", "A"]).tolist() == [2, 1]


def test_days_as_a_shop_writes_them_match_a_date_column(cli, file, saved):
    bands = saved(
        "jenks", file("g,price\n1/31/2024,1\n1/31/2024,3\n2/1/2024,90\n"), "-k", 2, "--by", "g"
    )
    case = cli.out("export", bands, "--dialect", "duckdb")
    sql = f"select {case} from (select date '2024-01-31' g, 5 price)"
    assert duckdb.sql(sql).fetchall() == [(2,)]


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
def test_zoned_times_match_in_any_zone_of_the_connection(cli, file, saved, zone):
    rows = "2024-01-05T00:00:00+01:00,1\n2024-01-05T00:00:00+01:00,3\n2024-01-05 10:30:00.500Z,90\n"
    path = file(f"g,price\n{rows}2024-01-05 10:30:00.500Z,900\n")
    case = cli.out("export", saved("jenks", path, "-k", 2, "--by", "g"), "--dialect", "duckdb")
    database = duckdb.connect()
    database.execute(f"set TimeZone = '{zone}'")
    table = f"read_csv('{path}', types = {{'g': 'timestamptz'}})"
    assert database.sql(f"select {case} from {table}").fetchall() == [(1,), (2,), (1,), (2,)]


@pytest.mark.parametrize(
    "dialect", ["postgres", "mysql", "bigquery", "spark", "mssql", "snowflake", "trino", "redshift"]
)
def test_names_stay_text_in_every_dialect(cli, file, saved, dialect):
    path = file(table_text([GROUP, COLUMN], [(name, 5) for name in NAMES]))
    bands = saved("jenks", path, "-c", COLUMN, "--by", GROUP, "--encoding", "utf-8")
    tree = sqlglot.parse_one(
        cli.out("export", bands, "--dialect", dialect), dialect.replace("mssql", "tsql")
    )
    columns = {column.name for column in tree.find_all(sqlglot.exp.Column)}
    assert columns - {"Latin1_General_100_BIN2", "utf8mb4_bin"} == {COLUMN, GROUP}
    texts = {part.name for part in tree.find_all(sqlglot.exp.Literal, sqlglot.exp.National)}
    assert {(name or "").strip().lower() for name in NAMES} <= texts


@pytest.mark.parametrize(
    ("options", "has", "lacks"),
    [
        ("mssql", "N'图书'", "VARCHAR(MAX)"),
        ("oracle", 'TO_CHAR("CAT"))) IS NULL', "CLOB"),
        ("snowflake", '"PRICE"', '"price"'),
        ('snowflake --column "price"', '"price"', '"PRICE"'),
    ],
)
def test_dialects_that_are_only_read(cli, file, saved, options, has, lacks):
    bands = saved("jenks", file("cat,price\n图书,1\n,3\n"), "--by", "cat", "--encoding", "utf-8")
    sql = cli.out("export", bands, "--dialect", *options.split())
    assert has in sql and lacks not in sql


def test_elasticsearch_counts_a_missing_group_as_the_blank_one(cli, file, saved):
    bands = saved("jenks", file("g,price\n,1\nb,3\n"), "--by", "g")
    blank, _, others = json.loads(cli.out("export", bands, "--to", "elasticsearch"))[
        "aggs"
    ].values()
    missing = {"bool": {"must_not": {"exists": {"field": "g"}}}}
    assert missing in blank["filter"]["bool"]["should"]
    assert missing in others["filter"]["bool"]["must_not"]["bool"]["should"]


def test_elasticsearch_ranges_have_the_labels_as_keys(cli, ten, saved):
    body = json.loads(cli.out("export", saved("jenks", ten), "--to", "elasticsearch", "-c", "p"))
    assert body["aggs"]["price_bands"]["range"] == {
        "field": "p",
        "ranges": [
            {"key": "Under 20", "to": 20},
            {"key": "20–30", "from": 20, "to": 30},
            {"key": "30 and up", "from": 30},
        ],
    }


def test_elasticsearch_has_a_filter_for_each_group_and_band_zero(cli):
    path = FIXTURES / "pricebands-1-groups.json"
    *groups, others = json.loads(cli.out("export", path, "--to", "elasticsearch"))["aggs"].values()
    names = list(json.loads(path.read_bytes())["groups"])
    assert [group["filter"]["terms"]["category"] for group in groups] == [[name] for name in names]
    assert others["aggs"]["price_bands"]["range"]["ranges"][0]["key"] == "Zero or less"


def test_what_cannot_be_exported(cli):
    plain, clusters = (FIXTURES / f"pricebands-1-{kind}.json" for kind in ("plain", "cluster"))
    assert "clusters" in cli.refusal("export", clusters)
    assert "postgres" in cli.refusal("export", plain, "--dialect", "cobol", status=2)
