"""Ways in which other systems have got figures wrong (kinds 26 to 32), on invented companies."""

import datetime as dt
from decimal import Decimal

import pytest

from dartlab.data.statements.load import load_book
from tests.support.invented import (
    NO_ID,
    dart_row,
    korean_book,
    sec_fact,
    standard_row,
    store_company,
    us_book,
)


def test_26_cumulative_cash_flow_is_not_shown_as_a_quarter():
    cumulative = {"2024Q2YTD": {"operating_cash_flow": 70}, "2024Q3YTD": {"operating_cash_flow": 100}}
    quarter = load_book(store_company(cumulative)).value("operating_cash_flow", "2024Q3")
    assert (quarter.value, quarter.nature, quarter.formula) == (30, "derived", "{0} - {1}")
    assert [(each.value, each.period.label) for each in quarter.inputs] == [
        (100, "2024Q3YTD"),
        (70, "2024Q2YTD"),
    ]
    assert (quarter.period.start, quarter.period.end) == (dt.date(2024, 7, 1), dt.date(2024, 9, 30))


def test_26_without_the_half_year_the_quarter_is_missing():
    book = load_book(store_company({"2024Q3YTD": {"operating_cash_flow": 100}}))
    with pytest.raises(LookupError, match="2024Q2YTD, which must be subtracted, is missing"):
        book.value("operating_cash_flow", "2024Q3")


def test_26_a_year_to_date_filed_in_the_three_month_column_warns():
    book = korean_book(standard_row("net_income", 2024, 3, thstrm_amount=100, thstrm_add_amount=100))
    assert "same profit for three months" in book.value("net_income", "2024Q3").warnings[0]


@pytest.mark.parametrize("year_end_month", [3, 0], ids=["listed", "known only from the receipts"])
def test_27_a_march_year_end_has_its_own_dates_and_fiscal_years(year_end_month):
    book = korean_book(
        standard_row("revenue", 2024, 4, thstrm_amount=400, rcept_no="20240625000001"),
        standard_row("revenue", 2024, 1, thstrm_amount=110, rcept_no="20240814000001"),
        year_end_month=year_end_month,
    )
    year, quarter = book.value("revenue", "2024").period, book.value("revenue", "2025Q1").period
    assert (year.start, year.end) == (dt.date(2023, 4, 1), dt.date(2024, 3, 31))
    assert (quarter.start, quarter.end) == (dt.date(2024, 4, 1), dt.date(2024, 6, 30))
    assert book.get("revenue", "2024Q1") is None


def test_27_a_quarter_ending_on_2_july_is_the_second_whichever_column_comes_first():
    filing = {"form": "10-Q", "filed": "2022-08-01", "fy": 2021, "fp": "Q3"}
    book = us_book(
        sec_fact("Revenues", "2021-04-04", "2021-07-03", 80, **filing),
        sec_fact("Revenues", "2022-04-03", "2022-07-02", 90, **filing),
        sec_fact("Revenues", "2022-01-02", "2022-07-02", 175, **filing),
    )
    assert book.value("revenue", "2022Q2").period.end == dt.date(2022, 7, 2)
    assert [book.value("revenue", period).value for period in ("2021Q2", "2022Q2", "2022Q2YTD")] == [
        80,
        90,
        175,
    ]
    assert book.get("revenue", "2022Q3") is None


def test_28_a_fallback_to_separate_is_labelled_and_no_growth_crosses_scopes():
    store_company({"2023": {"revenue": 150}})
    book = load_book(store_company({"2023": {"revenue": 100}, "2024": {"revenue": 110}}, scope="separate"))
    assert (book.value("revenue", "2023").scope, book.value("revenue", "2023").warnings) == (
        "consolidated",
        (),
    )
    fallback = book.value("revenue", "2024")
    assert (fallback.value, fallback.scope) == (110, "separate")
    assert "Separate statements" in fallback.warnings[0]
    with pytest.raises(LookupError, match="only a separate one"):
        book.value("revenue", "2024", scope="consolidated")
    with pytest.raises(LookupError, match="first is consolidated and the second separate"):
        book.pair("revenue", "2023", "2024")
    assert [fact.value for fact in book.pair("revenue", "2023", "2024", scope="separate")] == [100, 110]


def test_28_an_account_missing_from_the_consolidated_statement_is_not_taken_from_the_separate_one():
    store_company({"2023": {"revenue": 150}})
    book = load_book(store_company({"2023": {"revenue": 100, "rnd": 7, "배당수익": 3}}, scope="separate"))
    assert book.get("rnd", "2023") is None
    assert book.get("배당수익", "2023") is None


def test_29_a_near_match_is_offered_and_never_taken():
    book = load_book(
        store_company({"2024": {"Ⅶ. 법인세비용": 20, "법인세비용차감전순이익(손실)": 100, "외환차익": 3}})
    )
    assert book.value("법인세비용차감전순이익", "2024").value == 100
    assert book.value("법인세비용", "2024").value == 20
    with pytest.raises(LookupError, match=r"'외환차손'\. Candidates: 외환차익"):
        book.value("외환차손", "2024")


