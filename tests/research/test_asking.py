import asyncio
import pickle
import subprocess
import sys

import pytest

import dartlab
from dartlab import ai
from dartlab.base.errors import ConflictError, UsageError
from dartlab.evidence.journal import Journal
from dartlab.evidence.outcomes import OutcomeLedger
from dartlab.evidence.schema import open_database
from dartlab.research import asking
from tests.support.fake_agent import FakeAgent, script, wait_until
from tests.support.tool_calls import PANEL, QUESTION, RIGHT, WRONG, store_hanbit

LOOK = ["call", "EngineCall", PANEL]


@pytest.fixture
def agent(home, monkeypatch):
    """It answers QUESTION rightly, unless a test gives it other steps."""
    store_hanbit()
    monkeypatch.setattr(asking, "configured", type(asking.configured)(runtime="fake"))
    monkeypatch.setattr(ai, "configured", asking.configured)
    made = [FakeAgent(home, turn=[LOOK, ["say", RIGHT]])]

    def with_steps(*steps):
        made.append(FakeAgent(home, turn=steps))
        return made[-1]

    yield with_steps
    ai.close()
    assert made[-1].survivors() == []


def test_a_right_answer_is_verified_and_carries_the_results_fields(agent):
    answer = dartlab.ask(QUESTION)
    assert (str(answer), answer.status, answer.error, answer.runtimeId) == (RIGHT, "completed", None, "fake")
    assert answer.quality.status == answer.quality["status"] == "verified"
    [figure] = [figure for figure in answer.quality.figures if figure.verdict == "supported"]
    assert answer[figure.start : figure.end] == figure.text == "12.3조 원"
    assert next(ref for ref in answer.refs if ref.id == figure.ref).value == "12345678900000"
    assert answer.quality.coveredClaimCells == [{"target": "900001", "metric": "revenue", "period": "2024"}]
    assert OutcomeLedger(open_database()).get(answer.outcomeId).stage == "delivered"
    assert "[verified]" in repr(answer)
    assert pickle.loads(pickle.dumps(answer)).quality == answer.quality


def test_a_wrong_answer_is_still_delivered_and_never_asked_again(agent):
    fake = agent(LOOK, ["say", WRONG])
    answer = dartlab.ask(QUESTION)
    assert (str(answer), answer.status, answer.quality.status) == (WRONG, "completed", "unverified")
    assert [figure.text for figure in answer.quality.figures if figure.verdict == "contradicted"] == [
        "13.2조 원"
    ]
    assert len(fake.prompts()) == 1


def test_a_right_figure_from_memory_is_not_verified(agent):
    agent(["call", "ReadSkill", {"query": QUESTION}], ["say", RIGHT])
    answer = dartlab.ask(QUESTION)
    assert answer.quality.status == "unverified"
    assert answer.runtimeCoverage.skills == ["statements"]
    assert answer.runtimeCoverage.missing == ["the statement or figure"]


def test_a_failed_run_raises_with_what_was_written_and_gathered(agent):
    agent(LOOK, ["say", "한빛전자의"], ["fail", "Weekly limit reached"])
    with pytest.raises(dartlab.AskError, match="Weekly limit reached") as raised:
        dartlab.ask(QUESTION)
    answer = raised.value.answer
    assert (str(answer), answer.quality.status) == ("한빛전자의", "failed")
    assert "v1" in [ref.id for ref in answer.refs]


def test_an_empty_answer_is_a_failure(agent):
    agent(LOOK)
    with pytest.raises(dartlab.AskError, match="without an answer"):
        dartlab.ask(QUESTION)


def test_a_follow_up_cites_earlier_evidence_even_after_a_restart(agent):
    first = dartlab.ask(QUESTION)
    ai.close()
    again = "영업이익은 1.75조 원 [v2]입니다."
    agent(["say", again])
    second = dartlab.ask("영업이익은?", session=first.sessionId)
    assert (second.sessionId, second.quality.status) == (first.sessionId, "verified")
    assert Journal(open_database()).resolve(second.outcomeId, "v2").fact.account == "operating_income"


def test_another_conversations_evidence_supports_nothing(agent):
    dartlab.ask(QUESTION)
    agent(["say", RIGHT])
    assert dartlab.ask(QUESTION).quality.status == "unverified"


def test_a_conversation_keeps_its_runtime(agent, home):
    FakeAgent(home, "other")
    with pytest.raises(ConflictError, match="keeps its runtime"):
        dartlab.ask(QUESTION, session=dartlab.ask(QUESTION).sessionId, runtime="other")


