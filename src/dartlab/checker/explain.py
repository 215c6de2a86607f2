"""Reasons, in words. Only here is the evidence searched for a value, and only after a figure has failed."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain

from msgspec.structs import replace

from dartlab.checker.compare import holds, matches, values_of
from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.lexicon import metric_of
from dartlab.checker.reading.when import When
from dartlab.checker.recompute import Calculator, editions, rests_on_restated
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Entity, Fact
from dartlab.data.notation import write_fact, write_value
from dartlab.engines.catalogue import MEASURES
from dartlab.engines.measures import name_of

_AMOUNTS = [
    "revenue",
    "cost_of_sales",
    "gross_profit",
    "operating_income",
    "pretax_income",
    "net_income",
    "net_income_parent",
    "total_assets",
    "current_assets",
    "total_liabilities",
    "current_liabilities",
    "total_equity",
    "equity_parent",
    "cash",
    "operating_cash_flow",
    "investing_cash_flow",
    "financing_cash_flow",
    "capex",
    "free_cash_flow",
]
_RATIOS = [
    "gross_margin",
    "operating_margin",
    "net_margin",
    "debt_ratio",
    "liabilities_to_assets",
    "current_ratio",
    "roe",
    "roa",
]


def describe(fact: Fact) -> str:
    account = fact.account.partition(":")[0]
    if fact.account != account and len(fact.inputs) == 2 and fact.nature != "filed":
        later, earlier = fact.inputs
        apart = (
            earlier.period.label
            if (earlier.company, earlier.account) == (later.company, later.account)
            else describe(earlier)
        )
        link = "plus" if fact.account.endswith(":sum") else "against"
        return f"{describe(later)} {link} {apart}" + (", a year" if fact.account.endswith(":cagr") else "")
    return _describe_level(fact)


@lru_cache(maxsize=1024)
def _describe_level(fact: Fact) -> str:
    name = name_of(fact.account) if fact.account in ACCOUNTS or fact.account in MEASURES else fact.label
    details = [detail for detail in (fact.scope if fact.scope == "separate" else "", fact.variant) if detail]
    words = [fact.company.name if fact.company else "", fact.period.label, name]
    return " ".join(filter(None, words)) + (f" ({', '.join(details)})" if details else "")


def describe_subject(subject: Subject) -> str:
    words = [
        subject.company.name if subject.company else "",
        subject.when.label if subject.when else "",
        name_of(subject.metric.accounts[0]) if subject.metric else "",
        "(separate)" if subject.scope == "separate" else "",
    ]
    return " ".join(filter(None, words))


def supported_note(fact: Fact, latest: Fact) -> str:
    note = describe(fact)
    if fact.value != latest.value:
        return f"{note}, as filed earlier; it was restated to {write_fact(latest)}"
    if fact.restated:
        first = fact.vintages[0].value
        return f"{note}, as restated; it was first filed as {write_value(first, fact.unit, fact.currency)}"
    if fact.nature in {"assumed", "estimate"}:
        return f"{note}: {'an assumption' if fact.nature == 'assumed' else 'an estimate'}, not a filed figure"
    return f"{note}, from restated figures" if rests_on_restated(fact) else note


def slip(claim: Claim, fact: Fact) -> str:
    """A mistake in writing the right value."""
    quantity = claim.quantity
    assert quantity is not None
    if quantity.currency and fact.currency and quantity.currency != fact.currency:
        return f"it is reported in {fact.currency}, not {quantity.currency}"
    of_a_ratio = len(fact.inputs) == 2 and fact.inputs[0].unit == "percent" and quantity.kind == "percent"
    if of_a_ratio and holds(quantity, abs(fact.inputs[0].value - fact.inputs[1].value), 1):
        return "the figure is the difference in percentage points (%p); with % it reads as a relative change"
    for value in map(abs, values_of(quantity, fact)):
        if quantity.bound:
            return "the bound does not hold"
        if holds(quantity, value, 1):
            return "the sign is wrong" if claim.operation == "level" else "the direction is wrong"
        if quantity.size <= value < quantity.size + quantity.step:
            return "the figure was cut off, not rounded"
        shift = quantity.size.adjusted() - value.adjusted()
        for power in (shift - 1, shift, shift + 1) if quantity.size >= 20 * quantity.step else ():
            if 0 < abs(power) < 14 and holds(quantity, value.scaleb(power), 1):
                return f"the unit is wrong by a factor of {Decimal(10) ** abs(power):,}"
    return ""


def whose_value(claim: Claim, subject: Subject, calculator: Calculator, companies: Iterable[Entity]) -> str:
    if claim.quantity is None or claim.quantity.bound or claim.quantity.size < 20 * claim.quantity.step:
        return ""  # a figure this coarse fits something by chance
    loss = bool(subject.metric and subject.metric.loss)
    for other_claim, other in _neighbours(claim, subject, calculator, companies):
        try:
            facts = calculator.answers(other_claim, other)
        except LookupError:
            continue
        for fact in facts:
            if any(matches(other_claim, edition, loss) for edition in editions(fact)):
                return f"the figure is that of {describe(fact)}"
    return ""


def _neighbours(
    claim: Claim, subject: Subject, calculator: Calculator, companies: Iterable[Entity]
) -> Iterator[tuple[Claim, Subject]]:
    when = subject.when and calculator.pin(subject.company, subject.when)
    if when is None or subject.metric is None:
        return
    if claim.operation != "level":
        for base in (When(years_back=1), When(quarters_back=1)):
            yield replace(claim, operation="change", against=Subject(when=base)), subject
    periods = [when.earlier(years=back) for back in (1, -1, 2, -2, 3, -3)]
    if when.quarter:
        periods += [replace(when, part="ytd"), replace(when, part="quarter"), When(when.year)]
        periods += [when.earlier(quarters=back) for back in (1, -1, 2, -2, 3, -3)]
    others = chain(
        (replace(subject, company=company) for company in companies if company != subject.company),
        (replace(subject, when=period) for period in periods),
        [replace(subject, scope="consolidated" if subject.scope == "separate" else "separate")],
        (
            replace(subject, metric=metric_of(name))
            for name in (_RATIOS if subject.metric.unit == "percent" else _AMOUNTS)
        ),
    )
    elsewhere = replace(claim, against=claim.against and Subject(when=claim.against.when))
    yield from ((elsewhere, other) for other in others)
