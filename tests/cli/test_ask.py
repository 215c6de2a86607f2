import json
import os
import pty
import signal
import subprocess
from contextlib import suppress

import pytest

from dartlab.evidence.outcomes import OutcomeLedger
from dartlab.evidence.schema import open_database
from dartlab.research.live_text import UNCHECKED
from dartlab.research.templates import find_template
from tests.support.command import DARTLAB, dartlab, dartlab_json
from tests.support.fake_agent import FakeAgent
from tests.support.tool_calls import PANEL, QUESTION, RIGHT, WRONG, store_hanbit

LOOK = ["call", "EngineCall", PANEL]
ASK = ("ask", QUESTION, "--runtime", "fake")


@pytest.fixture(autouse=True)
def company():
    store_hanbit()


def last_line(text):
    return text.splitlines()[-1]


def test_the_answer_goes_to_stdout_and_the_rest_to_stderr(home, tmp_path):
    agent = FakeAgent(home, turn=[["say", "Let me look."], LOOK, ["say", RIGHT]])
    with (tmp_path / "answer.md").open("w") as file:
        done = subprocess.run([*DARTLAB, *ASK], stdout=file, stderr=subprocess.PIPE, text=True, timeout=120)
    assert (done.returncode, (tmp_path / "answer.md").read_text()) == (0, RIGHT + "\n")
    assert done.stderr.count("> EngineCall Company.panel 900001 IS 2024\n") == 1
    assert "rcpNo=20250315000001" in done.stderr
    assert last_line(done.stderr) == "verify: ok"
    assert agent.survivors() == []


def test_a_wrong_figure_is_marked_and_the_export_has_it(home, tmp_path):
    FakeAgent(home, turn=[LOOK, ["say", WRONG]])
    done = dartlab(*ASK, "--export", tmp_path / "answer.md")
    assert (done.returncode, done.stdout, last_line(done.stderr)) == (0, WRONG + "\n", "verify: unverified")
    assert "✗ 13.2조 원: contradicted" in done.stderr
    assert "12조 3,457억 원" in (tmp_path / "answer.md").read_text()


def test_a_failure_has_the_runtimes_words_and_exit_code_1(home):
    FakeAgent(home, turn=[["say", "한빛"], ["stderr", "out of credit"], ["exit", 3]])
    done = dartlab(*ASK)
    assert (done.returncode, done.stdout, last_line(done.stderr)) == (1, "한빛\n", "verify: failed")
    assert "out of credit" in done.stderr


def test_text_is_live_and_ctrl_c_interrupts_the_agent(home):
    agent = FakeAgent(home, turn=[LOOK, ["say", "So far\n"], ["wait_for_cancel"], ["end", "cancelled"]])
    asking = subprocess.Popen([*DARTLAB, *ASK], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert asking.stdout.readline() == "So far\n"
    asking.send_signal(signal.SIGINT)
    rest, status = asking.communicate(timeout=60)
    assert (asking.returncode, rest.strip(), last_line(status)) == (130, "", "verify: unverified")
    assert agent.received("session/cancel")
    assert agent.survivors() == []


def test_kind_9_a_cp949_console_does_not_change_the_exit_code(home):
    FakeAgent(home, turn=[["say", "✓ 검증 — 완료"]])
    env = os.environ | {"PYTHONIOENCODING": "cp949"}
    done = subprocess.run([*DARTLAB, *ASK], env=env, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.decode("cp949")) == (0, "? 검증 ? 완료\n")
    done = subprocess.run([*DARTLAB, *ASK, "--json"], env=env, capture_output=True, timeout=120)
    assert json.loads(done.stdout)["answer"] == "✓ 검증 — 완료"


def test_in_a_terminal_the_user_is_asked_for_approval_and_escapes_stay_text(home):
    FakeAgent(home, turn=[["ask_permission", "Read a file"], ["say", " \x1b]0;pwned\x07[bold]x"]])
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*DARTLAB, *ASK], stdin=theirs, stdout=theirs, stderr=theirs, env=env) as asking:
        os.close(theirs)
        screen = b""
        while b"Allow it once?" not in screen:
            screen += os.read(ours, 4096)
        os.write(ours, b"y\n")
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                screen += chunk
    os.close(ours)
    assert asking.returncode == 0
    assert b"once ]0;pwned[bold]x" in screen
    assert b"\x1b]0;" not in screen


