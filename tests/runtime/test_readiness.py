import json
import subprocess
import sys
import time

import pytest

from dartlab.base.errors import ConflictError
from dartlab.runtime import probe
from dartlab.runtime.readiness import cached_statuses, choose_runtime, record_delivery, set_default, statuses
from dartlab.runtime.status import Readiness
from dartlab.runtime.turn import TurnResult
from dartlab.tools.endpoint import ToolEndpoint
from tests.support.fake_agent import FakeAgent, wait_until
from tests.support.installable_agent import InstallableAgent, hide_real_agents

pytestmark = pytest.mark.anyio
LIMIT = TurnResult("failed", error="The limit of kim@example.com is reached.")
GOOD = TurnResult("completed", "258.9조")


@pytest.fixture(scope="module")
def tools():
    with ToolEndpoint() as endpoint:
        yield endpoint


@pytest.fixture
def status(tools, tmp_path, monkeypatch):
    hide_real_agents(monkeypatch, tmp_path)

    async def find(runtime_id="tool", **options):
        return (await statuses(tools, runtime_id=runtime_id, **options))[0]

    return find


@pytest.fixture
def agent(home):
    return InstallableAgent(home).install().log_in()


async def test_a_ready_runtime_is_probed_once_and_never_prompted(status, agent):
    found = await status()
    assert found.readiness == Readiness(True, True, True, True, "unknown", True)
    assert (found.version, found.investment_ready, found.blocking_reason) == ("1.0.0", True, None)
    assert await status() == found
    assert (sorted(agent.runs()), agent.fake.prompts(), agent.fake.survivors()) == (
        ["--version", "acp", "whoami"],
        [],
        [],
    )


async def test_the_cache_notices_an_install_an_upgrade_and_a_removal(status, home):
    agent = InstallableAgent(home).log_in()
    assert (await status()).next_command == "dartlab setup tool --yes"
    agent.install()
    assert (await status()).version == "1.0.0"
    agent.install("1.10.0")
    assert (await status()).version == "1.10.0"
    agent.program.unlink()
    assert (await status()).readiness == Readiness(False, None, None, None, "unknown", False)


@pytest.mark.parametrize("keys", [{}, {"loginPlaces": []}], ids=["places named", "no places named"])
async def test_a_login_problem_shows_no_account_and_a_later_login_is_noticed(status, home, keys):
    agent = InstallableAgent(home, **keys).install()
    found = await status()
    assert (found.readiness.auth, found.grounded_ready, "kim" in repr(found)) == (False, False, False)
    assert found.next_command == "dartlab setup tool --yes"
    agent.log_in()
    assert (await status()).investment_ready


async def test_an_agent_that_dies_fails_the_protocol_axis_in_its_own_words(status, home):
    FakeAgent(home, "tool", launchArgs=["-c", "raise SystemExit('no such option')"])
    found = await status()
    assert (found.readiness.protocol, found.next_command) == (False, "dartlab agent status tool --refresh")
    assert "no such option" in found.blocking_reason


async def test_an_open_session_is_no_proof_of_grounding_but_a_tool_call_is(status, home, monkeypatch):
    monkeypatch.setattr(probe, "_LATE_LISTING_SECONDS", 0.05)
    agent = InstallableAgent(home, opening=[]).install().log_in()
    record_delivery("tool", GOOD, called_tool=False)
    found = await status()
    assert (found.readiness.protocol, found.readiness.grounding, found.grounded_ready) == (True, False, False)
    assert found.next_command.endswith("--runtime tool")
    record_delivery("tool", GOOD, called_tool=True)
    assert (await status()).investment_ready
    proved_at = time.time()  # file times are coarser than the clock
    wait_until(lambda: agent.install("2.0.0").program.stat().st_ctime > proved_at)
    assert not (await status()).grounded_ready


async def test_earlier_turns_prove_nothing_once_the_tools_stop_arriving(status, agent, home, monkeypatch):
    assert (await status()).grounded_ready
    record_delivery("tool", GOOD, called_tool=True)
    monkeypatch.setattr(probe, "_LATE_LISTING_SECONDS", 0.05)
    behaviour = home / "manifests/tool.json"
    behaviour.write_text(json.dumps(json.loads(behaviour.read_text()) | {"opening": []}))
    assert not (await status(refresh=True)).grounded_ready

    record_delivery("tool", GOOD, called_tool=True)
    record_delivery("tool", LIMIT, called_tool=False)
    assert (await status(refresh=True)).grounded_ready
    record_delivery("tool", TurnResult("failed", error="No tools.", tools_missing=True), called_tool=False)
    assert not (await status(refresh=True)).grounded_ready


async def test_a_program_that_fails_at_everything_is_not_called_logged_out(status, home):
    crash = ["-c", "raise SystemExit('needs Node 22')"]
    FakeAgent(home, "tool", launchArgs=crash, versionArgs=crash, authProbeArgs=[*crash, "whoami"])
    found = await status()
    assert (found.readiness.auth, "needs Node 22" in found.blocking_reason) == (None, True)


