import datetime as dt
import sqlite3
from contextlib import closing

import pytest

from dartlab.base.database import Database
from dartlab.base.errors import ConflictError, NotFoundError
from dartlab.data.model import Document, Source
from dartlab.evidence.conversation import Conversation
from dartlab.evidence.journal import Journal
from dartlab.evidence.outcomes import OutcomeLedger, TipRecord
from dartlab.evidence.schema import MIGRATIONS, open_database


class Clock:
    now = dt.datetime(2025, 3, 10, 23, 0)

    def __call__(self):
        return self.now.timestamp()


@pytest.fixture
def database():
    with closing(open_database()) as database:
        yield database


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def ledger(database, clock):
    return OutcomeLedger(database, clock=clock)


def call_tool(database, outcome_id, *, evidence=True):
    journal = Journal(database)
    with Conversation(journal, "s1").recording(outcome_id, "EngineCall", "c1") as recorder:
        if evidence:
            recorder.document(Document(None, "filing", "사업보고서", "원문", Source("DART", "1")))
        else:
            recorder.other("skill", "statements", {})
    return journal.outcome_refs(outcome_id)


def answered(ledger, database, status="completed", badge="verified", tips=()):
    outcome_id = ledger.start("s1", "codex")
    ledger.ground(outcome_id, call_tool(database, outcome_id))
    ledger.deliver(outcome_id, status=status, badge=badge, tips=tips)
    return outcome_id


def test_an_outcome_passes_every_stage_in_order(ledger, database, clock):
    outcome_id = ledger.start("s1", "codex")
    ledger.ground(outcome_id, [])
    assert ledger.get(outcome_id).stage == "started"
    ledger.ground(outcome_id, call_tool(database, outcome_id, evidence=False))
    assert ledger.get(outcome_id).stage == "scoped"
    ledger.ground(outcome_id, call_tool(database, outcome_id))
    assert ledger.get(outcome_id).stage == "grounded"
    ledger.deliver(outcome_id, status="completed", badge="unverified", skills=["statements"])
    assert ledger.retain(outcome_id).stage == "delivered"
    assert ledger.verify(outcome_id, "d1").stage == "verified"
    assert ledger.retain(outcome_id).stage == "verified"
    clock.now += dt.timedelta(hours=2)
    assert ledger.retain(outcome_id).stage == "retained"


def test_a_repeat_or_an_earlier_step_changes_nothing(ledger, database, clock):
    outcome_id = answered(ledger, database)
    verified = ledger.verify(outcome_id, "d1")
    clock.now += dt.timedelta(days=3)
    ledger.ground(outcome_id, call_tool(database, outcome_id))
    ledger.deliver(outcome_id, status="failed", badge="failed")
    assert ledger.verify(outcome_id, "d1") == verified


def test_a_follow_up_on_a_later_day_retains_only_what_was_verified(ledger, database, clock):
    opened, unopened = answered(ledger, database), answered(ledger, database)
    ledger.verify(opened, "d1")
    clock.now += dt.timedelta(days=1)
    ledger.start("another session", "codex")
    assert ledger.get(opened).stage == "verified"
    ledger.start("s1", "codex")
    assert (ledger.get(opened).stage, ledger.get(unopened).stage) == ("retained", "delivered")
    assert list(ledger.summary().reached.values()) == [4, 2, 2, 2, 1, 1]


@pytest.mark.parametrize("status", ["failed", "incomplete", "cancelled"])
def test_a_turn_that_did_not_complete_is_never_delivered_or_verified(ledger, database, status):
    assert ledger.verify(answered(ledger, database, status), "d1").stage == "grounded"


def test_an_answer_without_evidence_is_not_delivered(ledger, database):
    outcome_id = ledger.start("s1", "codex")
    ledger.ground(outcome_id, call_tool(database, outcome_id, evidence=False))
    ledger.deliver(outcome_id, status="completed", badge="unverified")
    assert ledger.verify(outcome_id, "s1").stage == "scoped"


def test_only_the_exact_ref_verifies(ledger, database):
    outcome_id = answered(ledger, database)
    call_tool(database, "another outcome", evidence=False)
    for ref_id in ("d2", "s1", "D1"):
        with pytest.raises(NotFoundError):
            ledger.verify(outcome_id, ref_id)
    with database.transaction() as connection:
        connection.execute("UPDATE refs SET body = CAST(replace(body, '원문', '위조') AS BLOB)")
    with pytest.raises(ConflictError, match="d1 is not the evidence"):
        ledger.verify(outcome_id, "d1")
    assert ledger.get(outcome_id).stage == "delivered"


def test_tips_are_scored_by_completed_answers_only(ledger, database):
    answered(ledger, database, tips=["a", "b", "a"])
    answered(ledger, database, badge="unverified", tips=["a"])
    answered(ledger, database, "failed", "failed", tips=["b", "c"])
    assert ledger.tip_records() == {"a": TipRecord(used=2, verified=1), "b": TipRecord(used=1, verified=1)}


def test_the_oldest_outcomes_leave_with_their_receipts(database):
    ledger = OutcomeLedger(database, limit=3)
    made = [answered(ledger, database) for _ in range(5)]
    assert [outcome.outcome_id for outcome in ledger.summary().outcomes] == made[:1:-1]
    assert {row[0] for row in database.query("SELECT outcome_id FROM receipts")} == set(made[2:])


def test_a_file_of_the_first_version_is_migrated_with_its_refs(home):
    with closing(Database(home / "evidence.sqlite", MIGRATIONS[:1])) as old:
        refs = call_tool(old, "o1")
        with pytest.raises(sqlite3.OperationalError):
            OutcomeLedger(old).summary()
    with closing(open_database()) as database:
        assert Journal(database).outcome_refs("o1") == refs
        assert OutcomeLedger(database).summary().outcomes == []
