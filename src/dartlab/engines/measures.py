"""Ratios and changes, from facts to facts. The engines and the checker share this arithmetic."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Literal

from dartlab.data.accounts import ACCOUNTS, name_key
from dartlab.data.model import Fact, Period
from dartlab.engines.catalogue import MEASURES, Measure
from dartlab.engines.formula import Gap, derive, on_one_vintage

__all__ = ["MEASURES", "Gap", "Lookup", "Measure"]

Lookup = Callable[[str], Fact | None]
Change = Literal["yoy", "qoq", "change"]

WITHHELD = "withheld for banks, insurers and other financial companies"
_ABOVE_REVENUE = "Operating income is above revenue: it holds other income, such as associates' profit."
TERM = re.compile(r"(?P<sign>[+-] |/ )?\{(?P<name>\w+)(?P<mark>\?|\.average)?\}")
_SUFFIX_NAMES = {
    "yoy": "YoY",
    "qoq": "QoQ",
    "cagr": "CAGR",
    "change": "change",
    "percentile": "percentile",
    "average": "average",
}


@cache
def _by_name() -> dict[str, Measure]:
    return {name_key(name): m for m in MEASURES.values() for name in (*m.synonyms, m.ko, m.en, m.id)}


def find_measure(name: str) -> Measure | None:
    return _by_name().get(name_key(name))


@lru_cache(maxsize=2048)
def name_of(account: str) -> str:
    """The English name of an account, a measure or a change of one."""
    base, _, suffix = account.rpartition(":")
    if base and suffix in _SUFFIX_NAMES:
        return f"{name_of(base)} {_SUFFIX_NAMES[suffix]}"
    known = ACCOUNTS.get(account) or MEASURES.get(account)
    return known.en if known else account.removeprefix("line:").replace("_", " ").capitalize()


def measured(
    measure_id: str,
    formula: str,
    inputs: Sequence[Fact],
    *,
    period: Period | None = None,
    variant: str = "",
    warnings: Sequence[str] = (),
) -> Fact:
    """A fact about a measure or an account, for an engine that brings the formula itself."""
    unit = (MEASURES.get(measure_id) or ACCOUNTS[measure_id]).unit
    label = name_of(measure_id)
    return derive(measure_id, label, unit, formula, inputs, period=period, variant=variant, warnings=warnings)


def compute(
    measure_id: str, lookup: Lookup, opening: Lookup | None = None, *, financial: bool = False
) -> Fact:
    """A measure from one period's facts, or a Gap with the reason. `opening` has the year before's.

    `lookup` is asked for accounts, and for measures too (a market capitalisation, or one already computed).
    """
    measure = MEASURES[measure_id]
    if financial and measure.industrial:
        raise Gap(WITHHELD)

    def term(name: str) -> Fact:
        if fact := lookup(name):
            return fact
        if name in MEASURES and MEASURES[name].formulas:
            return compute(name, lookup, opening, financial=financial)
        raise NotReported(name)

    gaps = []
    for definition in measure.formulas:
        try:
            return _apply(measure, definition, term, opening)
        except _Undefined:
            raise  # the next definition stands in for a missing line, not for an unwelcome result
        except Gap as gap:
            gaps.append(gap)
    raise gaps[-1] if gaps else NotReported(measure_id)


class NotReported(Gap):
    def __init__(self, account: str, reason: str = "") -> None:
        missing = "reported" if account in ACCOUNTS else "available"
        super().__init__(reason or f"{_in_a_sentence(account)} is not {missing}")
        self.account = account


class NoRate(Gap):
    """A growth rate would mislead. The message is the words to show in its place."""


class _Undefined(Gap):
    pass


def _in_a_sentence(account: str) -> str:
    name = name_of(account)
    return name if name[1:2].isupper() or not name[1:2].isalpha() else name[0].lower() + name[1:]


def _apply(measure: Measure, definition: str, term: Callable[[str], Fact], opening: Lookup | None) -> Fact:
    inputs: list[Fact] = []
    divisors: list[int] = []

    def place(found: re.Match[str]) -> str:
        try:
            fact = term(found["name"])
        except Gap:
            if found["mark"] == "?":
                return ""
            raise
        if _counted_already(fact, inputs):
            return ""
        if found["mark"] == ".average":
            fact = _average(fact, opening(found["name"]) if opening else None)
        if found["sign"] == "/ ":
            divisors.append(len(inputs))
        inputs.append(fact)
        return f"{found['sign'] or ''}{{{len(inputs) - 1}}}"

    formula = " ".join(TERM.sub(place, definition).split()).removeprefix("+ ")
    if not inputs:
        first = TERM.findall(definition)[0][1]
        raise NotReported(first, f"no line of {_in_a_sentence(measure.id)} is reported")
    inputs = on_one_vintage(inputs)
    for index in divisors:
        if inputs[index].value <= 0:
            raise _Undefined(f"{_in_a_sentence(inputs[index].account)} is zero or negative")
    flows = [fact.period for fact in inputs if fact.period.start]
    if measure.yearly and any(flow.kind not in ("year", "ttm") for flow in flows):
        raise _Undefined("it needs a full year or the trailing twelve months")
    # What depends on a price is dated by the price, since it moves every day.
    days = [fact.period for fact in inputs if fact.period.kind == "day"]
    period = days[0] if days and measure.id != "altman_z" else flows[0] if flows else None
    above_revenue = measure.id == "operating_margin" and inputs[0].value > inputs[1].value
    return measured(measure.id, formula, inputs, period=period, warnings=[_ABOVE_REVENUE] * above_revenue)


def _counted_already(fact: Fact, earlier: Sequence[Fact]) -> bool:
    """US filers tag convertible notes in the notes too, as a part of their long-term debt."""
    american = fact.account == "convertible_bonds" and fact.company and fact.company.market == "US"
    return bool(american) and any(each.account == "long_term_debt" for each in earlier)


def _average(closing: Fact, opening: Fact | None) -> Fact:
    if opening is None:
        raise Gap(f"the opening balance of {_in_a_sentence(closing.account)} is not reported")
    account = f"{closing.account}:average"
    return derive(account, name_of(account), closing.unit, "({0} + {1}) / 2", (closing, opening))


def _change_label(fact: Fact, suffix: str) -> str:
    subject = fact.label if fact.account.startswith("line:") else name_of(fact.account)
    return f"{subject} {_SUFFIX_NAMES[suffix]}"


def _require_positive(earlier: Fact, later: Fact) -> None:
    if earlier.value < 0 and later.value < 0:
        raise NoRate("negative in both periods")
    if earlier.value < 0 or later.value < 0:
        raise NoRate("turned positive" if earlier.value < 0 else "turned negative")
    if not earlier.value:
        raise NoRate("from zero")


def _span(earlier: Fact, later: Fact) -> Period:
    start = earlier.period.start or earlier.period.end
    return Period("span", later.period.year, later.period.end, start, first_year=earlier.period.year)


def growth(earlier: Fact, later: Fact, kind: Change = "yoy") -> Fact:
    """New / old - 1, in percent. There is none across a change of sign, or between two losses."""
    _require_positive(earlier, later)
    account, label = f"{later.account}:{kind}", _change_label(later, kind)
    return derive(account, label, "percent", "({0} / {1} - 1) * 100", (later, earlier), variant=later.variant)


def cagr(earlier: Fact, later: Fact) -> Fact:
    """The yearly rate over the intervals between two fiscal years."""
    years = later.period.year - earlier.period.year
    if years < 1:
        raise Gap("it needs two different years")
    _require_positive(earlier, later)
    formula = f"(({{0}} / {{1}}) ** (1 / {years}) - 1) * 100"
    account, label = f"{later.account}:cagr", _change_label(later, "cagr")
    return derive(account, label, "percent", formula, (later, earlier), period=_span(earlier, later))


def difference(earlier: Fact, later: Fact, kind: Change = "change") -> Fact:
    """Later minus earlier. Two percentages differ by points."""
    if earlier.unit != later.unit:
        raise Gap("the two figures are in different units")
    unit = "points" if later.unit == "percent" else later.unit
    account, label = f"{later.account}:{kind}", _change_label(later, kind)
    return derive(account, label, unit, "{0} - {1}", (later, earlier), variant=later.variant)


def multiple(base: Fact, other: Fact) -> Fact:
    """How many times `base` goes into `other`."""
    _require_positive(base, other)
    return derive(
        f"{other.account}:multiple", f"{other.label}, multiple", "times", "{0} / {1}", (other, base)
    )
