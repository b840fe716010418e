"""Small files that are joined must read just as they do one at a time."""

import gzip
import random

import pytest
from support import all_prices, read

from pricebands.reading.formats import files
from pricebands.reading.formats.csv import delimited as joined
from pricebands.reading.scan import Scan

HEADER = "item,day,price,qty,currency\n"
PLAIN = "a,2024-01-05,10.50,1,USD\nb,2024-02-06,20,2,USD\nc,2024-03-07,31.25,3,USD\n"
ODD = {
    "total": PLAIN + "Total,,61.75,6,\n",
    "wrong total": PLAIN + "Total,,99,6,\n",
    "wide total": PLAIN + "ＴＯＴＡＬ,,61.75,6,\n",
    "bare total": PLAIN + ",,61.75,6,\n",
    "average": "a,,10,1,\nb,,20,1,\nc,,60,1,\nAverage,,30,1,\n",
    "commas": 'a,2024-01-05,"10,50",1,USD\nb,2024-01-05,"1,299",1,USD\n',
    "only commas": 'a,2024-01-05,"10,50",1,USD\n',
    "open mark": 'a,2024-01-05,"1,299",1,USD\n',
    "open point": "a,2024-01-05,1.299,1.500,USD\n",
    "day first": "a,13/01/2024,5,1,USD\nb,02/03/2024,6,1,USD\n",
    "month first": "a,01/13/2024,5,1,USD\nb,02/03/2024,6,1,USD\n",
    "no dates": "a,soon,5,1,USD\n",
    "blank": PLAIN + "d,2024-01-05,,1,USD\n",
    "words": PLAIN + "d,2024-01-05,ask,1,USD\n",
    "header again": HEADER + PLAIN,
    "blank line": "\n" + PLAIN + "\n" + PLAIN + "d,2024-01-05,,1,USD\n\n",
    "spaces": PLAIN + "  \nd,2024-01-05,,1,USD\n",
    "short": PLAIN + "d,2024-01-05,7\n",
    "cut off": PLAIN + "d,2024-01-05,7",
    "no line end": PLAIN.rstrip(),
    "long": PLAIN + "d,2024-01-05,1,299,1,USD\n",
    "trailing": PLAIN.replace("\n", ",\n"),
    "open quote": PLAIN + 'd,2024-01-05,7,1,"USD\n',
    "inches": 'tv 5",2024-01-05,7,1,USD\n',
    "two lines": '"a\nb",2024-01-05,7,1,USD\nd,2024-01-05,,1,USD\n',
    "backslash": '"a \\"b\\", c",2024-01-05,7,1,USD\n',
    "spaced": 'a, 2024-01-05, "7.5", 1, "USD"\n',
    "crlf": PLAIN.replace("\n", "\r\n") + "d,2024-01-05,,1,USD\r\n",
    "euros": "a,2024-01-05,7,1,EUR\n",
    "sign": "a,2024-01-05,€7,1,\n",
    "no currency": "a,2024-01-05,7,1,x\nb,2024-01-05,7,1,y\nb,2024-01-05,7,1,EUR\n",
    "too dear": "a,2024-01-05,1e17,1,USD\n",
    "accents": "crème brûlée,2024-01-05,7,1,USD\n",
    "no rows": "",
}
COMMANDS = [
    ("jenks", "-k", 2),
    ("jenks", "-k", 2, "--by", "item", "--weight", "qty", "--where", "item != b"),
    ("jenks", "-k", 2, "--where", "day >= 2024-02-01"),
    ("report", "-k", 2),
]


@pytest.fixture
def agrees(cli, tmp_path, monkeypatch):
    def check(bodies, command):
        for day, body in enumerate(bodies):
            (tmp_path / f"{day:02}.csv").write_bytes((HEADER + body).encode())
        arguments = command[0], tmp_path, *command[1:], "--format", "json"
        together = cli(*arguments)
        monkeypatch.setattr(joined, "SMALL_FILE_BYTES", 0)
        assert together == cli(*arguments)
        assert together.status != 2

    return check


@pytest.fixture
def sources_read(monkeypatch):
    names, batches = [], Scan.batches

    def noted(scan, source):
        names.append(source.name[-5:])
        return batches(scan, source)

    monkeypatch.setattr(Scan, "batches", noted)
    return names


@pytest.mark.parametrize("odd", ODD)
@pytest.mark.parametrize("after", [0, 2])
def test_an_odd_file_among_plain_ones(agrees, odd, after):
    agrees([PLAIN, PLAIN, ODD[odd], *[PLAIN] * after], COMMANDS[3 if after else 0])


@pytest.mark.parametrize("seed", range(24))
def test_any_mix_of_files(agrees, seed):
    chance = random.Random(seed)
    bodies = [PLAIN] * 4 + chance.sample(list(ODD.values()), 2)
    chance.shuffle(bodies)
    agrees(bodies, COMMANDS[seed % 4])


@pytest.mark.parametrize("command", COMMANDS[2:])
def test_each_file_keeps_its_order_of_dates(agrees, command):
    agrees([PLAIN, ODD["day first"], ODD["month first"]], command)


def test_only_the_first_file_and_an_odd_one_are_read_alone(file, sources_read):
    bodies = [PLAIN] * 7 + [ODD["total"], PLAIN]
    paths = [file(HEADER + body, f"{at}.csv") for at, body in enumerate(bodies)]
    paths[2].write_bytes(gzip.compress(paths[2].read_bytes()))
    assert all_prices(read(*paths)) == [10.5] * 9 + [20] * 9 + [31.25] * 9
    assert sources_read == ["0.csv", "1.csv", "5.csv", "7.csv", "8.csv"]


@pytest.mark.parametrize(("spare", "sources"), [(0, 2), (-1, 4)])
def test_only_small_files_are_joined(file, sources_read, monkeypatch, spare, sources):
    monkeypatch.setattr(joined, "SMALL_FILE_BYTES", len(HEADER + PLAIN) + spare)
    read(*(file(HEADER + PLAIN, f"{at}.csv") for at in range(4)))
    assert len(sources_read) == sources


@pytest.mark.parametrize(("spare", "sources"), [(0, 4), (1, 3)])
def test_joined_text_is_of_bounded_size(file, sources_read, monkeypatch, spare, sources):
    monkeypatch.setattr(files, "JOINED_BYTES", 2 * len(PLAIN) + spare)
    read(*(file(HEADER + PLAIN, f"{at}.csv") for at in range(7)))
    assert len(sources_read) == sources


@pytest.mark.parametrize(("third", "sources"), [("#2", 3), ("#3", 2)])
def test_nothing_is_carried_down_from_another_file(file, sources_read, third, sources):
    header = "Name,Billing Country,Lineitem quantity,Lineitem price\n"
    bodies = "#1,US,1,5\n", "#2,DE,1,6\n#2,,1,7\n", f"{third},,1,8\n"
    paths = [file(header + body, f"{at}.csv") for at, body in enumerate(bodies)]
    found = read(*paths, columns=("Lineitem price",), by="Billing Country")
    assert found.groups["DE"].values.tolist() == [6, 7]
    assert len(sources_read) == sources
