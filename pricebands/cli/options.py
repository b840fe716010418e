"""The options that commands share."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, Option

from pricebands.analyses.fit.options import FitOptions
from pricebands.core.errors import UsageError, require
from pricebands.core.model import DateOrder, Mark, Scale
from pricebands.methods.base import Init, Objective
from pricebands.output.formats import TextFormat
from pricebands.reading import ReadOptions

IS_WINDOWS = os.name == "nt"

_Number = TypeVar("_Number")


def option(*names: str, help: str, metavar: str | None = None, panel: str | None = None) -> object:
    """Declare an option, which the help lists under `panel`."""
    return Option(
        *names,
        help=help,
        metavar=metavar,
        rich_help_panel=panel,
        show_default=False,
        readable=False,
    )


_shaping = partial(option, panel="Shaping")
_output = partial(option, panel="Output")

K = Annotated[int | None, option("-k", help="Make this many bands, up to 100.", metavar="N")]
Gvf = Annotated[
    float | None,
    option(
        "--gvf",
        help="Take the fewest bands that reach this GVF (goodness of variance fit), which is "
        "the share of the prices' variation that they explain, from 0 to 1. The default "
        "is 0.8.",
        metavar="T",
    ),
]
Seed = Annotated[
    int | None, option("--seed", help="Seed the random choices with this number.", metavar="N")
]
MaxIter = Annotated[
    int | None,
    option("--max-iter", help="Stop after this many rounds. The default is 300.", metavar="N"),
]
Start = Annotated[Init | None, option("--init", help="Draw the starting centres in this way.")]
Minimised = Annotated[
    Objective,
    option(
        "--method",
        help="The default, kmeans, keeps rows close to a mean. With kmedoids, "
        "extreme rows pull less.",
    ),
]
T1 = Annotated[
    float | None,
    option("--t1", help="Prices this near a centre belong to its canopy.", metavar="RADIUS"),
]
T2 = Annotated[
    float | None, option("--t2", help="No new centre starts this near another.", metavar="RADIUS")
]
Step = Annotated[
    float | None, option("--step", help="Cut at each multiple of this price.", metavar="PRICE")
]
Edges = Annotated[str | None, option("--edges", help="Cut at these prices.", metavar="50,100,250")]
BandFile = Annotated[
    Path,
    option(
        "--bands", help="This is the band file, as saved by -o bands.json.", metavar="FILE.json"
    ),
]
OnScale = Annotated[
    Scale | None,
    _shaping(
        "--scale",
        help="The log scale compares prices by their ratio, and sets aside those of zero or less.",
    ),
]
Names = Annotated[
    str | None,
    _shaping("--names", help="Make one band for each of these names.", metavar="Low,Mid,High"),
]
MaxShift = Annotated[
    float | None,
    _shaping(
        "--max-shift",
        help="Prices as a whole may move this far before that is a change. The default, 0.25, "
        "is a factor of 1.25 either way.",
        metavar="SHARE",
    ),
]
Tolerance = Annotated[
    float | None,
    _shaping(
        "--tolerance",
        help="New edges count as better only if they gain this much GVF (goodness of variance "
        "fit, from 0 to 1). The default is 0.01.",
        metavar="GVF",
    ),
]


@dataclass(frozen=True)
class Naming:
    """Every method takes these options, for the scale and the names of the bands."""

    scale: OnScale = None
    names: Names = None

    def options(self) -> FitOptions:
        """Turn what was typed into the options of a fit."""
        return FitOptions(**vars(self))


@dataclass(frozen=True)
class Fitting(Naming):
    """The commands that only find bands can also say how firm the edges are."""

    firmness: Annotated[
        bool,
        _output(
            "--firmness",
            help="Draw the rows again at random 100 times, and say how often each edge comes back.",
        ),
    ] = False


@dataclass(frozen=True)
class Shaping(Fitting):
    """`auto` and the exact methods also take these options, which constrain the edges."""

    round: Annotated[
        bool | None,
        _shaping(
            "--round/--no-round",
            help="Find the best bands among round edges. Only auto does so by default.",
        ),
    ] = None
    min_share: Annotated[
        float | None,
        _shaping(
            "--min-share",
            help="Each band holds at least this share of the rows, such as 0.05.",
            metavar="SHARE",
        ),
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
    """The options that say where a result goes, and in what form."""

    format: Annotated[
        TextFormat | None,
        _output("--format", "-f", help="Print the result in this format. The default is table."),
    ] = None
    output: Annotated[
        list[Path] | None,
        _output(
            "--output",
            "-o",
            help="Write the result to this file, whole or not at all. Its ending sets the format. "
            "You can repeat it.",
            metavar="FILE",
        ),
    ] = None
    plot: Annotated[
        Path | None, _output("--plot", help="Draw the result in this file.", metavar="FILE.png|svg")
    ] = None
    title: Annotated[
        str | None,
        _output("--title", help="Give a plot, a page or a workbook this title.", metavar="TEXT"),
    ] = None
    lang: Annotated[
        str | None,
        _output(
            "--lang",
            help="Word the result in this language: en or zh. The default is PRICEBANDS_LANG, or "
            "else English.",
            metavar="CODE",
        ),
    ] = None
    quiet: Annotated[
        bool,
        _output("--quiet", "-q", help="Print only the notices that matter, and with -o no table."),
    ] = False

    @property
    def files(self) -> list[Path]:
        """The files to write, each of them once."""
        return list({one.resolve(): one for one in self.output or () if str(one) != "-"}.values())

    @property
    def is_printed(self) -> bool:
        """Whether the result itself goes to standard output: with no file, or with `-o -`."""
        return not self.files or Path("-") in (self.output or ())


def numbers(text: str | None, kind: Callable[[str], _Number], option: str) -> list[_Number] | None:
    """Read a list of numbers with commas between them, such as `50,100,250`."""
    try:
        return None if text is None else [kind(part) for part in text.split(",")]
    except ValueError:
        raise UsageError(f"{option} takes numbers with commas between them, not {text}.") from None


def one_column(names: list[str] | None, option: str) -> str | None:
    """Give the one column that an option names, and refuse a second use of it."""
    require(len(names or ()) <= 1, f"{option} names one column, and was given more than once.")
    return names[0] if names else None


_input = partial(option, panel="Input")


@dataclass(frozen=True)
class InputOptions:
    """The options that say which files to read, and how to read them."""

    files: Annotated[
        list[Path] | None,
        Argument(
            help="Read these CSV, JSON, workbook or Parquet files, or zips and folders of them. "
            "With - or no file, read standard input.",
            metavar="[FILE]...",
            show_default=False,
            readable=False,
        ),
    ] = None
    column: Annotated[
        list[str] | None,
        _input(
            "--column",
            "-c",
            help="This column holds the price. Give its name or number. By default it is guessed.",
            metavar="COLUMN",
        ),
    ] = None
    weight: Annotated[
        list[str] | None,
        _input(
            "--weight", help="Count each row as many times as this column says.", metavar="COLUMN"
        ),
    ] = None
    where: Annotated[
        list[str] | None,
        _input(
            "--where",
            help="Use only the rows that meet this condition. You can repeat it.",
            metavar="'qty>0'",
        ),
    ] = None
    by: Annotated[
        list[str] | None,
        _input("--by", help="Give each value of this column its own bands too.", metavar="COLUMN"),
    ] = None
    divide_by: Annotated[
        list[str] | None,
        _input(
            "--divide-by",
            help="Band unit prices, by dividing each line's total by this quantity.",
            metavar="COLUMN",
        ),
    ] = None
    sum_per: Annotated[
        list[str] | None,
        _input(
            "--sum-per",
            help="Band whole orders, by adding up the lines that share this id.",
            metavar="COLUMN",
        ),
    ] = None
    currency: Annotated[
        str | None,
        _input(
            "--currency",
            help="The prices are in this currency, which labels then show.",
            metavar="USD",
        ),
    ] = None
    delimiter: Annotated[
        str | None,
        _input(
            "--delimiter",
            "-d",
            help="This separates the cells. By default it is detected.",
            metavar="CHAR|tab",
        ),
    ] = None
    encoding: Annotated[
        str | None,
        _input(
            "--encoding",
            help="The text has this encoding. By default it is detected.",
            metavar="NAME",
        ),
    ] = None
    decimal: Annotated[
        Mark | None,
        _input(
            "--decimal", help="This mark stands before the cents. It settles a price like 15.000."
        ),
    ] = None
    date_order: Annotated[
        DateOrder | None,
        _input("--date-order", help="Dates are in this order. It settles a date like 01/02/24."),
    ] = None
    no_header: Annotated[
        bool, _input("--no-header", help="The first row is data, and not the columns' names.")
    ] = False
    skip_lines: Annotated[
        int, _input("--skip-lines", help="Ignore this many lines at the top.", metavar="N")
    ] = 0
    sheet: Annotated[
        list[str] | None,
        _input(
            "--sheet",
            help="Read this sheet of a workbook. Give its name or number.",
            metavar="NAME",
        ),
    ] = None
    strict: Annotated[
        bool, _input("--strict", help="Stop at a row with no readable price, and do not skip it.")
    ] = False

    def options(self, several_columns: bool = False, reads_dates: bool = False) -> ReadOptions:
        """Check what was typed and turn it into the reader's options."""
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
        require(
            len(self.sheet or ()) <= 1,
            "--sheet names one sheet, and was given more than once. To pool several, save each as "
            "a file of its own and name them all.",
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
            sheet=self.sheet[0] if self.sheet else None,
            strict=self.strict,
        )


def _expanded(path: Path) -> list[str]:
    """Expand wildcards, which Windows' shells leave to the program."""
    if not IS_WINDOWS or path.exists():
        return [str(path)]
    import glob

    return sorted(glob.glob(str(path))) or [str(path)]
