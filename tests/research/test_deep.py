import json
import signal
import subprocess

import pytest

from dartlab.research.result import AskRequest
from dartlab.research.service import ResearchService
from dartlab.runtime import events
from tests.support.command import DARTLAB, dartlab, dartlab_json
from tests.support.fake_agent import FakeAgent, wait_until
from tests.support.tool_calls import PANEL, QUESTION, RIGHT, store_hanbit

LOOK = ["call", "EngineCall", PANEL]
DEEP = ("ask", QUESTION, "--deep", "--runtime", "fake")


@pytest.fixture(autouse=True)
def company():
    store_hanbit()


def passes_of(agent):
    names = {"1 of 3": "work", "2 of 3": "critique", "3 of 3": "compose"}
    return [name for prompt in agent.prompts() for mark, name in names.items() if mark in prompt]


@pytest.mark.anyio
async def test_the_passes_run_in_order_and_each_is_visible(home):
    extra = ["call", "EngineCall", {"apiRef": "Company.credit", "args": {"stockCode": "900001"}}]
    agent = FakeAgent(home, turn=[LOOK, extra, ["say", RIGHT]])
    assert dartlab("notes", "add", "--company", "900001", "부품 주기를 탄다.").returncode == 0
    async with ResearchService() as service:
        run = await service.start(AskRequest(QUESTION, runtime_id="fake", deep=True))
        seen = [event async for batch in run.events() for event in batch]
        result = await run.result()
    shown = [e.content for e in seen if isinstance(e, events.ActivitySnapshot) and e.activity_type == "pass"]
    assert [each["name"] for each in shown if each["state"] == "done"] == [
        *("brief", "work", "critique", "compose", "gate", "harvest")
    ]
    assert passes_of(agent) == ["work", "critique", "compose"]
    assert all(
        part in agent.prompts()[0] for part in ("한빛전자 (900001)", "the statement or figure", "부품 주기")
    )
    assert (result.answer, result.quality.status) == (RIGHT, "verified")
    assert sum(isinstance(event, events.RunFinished) for event in seen) == 1
    assert [notice.startswith("Proposed, not saved") for notice in result.notices] == [True, True]
    assert len(dartlab_json("notes", "list")) == 1
    assert not (home / "skills").exists()


def test_a_second_runtime_writes_the_critique_from_the_same_evidence(home):
    author = FakeAgent(home, turn=[LOOK, ["say", RIGHT]])
    check = ["call", "Verify", {"text": RIGHT}]
    critic = FakeAgent(home, "critic", turn=[check, ["say", "One customer may explain it all."]])
    done = dartlab(*DEEP, "--critic", "critic")
    assert (done.returncode, done.stdout) == (0, RIGHT + "\n")
    assert passes_of(author) == ["work", "compose"]
    assert "12조 3,457억 원 [v1]" in critic.prompts()[0]
    assert "verified [k1]: " in str(critic.tool_results()) and "unverified" not in str(critic.tool_results())
    assert "One customer may explain it all." in author.prompts()[1]
    assert author.survivors() == critic.survivors() == []


def test_a_critic_that_fails_is_reported_and_the_author_steps_in(home):
    author = FakeAgent(home, turn=[LOOK, ["say", RIGHT]])
    FakeAgent(home, "critic", turn=[["fail", "Usage limit"]])
    result = dartlab_json(*DEEP, "--critic", "critic")
    assert (result["status"], passes_of(author)) == ("completed", ["work", "critique", "compose"])
    assert "Usage limit" in result["notices"][0]


def test_a_killed_run_resumes_after_its_last_finished_pass(home):
    author = FakeAgent(home, turn=[LOOK, ["say", RIGHT]])
    critic = FakeAgent(home, "critic", turn=[["hang"]])
    with subprocess.Popen([*DARTLAB, *DEEP, "--critic", "critic"], stderr=subprocess.DEVNULL) as killed:
        wait_until(critic.prompts)
        killed.send_signal(signal.SIGKILL)
    wait_until(lambda: author.survivors() == critic.survivors() == [])
    assert "매출액은".encode() not in b"".join(path.read_bytes() for path in home.glob("*.sqlite*"))

    FakeAgent(home, "critic", turn=[["say", "Stale data."]])
    result = dartlab_json(*DEEP, "--critic", "critic")
    assert passes_of(author) == ["work", "compose"]
    assert "12조 3,457억 원 [v1]" in critic.prompts()[-1]
    assert result["quality"]["status"] == "verified"
    assert "after its work pass" in result["notices"][0]

    scratchpad = dartlab("evidence", result["outcomeId"], "--scratchpad").stdout.splitlines()
    assert [json.loads(line)["arguments"] for line in scratchpad] == [PANEL, PANEL]
    assert dartlab_json(*DEEP, "--critic", "critic")["outcomeId"] != result["outcomeId"]


def test_ctrl_c_interrupts_the_critic_too(home):
    FakeAgent(home, turn=[LOOK, ["say", RIGHT]])
    critic = FakeAgent(home, "critic", turn=[["wait_for_cancel"], ["end", "cancelled"]])
    with subprocess.Popen(
        [*DARTLAB, *DEEP, "--critic", "critic", "--json"], stdout=subprocess.PIPE
    ) as asking:
        wait_until(critic.prompts)
        asking.send_signal(signal.SIGINT)
        result = json.loads(asking.stdout.read())
    assert (asking.returncode, result["status"], result["quality"]["status"]) == (
        130,
        "cancelled",
        "unverified",
    )
    assert critic.received("session/cancel")
