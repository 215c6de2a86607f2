"""Where a company stands among others, on the same period and scope."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from msgspec.structs import replace

from dartlab.base.errors import NotFoundError
from dartlab.data.model import Fact, Period, Scope
from dartlab.engines.figures import Basis, Figures
from dartlab.engines.formula import Gap, derive, tally
from dartlab.engines.measures import name_of
from dartlab.engines.report import Cell, Row
from dartlab.engines.sheet import Sheet


@dataclass(frozen=True)
class Ranking:
    """A group's values in rising order. Only those that are shown get turned into facts."""

    values: Sequence[float]
    fact_at: Callable[[int], Fact]

    def median(self, variant: str) -> Fact:
        middle = [self.fact_at(index) for index in {(len(self.values) - 1) // 2, len(self.values) // 2}]
        formula = "{0}" if len(middle) == 1 else "({0} + {1}) / 2"
        first = middle[0]
        fact = derive(first.account, name_of(first.account), first.unit, formula, middle, variant=variant)
        return replace(fact, company=None)


class Peers(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def minimum(self) -> int: ...
    def ranking(self, name: str, period: str, scope: Scope | None) -> Ranking: ...


@dataclass(frozen=True)
class NamedPeers:
    members: Sequence[Basis]
    given: Mapping[str, Fact]  # market capitalisations, by company id
    minimum: int = 1

    @property
    def name(self) -> str:
        return ", ".join(member.book.company.name for member in self.members)

    def ranking(self, name: str, period: str, scope: Scope | None) -> Ranking:
        facts = []
        for member in self.members:
            try:
                facts.append(member.at(period).including(self.given.get(member.book.company.id)).read(name))
            except NotFoundError:
                continue
        facts = sorted((fact for fact in facts if fact.scope == scope), key=lambda fact: fact.value)
        return Ranking([float(fact.value) for fact in facts], facts.__getitem__)


def enough(peers: Peers, name: str, period: str, scope: Scope | None) -> Ranking:
    ranking = peers.ranking(name, period, scope)
    if len(ranking.values) < peers.minimum:
        raise Gap(f"too few peers have {scope or 'any'} figures stored for this period")
    return ranking


def count_of(ranking: Ranking, name: str, period: Period, group: str) -> Fact:
    label = f"Companies with {name_of(name)}"
    return tally(label, Decimal(len(ranking.values)), period, variant=group, account="company_count")


def year_to_compare(candidates: Sequence[Figures], names: Sequence[str], peers: Peers) -> Figures:
    """The last period, or the one before it while the peers' statements lag behind the company's own."""
    for figures in candidates[:-3:-1]:
        for name in names:
            if (own := figures.get(name)) and len(
                peers.ranking(name, figures.label, own.scope).values
            ) >= peers.minimum:
                return figures
    return candidates[-1]


def against_peers(sheet: Sheet, figures: Figures, names: Sequence[str], peers: Peers) -> dict[str, Fact]:
    """Adds a table of percentiles, and returns the medians."""
    rows, medians = [], {}
    for name in names:
        subject = f"{name_of(name)} percentile"
        try:
            own = figures.read(name)
            ranking = enough(peers, name, figures.label, own.scope)
            median = medians[name] = ranking.median(f"median of peers: {peers.name}")
        except NotFoundError as reason:
            sheet.gap(subject, reason, figures.label)
            continue
        count = count_of(ranking, name, own.period, peers.name)
        percentile = _percentile(own, ranking, count)
        cells: tuple[Cell, ...] = (own, median, percentile, count, _in_words(percentile.value))
        rows.append(Row(sheet.label(name), cells))
    sheet.table(
        f"Against peers, {figures.label}: {peers.name}",
        ("Company", "Peer median", "Percentile", "Peers", "Direction"),
        rows,
        "The percentile is the share of peers with a lower figure. Higher means larger, not better.",
    )
    return medians


def _percentile(own: Fact, ranking: Ranking, count: Fact) -> Fact:
    # Binary floats stand in for the peers' values, so a tie is judged with a little room.
    margin = abs(float(own.value)) * 1e-12
    lower = sum(value < float(own.value) - margin for value in ranking.values)
    below = tally(f"Peers with a lower {name_of(own.account)}", Decimal(lower), own.period, own.company)
    account = f"{own.account}:percentile"
    inputs = (below, count)
    return derive(account, name_of(account), "percent", "{0} / {1} * 100", inputs, variant=count.variant)


def _in_words(percentile: Decimal) -> str:
    if percentile in (0, 100):
        return "higher than every peer" if percentile else "no peer is lower"
    if 40 <= percentile <= 60:
        return "near the middle"
    return f"{'higher' if percentile > 50 else 'lower'} than most peers"
