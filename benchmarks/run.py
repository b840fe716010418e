"""Run the benchmarks and print the figures of docs/performance.md and docs/cron.md."""

import argparse
import os
import platform
import sys
import time
from functools import partial
from pathlib import Path

# The checkout that holds these scripts is the one that they time, whatever is installed.
os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
sys.path.insert(0, os.environ["PYTHONPATH"])

from alarms import alarms
from at_the_limits import limits
from beside_peers import peers
from every_command import commands
from firm_edges import firmness, foresight
from headline import ROWS, headline
from many_groups import groups
from scaling import memory
from side_by_side import sides

PARTS = {
    part.__name__: part
    for part in (
        headline,
        groups,
        commands,
        peers,
        sides,
        memory,
        limits,
        firmness,
        foresight,
        alarms,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument(
        "--rounds",
        type=int,
        default=5,
        help="runs behind each mean; headline takes three times as many",
    )
    parser.add_argument("--row", action="append", choices=ROWS, help="only this row of headline")
    parser.add_argument("--matching", default="", help="only rows of commands with this pattern")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    PARTS["headline"] = partial(headline, only=given.row or ROWS)
    PARTS["commands"] = partial(commands, pattern=given.matching)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    for name in given.parts or PARTS:
        started = time.perf_counter()
        PARTS[name](given.rounds)
        print(f"The part {name} took {time.perf_counter() - started:.0f} s.\n")
