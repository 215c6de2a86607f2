"""What the store holds, and how old it is."""

import datetime as dt

from dartlab.base.home import data_dir, offline
from dartlab.data.freshness import Topic, last_stored
from dartlab.data.keys import KeyStatus, key_statuses
from dartlab.data.model import Record
from dartlab.data.records import records
from dartlab.data.statements import archive
from dartlab.data.statements.load import latest_period_end
from dartlab.data.store import FORMAT_VERSION, stamp

# Each query gives how many companies or series there are, how many items, and the latest date among them.
_FIGURES = "SELECT count(DISTINCT company), count(*), max(end) FROM figures WHERE account"
_HOLDINGS: dict[str, tuple[Topic, str]] = {
    "filing lists": ("filings", "SELECT count(DISTINCT company), count(*), max(filed) FROM filings"),
    "audit opinions": ("audit", "SELECT count(DISTINCT company), count(*), max(year_end) FROM audits"),
    "dividends": ("dividends", f"{_FIGURES} LIKE '%dividend%'"),
    "share counts": ("shares", f"{_FIGURES} NOT LIKE '%dividend%'"),
    "filing text": ("text", "SELECT count(DISTINCT company), count(*), '' FROM sections"),
    "daily prices": ("prices", "SELECT count(DISTINCT symbol), sum(days), max(last_day) FROM histories"),
    "market values": ("quotes", "SELECT count(DISTINCT symbol), count(*), max(day) FROM quotes"),
    "series": ("series", "SELECT count(DISTINCT series), count(*), max(day) FROM observations"),
    "news": ("news", "SELECT count(DISTINCT query), count(*), substr(max(published), 1, 10) FROM news"),
}


class Holding(Record, frozen=True):
    name: str
    subjects: int  # companies, or series, shares and searches where those are what is held
    items: int
    latest: str
    retrieved_at: dt.datetime | None


class DataStatus(Record, frozen=True):
    folder: str
    format_version: int
    size_bytes: int
    offline: bool
    companies: dict[str, int]  # by market
    holdings: tuple[Holding, ...]
    keys: tuple[KeyStatus, ...]


def status() -> DataStatus:
    holdings = []
    for market, count, statements, retrieved_at in archive.summary():
        latest = str(latest_period_end(market) or "")
        holdings.append(Holding(f"{market} statements", count, statements, latest, retrieved_at))
    for name, (topic, query) in _HOLDINGS.items():
        subjects, items, latest = records().query(query)[0]
        if subjects:
            retrieval = last_stored(topic)
            holdings.append(Holding(name, subjects, items, latest or "", retrieval.at if retrieval else None))
    counted = records().query("SELECT market, count(*) FROM companies GROUP BY market")
    kinds = ("*.sqlite", "*.sqlite-wal", "*.parquet")  # a small store may be all in its write-ahead log
    size = sum(found[2] for kind in kinds for path in data_dir().rglob(kind) if (found := stamp(path)))
    companies = {"KR": 0, "US": 0} | {row[0]: row[1] for row in counted}
    return DataStatus(
        str(data_dir()), FORMAT_VERSION, size, offline(), companies, tuple(holdings), tuple(key_statuses())
    )
