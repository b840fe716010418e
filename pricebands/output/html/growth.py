"""This writes the page that says why revenue moved."""

from pricebands.output.growth import COLOURS
from pricebands.output.html import templates
from pricebands.results.growth.growth import Growth
from pricebands.results.growth.sentences import summary_of
from pricebands.results.growth.tables import about_table, detail_tables
from pricebands.results.growth.waterfall import waterfall_of


def to_growth_page(growth: Growth, title: str | None) -> str:
    """This writes one page, with the waterfall and the tables."""
    waterfall = waterfall_of(growth)

    def place(level: float) -> float:
        return round(100 * max(level - waterfall.low, 0) / (waterfall.high - waterfall.low), 2)

    template = templates().get_template("growth.html")
    return template.render(
        summary=summary_of(growth).titled(title),
        waterfall=waterfall,
        place=place,
        colours=COLOURS,
        tables=detail_tables(growth),
        closing=[about_table(growth)],
    )