def test_29_a_label_filed_twice_gives_the_candidates():
    book = korean_book(
        dart_row("BS", "ifrs-full_CurrentProvisions", "충당부채", 2024, thstrm_amount=5),
        dart_row("BS", "ifrs-full_NoncurrentProvisions", "충당부채", 2024, thstrm_amount=9),
    )
    with pytest.raises(LookupError, match=r"Candidates: .*BS:충당부채 \[NoncurrentProvisions\]"):
        book.value("충당부채", "2024")
    assert book.value("BS:충당부채 [NoncurrentProvisions]", "2024").value == 9


def test_30_revenue_is_found_per_period_and_keeps_its_filed_label():
    book = korean_book(
        dart_row("IS", "ifrs_Revenue", "수익(매출액)", 2017, thstrm_amount=1),
        dart_row("CIS", "ifrs-full_Revenue", "매출", 2018, thstrm_amount=2),
        dart_row("CIS", NO_ID, "I. 영 업 수 익", 2019, thstrm_amount=3),
    )
    facts = [book.value("revenue", year) for year in (2017, 2018, 2019)]
    assert [(fact.value, fact.label) for fact in facts] == [
        (1, "수익(매출액)"),
        (2, "매출"),
        (3, "영 업 수 익"),
    ]


def test_30_a_us_filer_may_change_its_revenue_tag():
    book = us_book(
        sec_fact("SalesRevenueNet", "2017-01-01", "2017-12-31", 1, "10-K", "2018-02-01"),
        sec_fact("Revenues", "2018-01-01", "2018-12-31", 2, "10-K", "2019-02-01"),
    )
    assert [book.value("revenue", year).value for year in (2017, 2018)] == [1, 2]


@pytest.mark.parametrize("heading", [{}, {"revenue": 0}], ids=["no line", "a heading filed as zero"])
def test_30_a_bank_has_no_revenue_rather_than_zero(heading):
    figures = {"net_interest_income": 40, "interest_income": 90, "net_income": 10, "total_assets": 900}
    book = load_book(store_company({"2024": figures | heading}))
    assert book.is_financial
    for name in ("revenue", "매출액"):
        with pytest.raises(LookupError, match=r"not reported|only a heading"):
            book.value(name, "2024")


def test_31_a_table_in_millions_keeps_eps_in_won_and_losses_negative():
    company = store_company(
        {"2024": {"eps_basic": "1,250", "operating_income": "△300", "pretax_income": "(300)"}},
        currency="백만원",
    )
    values = [
        load_book(company).value(name, "2024").value
        for name in ("eps_basic", "operating_income", "pretax_income")
    ]
    assert values == [1250, -300_000_000, -300_000_000]


def test_31_eps_that_was_multiplied_by_the_tables_unit_is_refused():
    book = load_book(store_company({"2024": {"net_income": 900_000_000_000, "eps_basic": 1_250_000_000}}))
    for name in ("eps_basic", "기본주당이익"):
        with pytest.raises(LookupError, match="out of scale"):
            book.value(name, "2024")


def test_31_a_20_f_stays_in_euros_despite_a_convenience_translation():
    filing = {"form": "20-F", "filed": "2025-03-01", "taxonomy": "ifrs-full"}
    book = us_book(
        sec_fact("Revenue", "2024-01-01", "2024-12-31", 1080, unit="USD", **filing),
        sec_fact("Revenue", "2024-01-01", "2024-12-31", 1000, unit="EUR", **filing),
        sec_fact("Revenue", "2023-01-01", "2023-12-31", 900, unit="EUR", **filing),
    )
    fact = book.value("revenue", "2024")
    assert (fact.value, fact.currency) == (1000, "EUR")


def annual_eps(year, eps, filed_in):
    period = f"{year}-01-01", f"{year}-12-31"
    return [
        sec_fact("EarningsPerShareBasic", *period, eps, "10-K", f"{filed_in}-02-01", unit="USD/shares"),
        sec_fact(
            "NetIncomeLoss", *period, 8_000_000 + (year - 2023) * 1_000_000, "10-K", f"{filed_in}-02-01"
        ),
    ]


def test_32_eps_is_not_compared_across_a_split():
    book = us_book(*annual_eps(2023, 8.0, 2024), *annual_eps(2024, 0.9, 2025))
    assert "share count rose about 10.0-fold" in book.value("eps_basic", "2023").warnings[0]
    assert book.value("eps_basic", "2024").warnings == ()
    with pytest.raises(LookupError, match="different share bases"):
        book.pair("eps_basic", "2023", "2024")


def test_32_eps_presented_again_after_the_split_can_be_compared():
    book = us_book(*annual_eps(2023, 8.0, 2024), *annual_eps(2023, 0.8, 2025), *annual_eps(2024, 0.9, 2025))
    assert [fact.value for fact in book.pair("eps_basic", "2023", "2024")] == [Decimal("0.8"), Decimal("0.9")]
    assert any("Not comparable" in text for text in book.value("eps_basic", "2023", vintage="first").warnings)


@pytest.mark.parametrize("period", ["2024Q4", "2025Q1TTM"])
def test_32_eps_is_never_added_or_subtracted(period):
    periods = {"2024Q1": 100, "2024Q3YTD": 300, "2024": 400, "2025Q1": 120}
    book = load_book(
        store_company({label: {"eps_basic": eps, "revenue": eps} for label, eps in periods.items()})
    )
    assert book.get("revenue", period)
    with pytest.raises(LookupError, match="cannot be added or subtracted"):
        book.value("eps_basic", period)
