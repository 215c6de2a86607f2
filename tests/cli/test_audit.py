import json
import signal
from decimal import Decimal

import httpx2
import pytest
import tomli_w

from dartlab.base.errors import UsageError
from dartlab.checker.verdicts import Figure
from dartlab.cli.auditing.questions import BUNDLED, Question, is_stated, read_questions
from dartlab.cli.auditing.trial import run_trial
from dartlab.data.model import Fact
from dartlab.research.service import ResearchService
from dartlab.server.listening import serving_in_background
from tests.support.command import DARTLAB
from tests.support.fake_agent import FakeAgent, script, wait_until
from tests.support.invented_filings import PANEL, QUESTION, TRUE_ANSWER, file_annual_report
from tests.support.real_agents import Sandbox

MARKUP = "<script>alert(1)</script> ![x](https://example.com/x.png) ``` a|b\u2028"


@pytest.fixture
def box(tmp_path, home):
    with Sandbox(tmp_path, dartlab_home=home) as box:
        yield box


def question_file(folder, *questions):
    path = folder / "questions.toml"
    path.write_text(tomli_w.dumps({"question": questions}), encoding="utf-8")
    return path


def test_two_runtimes_are_reported_side_by_side_past_every_kind_of_failure(box, home, tmp_path):
    file_annual_report()
    FakeAgent(home, "right", turn=[PANEL, ["say", TRUE_ANSWER]])
    FakeAgent(home, "wrong", turn=[PANEL, ["say", TRUE_ANSWER.replace("12.3", "13.2") + MARKUP]])
    questions = question_file(
        tmp_path,
        {"text": script(["fail", "Limit <b>reached</b>"])},
        {"text": " "},
        {"text": script(["call", "EngineCall", {"apiRef": "nothing"}])},
        {"text": QUESTION, "expected": ["12.3조 원"]},
    )
    out = tmp_path / "out"
    done = box.dartlab("audit", "--runtime", "right,wrong", "--questions", questions, "--out", out)
    assert done.returncode == 1, done.stderr

    trials = json.loads((out / "audit.json").read_text(encoding="utf-8"))["trials"]
    assert [trial["mode"] for trial in trials] == ["plain", "streamed"] * 8
    for start, words in enumerate(("Limit", "HTTP 400: The question is empty", "without an answer")):
        assert all(words in trial["error"] for trial in trials[start * 4 : start * 4 + 4])
    assert [trial["expected"]["12.3조 원"] for trial in trials[12:]] == [True, True, False, False]
    assert trials[13]["firstTextSeconds"] <= trials[13]["seconds"]

    report, page = ((out / name).read_text(encoding="utf-8") for name in ("report.md", "report.html"))
    assert "| Verified | 1 of 4 | 1 of 4 | 0 of 4 | 0 of 4 |" in report
    assert all(words in report for words in ("contradicted", "Company.panel", "FAILED", "100 in, 10 out"))
    assert not any(markup in page for markup in ("<script", "<img", "<b>"))
    assert TRUE_ANSWER in page
    assert box.dartlab_json("agent", "sessions") == []
    assert box.leftovers() == []


def test_ctrl_c_keeps_what_was_finished_and_a_script_gets_no_score(box, home, tmp_path):
    agent = FakeAgent(home)
    questions = question_file(tmp_path, {"text": "hello"}, {"text": script(["wait_for_cancel"])})
    options = ("--questions", questions, "--out", tmp_path, "--mode", "plain", "--scripted")
    audit = box.start(*DARTLAB, "audit", "--runtime", "fake", *options)
    wait_until(lambda: len(agent.prompts()) == 2)
    audit.send_signal(signal.SIGINT)
    audit.communicate(timeout=60)
    assert audit.returncode == 130
    assert box.leftovers() == []
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "Unfinished: 1 of 2" in report
    assert "| Verified | not scored |" in report
    assert "earlier audit" in box.dartlab("audit", "--runtime", "fake", *options).stderr


def test_a_fault_in_the_server_is_saved_with_its_question(monkeypatch):
    async def broken(service, request):
        raise RuntimeError(f"cannot start {request.question}")

    monkeypatch.setattr(ResearchService, "start", broken)
    with (
        serving_in_background("token") as url,
        httpx2.Client(
            base_url=url, headers={"Authorization": "Bearer token"}, timeout=60, trust_env=False
        ) as client,
    ):
        trials = [run_trial(client, 1, Question(text), "fake", "plain") for text in ("one", "two")]
    for trial in trials:
        assert trial.error.startswith("HTTP 500")
        (warning,) = trial.server_warnings
        assert f"cannot start {trial.question}" in warning


def test_the_question_set_is_replaceable(tmp_path):
    assert len(read_questions(BUNDLED)) == 13
    (tmp_path / "mine.TXT").write_bytes("\ufeff# mine\r\n경제 어때?\r\n\r\n Why? \r\n".encode())
    assert read_questions(tmp_path / "mine.TXT") == [Question("경제 어때?"), Question("Why?")]


@pytest.mark.parametrize(
    ("questions", "words"),
    [([], "no questions"), ([{"txt": "q"}], "txt"), ([{"text": "q", "expected": ["a lot"]}], "question 1")],
)
def test_a_bad_question_file_names_the_cause(tmp_path, questions, words):
    with pytest.raises(UsageError, match=words):
        read_questions(question_file(tmp_path, *questions))


@pytest.mark.parametrize(
    ("expected", "text", "filed", "stated"),
    [
        ("258.9조 원", "258조 9,355억 원", None, True),
        ("258.9조 원", "285.9조 원", None, False),
        ("14.2%", "14.2배", None, False),
        ("$5B", "50억 원", None, False),
        ("-7.7조 원", "7.7", "-7730000000000", True),
        ("7.7조 원", "7.7", "-7730000000000", False),
    ],
)
def test_an_expected_figure_is_compared_at_its_own_precision(expected, text, filed, stated):
    fact = filed and Fact(None, "operating_income", "", Decimal(filed), None, currency="KRW")
    figure = Figure(text, 0, 0, "supported" if fact else "unsupported", fact=fact)
    assert is_stated(expected, [figure]) is stated
