"""What a verdict says: the filed value, whose value a wrong one is, restatements, and what is exempt."""

import gc
import unicodedata

import pytest

from dartlab.checker.check import MAX_CHARACTERS
from dartlab.data import companies
from dartlab.data.statements.ingest import ingest_dart_rows
from dartlab.library.verification import verify
from tests.support.checked import faults
from tests.support.invented import standard_row, store_company, store_us_company


@pytest.mark.parametrize(
    ("text", "expected", "reason"),
    [
        ("한빛전자의 2024년 영업이익은 1.7조 원입니다.", "1조 7,531억 원", "cut off, not rounded"),
        ("한빛전자의 2024년 매출은 10.99조 원입니다.", "12조 3,457억 원", "that of 한빛전자 2023 Revenue"),
        (
            "한빛전자의 2024년 영업이익은 1.30조 원입니다.",
            "1조 7,531억 원",
            "that of 한빛전자 2024 Net income",
        ),
        ("한빛전자의 2024년 매출은 8.77조 원입니다.", "12조 3,457억 원", "2024 Revenue (separate)"),
        ("한빛전자의 3Q24 매출은 9.02조 원입니다.", "3조 2,142억 원", "2024Q3YTD Revenue"),
        (
            "2024년 매출은 누리화학 4.32조, 한빛전자 4.32조.",
            "12조 3,457억 원",
            "that of 누리화학 2024 Revenue",
        ),
        ("Harbor's 2024 revenue was $3.11 million.", "$3.1059B", "wrong by a factor of 1,000"),
        ("Harbor's 2024 revenue was ₩3.11 billion.", "$3.1059B", "reported in USD, not KRW"),
        ("Harbor's 2024 gross margin rose 3.2%.", "5.91%", "percentage points"),
        ("Harbor's 2024 revenue fell 34.4%.", "34.41%", "the direction is wrong"),
    ],
)
def test_a_contradiction_gives_the_filed_value_and_the_kind_of_mistake(invented, text, expected, reason):
    [figure] = faults(verify(text))
    assert figure.verdict == "contradicted"
    assert figure.expected.startswith(expected[:5])
    assert reason in figure.reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("한빛전자의 매출은 12.3조 원입니다.", "which period"),
        ("2024년 매출은 12.3조 원입니다.", "which company"),
        ("한빛전자의 2019년 매출은 12.3조 원입니다.", "2019 Revenue is not in the stored filings"),
        ("삼성전자의 2024년 매출은 12.3조 원입니다.", "dartlab data sync 005930"),
        ("한빛전자의 2024년 영업이익은 632% 늘었습니다.", "turned positive"),
        ("Harbor's 2024 drone revenue was $3.1 billion.", '"drone" may change what it measures'),
    ],
)
def test_what_cannot_be_judged_is_unsupported_and_says_why(invented, text, reason):
    [figure] = faults(verify(text))
    assert (figure.verdict, reason in figure.reason) == ("unsupported", True), figure.reason


def test_codes_dates_list_numbers_rules_and_assumptions_are_exempt_with_a_reason(invented):
    text = (
        "### 1) 한빛전자(900001), 2025년 3월 11일 제출\n"
        "HBM3E 덕에 2024년 매출은 12.3조 원입니다. 흔히 부채비율이 200%를 넘으면 위험하다고 봅니다. "
        "할인율을 9%로 가정합니다."
    )
    checked = verify(text)
    assert {figure.text: figure.reason for figure in checked.figures if figure.verdict == "exempt"} == {
        "1": "a list or footnote number",
        "900001": "a code",
        "2025년 3월 11일": "a date or period",
        "HBM3E": "part of a name",
        "2024년": "a date or period",
        "200%": "a rule of thumb",
        "9%": "a stated assumption",
    }
    assert checked.status == "verified"


def test_decomposed_hangul_as_macos_saves_it_reads_the_same(invented):
    text = unicodedata.normalize(
        "NFD", "한빛전자의 2024년 매출은 12조 3,457억 원으로 전년 대비 12.4% 늘었다."
    )
    assert [figure.verdict for figure in verify(text).figures] == ["exempt", "supported", "supported"]


def test_a_text_with_nothing_to_check_is_not_verified(invented):
    assert verify("한빛전자는 2024년에 좋았습니다.").reasons == ["the text has no figure to check"]


def test_a_text_past_the_limit_is_unverified_unread(invented):
    checked = verify("한빛전자의 2024년 매출은 12.3조 원입니다. ".ljust(MAX_CHARACTERS + 1))
    assert (checked.status, checked.figures) == ("unverified", [])
    assert "at most 100,000" in checked.reasons[0]


@pytest.fixture
def restated():
    """2023 revenue was 200 and became 160 when a business was sold; operating income was 20, then 24."""
    companies.remember([companies.Sighting("900003", "새솔산업", listed=True)])
    for year, figures in {2023: [(200, 150), (20, 15)], 2024: [(176, 160), (22, 24)]}.items():
        rows = [
            standard_row(account, year, 4)
            | {"thstrm_amount": now * 10**8, "frmtrm_amount": before * 10**8, "currency": "KRW"}
            for account, (now, before) in zip(("revenue", "operating_income"), figures, strict=True)
        ]
        ingest_dart_rows(rows, stock_code="900003", scope="consolidated")


def test_any_filed_vintage_supports_a_figure_with_a_note(restated):
    [first] = (f for f in verify("새솔산업 2023년 매출 200억 원").figures if f.verdict == "supported")
    [later] = (f for f in verify("새솔산업 2023년 매출 160억 원").figures if f.verdict == "supported")
    assert "restated to 160억 원" in first.reason
    assert "first filed as 200억 원" in later.reason


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("2023년 영업이익률 10.0%", "verified"),
        ("2023년 영업이익률 15.0%", "verified"),
        ("2023년 영업이익률 12.0%", "unverified"),  # the new profit on the old revenue
        ("2024년 매출 10.0% 증가", "verified"),
        ("2024년 매출 12.0% 감소", "unverified"),  # against the revenue before the sale
    ],
)
def test_one_calculation_never_mixes_vintages(restated, claim, status):
    assert verify(f"새솔산업 {claim}").status == status


@pytest.mark.parametrize("is_on", [True, False])
def test_checking_leaves_the_garbage_collector_as_it_was(invented, is_on):
    gc.enable() if is_on else gc.disable()
    try:
        verify("한빛전자의 2024년 매출은 12.3조 원이다.")
        assert gc.isenabled() == is_on
    finally:
        gc.enable()


def test_in_korean_a_name_that_is_also_a_ticker_abroad_is_the_korean_company():
    store_company({"2024": {"revenue": 2_500_000_000_000}}, name="HB")
    store_us_company({"2024": {"revenue": 900_000_000}}, ticker="HB")
    assert verify("HB의 2024년 매출은 2.5조 원이다.").status == "verified"
    assert verify("HB's 2024 revenue was $900 million.").status == "unverified"
