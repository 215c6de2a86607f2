"""Agents that misbehave, as real child processes. `kind_NN` numbers the ways in which such systems fail."""

import msgspec
import pytest

from dartlab.base.errors import NotFoundError
from dartlab.runtime import connection, transcript
from dartlab.runtime import events as ev
from dartlab.runtime.drivers.acp import AcpDriver
from dartlab.tools.endpoint import ToolEndpoint
from tests.support.fake_agent import FakeAgent, NoTools, until
from tests.support.runs import (
    ask,
    assert_well_formed,
    begin,
    first,
    follow,
    notices,
    of,
    open_pool,
    shown_text,
)

pytestmark = pytest.mark.anyio


@pytest.fixture
async def pool():
    async with open_pool() as pool:
        yield pool


@pytest.fixture
def fake(home):
    made = []

    def make(**behaviour):
        made.append(FakeAgent(home, **{"opening": [], **behaviour}))
        return made[-1]

    yield make
    assert [pid for agent in made for pid in agent.survivors()] == []


@pytest.fixture
def agent(fake):
    return fake()


@pytest.fixture
def session(agent, pool):
    return pool.create(agent.manifest)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connection, "INTERRUPT_SECONDS", 0.1)


async def test_kind_01_a_large_frame_parses_and_an_oversized_one_is_reported_and_skipped(agent, session):
    result, events = await ask(
        session, ["big_frame", 70 * 1024], ["big_frame", 1536 * 1024], ["say", "Done."]
    )
    assert (result.status, result.answer) == ("completed", "Done.")
    [parsed] = of(ev.Raw, events)
    assert len(parsed.event["params"]["data"]) > 69 * 1024
    assert "1,572,864 bytes" in notices(events)[0]
    assert list(result.notices) == notices(events)
    assert (await ask(session))[0].answer == "Hello."
    assert len(agent.starts()) == 1


async def test_kind_01_the_turn_ends_properly_when_the_oversized_frame_was_its_last(session):
    result, _ = await ask(session, ["say", "Done."], ["end", "end_turn", 2 << 20])
    assert (result.status, result.answer) == ("completed", "Done.")


async def test_kind_01_a_manifest_may_raise_the_limit(fake, pool):
    result, events = await ask(pool.create(fake(maxFrameBytes=2 << 20).manifest), ["big_frame", 1536 * 1024])
    assert (len(of(ev.Raw, events)), result.notices) == (1, ())


async def test_kind_02_noise_before_the_handshake_is_kept_as_diagnostics(fake, pool):
    agent = fake(startup=[["stdout", 'Update available!\n\n"ok"\n']])
    result, events = await ask(pool.create(agent.manifest))
    assert result.status == "completed"
    assert [raw.event for raw in of(ev.Raw, events)] == [{"stdout": "Update available!"}, {"stdout": '"ok"'}]


async def test_kind_03_text_written_a_byte_at_a_time_is_intact(session):
    result, events = await ask(session, ["dribble", "3,457억\u2028원"])
    assert result.answer == shown_text(events) == "3,457억\u2028원"


async def test_kind_04_two_mebibytes_of_stderr_block_nothing(fake, pool):
    result, _ = await ask(pool.create(fake(startup=[["stderr", "x" * 1024, 2048]]).manifest))
    assert result.status == "completed"


async def test_kind_05_an_agent_that_dies_at_start_up_gives_its_reason_and_is_not_tried_twice(fake, pool):
    agent = fake(startup=[["stderr", "\x1b[31mbad config\x1b[0m\n"], ["exit", 3]])

    async def after_preparing(run):
        await until(lambda: agent.starts() and not session.is_hot)
        return await run.turn("Hello?")

    session = pool.create(agent.manifest)
    events = await follow(session.start_run(after_preparing, can_approve=False))
    assert_well_formed(events)
    assert events[-1].result.status == "failed"
    assert events[-2].message == "Fake Agent exited with code 3: bad config"
    assert len(agent.starts()) == 1


