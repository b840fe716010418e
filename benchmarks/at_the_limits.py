"""Each stated limit, just inside it and just past it, under a cap on memory and time."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from inputs import orders
from timing import once, pricebands, show

CPU_SECONDS, MEMORY_BYTES = 120, 2 << 30
MIB = 1 << 20


def _cases(folder: Path) -> Iterator[tuple[str, tuple[object, ...], tuple[object, ...]]]:
    def file(name: str, text: str) -> Path:
        (folder / name).write_text(text)
        return folder / name

    def long_row(size: int) -> Path:
        return file(f"{size}.csv", f'price,note\n1,a\n2,"{"x" * size}"\n3,b\n')

    rows = orders(1_000_000)
    wide = file("wide.csv", "price\n" + "".join(f"{price}\n" for price in range(10_000)))
    few, many = (orders(300_000, groups=groups) for groups in (10_000, 10_001))
    yield "`-k` 100", ("jenks", rows, "-k", 100), ("jenks", rows, "-k", 101)
    yield "`--max-k` 100", ("choose-k", rows, "--max-k", 100), ("choose-k", rows, "--max-k", 101)
    yield "10,000 steps", ("fixed", wide, "--step", 1), ("fixed", wide, "--step", 1e-9)
    yield "10,000 canopies", ("canopy", wide, "--t2", 0.5), ("canopy", rows, "--t2", 0.001)
    yield "10,000 groups", ("jenks", few, "--by", "category"), ("jenks", many, "--by", "category")
    yield "16 MiB a row", ("jenks", long_row(16 * MIB - 10)), ("jenks", long_row(200 * MIB))
    at, past = (file(f"{price}.csv", f"price\n1\n2\n{price}\n") for price in ("1e15", "2e15"))
    yield "a price of 1e15", ("jenks", at), ("jenks", past)
    jenkspy = "jenks", "--algorithm", "jenkspy", "-k", 3
    yield "60,000 rows for jenkspy", (*jenkspy, orders(60_000)), (*jenkspy, orders(60_001))


def _row(limit: str, inside: tuple[object, ...], past: tuple[object, ...]) -> tuple[str, ...]:
    done, refused = (
        once(pricebands(*arguments, "-f", "json"), CPU_SECONDS, MEMORY_BYTES)
        for arguments in (inside, past)
    )
    if done.status or refused.status not in (1, 2) or "Traceback" in refused.errors:
        sys.exit(f"The limit of {limit} does not hold: {done.errors} {refused.errors}")
    return limit, ", ".join(done.cells), ", ".join(refused.cells)


def limits(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        show(["limit", "at it", "refusal past it"], (_row(*case) for case in _cases(Path(folder))))
