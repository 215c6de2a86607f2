import pytest

from dartlab.library.capabilities import CAPABILITIES
from dartlab.library.notes.playbook import accept_tip
from dartlab.tools.registry import offered_tools
from dartlab.tools.skills import load_skills, search_skills
from tests.support.command import dartlab


@pytest.mark.parametrize(
    ("question", "skill"),
    [
        ("삼성전자 수익성 분석해줘", "profitability"),
        ("대우건설 안정성 어때?", "stability"),
        ("삼양식품 현금흐름 분석", "cash-flow"),
        ("인텔 분석해줘", "brief"),
        ("경제 어때?", "macro"),
        ("반도체 업종 비교해줘", "industry"),
        ("삼성전자 최근 공시 뭐 있어?", "filings"),
        ("SK하이닉스 기업이야기 만들어줘", "brief"),
        ("dartlab 뭐 할 수 있어?", "about-dartlab"),
        ("show 함수 어떻게 써?", "about-dartlab"),
        ("삼성전자 재무제표 확인", "statements"),
        ("삼성전자와 SK하이닉스 재무상태표 비교", "comparison"),
        ("성장하는 회사 찾아줘", "screening"),
        ("Is Apple overvalued on a DCF?", "valuation"),
        ("Which companies have the best margins?", "screening"),
        ("valuation", "valuation"),
    ],
)
def test_a_question_finds_its_procedure(question, skill):
    assert search_skills(question)[0].id == skill


def test_every_skill_fits_a_result_and_names_only_what_exists(call):
    for skill in load_skills().values():
        text = call.text("ReadSkill", query=skill.id)
        assert "informationCoverage" in text
        assert "left out" not in text.rpartition("\n")[2]
        assert ("capabilityDetails" in text) == bool(skill.primary)
        needed = {name for need in skill.required_evidence for name in need.any_of}
        assert {*skill.primary, *skill.secondary, *needed} <= {*CAPABILITIES, *offered_tools()}


def test_accepted_tips_come_with_their_skill(call):
    accept_tip("Look at the separate statements too.", "stability", None)
    assert "separate statements too" in call.text("ReadSkill", query="부채비율")
    assert len(call.turn.tips) == 1
    assert "separate statements too" not in call.text("ReadSkill", query="경제")


def test_a_capability_shows_its_overrides_and_one_that_cannot_run_its_replacement(call):
    assert "overrides.terminalGrowth" in call.text("ReadCapability", query="Company.analysis")
    assert "Use the Verify tool" in call.text("ReadCapability", query="verify")
    assert all(name in call.text("ReadCapability") for name in CAPABILITIES)


def test_a_proposed_skill_is_used_only_once_the_user_accepts_it(call, home):
    draft = {"id": "moat", "title": "Moats", "keywords": ["해자"], "steps": ["Compare margins."]}
    assert "skills accept outcome f1" in call.text("ProposeSkill", **draft, capabilities=["compare"])
    assert not (home / "skills").exists()
    assert search_skills("해자가 있나?")[0].id != "moat"
    assert dartlab("skills", "accept", "outcome", "f1").returncode == 0
    assert "Compare margins." in call.text("ReadSkill", query="해자가 있나?")


def test_a_broken_skill_file_is_named_and_the_rest_work(call, home, caplog):
    (home / "skills").mkdir()
    (home / "skills" / "mine.toml").write_text('id = "mine"')
    assert "The economy" in call.text("ReadSkill", query="macro")
    assert "mine.toml" in caplog.text
