import sqlite3
from contextlib import aclosing, closing
from pathlib import Path

import anyio
import psutil
import pytest

from dartlab.base.errors import ConflictError, DartLabError, NotFoundError, UsageError
from dartlab.runtime import events as ev
from dartlab.runtime.ring import MAX_BYTES, MAX_EVENTS
from dartlab.runtime.session_store import SessionStore
from dartlab.runtime.turn import TurnResult, Usage, turn_limit
from tests.support.fake_agent import FakeAgent, is_running, script, until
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
BUSY = (["say", "So far"], ["wait_for_cancel"])


@pytest.fixture
def agent(home):
    agent = FakeAgent(home, opening=[])
    yield agent
    assert agent.survivors() == []


@pytest.fixture
async def pool(agent):
    async with open_pool() as pool:
        yield pool


@pytest.fixture
def session(agent, pool):
    return pool.create(agent.manifest)


async def replay(session, after):
    return [event async for batch in session.subscribe(after) for event in batch]


async def test_turns_share_one_agent_and_one_count_of_sequences(agent, session):
    (_, earlier), (_, later) = await ask(session), await ask(session)
    assert [event.sequence for event in earlier + later] == list(range(1, len(earlier + later) + 1))
    assert earlier[0].turn_id != later[0].turn_id
    assert len(agent.starts()) == 1
    assert await replay(session, 0) == earlier + later
    assert await replay(session, earlier[-1].sequence) == later
    assert await replay(session, later[-1].sequence) == []


async def test_each_session_works_in_a_private_empty_folder(agent, pool):
    for _ in range(2):
        await ask(pool.create(agent.manifest))
    folders = {Path(start["cwd"]) for start in agent.starts()}
    assert len(folders) == 2
    assert all(list(folder.iterdir()) == [] and folder.stat().st_mode & 0o077 == 0 for folder in folders)


async def test_the_store_holds_no_question_or_answer(home, session):
    await ask(session, ["say", "unmistakable-words"])
    stored = [path for path in home.rglob("*") if path.is_file() and "manifests" not in path.parts]
    assert home / "sessions.sqlite" in stored
    assert not any(b"unmistakable" in path.read_bytes() for path in stored)


async def test_a_second_turn_in_one_session_is_refused_and_harms_nothing(session):
    run = begin(session, *BUSY)
    with pytest.raises(ConflictError, match="is in a turn"):
        begin(session)
    await first(run, ev.TextMessageContent)
    assert session.cancel()
    assert (await run.result()).answer == "So far"
    assert not session.cancel()
    assert (await ask(session))[0].status == "completed"


async def test_the_least_recently_used_of_four_is_evicted_and_later_resumed(agent, pool):
    sessions = [pool.create(agent.manifest) for _ in range(5)]
    for session in [*sessions[:4], sessions[0], sessions[4]]:
        await ask(session)
    assert [session.is_hot for session in sessions] == [True, False, True, True, True]
    assert len(agent.survivors()) == 4
    result, _ = await ask(sessions[1])
    assert (result.status, result.notices) == ("completed", ())
    assert [load["sessionId"] for load in agent.received("session/load")] == [sessions[1].record.native_id]


async def test_a_session_in_a_turn_is_never_evicted_so_a_fifth_waits(agent, pool):
    busy = [begin(pool.create(agent.manifest), *BUSY) for _ in range(4)]
    for run in busy:
        await first(run, ev.TextMessageContent)
    impatient, patient = (begin(pool.create(agent.manifest)) for _ in range(2))
    await first(patient, ev.ActivitySnapshot)
    impatient.cancel()
    assert (await impatient.result()).status == "cancelled"
    assert len(agent.starts()) == 4
    busy[2].cancel()
    events = await follow(patient)
    assert (events[-1].result.status, "Waiting" in notices(events)[0]) == ("completed", True)
    assert [run.is_finished for run in busy] == [False, False, True, False]


async def test_an_idle_agent_is_released_but_not_one_in_a_long_turn(agent):
    async with open_pool(idle_seconds=0.02) as pool:
        session = pool.create(agent.manifest)
        assert (await ask(session, ["sleep", 0.2], ["say", "Slow."]))[0].status == "completed"
        await until(lambda: not agent.survivors())
        assert (await ask(session))[0] == TurnResult(
            "completed", "Hello.", usage=Usage(100, None, 10, model="quick")
        )


async def test_an_agent_that_died_while_idle_is_replaced(agent, session):
    await ask(session, ["say", "Bye."])
    await ask(session, ["say", "Bye."], ["end"], ["spawn", "session"], ["exit", 1])
    await until(lambda: not session.is_hot and not agent.survivors())
    assert (await ask(session))[0].status == "completed"


