"""The outcome ledger: how far each question got. It only moves forward, and holds no question or answer."""

import datetime as dt
import hashlib
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, get_args

import msgspec

from dartlab.base.database import Database
from dartlab.base.errors import ConflictError, NotFoundError
from dartlab.evidence.journal import Journal
from dartlab.evidence.refs import Ref

Stage = Literal["started", "scoped", "grounded", "delivered", "verified", "retained"]
STAGES: tuple[Stage, ...] = get_args(Stage)
GROUNDING_KINDS = frozenset({"value", "table", "doc", "web"})
MAX_OUTCOMES = 10_000
_PRUNE_EVERY = 100


class Outcome(msgspec.Struct, rename="camel"):
    outcome_id: str
    session_id: str
    runtime_id: str
    stage: Stage
    started_at: dt.datetime
    updated_at: dt.datetime  # when it reached `stage`
    status: str | None  # how the run ended
    badge: str | None
    skills: list[str]
    tips: list[str]


class OutcomeSummary(msgspec.Struct):
    reached: dict[Stage, int]  # outcomes at this stage or beyond
    outcomes: list[Outcome]  # newest first


class TipRecord(msgspec.Struct, frozen=True):
    used: int = 0
    verified: int = 0


def is_evidence(ref: Ref) -> bool:
    """A skill or a saved note tells the agent something, but grounds nothing."""
    return ref.kind in GROUNDING_KINDS and not (ref.document and ref.document.kind == "note")


