"""A change of revenue is drawn as a waterfall."""

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from pricebands.core.wording import printable, rough
from pricebands.output.growth import COLOURS
from pricebands.output.palette import GREY
from pricebands.results.growth.growth import Growth
from pricebands.results.growth.sentences import headline
from pricebands.results.growth.waterfall import waterfall_of


def draw_growth(figure: Figure, growth: Growth) -> str:
    """This draws the steps from revenue then to revenue now, and returns the usual title."""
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
    axes.set_ylabel("revenue")
    axes.set_xlabel(printable(remark), color=COLOURS["total"])
    return headline(growth)
