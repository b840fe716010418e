"""The options that several commands share are each declared once, here."""

import glob
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, Option

from pricebands.cli import streams
from pricebands.core.errors import UsageError, require
from pricebands.core.model import DateOrder, Mark, Scale
from pricebands.jobs.fit_options import FitOptions
from pricebands.methods.choices import Init, Objective
from pricebands.output.formats import TextFormat
from pricebands.reading import ReadOptions

_Number = TypeVar("_Number")


def option(*names: str, help: str, metavar: str | None = None, panel: str | None = None) -> object:
    """This declares an option, which the help lists under `panel`."""
    return Option(
        *names,
        help=help,
        metavar=metavar,
        rich_help_panel=panel,
        show_default=False,
        readable=False,
    )


_input = partial(option, panel="Input")
_shaping = partial(option, panel="Shaping")
_output = partial(option, panel="Output")

K = Annotated[int | None, option("-k", help="The number of bands, up to 100.", metavar="N")]
Gvf = Annotated[
    float | None,
    option("--gvf", help="The GVF that the smallest k must reach. Default 0.8.", metavar="T"),
]
Seed = Annotated[int | None, option("--seed", help="Seeds any random choice.", metavar="N")]
MaxIter = Annotated[
    int | None, option("--max-iter", help="Most iterations. Default 300.", metavar="N")
]
Start = Annotated[Init | None, option("--init", help="How starts are drawn.")]
Minimised = Annotated[Objective, option("--method", help="What is minimised. Default kmeans.")]
T1 = Annotated[float | None, option("--t1", help="The radius of a canopy.", metavar="RADIUS")]
T2 = Annotated[
    float | None, option("--t2", help="No new centre starts this near another.", metavar="RADIUS")
]
Step = Annotated[float | None, option("--step", help="Cut at its multiples.", metavar="PRICE")]
Edges = Annotated[str | None, option("--edges", help="Cut at these prices.", metavar="50,100,250")]
BandFile = Annotated[Path, option("--bands", help="A saved band file.", metavar="FILE.json")]
OnScale = Annotated[
    Scale | None, _shaping("--scale", help="Log fits on ratios, and sets aside prices up to 0.")
]
Names = Annotated[
    str | None,
    _shaping("--names", help="Name the bands, which also sets k.", metavar="Low,Mid,High"),
]
MaxShift = Annotated[
    float | None,
    _shaping(
        "--max-shift", help="How far the price level may move. Default 0.25.", metavar="SHARE"
    ),
]
Tolerance = Annotated[
    float | None,
    _shaping("--tolerance", help="The GVF that a refit must gain. Default 0.01.", metavar="GVF"),
]


@dataclass(frozen=True)
class InputOptions:
    """These options say which files to read, and how to read them."""

    files: Annotated[
        list[Path] | None,
        Argument(
            help="CSV, JSON, xlsx, Parquet, or zips and folders of them. - or none is stdin.",
            metavar="[FILE]...",
            show_default=False,
            readable=False,
        ),
    ] = None
    column: Annotated[
        list[str] | None,
        _input("--column", "-c", help="By name or number. Default: guessed.", metavar="COLUMN"),
    ] = None
    weight: Annotated[
        list[str] | None,
        _input("--weight", help="Count each row this many times.", metavar="COLUMN"),
    ] = None
    where: Annotated[
        list[str] | None,
        _input("--where", help="Use only such rows. Repeatable.", metavar="'qty>0'"),
    ] = None
    by: Annotated[
        list[str] | None, _input("--by", help="Bands for each category too.", metavar="COLUMN")
    ] = None
    divide_by: Annotated[
        list[str] | None,
        _input("--divide-by", help="Band line totals over this quantity.", metavar="COLUMN"),
    ] = None
    sum_per: Annotated[
        list[str] | None, _input("--sum-per", help="Band the sum of each order.", metavar="COLUMN")
    ] = None
    currency: Annotated[
        str | None,
        _input("--currency", help="The prices' currency, for labels too.", metavar="USD"),
    ] = None
    delimiter: Annotated[
        str | None, _input("--delimiter", "-d", help="Default: detected.", metavar="CHAR|tab")
    ] = None
    encoding: Annotated[
        str | None, _input("--encoding", help="Default: detected.", metavar="NAME")
    ] = None
    decimal: Annotated[
        Mark | None, _input("--decimal", help="The decimal mark, where cells leave it open.")
    ] = None
    date_order: Annotated[
        DateOrder | None, _input("--date-order", help="Of 01/02/24, where cells leave it open.")
    ] = None
    no_header: Annotated[bool, _input("--no-header", help="The first row is data.")] = False
    skip_lines: Annotated[
        int, _input("--skip-lines", help="Ignore the first lines.", metavar="N")
    ] = 0
    sheet: Annotated[
        str | None, _input("--sheet", help="A workbook's sheet, by name or number.", metavar="NAME")
    ] = None
    strict: Annotated[bool, _input("--strict", help="A row with no price is an error.")] = False

    def options(self, several_columns: bool = False, reads_dates: bool = False) -> ReadOptions:
        """This checks what was typed and turns it into the reader's options."""
        files = tuple(name for path in self.files or () for name in _expanded(path)) or ("-",)
        columns = tuple(self.column or ())
        require(
            several_columns or len(columns) <= 1,
            "this command takes one column. For several, use `pricebands cluster -c A -c B`.",
        )
        require(
            bool(self.files) or not (sys.stdin and sys.stdin.isatty()),
            "no file was named and nothing is piped in. Name a file, such as orders.csv.",
        )
        require(
            self.date_order is None or reads_dates or bool(self.where),
            "--date-order goes with a --where on dates.",
        )
        return ReadOptions(
            files=files,
            columns=columns,
            weight=one_column(self.weight, "--weight"),
            where=tuple(self.where or ()),
            by=one_column(self.by, "--by"),
            divide_by=one_column(self.divide_by, "--divide-by"),
            sum_per=one_column(self.sum_per, "--sum-per"),
            currency=self.currency,
            date_order=self.date_order,
            delimiter=self.delimiter,
            encoding=self.encoding,
            decimal=self.decimal,
            no_header=self.no_header,
            skip_lines=self.skip_lines,
            sheet=self.sheet,
            strict=self.strict,
        )


