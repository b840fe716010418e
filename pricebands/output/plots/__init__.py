"""Draw pictures of results, for a file or a notebook."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pricebands.analyses.fit.clusters import Clusters
from pricebands.analyses.fit.drift import Drift
from pricebands.analyses.fit.result import Bands
from pricebands.analyses.growth.result import Growth
from pricebands.analyses.report.result import Report
from pricebands.analyses.result import Result
from pricebands.analyses.studies import Choice, Comparison
from pricebands.analyses.versus.result import Versus
from pricebands.core.errors import UsageError
from pricebands.core.wording import printable
from pricebands.output.plots.analyses import (
    draw_choice,
    draw_clusters,
    draw_comparison,
    draw_drift,
    draw_growth,
    draw_report,
    draw_versus,
)
from pricebands.output.plots.bands import draw_bands, draw_distribution

SIZE = (10, 5)
_PICTURES: dict[type[Result], Callable[[Figure, Any], str]] = {
    Bands: draw_bands,
    Report: draw_report,
    Choice: draw_choice,
    Comparison: draw_comparison,
    Clusters: draw_clusters,
    Drift: draw_drift,
    Versus: draw_versus,
    Growth: draw_growth,
}
# Used where they are installed, for scripts that matplotlib's own font lacks.
_WIDE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Hiragino Sans", "Microsoft YaHei"),
    *("Malgun Gothic", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Arial Unicode MS"),
)


@contextmanager
def _style() -> Iterator[None]:
    installed = set(font_manager.get_font_names())
    style = {
        "text.parse_math": False,  # $ is a currency
        "font.family": ["DejaVu Sans", *(font for font in _WIDE_FONTS if font in installed)],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "pricebands",
    }
    with matplotlib.rc_context(style):  # type: ignore[arg-type]
        yield


def _draw(result: Result, figure: Figure, title: str | None) -> None:
    draw = next((draw for kind, draw in _PICTURES.items() if isinstance(result, kind)), None)
    if draw is None:
        raise UsageError(f"a {type(result).__name__} has no picture.")
    usual = draw(figure, result)
    figure.suptitle(printable(title or usual), x=0.01, ha="left", size=14, weight="bold", wrap=True)


def picture(result: Result, kind: str, title: str | None) -> tuple[bytes, bool]:
    """Draw a file without a display, and also say whether some character had no font."""
    content = io.BytesIO()
    with _style(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(figsize=SIZE, layout="constrained")
        _draw(result, figure, title)
        figure.savefig(
            content, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else {}
        )
    return content.getvalue(), kind == "png" and any("Glyph" in str(one.message) for one in caught)


def on_axes(result: Result, axes: Axes | None, title: str | None) -> Axes:
    """Draw the result on the given axes or in a new figure, and return the first axes."""
    with _style():
        if axes is None:
            from matplotlib import pyplot

            figure = pyplot.figure(figsize=SIZE, layout="constrained")
            _draw(result, figure, title)
            return figure.axes[0]
        if not isinstance(result, Bands):
            raise UsageError("only bands can be drawn on given axes. Leave out ax=.")
        draw_distribution(axes, result)
        axes.set_title(printable(title or ""), pad=18)
        return axes
