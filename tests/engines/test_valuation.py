import pytest
from pytest import approx

from dartlab.base.errors import UsageError
from dartlab.engines.overrides import AnalysisOverrides
from dartlab.library.company import Company
from tests.support.invented import store_company
from tests.support.worked import (
    BILLION,
    assumption,
    check_lineage,
    find,
    gap,
    number,
    row,
    store_peers,
    store_quote,
    store_series,
    worked_company,
)

DRIVERS = {
    "growthRates": 10,
    "opm": 20,
    "taxRate": 25,
    "capexRatio": 8,
    "depreciationRatio": 5,
    "nwcRatio": 10,
}
RATES = {"wacc": 10, "terminalGrowth": 2}


def enterprise_value(margin=0.2, growth=(0.1,) * 5, wacc=0.1, terminal=0.02, tax=0.25, working=0.1):
    """The DCF as a spreadsheet would have it."""
    revenue, fixed_assets, value = 1000, 500, 0
    for year, rate in enumerate(growth, 1):
        increase, revenue = revenue * rate, revenue * (1 + rate)
        after_tax = revenue * margin * (1 - tax)
        fixed_assets += revenue * 0.03
        value += (after_tax - revenue * 0.03 - increase * working) / (1 + wacc) ** year
    capital = min(fixed_assets + revenue * working, after_tax / wacc)
    return value + (after_tax * (1 + terminal) - capital * terminal) / (wacc - terminal) / (1 + wacc) ** 5


def test_the_forecast_follows_its_drivers():
    result = worked_company().analysis("forecast", DRIVERS | {"growthRates": [10, 20]})
    assert [number(result, "revenue", period=year) for year in ("2025", "2026", "2027")] == [1100, 1320, 1584]
    # 1100 × 20% × 75% after tax, less 33 of net capex and 10 of working capital.
    assert number(result, "fcff", period="2025") == 122
    assert {fact.nature for fact in result.facts} == {"assumed", "estimate"}


def test_default_drivers_come_from_the_record():
    result = worked_company().analysis("forecast")
    defaults = {each.key: float(each.value.value) for each in result.assumptions if each.key != "periodRange"}
    assert defaults == approx(
        {
            "baseRevenue": 1000 * BILLION,
            "growthRates": 25,
            "opm": 314 / 24.4,
            "capexRatio": 8,
            "depreciationRatio": 5,
            "nwcRatio": 26,
            "taxRate": 20,
        }
    )
    assert [float(rate.value) for rate in row(result, "Assumed revenue growth")] == approx(
        [25, 20.4, 15.8, 11.2, 6.6]
    )


def test_a_forecast_from_a_year_that_burnt_cash_says_so():
    notes = worked_company(changed={"operating_cash_flow": 10}).analysis("forecast").notes
    assert "free cash flow was negative in 2024" in notes[0]


def test_unreported_depreciation_is_inferred_and_said_to_be():
    result = worked_company(without=("depreciation", "amortization")).analysis("forecast")
    assert float(assumption(result, "depreciationRatio").value.value) == approx((64 + 80 - (500 - 420)) / 18)
    assert gap(result, "Depreciation", "infers")


def test_the_dcf_its_bridge_and_its_sensitivity():
    result = worked_company().analysis("valuation", DRIVERS | RATES)
    equity = enterprise_value() - (400 - 150 + 50)
    # Revenue grows at the discount rate, so each year's flow is worth the first's: 122 / 1.1.
    assert number(result, "present_value") == approx(5 * 122 / 1.1)
    assert number(result, "equity_value", variant="DCF") == approx(equity)
    assert number(result, "value_per_share", variant="DCF") == approx(equity * 10)
    assert number(result, "upside", variant="DCF") == approx((equity / 1800 - 1) * 100)
    corner = number(result, "value_per_share", variant="higher rate, lower growth")
    assert corner == approx((enterprise_value(wacc=0.11, terminal=0.015) - 300) * 10)
    check_lineage(result)


