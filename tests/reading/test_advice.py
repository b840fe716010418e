"""Advice in an error or a notice is safe to follow: each piece leads to the right answer."""

import io
import json
import re
import shlex
from typing import NamedTuple

import pytest
import xlsxwriter


class Advice(NamedTuple):
    files: object  # one file's content, or a list of them
    given: str  # the options that bring the message
    says: str  # words of that message, so that no other can stand in for it
    followed: str  # the options once the advice is taken
    answer: object  # the prices in rising order, or for a report the profit or else the revenue
    command: str = "fixed --edges 2,4,5.5,6.5,8.5,12.75,15,19,20.5,50,1500,2000"


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return content.getvalue()


PLAIN = "item,price\na,5.25\nb,7.5\n"
CURRENCIES = "price,currency\n5,USD\n7,USD\n90,JPY\n"
DATED = "date,price\n01/02/2024,5\n02/01/2024,7\n"
ORDER = json.dumps({"id": 7, "total": 30, "items": [{"price": 12}, {"price": 18}]})
LINES = "order,price,qty\nA,10,2\nA,30,1\nB,8,4\n"
RETURNS = "price,qty\n10,3\n10,-1\n25,2\n"
YEAR = "item,2024\na,5\nb,7\n"
ONE_OR_TWO = "Price, net\n12,50\n13,75\n"
SHEETS = workbook(Orders=[["price"], [5], [7]], Stock=[["price"], [20], [30]])
TOTAL_FIRST = "item,price\nTotal,50\na,5\nb,7\nc,18\nd,20\n"
TOTAL_OFF = "item,price\na,5\nb,7\nTotal,12\nc,18\nd,20\nTotal,38\ne,3\nf,6\nTotal,99\n"

