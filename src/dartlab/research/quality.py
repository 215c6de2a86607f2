"""The badge of one answer."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from dartlab.checker.check import Findings, check
from dartlab.checker.evidence import Conversation, covers
from dartlab.checker.reading.when import When
from dartlab.checker.recompute import leaves
from dartlab.data.model import Entity, Period
from dartlab.evidence.refs import Ref
from dartlab.library.verification import company_names
from dartlab.research.capsule import ANY, CHANGE, Capsule
from dartlab.research.result import ClaimCell, Quality
from dartlab.runtime.turn import TurnStatus

_CHANGES = (":yoy", ":qoq", ":cagr", ":change", ":multiple")
_USAGE_EXAMPLE = re.compile(
    r"\bdartlab\.\w{1,30}\([^)\n]{0,200}\)|(?:`|^\$ )dartlab [^`\n]{0,200}", re.MULTILINE
)
_MOST_CELLS_NAMED = 6


class _Stated(NamedTuple):
    company: Entity | None
    metric: str
    period: Period | None
    scope: str | None


def assess(
    answer: str, *, question: str, capsule: Capsule, refs: Sequence[Ref], grounded: bool, status: TurnStatus
) -> Quality:
    """`refs` is the conversation's evidence, and `grounded` says that a grounding tool succeeded in it."""
    asked = capsule.question
    findings = check(
        answer, Conversation(refs), company_names(), context=asked.context(), asked=asked.numbers
    )
    about_itself = (
        not (grounded or capsule.cells)
        and _explains_dartlab(question, refs)
        and not (findings.names_a_company and _names_a_company_outside_examples(answer))
    )
    if about_itself:
        for figure in findings.figures:
            if figure.verdict == "unsupported" and not re.search(r"^\W[a-z]+\d|[원$₩%조억]", figure.text):
                figure.verdict, figure.reason = "exempt", "about DartLab, not about a company"
    stated = list(_stated(findings))
    covering = {cell: [each for each in stated if _covers(each, cell, capsule)] for cell in capsule.cells}
    reasons = []
    if status != "completed":
        reasons.append(f"the turn did not complete ({status})")
    elif not answer.strip():
        reasons.append("the answer is empty")
    if not grounded and not about_itself:
        reasons.append("no tool that returns filings or data succeeded; reading a skill is not grounding")
    reasons += findings.reasons
    if missing := [
        " ".join(filter(None, (c.target, c.metric, c.period))) for c in covering if not covering[c]
    ]:
        more = f" and {len(missing) - _MOST_CELLS_NAMED} more" if len(missing) > _MOST_CELLS_NAMED else ""
        reasons.append(
            f"asked for, but given no supported figure: {', '.join(missing[:_MOST_CELLS_NAMED])}{more}"
        )
    else:
        reasons += _off_axis(covering, asked.years)
    badge: Literal["verified", "unverified", "failed"] = (
        "failed" if status == "failed" else "unverified" if reasons else "verified"
    )
    return Quality(
        badge, reasons, list(covering), [cell for cell in covering if covering[cell]], findings.figures
    )


def _names_a_company_outside_examples(answer: str) -> bool:
    return check(_USAGE_EXAMPLE.sub("", answer), Conversation(()), company_names()).names_a_company


def _explains_dartlab(question: str, refs: Sequence[Ref]) -> bool:
    skills = [str((ref.detail or {}).get("id", "")) for ref in refs if ref.kind == "skill"]
    named = bool(re.search("dart ?lab|다트 ?랩", question, re.IGNORECASE))
    has_ref = bool(skills) or any(ref.kind == "api" for ref in refs)
    return (named and has_ref) or any("dartlab" in skill.lower() or "about" in skill for skill in skills)


def _stated(findings: Findings) -> Iterator[_Stated]:
    for fact in findings.facts:
        account = fact.account
        if account.endswith(_CHANGES):
            account = account.rpartition(":")[0] + CHANGE
        yield _Stated(fact.company, account, fact.period, fact.scope)
        if account != fact.account:  # a change speaks of both its periods
            yield from (_Stated(leaf.company, ANY, leaf.period, leaf.scope) for leaf in leaves(fact))
    # Two periods side by side show a change without spelling it out.
    periods: dict[tuple[Entity | None, str], set[Period]] = {}
    for fact in findings.facts:
        periods.setdefault((fact.company, fact.account), set()).add(fact.period)
    for fact in findings.facts:
        if len(periods[fact.company, fact.account]) > 1:
            yield _Stated(fact.company, fact.account + CHANGE, fact.period, fact.scope)
    for document in findings.documents:
        yield _Stated(document.company, document.kind, document.period, document.scope)


def _covers(stated: _Stated, cell: ClaimCell, capsule: Capsule) -> bool:
    if cell.target and (stated.company.code != cell.target if stated.company else not cell.metric):
        return False
    if cell.metric:
        name, change, _ = cell.metric.partition(CHANGE)
        accounts = next(
            (metric.accounts for metric in capsule.question.metrics if metric.accounts[0] == name), (name,)
        )
        if stated.metric not in {account + change for account in accounts} and not (
            name == "price" and change and stated.metric == "price_return"
        ):
            return False
    if capsule.question.scope and stated.scope not in (None, capsule.question.scope):
        return False
    when: When | None = next((when for when in capsule.question.whens if when.label == cell.period), None)
    return when is None or (stated.period is not None and covers(when, stated.period))


def _off_axis(covering: dict[ClaimCell, list[_Stated]], years: int) -> list[str]:
    """Companies are compared on one period and one scope, and "three years" takes three."""
    reasons = []
    for metric, period in dict.fromkeys((cell.metric, cell.period) for cell in covering if cell.metric):
        row = [stated for cell, stated in covering.items() if (cell.metric, cell.period) == (metric, period)]
        axes = [{(_axis(each.period), each.scope) for each in stated} for stated in row]
        periods = set.intersection(*({period for period, _ in each} for each in axes))
        if not periods:
            reasons.append(f"the companies' {metric} figures are for different periods")
        elif not set.intersection(*axes) and all(scope for each in axes for _, scope in each):
            reasons.append(f"the companies' {metric} figures mix consolidated and separate statements")
        elif not period and CHANGE not in metric and len(periods) < years:
            reasons.append(f"{years} years of {metric} were asked for, and {len(periods)} given")
    return reasons


def _axis(period: Period | None) -> str:
    """Prices of one month count as one date: markets close on different days."""
    return "" if period is None else f"{period.end:%Y-%m}" if period.kind == "day" else period.label