async def test_a_slip_in_a_users_own_manifest_is_named(status, home, tmp_path, monkeypatch):
    monkeypatch.setattr(probe, "_LATE_LISTING_SECONDS", 0.05)
    FakeAgent(home, "tool", opening=[], embeddedGrounding=False)
    assert "`embeddedGrounding`" in (await status()).blocking_reason
    (tmp_path / "agent.py").touch()
    FakeAgent(home, "tool", executableCandidates=[str(tmp_path / "agent.py")])
    assert "agent.py is not executable" in (await status()).blocking_reason


async def test_odd_paths_in_one_manifest_do_not_stop_the_others(status, tools, agent, home):
    FakeAgent(
        home, "odd", executableCandidates=["~no-such-user/x", "a\0b"], serverPlaces=["~no-such-user/x#k"]
    )
    assert [found.runtime_id for found in await statuses(tools) if found.readiness.install] == ["tool"]


async def test_all_runtimes_are_probed_at_once(status, tools, home, tmp_path):
    wait = (
        "import os, sys, time; os.mkdir(sys.argv[1])\nwhile not os.path.exists(sys.argv[2]): time.sleep(0.01)"
    )
    for mine, other in ("ab", "ba"):
        FakeAgent(home, mine, authProbeArgs=["-c", wait, str(tmp_path / mine), str(tmp_path / other)])
    assert [found.runtime_id for found in await statuses(tools) if found.grounded_ready] == ["a", "b"]


@pytest.mark.parametrize(
    ("turns", "delivery"),
    [
        ([(GOOD, True)], "verified"),
        ([(LIMIT, True)], "verified"),
        ([(GOOD, True), (GOOD, False)], "unknown"),
        ([(GOOD, True), (LIMIT, False)], "blocked"),
        ([(LIMIT, False), (GOOD, True)], "verified"),
        ([(LIMIT, False), (GOOD, False)], "unknown"),
        ([(TurnResult("cancelled"), False)], "unknown"),
        ([(GOOD, True), (TurnResult("cancelled"), False)], "verified"),
    ],
)
async def test_delivery_follows_the_last_turn_and_only_a_block_costs_readiness(
    status, agent, turns, delivery
):
    for result, called_tool in turns:
        record_delivery("tool", result, called_tool)
    found = await status()
    assert (found.readiness.delivery, found.grounded_ready) == (delivery, delivery != "blocked")


async def test_a_block_gives_the_runtimes_words_until_a_recheck_or_six_hours(status, agent, monkeypatch):
    record_delivery("tool", LIMIT, called_tool=False)
    assert (await status()).blocking_reason == "The limit of [account] is reached."
    assert (await status(refresh=True)).readiness.delivery == "unknown"
    record_delivery("tool", LIMIT, called_tool=False)
    now = time.time()
    for hours, delivery in ((5.9, "blocked"), (6, "unknown")):
        monkeypatch.setattr(time, "time", lambda hours=hours: now + hours * 3600)
        assert cached_statuses("tool")[0].readiness.delivery == delivery


async def test_one_ready_runtime_is_chosen_and_several_need_a_default(status, tools, home):
    with pytest.raises(ConflictError, match="No agent CLI is installed"):
        await choose_runtime(tools, None)
    InstallableAgent(home, "one").install().log_in()
    two = InstallableAgent(home, "two").install()
    assert (await choose_runtime(tools, None)).runtime_id == "one"
    two.log_in()
    with pytest.raises(ConflictError, match="--runtime one or --runtime two"):
        await choose_runtime(tools, None)
    set_default("two")
    assert (await choose_runtime(tools, None)).runtime_id == "two"


async def test_a_blocked_default_is_not_swapped_for_another_but_is_tried_when_named(
    status, tools, agent, home
):
    InstallableAgent(home, "other").install().log_in()
    set_default("tool")
    record_delivery("tool", LIMIT, called_tool=False)
    with pytest.raises(ConflictError, match=r"is reached\. Next: dartlab agent status tool --refresh"):
        await choose_runtime(tools, None)
    assert (await choose_runtime(tools, "tool")).runtime_id == "tool"
    for error in ("No login", "No login. Next: dartlab setup tool --yes"):
        record_delivery("tool", TurnResult("failed", error=error), called_tool=False)
        assert cached_statuses("tool")[0].advice == "No login. Next: dartlab agent status tool --refresh"


async def test_a_cached_status_starts_nothing_and_imports_nothing_heavy(status, agent):
    await status()
    runs = agent.runs()
    command = [sys.executable, "-X", "importtime", "-m", "dartlab", "agent", "status", "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)  # noqa: ASYNC221
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "msgspec" in imported
    assert imported & {"anyio", "mcp", "polars", "pydantic", "rich", "uvicorn"} == set()
    assert (json.loads(done.stdout)[-1]["investmentReady"], agent.runs()) == (True, runs)
