"""Draw pictures of results, for a file or a notebook."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from pricebands.analyses.fit.clusters import Clusters
from pricebands.analyses.fit.drift import Drift
from pricebands.analyses.fit.result import Bands
from pricebands.analyses.growth.result import Growth
from pricebands.analyses.growth.words import headline, waterfall_of
from pricebands.analyses.products import words as product_words
from pricebands.analyses.products.result import Products
from pricebands.analyses.report.overview import MOST_LINES, edges_in_words, largest, marks_of
from pricebands.analyses.report.result import Report, share
from pricebands.analyses.result import Result
from pricebands.analyses.studies import Choice, Comparison
from pricebands.analyses.versus.result import Versus
from pricebands.analyses.versus.words import MEASURE_NAMES, summary_of
from pricebands.core.errors import UsageError
from pricebands.core.model import Prices
from pricebands.core.wording import (
    amount,
    fraction,
    group_name,
    in_units,
    phrase,
    printable,
    rough,
    say,
    say_counted,
    subject_of,
)
from pricebands.output.binning import Bins, overlay_of, side_colours
from pricebands.output.growth import COLOURS
from pricebands.output.html.charts import ends_of
from pricebands.output.plots.bands import (
    LONGEST_NAME,
    MOST_LABELS,
    Strip,
    draw_bands,
    draw_distribution,
    draw_strips,
    price_axis,
    share_axis,
    slashed,
)
from pricebands.output.products import axis_of, stems_of
from pricebands.output.style import ACCENT, GREY, INK, colour_of, unit_noun

_PANELS = {
    "gvf": (phrase("GVF"), ("gvf", "elbow")),
    "silhouette": (phrase("Silhouette"), ("silhouette",)),
    "calinski_harabasz": (phrase("Calinski-Harabasz"), ("calinski_harabasz",)),
    "bic": (phrase("BIC (lower is better)"), ("bic",)),
}


def draw_choice(figure: Figure, choice: Choice) -> str:
    """Draw each score against k, and ring each rule's pick."""
    figure.set_figheight(6)
    for at, (score, (title, rules)) in enumerate(_PANELS.items(), 1):
        axes = figure.add_subplot(2, 2, at, title=say(title), xlabel="k")
        by_k = {t.k: getattr(t, score) for t in choice.table if getattr(t, score) is not None}
        axes.plot(list(by_k), list(by_k.values()), ".-", color=ACCENT)
        axes.axvline(
            choice.recommended, color=INK, linewidth=0.8, linestyle="--", label=say("recommended")
        )
        for order, rule in enumerate(rules):
            if (k := choice.picks[rule]) in by_k and k is not None:
                label = say("elbow") if rule == "elbow" else say("pick")
                if rule in choice.at_end:
                    label = say("{mark} (end of range)", mark=label)
                colour = colour_of(2 + order, None)
                axes.plot(
                    k, by_k[k], "o", ms=11 + 5 * order, mfc="none", mew=2, c=colour, label=label
                )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: rough(value)))
        axes.legend(fontsize=8, labelspacing=1)
    return say("{subject}: k = {k}", subject=choice.subject, k=choice.recommended)


def draw_comparison(figure: Figure, comparison: Comparison) -> str:
    """Draw each method's bands under a histogram of the prices."""
    entries, prices = comparison.entries, comparison.prices
    assert prices is not None  # a comparison is never loaded from a file
    figure.set_figheight(2.4 + 0.36 * len(entries))
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=(4, len(entries)))
    bins = Bins.over(prices, comparison.heading["scale"], entries[0].edges, 100)
    bars = bins.bars(entries[0].edges)
    above.stairs(bars.heights(prices), bars.limits, fill=True, color=GREY)
    share_axis(above, unit_noun("row"))
    strips = [
        Strip(
            one.name,
            one.edges,
            (),
            say("k = {k}, GVF {gvf}", k=amount(len(one.edges) + 1), gvf=fraction(one.scores.gvf)),
        )
        for one in entries
    ]
    draw_strips(below, strips, bins)
    price_axis(below, bins, comparison.subject)
    return say("{subject}: every method's bands", subject=comparison.subject)


