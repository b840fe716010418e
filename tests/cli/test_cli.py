"""Options, exit codes and where output goes."""

import json
import sys

import pytest
from support import EXAMPLE, TEN, csv_of, rows_of

import pricebands
from pricebands.cli.commands import commands


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("jenks -k 0", "-k"),
        ("jenks -k 101", "100"),
        ("jenks -k many", "-k"),
        ("jenks -k 3 --gvf 0.8", "not both"),
        ("jenks --gvf 80", "--gvf"),
        ("jenks --gvf nan", "--gvf"),
        ("jenks --min-share 5", "--min-share"),
        ("jenks --round --algorithm caspall", "exact"),
        ("jenks --tolerance 0.1", "--previous"),
        ("jenks -c id -c price", "cluster"),
        ("jenks --encoding klingon", "--encoding"),
        ("jenks --by id --by price", "more than once"),
        ("jenks --sheet Jan --sheet Feb", "more than once"),
        ("jenks -d ab", "--delimiter"),
        ("jenks --plot bands.gif", "--plot"),
        ("jenks -o bands.parquet", ".parquet"),
        ("jenks --title Tiers", "--plot"),
        ("jenks --max-shift 0.1", "--previous"),
        ("jenks --date-order dmy", "--where"),
        ("jenks --names a,b -k 3", "2 names"),
        ("jenks --names a,b --gvf 0.9", "not both"),
        ("jenks --names a,,b", "a name for each"),
        ("jenks --names a,A", "twice"),
        ("jenks --divide-by id --sum-per id", "not both"),
        ("kmeans --seed 1", "lloyd"),
        ("classic -k 3", "maxbreaks"),
        ("quantile --at 50,10", "increasing"),
        ("quantile --at 0.1,0.9", "not fractions"),
        ("report --edges 10 -k 3", "not both"),
        ("report --edges 10 --names a,b,c", "one name more"),
        ("report --top 0", "--top"),
        ("report --no-guess --every day", "--date"),
        ("report --qty id --qty id", "more than once"),
        ("jenks --colum price", "--column"),
        ("kmeans --init random", "lloyd"),
        ("kde --bandwidth 0", "--bandwidth"),
        ("kde --bandwidth wide", "--bandwidth"),
        ("canopy --t1 -1", "--t1"),
        ("fixed", "--step"),
        ("fixed --step inf", "--step"),
        ("fixed --edges 100,50", "increasing"),
        ("choose-k --max-k 101", "--max-k"),
        ("cluster", "-c"),
        ("label", "--bands"),
    ],
)
def test_bad_usage_exits_2(cli, ten, arguments, named):
    assert named in cli.refusal(*arguments.split(), ten, status=2)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("jenks missing.csv", "missing.csv"),
        ("jenks -c prize", '"price"'),
        ("jenks -o no/such/folder.json", "no folder"),
        ("jenks --gvf 0.99 --min-share 0.4", "out of reach"),
        ("fixed --step 0.0001", "10,000 bands"),
    ],
)
def test_bad_data_exits_1(cli, ten, arguments, named):
    assert named in cli.refusal(*arguments.split(), ten)


def test_more_limits(cli, file):
    path = file(csv_of(range(60_001)))
    assert "limit of 100 bands" in cli.refusal("jenks", path, "--gvf", 1)
    assert "60,000 rows" in cli.refusal("jenks", path, "--algorithm", "jenkspy")
    assert "10,000 canopies" in cli.refusal("canopy", path, "--t2", 0.5)


@pytest.mark.parametrize("name", commands())
def test_help_starts_from_an_example(cli, name):
    lines = [line.strip() for line in cli.out(name, "-h").splitlines() if line.strip()]
    assert lines[1].startswith(f"pricebands {name} ")


def test_version(cli):
    assert cli.out("--version") == f"pricebands {pricebands.__version__}\n"


def test_the_band_file_is_that_of_the_python_api(cli, ten):
    assert cli.json("jenks", ten, "-k", 3) == pricebands.jenks(TEN, 3).to_dict() | {
        "column": "price"
    }


def test_csv_has_the_keys_of_the_bands(cli):
    band = cli.json("jenks", EXAMPLE)["bands"][0]
    assert list(rows_of(cli.out("jenks", EXAMPLE, "-f", "csv"))[0]) == list(band)
    grouped = rows_of(cli.out("jenks", EXAMPLE, "-f", "csv", "--by", "category"))
    assert list(grouped[0]) == ["group", *band]
    assert sum(int(row["count"]) for row in grouped) == 4000


def test_the_extension_gives_the_format_and_quiet_hides_the_table(cli, ten, tmp_path):
    assert "Under 20" in cli.out("jenks", ten, "-o", tmp_path / "b.json")
    assert cli("jenks", ten, "-o", tmp_path / "b.csv", "-q") == (0, "", "")
    assert json.loads((tmp_path / "b.json").read_text())["edges"] == [20, 30]
    assert (tmp_path / "b.csv").read_text() == cli.out("jenks", ten, "-f", "csv")


def test_line_numbers_go_to_stderr_only(cli, file):
    cells = [*TEN, "soon", ""]
    first, second = (cli("jenks", file(csv_of(c)), "-f", "json") for c in (cells, cells[::-1]))
    assert first.out == second.out
    assert '"soon" on line 12' in first.err and '"soon" on line 3' in second.err


def test_more_bands_than_prices_is_a_notice(cli, file):
    done = cli("jenks", file(csv_of([5, 5, 9])), "-k", 3)
    assert done.status == 0 and "only 2 distinct prices" in done.err


def test_a_crowded_band_names_its_cause_and_points_to_auto(cli, file):
    said = cli("jenks", file(csv_of([*range(100), 26_307_500]))).err
    assert "26,307,500" in said and "pricebands auto" in said


def test_a_file_being_read_is_never_the_output(cli, ten, tmp_path):
    before = ten.read_bytes()
    (tmp_path / "link.csv").symlink_to(ten)
    assert "being read" in cli.refusal("jenks", ten, "-o", tmp_path / "link.csv")
    assert ten.read_bytes() == before


def test_a_file_without_a_command_is_told_what_to_try(cli, ten):
    assert f"pricebands auto {ten}" in cli.refusal(ten, status=2)


def test_output_inside_a_folder_that_is_read_is_refused(cli, ten):
    assert "being read" in cli.refusal("jenks", ten.parent, "-o", ten.parent / "bands.json")


def test_jenkspy_is_named_where_it_could_not_be_installed(cli, ten, monkeypatch):
    monkeypatch.setitem(sys.modules, "jenkspy", None)
    assert "jenkspy is not installed" in cli.refusal("jenks", ten, "--algorithm", "jenkspy")


def test_a_long_label_above_a_column_is_folded_between_its_figures(cli, file):
    rows = "".join(f"{'AB'[at % 2]},{100_000 + 9_000 * at}\n" for at in range(20))
    shown = cli.out("report", file(f"brand,price\n{rows}"), "--edges", "150000,200000")
    assert "150,000–" in shown.split() and "0" not in shown.split()
