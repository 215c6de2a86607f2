"""The facts that a claim speaks of, worked out from the evidence where it does not hold them ready."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import cast

from msgspec.structs import replace

from dartlab.checker.evidence import Evidence
from dartlab.checker.reading.balances import AVERAGE
from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.lists import each_period
from dartlab.checker.reading.when import When, place
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Entity, Fact, Period, PeriodKind, Scope, Unit, Vintage
from dartlab.engines import measures
from dartlab.engines.catalogue import MEASURES
from dartlab.engines.formula import Gap, added, derive, evaluate, on_one_vintage

_TWO_TERMS = re.compile(r"([\w +-]+) ([/+-]) (\w+)")


class Calculator:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._pinned: dict[tuple[Entity | None, When], When | None] = {}

    def pin(self, company: Entity | None, when: When) -> When | None:
        if when.month is None and when.year is not None:
            return when
        if (key := (company, when)) not in self._pinned:
            self._pinned[key] = self._evidence.pin(company, when)
        return self._pinned[key]

    def levels(self, subject: Subject) -> list[Fact]:
        when = subject.when
        if when and when.month and subject.metric and _is_a_balance(subject.metric.accounts[0]):
            when = replace(when, closing=True)  # assets "in December 2024" are those at its end
        when = when and self.pin(subject.company, when)
        if when is None or subject.metric is None:
            return []
        facts: list[Fact] = []
        for account in subject.metric.accounts:
            facts += self._level(subject.company, account, when, subject.scope)
        return facts

    def _level(self, company: Entity | None, account: str, when: When, scope: Scope | None) -> list[Fact]:
        known = self._evidence.worked_out(None if "" in _statements_of(account) else company)
        if (found := known.get(key := (company, account, when, scope))) is not None:
            return found
        if when.is_a_total:
            return self._total(company, account, when, scope)
        found = self._evidence.find(company, account, when, scope)
        if not any(map(_is_plain, found)):
            found = [*found, *self._worked_out(company, account, when, scope)]
        known[key] = found
        return found

    def _total(self, company: Entity | None, account: str, when: When, scope: Scope | None) -> list[Fact]:
        years = [When(each.year) for each in each_period(replace(when, part=""))]
        found = [next(filter(_is_plain, self._level(company, account, year, scope)), None) for year in years]
        facts = [fact for fact in found if fact and fact.unit == "amount" and fact.period.start]
        if len(facts) != len(years) or when.since is None or years[0].year != when.since.year:
            return []
        first, last = facts[0].period, facts[-1].period
        period = Period("span", last.year, last.end, first.start, first_year=first.year)
        try:
            return [derive(account, facts[0].label, "amount", added(0, len(facts)), facts, period=period)]
        except Gap:
            return []

    def _worked_out(
        self, company: Entity | None, account: str, when: When, scope: Scope | None
    ) -> list[Fact]:
        def plain(name: str, period: When) -> Fact | None:
            return next(filter(_is_plain, self._level(company, name, period, scope)), None)

        try:
            if account.startswith(AVERAGE):
                ends = [plain(account.removeprefix(AVERAGE), each) for each in (when.earlier(years=1), when)]
                return [_mean(account, ends[0], ends[1])] if ends[0] and ends[1] and not when.quarter else []
            if terms := _TWO_TERMS.fullmatch(account):
                first, second = plain(terms[1], when), plain(terms[3], when)
                return [_joined(account, terms[2], first, second)] if first and second else []
            if account in MEASURES and MEASURES[account].formulas:
                year_before = when.earlier(years=1)
                return [
                    measures.compute(
                        account, lambda name: plain(name, when), lambda name: plain(name, year_before)
                    )
                ]
            is_flow = (
                account in ACCOUNTS
                and ACCOUNTS[account].statement != "BS"
                and ACCOUNTS[account].unit == "amount"
            )
            # The store has its own rules for quarters; only a conversation's are worked out here.
            by_subtraction = when.part == "second_half" or (
                when.part == "quarter" and self._evidence.in_conversation
            )
            if is_flow and by_subtraction and when.quarter and when.quarter > 1:
                whole = plain(account, When(when.year, "ytd", when.quarter))
                start = plain(
                    account, When(when.year, "ytd", 2 if when.part == "second_half" else when.quarter - 1)
                )
                if whole and start:
                    kind: PeriodKind = "span" if when.part == "second_half" else "quarter"
                    period = Period(
                        kind,
                        whole.period.year,
                        whole.period.end,
                        start.period.end,
                        when.quarter,
                        whole.period.year,
                    )
                    return [
                        derive(account, whole.label, "amount", "{0} - {1}", (whole, start), period=period)
                    ]
        except Gap:
            pass
        return []

    def baseline_of(self, subject: Subject, against: Subject) -> Subject:
        when = against.when or subject.when
        anchor = subject.when and self.pin(subject.company, subject.when)
        if when and anchor and when.year is None and not when.month:
            when = place(replace(when, latest=False), replace(anchor, closing=False), 0, baseline=True)
        return Subject(
            against.company or subject.company,
            against.metric or subject.metric,
            when,
            against.scope or subject.scope,
        )

    def pairs(self, subject: Subject, against: Subject) -> Iterator[tuple[Fact, Fact]]:
        baseline = self.baseline_of(subject, against)
        same_name = subject.metric and baseline.metric and subject.metric.accounts == baseline.metric.accounts
        for later in self.levels(subject)[:8]:
            for earlier in self.levels(baseline)[:8]:
                alike = later.account == earlier.account if same_name else later.unit == earlier.unit
                if alike and later != earlier and earlier.variant in ("", later.variant):
                    yield earlier, later

    def answers(self, claim: Claim, subject: Subject) -> list[Fact]:
        """Raises Gap where the figures are there but the calculation has no meaning."""
        if claim.operation == "level":
            return self.levels(subject)
        if claim.against is None:
            return []
        pairs = self.pairs(subject, claim.against)
        for further in claim.plus:
            both = zip(pairs, self.pairs(further, claim.against), strict=False)
            is_a_sum = claim.operation == "sum"
            pairs = iter(
                [
                    (one[0] if is_a_sum else _sum(one[0], other[0]), _sum(one[1], other[1]))
                    for one, other in both
                ]
            )
        return [_combine(claim, earlier, later, subject) for earlier, later in pairs]


@lru_cache(maxsize=1024)
def _statements_of(account: str) -> frozenset[str]:
    """Those that it is worked out from; "" stands for any other source."""
    if account in ACCOUNTS:
        return frozenset({ACCOUNTS[account].statement})
    formulas = " ".join(MEASURES[account].formulas) if account in MEASURES else ""
    terms = _TWO_TERMS.fullmatch(account)
    names = [terms[1], terms[3]] if terms else [term["name"] for term in measures.TERM.finditer(formulas)]
    return frozenset().union(*map(_statements_of, names)) or frozenset({""})


def _is_a_balance(account: str) -> bool:
    return _statements_of(account) == {"BS"}


def _is_plain(fact: Fact) -> bool:
    return not fact.variant and fact.nature not in {"assumed", "estimate"}


def _joined(account: str, sign: str, first: Fact, second: Fact) -> Fact:
    """A ratio, sum or difference of two accounts, for which the catalogue has no measure."""
    label = f"{measures.name_of(first.account)} {sign} {measures.name_of(second.account)}"
    inputs = on_one_vintage((first, second))
    if first.unit != "amount" or second.unit != "amount" or (sign == "/" and second.value <= 0):
        raise Gap("it has no meaning")
    flows = [fact.period for fact in inputs if fact.period.start]
    unit, formula = ("percent", "{0} / {1} * 100") if sign == "/" else ("amount", f"{{0}} {sign} {{1}}")
    return derive(account, label, cast(Unit, unit), formula, inputs, period=flows[0] if flows else None)


def _mean(account: str, opening: Fact, closing: Fact) -> Fact:
    label = f"Average {measures.name_of(closing.account).lower()}"
    return derive(account, label, "amount", "({0} + {1}) / 2", (opening, closing), period=closing.period)


def _combine(claim: Claim, earlier: Fact, later: Fact, subject: Subject) -> Fact:
    assert claim.quantity is not None
    if earlier.unit != later.unit:
        raise Gap("the two figures are in different units")
    if (
        earlier.company == later.company
        and earlier.period == later.period
        and earlier.account == later.account
    ):
        earlier = replace(earlier, scope=None)  # consolidated against separate is asked for here
    kind, losses = claim.quantity.kind, earlier.value < 0 and later.value < 0
    as_loss = losses and (bool(subject.metric and subject.metric.loss) or kind == "times")
    if claim.operation == "sum":
        return _sum(later, earlier)
    if claim.operation == "share":
        return derive(
            f"{later.account}:share",
            f"{later.label} / {earlier.label}",
            "percent",
            "{0} / {1} * 100",
            (later, earlier),
        )
    if kind not in {"percent", "times"} and claim.operation != "cagr":
        return measures.difference(earlier, later)
    if as_loss:
        earlier, later = _size_of(earlier), _size_of(later)
    if claim.operation == "cagr":
        return measures.cagr(earlier, later)
    if kind != "times":
        return measures.growth(earlier, later, "change")
    if claim.unsigned and earlier.value > later.value:  # 두 배 차이
        earlier, later = later, earlier
    return measures.multiple(earlier, later)


def _sum(first: Fact, second: Fact) -> Fact:
    return derive(f"{first.account}:sum", f"{first.label}, combined", "amount", "{0} + {1}", (first, second))


def _size_of(loss: Fact) -> Fact:
    return derive(loss.account, loss.label, loss.unit, "0 - {0}", (loss,), variant=loss.variant)


def leaves(fact: Fact) -> list[Fact]:
    """The filed figures that a fact rests on."""
    return (
        [fact]
        if fact.vintages or not fact.inputs
        else [leaf for each in fact.inputs for leaf in leaves(each)]
    )


def rests_on_restated(fact: Fact) -> bool:
    return fact.restated if fact.vintages else any(map(rests_on_restated, fact.inputs))


def editions(fact: Fact) -> list[Fact]:
    """The fact as each filing had it, latest first. Inputs come from one filing where any has them all."""
    if not rests_on_restated(fact):
        return [fact]
    filed = [leaf for leaf in leaves(fact) if leaf.vintages]
    by_filing = [{vintage.source.id: vintage for vintage in leaf.vintages} for leaf in filed]
    choices = [
        [each[filing] for each in by_filing]
        for filing in reversed(by_filing[0])
        if all(filing in each for each in by_filing)
    ]
    if len(filed) == 1:
        choices = [[vintage] for vintage in reversed(filed[0].vintages)]
    as_given = [Vintage(leaf.value, leaf.source or leaf.vintages[-1].source) for leaf in filed]
    if not choices or len(filed) == 1:
        choices = [as_given, *choices, [leaf.vintages[0] for leaf in filed]]
    found: dict[Decimal, Fact] = {}
    for choice in choices:
        try:
            edition = _as_filed(
                fact, {id(leaf): vintage for leaf, vintage in zip(filed, choice, strict=True)}
            )
        except Gap:
            continue
        found.setdefault(edition.value, edition)
    return list(found.values()) or [fact]


def _as_filed(fact: Fact, chosen: dict[int, Vintage]) -> Fact:
    if vintage := chosen.get(id(fact)):
        return (
            fact
            if vintage.value == fact.value
            else replace(fact, value=vintage.value, source=vintage.source, inputs=(), formula="")
        )
    if not fact.inputs:
        return fact
    inputs = tuple(_as_filed(each, chosen) for each in fact.inputs)
    return replace(fact, inputs=inputs, value=evaluate(fact.formula, [each.value for each in inputs]))
