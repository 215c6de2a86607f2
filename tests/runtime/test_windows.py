"""The Windows rules, against a stand-in for kernel32. They have not been run on Windows."""

import ctypes
import os
import signal
import sys

import anyio
import pytest

from dartlab.base.errors import DartLabError
from dartlab.runtime import supervisor, windows
from dartlab.runtime.commands import run_command
from tests.support.fake_agent import is_running
from tests.support.runs import open_pool

NODE_SHIM = r"""@ECHO off
IF EXIST "%dp0%\node.exe" (SET "_prog=%dp0%\node.exe") ELSE (SET "_prog=node")
"%_prog%"  "%dp0%\node_modules\agent\cli.js" %*
"""
NPM_SHIM = r"""SET "NODE_EXE=%~dp0\node.exe"
SET "NPM_PREFIX_JS=%~dp0\node_modules\npm\bin\npm-prefix.js"
SET "NPM_CLI_JS=%~dp0\node_modules\npm\bin\npm-cli.js"
"""


def install(folder, shim, *files):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    (folder / "agent.CMD").write_text(shim)
    return str(folder / "agent.CMD")


@pytest.mark.parametrize(
    ("shim", "files", "command"),
    [
        (NODE_SHIM, [], ["node.exe", "node_modules/agent/cli.js"]),
        (NPM_SHIM, ["node_modules/npm/bin/npm-prefix.js"], ["node.exe", "node_modules/npm/bin/npm-cli.js"]),
        (r'"%dp0%\node_modules\agent\agent.exe"   %*', [], ["node_modules/agent/agent.exe"]),
    ],
)
def test_kind_08_a_shim_is_replaced_by_what_it_would_run(tmp_path, shim, files, command):
    argv = windows.command_line([install(tmp_path, shim, *files, *command), "one\ntwo\nthree"])
    assert argv == (*(str(tmp_path / part) for part in command), "one\ntwo\nthree")


def test_kind_08_any_other_batch_file_is_refused(tmp_path):
    with pytest.raises(DartLabError, match="batch file"):
        windows.real_command(install(tmp_path, "@echo off\nagent %*"))


def test_a_shim_without_node_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(DartLabError, match=r"needs Node\.js"):
        windows.real_command(install(tmp_path, NODE_SHIM, "node_modules/agent/cli.js"))


def test_kind_08_error_206_and_a_long_command_line_are_not_called_not_installed():
    with pytest.raises(DartLabError, match="too long"):
        windows.command_line(["agent.exe", "x" * 40_000])
    error = FileNotFoundError(2, "The filename or extension is too long")
    error.winerror = 206
    explained = supervisor.explain_spawn_failure("agent.exe", error, None)
    assert "too long" in str(explained)
    assert "not installed" not in str(explained)


@pytest.mark.anyio
async def test_kind_10_a_loop_that_cannot_spawn_is_explained_at_start_up(monkeypatch):
    monkeypatch.setattr(supervisor, "ON_WINDOWS", True)  # this test's loop is a selector loop
    with pytest.raises(DartLabError, match=r"proactor.*--reload"):
        async with open_pool():
            pass


class Kernel:
    """Records its calls, and treats the one process that it is given as the job's only member."""

    def __init__(self, failing=""):
        self.calls, self.failing, self.pid = [], failing, None

    def __getattr__(self, name):
        def call(*arguments):
            self.calls.append(name)
            if name == "SetInformationJobObject":
                self.limits = (arguments[2].contents.basic.flags, arguments[3])
            elif name == "OpenProcess":
                self.pid = arguments[2]
            elif name == "QueryInformationJobObject":
                arguments[2].contents.active_processes = is_running(self.pid)
            elif name == "TerminateJobObject" and is_running(self.pid):
                os.kill(self.pid, signal.SIGKILL)
            return 0 if name == self.failing else 7

        return call


@pytest.fixture
def kernel(monkeypatch):
    kernel, open_process = Kernel(), anyio.open_process

    async def create_process(argv, creationflags, **options):
        kernel.calls.append("CreateProcess")
        kernel.flags = creationflags
        return await open_process(argv, **options)

    monkeypatch.setattr(supervisor, "ON_WINDOWS", True)
    monkeypatch.setattr(anyio, "open_process", create_process)
    monkeypatch.setattr(windows, "load_kernel", lambda: kernel)
    monkeypatch.setattr("psutil.Process.resume", lambda process: kernel.calls.append("resume"))
    return kernel


SLEEPER = (sys.executable, "-I", "-S", "-c", "import time; time.sleep(600)")


@pytest.mark.anyio
async def test_kind_06_the_child_joins_the_job_before_it_runs_and_ends_with_it(kernel):
    await run_command(SLEEPER, seconds=0.01)
    assert kernel.calls[:7] == [
        "CreateJobObjectW",
        "SetInformationJobObject",
        "CreateProcess",
        "OpenProcess",
        "AssignProcessToJobObject",
        "CloseHandle",
        "resume",
    ]
    suspended, new_process_group, kill_on_close = 0x4, 0x200, 0x2000
    assert kernel.flags & suspended
    assert kernel.flags & new_process_group
    assert kernel.limits == (kill_on_close, 144 if ctypes.sizeof(ctypes.c_void_p) == 8 else 112)
    assert kernel.calls[-1] == "CloseHandle"
    assert not is_running(kernel.pid)


@pytest.mark.anyio
async def test_a_child_that_cannot_join_the_job_never_runs(kernel):
    kernel.failing = "AssignProcessToJobObject"
    with pytest.raises(supervisor.SpawnError, match="AssignProcessToJobObject failed"):
        await run_command(SLEEPER)
    assert "resume" not in kernel.calls
    assert not is_running(kernel.pid)