@pytest.mark.parametrize(
    ("death", "words"),
    [
        (["exit", 3], "exited with code 3"),
        (["exit", 0], "exited with code 0"),
        (["kill_self"], "was killed by signal 9"),
    ],
)
async def test_kind_05_an_agent_that_dies_in_mid_answer_leaves_its_text_and_reason(session, death, words):
    await ask(session)
    result, events = await ask(
        session, ["say", "매출은 "], ["say", "258"], ["stderr", "out of memory"], death
    )
    assert result == msgspec.structs.replace(
        result, status="failed", answer="매출은 258", error=f"Fake Agent {words}: out of memory"
    )
    assert len(of(ev.RunError, events)) == 1
    result, _ = await ask(session)
    assert (result.status, result.notices) == ("completed", ())


async def test_kind_05_a_tool_call_that_the_agent_left_open_is_ended(session):
    _, events = await ask(session, ["begin_call"], ["exit", 1])
    [ended] = of(ev.ToolCallResult, events)
    assert (ended.tool_call_id, ended.is_error) == (of(ev.ToolCallStart, events)[0].tool_call_id, True)


async def test_a_death_that_is_learnt_of_late_in_the_shutdown_keeps_its_own_cause(session):
    result, _ = await ask(session, ["ignore_eof"], ["crash_on_sigterm"], ["close_stdout"], ["hang"])
    assert result.error == "Fake Agent was killed by signal 9."


async def test_an_agent_that_closes_stdout_and_lives_on_is_stopped(agent, session):
    result, _ = await ask(session, ["say", "So far"], ["ignore_eof"], ["close_stdout"], ["hang"])
    assert (result.status, result.answer, result.error) == (
        "failed",
        "So far",
        "Fake Agent stopped responding.",
    )
    assert agent.survivors() == []


async def test_kind_06_a_child_that_holds_stdout_neither_hangs_the_turn_nor_survives(agent, session):
    result, _ = await ask(session, ["spawn", "group", "stubborn"], ["say", "So far"], ["exit", 1])
    assert (result.status, result.answer) == ("failed", "So far")
    assert (len(agent.pids()), agent.survivors()) == (2, [])


async def test_kind_08_a_long_prompt_travels_by_stdin(agent, session):
    prompt = "첫 줄\n둘째 줄\n" + "가" * 400_000
    await session.start_run(lambda run: run.turn(prompt), can_approve=False).result()
    assert agent.prompts()[0].endswith(prompt)


async def test_a_prompt_that_the_agent_never_reads_cannot_hang_the_turn(fake, impatient):
    agent = fake(deaf_after="session/new")
    async with open_pool(turn_seconds=0.2) as pool:
        session = pool.create(agent.manifest)
        await session.models()
        result = await session.start_run(lambda run: run.turn("x" * 900_000), can_approve=False).result()
    assert result.status == "incomplete"


@pytest.mark.parametrize("method", ["elicitation/create", "fs/read_text_file", "no/such"])
async def test_kind_13_an_unknown_request_gets_method_not_found(session, method):
    assert (await ask(session, ["request", method]))[0].answer == "-32601"


@pytest.mark.parametrize(
    ("allow", "option", "decision"), [(True, "allow_once", "allow"), (False, "reject_once", "deny")]
)
async def test_kind_13_an_approval_goes_to_the_caller_and_is_decided_once(session, allow, option, decision):
    run = begin(session, ["ask_permission"], can_approve=True)
    approval_id = (await first(run, ev.Custom, ev.APPROVAL)).value["approvalId"]
    session.decide(approval_id, allow)
    with pytest.raises(NotFoundError):
        session.decide(approval_id, not allow)
    events = await follow(run)
    assert shown_text(events) == option
    assert [event.value["decision"] for event in of(ev.Custom, events, ev.APPROVAL_RESOLVED)] == [decision]
    with pytest.raises(NotFoundError):
        session.decide(approval_id, allow)


async def test_kind_13_an_approval_is_refused_when_there_is_no_one_to_ask(session):
    result, events = await ask(session, ["ask_permission"])
    assert result.answer == "reject_once"
    assert list(result.notices) == notices(events) == ["Refused, as there is no one to ask: rm -rf reports"]


async def test_kind_13_cancelling_during_an_approval_answers_it(agent, session):
    run = begin(session, ["ask_permission"], can_approve=True)
    await first(run, ev.Custom, ev.APPROVAL)
    session.cancel()
    events = await follow(run)
    assert (events[-1].result.status, shown_text(events)) == ("cancelled", "cancelled")
    assert [event.value["decision"] for event in of(ev.Custom, events, ev.APPROVAL_RESOLVED)] == ["cancelled"]