def test_more_terminal_growth_never_lowers_the_value_even_at_poor_returns():
    result = worked_company().analysis(
        "valuation", DRIVERS | RATES | {"opm": 8, "nwcRatio": 40, "capexRatio": 5}
    )
    _, lower, base, higher = row(result, "Base rate")
    assert lower.value < base.value < higher.value


def test_wacc_from_its_parts():
    store_series("kr_treasury_10y", {"2025-02-01": 3.5})
    result = worked_company().analysis("valuation", {"beta": 1.5, "equityRiskPremium": 5})
    assert number(result, "cost_of_equity") == 11
    # Equity is the market's 1,800 and the non-controlling interests' 50.
    assert number(result, "wacc", variant="assumed") == approx(11 * 1850 / 2250 + 5 * 0.8 * 400 / 2250)
    assert "government yield" in assumption(result, "riskFreeRate").origin
    assert "convention" in assumption(result, "terminalGrowth").origin


def test_what_the_price_implies_gives_the_price_back():
    result = worked_company().analysis("valuation", DRIVERS | RATES | {"riskFreeRate": 4, "beta": 1})
    assert enterprise_value(margin=number(result, "implied_margin") / 100) == approx(2100)
    rate = 1 + number(result, "implied_growth") / 100
    flows = sum(100 * rate**year / 1.1**year for year in range(1, 11))
    assert flows + 100 * rate**10 * 1.02 / 0.08 / 1.1**10 == approx(2100)
    assert number(result, "implied_perpetual_growth") == approx(5)  # 100 × 1.05 / (0.10 - 0.05) = 2100
    assert number(result, "implied_roe") == approx(34)  # (34 - 2) / (10 - 2) = 4 times book


def test_the_other_models():
    store_peers([10, 12, 14, 16, 18])
    for index in range(5):
        store_quote(str(910000 + index * 10), 140)
    company, rates = worked_company(), {"riskFreeRate": 4, "beta": 1}

    def value(model, variant):
        return number(
            company.analysis("valuation", rates | {"primaryModel": model}), "equity_value", variant=variant
        )

    # ROE was 12.5% on closing equity, then 18.75% and 22.5% for the owners.
    assert value("rim", "residual income") == approx(450 * (18.75 - 2) / (10 - 2))
    assert value("ddm", "dividend discount") == approx(20 * 1.02 / 0.08)
    assert value("multiples", "peers' P/E") == approx(90 * 140 / 14)


def test_bear_and_bull_go_half_way_to_the_record():
    result = worked_company().brief(expert=True, overrides=DRIVERS | RATES | {"opm": 13})
    assert [number(result, "operating_margin", variant=case) for case in ("bear", "bull")] == [11.5, 14]
    faded = [(17.5 - 15.5 * step / 5) / 100 for step in range(5)]
    assert number(result, "equity_value", variant="bull") == approx(enterprise_value(0.14, faded) - 300)


SETTINGS = {
    "baseRevenue": 1200 * BILLION,
    "growthRates": [5, 4],
    "opm": 18,
    "capexRatio": 6,
    "depreciationRatio": 7,
    "nwcRatio": 15,
    "taxRate": 30,
    "wacc": 12,
    "terminalGrowth": 1,
    "primaryModel": "ddm",
    "riskFreeRate": 5,
    "equityRiskPremium": 4,
    "beta": 1.4,
    "periodRange": "2023-2024",
}


def test_every_override_changes_the_headline_value_and_is_listed():
    company = worked_company()
    assert {*SETTINGS, "peerGroup", "sectorBench"} == set(AnalysisOverrides.names())
    plain = row(company.analysis("valuation"), "By ")[0].value
    for key, setting in SETTINGS.items():
        result = company.analysis("valuation", {key: setting})
        assert row(result, "By ")[0].value != plain, key
        assert (assumption(result, key).origin, assumption(result, key).extreme) == ("override", "")


