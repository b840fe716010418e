"""These draw `choose-k`, `compare`, `cluster` and `check`. Each returns its usual title."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from pricebands.core.wording import counted, fraction, printable, rough
from pricebands.output.binning import Bins
from pricebands.output.palette import ACCENT, GREY, INK, colour_of
from pricebands.output.plots.parts import MOST_LABELS, Strip, draw_strips, price_axis, share_axis
from pricebands.results.choice import Choice
from pricebands.results.clusters import Clusters
from pricebands.results.comparison import Comparison
from pricebands.results.drift import Drift

_PANELS = {
    "gvf": ("GVF", ("gvf", "elbow")),
    "silhouette": ("Silhouette", ("silhouette",)),
    "calinski_harabasz": ("Calinski-Harabasz", ("calinski_harabasz",)),
    "bic": ("BIC (lower is better)", ("bic",)),
}


def draw_choice(figure: Figure, choice: Choice) -> str:
    """This draws each score against k, and rings each rule's pick."""
    figure.set_figheight(6)
    for at, (score, (title, rules)) in enumerate(_PANELS.items(), 1):
        axes = figure.add_subplot(2, 2, at, title=title, xlabel="k")
        by_k = {t.k: getattr(t, score) for t in choice.table if getattr(t, score) is not None}
        axes.plot(list(by_k), list(by_k.values()), ".-", color=ACCENT)
        axes.axvline(
            choice.recommended, color=INK, linewidth=0.8, linestyle="--", label="recommended"
        )
        for order, rule in enumerate(rules):
            if (k := choice.picks[rule]) in by_k and k is not None:
                label = "elbow" if rule == "elbow" else "pick"
                if rule in choice.at_end:
                    label += " (end of range)"
                colour = colour_of(2 + order, None)
                axes.plot(
                    k, by_k[k], "o", ms=11 + 5 * order, mfc="none", mew=2, c=colour, label=label
                )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: rough(value)))
        axes.legend(fontsize=8, labelspacing=1)
    return f"{choice.subject}: k = {choice.recommended}"


def draw_comparison(figure: Figure, comparison: Comparison) -> str:
    """This draws each method's bands under a histogram of the prices."""
    entries, prices = comparison.entries, comparison.prices
    assert prices is not None  # a comparison is never loaded from a file
    figure.set_figheight(2.4 + 0.36 * len(entries))
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=(4, len(entries)))
    bins = Bins.over(prices, comparison.heading["scale"], entries[0].edges, 100)
    bars = bins.bars(entries[0].edges)
    above.stairs(bars.heights(prices), bars.limits, fill=True, color=GREY)
    share_axis(above, "rows")
    strips = [
        Strip(
            one.name, one.edges, (), f"k = {len(one.edges) + 1:,}, GVF {fraction(one.scores.gvf)}"
        )
        for one in entries
    ]
    draw_strips(below, strips, bins)
    price_axis(below, bins, comparison.subject)
    return f"{comparison.subject}: every method's bands"


def draw_drift(figure: Figure, drift: Drift) -> str:
    """This draws each band's share then beside its share now."""
    axes, saved = figure.add_subplot(), drift.saved
    places = np.arange(saved.k)
    axes.bar(places - 0.2, saved.baseline.shares, 0.4, color=GREY, label="then")
    axes.bar(places + 0.2, drift.shares, 0.4, color=ACCENT, label="now")
    axes.set_xticks(places, [printable(label) for label in saved.labels[1:]])
    share_axis(axes, saved.reading.weight or "rows")
    axes.legend()
    return drift.verdict


def draw_clusters(figure: Figure, clusters: Clusters) -> str:
    """This draws the rows on the two columns along which the centres differ most."""
    figure.set_figheight(6)
    centers, scale = np.array(clusters.centers, dtype=float), clusters.scaling.scale
    variances = clusters.scaling.place(centers).var(axis=0)
    x, y = np.sort(np.argsort(-variances, kind="stable")[:2])[[0, -1]]
    values = centers if clusters.sample is None else clusters.sample
    chosen = clusters.choose(values)
    axes = figure.add_subplot(xscale=scale, yscale=scale)
    for number, size in enumerate(clusters.sizes, 1):
        label = f"{number}: {counted(size, 'row')}" if clusters.k <= MOST_LABELS else None
        members, colour = values[chosen == number], colour_of(number, None)
        axes.scatter(members[:, x], members[:, y], 14, colour, alpha=0.6, lw=0, label=label)
    axes.scatter(
        centers[:, x], centers[:, y], 90, INK, marker="X", edgecolors="white", label="centres"
    )
    for axis, column in (axes.xaxis, x), (axes.yaxis, y):
        axis.set_label_text(printable(clusters.columns[column]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: rough(value, 8)))
        axis.set_minor_formatter(NullFormatter())
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    title = f"{counted(clusters.k, 'cluster')} by {clusters.options['method']}"
    is_sampled = clusters.sample is not None and len(values) < clusters.input.used
    return f"{title}, {len(values):,} rows shown" if is_sampled else title
