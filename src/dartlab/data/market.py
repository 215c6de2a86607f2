"""A whole market's accounts by company and period, for scans. Every cell can be turned into its Fact."""

import threading
from pathlib import Path

import polars as pl

from dartlab.data import companies
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.companies import Profile
from dartlab.data.model import Entity, Fact, Market, Period
from dartlab.data.records import records
from dartlab.data.statements import archive
from dartlab.data.statements.book import FactBook
from dartlab.data.statements.filing import unlisted_key
from dartlab.data.statements.load import load_book, read_book
from dartlab.data.statements.periods import span_of
from dartlab.data.store import read_parquet, store_path, write_parquet

YEARS_KEPT = 6
QUARTERS_KEPT = 5
# Raise this with any change to what a row holds.
_LAYOUT_VERSION = 1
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


class MarketTable:
    """`frame` is for ranking and filtering, in floats. What is shown or cited comes from `fact` and `pair`.

    Each row has one scope and one currency. `<account>_prior` is the same period a year earlier, on the
    same basis and where possible from the same filing.
    """

    def __init__(self, market: Market, frame: pl.DataFrame) -> None:
        self.market = market
        self.frame = frame

    def fact(self, company: Entity, account: str, period: str | Period) -> Fact:
        return load_book(company).value(account, period)

    def pair(self, company: Entity, account: str, period: str | Period) -> tuple[Fact, Fact]:
        return load_book(company).pair(account, span_of(period).year_before.label, period)


_tables: dict[Path, tuple[object, MarketTable]] = {}
_building = threading.Lock()


def market_table(market: Market) -> MarketTable:
    """Read once, and brought up to date for only those companies whose filings have changed."""
    path = store_path("derived", f"market-{market}.parquet")
    with _building:
        state = archive.market_revision(market), records().query("SELECT revision FROM directory")[0][0]
        if path not in _tables or _tables[path][0] != state:
            _tables[path] = state, MarketTable(market, _current_frame(market, path))
        return _tables[path][1]


def _current_frame(market: Market, path: Path) -> pl.DataFrame:
    profiles = companies.profiles(market)
    wanted = _fingerprints(market, profiles)
    frame = read_parquet(path)
    if frame is None or frame.schema != _SCHEMA:
        frame = _SCHEMA.to_frame()
    built = dict(frame.select("company", "built_from").unique().iter_rows())
    if built != wanted:
        stale = [company for company, fingerprint in wanted.items() if built.get(company) != fingerprint]
        parts = [frame.filter(pl.col("built_from").is_in(list(wanted.values())))]
        for start in range(0, len(stale), _COMPANIES_AT_ONCE):
            rows = []
            for company in stale[start : start + _COMPANIES_AT_ONCE]:
                about = profiles.get(company) or Profile(companies.entity(company))
                own = {"company": company, "built_from": wanted[company]}
                # A company with no usable period keeps one empty row, so that it is not read again.
                rows += [own | row for row in _rows(read_book(about.company, about)) or [{}]]
            parts.append(pl.DataFrame(rows, schema=_SCHEMA))
        frame = pl.concat(parts).sort("company", "end", "quarter")
        write_parquet(path, frame)
    names = {company: about.company.name for company, about in profiles.items()}
    named = pl.col("company").replace(names).alias("name")
    return frame.filter(pl.col("period").is_not_null()).select(
        "company", named, pl.exclude("company", "built_from")
    )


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