# fmt: off
ADVICE = {
    "no header": Advice(
        "a,5,2\nb,7,3\n", "", "no header", "--no-header --column 2", [5, 7]),
    "a year that is a name": Advice(
        YEAR, "-c 2", "a name or a price", "--column 2024", [5, 7]),
    "a year that is a price": Advice(
        YEAR, "-c 2", "a name or a price", "-c 2 --no-header", [5, 7, 2024]),
    "no name like a price": Advice(
        "x,y\n5,1\n7,2\n", "", "named like a price", "--column x", [5, 7]),
    "two names like a price": Advice(
        "price a,price b\n5,1\n7,2\n", "", "could be the price", "--column 'price a'", [5, 7]),
    "no amounts in the first rows": Advice(
        "item,x\n" + "a,\n" * 1100 + "b,5\nc,7\n", "", "holds amounts", "--column x", [5, 7]),
    "a guessed column": Advice(
        "unit price,total\n5,10\n7,21\n", "", "picks another", "--column total", [10, 21]),
    "a column of words": Advice(
        PLAIN, "-c item", "holds text", "--column price", [5.25, 7.5]),
    "a blank column": Advice(
        "price,paid\n,5\n,7\n", "", "are blank", "--column paid", [5, 7]),
    "a column of barcodes": Advice(
        "x,y\n4000000000000001,5\n4000000000000002,7\n", "-c x", "1e15", "--column y", [5, 7]),
    "one huge price": Advice(
        PLAIN + "c,9e18\n", "", "1e15", "--where item!=c", [5.25, 7.5]),
    "an open mark that is decimal": Advice(
        "item;price\na;1.250\nb;2.500\n", "", "or thousands", "--decimal .", [1.25, 2.5]),
    "an open mark that groups": Advice(
        "item;price\na;1.250\nb;2.500\n", "", "or thousands", "--decimal ,", [1250, 2500]),
    "an open mark between tabs": Advice(
        "item\tprice\na\t1,799\nb\t2,499\n", "", "or thousands", "--decimal ,", [1.799, 2.499]),
    "an assumed comma": Advice(
        'item,price\na,"1,799"\nb,"2,499"\n', "", "--decimal ','", "--decimal ,", [1.799, 2.499]),
    "an assumed point": Advice(
        "item,price\na,1.799\nb,2.499\n", "", "--decimal ','", "--decimal ,", [1799, 2499]),
    "a mark that does not fit": Advice(
        PLAIN, "--decimal ,", "Leave --decimal out", "", [5.25, 7.5]),
    "an open mark in a condition": Advice(
        "item;price\na;5,25\nb;1300,50\n", "--where price>1.200", "without grouping",
        "--where price>1.200 --decimal ,", [1300.5]),
    "days first": Advice(
        DATED, "--where date>=2024-02", "could be read as",
        "--where date>=2024-02 --date-order dmy", [5]),
    "months first": Advice(
        DATED, "--where date>=2024-02", "could be read as",
        "--where date>=2024-02 --date-order mdy", [7]),
    "a date order that does not fit": Advice(
        DATED + "13/02/2024,9\n", "--where date>=2024-02 --date-order mdy",
        "Leave --date-order out", "--where date>=2024-02", [5, 9]),
    "two signs": Advice(
        "price\n$5\n€9\n$7\n", "", "mixes currencies", "--where price~$", [5, 7]),
    "two currencies, one picked": Advice(
        CURRENCIES, "", "several currencies", "--where currency=USD", [5, 7]),
    "two currencies, each banded": Advice(
        CURRENCIES, "", "several currencies", "--by currency", {"USD": [5, 7], "JPY": [90]}),
    "two currencies, already converted": Advice(
        CURRENCIES, "", "several currencies", "--currency USD", [5, 7, 90]),
    "a currency that does not fit": Advice(
        "price\n$5\n$7\n", "--currency EUR", "Leave it out", "", [5, 7]),
    "an unknown currency": Advice(
        PLAIN, "--currency bucks", "Try USD", "--currency USD", [5.25, 7.5]),
    "strict": Advice(
        PLAIN + "c,ask\n", "--strict", "no skipping", "--strict --where price!=ask", [5.25, 7.5]),
    "ranges": Advice(
        PLAIN + "c,10-20\n" * 4, "", "not one price", "--where price!~-", [5.25, 7.5]),
    "a total above its rows": Advice(
        TOTAL_FIRST, "", "rows under", "--where item!=Total", [5, 7, 18, 20]),
    "a total that is off": Advice(
        TOTAL_OFF, "", "not the sum", "--where item!=Total", [3, 5, 6, 7, 18, 20]),
    "two conditions in one": Advice(
        LINES, "--where 'qty>1 and price>9'", "for each", "--where qty>1 --where price>9", [10]),
    "a range in a condition": Advice(
        LINES, "--where price>9-20", "each limit", "--where price>9 --where price<20", [10]),
    "no condition": Advice(
        RETURNS, "--where qty", "For example", "--where qty>0", [10, 25]),
    "a condition that keeps nothing": Advice(
        PLAIN, "--where item=z", "left out all", "--where item=a", [5.25]),
    "one price with a comma": Advice(
        ONE_OR_TWO, "", "or two cells", "--delimiter ;", [12.5, 13.75]),
    "two cells with a comma": Advice(
        ONE_OR_TWO, "", "or two cells", "--delimiter ,", [12, 13]),
    "another separator": Advice(
        "item,size;price\na,b,c;5\nd,e;7\n", "-c 2 --delimiter ,", "more fields",
        "-c 2 --delimiter ;", [5, 7]),
    "a long separator": Advice(
        "item\tprice\na\t5\n", "--delimiter tabs", "the word tab", "--delimiter tab", [5]),
    "a garbled name": Advice(
        "item,цена\na,5\nb,7\n".encode("cp866"), "-c цена --encoding cp1252", "garbled",
        "-c цена --encoding cp866", [5, 7]),
    "garbled prices": Advice(
        "price\n5 руб.\n7 руб.\n".encode("cp866"), "--encoding latin-1", "garbled",
        "--encoding cp866", [5, 7]),
    "a garbled group": Advice(
        "item,price\ncafé,5\n".encode("cp1252"), "--by item --encoding utf-8", "text",
        "--by item --encoding cp1252", {"café": [5]}),
    "an unknown encoding": Advice(
        PLAIN, "--encoding western", "Try utf-8", "--encoding utf-8", [5.25, 7.5]),
    "another sheet": Advice(
        SHEETS, "", "picks another", "--sheet Stock", [20, 30]),
    "an option of another format": Advice(
        PLAIN, "--sheet 1", "Leave it out", "", [5.25, 7.5]),
    "the order in JSON": Advice(
        ORDER, "", "--column 'total'", "--column total", [30]),
    "the items in JSON": Advice(
        ORDER, "", "--column 'price'", "--column price", [12, 18]),
    "weights of zero": Advice(
        "price,a,b\n5,0,1\n7,0,1\n", "--weight a", "is zero", "--weight b", [5, 7]),
    "blank weights": Advice(
        "price,a,b\n5,,1\n7,,1\n", "--weight a", "has a weight", "--weight b", [5, 7]),
    "nothing to divide by": Advice(
        "price,a,b\n10,,2\n21,,3\n", "--divide-by a", "to divide by", "--divide-by b", [5, 7]),
    "no order ids": Advice(
        "price,a,b\n5,,A\n7,,A\n", "--sum-per a", "order id", "--sum-per b", [12]),
    "an order in two groups": Advice(
        "order,item,land,price\nA,x,DE,5\nA,y,DE,7\n", "--sum-per order --by item",
        "whole order", "--sum-per order --by land", {"DE": [12]}),
    "dividing and summing": Advice(
        LINES, "--sum-per order --divide-by qty", "not both", "--sum-per order", [8, 40]),
    "returns, as a quantity": Advice(
        RETURNS, "--weight qty", "net returns", "--qty qty", 70, "report"),
    "losses, as a sum": Advice(
        "price,profit\n10,3\n10,-1\n25,2\n", "--weight profit", "net returns", "--sum profit",
        4, "report"),
    "a pooled file with no quantity": Advice(
        ["unit price,qty\n10,2\n", "unit price\n7\n"], "", "no quantity", "--no-guess", 17,
        "report"),
    "line totals pooled with unit prices": Advice(
        ["unit price,paid\n10,20\n", "total,paid\n21.00,21\n"], "", "one unit", "--column paid",
        [20, 21]),
}
# fmt: on