@dataclass(frozen=True)
class Naming:
    """Every method takes these options, for the scale and the names of the bands."""

    scale: OnScale = None
    names: Names = None

    def options(self) -> FitOptions:
        """This turns what was typed into the options of a fit."""
        return FitOptions(**vars(self))


@dataclass(frozen=True)
class Fitting(Naming):
    """The commands that only find bands can also say how firm the edges are."""

    firmness: Annotated[
        bool, _output("--firmness", help="Say how often each edge comes back in 100 resamples.")
    ] = False


@dataclass(frozen=True)
class Shaping(Fitting):
    """`auto` and the exact methods also take these options, which constrain the edges."""

    round: Annotated[
        bool | None, _shaping("--round/--no-round", help="The best bands among round edges.")
    ] = None
    min_share: Annotated[
        float | None,
        _shaping("--min-share", help="The least that a band holds, as in 0.05.", metavar="SHARE"),
    ] = None
    previous: Annotated[
        Path | None,
        _shaping(
            "--previous",
            help="Keep this file's edges until prices have really changed.",
            metavar="FILE.json",
        ),
    ] = None
    tolerance: Tolerance = None
    max_shift: MaxShift = None


@dataclass(frozen=True)
class Output:
    """These options say where a result goes, and in what form."""

    format: Annotated[
        TextFormat | None, _output("--format", "-f", help="For stdout. Default table.")
    ] = None
    output: Annotated[
        Path | None,
        _output("--output", "-o", help="Write this file, whole or not at all.", metavar="FILE"),
    ] = None
    plot: Annotated[
        Path | None, _output("--plot", help="Draw a picture.", metavar="FILE.png|svg")
    ] = None
    title: Annotated[
        str | None, _output("--title", help="For a plot, a page or a workbook.", metavar="TEXT")
    ] = None
    quiet: Annotated[
        bool, _output("--quiet", "-q", help="No table beside -o, and only the notices that matter.")
    ] = False

    @property
    def file(self) -> Path | None:
        """This is the file to write, or None if the result goes to standard output."""
        return None if str(self.output) == "-" else self.output


def numbers(text: str | None, kind: Callable[[str], _Number], option: str) -> list[_Number] | None:
    """This reads a list of numbers with commas between them, such as `50,100,250`."""
    try:
        return None if text is None else [kind(part) for part in text.split(",")]
    except ValueError:
        raise UsageError(f"{option} takes numbers with commas between them, not {text}.") from None


def one_column(names: list[str] | None, option: str) -> str | None:
    """An option for one column is declared as a list, so that a second use can be refused."""
    require(len(names or ()) <= 1, f"{option} names one column, and was given more than once.")
    return names[0] if names else None


def _expanded(path: Path) -> list[str]:
    """Windows' shells leave wildcards to the program."""
    matches = sorted(glob.glob(str(path))) if streams.IS_WINDOWS and not path.exists() else []
    return matches or [str(path)]
