"""A whole market at once. Polars ranks and filters in floats; what is shown is computed again as a Fact."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import polars as pl

from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Fact, Scope
from dartlab.data.statements.book import FactBook
from dartlab.engines.figures import Basis
from dartlab.engines.formula import compile_formula
from dartlab.engines.measures import MEASURES, TERM, cagr
from dartlab.engines.peers import Ranking

CAGR_YEARS = 3
OUTSIDE = ("market_cap", "total_dividends", "dividend_per_share")
Outside = Mapping[str, Mapping[str, Fact]]  # figures from beyond the statements, by name and company
_IDENTITY = ("company", "name", "financial", "period", "year", "quarter", "end", "scope", "currency")
_MOST_COLUMNS_KEPT = 200
_MOST_FACTS_KEPT = 20_000
_FUNCTIONS = (
    ("min", lambda value, bound: value.clip(upper_bound=bound)),
    ("max", lambda value, bound: value.clip(lower_bound=bound)),
)


@cache
def leaves(name: str) -> frozenset[str]:
    """The accounts and outside figures that an account, a measure or a change of one rests on."""
    base = name.partition(":")[0]
    formulas = MEASURES[base].formulas if base in MEASURES else ()
    terms = [found["name"] for formula in formulas for found in TERM.finditer(formula)]
    return frozenset().union(*map(leaves, terms)) if terms else frozenset({base})


def screenable(name: str) -> bool:
    known = leaves(name) <= {*ACCOUNTS, *OUTSIDE}
    return known and (":" not in name or not leaves(name) & {*OUTSIDE})


def is_money(name: str) -> bool:
    return ":" not in name and (ACCOUNTS.get(name) or MEASURES[name]).unit in ("amount", "per_share")


def _level(name: str, suffix: str = "") -> pl.Expr:
    if name not in MEASURES or not MEASURES[name].formulas:
        return pl.col(name + suffix)
    measure = MEASURES[name]
    usable = ~pl.col("financial") if measure.industrial else pl.lit(True)
    if measure.yearly:
        usable &= pl.col("quarter").is_null()
    return pl.when(usable).then(pl.coalesce(_definition(formula, suffix) for formula in measure.formulas))


def _definition(definition: str, suffix: str) -> pl.Expr:
    terms: list[pl.Expr] = []
    present: list[pl.Expr] = []

    def place(found: re.Match[str]) -> str:
        term = _level(found["name"], suffix)
        present.append(term.is_not_null())
        if found["mark"] == ".average":
            term = pl.lit(None, pl.Float64) if suffix else (term + _level(found["name"], "_prior")) / 2
        if found["sign"] == "/ ":
            term = pl.when(term > 0).then(term)
        terms.append(term.fill_null(0) if found["mark"] == "?" else term)
        return f"{found['sign'] or ''}{{{len(terms) - 1}}}"

    value = compile_formula(TERM.sub(place, definition), float, _FUNCTIONS)(terms)
    return pl.when(pl.any_horizontal(present)).then(value)


@cache
def expression(name: str) -> pl.Expr:
    base, _, change = name.partition(":")
    now = _level(base)
    if not change:
        return now.alias(name)
    if change == "cagr":
        earlier = [_level(base, f"_back{years}") for years in range(1, CAGR_YEARS)]
        positive = pl.all_horizontal(value > 0 for value in (now, *earlier))
        return pl.when(positive).then(((now / earlier[-1]) ** (1 / (CAGR_YEARS - 1)) - 1) * 100).alias(name)
    before = _level(base, "_prior")
    if (ACCOUNTS.get(base) or MEASURES[base]).unit not in ("amount", "per_share", "shares"):
        return (now - before).alias(name)
    return pl.when((before > 0) & (now >= 0)).then((now / before - 1) * 100).alias(name)


class Screen:
    """Lives as long as the market's table does, and remembers what it has worked out."""

    def __init__(self, frame: pl.DataFrame, book_of: Callable[[str], FactBook]) -> None:
        self.frame = frame
        self.financial = frozenset(frame.filter("financial")["company"])
        self._book_of = book_of
        self._values: dict[tuple[object, ...], dict[str, tuple[float, Scope]]] = {}
        self._facts: dict[tuple[object, ...], Fact] = {}

    def measured(self, names: list[str], outside: Outside, period: str | None = None) -> pl.DataFrame:
        """One row for each company and period, with a column for each name."""
        rows = self.frame.lazy().filter(pl.col("period") == period) if period else self.frame.lazy()
        for name in {*OUTSIDE} & frozenset().union(*map(leaves, names)):
            given = outside.get(name, {})
            columns = [
                list(given),
                [f.currency for f in given.values()],
                [float(f.value) for f in given.values()],
            ]
            schema = pl.Schema({"company": pl.String, "currency": pl.String, name: pl.Float64})
            rows = rows.join(
                pl.LazyFrame(columns, schema, orient="col"), on=("company", "currency"), how="left"
            )
        if accounts := frozenset().union(*(leaves(name) for name in names if name.endswith(":cagr"))):
            keys = ("company", "year", "quarter", "scope", "currency")
            for years in range(1, CAGR_YEARS):
                renamed = (pl.col(account).alias(f"{account}_back{years}") for account in accounts)
                back = self.frame.lazy().filter(pl.col("quarter").is_null()).select(*keys, *renamed)
                rows = rows.join(
                    back.with_columns(pl.col("year") + years), on=keys, how="left", nulls_equal=True
                )
        return rows.select(*_IDENTITY, *map(expression, names)).collect()

    def values(
        self, name: str, period: str, outside: Outside | None = None
    ) -> Mapping[str, tuple[float, Scope]]:
        key = (name, period, *(fact for facts in (outside or {}).values() for fact in facts.values()))
        if (values := self._values.get(key)) is None:
            rows = (
                self.measured([name], outside or {}, period).drop_nulls(name).select("company", name, "scope")
            )
            values = {company: (value, scope) for company, value, scope in rows.iter_rows()}
            if len(self._values) > _MOST_COLUMNS_KEPT:
                self._values.clear()
            self._values[key] = values
        return values

    def fact(self, company: str, name: str, period: str, outside: Outside | None = None) -> Fact:
        given = [facts.get(company) for key, facts in (outside or {}).items() if key in leaves(name)]
        key = (company, name, period, *given)
        if (fact := self._facts.get(key)) is None:
            basis = Basis(self._book_of(company))
            figures = basis.at(period).including(*given)
            if name.endswith(":cagr"):
                first = basis.at(str(figures.year - CAGR_YEARS + 1))
                fact = cagr(*figures.pair(name.removesuffix(":cagr"), first))
            else:
                fact = figures.read(name)
            if len(self._facts) > _MOST_FACTS_KEPT:
                self._facts.clear()
            self._facts[key] = fact
        return fact

    def ranked(
        self, values: Mapping[str, float], name: str, period: str, outside: Outside | None = None
    ) -> Ranking:
        order = sorted(values, key=lambda company: (values[company], company))
        return Ranking(
            [values[c] for c in order], lambda index: self.fact(order[index], name, period, outside)
        )


@dataclass(frozen=True)
class IndustryPeers:
    name: str
    members: tuple[str, ...]
    screen: Screen
    outside: Callable[[], Outside] = dict
    minimum: int = 5

    def ranking(self, name: str, period: str, scope: Scope | None) -> Ranking:
        outside = self.outside() if leaves(name) & {*OUTSIDE} else None
        known = self.screen.values(name, period, outside)
        values = {
            member: known[member][0]
            for member in self.members
            if member in known and known[member][1] == scope
        }
        return self.screen.ranked(values, name, period, outside)