async def test_after_a_restart_the_latest_conversation_goes_on_with_its_usage_and_sequence(agent):
    async with open_pool() as pool:
        assert pool.store.latest() is None
        session = pool.create(agent.manifest)
        _, earlier = await ask(session)
        pool.create(agent.manifest)  # never asked, so there is nothing to continue
    async with open_pool() as pool:
        assert pool.store.latest("other") is pool.store.latest(other_than="fake") is None
        session = pool.get(pool.store.latest().session_id)
        assert [event.kind for event in await replay(session, 2)] == ["CUSTOM", "MESSAGES_SNAPSHOT"]
        result, later = await ask(session)
        assert later[0].sequence == earlier[-1].sequence + 1
        assert (result.usage.input_tokens, session.record.usage.input_tokens) == (100, 200)
        assert of(ev.StateSnapshot, later)[0].snapshot["usage"]["inputTokens"] == 100
        assert of(ev.StateDelta, later)[0].delta[0]["value"]["inputTokens"] == 200
        assert [record.turns for record in pool.store.recent()] == [2, 0]


def test_usage_adds_up_and_what_was_never_reported_stays_absent():
    total = Usage(input_tokens=1, cost_usd=0.5, model="a") + Usage(input_tokens=2, output_tokens=0, model="b")
    assert total == Usage(input_tokens=3, output_tokens=0, cost_usd=0.5, model="b")


async def test_models_are_listed_without_a_prompt_and_a_choice_lasts(agent, session):
    assert [(model.id, model.is_default) for model in await session.models()] == [
        ("quick", True),
        ("careful", False),
    ]
    assert (agent.prompts(), session.record.native_id) == ([], None)
    assert (await ask(session))[0].usage.model == "quick"
    assert len(agent.starts()) == 1
    result, _ = await ask(session, model="careful")
    assert (result.usage.model, result.notices) == ("careful", ())
    result, _ = await ask(session, model="absent")
    assert (result.status, "No model absent" in result.error) == ("failed", True)
    assert (await ask(session))[0].usage.model == "careful"


async def test_listing_the_models_of_an_agent_that_cannot_start_says_why(home, pool):
    missing = FakeAgent(home, "missing", executableCandidates=["no-such-agent"])
    with pytest.raises(DartLabError, match="not installed"):
        await pool.create(missing.manifest).models()


async def test_closing_a_session_cancels_its_run_and_leaves_nothing(agent, pool, session):
    run = begin(session, *BUSY)
    await first(run, ev.TextMessageContent)
    folder = Path(session.record.cwd).parent
    await pool.close(session.session_id)
    assert (await run.result()).status == "cancelled"
    assert (agent.survivors(), folder.exists()) == ([], False)
    for unknown in (session.session_id, "../..", "\ud800"):
        with pytest.raises(NotFoundError):
            pool.get(unknown)


async def test_a_run_may_hold_several_turns_and_survives_its_agents_death(session):
    async def three_turns(run):
        assert (await run.turn(script(["say", "1"]))).status == "completed"
        assert (await run.turn(script(["say", "2"], ["exit", 1]))).status == "failed"
        return await run.turn(script(["say", "3"]))

    events = await follow(session.start_run(three_turns, can_approve=False))
    assert_well_formed(events)
    assert (shown_text(events), events[-1].result.status) == ("123", "completed")


async def test_the_agent_is_spawned_before_the_callers_own_work_begins(session):
    async def look(run):
        commands = [" ".join(child.cmdline()) for child in psutil.Process().children()]
        return TurnResult("completed", "\n".join(commands))

    assert "fake_agent_process" in (await session.start_run(look, can_approve=False).result()).answer


async def test_a_caller_that_raises_still_ends_the_run_once_with_the_text_so_far(session):
    async def broken(run):
        await run.turn("Hello?")
        raise KeyError("bug")

    run = session.start_run(broken, can_approve=False)
    events = await follow(run)
    assert_well_formed(events)
    assert (events[-2].message, events[-1].result["answer"]) == ("DartLab failed: KeyError('bug')", "Hello.")
    with pytest.raises(KeyError):
        await run.result()
    run.emit(ev.notice("too late"))
    assert await follow(run) == events
    assert (await ask(session))[0].status == "completed"


async def test_kind_24_a_reader_who_reconnects_again_and_again_gets_the_text_once(session):
    begin(session, ["count", 400, 0.0005])
    seen = []
    while not of(ev.RunFinished, seen[-1:]):
        async with aclosing(session.subscribe(seen[-1].sequence if seen else 0)) as batches:
            seen.append((await anext(batches))[0])
    assert_well_formed(seen)
    assert shown_text(seen) == "".join(f"{number} " for number in range(400))


