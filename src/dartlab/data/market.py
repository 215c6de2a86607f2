"""A whole market's accounts by company and period, for scans."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dartlab.data import companies
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.companies import Profile
from dartlab.data.model import Market
from dartlab.data.statements import archive
from dartlab.data.statements.book import FactBook
from dartlab.data.statements.filing import unlisted_key
from dartlab.data.statements.load import read_book
from dartlab.data.store import read_parquet, store_path, write_parquet

YEARS_KEPT = 6
QUARTERS_KEPT = 5
# Raise this with any change to what a row holds.
_LAYOUT_VERSION = 2
_SCHEMA = pl.Schema(
    {
        "company": pl.String,
        "financial": pl.Boolean,
        "period": pl.String,
        "year": pl.Int32,
        "quarter": pl.Int8,  # null for a year
        "end": pl.Date,
        "scope": pl.String,
        "currency": pl.String,
        "built_from": pl.String,
        **{name: pl.Float64 for account in ACCOUNTS for name in (account, f"{account}_prior")},
    }
)
_COMPANIES_AT_ONCE = 250


@dataclass(frozen=True, eq=False)
class MarketTable:
    """For ranking and filtering, in floats. What is shown or cited comes from the company's FactBook.

    Each row has one scope and one currency. `<account>_prior` is the same period a year earlier, as
    `FactBook.pair` gives it, and null where the two cannot be compared.
    """

    frame: pl.DataFrame


class _Projection:
    """The stored table of one market, and which companies' rows are missing from it or out of date."""

    def __init__(self, market: Market, path: Path, state: object) -> None:
        self.state = state
        self._path = path
        self._profiles = companies.profiles(market)
        self._wanted = _fingerprints(market, self._profiles)
        stored = read_parquet(path)
        if stored is None or stored.schema != _SCHEMA:
            stored = _SCHEMA.to_frame()
        self._rows = stored.filter(pl.col("built_from").is_in(list(self._wanted.values())))
        self._stale = self._wanted.keys() - set(self._rows["company"])
        self._table: MarketTable | None = None

    def table(self, only: Iterable[str] | None) -> MarketTable:
        if due := sorted(self._stale if only is None else self._stale.intersection(only)):
            batches = (
                due[start : start + _COMPANIES_AT_ONCE] for start in range(0, len(due), _COMPANIES_AT_ONCE)
            )
            self._rows = pl.concat([self._rows, *map(self._build, batches)]).sort("company", "end", "quarter")
            write_parquet(self._path, self._rows)
            self._stale.difference_update(due)
            self._table = None
        if self._table is None:
            names = {company: about.company.name for company, about in self._profiles.items()}
            frame = self._rows.filter(pl.col("period").is_not_null()).select(
                "company", pl.col("company").replace(names).alias("name"), pl.exclude("company", "built_from")
            )
            self._table = MarketTable(frame)
        return self._table

    def _build(self, identifiers: Sequence[str]) -> pl.DataFrame:
        rows: list[dict[str, object]] = []
        for company in identifiers:
            about = self._profiles.get(company) or Profile(companies.entity(company))
            own = {"company": company, "built_from": self._wanted[company]}
            # A company with no usable period keeps one empty row, so that it is not read again.
            rows += [row | own for row in _rows(read_book(about.company, about)) or [{}]]
        return pl.DataFrame(rows, schema=_SCHEMA)


_projections: dict[Market, _Projection] = {}
_building = threading.Lock()


def market_table(market: Market, only: Iterable[str] | None = None) -> MarketTable:
    """Read once, and rebuilt for just the companies whose filings have changed.

    With `only`, other companies are left out if that saves building their rows.
    """
    path = store_path("derived", f"market-{market}.parquet")
    with _building:
        state = path, archive.last_revision(), companies.revision()
        if market not in _projections or _projections[market].state != state:
            _projections[market] = _Projection(market, path, state)
        return _projections[market].table(only)


def _fingerprints(market: Market, profiles: dict[str, Profile]) -> dict[str, str]:
    """For each company with filings, everything that its rows depend on."""
    owners = {
        unlisted_key(about.corp_code): company for company, about in profiles.items() if about.corp_code
    }
    fingerprints: dict[str, str] = {}
    for key, revision in archive.revisions(market).items():
        if (company := owners.get(key, key)).isalnum():
            month = profiles[company].year_end_month if company in profiles else 0
            common = f"{company}/{_LAYOUT_VERSION}/{archive.rules()}/{month}"
            fingerprints[company] = f"{fingerprints.get(company, common)}/{revision}"
    return fingerprints


def _rows(book: FactBook) -> list[dict[str, object]]:
    rows = []
    for period in (*book.periods("Y")[-YEARS_KEPT:], *book.periods("Q")[-QUARTERS_KEPT:]):
        row: dict[str, object] = {}
        for fact, prior in book.year_on_year(period):
            row.setdefault("scope", fact.scope)
            if fact.currency:
                row.setdefault("currency", fact.currency)
            if fact.scope == row["scope"] and fact.currency in (None, row.get("currency")):
                row[fact.account] = float(fact.value)
                row[f"{fact.account}_prior"] = float(prior.value) if prior else None
        about = {"period": period.label, "year": period.year, "quarter": period.quarter, "end": period.end}
        rows.append(row | about | {"financial": book.is_financial})
    return rows
