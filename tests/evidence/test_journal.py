import datetime as dt
import time
from decimal import Decimal

import msgspec
import pytest

from dartlab.base.errors import NotFoundError
from dartlab.data.model import Document, Fact, Period, Source
from dartlab.evidence.conversation import MAX_REF_BYTES, Conversation
from dartlab.evidence.journal import MAX_AGE_DAYS, Journal
from dartlab.evidence.schema import open_database

YEAR = Period("year", 2024, dt.date(2024, 12, 31))


def fact(value, **fields):
    return Fact(None, "revenue", "매출액", Decimal(value), YEAR, **fields)


def record(conversation, outcome, *facts):
    with conversation.recording(outcome, "EngineCall", "call-1") as recorder:
        return [recorder.value(each) for each in facts]


@pytest.fixture
def journal():
    return Journal(open_database())


def test_a_ref_opens_after_a_restart_by_its_exact_outcome_alone(journal):
    assert record(Conversation(journal, "talk"), "first", fact("12345678901234567890.5")) == ["v1"]
    restarted = Journal(open_database())
    ref = restarted.resolve("first", "v1")
    assert (ref.fact.value, ref.tool, ref.call_id) == (
        Decimal("12345678901234567890.5"),
        "EngineCall",
        "call-1",
    )
    for outcome, ref_id in (("second", "v1"), ("first", "v2"), ("firs%", "v1")):
        with pytest.raises(NotFoundError):
            restarted.resolve(outcome, ref_id)


def test_a_fact_keeps_its_id_and_two_processes_never_share_one(journal):
    ours, theirs = Conversation(journal, "talk"), Conversation(Journal(open_database()), "talk")
    assert record(ours, "a", fact(1)) == ["v1"]
    assert record(theirs, "b", fact(2), fact(1)) == ["v2", "v1"]
    assert record(ours, "c", fact(3), fact(2)) == ["v3", "v2"]


def test_a_derived_value_comes_back_with_its_inputs(journal):
    quarter = fact(30, nature="derived", formula="{0} - {1}", inputs=(fact(100), fact(70)))
    conversation = Conversation(journal, "talk")
    [ref_id] = record(conversation, "a", quarter)
    assert Conversation(journal, "talk").whole_fact(ref_id) == quarter
    assert len(journal.outcome_refs("a")) == 3


def test_a_call_that_fails_records_nothing(journal):
    conversation = Conversation(journal, "talk")
    with pytest.raises(RuntimeError), conversation.recording("a", "EngineCall", "c") as recorder:
        recorder.value(fact(1))
        raise RuntimeError
    assert conversation.refs() == []
    assert record(conversation, "a", fact(1)) == ["v1"]


def test_a_large_ref_is_kept_as_a_preview(journal):
    document = Document(None, "section", "사업의 내용", "가" * 100_000, Source("DART", "1"))
    with Conversation(journal, "talk").recording("a", "EngineCall", "c") as recorder:
        ids = [recorder.document(document), recorder.other("execution", "Python", {"output": "x" * 100_000})]
    for ref in (journal.resolve("a", ref_id) for ref_id in ids):
        assert ref.preview
        assert len(msgspec.json.encode(ref)) <= MAX_REF_BYTES


def test_size_and_age_drop_the_oldest_conversations_and_ids_are_not_reused(journal):
    for name in ("old", "new"):
        record(Conversation(journal, name), name, fact(1))
    size = len(msgspec.json.encode(journal.resolve("new", "v1")))
    journal.prune(max_bytes=size)
    assert (len(journal.outcome_refs("old")), len(journal.outcome_refs("new"))) == (0, 1)
    journal.prune(now=time.time() + (MAX_AGE_DAYS + 1) * 86_400)
    assert journal.outcome_refs("new") == []
    assert record(Conversation(journal, "old"), "later", fact(9)) == ["v2"]
