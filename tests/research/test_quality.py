"""An answer against its conversation's evidence: citations, documents, the capsule and the badge."""

import datetime as dt
import json
from decimal import Decimal

import pytest
from msgspec.structs import replace

from dartlab.base.errors import UsageError
from dartlab.data import companies
from dartlab.data.model import Document, Source
from dartlab.engines import measures
from dartlab.research.capsule import MAX_CONTEXT_BYTES, build_capsule
from dartlab.research.quality import assess
from dartlab.research.result import AppContext, AskRequest
from tests.support.checked import assert_judged, fact, faults, invented, invented_folder  # noqa: F401
from tests.support.quoting import Evidence

pytestmark = pytest.mark.usefixtures("invented")


@pytest.fixture
def refs():
    evidence = Evidence()
    revenue = fact("한빛전자", "revenue", "2024")
    in_2025 = replace(revenue.period, year=2025, start=dt.date(2025, 1, 1), end=dt.date(2025, 12, 31))
    today = replace(revenue.period, kind="day", year=2025, start=None, end=dt.date(2025, 6, 2))
    guess = replace(revenue, nature="estimate", source=None, vintages=(), period=in_2025)
    worth = replace(
        guess, account="value_per_share", label="Estimated value per share", unit="per_share", period=today
    )
    evidence.add(
        revenue,  # v1
        fact("한빛전자", "operating_income", "2024"),
        fact("한빛전자", "revenue", "2023"),
        fact("누리화학", "revenue", "2024"),
        fact("누리화학", "revenue", "2023"),  # v5
        measures.compute("operating_margin", lambda account: fact("한빛전자", account, "2024")),
        replace(guess, value=Decimal(13_500 * 10**9)),
        replace(worth, value=Decimal(41_200), variant="bear"),
        replace(worth, value=Decimal(88_700), variant="bull"),
        replace(
            worth, account="price", label="Share price", nature="observed", scope=None, value=Decimal(56_800)
        ),  # v10
        replace(
            revenue,
            company=None,
            account="operating_margin",
            label="Operating margin",
            unit="percent",
            currency=None,
            value=Decimal("6.31"),
            variant="industry median",
            vintages=(),
        ),
        replace(
            revenue,
            account="computed:영업이익",
            label="영업이익",
            nature="derived",
            value=Decimal(5 * 10**12),
            vintages=(),
        ),
        fact("한빛전자", "revenue", "2024", scope="separate"),  # v13
    )
    source = Source("DART", "20250311000001", "사업보고서", dt.date(2025, 3, 11))
    hanbit, nuri = companies.resolve("한빛전자"), companies.resolve("누리화학")
    for company, kind, text in (
        (hanbit, "audit_opinion", "unqualified"),  # d1
        (nuri, "audit_opinion", "adverse"),
        (hanbit, "key_audit_matter", "1. 재고자산의 순실현가능가치 평가\n2. 영업권 손상검사"),
        (hanbit, "section", "당사의 수주잔고는 3조 1,500억원입니다. 센서를 만듭니다."),
        (hanbit, "note", "수주잔고는 9조 원이다."),  # d5
    ):
        evidence.recorder.document(Document(company, kind, kind, text, source, revenue.period))
    evidence.recorder.other("skill", "Statements", {"id": "statements"})
    return evidence.refs


def badge(answer, refs, question="한빛전자 어때?", **options):
    capsule = build_capsule(AskRequest(question), None)
    options = {"grounded": True, "status": "completed"} | options
    return assess(answer, question=question, capsule=capsule, refs=refs, **options)


@pytest.mark.parametrize(
    "answer",
    [
        "한빛전자의 2024년 영업이익률은 ⟦12.4%⟧입니다 [v6].",
        "한빛전자의 2023년 영업이익률은 ⟦14.2%⟧입니다 [v6].",
        "한빛전자의 2024년 영업이익률은 14.2%입니다 [v6]. 수주잔고는 ⟦9조 원⟧입니다.",
    ],
)
def test_failure_kind_37_cited_but_wrong_figure(refs, answer):
    assert_judged(answer, lambda text: badge(text, refs))