async def test_kind_15_a_cancelled_turn_is_drained_before_its_agent_is_reused(agent, session):
    run = begin(session, ["say", "A"], ["wait_for_cancel"], ["sleep", 0.05], ["say", " and more of A"])
    await first(run, ev.TextMessageContent)
    session.cancel()
    assert (await run.result()).status == "cancelled"
    result, events = await ask(session, ["say", "B"])
    assert (result.status, result.answer, shown_text(events)) == ("completed", "B", "B")
    assert len(agent.starts()) == 1


async def test_kind_15_a_late_result_never_ends_or_answers_the_next_turn(agent, session, impatient):
    late = [
        ["ignore_sigterm"],
        ["ignore_eof"],
        ["say", "A"],
        ["wait_for_cancel"],
        ["sleep", 0.2],
        ["say", "late"],
    ]
    run = begin(session, *late, ["sleep", 5], ["end"])
    await first(run, ev.TextMessageContent)
    session.cancel()
    await run.result()
    result, events = await ask(session, ["sleep", 0.1], ["say", "B"])
    assert (result.status, shown_text(events)) == ("completed", "B")
    assert agent.survivors() == [agent.starts()[-1]["pid"]]


async def test_an_agent_that_calls_a_cancelled_turn_finished_is_not_believed(session):
    run = begin(session, ["say", "Half"], ["wait_for_cancel"], ["end", "end_turn"])
    await first(run, ev.TextMessageContent)
    session.cancel()
    assert (await run.result()).status == "cancelled"


async def test_a_turn_that_nobody_here_cancelled_says_who_did(session):
    result, _ = await ask(session, ["say", "Half"], ["end", "cancelled"])
    assert (result.status, result.error) == ("cancelled", "Fake Agent cancelled the turn by itself.")


@pytest.mark.parametrize("reaction", ["hang", "wait_for_cancel"])
async def test_kind_16_at_the_limit_the_text_so_far_is_delivered_as_incomplete(agent, reaction):
    async with open_pool(turn_seconds=1) as pool:
        session = pool.create(agent.manifest)
        await session.models()
        result, events = await ask(session, ["say", "The final text."], [reaction])
        assert (result.status, result.answer) == ("incomplete", "The final text.")
        assert result.error == "Fake Agent did not finish in 1 seconds."
        assert of(ev.RunError, events) == []
        assert len(agent.received("session/cancel")) == 1
        if reaction == "hang":
            await until(lambda: not agent.survivors())


async def test_a_turn_spent_on_retries_gives_the_last_of_them_as_the_reason(agent):
    async with open_pool(turn_seconds=1) as pool:
        session = pool.create(agent.manifest)
        await session.models()
        result, _ = await ask(session, ["think", "[Retry 3/10] quota exceeded"], ["wait_for_cancel"])
        assert result.error.endswith("seconds. [Retry 3/10] quota exceeded")


async def test_kind_16_cancelling_an_agent_that_hangs_in_start_up_stops_it(fake, pool):
    agent = fake(startup=[["ignore_eof"], ["ignore_sigterm"], ["spawn"], ["hang"]])
    run = begin(pool.create(agent.manifest))
    await until(lambda: len(agent.pids()) == 2)
    run.cancel()
    assert (await run.result()).status == "cancelled"
    await until(lambda: not agent.survivors())


@pytest.mark.parametrize("limit", ["open_seconds", "turn_seconds"])
async def test_kind_16_a_start_that_never_ends_fails_at_the_limit(fake, limit):
    agent = fake(startup=[["hang"]])
    async with open_pool(**{limit: 0.3}) as pool:
        result, _ = await ask(pool.create(agent.manifest))
        assert (result.status, result.error) == (
            "failed",
            "Fake Agent did not finish starting in 0.3 seconds.",
        )
        await until(lambda: not agent.survivors())


async def test_kind_17_replayed_history_joins_neither_the_answer_nor_the_events(agent):
    async with open_pool() as pool:
        session = pool.create(agent.manifest)
        await ask(session)
    async with open_pool() as pool:
        result, events = await ask(pool.get(session.session_id), ["say", "New."])
    assert len(agent.received("session/load")) == 1
    assert (result.answer, shown_text(events), result.notices) == ("New.", "New.", ())
    assert of(ev.ToolCallStart, events) == []