def test_a_stream_gives_text_before_the_turn_ends_and_the_badge_after(agent, tmp_path):
    agent(LOOK, ["say", RIGHT[:9]], ["wait_for_file", str(tmp_path / "go")], ["say", RIGHT[9:]])
    stream = dartlab.ask(QUESTION, stream=True)
    first = next(stream)
    (tmp_path / "go").touch()
    assert (first, first + "".join(stream)) == (RIGHT[:9], RIGHT)
    assert stream.answer.quality.status == "verified"


def test_a_stream_loses_nothing_in_a_flood_and_raises_at_a_failure(agent):
    agent(["count", 5_000], ["fail", "Overloaded"])
    chunks = []
    with pytest.raises(dartlab.AskError, match="Overloaded"):
        chunks.extend(dartlab.ask("Count.", stream=True))
    assert "".join(chunks).split() == [str(number) for number in range(5_000)]


def test_leaving_a_stream_interrupts_the_agent(agent):
    fake = agent(["say", "한빛"], ["wait_for_cancel"], ["end", "cancelled"])
    for _ in dartlab.ask(QUESTION, stream=True):
        break
    wait_until(lambda: fake.received("session/cancel"))
    assert len(fake.received("session/cancel")) == 1


def test_it_works_inside_a_running_event_loop_and_from_a_company(agent):
    fake = agent(LOOK, ["say", "2024년 매출액은 12.3조 원입니다."])

    async def cell():
        return dartlab.Company("한빛전자").ask("2024년 매출액은?")

    assert asyncio.run(cell()).quality.status == "verified"
    assert '"stockCode":"900001"' in fake.prompts()[0]


def test_a_program_that_ends_leaves_no_agent(agent):
    fake = agent(["spawn", "session"], ["say", "Hello."])
    code = "import dartlab; print(dartlab.ask('Hi', runtime='fake'))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("Hello.\n", "")
    assert fake.pids()
    assert fake.survivors() == []


@pytest.mark.parametrize(
    ("question", "options"),
    [
        (" ", {}),
        ("가" * 20_001, {}),
        (None, {}),
        ("?", {"critic": "fake"}),
        ("?", {"template": "none"}),
        ("?", {"stockCode": "x" * 17_000}),
    ],
    ids=range(6),
)
def test_bad_input_is_refused_before_an_agent_starts(agent, question, options):
    fake = agent()
    with pytest.raises(UsageError):
        dartlab.ask(question, **options)
    assert fake.starts() == []


def test_configure_chooses_the_runtime_and_warns_of_what_agents_lack(agent, home):
    FakeAgent(home, "other", turn=[["say", "From the other one."]])
    with pytest.warns(UserWarning, match="temperature"):
        ai.configure(provider="other", temperature=0.2)
    assert ai.get_config() == {"provider": "other", "model": None}
    assert dartlab.ask("Hi") == "From the other one."
    assert ai.status("other")[0].readiness.delivery == "unknown"


def test_a_saved_template_goes_with_the_question(agent):
    fake = agent(["say", "Done."])
    ai.saveTemplate("내 관점", "배당을 먼저 본다.")
    assert ai.templates()["내 관점"] == ai.templates("내 관점") == "배당을 먼저 본다."
    dartlab.ask(QUESTION, template="내 관점")
    assert "배당을 먼저 본다." in fake.prompts()[0]
    with pytest.raises(UsageError):
        ai.saveTemplate("../outside", "x")


def test_a_plugin_reaches_the_agent(agent):
    ai.tool(name="motto")(lambda: "Measure twice.")
    try:
        assert "Measure twice." in dartlab.ask(script(["call", "motto", {}], ["say_result"]))
    finally:
        ai.get_plugin_registry().unregister("motto")


def test_a_note_is_saved_on_request_and_never_pushed_into_a_prompt(agent):
    assert "Saved a note on 한빛전자" in dartlab.ask(QUESTION, remember=True).notices[0]
    fake = agent(
        ["call", "EngineCall", {"apiRef": "pastInsight", "args": {"stockCode": "900001"}}], ["say", RIGHT]
    )
    assert dartlab.ask(QUESTION).quality.status == "unverified"
    assert "12.3조" not in fake.prompts()[-1]
    assert "12.3조" in str(fake.tool_results()[-1])


def test_nothing_stored_holds_the_question_or_the_answer(agent, home):
    dartlab.ask(QUESTION)
    ai.close()
    stored = b"".join(
        path.read_bytes() for path in home.rglob("*") if path.is_file() and "manifests" not in path.parts
    )
    assert b"12345678900000" in stored
    assert "매출액은".encode() not in stored


def test_asking_before_the_cli_is_installed_does_not_block_it_afterwards(agent, home):
    FakeAgent(home, "late", executableCandidates=["no-such-program"])
    with pytest.raises(dartlab.AskError, match="not installed"):
        dartlab.ask(QUESTION, runtime="late")
    FakeAgent(home, "late")
    assert ai.status("late")[0].groundedReady