@pytest.mark.parametrize("written", ["12.3조 원", "12조 3,457억 원", "⟦12.4조 원⟧"])
def test_failure_kind_38_right_figure_rejected(refs, written):
    assert_judged(f"한빛전자의 2024년 매출은 {written}입니다 [v1].", lambda text: badge(text, refs))


@pytest.mark.parametrize(
    "answer",
    [
        "2024년 매출은 **12조 3,457억 원**[v1]으로 전년(10조 9,876억 원 [v3])보다 12.4% 늘었습니다 [v1, v3].",
        "Revenue was ₩12.3tn and operating income ₩1.75tn in 2024. [v1][v2]",
        "매출은 12.3조 원 [v1], 전년 대비 12.4% 증가했습니다.",
        "최근 연간 매출은 12.3조 원이고 전년은 11.0조 원입니다.",
        "2024년 매출은 12.3조 원이고 이익도 늘었습니다 [v2].",
        "2024년 매출 ⟦12.3조 원⟧ [v2], 영업이익 ⟦1.75조 원⟧ [v1]",
        "2024년 매출은 12.3조 원입니다 [v1]. 전망도 밝습니다 ⟦[v99]⟧.",
        "2024년 매출은 ⟦4.3조 원⟧입니다 [v4].",
        "2024년 매출은 ⟦8.8조 원⟧입니다 [v13].",
        "2024년 별도 매출은 8.8조 원입니다 [v13].",
        "2024년 센서 매출은 ⟦12.3조 원⟧입니다 [v1].",
        "2024년 배당금은 ⟦12.3조 원⟧입니다 [v1].",
        "2024년 순이익은 ⟦1.30조 원⟧입니다.",  # true, but not in this conversation
        "2024년 영업이익은 ⟦5조 원⟧입니다 [v12].",  # the model's own name for a sum of its own
        "2025년 매출은 13.5조 원으로 추정됩니다 [v7].",
        "2025년 매출은 ⟦13.5조 원⟧입니다 [v7].",
        "2024년 매출은 12.3조 원입니다. 주가는 56,800원(2025-06-02 종가) [v10]입니다.",
        "2024년 말 주가는 ⟦56,800원⟧입니다 [v10].",
        "추정 주당가치는 약세 시나리오에서 41,200원 [v8], 강세 시나리오에서 88,700원 [v9]입니다.",
        "Bear case value per share: ⟦88,700원⟧ [v9]",
        "2024년 영업이익률은 14.2% [v6]로 업종 중앙값 6.3% [v11]보다 높습니다.",
        "2024년 영업이익률은 ⟦6.3%⟧입니다 [v11].",
        "수주잔고는 3조 1,500억 원입니다 [d4].",
        "수주잔고는 ⟦3조 5,100억 원⟧입니다 [d4].",
        "수주잔고는 ⟦9조 원⟧입니다 [d5].",
        "2024년 매출은 ⟦3조 1,500억 원⟧입니다 [d4].",
        "2024년 감사의견은 적정입니다 [d1] (2025년 3월 11일 제출).",
        "2024년 감사의견은 적정입니다 [d1] (⟦2025년 4월 11일⟧ 제출).",
        "2024년 감사의견은 ⟦한정⟧입니다 [d1].",
        "2023년 감사의견은 ⟦적정⟧입니다 [d1].",
        "The 2024 audit opinion was unqualified [d1]; it was not a qualified opinion.",
        "The 2024 audit opinion was ⟦qualified⟧ [d1].",
        "2024년 감사의견은 한빛전자가 적정, 누리화학은 부적정입니다 [d1, d2].",
        "누리화학의 2024년 감사의견은 ⟦적정⟧입니다 [d2].",
        "2024년 핵심감사사항은 다음과 같습니다 [d3]:\n\n1. 재고자산 순실현가능가치 평가\n2. 영업권 손상 검사",
        "2024년 핵심감사사항은 ⟦수익 인식의 기간 귀속⟧입니다 [d3].",
        "사업보고서에 따르면 센서를 만듭니다 [d4].",
        "사업⟦보고서에 따르면⟧ 로켓을 만듭니다.",
    ],
)
def test_figures_and_documents_are_judged_against_the_conversation(refs, answer):
    assert_judged(answer, lambda text: badge(text, refs))