async def test_kind_18_a_conversation_that_was_never_saved_starts_afresh_and_says_so(agent):
    async with open_pool() as pool:
        session = pool.create(agent.manifest)
        run = begin(session, ["say", "A"], ["wait_for_cancel"])
        await first(run, ev.TextMessageContent)
        session.cancel()
        await run.result()
        lost = session.record.native_id
    async with open_pool() as pool:
        session = pool.get(session.session_id)
        result, events = await ask(session)
        assert (result.status, result.answer) == ("completed", "Hello.")
        assert "started afresh" in result.notices[0]
        assert notices(events) == list(result.notices)
        assert session.record.native_id != lost
        assert (await ask(session))[0].notices == ()


async def test_kind_21_a_turn_that_the_tools_never_reached_fails_closed(agent):
    with ToolEndpoint() as tools:
        async with open_pool(tools) as pool:
            session = pool.create(agent.manifest)
            result, _ = await ask(session, ["say", "From memory: 300조."])
            assert (result.status, result.answer) == ("failed", "From memory: 300조.")
            assert ("tools did not reach Fake Agent" in result.error, result.tools_missing) == (True, True)
            result, _ = await ask(session, ["list_tools"], ["say", "Listed at the first prompt."])
            assert (result.status, len(agent.starts())) == ("completed", 2)


async def test_kind_21_an_agent_that_lists_at_the_start_is_never_prompted_without_tools(fake):
    agent = fake(listsToolsAtStart=True)
    async with open_pool(NoTools(listed=False)) as pool:
        result, _ = await ask(pool.create(agent.manifest))
    assert (result.status, agent.prompts()) == ("failed", [])
    assert "tools did not reach" in result.error


async def test_no_secret_reaches_an_event_or_an_error(session, monkeypatch):
    monkeypatch.setenv("VENDOR_API_KEY", "vendor-0123456789")
    dying = [["stderr", "401 for vendor-0123456789 and sk-abcdefghijkl"], ["exit", 1]]
    result, events = await ask(session, ["leak_token"], *dying)
    sent = msgspec.json.encode(events).decode()
    assert "401 for" in result.error
    for secret in (NoTools.token, "hunter2", "vendor-0123456789", "sk-abcdefghijkl"):
        assert secret not in sent
    assert of(ev.Raw, events)[-1].event["params"]["tokens"] == 7


async def test_a_token_that_arrives_in_pieces_is_not_in_the_answer(session):
    result, _ = await ask(session, ["say", NoTools.token[:10]], ["say", NoTools.token[10:]])
    assert result.answer == "[redacted]"


async def test_a_runtime_error_is_given_in_its_own_words_and_the_agent_is_kept(agent, session):
    result, _ = await ask(session, ["fail", "주간 한도 도달"])
    assert (result.status, result.error) == ("failed", "주간 한도 도달")
    assert ((await ask(session))[0].status, len(agent.starts())) == ("completed", 1)


async def test_a_turn_with_no_answer_is_not_called_completed(session):
    result, _ = await ask(session, ["say", "Let me look."], ["pretend_call"])
    assert (result.status, result.answer) == ("incomplete", "Let me look.")


async def test_an_endless_answer_is_cut_off(session, monkeypatch):
    monkeypatch.setattr(transcript, "MAX_TURN_CHARACTERS", 10_000)
    result, events = await ask(session, ["flood", 5_000, "abcde"], ["wait_for_cancel"])
    assert result.status == "incomplete"
    assert "cut off" in result.error
    assert 9_000 < len(result.answer) <= 10_000
    assert shown_text(events) == result.answer


async def test_a_fault_in_the_driver_fails_the_turn_and_stops_the_agent(agent, session, monkeypatch):
    await ask(session)
    monkeypatch.setattr(AcpDriver, "receive", lambda *_: 1 / 0)
    result, _ = await ask(session, ["say", "So far"], ["hang"])
    assert result.status == "failed"
    assert "could not follow what Fake Agent sent: ZeroDivisionError" in result.error
    assert agent.survivors() == []
