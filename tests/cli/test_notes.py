import json

from tests.support.command import dartlab, dartlab_json
from tests.support.fake_agent import FakeAgent
from tests.support.invented_filings import CODE, NAME, PANEL, QUESTION, TRUE_ANSWER, file_annual_report


def test_a_note_is_added_found_restated_exported_and_removed(tmp_path):
    file_annual_report()
    added = dartlab_json(
        "notes", "add", "견조하다\x1b[2J", "--company", NAME, "--figure", "매출액 2023", "--strength", "현금"
    )
    file_annual_report(2024, revenue=(130, 118))
    listed = dartlab("notes", "list", "--company", CODE).stdout
    assert all(words in listed for words in (added["id"], "was restated", "Strengths: 현금"))
    assert "\x1b" not in listed

    assert dartlab_json("notes", "export", tmp_path / "set")["notes"] == 1
    assert dartlab("notes", "remove", added["id"]).returncode == 0
    report = dartlab("notes", "import", tmp_path / "set", tmp_path / "missing.md", "--json")
    assert (json.loads(report.stdout)["saved"], report.returncode) == (1, 1)
    assert "missing.md: No such file" in report.stderr


def test_an_answer_is_remembered_only_when_asked_and_fetched_only_by_the_agent(home, tmp_path):
    file_annual_report()
    recall = ["call", "EngineCall", {"apiRef": "pastInsight", "args": {"stockCode": CODE}}]
    FakeAgent(home, turn=[PANEL, ["say", TRUE_ANSWER + " 기억할 만합니다."]])
    reader = FakeAgent(home, "reader", turn=[recall, ["say", TRUE_ANSWER]])

    (tmp_path / "answer.json").write_text(
        dartlab("ask", QUESTION, "--runtime", "fake", "--json").stdout, "utf-8"
    )
    assert dartlab_json("notes", "list") == []
    note = dartlab_json("notes", "add", "--from", tmp_path / "answer.json")
    assert note["keyFigures"][0]["filed"][0]["value"] == "12300000000000"

    from_memory = dartlab_json("ask", QUESTION, "--runtime", "reader")
    assert "기억할" not in reader.prompts()[0]
    assert "기억할" in reader.tool_results()[0]
    assert from_memory["quality"]["status"] == "unverified"


def test_a_tip_comes_with_its_skill_and_is_credited_with_the_verified_answer(home):
    file_annual_report()
    assert dartlab("notes", "tips", "add", "Anything", "--intent", "astrology").returncode == 2
    dartlab("notes", "tips", "add", "Name the scope.", "--intent", "statements", "--sector", "정밀기기")
    agent = FakeAgent(
        home, turn=[["call", "ReadSkill", {"query": "statements"}], PANEL, ["say", TRUE_ANSWER]]
    )
    dartlab("ask", QUESTION, "--runtime", "fake")
    assert "Name the scope." in agent.tool_results()[0]
    (tip,) = dartlab_json("notes", "tips", "list")
    assert (tip["used"], tip["verified"]) == (1, 1)
