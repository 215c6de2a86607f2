"""The stored filings. SQLite, so that one company is read in milliseconds however many there are."""

import datetime as dt
import hashlib
import threading
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from dartlab.base.database import Database
from dartlab.data.accounts import ACCOUNTS_FILE
from dartlab.data.model import Market
from dartlab.data.statements.filing import Filed, Filing, Line, Resolved, unlisted_key
from dartlab.data.statements.resolve import resolve
from dartlab.data.store import stamp, store_path

# Raise this with any change to how accounts are found. A change to accounts.toml is noticed by itself.
RULES_VERSION = 5
_BATCH = 500
_OPEN_DATABASES = 4
_MIGRATIONS = [
    [
        """CREATE TABLE companies (
            id TEXT PRIMARY KEY, market TEXT NOT NULL, revision TEXT NOT NULL, stored_at TEXT NOT NULL)""",
        """CREATE TABLE filings (
            company TEXT NOT NULL, key TEXT NOT NULL, cells INTEGER NOT NULL, digest TEXT NOT NULL,
            rules TEXT NOT NULL, resolved BLOB NOT NULL, lines BLOB NOT NULL, PRIMARY KEY (company, key))""",
    ],
    ["ALTER TABLE companies ADD COLUMN reaches TEXT NOT NULL DEFAULT ''"],
]
_databases: dict[Path, tuple[Database, int]] = {}
_opening = threading.Lock()
_decode_resolved = msgspec.msgpack.Decoder(Resolved).decode
_decode_lines = msgspec.msgpack.Decoder(list[Line]).decode


class Stored(NamedTuple):
    resolved: Resolved
    packed_lines: bytes


class Revision(NamedTuple):
    id: str  # changes whenever the company's filings do
    stored_at: dt.datetime


class Holding(NamedTuple):
    market: Market
    companies: int
    statements: int
    stored_at: dt.datetime


def _database() -> Database:
    path = store_path("statements.sqlite")
    with _opening:
        # A store that was deleted or replaced under a running server is opened afresh.
        if path not in _databases or not (found := stamp(path)) or found[0] != _databases[path][1]:
            if len(_databases) >= _OPEN_DATABASES:
                del _databases[next(iter(_databases))]
            _databases[path] = Database(path, _MIGRATIONS), path.stat().st_ino
        return _databases[path][0]


@cache
def rules() -> str:
    return _digest(ACCOUNTS_FILE.read_bytes(), str(RULES_VERSION).encode())


def _digest(*parts: bytes) -> str:
    return hashlib.blake2b(b"".join(parts), digest_size=8).hexdigest()


def _pack(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value), 1)


def unpack_lines(packed: bytes) -> list[Line]:
    return _decode_lines(zlib.decompress(packed))


def save(filed: Iterable[Filed]) -> tuple[int, int]:
    """Returns how many were offered and how many changed the store. Each batch is all or nothing."""
    offered = changed = 0
    remaining = iter(filed)
    while batch := list(islice(remaining, _BATCH)):
        offered += len(batch)
        changed += _save_batch(batch)
    return offered, changed


def _save_batch(batch: Sequence[Filed]) -> int:
    database, rows = _database(), []
    for each in batch:
        lines = msgspec.msgpack.encode(each.lines)
        cells = sum(len(line.values) for line in each.lines)
        identity = (
            each.filing.company,
            each.filing.key,
            cells,
            _digest(msgspec.msgpack.encode(each.filing), lines),
        )
        held = "SELECT 1 FROM filings WHERE company = ? AND key = ? AND (cells, digest) >= (?, ?)"
        if not database.query(held, identity):
            resolved = _pack(resolve(each.filing, each.lines))
            rows.append((each.filing, (*identity, rules(), resolved, zlib.compress(lines, 1))))
    if not rows:
        return 0
    # Of two copies of one filing the fuller is kept, so that the order of imports does not matter.
    keep_fuller = """
        INSERT INTO filings VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET cells = excluded.cells,
        digest = excluded.digest, rules = excluded.rules, resolved = excluded.resolved, lines = excluded.lines
        WHERE (excluded.cells, excluded.digest) > (cells, digest)"""
    now = dt.datetime.now(dt.UTC).isoformat(timespec="seconds")
    with database.transaction() as connection:
        changed = [filing for filing, row in rows if connection.execute(keep_fuller, row).rowcount]
        connection.executemany(
            """INSERT OR REPLACE INTO companies VALUES (?1, ?2, hex(randomblob(8)), ?3,
                   max(?4, coalesce((SELECT reaches FROM companies WHERE id = ?1), '')))""",
            [(filing.company, filing.market, now, str(filing.rough_end)) for filing in changed],
        )
    return len(changed)


def read(company: str) -> list[Stored]:
    """A company's filings, resolved again from their filed rows if the account table has changed."""
    database, stored, renewed = _database(), [], []
    rows = database.query(
        "SELECT key, digest, rules, resolved, lines FROM filings WHERE company = ?", [company]
    )
    for key, digest, used_rules, packed, lines in rows:
        resolved = _decode_resolved(zlib.decompress(packed))
        if used_rules != rules():
            resolved = resolve(resolved.filing, unpack_lines(lines))
            renewed.append((rules(), _pack(resolved), company, key, digest))
        stored.append(Stored(resolved, lines))
    if renewed:
        with database.transaction() as connection:
            connection.executemany(
                "UPDATE filings SET rules = ?, resolved = ? WHERE company = ? AND key = ? AND digest = ?",
                renewed,
            )
    return stored


def read_filed(filing: Filing) -> Filed | None:
    """The stored copy of this filing, if there is one."""
    query = "SELECT resolved, lines FROM filings WHERE company = ? AND key = ?"
    for packed, lines in _database().query(query, (filing.company, filing.key)):
        return Filed(_decode_resolved(zlib.decompress(packed)).filing, unpack_lines(lines))
    return None


def revision(companies: Sequence[str]) -> Revision | None:
    """Of whichever of these changed last."""
    query = f"""SELECT revision, stored_at FROM companies WHERE id IN ({",".join("?" * len(companies))})
                ORDER BY rowid DESC LIMIT 1"""
    for found, stored_at in _database().query(query, companies):
        return Revision(found, dt.datetime.fromisoformat(stored_at))
    return None


def revisions(market: Market) -> dict[str, str]:
    rows = _database().query("SELECT id, revision FROM companies WHERE market = ? ORDER BY id", [market])
    return {row["id"]: row["revision"] for row in rows}


def last_revision() -> str:
    """Changes whenever any filing does, since a replaced row goes to the end of the table."""
    rows = _database().query("SELECT revision FROM companies ORDER BY rowid DESC LIMIT 1")
    return rows[0][0] if rows else ""


def most_recent(market: Market, count: int) -> list[str]:
    """The companies whose filings seem to reach furthest."""
    query = "SELECT id FROM companies WHERE market = ? AND id NOT LIKE ? ORDER BY reaches DESC LIMIT ?"
    return [row[0] for row in _database().query(query, [market, unlisted_key("%"), count])]


def summary() -> list[Holding]:
    rows = _database().query(
        """SELECT market, count(DISTINCT id), count(*), max(stored_at)
           FROM companies JOIN filings ON company = id GROUP BY market ORDER BY market"""
    )
    return [
        Holding(market, count, filings, dt.datetime.fromisoformat(at)) for market, count, filings, at in rows
    ]
