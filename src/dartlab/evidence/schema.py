"""The tables of `evidence.sqlite`. Append a migration to change them; never edit a released one."""

from dartlab.base.database import Database, Migration
from dartlab.base.home import home

MIGRATIONS: tuple[Migration, ...] = (
    (
        # A conversation's counters outlive its refs, so that an old id never names new evidence.
        """CREATE TABLE conversations (
            id TEXT PRIMARY KEY, counters TEXT NOT NULL, bytes INTEGER NOT NULL, used_at REAL NOT NULL)""",
        """CREATE TABLE refs (
            position INTEGER PRIMARY KEY AUTOINCREMENT, conversation_id TEXT NOT NULL, id TEXT NOT NULL,
            body BLOB NOT NULL, UNIQUE (conversation_id, id))""",
        """CREATE TABLE outcome_refs (
            outcome_id TEXT NOT NULL, conversation_id TEXT NOT NULL, ref_id TEXT NOT NULL,
            UNIQUE (outcome_id, ref_id))""",
        "CREATE INDEX outcome_refs_by_conversation ON outcome_refs (conversation_id)",
        "CREATE TABLE calls (outcome_id TEXT NOT NULL, conversation_id TEXT NOT NULL, body BLOB NOT NULL)",
        "CREATE INDEX calls_by_outcome ON calls (outcome_id)",
        """CREATE TABLE checkpoints (
            question_digest TEXT PRIMARY KEY, body BLOB NOT NULL, saved_at REAL NOT NULL)""",
    ),
    (
        """CREATE TABLE outcomes (
            position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, session_id TEXT NOT NULL,
            runtime_id TEXT NOT NULL, stage INTEGER NOT NULL, started_at REAL NOT NULL,
            updated_at REAL NOT NULL, status TEXT, badge TEXT, skills TEXT NOT NULL DEFAULT '[]',
            tips TEXT NOT NULL DEFAULT '[]')""",
        "CREATE INDEX outcomes_by_session ON outcomes (session_id)",
        """CREATE TABLE receipts (
            outcome_id TEXT NOT NULL REFERENCES outcomes (id) ON DELETE CASCADE, digest BLOB NOT NULL,
            PRIMARY KEY (outcome_id, digest)) WITHOUT ROWID""",
    ),
)


def open_database() -> Database:
    return Database(home() / "evidence.sqlite", MIGRATIONS)
