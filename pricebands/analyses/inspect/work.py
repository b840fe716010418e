"""`inspect` reads a file as `report` does, and tells how it was understood."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pricebands.analyses.inspect.result import Inspection
from pricebands.analyses.report.options import ReportOptions
from pricebands.analyses.report.work import report
from pricebands.core.plan import Plan
from pricebands.core.revenue import ByStatus, as_option, formula_of, revenue_options, why_no_revenue
from pricebands.core.roles import MONEY, STATUSES
from pricebands.core.wording import say
from pricebands.reading import Layout, Reader, ReadOptions, ReportRequest, layout_of, layout_text

# These input options are passed on as they were given.
_AS_GIVEN = (
    "where", "currency", "delimiter", "encoding", "decimal", "date_order", "no_header",
    "skip_lines", "sheet", "strict",
)  # fmt: skip
_REPEATABLE = ("less", "role", "per_order", "status", "no_sale")


def keywords_of(
    plan: Plan,
    options: ReadOptions,
    request: ReportRequest,
    layout: Layout | None,
    left_out: Sequence[ByStatus],
) -> dict[str, Any]:
    """Give the keywords with which `pricebands.report` gives the plan's figures."""
    meaning = plan.meaning
    # A told kind starts the test for snapshots, which --no-guess alone does not make.
    says_kind = request.guesses or request.kind or meaning.kind == "sales"
    keywords: dict[str, Any] = {
        "no_guess": True,
        "kind": meaning.kind if says_kind else None,
        "column": plan.price,
        "by": plan.name("by"),
        "divide_by": plan.name("divide_by"),
        "sum_per": plan.name("sum_per"),
        "weights": next((one.name for one in plan.of("weight") if not one.is_guess), None),
        "order": plan.name("order"),
        "product": plan.name("product"),
        "date": plan.name("date") or meaning.snapshot_column,
    }
    # Only a layout can say that just some values are sales, or that amounts are in cents.
    needs_layout = layout and meaning.basis == "layout" and (layout.sale or layout.cents_except)
    if layout and (request.layout or needs_layout):
        keywords |= {"layout": layout.path or layout.name, "price_is": request.price_is}
        keywords |= {"column": None, "divide_by": None} if not meaning.bands_of_totals else {}
        told = _as_told(request)
    else:
        keywords["reconcile"] = meaning.reconciles and meaning.kind == "sales"
        used = plan.without(plan.of("outside"))
        told = revenue_options(used) if meaning.kind != "catalogue" else []
        told += _status_options(plan, layout, request, left_out)
    if plan.name("title") != plan.name("product"):
        told.append(("role", f"title={plan.name('title')}"))
    for key, value in told:
        keywords[key] = (*keywords.get(key, ()), value) if key in _REPEATABLE else value
    keywords |= {role: plan.names(role) for role in ("across", "sum", "mean", "count")}
    keywords |= {name: getattr(options, name) for name in _AS_GIVEN}
    return {keyword: value for keyword, value in keywords.items() if value}


def _as_told(request: ReportRequest) -> list[tuple[str, str]]:
    """Repeat the options about revenue that were given beside a layout."""
    roles = "qty", "outside", *MONEY, *STATUSES
    return [
        *(as_option(role, name) for role, name in request.named if role in roles),
        *(("status", name) for name in request.statuses),
        *(("no_sale", "=".join(pair)) for pair in request.no_sale),
        *(("per_order", name) for name in request.per_order),
    ]


def _status_options(
    plan: Plan, layout: Layout | None, request: ReportRequest, left_out: Sequence[ByStatus]
) -> list[tuple[str, str]]:
    judged = (one for one in plan.of(*STATUSES) if one.role != "listed_status")
    values = list(request.no_sale)
    for one in plan.of(*STATUSES) if layout else ():
        own = (line.value for line in left_out if line.column == one.name)
        name = one.asked_as or one.name
        values += (
            (one.name, value) for value in own if layout and layout.says_sold(name, value) is False
        )
    return [
        *(as_option(one.role, one.name) for one in judged),
        *(("no_sale", "=".join(pair)) for pair in dict.fromkeys(values)),
    ]


def command_of(files: Sequence[str], keywords: Mapping[str, Any]) -> str:
    """Write the command, quoted for a POSIX shell. With no file, it reads standard input."""
    words = ["pricebands", "report"]
    words += [f"./{file}" if file.startswith("-") and file != "-" else file for file in files]
    for keyword, value in keywords.items():
        option = "--weight" if keyword == "weights" else f"--{keyword.replace('_', '-')}"
        for one in value if isinstance(value, tuple) else [value]:
            words += [option] if one is True else [option, "tab" if one == "\t" else str(one)]
    return shlex.join(words)


def inspect(
    reader: Reader, options: ReadOptions, request: ReportRequest, files: Sequence[str]
) -> Inspection:
    """Inspect a file, from a reader opened with what `ReportOptions.grouped_reading` gave."""
    name, samples = reader.first_name, reader.samples()
    if doubt := reader.doubt_about_price():
        return Inspection(name=name, format=reader.file_format(), samples=samples, doubt=doubt)
    # Some guesses fall only once the rows are added up. Any edge will do for that, with no fit.
    found = report(reader, ReportOptions(edges=[1], columns=request))
    keywords = keywords_of(found.columns, options, request, reader.layout, found.left_out)
    plan, reading = found.columns, found.fit.reading
    shown = {"decimal": reading.decimal, "date_order": reader.date_order}
    given = {name: getattr(options, name) for name in _AS_GIVEN if name != "strict"}
    settled = {name: value for name in given if (value := given[name] or shown.get(name))}
    remarks = [
        say(
            "This says how pricebands reads one kind of export. Correct it, keep it, and give it "
            "to --layout. Nothing is then guessed."
        ),
        *(
            [say("Revenue is {formula}.", formula=formula_of(plan))]
            if plan.has_revenue
            else why_no_revenue(plan)
        ),
    ]
    return Inspection(
        name=name,
        format=reader.file_format()._replace(decimal=found.fit.reading.decimal),
        samples=samples,
        columns=found.columns,
        input=found.input,
        statement=found.statement,
        reading=reading,
        layout_file=layout_text(
            replace(layout_of(plan, request, reader.layout), input=settled), remarks
        ),
        keywords=keywords,
        command=command_of(files, keywords),
        notices=found.notices,
    )
