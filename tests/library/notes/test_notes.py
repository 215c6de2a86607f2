import datetime as dt
from contextlib import closing

import pytest

from dartlab.base.errors import NotFoundError, UsageError
from dartlab.checker.verdicts import Figure
from dartlab.data.model import Fact
from dartlab.data.statements.load import load_book
from dartlab.evidence.outcomes import OutcomeLedger, is_evidence
from dartlab.evidence.refs import Ref
from dartlab.evidence.schema import open_database
from dartlab.library.notes.insight import past_insight, sector_insights
from dartlab.library.notes.note import KeyFigure, Note, key_figure
from dartlab.library.notes.playbook import accept_tip, ranked_tips, tips_for
from dartlab.library.notes.remember import note_from_answer
from dartlab.library.notes.store import remove, save_notes, stored_notes
from tests.support.invented_filings import CODE, NAME, SECTOR, file_annual_report


def saved(narrative="견조하다.", company=NAME, **fields):
    return save_notes([Note(company=company, narrative=narrative, **fields)])[0]


def margin(company):
    income, revenue = (
        load_book(company).value(account, "2023") for account in ("operating_income", "revenue")
    )
    value = income.value / revenue.value * 100
    return Fact(
        company,
        "margin",
        "영업이익률",
        value,
        income.period,
        "percent",
        nature="derived",
        inputs=(income, revenue),
    )


def test_notes_come_as_documents_that_ground_nothing():
    file_annual_report()
    saved("오래된 생각", date=dt.date(2024, 1, 1))
    saved("새 생각 [v3, t1]", date=dt.date(2025, 1, 1), strengths=("현금 [v1]",))
    saved(company="삼성전자")
    report = past_insight(CODE)
    assert [document.text for document in report.documents] == ["새 생각\nStrengths: 현금", "오래된 생각"]
    assert report.tables == ()
    assert not is_evidence(Ref("d1", "doc", "", "EngineCall", "c", document=report.documents[0]))
    assert past_insight("SK하이닉스").gaps


def test_a_sector_has_its_own_notes_and_its_companies():
    saved("회사를 알기 전에 쓴 글")
    assert len(past_insight(NAME).documents) == 1
    file_annual_report()
    saved("업종 전체", company="", sector=SECTOR)
    saved("다른 업종", company="", sector="은행")
    for report in (sector_insights("정밀기기"), sector_insights(stockCode=CODE)):
        assert {document.text for document in report.documents} == {"회사를 알기 전에 쓴 글", "업종 전체"}
    assert len(past_insight(CODE).documents) == 1
    with pytest.raises(UsageError):
        sector_insights(" ")


@pytest.mark.parametrize(
    ("make", "was"),
    [
        (lambda company: key_figure(load_book(company).value("revenue", "2023")), "12조 3,000억 원"),
        (lambda company: key_figure(margin(company)), "12조 3,000억 원"),
        (lambda company: KeyFigure("매출액", "12.3조 원", "2023"), "12.3조 원"),
    ],
    ids=["filed", "derived", "typed"],
)
def test_a_note_says_when_its_figure_was_restated(make, was):
    company = file_annual_report()
    steady = key_figure(load_book(company).value("operating_income", "2023"))
    saved(
        key_figures=(make(company), steady, KeyFigure("매출액", "12조 원", "2023"), KeyFigure("?", "1", "?"))
    )
    assert "restated" not in past_insight(CODE).documents[0].text

    file_annual_report(2024, revenue=(130, 118), operating_income=(16, 15))
    text = past_insight(CODE).documents[0].text
    assert text.startswith(f"Out of date: 매출액 2023 was restated from {was} to 11조 8,000억 원 (2025")
    assert text.count("restated") == 1


def test_a_remembered_answer_loses_what_the_checker_doubted():
    company = file_annual_report()
    revenue = load_book(company).value("revenue", "2023")
    answer = (
        "## 요약\n매출은 **12.3조 원**입니다 [v1]. 이익은 9.9조 원입니다. 추세는 좋습니다.\n\n"
        "| 항목 | 값 |\n|---|---|\n| 매출 | 1 |\n\n"
        "### 강점\n- 고객이 많다\n- 점유율 70%\n\n**리스크**\n1. 환율에 약하다\n\n## 결론\n지켜본다."
    )

    def figure(text, verdict, **more):
        return Figure(text, answer.index(text), answer.index(text) + len(text), verdict, **more)

    figures = [
        figure("12.3조 원", "supported", ref="v1", fact=revenue),
        figure("9.9조 원", "contradicted", fact=revenue),
        figure("70%", "unsupported"),
    ]
    note = note_from_answer(answer, figures, None, "o-1")
    assert note.narrative == "매출은 12.3조 원입니다. 추세는 좋습니다.\n지켜본다."
    assert (note.strengths, note.weaknesses) == (("고객이 많다",), ("환율에 약하다",))
    assert (note.company_id, note.sector) == (CODE, SECTOR)
    assert [(one.ref, one.filed[0].filing) for one in note.key_figures] == [("o-1 v1", revenue.source.id)]
    assert stored_notes() == []


def test_a_long_answer_is_cut_between_sentences():
    note = note_from_answer("It rose by 12.5 points. " * 500, [], file_annual_report(), "o-1")
    assert note.narrative.endswith("points.")
    assert 1000 < len(note.narrative) <= 1200


@pytest.mark.parametrize(
    "fields", [{"narrative": " "}, {"company": ""}, {"narrative": "가" * 4001}, {"source": "\udcff"}]
)
def test_a_bad_note_is_refused_with_those_beside_it(fields):
    good = {"company": NAME, "narrative": "좋다"}
    with pytest.raises(UsageError):
        save_notes([Note(**good), Note(**good | fields)])
    assert stored_notes() == []


def test_removing_is_all_or_nothing():
    note, tip = saved(), accept_tip("Check the cash flow.", "stability")
    with pytest.raises(NotFoundError):
        remove([note.id, "n-missing"])
    assert stored_notes() == [note]
    remove([note.id, tip.id])
    assert stored_notes() == ranked_tips() == []


def use(tip, verified, unverified):
    with closing(open_database()) as database:
        ledger = OutcomeLedger(database)
        for badge in ["verified"] * verified + ["unverified"] * unverified:
            ledger.deliver(ledger.start("s", "codex"), status="completed", badge=badge, tips=[tip.id])


def test_tips_are_ranked_by_their_posterior_and_a_new_one_gets_a_turn():
    poor, lucky, proven, fair = (
        accept_tip(text, "stability") for text in ("poor", "lucky", "proven", "fair")
    )
    for tip, record in {poor: (1, 3), lucky: (1, 0), proven: (8, 2), fair: (3, 2)}.items():
        use(tip, *record)
    assert [(tip.text, round(tip.score, 2)) for tip in ranked_tips()] == [
        ("proven", 0.75),
        ("lucky", 0.67),
        ("fair", 0.57),
        ("poor", 0.33),
    ]
    accept_tip("for banks", "Stability", "은행")
    accept_tip("another intent", "valuation")
    assert [tip.text for tip in tips_for("stability", SECTOR)] == ["proven", "lucky", "fair"]
    assert [tip.text for tip in tips_for("stability", "은행 및 저축기관")] == ["proven", "lucky", "for banks"]
