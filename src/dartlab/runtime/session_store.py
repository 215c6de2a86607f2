"""Which native conversation each session is. No question or answer is kept here: the agent has those."""

import shutil
import sqlite3
import uuid
from collections.abc import Callable
from pathlib import Path

import msgspec

from dartlab.base.database import Database
from dartlab.base.errors import DartLabError, NotFoundError
from dartlab.base.home import home
from dartlab.runtime.events import now_ms
from dartlab.runtime.turn import Usage

_MIGRATIONS = [
    [
        """CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY,
            runtime_id TEXT NOT NULL,
            native_id TEXT,
            cwd TEXT NOT NULL,
            model TEXT,
            created_at INTEGER NOT NULL,
            updated_at INTEGER NOT NULL,
            turns INTEGER NOT NULL DEFAULT 0,
            last_sequence INTEGER NOT NULL DEFAULT 0,
            usage TEXT NOT NULL DEFAULT '{}',
            owner TEXT
        )""",
        "CREATE INDEX sessions_by_use ON sessions (updated_at)",
    ]
]
_KEPT_MILLISECONDS = 90 * 24 * 3600 * 1000


class SessionRecord(msgspec.Struct, frozen=True, rename="camel"):
    session_id: str
    runtime_id: str
    native_id: str | None  # None until the first prompt, before which no agent saves a conversation
    cwd: str
    model: str | None
    created_at: int  # milliseconds since the epoch
    updated_at: int
    turns: int
    last_sequence: int
    usage: Usage


def _record(row: sqlite3.Row) -> SessionRecord:
    fields = {name: row[name] for name in SessionRecord.__struct_fields__}
    fields["usage"] = msgspec.json.decode(row["usage"], type=Usage)
    return SessionRecord(**fields)


class SessionStore:
    """`sessions.sqlite` and a private folder for each session, shared by every DartLab process."""

    def __init__(self) -> None:
        self._folders = home() / "sessions"
        self._database = Database(home() / "sessions.sqlite", _MIGRATIONS)
        self._owner = uuid.uuid4().hex

    def close(self) -> None:
        self._database.close()

    def create(self, runtime_id: str, model: str | None) -> SessionRecord:
        session_id, now = uuid.uuid4().hex[:16], now_ms()
        expired = "SELECT session_id FROM sessions WHERE updated_at < ? LIMIT 20"
        for row in self._database.query(expired, [now - _KEPT_MILLISECONDS]):
            self.delete(row["session_id"])
        self._write(
            "INSERT INTO sessions (session_id, runtime_id, cwd, model, created_at, updated_at) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            session_id,
            runtime_id,
            str(self._folders / session_id / "work"),
            model,
            now,
            now,
        )
        return self.get(session_id)

    def get(self, session_id: str) -> SessionRecord:
        wanted = session_id.encode(errors="replace").decode()
        for row in self._database.query("SELECT * FROM sessions WHERE session_id = ?", [wanted]):
            return _record(row)
        raise NotFoundError(f"There is no session {session_id[:80]!r}. `dartlab agent sessions` lists them.")

    def recent(self, limit: int = 100) -> list[SessionRecord]:
        """Most recently used first."""
        sql = "SELECT * FROM sessions ORDER BY updated_at DESC, rowid DESC LIMIT ?"
        return list(map(_record, self._database.query(sql, [limit])))

    def latest(self, runtime_id: str | None = None, *, other_than: str = "") -> SessionRecord | None:
        """The conversation that `--continue` goes on with. `other_than` is a runtime to leave out."""
        sql = """SELECT * FROM sessions WHERE turns > 0 AND runtime_id = coalesce(?, runtime_id)
            AND runtime_id != ? ORDER BY updated_at DESC, rowid DESC LIMIT 1"""
        return next(map(_record, self._database.query(sql, [runtime_id, other_than])), None)

    def update(self, session_id: str, **columns: str | int | Usage | None) -> None:
        columns["updated_at"] = now_ms()
        values = [
            msgspec.json.encode(value).decode() if isinstance(value, Usage) else value
            for value in columns.values()
        ]
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self._write(f"UPDATE sessions SET {assignments} WHERE session_id = ?", *values, session_id)

    def claim(self, session_id: str) -> None:
        """Tell any other process that has this session's agent running to let it go."""
        self.update(session_id, owner=self._owner)

    def is_ours(self, session_id: str) -> bool:
        sql = "SELECT 1 FROM sessions WHERE session_id = ? AND owner = ?"
        return bool(self._database.query(sql, [session_id, self._owner]))

    def delete(self, session_id: str) -> None:
        self._write("DELETE FROM sessions WHERE session_id = ?", session_id)
        shutil.rmtree(self._folders / session_id, ignore_errors=True)

    def workspace(self, record: SessionRecord) -> Path:
        """The agent's cwd: empty, so that it finds no project files, hooks or instructions."""
        self._folder(record.session_id)
        cwd = Path(record.cwd)
        cwd.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cwd

    def try_lock(self, session_id: str, name: str) -> Callable[[], None] | None:
        """Take a lock that the system frees if we die. Returns its release, or None if it is held.

        It is SQLite's own file lock: importing filelock would delay every agent's start by 25 ms.
        """
        path = self._folder(session_id) / f"{name}.lock"
        lock = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            lock.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                return None
            raise DartLabError(f"Cannot lock {path}: {error}.") from error
        return lock.close

    def _folder(self, session_id: str) -> Path:
        folder = self._folders / session_id
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def _write(self, sql: str, *parameters: object) -> None:
        try:
            with self._database.transaction() as connection:
                connection.execute(sql, parameters)
        except sqlite3.Error as error:
            raise DartLabError(f"Cannot write {self._database.path}: {error}.") from error