def test_an_uncited_figure_gets_the_ref_of_the_one_fact_that_it_fits(refs):
    quality = badge("매출은 11.0조 원입니다.", refs)
    assert [(figure.verdict, figure.ref) for figure in quality.figures] == [("supported", "v3")]


def test_the_question_says_what_a_bare_answer_is_of(refs):
    assert badge("12.3조 원입니다.", refs, "한빛전자 2024년 매출은?").status == "verified"
    assert (
        faults(badge("11.0조 원입니다 [v3].", refs, "한빛전자 2024년 매출은?"))[0].verdict == "contradicted"
    )


@pytest.mark.parametrize(
    "answer",
    [
        "아니요, 15조 원이 아니라 12.3조 원입니다.",
        "No. It was ₩12.3tn, not ₩15tn.",
        "네, 2024년 매출은 ⟦15조 원⟧입니다. 정확히는 12.3조 원입니다.",
        "말씀하신 대로 매출은 ⟦15조 원⟧입니다.",
    ],
)
def test_the_users_number_is_exempt_only_where_the_answer_does_not_assert_it(refs, answer):
    assert_judged(answer, lambda text: badge(text, refs, "한빛전자 2024년 매출이 15조 원 맞아?"))


def test_every_required_cell_must_be_covered(refs):
    question = "한빛전자와 누리화학의 2023~2024년 매출 비교"
    table = "| 매출 | 2023 | 2024 |\n|---|---|---|\n| 한빛전자 | 11.0조 | 12.3조 |\n| 누리화학 | {} | 4.3조 |"
    assert badge(table.format("4.7조"), refs, question).status == "verified"
    partial = badge(table.format("n/a"), refs, question)
    assert (len(partial.required_claim_cells), len(partial.covered_claim_cells)) == (4, 3)
    assert partial.reasons == ["asked for, but given no supported figure: 900002 revenue 2023"]


def test_companies_are_compared_on_the_same_axes(refs):
    question = "한빛전자와 누리화학 매출 비교"
    assert (
        "different periods"
        in badge("한빛전자 2024년 매출 12.3조, 누리화학 2023년 매출 4.7조", refs, question).reasons[0]
    )
    assert (
        "mix consolidated"
        in badge("2024년 매출: 누리화학 4.3조, 한빛전자 별도 8.8조", refs, question).reasons[0]
    )
    assert (
        "3 years" in badge("매출은 2023년 11.0조, 2024년 12.3조", refs, "한빛전자 최근 3년 매출").reasons[0]
    )


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"grounded": False}, "unverified"),
        ({"status": "incomplete"}, "unverified"),
        ({"status": "failed"}, "failed"),
    ],
)
def test_a_right_answer_still_needs_a_completed_and_grounded_turn(refs, options, status):
    assert badge("2024년 매출은 12.3조 원입니다.", refs, **options).status == status


def test_a_skill_grounds_only_an_answer_about_dartlab_itself(refs):
    skill = [ref for ref in refs if ref.kind == "skill"]
    assert badge("It has 9 tools [s1].", skill, "What can DartLab do?", grounded=False).status == "verified"
    assert badge("It has 9 tools.", [], "What can DartLab do?", grounded=False).status == "unverified"
    assert badge("좋아 보입니다 [s1].", skill, "반도체 업황 어때?", grounded=False).status == "unverified"
    assert (
        badge("한빛전자 매출은 9조 원 [s1].", skill, "DartLab이 뭐야?", grounded=False).status == "unverified"
    )


