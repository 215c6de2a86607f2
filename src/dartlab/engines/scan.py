"""Companies that meet conditions, with their figures."""

import operator
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import polars as pl
from msgspec.structs import replace

from dartlab.base.errors import NotFoundError
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Document, Fact, Period
from dartlab.data.statements.periods import parse_period
from dartlab.engines.assuming import CONVENTION, assumed
from dartlab.engines.formula import Gap
from dartlab.engines.measures import name_of
from dartlab.engines.report import Assumption, Row, Table
from dartlab.engines.screen import CAGR_YEARS, OUTSIDE, Outside, Screen, is_money, leaves
from dartlab.engines.sheet import Sheet

COMPARISONS: Mapping[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_IN_WORDS = {">=": "at least", "<=": "at most", ">": "above", "<": "below"}
_GRAVITY = ("disclaimer", "adverse", "qualified", "unqualified")
SYNC_ADVICE = "run `dartlab data sync --market KR` (or US)"
CURRENCIES = {"KR": "KRW", "US": "USD"}
MINIMUM_SIZE = {"KR": 10**11, "US": 10**8}


@dataclass(frozen=True)
class Condition:
    name: str
    comparison: str
    level: Decimal
    preset: bool = False


@dataclass(frozen=True)
class Preset:
    columns: str  # sorted by the first
    size: str = "revenue"  # has a floor, since the extremes of a ratio are otherwise shells and start-ups
    descending: bool = True
    floors: tuple[tuple[str, int], ...] = ()


PRESETS: Mapping[str, Preset] = {
    "growth": Preset(
        "revenue:cagr operating_income:cagr net_income:cagr revenue",
        floors=(("revenue:cagr", 10), ("operating_income:cagr", 10), ("net_income:cagr", 10)),
    ),
    "profitability": Preset("operating_margin net_margin roe revenue"),
    "stability": Preset("debt_ratio current_ratio equity_ratio total_assets", "total_assets", False),
    "value": Preset("per pbr psr market_cap", "market_cap", False),
    "dividend": Preset("dividend_yield payout_ratio total_dividends market_cap", "market_cap"),
}


@dataclass(frozen=True)
class Query:
    columns: Sequence[str]  # sorted by the first
    descending: bool
    conditions: Sequence[Condition]
    currency: str
    limit: int

    @property
    def required(self) -> list[str]:
        return list(dict.fromkeys((self.columns[0], *(condition.name for condition in self.conditions))))


def audit_scan(sheet: Sheet, opinions: Sequence[Document], year: int | None, limit: int) -> None:
    """Opinions other than unqualified: of one year, or each company's latest unless that is long past."""
    dated = [(each.company, each.period, each) for each in opinions if each.company and each.period]
    counts = Counter(period.year for _, period, _ in dated)
    since = year or max((y for y, count in counts.items() if count * 2 >= max(counts.values())), default=0)
    dated = [entry for entry in dated if (entry[1].year == year if year else entry[1].year >= since)]
    if not dated:
        raise Gap("no audit opinions are stored for it")
    latest = {company: period.year for company, period, _ in sorted(dated, key=lambda entry: entry[1].end)}
    flagged = {
        company: (period, opinion)
        for company, period, opinion in sorted(dated, key=lambda entry: -_GRAVITY.index(entry[2].text))
        if period.year == latest[company] and opinion.text != "unqualified"
    }
    worst = sorted(
        flagged.items(), key=lambda item: (-item[1][0].year, _GRAVITY.index(item[1][1].text), item[0].id)
    )[:limit]
    rows = (
        Row(company.name, (company.code, period.label, opinion.text)) for company, (period, opinion) in worst
    )
    sheet.tables.append(
        Table("Opinions other than unqualified", ("Code", "Year", "Opinion"), tuple(rows), "Company")
    )
    sheet.documents += [opinion for _, (_, opinion) in worst]
    when = str(year) if year else f"{since} or later, each company's latest"
    period = next(period for _, period, _ in dated if period.year == since)
    tallies = {
        "Companies with an opinion": len(latest),
        "Companies with one that is not unqualified": len(flagged),
        "Shown": len(worst),
    }
    sheet.counts(f"Opinions of {when}", tallies, period)


def _mainstays(names: Sequence[str]) -> list[str]:
    """One account from each statement in use stands for it; optional lines would understate the coverage."""
    accounts = frozenset().union(*map(leaves, names)) - {*OUTSIDE} or {"net_income"}
    standing_for = {"IS": "net_income", "BS": "total_assets", "CF": "operating_cash_flow"}
    return sorted({standing_for[ACCOUNTS[account].statement] for account in accounts})


def covers_most(screen: Screen, names: Sequence[str], period: str, companies: Collection[str]) -> bool:
    """Whether half of these companies have the statements that the names are read from."""
    rows = screen.frame.lazy().filter(pl.col("period") == period).drop_nulls(_mainstays(names))
    covered = set(rows.select("company").collect()["company"]).intersection(companies)
    return len(covered) * 2 >= len(companies)


def broadest_period(screen: Screen, names: Sequence[str]) -> str:
    """The latest period that at least half as many companies have as have the best covered one."""
    needed = _mainstays(names)
    rows = screen.frame.lazy().drop_nulls(needed)
    years = rows.filter(pl.col("quarter").is_null())
    for candidates in (rows,) if needed == ["total_assets"] else (years, rows):
        counts = candidates.group_by("period").agg(
            pl.len(), pl.col("end").median(), pl.col("quarter").first()
        )
        broad = counts.filter(pl.col("len") * 2 >= pl.col("len").max()).sort(
            "end", pl.col("quarter").is_null()
        )
        if periods := broad.collect()["period"].to_list():
            return str(periods[-1])
    raise Gap(f"no statements with these accounts are stored for this market; {SYNC_ADVICE}")


def scan(
    sheet: Sheet, screen: Screen, query: Query, period: str, members: Collection[str] | None, outside: Outside
) -> None:
    rows = screen.measured(query.required, outside, period)
    if members is not None:
        rows = rows.filter(pl.col("company").is_in(list(members)))
    stored = rows.height
    if any(map(is_money, query.required)):
        rows = rows.filter(pl.col("currency") == query.currency)
    measurable = rows.drop_nulls(query.required)
    tests = (COMPARISONS[c.comparison](pl.col(c.name), float(c.level)) for c in query.conditions)
    passing = measurable.filter(pl.lit(True), *tests).sort(
        query.columns[0], "company", descending=[query.descending, False]
    )
    if measurable.is_empty():
        raise Gap(f"no company stored for {period} has {' and '.join(map(name_of, query.required))}")
    shown: list[tuple[Fact, Row]] = []
    columns = list(dict.fromkeys((*query.columns, *query.required)))
    for company, scope, end in passing.select("company", "scope", "end").iter_rows():
        if len(shown) == query.limit:
            break
        facts = {name: _fact(screen, company, name, period, outside) for name in columns}
        # The exact figures have the last word on a condition that the floats met.
        met = all(
            (f := facts[c.name]) and COMPARISONS[c.comparison](f.value, c.level) for c in query.conditions
        )
        if met and (first := facts[columns[0]]) and (entity := first.company):
            shown.append((first, Row(entity.name, (entity.code, *facts.values(), scope, end.isoformat()))))
    shown.sort(key=lambda entry: entry[0].value, reverse=query.descending)
    _rows_table(sheet, query, period, columns, [row for _, row in shown])
    dated = parse_period(period).dated(None, max(measurable["end"].mode()))
    counts = {"Companies stored": stored}
    if rows.height < stored:
        counts[f"Left out for not reporting in {query.currency}"] = stored - rows.height
    counts["Companies with the figures"] = measurable.height
    if query.conditions:
        counts["Companies that meet the conditions"] = passing.height
    sheet.counts(f"Coverage, {period}", counts | {"Shown": len(shown)}, dated)
    _list_conditions(sheet, query, dated)


def _rows_table(sheet: Sheet, query: Query, period: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
    """A row's cells are the code, a figure for each column, the scope and the date. Empty columns go."""
    span = f" {int(period[:4]) - CAGR_YEARS + 1}-{period}"
    headings = [
        "Code",
        *(name_of(name) + span * name.endswith(":cagr") for name in columns),
        "Scope",
        "Period ends",
    ]
    kept = [index for index in range(len(headings)) if not rows or any(row.cells[index] for row in rows)]
    for index, name in enumerate(columns, 1):
        if not all(row.cells[index] for row in rows):
            how_many = "some" if index in kept else "any"
            sheet.gap(name_of(name), f"not stored or not defined for {how_many} of these companies", period)
    notes = ["A CAGR needs a positive figure in each of its fiscal years, on one scope."]
    # The table stands even with no rows, so that a result's first frame is always the companies.
    sheet.tables.append(
        Table(
            f"{period}, by {name_of(query.columns[0])}, {'highest' if query.descending else 'lowest'} first",
            tuple(headings[index] for index in kept),
            tuple(Row(row.label, tuple(row.cells[index] for index in kept)) for row in rows),
            "Company",
            tuple(notes * any(name.endswith(":cagr") for name in columns)),
        )
    )


def _fact(screen: Screen, company: str, name: str, period: str, outside: Outside) -> Fact | None:
    with suppress(NotFoundError):
        return screen.fact(company, name, period, outside)
    return None


def _list_conditions(sheet: Sheet, query: Query, period: Period) -> None:
    for index, condition in enumerate(query.conditions):
        base, _, change = condition.name.partition(":")
        level = assumed(base, condition.level, period, variant="filter", currency=query.currency)
        if change:
            unit = "points" if level.unit == "percent" else "percent"
            level = replace(
                level, account=condition.name, label=name_of(condition.name), unit=unit, currency=None
            )
        origin = f"{name_of(condition.name)} {_IN_WORDS[condition.comparison]} this"
        origin += f"; {CONVENTION}" if condition.preset else ""
        sheet.assumptions[f"filter {index}"] = Assumption("filters", level, origin)
