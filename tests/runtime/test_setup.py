import os
import pty
import subprocess
import sys

import pytest

from dartlab.base.errors import ConflictError, DartLabError
from dartlab.base.settings import load_settings, settings_path
from dartlab.runtime.plans import Progress, apply_plan, make_plan
from dartlab.runtime.readiness import cached_statuses, statuses
from dartlab.runtime.setup import apply_setup, setup_plan
from dartlab.tools.endpoint import ToolEndpoint
from tests.support.command import DARTLAB, dartlab, dartlab_json
from tests.support.installable_agent import InstallableAgent, hide_real_agents

QUIET = Progress(lambda line: None)


@pytest.fixture(autouse=True)
def _no_real_agents(monkeypatch, tmp_path):
    hide_real_agents(monkeypatch, tmp_path)


@pytest.fixture(scope="module")
def tools():
    with ToolEndpoint() as endpoint:
        yield endpoint


def test_a_plan_is_shown_and_runs_only_under_its_digest(home):
    agent = InstallableAgent(home)
    plan = dartlab_json("agent", "install", "tool")
    shown = dartlab("agent", "install", "tool").stdout
    assert all(text in shown for text in (plan["digest"], "https://example.com/tool", str(agent.program)))
    refused = dartlab("agent", "install", "tool", "--approve-digest", "0" * 16)
    assert (refused.returncode, agent.program.exists()) == (1, False)
    assert dartlab("agent", "install", "tool", "--approve-digest", plan["digest"]).returncode == 0
    assert agent.program.exists()


@pytest.mark.anyio
async def test_a_digest_does_not_outlive_a_change_of_plan_or_fit_another_action(home):
    agent = InstallableAgent(home).install()
    digest = make_plan("tool", "login").digest
    with pytest.raises(ConflictError):
        await apply_plan("tool", "mcp", digest, QUIET)
    manifest = home / "manifests/tool.toml"
    manifest.write_text(manifest.read_text().replace('"login"', '"logout"'))
    with pytest.raises(ConflictError):
        await apply_plan("tool", "login", digest, QUIET)
    assert agent.runs() == []


@pytest.mark.anyio
async def test_an_outdated_registration_is_noticed_and_replaced(home, tools):
    agent = InstallableAgent(home, disconnectArgs=["unregister", "{name}"]).install().log_in()
    assert (await statuses(tools, runtime_id="tool"))[0].registration == "absent"
    (agent.folder / "config.json").write_text('{"servers": {"dartlab-cli": {"command": "/old/python"}}}')
    assert cached_statuses("tool")[0].registration == "outdated"
    await apply_plan("tool", "mcp", make_plan("tool", "mcp").digest, QUIET)
    assert (agent.runs()[-2:], cached_statuses("tool")[0].registration) == (
        ["unregister", "register"],
        "current",
    )
    assert make_plan("tool", "mcp").argv[-1] == f"--home={home}"


@pytest.mark.anyio
async def test_a_failed_command_is_reported_in_its_own_words(home):
    InstallableAgent(home, installArgs=[sys.executable, "-c", "import sys; sys.exit('disk' + ' is full')"])
    lines = []
    with pytest.raises(DartLabError, match=r"exit code 1\. disk is full"):
        await apply_plan("tool", "install", make_plan("tool", "install").digest, Progress(lines.append))
    assert lines[-1] == "disk is full"


def test_setup_changes_nothing_without_yes_and_everything_with_it(home):
    agent = InstallableAgent(home)
    plan = dartlab_json("setup", "tool")
    assert [step["done"] for step in plan["steps"]] == [False] * 4
    assert not (agent.program.exists() or agent.login_file.exists() or settings_path().exists())
    done = dartlab("setup", "tool", "--yes")
    assert (done.returncode, "investmentReady=true" in done.stdout) == (0, True), done.stderr
    assert load_settings().default_runtime == "tool"


@pytest.mark.anyio
async def test_setup_resumes_and_skips_what_is_done(home, tools):
    agent = InstallableAgent(home, login="(folder / 'works').exists() or sys.exit('try later')")
    with pytest.raises(DartLabError, match="try later"):
        await apply_setup(tools, "tool", None, QUIET)
    assert [step.done for step in (await setup_plan(tools)).steps] == [True, False, False, False]
    installed_at = agent.program.stat().st_mtime_ns
    (agent.folder / "works").touch()
    for _ in range(2):
        assert (await apply_setup(tools, None, None, QUIET)).is_default
    assert (agent.runs().count("login"), agent.program.stat().st_mtime_ns) == (2, installed_at)


@pytest.mark.anyio
async def test_a_setup_digest_is_checked_against_the_present_state(home, tools):
    agent = InstallableAgent(home).install()
    digest = (await setup_plan(tools, "tool")).digest
    agent.log_in()
    with pytest.raises(ConflictError):
        await apply_setup(tools, "tool", digest, QUIET)
    assert not settings_path().exists()


@pytest.mark.anyio
async def test_setup_does_not_choose_among_equals(tools):
    with pytest.raises(ConflictError, match="dartlab setup ID"):
        await apply_setup(tools, None, None, QUIET)


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("login", "seconds", "words"),
    [("input()", 60, "EOFError"), ("import time; time.sleep(600)", 0.2, "Run it in a terminal")],
)
async def test_without_a_terminal_a_login_never_hangs(home, tools, login, seconds, words):
    InstallableAgent(home, login=login).install()
    with pytest.raises(DartLabError, match=words):
        await apply_setup(tools, "tool", None, Progress(QUIET.report, login_seconds=seconds))


def test_with_a_terminal_the_login_gets_to_use_it(home):
    agent = InstallableAgent(home, login="assert sys.stdin.isatty() and input() == 'code'").install()
    command = [*DARTLAB, "agent", "login", "tool", "--approve-digest", make_plan("tool", "login").digest]
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"code\n")
    done = subprocess.run(command, stdin=terminal, capture_output=True, timeout=120)
    for descriptor in (keyboard, terminal):
        os.close(descriptor)
    assert (done.returncode, agent.login_file.exists()) == (0, True), done.stderr


def test_the_default_is_set_by_id_and_an_unknown_id_changes_nothing():
    assert "dartlab setup codex" in dartlab("agent", "default", "Codex").stderr
    assert dartlab("agent", "default", "codx").returncode == 1
    assert load_settings().default_runtime == "codex"
