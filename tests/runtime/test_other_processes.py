"""What happens when DartLab itself is killed, and when two DartLab processes share a session."""

import json
import os
import signal
import subprocess
import sys

import anyio
import psutil
import pytest

from dartlab.base.errors import ConflictError
from tests.support.fake_agent import FakeAgent, is_running, script, wait_until
from tests.support.needs import CHECKOUT
from tests.support.runs import ask, begin, open_pool

STUBBORN = [
    ["ignore_eof"],
    ["ignore_sigterm"],
    ["spawn", "group", "stubborn"],
    ["spawn", "session", "orphan", "stubborn"],
    ["spawn", "session", "bare", "stubborn"],
    ["say", "Working"],
]


@pytest.fixture
def agent(home):
    return FakeAgent(home, opening=[])


@pytest.fixture
def other_dartlab():
    started = []

    def start(session_id, *steps):
        argv = [sys.executable, "-m", "tests.support.pool_host", session_id, script(*steps)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        started.append(subprocess.Popen(argv, cwd=CHECKOUT, text=True, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP])
def test_kind_06_nothing_survives_when_dartlab_is_killed_in_mid_turn(
    agent, other_dartlab, number, tmp_path, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(temporary := tmp_path / "tmp"))
    temporary.mkdir()
    host = other_dartlab("new", *STUBBORN, ["hang"])
    assert host.stdout.readline()
    children = [child.pid for child in psutil.Process(host.pid).children()]
    assert (len(children), len(agent.survivors())) == (2, 4)  # the guardian and the agent
    [scratch] = temporary.iterdir()
    os.killpg(host.pid, number)
    wait_until(lambda: not agent.survivors() and not any(map(is_running, children)))
    assert not scratch.exists()


def test_kind_25_ctrl_c_reaches_dartlab_which_interrupts_the_agent_and_leaves_nothing(agent, other_dartlab):
    host = other_dartlab("new", *STUBBORN, ["wait_for_cancel"])
    assert host.stdout.readline()
    children = [child.pid for child in psutil.Process(host.pid).children()]
    os.killpg(host.pid, signal.SIGINT)  # as a terminal does
    host.wait()
    assert len(agent.received("session/cancel")) == 1
    assert agent.survivors() == []
    assert not any(map(is_running, children))


@pytest.mark.anyio
async def test_a_turn_in_another_process_refuses_ours_until_that_process_dies(agent, other_dartlab):
    host = other_dartlab("new", ["say", "Working"], ["hang"])
    session_id = host.stdout.readline().strip()
    async with open_pool() as pool:
        with pytest.raises(ConflictError, match="is in a turn"):
            begin(pool.get(session_id))
        with pytest.raises(ConflictError, match="is in a turn"):
            await pool.close(session_id)
        host.kill()
        host.wait()
        assert (await ask(pool.get(session_id)))[0].status == "completed"


@pytest.mark.anyio
async def test_a_hot_conversation_is_handed_back_and_forth_with_one_writer_at_a_time(agent, other_dartlab):
    async with open_pool() as pool:
        session = pool.create(agent.manifest)
        _, earlier = await ask(session)
        host = other_dartlab(session.session_id, ["say", "There."])
        await anyio.to_thread.run_sync(host.stdout.readline)
        assert json.loads(host.stdout.readline())["answer"] == "There."
        assert agent.survivors() == [agent.starts()[1]["pid"]]

        result, later = await ask(session, ["say", "Here again."])
        assert (result.answer, result.notices) == ("Here again.", ())
        assert agent.survivors() == [agent.starts()[2]["pid"]]
        assert later[0].sequence > earlier[-1].sequence + 1
        assert (session.record.turns, len(agent.received("session/load"))) == (3, 2)