def test_a_company_in_a_usage_example_is_not_what_the_answer_is_about(refs):
    skill = [ref for ref in refs if ref.kind == "skill"]
    usage = '`dartlab.Company("한빛전자").show("IS")`라고 씁니다 [s1]. 최근 5개 기간을 보여 줍니다.'
    assert badge(usage, skill, "DartLab 어떻게 써?", grounded=False).status == "verified"
    claim = f"{usage} 한빛전자 직원은 9,000명입니다."
    assert badge(claim, skill, "DartLab 어떻게 써?", grounded=False).status == "unverified"


def cells(capsule):
    return [(cell.target, cell.metric, cell.period) for cell in capsule.cells]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (
            "한빛전자 3Q24 매출과 영업이익률",
            [("900001", "revenue", "2024Q3"), ("900001", "operating_margin", "2024Q3")],
        ),
        ("How fast did HRBR's revenue grow from 2022 to 2024?", [("HRBR", "revenue:change", "2024")]),
        ("900002 2024년 감사의견", [("900002", "audit_opinion", "2024")]),
        ("한빛전자 센서 매출은?", [("900001", "", "")]),
        ("AI 관련 종목 찾아줘", []),
    ],
)
def test_the_capsule_splits_a_question_into_cells(question, expected):
    assert cells(build_capsule(AskRequest(question), None)) == expected


def test_a_follow_up_keeps_what_it_does_not_change():
    first = build_capsule(AskRequest("2024년 매출은?", AppContext(company="한빛전자")), None)
    assert cells(build_capsule(AskRequest("그럼 2023년은?"), first)) == [("900001", "revenue", "2023")]
    assert cells(build_capsule(AskRequest("영업이익은?"), first)) == [("900001", "operating_income", "2024")]
    assert cells(build_capsule(AskRequest("누리화학은?"), first)) == [("900002", "revenue", "2024")]
    assert cells(build_capsule(AskRequest("고마워"), first)) == []


def test_the_capsule_is_sent_within_the_context_limit():
    def sent(note):
        request = AskRequest("한빛전자 2024년 매출", AppContext(dashboard_snapshot={"note": note}))
        return build_capsule(request, None).prompt_block.partition("\n")[2]

    assert json.loads(sent("x"))["claimCellContract"]["periods"] == ["2024"]
    assert len(sent("x" * (MAX_CONTEXT_BYTES - 60)).encode()) <= MAX_CONTEXT_BYTES
    with pytest.raises(UsageError, match="16,384"):
        sent("x" * MAX_CONTEXT_BYTES)


@pytest.mark.parametrize(
    ("words", "supported"),
    [
        ("미국 실질 GDP 성장률은 2024년 2.53% [v1]로, 10년 평균 2.44% [v2]보다 높습니다.", True),
        ("미국 실질 GDP 성장률은 2024년 2.53% [v1]로, 5년 평균 2.44% [v2]보다 높습니다.", False),
        ("미국 실질 GDP 성장률은 2024년 2.44% [v2]입니다.", False),
        ("미국 실질 GDP 성장률은 10년 평균 2.53% [v1]입니다.", False),
    ],
)
def test_a_mean_over_years_supports_only_a_figure_called_that_mean(words, supported):
    growth = replace(
        fact("한빛전자", "revenue", "2024"),
        company=None,
        account="gdp_growth",
        label="Real GDP growth",
        unit="percent",
        currency=None,
        scope=None,
        source=None,
        vintages=(),
        nature="derived",
    )
    evidence = Evidence()
    evidence.add(
        replace(growth, value=Decimal("2.53"), variant="US"),
        replace(growth, value=Decimal("2.44"), variant="US, ten-year mean"),
    )
    capsule = build_capsule(AskRequest("경제 어때?"), None)
    quality = assess(
        words, question="경제 어때?", capsule=capsule, refs=evidence.refs, grounded=True, status="completed"
    )
    assert (not faults(quality)) == supported