def test_extreme_assumptions_are_flagged():
    result = worked_company().analysis(
        "valuation", {"wacc": 0.09, "growthRates": [5, 90], "baseRevenue": 1000}
    )
    assert "not as a fraction" in assumption(result, "wacc").extreme
    assert "above" in assumption(result, "growthRates").extreme
    assert "whole currency units" in assumption(result, "baseRevenue").extreme


@pytest.mark.parametrize(
    ("axis", "overrides", "message"),
    [
        ("valuation", {"discount": 9}, "Unknown override discount. The keys are: baseRevenue.*wacc"),
        ("valuation", {"wacc": "high"}, "Override wacc"),
        ("valuation", {"wacc": float("nan")}, "Override wacc"),
        ("valuation", {"wacc": True}, "Override wacc"),
        ("valuation", {"growthRates": [-100]}, "Override growthRates"),
        ("valuation", {"primaryModel": "magic"}, "dcf, residualIncome"),
        ("valuation", [1], "as an object"),
        ("growth", {"wacc": 9}, "wacc has no effect on the growth axis. Its keys are: peerGroup"),
        ("growth", {"periodRange": "lately"}, "Override periodRange"),
        ("magic", None, "axis is one of profitability"),
    ],
)
def test_a_wrong_call_says_how_to_correct_it(axis, overrides, message):
    with pytest.raises(UsageError, match=message):
        worked_company().analysis(axis, overrides)


def test_overrides_may_be_written_loosely():
    loose = AnalysisOverrides.read(
        {"WACC": "9%", "growth_rates": "10, 8", "periodRange": [2021, 2024], "beta": None}
    )
    assert loose == AnalysisOverrides.read(
        {"wacc": 9.0, "growthRates": [10, 8], "periodRange": "FY2021~FY2024"}
    )


def test_a_discount_rate_at_terminal_growth_gives_no_value():
    result = worked_company().analysis("valuation", {"wacc": 3, "terminalGrowth": 3})
    assert gap(result, "DCF", "must be above terminal growth")
    assert not {"equity_value", "implied_growth"} & {fact.account for fact in result.facts}


def test_a_price_in_another_currency_is_not_set_against_the_statements():
    result = worked_company(currency="USD").analysis("valuation")
    assert gap(result, "trade in KRW", "statements are in USD")
    assert not {"per", "upside", "market_cap"} & {fact.account for fact in result.facts}


def test_an_old_price_is_set_against_the_statements_of_its_time():
    company = worked_company(priced=False)
    store_quote(company.stockCode, 1800, "2024-06-28")
    result = company.analysis("valuation")
    assert number(result, "per") == 30
    assert gap(result, "2024-06-28", "set against 2023")


def test_preferred_shares_count_towards_the_market_value():
    company = worked_company()
    store_quote("900015", 450)
    assert number(company.analysis("valuation"), "per") == 25


def test_a_bank_is_valued_on_its_book_and_has_no_dcf():
    years = {"total_assets": 9000, "total_liabilities": 8000, "total_equity": 1000, "net_income": 120}
    bank = Company(store_company({"2023": years, "2024": years}, name="한빛은행").id)
    result = bank.analysis("valuation", {"wacc": 7, "opm": 10})
    assert find(result, "equity_value", variant="residual income").value == 2000
    assert gap(result, "forecast's overrides", "withheld")
    assert gap(bank.analysis("forecast"), "withheld")
    credit = bank.credit()
    assert gap(credit, "Altman", "withheld")
    assert not {"debt_ratio", "altman_z_book"} & {fact.account for fact in credit.facts}
    assert gap(bank.analysis("stability"), "Liabilities to equity", "withheld")


def test_what_a_valuation_cannot_capture_is_said():
    group = worked_company(changed={"equity_nci": 200, "equity_parent": 300})
    result = group.analysis("valuation", {"wacc": 9, "beta": 2})
    assert gap(result, "non-controlling interests", "book value")
    assert any("do not move the DCF" in note for note in result.notes)
    assert not gap(worked_company(code="900020", name="두리").analysis("valuation"), "non-controlling")
