import pytest
from pytest import approx

from dartlab.base.errors import UsageError
from dartlab.library.market import compare, industry, scan, searchCompany
from tests.support.invented import store_company, store_us_company
from tests.support.worked import (
    BILLION,
    check_lineage,
    gap,
    number,
    row,
    store_peers,
    store_quote,
    worked_company,
)


def names(result):
    return [each.label for each in result.tables[0].rows] if result.tables else []


def store_grower(code, name, revenue, profit, **options):
    years = range(2025 - len(revenue), 2025)
    figures = {
        str(year): {
            "revenue": sales * BILLION,
            "operating_income": earned * BILLION,
            "net_income": earned * BILLION,
        }
        for year, sales, earned in zip(years, revenue, profit, strict=True)
    }
    store_company(figures, code=code, name=name, **options)


def test_growth_candidates_need_all_three_rates_size_three_years_and_no_change_of_sign():
    store_grower("900100", "성장", (100, 150, 225), (10, 20, 40))
    store_grower("900200", "이익정체", (100, 200, 400), (10, 10, 10))
    store_grower("900300", "소형", (10, 30, 90), (1, 3, 9))
    store_grower("900400", "신생", (100, 900), (10, 90))
    store_grower("900500", "흑자전환", (100, 200, 400), (-10, 20, 40))
    store_grower("900600", "중간적자", (100, 200, 400), (10, -20, 40))
    store_grower("900700", "엔화", (100, 200, 400), (10, 20, 40), currency="JPY")
    store_grower("900800", "기준변경", (400,), (40,))
    store_company(
        {
            "2022": {"revenue": BILLION, "operating_income": 1, "net_income": 1},
            "2023": {"revenue": BILLION, "operating_income": 1, "net_income": 1},
        },
        code="900800",
        name="기준변경",
        scope="separate",
    )
    result = scan("성장")
    assert names(result) == ["성장"]
    assert (number(result, "revenue:cagr"), number(result, "net_income:cagr")) == (approx(50), approx(100))
    assert row(result, "Companies that meet")[0].value == 1
    assert scan("growth", filters="revenue > 9조").frame.is_empty()
    assert names(scan("growth", filters="revenue >= 500억")) == ["소형", "성장"]
    check_lineage(result)


@pytest.mark.parametrize(
    "filters",
    [
        ["operating_margin >= 12", "매출액 < 1조"],
        "영업이익률 ≥ 12%, revenue < 1,000,000,000,000",
        {"operating margin": 12, "revenue": "<1e12"},
    ],
)
def test_any_ratio_with_filters(filters):
    store_peers([5, 12, 20])
    worked_company()
    assert names(scan("OPM", filters)) == ["동료910020", "동료910010"]


def test_order_limit_industry_and_exchange():
    store_peers([5, 12, 20], exchange="KOSDAQ")
    store_peers([50], first_code=930000, industry="다른 업종", exchange="KOSPI", products="반도체 장비")
    assert names(scan("profitability", order="asc", limit=1)) == ["동료910000"]
    assert names(scan("profitability", industry="부품", limit=1)) == ["동료910020"]
    assert (
        names(scan("profitability", industry="반도체"))
        == names(scan("profitability", exchange="코스피"))
        == ["동료930000"]
    )
    assert scan("profitability").frame["Operating margin"].to_list() == [50, 20, 12, 5]


def test_value_leaves_out_losses_and_does_not_look_ahead():
    store_peers([10, -10])
    for code in ("910000", "910010"):
        store_quote(code, 150)
    worked_company()
    assert names(scan("value")) == ["동료910000", "한빛전자"]
    assert gap(scan("value", period=2023), "no company stored", "P/E")


def test_the_default_period_is_one_that_most_companies_have():
    store_peers([5, 12, 20])
    store_company({"2025": {"revenue": 900 * BILLION, "net_income": 1}})
    assert scan("revenue").dataAsOf.latest_period == "2024"
    assert names(scan("revenue", period=2025)) == ["한빛전자"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"axis": "luck"}, "an axis \\(growth, profitability"),
        ({"axis": "wacc"}, "cannot be scanned"),
        ({"filters": "roe is high"}, "is not a filter"),
        ({"period": 9999}, "from 1900"),
        ({"limit": 0}, "limit is from 1"),
        ({"market": "JP"}, "KR, US"),
    ],
)
def test_wrong_scans(arguments, message):
    with pytest.raises(UsageError, match=message):
        scan(**arguments)


def test_an_empty_store_gives_gaps():
    for result in (scan("growth"), scan("audit"), industry()):
        assert (result.tables, result.assessmentStatus) == ((), "partial")


def test_an_industry_by_name_or_by_company_and_the_list_of_industries():
    store_peers([5, 10, 12, 20, 30])
    worked_company()
    result = industry("부품")
    assert names(result)[0] == "한빛전자"
    assert number(result, "operating_margin", variant="median of 부품 제조업") == 13.5
    assert result == industry("한빛전자") == industry(stockCode="900010")
    assert [float(cell.value) for cell in row(industry(), "부품 제조업")] == [6, 25, 13.5]
    with pytest.raises(LookupError, match="such as: 부품 제조업"):
        industry("조선")
    check_lineage(result)


def test_a_comparison_takes_the_last_shared_year_and_one_scope():
    worked_company()
    store_company({"2023": {"revenue": 7, "net_income": 1}}, code="900010", scope="separate")
    store_company({"2023": {"revenue": 9, "net_income": 1}}, code="900020", name="두리", scope="separate")
    result = compare("한빛전자, 두리", "revenue")
    assert [(fact.value, fact.period.label, fact.scope) for fact in result.facts] == [
        (7, "2023", "separate"),
        (9, "2023", "separate"),
    ]


def test_a_comparison_across_currencies_says_so():
    worked_company()
    store_us_company({"2024": {"revenue": 50, "net_income": 10}})
    result = compare(["900010", "HRBR"], ["순이익률", "PER"])
    assert [fact.value for fact in result.facts] == [10, 20, 20]
    assert row(result, "Currency") == ("KRW", "USD")
    assert any("not converted" in note for note in result.notes)
    assert gap(result, "P/E of Harbor")


def test_finding_a_company():
    worked_company()
    assert row(searchCompany("한빛"), "한빛전자") == ("900010", "KR", "-", "부품 제조업")
    assert "No company matches" in searchCompany("없는이름").notes[0]


def test_a_scan_of_a_small_part_of_the_market_says_so():
    worked_company()
    store_peers([1, 2, 3])
    assert gap(scan("roe"), "Most listed companies", "data sync")
    assert not gap(scan("operating_margin"), "Most listed companies")


def test_filters_as_bounds_and_a_bare_level_that_could_be_a_ceiling():
    store_peers([5, 10, 20])
    assert names(scan("operating_margin", {"operating_margin": {"min": 6, "lt": 20}})) == ["동료910010"]
    with pytest.raises(UsageError, match="debt_ratio <= 100"):
        scan("roe", {"debt_ratio": 100})
    with pytest.raises(UsageError, match="as its exchange"):
        scan("roe", market="KOSPI")


@pytest.mark.parametrize("name", ["Semiconductors", "chip industry", "반도체 업종"])
def test_a_korean_industry_by_its_everyday_name(name):
    store_peers([5], industry="반도체 제조업")
    store_peers([9], first_code=920000)
    assert names(industry(name)) == ["동료910000"]


def test_an_operating_margin_above_revenue_is_explained():
    store_peers([200, 10])
    high, usual = (each.cells[1] for each in scan("operating_margin").tables[0].rows)
    assert "associates" in high.warnings[0]
    assert not usual.warnings
