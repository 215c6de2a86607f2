"""The SQLite half of the store: everything that is not a financial statement.

Dates are ISO text and amounts are decimal text, so nothing is rounded on the way.
"""

import threading
from pathlib import Path

from dartlab.base.database import Database
from dartlab.data.store import store_path

_MIGRATIONS = [
    [
        """CREATE TABLE companies (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, code TEXT NOT NULL, market TEXT NOT NULL,
            listed INTEGER NOT NULL, authority TEXT NOT NULL, corp_code TEXT NOT NULL,
            exchange TEXT NOT NULL, industry TEXT NOT NULL, industry_code TEXT NOT NULL,
            products TEXT NOT NULL, year_end_month INTEGER NOT NULL, listed_on TEXT NOT NULL,
            website TEXT NOT NULL, english_name TEXT NOT NULL) WITHOUT ROWID""",
        "CREATE INDEX companies_by_corp_code ON companies (corp_code)",
        """CREATE TABLE names (key TEXT, company TEXT, name TEXT, is_ticker INTEGER,
            PRIMARY KEY (key, company, name, is_ticker)) WITHOUT ROWID""",
        "CREATE TABLE directory (revision INTEGER NOT NULL)",
        "INSERT INTO directory VALUES (0)",
        """CREATE TABLE retrievals (topic TEXT, subject TEXT, stored_at TEXT NOT NULL, fetched_at TEXT,
            PRIMARY KEY (topic, subject)) WITHOUT ROWID""",
        "CREATE TABLE pauses (source TEXT PRIMARY KEY, until TEXT NOT NULL, reason TEXT NOT NULL)",
        "CREATE TABLE imports (digest TEXT PRIMARY KEY, kind TEXT NOT NULL, detail TEXT NOT NULL)",
        """CREATE TABLE filings (company TEXT, id TEXT, filed TEXT NOT NULL, form TEXT NOT NULL,
            title TEXT NOT NULL, period_end TEXT NOT NULL, url TEXT NOT NULL,
            PRIMARY KEY (company, id)) WITHOUT ROWID""",
        """CREATE TABLE audits (company TEXT, year_end TEXT, scope TEXT, filing TEXT,
            years_back INTEGER NOT NULL, opinion TEXT NOT NULL, wording TEXT NOT NULL, auditor TEXT NOT NULL,
            matters TEXT NOT NULL, emphasis TEXT NOT NULL,
            PRIMARY KEY (company, year_end, scope, filing, wording, matters))""",
        """CREATE TABLE figures (company TEXT, account TEXT, variant TEXT, end TEXT, start TEXT,
            filing TEXT, filed TEXT NOT NULL, form TEXT NOT NULL, label TEXT NOT NULL, value TEXT NOT NULL,
            currency TEXT NOT NULL, quarter INTEGER NOT NULL, comparative INTEGER NOT NULL,
            warning TEXT NOT NULL,
            PRIMARY KEY (company, account, variant, end, start, filing)) WITHOUT ROWID""",
        """CREATE TABLE sections (id INTEGER PRIMARY KEY, company TEXT NOT NULL, filing TEXT NOT NULL,
            position INTEGER NOT NULL, title TEXT NOT NULL, text TEXT NOT NULL,
            UNIQUE (company, filing, position))""",
        "CREATE VIRTUAL TABLE section_words USING fts5 (title, text, content='', tokenize='porter')",
        """CREATE TABLE histories (symbol TEXT, provider TEXT, currency TEXT NOT NULL, origin TEXT NOT NULL,
            last_day TEXT NOT NULL, days INTEGER NOT NULL, bars BLOB NOT NULL,
            PRIMARY KEY (symbol, provider))""",
        """CREATE TABLE quotes (symbol TEXT, day TEXT, close TEXT NOT NULL, market_cap TEXT NOT NULL,
            listed_shares TEXT NOT NULL, currency TEXT NOT NULL, provider TEXT NOT NULL,
            origin TEXT NOT NULL, PRIMARY KEY (symbol, day)) WITHOUT ROWID""",
        "CREATE TABLE splits (symbol TEXT, day TEXT, PRIMARY KEY (symbol, day)) WITHOUT ROWID",
        """CREATE TABLE series (id TEXT PRIMARY KEY, title TEXT NOT NULL, units TEXT NOT NULL)""",
        """CREATE TABLE observations (series TEXT, day TEXT, value TEXT NOT NULL, edition TEXT NOT NULL,
            PRIMARY KEY (series, day)) WITHOUT ROWID""",
        """CREATE TABLE news (query TEXT, url TEXT, title TEXT NOT NULL, publisher TEXT NOT NULL,
            published TEXT NOT NULL, PRIMARY KEY (query, url))""",
    ]
]
_KEPT_OPEN = 4
_open: dict[Path, Database] = {}
_opening = threading.Lock()


def state() -> tuple[object, ...]:
    """Differs after any write, by this process or another: the key for results kept in memory."""
    database = records()
    return database, *database.query("SELECT total_changes(), data_version FROM pragma_data_version")[0]


def records() -> Database:
    path = store_path("records.sqlite")
    with _opening:
        if path not in _open or not path.exists():
            if len(_open) >= _KEPT_OPEN:
                # Not closed here: another thread may still be reading it.
                del _open[next(iter(_open))]
            _open[path] = Database(path, _MIGRATIONS)
        return _open[path]