class OutcomeLedger:
    def __init__(
        self, database: Database, *, clock: Callable[[], float] = time.time, limit: int = MAX_OUTCOMES
    ) -> None:
        self._database = database
        self._clock = clock
        self._limit = limit

    def start(self, session_id: str, runtime_id: str, outcome_id: str | None = None) -> str:
        """A follow-up also counts as coming back to the conversation's verified outcomes."""
        outcome_id = outcome_id or f"o-{secrets.token_hex(6)}"
        with self._database.transaction() as connection:
            self._retain(connection, "session_id", session_id)
            added = connection.execute(
                """INSERT OR IGNORE INTO outcomes (id, session_id, runtime_id, stage, started_at, updated_at)
                   VALUES (?1, ?2, ?3, 0, ?4, ?4)""",
                (outcome_id, session_id, runtime_id, self._clock()),
            )
            if added.rowcount and added.lastrowid:
                self._prune(connection, added.lastrowid)
        return outcome_id

    def ground(self, outcome_id: str, refs: Sequence[Ref]) -> None:
        """Take a receipt for each ref that tools returned. Any ref scopes; evidence also grounds."""
        if not refs:
            return
        self.get(outcome_id)
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO receipts VALUES (?, ?)",
                [(outcome_id, _receipt(outcome_id, ref)) for ref in refs],
            )
            self._advance(connection, outcome_id, "scoped")
            if any(map(is_evidence, refs)):
                self._advance(connection, outcome_id, "grounded")

    def deliver(
        self,
        outcome_id: str,
        *,
        status: str,
        badge: str,
        skills: Iterable[str] = (),
        tips: Iterable[str] = (),
    ) -> None:
        """Record how a run ended. Only a completed run with evidence is delivered."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE outcomes SET status = ?, badge = ?, skills = ?, tips = ? WHERE id = ? AND stage < ?",
                (status, badge, _names(skills), _names(tips), outcome_id, STAGES.index("delivered")),
            )
            if status == "completed":
                self._advance(connection, outcome_id, "delivered")

    def verify(self, outcome_id: str, ref_id: str) -> Outcome:
        """The user opened this ref. An outcome that is not delivered stays where it is."""
        ref = Journal(self._database).resolve(outcome_id, ref_id)
        if self.get(outcome_id).stage == "delivered":
            with self._database.transaction() as connection:
                if not connection.execute(
                    "SELECT 1 FROM receipts WHERE outcome_id = ? AND digest = ?",
                    (outcome_id, _receipt(outcome_id, ref)),
                ).fetchone():
                    raise ConflictError(f"{ref_id} is not the evidence that {outcome_id} was delivered with.")
                self._advance(connection, outcome_id, "verified")
        return self.get(outcome_id)

    def retain(self, outcome_id: str) -> Outcome:
        """The user came back to this outcome. It counts on a later day than the one it was verified on."""
        with self._database.transaction() as connection:
            self._retain(connection, "id", outcome_id)
        return self.get(outcome_id)

    def get(self, outcome_id: str) -> Outcome:
        rows = self._database.query("SELECT * FROM outcomes WHERE id = ?", (outcome_id,))
        if not rows:
            raise NotFoundError(f"There is no outcome {outcome_id}.")
        return _outcome(rows[0])

    def summary(self, limit: int = 50) -> OutcomeSummary:
        counts = self._database.query("SELECT stage, COUNT(*) FROM outcomes GROUP BY stage")
        newest = self._database.query("SELECT * FROM outcomes ORDER BY position DESC LIMIT ?", (limit,))
        return OutcomeSummary(
            reached={
                stage: sum(count for at, count in counts if at >= index) for index, stage in enumerate(STAGES)
            },
            outcomes=[_outcome(row) for row in newest],
        )

    def tip_records(self) -> dict[str, TipRecord]:
        """A cancelled or failed run says nothing about the tips that it used."""
        rows = self._database.query(
            """SELECT tip.value, COUNT(*), SUM(badge = 'verified') FROM outcomes, json_each(tips) AS tip
               WHERE status = 'completed' AND tips != '[]' GROUP BY tip.value"""
        )
        return {tip: TipRecord(used, verified) for tip, used, verified in rows}

    def _advance(self, connection: sqlite3.Connection, outcome_id: str, stage: Stage) -> None:
        connection.execute(
            "UPDATE outcomes SET stage = ?1, updated_at = ?2 WHERE id = ?3 AND stage = ?1 - 1",
            (STAGES.index(stage), self._clock(), outcome_id),
        )

    def _retain(self, connection: sqlite3.Connection, column: Literal["id", "session_id"], key: str) -> None:
        midnight = dt.datetime.combine(dt.date.fromtimestamp(self._clock()), dt.time()).timestamp()
        for row in connection.execute(
            f"SELECT id FROM outcomes WHERE {column} = ? AND stage = ? AND updated_at < ?",
            (key, STAGES.index("verified"), midnight),
        ).fetchall():
            self._advance(connection, row["id"], "retained")

    def _prune(self, connection: sqlite3.Connection, newest: int) -> None:
        connection.execute("DELETE FROM outcomes WHERE position <= ?", (newest - self._limit,))
        if newest % _PRUNE_EVERY == 0:  # a receipt is of no use once the journal has dropped its ref
            connection.execute(
                """DELETE FROM receipts WHERE outcome_id IN (SELECT id FROM outcomes WHERE NOT EXISTS (
                       SELECT 1 FROM outcome_refs WHERE outcome_id = outcomes.id))"""
            )


def _receipt(outcome_id: str, ref: Ref) -> bytes:
    content = msgspec.json.encode((outcome_id, ref))
    return hashlib.blake2b(content, digest_size=16).digest()


def _names(names: Iterable[str]) -> str:
    return msgspec.json.encode(list(dict.fromkeys(names))).decode()


def _outcome(row: sqlite3.Row) -> Outcome:
    return Outcome(
        outcome_id=row["id"],
        session_id=row["session_id"],
        runtime_id=row["runtime_id"],
        stage=STAGES[row["stage"]],
        started_at=dt.datetime.fromtimestamp(row["started_at"], dt.UTC),
        updated_at=dt.datetime.fromtimestamp(row["updated_at"], dt.UTC),
        status=row["status"],
        badge=row["badge"],
        skills=msgspec.json.decode(row["skills"]),
        tips=msgspec.json.decode(row["tips"]),
    )
