"""Direction words that are loosely put. Each gets every reading that the text allows, and one must hold."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from typing import TypeVar

from msgspec.structs import replace

from dartlab.checker.directions import stated, wrong_direction
from dartlab.checker.reading.claims import Bearing, Claim, Subject
from dartlab.checker.reading.lexicon import Metric
from dartlab.checker.reading.periods import When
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
        claim = Claim(bearing.start, bearing.end)
        claim.merit, claim.direction = (bearing.way, 0) if bearing.is_merit else (0, bearing.way)
        faults = []
        for subject, base in islice(self._readings(bearing), _MOST_READINGS):
            for fact in self._calculator.levels(subject)[:1]:
                if not any(self._calculator.pairs(subject, base)):
                    continue
                if not (
                    wrong := wrong_direction(replace(claim, against=base), subject, fact, self._calculator)
                ):
                    return ""
                faults.append(f"{wrong}, and {stated(fact)}")
        return faults[0] if faults else ""

    def _readings(self, bearing: Bearing) -> Iterator[tuple[Subject, Subject]]:
        companies = dict.fromkeys(bearing.companies) or self._companies
        for company, metric, scope in product(companies, self._accounts(bearing), bearing.scopes):
            given = [
                each.when for each in self._stated.get(metric.accounts[0], ()) if each.company == company
            ]
            periods = [when for when in given if when] or list(self._periods)
            latest = [max(periods, key=lambda when: when.order)] if periods else []
            for when in dict.fromkeys(bearing.whens or filter(None, (bearing.usual, *latest))):
                subject = Subject(company, metric, replace(when, since=None), scope)
                for base in self._bases(bearing, subject, [*periods, *filter(None, [when.since])]):
                    yield subject, base

    def _accounts(self, bearing: Bearing) -> list[Metric]:
        """Of those that a word such as "profit" may mean, the ones that the text gives figures for."""
        found = []
        for metric in bearing.metrics:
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
        earlier = [each for each in periods if each.part == when.part and each.order < when.order]
        earlier += [When(years_back=1), *([When(quarters_back=1)] if when.quarter else [])]
        bases = [Subject(when=each) for each in earlier]
        if bearing.ranks:
            others = (next(iter(each)).metric for name, each in self._stated.items())
            bases += rivals + [
                Subject(metric=each)
                for each in others
                if each and each.accounts[0] != subject.metric.accounts[0]
            ]
        return bases


def _keep(kept: dict[T, None], item: T) -> None:
    if len(kept) < _MOST_KEPT:
        kept[item] = None