async def test_kind_24_a_stalled_reader_holds_nothing_up_and_is_resynchronised(session):
    steps = [step for number in range(200) for step in (["say", f"{number} "], ["pretend_call"])]
    run = begin(session, *steps, ["flood", 2000, "가" * 1000])
    async with aclosing(session.subscribe(0)) as batches:
        seen = await anext(batches)
        await run.wait()
        assert len(run.ring) <= MAX_EVENTS
        assert len(run.ring) <= 2 or run.ring.size <= MAX_BYTES
        seen += [event async for batch in batches for event in batch]
    assert_well_formed(seen)
    assert len(of(ev.Custom, seen, ev.GAP)) == 1
    assert shown_text(seen) == "".join(f"{number} " for number in range(200)) + "가" * 2_000_000


async def test_kind_24_runs_that_left_the_ring_and_numbers_never_given_out_are_gaps(session):
    for _ in range(40):
        _, last = await ask(session)
    signal, snapshot, resumed, *rest = await replay(session, 5)
    assert signal.value == {"afterSequence": 5, "resumesAt": resumed.sequence}
    assert (snapshot.messages, resumed.kind, rest[-1]) == ([], "RUN_STARTED", last[-1])
    assert len(rest) < MAX_EVENTS
    assert (await replay(session, 10**9))[0].name == ev.GAP


async def test_kind_25_a_turn_whose_consumer_left_is_cancelled_and_the_session_freed(agent):
    async with open_pool(reconnect_seconds=0.1) as pool:
        session = pool.create(agent.manifest)
        run = begin(session, *BUSY)
        await first(run, ev.TextMessageContent)
        await run.wait()
        assert (await run.result()).status == "cancelled"
        assert (await ask(session))[0].status == "completed"


async def test_kind_25_a_consumer_who_returns_in_time_or_awaits_the_result_keeps_the_turn(agent):
    async with open_pool(reconnect_seconds=0.2) as pool:
        session = pool.create(agent.manifest)
        for attend in (follow, lambda run: run.result()):
            run = begin(session, ["say", "Slow"], ["sleep", 0.5])
            async with aclosing(session.subscribe(0)) as batches:
                await anext(batches)
            await first(run, ev.TextMessageContent)
            await attend(run)
            assert (await run.result()).status == "completed"


@pytest.mark.parametrize("by_cancellation", [False, True])
async def test_kind_25_shutdown_ends_stubborn_agents_stuck_callers_and_open_streams(agent, by_cancellation):
    with anyio.fail_after(60), anyio.CancelScope() as scope:
        async with open_pool() as pool:
            stubborn = [
                ["ignore_eof"],
                ["ignore_sigterm"],
                ["spawn", "session", "stubborn"],
                ["say", "So far"],
            ]
            stuck = pool.create(agent.manifest).start_run(
                lambda run: anyio.sleep_forever(), can_approve=False
            )
            hung = begin(pool.create(agent.manifest), *stubborn, ["hang"])
            await first(hung, ev.TextMessageContent)
            if by_cancellation:
                scope.cancel()
    assert not any(map(is_running, agent.pids()))
    for run in (hung, stuck):
        assert_well_formed(await follow(run))
    assert (await follow(stuck))[-1].result["status"] == "cancelled"
    assert shown_text(await follow(hung)) == "So far"
    with pytest.raises(ConflictError, match="shutting down"):
        pool.create(agent.manifest)


@pytest.mark.parametrize(("setting", "seconds"), [("", 300), ("30", 30), (" 900 ", 900)])
def test_the_turn_limit_comes_from_the_environment(monkeypatch, setting, seconds):
    monkeypatch.setenv("DARTLAB_AGENT_TURN_TIMEOUT_SECONDS", setting)
    assert turn_limit() == seconds


@pytest.mark.parametrize("setting", ["29", "901", "5m", "nan", "-1"])
async def test_a_turn_limit_out_of_range_is_refused_before_anything_starts(
    agent, session, monkeypatch, setting
):
    monkeypatch.setenv("DARTLAB_AGENT_TURN_TIMEOUT_SECONDS", setting)
    with pytest.raises(UsageError, match="from 30 to 900"):
        begin(session)
    assert (session.run, session.is_hot) == (None, False)


def test_sessions_unused_for_ninety_days_are_forgotten_and_a_newer_schema_is_refused(home):
    with closing(SessionStore()) as store, closing(sqlite3.connect(home / "sessions.sqlite")) as database:
        old, kept = store.create("fake", None), store.create("fake", None)
        folder = store.workspace(old)
        with database:
            database.execute("UPDATE sessions SET updated_at = 0 WHERE session_id = ?", [old.session_id])
        new = store.create("fake", None)
        assert (store.recent(), folder.exists()) == ([new, kept], False)
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(DartLabError, match="newer DartLab"):
        SessionStore()
