"""`inspect` shows how a file is read, and its command survives a shell."""

import json
import shlex

import openpyxl
import pytest

import pricebands

ORDERS = "order id,unit price,qty,status,note\n1,10,2,paid,a\n2,40,1,cancelled,b\n3,,1,paid,c\n"


def test_it_shows_roles_reasons_and_skipped_rows(cli, file):
    found = cli.json("inspect", file(ORDERS))
    columns = {one["name"]: one for one in found["file_columns"]}
    assert columns["qty"]["roles"] == ["quantity"] and columns["qty"]["sample"] == ["2", "1"]
    assert all(bool(one["roles"]) == bool(one["reasons"]) for one in columns.values())
    assert columns["note"]["roles"] == []
    assert found["left_out"] == [
        {"column": "status", "value": "cancelled", "rows": 1, "amount": 40}
    ]
    assert (found["input"]["used"], found["input"]["skipped"]["blank"]) == (1, 1)


def test_it_names_the_format(cli, file, tmp_path):
    path = file("名称;price\n甲;1,50\n乙;2,75\n".encode("utf-16"))
    found = cli.json("inspect", path)["file_format"]
    assert found.pop("encoding").lower().startswith("utf-16")
    assert found == {"kind": "delimited", "separator": ";", "sheet": None, "decimal": ","}
    book = openpyxl.Workbook()
    book.active.title = "March"
    for row in ["price"], [3], [4]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert cli.json("inspect", tmp_path / "a.xlsx")["file_format"]["sheet"] == "March"
    assert cli.json("inspect", file('[{"price": 3}]'))["file_format"]["kind"] == "json"


@pytest.mark.parametrize("format", ["table", "csv", "tsv", "markdown", "html"])
@pytest.mark.parametrize("text", [ORDERS, "note,x,y\na,1.5,200.5\nb,2.5,300.5\n"])
def test_every_format_lists_the_columns(cli, file, text, format):
    assert "note" in cli.out("inspect", file(text), "-f", format)


def test_an_unclear_price_gives_candidates_and_no_command(cli, file):
    found = cli.json("inspect", file("order id,x,y\n17,1.5,200.5\n29,2.5,300.5\n"))
    assert found["candidates"] == ["x", "y"]
    assert [found[key] for key in ("kind", "columns", "price_is", "command")] == [None] * 4


def test_a_missing_named_column_is_still_an_error(cli, file):
    assert "nope" in cli.refusal("inspect", file(ORDERS), "--column", "nope")


def test_the_command_is_one_line_that_keeps_awkward_names_and_input_options(cli, file):
    text = "made today\nit's  $x\tqty\torder id\n1,500\t2\ta\n2,250\t1\tb\n9,000\t9\tc\n"
    path = file(text, "my 'best' orders; and a long name for them.txt")
    given = ["-c", "it's  $x", "--qty", "qty", "-d", "tab", "--decimal", ",", "--skip-lines", "1"]
    given += ["--where", "qty<5", "--currency", "$", "--strict", "--encoding", "utf-8"]
    command = cli.out("inspect", path, *given).splitlines()[-1]
    assert command == cli.json("inspect", path, *given)["command"]
    outright = cli.json(*shlex.split(command)[1:])
    assert outright["bands"] == cli.json("report", path, *given)["bands"]
    assert outright["all"]["amount"] == 5.25


def test_a_control_character_in_a_name_does_not_reach_the_terminal(cli, file):
    assert "\x1b" not in cli.out("inspect", file("a\x1b[2Jb\n1\n2\n"))


def test_its_command_does_not_call_a_sum_of_prices_revenue(cli, file):
    shown = cli.out("inspect", file("order id,price,qty\n1,10,2\n2,25,1\n"))
    assert "No revenue is given" in shown and "--price-is unknown" in shown
    assert "--price-is unknown" not in cli.out("inspect", file(ORDERS))


def test_python_gives_the_same_and_keywords_for_a_report(cli, file):
    path = file(ORDERS)
    found = pricebands.inspect(path)
    assert json.loads(json.dumps(found.to_dict())) == cli.json("inspect", path)
    assert pricebands.report(path, **found.keywords).all == pricebands.report(path).all


@pytest.mark.parametrize("name", ["shop.toml", "shop.md"])
def test_the_command_stays_one_line_when_a_file_is_written(cli, file, tmp_path, name):
    path = file("Order,Date,Unit price,Quantity\n1,2026-03-02,10,2\n2,2026-03-03,40,1\n")
    printed = cli.out("inspect", path, "-o", tmp_path / name)
    assert printed.splitlines()[-1] == cli.json("inspect", path)["command"]
    assert ("--no-guess" in (tmp_path / name).read_text()) == name.endswith(".md")
