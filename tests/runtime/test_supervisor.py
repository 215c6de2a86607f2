import os
import sys

import anyio
import psutil
import pytest

from dartlab.runtime import tree
from dartlab.runtime.commands import run_command
from dartlab.runtime.supervisor import STDERR_TAIL_BYTES, Grace, SpawnError, spawn
from tests.support.fake_agent import FakeAgent, is_running, until

pytestmark = pytest.mark.anyio
PYTHON = (sys.executable, "-I", "-S", "-c")
READY = ["stderr", "ready"]
DESCENDANTS = [
    ["spawn"],
    ["spawn", "group", "stubborn"],
    ["spawn", "session", "stubborn"],
    ["spawn", "session", "orphan", "stubborn"],
    ["spawn", "group", "bare", "orphan"],
    ["spawn", "session", "bare"],
]


def run_fake(agent, grace=Grace(0.1, 0.1)):  # noqa: B008
    argv = (sys.executable, *agent.manifest.launch_args)
    return spawn(argv, on_stdout=lambda chunk: None, grace=grace)


@pytest.mark.parametrize(
    ("faults", "grace", "step"),
    [
        ([], Grace(60, 60), "eof"),
        ([["ignore_eof"]], Grace(0.05, 60), "terminate"),
        ([["ignore_eof"], ["ignore_sigterm"]], Grace(0.05, 0.05), "kill"),
    ],
)
async def test_shutdown_escalates_only_as_far_as_it_must(home, faults, grace, step):
    agent = FakeAgent(home, startup=[*faults, READY])
    async with run_fake(agent, grace) as child:
        await until(lambda: child.stderr_tail)
    assert child.stopped_by == step
    assert agent.survivors() == []


@pytest.mark.parametrize("has_limit_mark", [True, False], ids=["linux", "as on macos"])
async def test_kind_06_descendants_in_any_group_or_session_end_with_the_agent(
    home, monkeypatch, has_limit_mark
):
    if not has_limit_mark:
        monkeypatch.setattr(tree.ProcessTree, "adopt", lambda self, root: setattr(self, "root", root))
    agent = FakeAgent(home, startup=[*DESCENDANTS, READY])
    async with run_fake(agent) as child:
        await until(lambda: child.stderr_tail)
        assert len(agent.survivors()) == 1 + len(DESCENDANTS)
    assert agent.survivors() == []


async def test_kind_06_an_agent_that_exits_is_noticed_though_its_orphans_hold_stdout(home, tmp_path):
    hidden = [["spawn", "session", "bare", "orphan"]] if sys.platform == "linux" else []
    go = tmp_path / "go"
    agent = FakeAgent(home, startup=[["wait_for_file", str(go)], *DESCENDANTS[:5], *hidden, ["exit", 3]])
    async with run_fake(agent) as child:
        go.touch()
        await child.wait()
        assert (child.returncode, child.stopped_by) == (3, "itself")
        assert len(agent.pids()) >= 6
        assert agent.survivors() == []


async def test_stopping_one_tree_leaves_another_alone(home):
    first, second = (FakeAgent(home, name, startup=[["spawn", "session"], READY]) for name in "ab")
    async with run_fake(first) as staying:
        async with run_fake(second) as leaving:
            await until(lambda: staying.stderr_tail and leaving.stderr_tail)
        assert (len(first.survivors()), second.survivors()) == (2, [])


async def test_cancelling_the_owner_still_ends_the_tree_and_the_guardian(home):
    agent = FakeAgent(home, startup=[["ignore_eof"], ["ignore_sigterm"], ["spawn", "session"], READY])
    before = set(psutil.Process().children())
    with anyio.CancelScope() as scope:
        async with run_fake(agent) as child:
            await until(lambda: child.stderr_tail)
            scope.cancel()
            await anyio.sleep_forever()
    assert agent.survivors() == []
    assert set(psutil.Process().children()) <= before


async def test_a_guardian_that_was_killed_is_replaced_at_the_next_spawn(home):
    def guardians():
        living = [child for child in psutil.Process().children() if is_running(child.pid)]
        return [child for child in living if "end_orphans" in " ".join(child.cmdline())]

    async with run_fake(FakeAgent(home)):
        await until(guardians)
        [killed] = guardians()
        killed.kill()
        await until(lambda: not is_running(killed.pid))
        await run_command((*PYTHON, ""))
        assert len(guardians()) == 1


async def test_a_callback_that_raises_ends_the_tree_and_is_raised_as_itself(home):
    def broken(chunk):
        raise KeyError("bug")

    agent = FakeAgent(home, startup=[["ignore_eof"], ["spawn", "session"], ["stdout", "x"]])
    with pytest.raises(KeyError, match="bug"):
        async with spawn((sys.executable, *agent.manifest.launch_args), on_stdout=broken):
            await anyio.sleep_forever()
    assert agent.survivors() == []


async def test_kind_04_stderr_is_drained_into_a_bounded_tail():
    program = "import sys; sys.stderr.write('x' * (2 << 20) + 'END'); sys.stderr.flush(); print('reply')"
    heard = []
    async with spawn((*PYTHON, program), on_stdout=heard.append) as child:
        await child.wait()
    assert b"".join(heard) == b"reply\n"
    assert len(child.stderr_tail) == STDERR_TAIL_BYTES
    assert child.stderr_tail.endswith("xEND")


async def test_a_child_that_never_reads_blocks_no_write_and_is_stopped_once_too_much_is_unread():
    async with spawn((*PYTHON, "import time; time.sleep(600)"), on_stdout=lambda chunk: None) as child:
        for _ in range(40):
            child.send(b"x" * (1 << 20))
            await anyio.sleep(0.001)
        await child.wait()
    assert child.stopped_by == "terminate"


async def test_kind_08_arguments_arrive_untouched_by_any_shell():
    text = 'one\ntwo "$HOME" %PATH% & `id`;\n삼성전자'
    done = await run_command((*PYTHON, "import sys; sys.stdout.buffer.write(sys.argv[1].encode())", text))
    assert (done.returncode, done.stdout) == (0, text)


async def test_kind_08_a_command_line_too_long_is_not_reported_as_not_installed():
    with pytest.raises(SpawnError, match="is installed, but its command line is too long"):
        await run_command((*PYTHON, "x" * (4 << 20)))


async def test_what_cannot_start_says_why(tmp_path):
    with pytest.raises(SpawnError, match="not installed"):
        await run_command([str(tmp_path / "absent")])
    (tmp_path / "plain").touch()
    with pytest.raises(SpawnError, match="Permission denied"):
        await run_command([str(tmp_path / "plain")])
    with pytest.raises(SpawnError, match="no-folder") as raised:
        await run_command((*PYTHON, ""), cwd=tmp_path / "no-folder")
    assert "not installed" not in str(raised.value)


async def test_the_agent_is_outside_the_terminals_reach():
    done = await run_command((*PYTHON, "import os; print(os.getsid(0))"))
    assert int(done.stdout) != os.getsid(0)


async def test_a_command_cannot_wait_on_a_prompt_and_reports_its_lines():
    program = (
        "import sys; print('a\\r\\nb', flush=True); print(repr(sys.stdin.read()), end=''); sys.exit('no')"
    )
    lines = []
    done = await run_command((*PYTHON, program), on_line=lines.append)
    assert (done.returncode, done.stderr) == (1, "no\n")
    assert sorted(lines) == ["''", "a", "b", "no"]


async def test_a_command_is_stopped_at_its_limit():
    done = await run_command((*PYTHON, "import time; time.sleep(600)"), seconds=0.05)
    assert done.returncode is None
