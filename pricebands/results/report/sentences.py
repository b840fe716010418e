"""Each finding of a report is put into words here, from its figures."""

from pricebands.core.model import Json
from pricebands.core.wording import amount, money, percent
from pricebands.results.band_tables import price_decimals
from pricebands.results.report.figures import Finding
from pricebands.results.report.report import Report


def worded(report: Report, code: str, values: Json) -> Finding:
    """This makes the finding that has this code and these figures, with its sentence."""
    return Finding(code, _sentence(report, code, values), values)


def _sentence(report: Report, code: str, values: Json) -> str:
    reading, volume = report.fit.reading, report.volume_name
    band = next((one.label for one in report.bands if one.band == values.get("band")), None)
    column, kind = report.columns.price, report.amount_kind
    takings = {"revenue": "revenue", "totals": column, "prices": f"the sum of {column}"}[kind]
    match code, values:
        case "earns_most", {"share_of_amount": earned, "share_of_volume": sold}:
            verb = "earns" if kind == "revenue" else "makes"
            return f"{band} {verb} {percent(earned)} of {takings} from {percent(sold)} of {volume}."
        case "demand_and_range", {"share_of_volume": sold, "share_of_products": offered}:
            demand, offer = f"{percent(sold)} of {volume}", f"{percent(offered)} of products"
            if sold > offered:
                return f"Demand outruns the range in the {band} band: {demand} from {offer}."
            return f"The range outruns demand in the {band} band: {offer} make {demand}."
        case "change_of_mix", {"share_then": then, "share_now": now}:
            return (
                f"{band} {'grew' if now > then else 'fell'} from {percent(then)} of {volume} in "
                f"{values['period_then']} to {percent(now)} in {values['period_now']}."
            )
        case "busiest_price", {"price": price, "rows": rows, "weight": weight}:
            price = money(round(price, max(price_decimals(report.fit.bands), 2)), reading.currency)
            if weight is None:
                return f"The busiest price is {price}, on {rows:,} {reading.noun}s."
            return f"The busiest price is {price}, with {amount(weight, 0)} in {reading.weight}."
        case "one_row", {"row_amount": largest, "band_amount": total, "share": part}:
            row = f"One row of {money(round(largest, 2), reading.currency)}"
            total = money(round(total, 0 if abs(total) >= 1e4 else 2), reading.currency)
            if part is None:
                return f"{row} weighs heavily on the {band} band, which nets to {total}."
            return f"{row} makes {percent(part)} of {takings} in the {band} band ({total})."
    raise KeyError(code)
