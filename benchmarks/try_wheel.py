"""`make try-wheel` runs this beside the example files, with only the wheel installed.

It runs every command and writes every kind of output, so a file or a library that the wheel lacks
makes it fail. A new command makes it fail too, until it has a line here.
"""

import shlex
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from pricebands.cli.commands import commands

LINES = (
    "jenks orders.csv --column price --gvf 0.8 -o bands.json --plot bands.png",
    "auto shop.csv --firmness -o tiers.html --plot tiers.svg",
    "kmeans orders.csv -k 4 --algorithm lloyd -o kmeans.xlsx",
    "kmedoids orders.csv -k 4 -o kmedoids.md",
    "kde orders.csv -o kde.csv",
    "canopy orders.csv -o canopy.tsv",
    "fixed orders.csv --step 100 -o fixed.txt",
    "quantile orders.csv --by category -o quantile.html",
    "classic orders.csv",
    "cluster orders.csv -c price -c qty -k 3 --method kmedoids -o clusters.html",
    "choose-k orders.csv -o choice.html",
    "compare orders.csv -k 4 -o compare.html",
    "label orders.csv --bands bands.json -o labelled.parquet",
    "label labelled.parquet --bands bands.json -o labelled.xlsx",
    "check labelled.xlsx --bands bands.json -o check.html",
    "export bands.json --to sql --dialect postgres",
    "export bands.json --to elasticsearch",
    "inspect shop.csv",
    "report shop.csv -o report.html --plot report.png",
    "report shop.csv -o report.xlsx",
    "report shop_zh.csv --lang zh -o zh.html",
    "report shop.csv --by Category -o groups.html",
    "products shop.csv -o products.html --plot products.png",
    "products shop.csv --by Category -o products.xlsx",
    "versus shop.csv rival.csv -o versus.html --plot versus.png",
    "versus shop.csv rival.csv -o versus.xlsx",
    "growth shop_2025.csv shop.csv -o growth.html --plot growth.png",
    "growth shop_2025.csv shop.csv -o growth.xlsx",
)


def run(line: str) -> None:
    print("pricebands", line, flush=True)
    words = shlex.split(line)
    program = Path(sys.executable).with_name("pricebands")
    done = subprocess.run([program, *words], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"It failed with status {done.returncode}: {done.stderr}")
    written = [words[at + 1] for at, word in enumerate(words) if word in ("-o", "--plot")]
    if not (all(Path(name).stat().st_size for name in written) if written else done.stdout):
        sys.exit("Its output is empty.")


if __name__ == "__main__":
    if untried := set(commands(None)) - {line.split()[0] for line in LINES}:
        sys.exit(f"No line tries {', '.join(sorted(untried))}.")
    for line in LINES:
        run(line)
    script = files("pricebands.output.html").joinpath("fit.js").read_text(encoding="utf-8")
    if script not in Path("tiers.html").read_text(encoding="utf-8"):
        sys.exit("The page of tiers lacks its script.")
