"""SQLite files that several DartLab processes share, with ordered migrations."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dartlab.base.errors import DartLabError

Migration = Sequence[str]
_BUSY_SECONDS = 30


class Database:
    """One connection, safe to use from any thread. The schema version is the number of migrations run."""

    def __init__(self, path: Path, migrations: Sequence[Migration]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self._lock = threading.RLock()
        self._connection = sqlite3.connect(
            path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._connection.row_factory = sqlite3.Row
        try:
            self._migrate(migrations)
            self._connection.execute("PRAGMA synchronous = NORMAL")
            self._connection.execute("PRAGMA foreign_keys = ON")
        except sqlite3.DatabaseError as error:
            self.close()
            raise DartLabError(f"Cannot open {path}: {error}.") from error
        except DartLabError:
            self.close()
            raise

    def _migrate(self, migrations: Sequence[Migration]) -> None:
        if self._version() == len(migrations):
            return
        from filelock import FileLock

        # Switching to WAL ignores the busy timeout, so two first starts must take turns.
        with FileLock(f"{self.path}.lock"):
            self._connection.execute("PRAGMA journal_mode = WAL")
            with self.transaction() as connection:
                version = self._version()
                if version > len(migrations):
                    raise DartLabError(f"{self.path} was written by a newer DartLab. Upgrade to open it.")
                for migration in migrations[version:]:
                    for statement in migration:
                        connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {len(migrations)}")

    def _version(self) -> int:
        return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[sqlite3.Row]:
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()

    def close(self) -> None:
        with self._lock:
            self._connection.close()
