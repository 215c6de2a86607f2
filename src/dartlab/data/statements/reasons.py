"""Saying why a figure is missing."""

from dartlab.data.accounts import Statement
from dartlab.data.statements.basis import Basis
from dartlab.data.statements.history import History
from dartlab.data.statements.periods import Span

_TITLES = {"BS": "balance sheet", "IS": "income statement", "CF": "cash flow statement"}


def why_missing(span: Span, statement: Statement, history: History | None, basis: Basis, other: Basis) -> str:
    scope, title, ends = basis.scope, _TITLES[statement], basis.ends(statement)
    if history and span in history.refusals:
        return history.refusals[span]
    if span[:2] not in ends:
        if span[:2] in other.ends(statement):
            only = "separate" if scope == "consolidated" else "consolidated"
            return f"There is no {scope} {title} for that period, only a {only} one."
        if not ends:
            return f"No {scope} {title} is stored."
        first, last = (Span(*end, 0).label for end in (min(ends), max(ends)))
        return f"No {scope} {title} for that period is stored; those that are run from {first} to {last}."
    if history and any(filed[:2] == span[:2] for filed in history.filed):
        if not history.additive:
            return "It was not filed for that period, and per-share figures cannot be added or subtracted."
        if span.length == 1:
            earlier = span.earlier(1, span.quarter - 1).label
            return f"Only a cumulative figure was filed, and {earlier}, which must be subtracted, is missing."
        return "It was not filed for that whole period, and a part of the period is missing."
    return f"It is not reported in the {scope} {title}."