def test_continue_and_evidence_work_in_later_processes(home):
    FakeAgent(home, turn=[LOOK, ["say", RIGHT]])
    first = dartlab_json(*ASK)
    assert dartlab_json("ask", QUESTION, "--continue")["sessionId"] == first["sessionId"]
    ledger = OutcomeLedger(open_database())
    assert dartlab("evidence", first["outcomeId"], "v999").returncode == 1
    assert ledger.get(first["outcomeId"]).stage == "delivered"
    shown = dartlab("evidence", first["outcomeId"], "v1").stdout
    assert all(part in shown for part in ("12345678900000 KRW", "2024-01-01 to 2024-12-31", "rcpNo=2025"))
    assert ledger.get(first["outcomeId"]).stage == "verified"
    view = dartlab_json("evidence", first["outcomeId"], "v1")
    assert [(point["period"], point["current"]) for point in view["history"]] == [
        *(("2022", False), ("2023", False), ("2024", True))
    ]
    assert view["table"]["id"] == "t1"
    margin = next(ref["id"] for ref in first["refs"] if ref["text"] == "14.20%")
    view = dartlab_json("evidence", first["outcomeId"], margin)
    assert [point["text"] for point in view["history"]] == ["6.25%", "9.00%", "14.20%"]
    assert (view["formula"], len(view["inputs"])) == ("v2 / v1 * 100", 2)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (("ask", " "), 2, "empty"),
        (("ask", "?", "--continue"), 1, "no conversation"),
        (("ask", "?", "--runtime", "fake", "--export", "answer.doc"), 2, "xlsx"),
        (("invest", "없는회사", "--runtime", "fake"), 1, "없는회사"),
        (("call", "EngineCall", "{apiRef"), 2, "JSON object"),
    ],
)
def test_bad_input_is_one_line_and_starts_no_agent(home, arguments, code, cause):
    agent = FakeAgent(home)
    done = dartlab(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (code, "", 1)
    assert cause in done.stderr
    assert agent.starts() == []


def test_call_prints_what_the_model_reads_and_its_refs_last_between_calls():
    assert "12조 3,457억 원 [v1]" in dartlab("call", "EngineCall", json.dumps(PANEL)).stdout
    assert dartlab("call", "Verify", "-", input=json.dumps({"text": RIGHT})).stdout.startswith("verified")
    assert dartlab("call", "EngineCall", '{"apiRef": "nothing"}').returncode == 1


def test_invest_reports_missing_sections_and_facts_need_no_agent(home):
    headings = [korean for english, korean in find_template("invest").sections if english != "Thesis"]
    agent = FakeAgent(home, turn=[LOOK, ["say", "".join(f"## {heading}\n내용\n" for heading in headings)]])
    facts = dartlab("invest", "한빛전자", "--facts")
    assert (facts.returncode, "한빛전자" in facts.stdout, agent.starts()) == (0, True, [])
    result = dartlab_json("invest", "한빛전자", "--runtime", "fake", "--expert")
    assert result["notices"] == [
        "Missing sections: Thesis, WACC, Reverse DCF, Scenario drivers, Lineage, Gaps."
    ]
    assert "한빛전자 투자 판단 브리프" in agent.prompts()[0]


def test_commentary_that_reached_a_pipe_is_set_apart_from_the_checked_answer(home, tmp_path):
    FakeAgent(
        home, turn=[["say", WRONG + "\n"], ["wait_for_file", str(tmp_path / "go")], LOOK, ["say", RIGHT]]
    )
    with subprocess.Popen(
        [*DARTLAB, *ASK], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as asking:
        assert asking.stdout.readline() == WRONG + "\n"
        (tmp_path / "go").touch()
        assert asking.stdout.read() == f"{UNCHECKED}{RIGHT}\n"