def options_in(text):
    return {word for word in shlex.split(text) if word.startswith("--")}


def prices_in(fit):
    """Each band is too narrow to hold two of a case's prices."""
    filled = [band for band in fit["bands"] if band["count"]]
    assert all(band["min"] == band["max"] for band in filled)
    return [band["min"] for band in filled for _ in range(band["count"])]


@pytest.mark.parametrize("advice", ADVICE.values(), ids=ADVICE)
def test_following_advice_gives_the_right_answer(cli, file, advice):
    contents = advice.files if isinstance(advice.files, list) else [advice.files]
    files = [file(content, f"orders{number}") for number, content in enumerate(contents)]
    command = [*advice.command.split(), *files]

    said = cli(*command, *shlex.split(advice.given)).err
    messages = [line for line in said.splitlines() if advice.says in line]
    assert messages, said
    named = set(re.findall(r"--[a-z-]+", messages[0]))
    assert named and named >= options_in(advice.given) ^ options_in(advice.followed), said

    result = cli.json(*command, *shlex.split(advice.followed))
    if advice.command == "report":
        assert result["all"]["sums"].get("profit", result["all"]["amount"]) == advice.answer
    elif isinstance(advice.answer, dict):
        assert {name: prices_in(fit) for name, fit in result["groups"].items()} == advice.answer
    else:
        assert prices_in(result) == advice.answer


@pytest.mark.parametrize("given", [[], ["--sum-per", "order"]])
def test_following_advice_about_revenue_gives_each_reading(cli, file, given):
    command = "report", file(LINES), *given
    notices = {one["code"]: one["message"] for one in cli.json(*command)["notices"]}
    pieces = re.findall("add `(.*?)`", notices["no_revenue"])
    followed = [cli.json(*command, *shlex.split(piece)) for piece in pieces]
    assert [(one["has_revenue"], one["all"]["amount"]) for one in followed] == [
        (True, 82),
        (True, 48),
    ]