def draw_drift(figure: Figure, drift: Drift) -> str:
    """Draw each band's share then beside its share now."""
    axes, saved = figure.add_subplot(), drift.saved
    places = np.arange(saved.k)
    axes.bar(places - 0.2, saved.baseline.shares, 0.4, color=GREY, label=say("then"))
    axes.bar(places + 0.2, drift.shares, 0.4, color=ACCENT, label=say("now"))
    axes.set_xticks(places, [printable(label) for label in saved.labels[1:]])
    share_axis(axes, saved.reading.weight or unit_noun("row"))
    axes.legend()
    return drift.verdict


def draw_clusters(figure: Figure, clusters: Clusters) -> str:
    """Draw the rows on the two columns along which the centres differ most."""
    figure.set_figheight(6)
    centers, scale = np.array(clusters.centers, dtype=float), clusters.scaling.scale
    variances = clusters.scaling.place(centers).var(axis=0)
    x, y = np.sort(np.argsort(-variances, kind="stable")[:2])[[0, -1]]
    values = centers if clusters.sample is None else clusters.sample
    chosen = clusters.choose(values)
    axes = figure.add_subplot(xscale=scale, yscale=scale)
    for number, size in enumerate(clusters.sizes, 1):
        label = f"{number}: {in_units(size, 'row')}" if clusters.k <= MOST_LABELS else None
        members, colour = values[chosen == number], colour_of(number, None)
        axes.scatter(members[:, x], members[:, y], 14, colour, alpha=0.6, lw=0, label=label)
    axes.scatter(
        centers[:, x], centers[:, y], 90, INK, marker="X", edgecolors="white", label=say("centres")
    )
    for axis, column in (axes.xaxis, x), (axes.yaxis, y):
        axis.set_label_text(printable(clusters.columns[column]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: rough(value, 8)))
        axis.set_minor_formatter(NullFormatter())
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    method = clusters.options["method"]
    if clusters.sample is None or len(values) >= clusters.input.used:
        return say_counted(
            "{count} cluster by {method}", "{count} clusters by {method}", clusters.k, method=method
        )
    return say_counted(
        "{count} cluster by {method}, {shown} rows shown",
        "{count} clusters by {method}, {shown} rows shown",
        clusters.k,
        method=method,
        shown=amount(len(values)),
    )


def draw_report(figure: Figure, report: Report) -> str:
    """Draw the report, and return the usual title."""
    groups = [group for group in largest(report) if ends_of(group)][:MOST_LINES]
    if not groups:
        return draw_bands(figure, report.fit)
    figure.set_figheight(1.8 + 0.36 * len(groups))
    ends = [end for group in groups for end in ends_of(group)]
    axes, bins = figure.add_subplot(), Bins.over(Prices.of(np.array(ends)), "log", ends, 20)
    draw_strips(axes, [_strip(report, group) for group in groups], bins)
    price_axis(axes, bins, subject_of(report.fit.reading))
    remark = say("Each tier's share of its group's {volume}", volume=report.volume_name)
    if len(groups) < len(report.groups):
        remark = say(
            "Each tier's share of its group's {volume}, for the {shown} largest of {count}",
            volume=report.volume_name,
            shown=len(groups),
            count=amount(len(report.groups)),
        )
    axes.set_title(remark, size=10)
    return say(
        "{subject}: the tiers of each {column}",
        subject=subject_of(report.fit.reading),
        column=report.columns.name("by"),
    )


def _strip(report: Report, group: Report) -> Strip:
    name, marks = printable(group_name(group.group or "")), marks_of(report, group)
    shares = (share(band.cell.volume, group.all.volume) for band in group.bands if band.band)
    edges = printable(slashed(list(edges_in_words(group))))
    return Strip(
        name=name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…",
        edges=group.edges,
        texts=["" if part is None else f"{part:.0%}" for part in shares],
        remark=f"{edges} ({marks})" if marks else edges,
    )


