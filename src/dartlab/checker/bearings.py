"""Direction words that are loosely put. Each gets every reading that the text allows, and one must hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import TypeVar

from msgspec.structs import replace

from dartlab.checker.courses import wrong_extreme, wrong_losses, wrong_peak, wrong_rate, wrong_run
from dartlab.checker.directions import stated, wrong_direction
from dartlab.checker.reading.claims import Bearing, Claim, Subject
from dartlab.checker.reading.lexicon import Metric
from dartlab.checker.reading.when import When
from dartlab.checker.recompute import Calculator
from dartlab.data.model import Entity

_MOST_READINGS = 60
_MOST_KEPT = 12
T = TypeVar("T")


class Bearings:
    def __init__(self, claims: list[Claim], calculator: Calculator) -> None:
        self._calculator = calculator
        self._companies: dict[Entity, None] = {}
        self._periods: dict[When, None] = {}
        self._stated: dict[str, dict[Subject, None]] = defaultdict(dict)  # by account
        for claim in claims:
            for subject in (*claim.subjects, claim.against):
                if subject and subject.company and subject.metric and subject.when and subject.when.year:
                    _keep(self._companies, subject.company)
                    _keep(self._periods, subject.when)
                    _keep(self._stated[subject.metric.accounts[0]], subject)

    def fault(self, bearing: Bearing) -> str:
        """Empty if some reading holds, or if the evidence cannot tell."""
        first = ""
        for fault in islice(self._faults(bearing), _MOST_READINGS):
            if fault == "":
                return ""
            first = first or fault or ""
        return first

    def _faults(self, bearing: Bearing) -> Iterator[str | None]:
        """One for each reading; None where the evidence cannot tell."""
        calculator, claim = self._calculator, Claim(bearing.start, bearing.end)
        claim.merit, claim.direction = (bearing.way, 0) if bearing.is_merit else (0, bearing.way)
        for subject, periods in self._subjects(bearing):
            if bearing.course == "peak":
                yield wrong_peak(bearing.way, subject, calculator)
            elif bearing.course == "extreme":
                yield wrong_extreme(bearing.way, subject, periods, calculator)
            elif bearing.course == "losses" and bearing.run:
                yield wrong_losses(subject, bearing.run, calculator)
            elif bearing.run:
                yield wrong_run(claim, subject, bearing.run, calculator)
            elif bearing.pace:
                for other, since in self._paces(bearing, subject, periods):
                    yield wrong_rate(bearing.way * bearing.pace, (subject, other), since, calculator)
            else:
                for base in self._bases(bearing, subject, periods):
                    yield self._wrong_way(replace(claim, against=base), subject, base)

    def _wrong_way(self, claim: Claim, subject: Subject, base: Subject) -> str | None:
        if not any(self._calculator.pairs(subject, base)):
            return None
        fact = self._calculator.levels(subject)[0]
        wrong = wrong_direction(claim, subject, fact, self._calculator)
        return wrong and f"{wrong}, and {stated(fact)}"

    def _paces(
        self, bearing: Bearing, subject: Subject, periods: list[When]
    ) -> Iterable[tuple[Subject, When]]:
        """What it may be faster than, and since when."""
        assert subject.when
        when, base = subject.when, bearing.base or Subject()
        before = [when.earlier(years=1), *([when.earlier(quarters=1)] if when.quarter else [])]
        own = [replace(subject, when=each) for each in before]
        if bearing.course == "shift":
            return product(own, _starts(when, []))
        if base.metric not in (None, subject.metric) or base.company not in (None, subject.company):
            others = [
                replace(
                    subject, company=base.company or subject.company, metric=base.metric or subject.metric
                )
            ]
        else:
            others = [replace(subject, metric=each) for each in self._other_accounts(subject)]
            others += [replace(subject, company=each) for each in self._companies if each != subject.company]
            others = others or own
        return product(others, _starts(when, periods))

    def _other_accounts(self, subject: Subject) -> list[Metric]:
        metrics = (next(iter(each)).metric for each in self._stated.values())
        return [
            each
            for each in metrics
            if each and subject.metric and each.accounts[0] != subject.metric.accounts[0]
        ]

    def _subjects(self, bearing: Bearing) -> Iterator[tuple[Subject, list[When]]]:
        """Each with the periods that the text gives for it."""
        companies = dict.fromkeys(bearing.companies) or self._companies
        for company, metric, scope in product(companies, self._accounts(bearing), bearing.scopes):
            given = [
                each.when for each in self._stated.get(metric.accounts[0], ()) if each.company == company
            ]
            periods = [when for when in given if when] or list(self._periods)
            latest = [max(periods, key=lambda when: when.order)] if periods else []
            for when in dict.fromkeys(bearing.whens or filter(None, (bearing.usual, *latest))):
                subject = Subject(company, metric, replace(when, since=None), scope)
                yield subject, [*periods, *filter(None, [when.since])]

    def _accounts(self, bearing: Bearing) -> list[Metric]:
        """Of those that a word such as "profit" may mean, the ones that the text gives figures for."""
        found: list[Metric] = []
        if bearing.course == "peak" or not bearing.metrics:
            found += filter(None, (next(iter(each)).metric for each in self._stated.values()))
        for metric in bearing.metrics:
            if metric.loose and any(each.accounts[0] in self._stated for each in found):
                continue  # "profitability" is the margin, where the text gives one
            accounts = [each for each in metric.accounts if each in self._stated] or metric.accounts
            found += [replace(metric, accounts=(account,)) for account in accounts]
        return found

    def _bases(self, bearing: Bearing, subject: Subject, periods: list[When]) -> list[Subject]:
        assert subject.when and subject.metric
        base, when = bearing.base, subject.when
        if base and bearing.ranks:
            is_another = base.metric and base.metric.accounts[0] not in subject.metric.accounts
            if is_another and base.when and base.when.order != when.order:
                return []
            return [base if is_another else replace(base, metric=None)]
        if base and base.when and base.when.order != when.order and base.company in (None, subject.company):
            return [Subject(when=base.when)]
        rivals = [Subject(company=each) for each in self._companies if each != subject.company]
        if bearing.ranks and rivals and bearing.names_company:
            return rivals
        bases = [Subject(when=each) for each in _starts(when, periods)]
        if bearing.ranks:
            bases += rivals + [Subject(metric=each) for each in self._other_accounts(subject)]
        return bases


def _starts(when: When, periods: list[When]) -> list[When]:
    earlier = [each for each in periods if each.part == when.part and each.order < when.order]
    return [*earlier, When(years_back=1), *([When(quarters_back=1)] if when.quarter else [])]


def _keep(kept: dict[T, None], item: T) -> None:
    if len(kept) < _MOST_KEPT:
        kept[item] = None
