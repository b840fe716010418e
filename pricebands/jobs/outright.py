"""A plan is put back into the options that ask for it with no guessing."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from pricebands.core.plan import Plan
from pricebands.reading import ReadOptions, ReportRequest

# These input options are passed on as they were given.
_AS_GIVEN = (
    "where", "currency", "delimiter", "encoding", "decimal", "date_order", "no_header",
    "skip_lines", "sheet", "strict",
)  # fmt: skip


def keywords_of(plan: Plan, options: ReadOptions, request: ReportRequest) -> dict[str, Any]:
    """`pricebands.report` takes these keywords, and gives the plan's figures with them."""
    # A told kind starts the test for snapshots, which --no-guess alone does not make.
    says_kind = request.guesses or request.kind or plan.meaning.kind == "sales"
    keywords = {
        "no_guess": True,
        "kind": plan.meaning.kind if says_kind else None,
        "column": plan.price,
        "by": plan.name("by"),
        "qty": plan.name("qty"),
        "divide_by": plan.name("divide_by"),
        "sum_per": plan.name("sum_per"),
        "weights": plan.name("weight"),
        "revenue": _revenue(plan),
        "order": plan.name("order"),
        "product": plan.name("product"),
        "date": plan.name("date") or plan.meaning.snapshot_column,
        **{role: plan.names(role) for role in ("status", "across", "sum", "mean", "count")},
        **{name: getattr(options, name) for name in _AS_GIVEN},
    }
    return {keyword: value for keyword, value in keywords.items() if value}


def _revenue(plan: Plan) -> str | None:
    """A named quantity would multiply the price, unless the price is named as the takings."""
    is_undivided = plan.of("qty") and not plan.of("divide_by") and plan.meaning.price_is != "unit"
    is_takings = plan.meaning.price_is_takings or is_undivided
    return plan.name("revenue") or (plan.price if is_takings else None)


def command_of(files: Sequence[str], keywords: Mapping[str, Any]) -> str:
    """The command is quoted for a POSIX shell. With no file, it reads standard input."""
    words = ["pricebands", "report"]
    words += [f"./{file}" if file.startswith("-") and file != "-" else file for file in files]
    for keyword, value in keywords.items():
        option = "--weight" if keyword == "weights" else f"--{keyword.replace('_', '-')}"
        for one in value if isinstance(value, tuple) else [value]:
            words += [option] if one is True else [option, "tab" if one == "\t" else str(one)]
    return shlex.join(words)
