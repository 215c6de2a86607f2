"""Saying why a figure is missing."""

from dartlab.data.statements.basis import Basis
from dartlab.data.statements.lookup import Found, as_filed
from dartlab.data.statements.periods import Span

_TITLES = {"BS": "balance sheet", "IS": "income statement", "CF": "cash flow statement"}
_MOST_CANDIDATES = 6


def why_missing(name: str, found: Found, other: Basis) -> str:
    """`other` is the scope that was not looked in."""
    span, history, ends = (
        as_filed(found.asked, found.statement),
        found.history,
        found.basis.ends(found.statement),
    )
    title = f"{found.basis.scope} {_TITLES[found.statement]}"
    if history and span in history.refusals:
        return history.refusals[span]
    if span[:2] not in ends:
        if span[:2] in other.ends(found.statement):
            return f"There is no {title} for that period, only a {other.scope} one."
        if not ends:
            return f"No {title} is stored."
        first, last = (Span(*end, 0).label for end in (min(ends), max(ends)))
        return f"No {title} for that period is stored; those that are run from {first} to {last}."
    if history and any(filed[:2] == span[:2] for filed in history.filed):
        if not history.additive:
            return "It was not filed for that period, and such figures cannot be added or subtracted."
        if span.length == 1:
            earlier = span.earlier(1, span.quarter - 1).label
            return f"Only a cumulative figure was filed, and {earlier}, which must be subtracted, is missing."
        return "It was not filed for that whole period, and a part of the period is missing."
    namesakes = [
        f"{line.statement}:{line.name}"
        for line in found.basis.lines.matching(name)
        if found.basis.line_history(line).readings(as_filed(found.asked, line.statement))
    ]
    hint = f" Candidates: {'; '.join(namesakes[:_MOST_CANDIDATES])}." if namesakes else ""
    return f"It is not reported in the {title}.{hint}"
