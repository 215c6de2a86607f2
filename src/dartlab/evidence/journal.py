"""The evidence journal: every ref and tool call, bounded by size and age. It holds no question or answer."""

import time
from collections.abc import Iterable
from typing import Any

import msgspec

from dartlab.base.database import Database
from dartlab.base.errors import NotFoundError
from dartlab.evidence.refs import Ref

MAX_BYTES = 256 * 2**20
MAX_AGE_DAYS = 90
_COUNTER_AGE_DAYS = 730
_DAY = 86_400

decode_ref = msgspec.json.Decoder(Ref).decode


class Call(msgspec.Struct, frozen=True, rename="camel"):
    call_id: str
    tool: str
    capability: str | None
    arguments: dict[str, Any] | None  # None where they could quote the question or the answer
    ok: bool
    refs: tuple[str, ...]
    started_at: float
    seconds: float


class Journal:
    def __init__(self, database: Database) -> None:
        self.database = database

    def resolve(self, outcome_id: str, ref_id: str) -> Ref:
        rows = self.database.query(f"{_OUTCOME_REFS} AND link.ref_id = ?", (outcome_id, ref_id))
        if not rows:
            raise NotFoundError(
                f"Outcome {outcome_id} has no ref {ref_id}. Evidence is kept for {MAX_AGE_DAYS} days."
            )
        return decode_ref(rows[0]["body"])

    def outcome_refs(self, outcome_id: str) -> list[Ref]:
        rows = self.database.query(f"{_OUTCOME_REFS} ORDER BY refs.position", (outcome_id,))
        return [decode_ref(row["body"]) for row in rows]

    def link(self, outcome_id: str, conversation_id: str, ref_ids: Iterable[str]) -> None:
        with self.database.transaction() as connection:
            connection.executemany(LINK_REF, [(outcome_id, conversation_id, ref_id) for ref_id in ref_ids])

    def add_call(self, outcome_id: str, conversation_id: str, call: Call) -> None:
        body = msgspec.json.encode(call)
        with self.database.transaction() as connection:
            connection.execute("INSERT INTO calls VALUES (?, ?, ?)", (outcome_id, conversation_id, body))
            connection.execute(
                """INSERT INTO conversations VALUES (?1, '{}', ?2, ?3)
                   ON CONFLICT (id) DO UPDATE SET bytes = bytes + ?2, used_at = ?3""",
                (conversation_id, len(body), time.time()),
            )

    def calls(self, outcome_id: str) -> list[Call]:
        rows = self.database.query(
            "SELECT body FROM calls WHERE outcome_id = ? ORDER BY rowid", (outcome_id,)
        )
        return [msgspec.json.decode(row["body"], type=Call) for row in rows]

    def prune(self, *, max_bytes: int = MAX_BYTES, now: float | None = None) -> None:
        """Drop whole conversations, least recently used first, so that no ref loses its inputs."""
        now = time.time() if now is None else now
        expired = self.database.query(
            """SELECT id FROM (
                   SELECT id, used_at, SUM(bytes) OVER (ORDER BY used_at DESC) AS running
                   FROM conversations WHERE bytes > 0)
               WHERE running > ? OR used_at < ?""",
            (max_bytes, now - MAX_AGE_DAYS * _DAY),
        )
        if not expired:
            return
        ids = [tuple(row) for row in expired]
        with self.database.transaction() as connection:
            for table in ("refs", "outcome_refs", "calls"):
                connection.executemany(f"DELETE FROM {table} WHERE conversation_id = ?", ids)
            connection.executemany("UPDATE conversations SET bytes = 0 WHERE id = ?", ids)
            connection.execute(
                "DELETE FROM conversations WHERE used_at < ?", (now - _COUNTER_AGE_DAYS * _DAY,)
            )


LINK_REF = "INSERT OR IGNORE INTO outcome_refs VALUES (?, ?, ?)"
_OUTCOME_REFS = """SELECT body FROM outcome_refs AS link
    JOIN refs ON refs.conversation_id = link.conversation_id AND refs.id = link.ref_id
    WHERE link.outcome_id = ?"""