def draw_versus(figure: Figure, versus: Versus) -> str:
    """Draw the distributions on one axis, above the shares, and return the usual title."""
    above, below = figure.subplots(2)
    overlay, colours = overlay_of(versus), side_colours(versus)
    places, width, bars = np.arange(len(versus.bands)), 0.8 / len(versus.sides), []
    for at, (side, colour) in enumerate(zip(versus.sides, colours, strict=True)):
        above.stairs(overlay.heights[at], overlay.limits, color=colour, lw=1.6)
        bars.append(below.bar(places - 0.4 + width * (at + 0.5), side.shares, width, color=colour))
    for edge in overlay.bins.inside(versus.edges):
        above.axvline(edge, color=GREY, lw=1, ls="--", zorder=0)
    price_axis(above, overlay.bins, say("price"))
    step = -(-len(places) // MOST_LABELS)
    below.set_xticks(places[::step], [printable(band.label) for band in versus.bands[::step]])
    for axes in above, below:
        share_axis(axes, say(MEASURE_NAMES[versus.measure]))
    figure.legend(bars, [side.name for side in versus.sides], loc="outside right center")
    return summary_of(versus).title


def draw_growth(figure: Figure, growth: Growth) -> str:
    """Draw the steps from revenue then to revenue now, and return the usual title."""
    axes, (steps, low, high, remark) = figure.subplots(), waterfall_of(growth)
    for at, step in enumerate(steps):
        axes.bar(at, step.amount, 0.7, step.start, color=COLOURS[step.kind])
        top = at, max(step.start, step.end)
        axes.annotate(printable(step.text), top, (0, 4), textcoords="offset points", ha="center")
        if step is not steps[-1]:
            axes.hlines(step.end, at + 0.35, at + 0.65, color=GREY, linewidth=1)
    axes.set_xticks(range(len(steps)), [step.name for step in steps])
    axes.set_ylim(low, high + 0.08 * (high - low))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda level, _: rough(level, 8)))
    axes.set_ylabel(say("revenue"))
    axes.set_xlabel(printable(remark), color=COLOURS["total"])
    return headline(growth)


def draw_products(figure: Figure, result: Products) -> str:
    """Draw each ladder, with the products above the units, and return the usual title."""
    ranges = product_words.shown_ranges(result)
    sides = [say("products"), say("units")][: 1 + ranges[0].has_units]
    figure.set_figheight(max(SIZE[1], 1 + 1.2 * len(sides) * len(ranges)))
    shared = None if result.currencies_differ else axis_of(ranges)
    grid = figure.subplots(len(sides) * len(ranges), sharex=shared is not None, squeeze=False)
    for own, panels in zip(ranges, grid.reshape(len(ranges), -1), strict=True):
        if (bins := shared or axis_of([own])) is None:
            continue
        stems, reading = stems_of(own, bins), own.fit.reading
        for axes, side, sizes in zip(panels, sides, (stems.products, stems.units), strict=False):
            axes.vlines(stems.prices, 0, sizes, stems.colours, linewidth=3.5, clip_on=False)
            for edge in bins.inside(own.fit.edges):
                axes.axvline(edge, color=GREY, lw=1, ls="--", zorder=0)
            price_axis(axes, bins, subject_of(reading))
            axes.set_ylabel(side)
            axes.set_ylim(min(sizes.min(initial=0), 0), 1.2 * sizes.max(initial=1))
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
            axes.yaxis.set_major_formatter(FuncFormatter(lambda size, _: rough(size, 8)))
            if axes is not grid[-1, 0]:
                axes.set_xlabel("")
        for at in stems.marked:
            price = printable(product_words.price_column(own).text(stems.prices[at]))
            top = stems.prices[at], stems.products[at]
            panels[0].annotate(price, top, (0, 3), textcoords="offset points", ha="center")
        if own.group is not None:
            panels[0].set_title(group_name(own.group)[:LONGEST_NAME], size=10)
    return product_words.summary_of(result).title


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
    Products: draw_products,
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
