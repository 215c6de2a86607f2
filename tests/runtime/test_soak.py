"""300 seeded turns, six callers at a time, with random faults, cancels and kills."""

import gc
import random
import sys
from collections import Counter
from contextlib import suppress

import anyio
import psutil
import pytest

from dartlab.runtime import connection
from tests.support.fake_agent import FakeAgent
from tests.support.runs import assert_well_formed, begin, follow, open_pool, shown_text

pytestmark = pytest.mark.anyio
CALLERS = 6
# Each: steps, how the run ends when it is left alone, and how often it is drawn.
FAULTS = [
    ([], "completed", 8),
    ([["flood", 2000]], "completed", 2),
    ([["stdout", "noise\n"], ["stderr", "x" * 1024, 400]], "completed", 2),
    ([["big_frame", 1_200_000]], "completed", 1),
    ([["pretend_call"], ["request", "no/such"], ["ask_permission"]], "completed", 2),
    ([["spawn", "session", "orphan"]], "completed", 1),
    ([["fail", "quota"]], "failed", 1),
    ([["begin_call"], ["spawn", "group", "stubborn"], ["exit", 3]], "failed", 1),
    ([["stdout", '{"half'], ["kill_self"]], "failed", 1),
    ([["wait_for_cancel"]], None, 1),
    ([["ignore_eof"], ["ignore_sigterm"], ["hang"]], None, 1),
]


async def meddle(session, run, how, delay):
    await anyio.sleep(delay)
    if how == "cancel":
        run.cancel()
        return
    folder = session.record.cwd
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if child.cwd() == folder:
                child.kill()


async def caller(pool, agent, seed, turns, endings):
    chance = random.Random(seed)
    session, was_killed = pool.create(agent.manifest), False
    for number in range(turns):
        if chance.random() < 0.1:
            await pool.close(session.session_id)
            session = pool.create(agent.manifest)
        [(steps, expected, _)] = chance.choices(FAULTS, [weight for *_, weight in FAULTS])
        [how] = chance.choices([None, "cancel", "kill"], [8, 1, 1]) if expected else ["cancel"]
        own_words = f"<{seed}.{number}>"
        run = begin(session, ["say", own_words], *steps)
        async with anyio.create_task_group() as tasks:
            if how:
                tasks.start_soon(meddle, session, run, how, chance.choice([0, 0.002, 0.02, 0.2]))
            events = await follow(run)
        assert_well_formed(events)
        status, text = events[-1].result.status, shown_text(events)
        assert text.count("<") == text.count(own_words) <= 1
        if not how and not was_killed:
            assert (status, own_words in text) == (expected, True), events[-1].result
        was_killed = how == "kill"  # perhaps so late that the next turn is the first to notice
        endings[status] += 1


async def soak(agent, seed, turns, endings):
    async with open_pool() as pool, anyio.create_task_group() as tasks:
        for number in range(CALLERS):
            tasks.start_soon(caller, pool, agent, seed + number, turns // CALLERS, endings)
        while sum(endings.values()) < turns:  # noqa: ASYNC110
            await anyio.sleep(0.05)
        return footprint()


def footprint():
    gc.collect()
    return psutil.Process().num_fds(), sys.getallocatedblocks(), psutil.Process().memory_info().rss


@pytest.mark.timeout(600)
async def test_the_soak_leaves_no_process_descriptor_or_memory_behind(home, monkeypatch):
    monkeypatch.setattr(connection, "INTERRUPT_SECONDS", 0.1)
    agent = FakeAgent(home, opening=[], eofGraceSeconds=0.05, termGraceSeconds=0.05)
    children = set(psutil.Process().children())
    _, early_blocks, early_rss = await soak(agent, 1000, 48, Counter())
    descriptors, _, _ = footprint()

    endings = Counter()
    # Measured while the pool is still open, so that what it holds on to counts.
    open_descriptors, blocks, rss = await soak(agent, 0, 300, endings)
    assert min(endings["completed"], endings["failed"], endings["cancelled"]) > 20
    assert agent.survivors() == []
    assert set(psutil.Process().children()) <= children
    assert footprint()[0] == descriptors
    assert open_descriptors < descriptors + 40
    assert blocks - early_blocks < 10_000
    assert rss - early_rss < 30 << 20
