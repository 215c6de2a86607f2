from pytest import approx

from dartlab.engines.overrides import CreditOverrides
from tests.support.worked import assumption, check_lineage, find, gap, number, row, worked_company


def test_scores_and_limits():
    result = worked_company().credit()
    assert (number(result, "altman_z"), row(result, "Altman Z (")[-1]) == (approx(3.204), "safe")
    assert number(result, "piotroski_f") == 9
    assert number(result, "ratios_within_limits") == 6
    assert result.assessmentStatus == "complete"
    check_lineage(result)


def test_each_piotroski_signal_can_fail():
    worse = {
        "revenue": 700,
        "cost_of_sales": 600,
        "gross_profit": 100,
        "net_income": -10,
        "net_income_parent": -20,
        "operating_cash_flow": -30,
        "long_term_debt": 390,
        "current_assets": 330,
        "share_capital": 60,
    }
    assert number(worked_company(changed=worse).credit(), "piotroski_f") == 0


def test_a_signal_that_cannot_be_read_is_not_a_failed_one():
    result = worked_company(without=("share_capital",)).credit()
    assert (number(result, "piotroski_f"), find(result, "piotroski_f").variant) == (
        8,
        "on 8 of the 9 signals",
    )
    assert gap(result, "share capital is not reported")


def test_stress():
    result = worked_company().credit({"scenarioStress": "Severe"})
    stressed = {
        fact.account: number(result, fact.account, variant="under stress")
        for fact in result.facts
        if fact.variant == "under stress"
    }
    # Revenue falls a quarter, the margin from 15% to 7%, and 400 of borrowings cost three points more.
    assert stressed == approx(
        {
            "revenue": 750,
            "operating_income": 52.5,
            "interest_burden": 37,
            "interest_coverage": 52.5 / 37,
            "operating_cash_flow": 70.5,
            "ocf_to_debt": 17.625,
        }
    )
    deep = worked_company().credit({"scenarioStress": 60})
    assert number(deep, "revenue", variant="under stress") == 400
    assert assumption(deep, "scenarioStress").extreme


def test_each_what_if_ratio_moves_the_count_and_leaves_the_record_alone():
    company = worked_company()
    what_if = {
        "debtRatio": 201,
        "interestCoverage": 2,
        "currentRatio": 99,
        "quickRatio": 99,
        "ocfToDebt": 19,
        "fcfToDebt": -1,
    }
    assert {*what_if, "scenarioStress"} == set(CreditOverrides.names())
    for key, value in what_if.items():
        result = company.credit({key: value})
        count = find(result, "ratios_within_limits")
        assert (count.value, count.nature) == (5, "estimate"), key
        assert number(result, "debt_ratio", period="2024", variant="") == 150


def test_negative_equity_is_a_gap_and_fails_the_limit():
    result = worked_company(
        changed={"total_liabilities": 1300, "total_equity": -50, "equity_parent": -100}
    ).credit()
    assert gap(result, "Liabilities to equity (2024)", "zero or negative")
    assert gap(result, "limit", "equity is not positive")
