"""Run the benchmarks and print the figures of docs/performance.md and docs/cron.md."""

import argparse
import os
import platform
from functools import partial

import timing  # noqa: F401  (first, since it chooses the pricebands that the others import)
from alarms import alarms
from at_the_limits import limits
from beside_peers import peers
from firm_edges import firmness, foresight
from headline import ROWS, headline
from reading import reading
from scaling import growth, memory, methods
from side_by_side import sides

PARTS = {
    part.__name__: part
    for part in (
        headline,
        peers,
        reading,
        memory,
        methods,
        growth,
        limits,
        sides,
        alarms,
        firmness,
        foresight,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--rounds", type=int, default=5, help="runs behind each median")
    parser.add_argument("--row", action="append", choices=ROWS, help="only this row of headline")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    if given.row:
        PARTS["headline"] = partial(headline, only=given.row)
    for name in given.parts or PARTS:
        PARTS[name](given.rounds)
