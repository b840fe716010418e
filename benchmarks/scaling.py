"""What makes a job grow: rows, distinct prices, groups, and the orders of `--sum-per`."""

from inputs import orders
from timing import pricebands, race, show


def memory(rounds: int) -> None:
    """Each job runs once. The largest file takes 1.7 GB, and is removed afterwards."""
    usual, largest, jenks = orders(10_000_000), orders(50_000_000), ("jenks", "-k", 8)
    distinct, groups = orders(10_000_000, "distinct"), orders(1_000_000, groups=1_000)
    jobs = {
        "`jenks`, 10M rows": (*jenks, usual),
        "`jenks`, 50M rows": (*jenks, largest),
        "`jenks`, 10M prices that all differ": (*jenks, distinct),
        "`compare`, 10M prices that all differ": ("compare", "-k", 8, distinct),
        "`jenks --sum-per`, 10M orders": (*jenks, usual, "--sum-per", "order"),
        "`auto --by`, 1,000 groups of 1,000 rows": ("auto", groups, "--by", "category"),
    }
    commands = {name: pricebands(*words, "-f", "json") for name, words in jobs.items()}
    runs = race(commands, 1, warm_up=False)
    largest.unlink()
    show(["work", "time", "peak memory"], ((name, *run.cells) for name, run in runs.items()))
