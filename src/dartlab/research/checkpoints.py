"""Where a deep run got to: ids and pass names, never text. Its refs are in the journal under its outcome."""

import hashlib
import time

import msgspec

from dartlab.evidence.journal import Journal
from dartlab.research.result import AskRequest

MAX_AGE_SECONDS = 24 * 3600


class Checkpoint(msgspec.Struct):
    session_id: str
    outcome_id: str
    finished: list[str] = []
    critic_session_id: str | None = None


class Checkpoints:
    def __init__(self, journal: Journal) -> None:
        self._database = journal.database

    def find(self, request: AskRequest) -> Checkpoint | None:
        rows = self._database.query(
            "SELECT body FROM checkpoints WHERE question_digest = ? AND saved_at > ?",
            (_digest(request), time.time() - MAX_AGE_SECONDS),
        )
        checkpoint = msgspec.json.decode(rows[0]["body"], type=Checkpoint) if rows else None
        return checkpoint if checkpoint and request.session_id in (None, checkpoint.session_id) else None

    def save(self, request: AskRequest, checkpoint: Checkpoint) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM checkpoints WHERE saved_at < ?", (time.time() - MAX_AGE_SECONDS,))
            connection.execute(
                "INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)",
                (_digest(request), msgspec.json.encode(checkpoint), time.time()),
            )

    def clear(self, request: AskRequest) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM checkpoints WHERE question_digest = ?", (_digest(request),))


def _digest(request: AskRequest) -> str:
    same_question = (request.question, request.context, request.template, request.critic)
    return hashlib.sha256(msgspec.json.encode(same_question, order="sorted")).hexdigest()
