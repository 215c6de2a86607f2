"""Figures that a filer tagged or signed wrongly, which only the rest of the statement gives away."""

import datetime as dt

import pytest

from dartlab.data.statements.load import load_book
from tests.support.invented import (
    korean_book,
    sec_fact,
    standard_row,
    statement,
    store_company,
    us_book,
    us_filing,
)

PROFIT = ("ProfitLoss", "당기순이익", 9_000_000_000)


def owners(amount):
    return "ProfitLossAttributableToOwnersOfParent", "지배기업 소유주지분", amount


def test_comprehensive_income_under_the_id_of_the_owners_profit_is_refused():
    book = statement(
        "CIS", PROFIT, ("ComprehensiveIncome", "총포괄손익", 17_300_000_000), owners(17_300_000_000)
    )
    with pytest.raises(LookupError, match="share of comprehensive income"):
        book.value("net_income_parent", "2024")


@pytest.mark.parametrize(("amount", "doubted"), [(9_000_000_000, False), (9_800_000_000, True)])
def test_owners_profit_that_no_other_share_explains_warns(amount, doubted):
    assert (
        bool(statement("CIS", PROFIT, owners(amount)).value("net_income_parent", "2024").warnings) is doubted
    )


def test_a_loss_per_share_filed_without_its_sign_warns():
    book = statement(
        "CIS",
        ("ProfitLoss", "당기순손실", -9_000_000_000),
        ("BasicEarningsLossPerShare", "기본주당순손실", 215),
    )
    assert "opposite sign" in book.value("eps_basic", "2024").warnings[0]


def test_a_brokers_income_before_overheads_is_not_its_operating_income():
    book = statement(
        "CIS",
        ("OperatingIncomeLoss", "순영업이익", 1_040),
        ("ProfitLossFromOperatingActivities", "영업이익", 425),
    )
    assert book.value("operating_income", "2024").value == 425


def test_share_capital_under_the_id_of_the_owners_equity_is_not_taken_for_it():
    book = statement("BS", ("EquityAttributableToOwnersOfParent", "자본금", 90), ("Equity", "자본총계", 700))
    assert book.value("equity_parent", "2024").value == 700


@pytest.mark.parametrize(("operating_income", "doubted"), [(450, False), (100, True)])
def test_gross_profit_from_a_cost_that_leaves_much_unexplained_warns(operating_income, doubted):
    book = us_filing(
        Revenues=1000,
        CostOfRevenue=300,
        SellingGeneralAndAdministrativeExpense=200,
        OperatingIncomeLoss=operating_income,
    )
    gross = book.value("gross_profit", "2024")
    assert (gross.value, bool(gross.warnings)) == (700, doubted)


def test_an_insurer_gets_no_gross_profit_from_the_cost_of_its_products():
    book = us_filing(Revenues=1000, PremiumsEarnedNet=900, CostOfGoodsAndServicesSold=20)
    with pytest.raises(LookupError, match="leaves out the claims"):
        book.value("gross_profit", "2024")


def test_depreciation_and_amortization_below_amortization_alone_is_refused():
    year = "2024-01-01", "2024-12-31"
    book = us_book(
        sec_fact("DepreciationAndAmortization", *year, 266, "10-K", "2025-02-01"),
        sec_fact("AmortizationOfIntangibleAssets", *year, 979, "10-K", "2026-02-01"),
    )
    with pytest.raises(LookupError, match="only a part"):
        book.value("depreciation_amortization", "2024")


def test_a_us_payment_filed_as_negative_warns():
    assert "negative" in us_filing(PaymentsOfDividends=-30).value("dividends_paid", "2024").warnings[0]


def test_a_non_controlling_share_filed_as_a_deduction_is_turned():
    book = us_filing(
        ProfitLoss=2562, NetIncomeLoss=2475, NetIncomeLossAttributableToNoncontrollingInterest=-87
    )
    share = book.value("net_income_nci", "2024")
    assert (share.value, "deduction" in share.warnings[0]) == (87, True)


@pytest.mark.parametrize(("millions", "split"), [((70, 72, 8, 126), False), ((70, 72, 720, 730), True)])
def test_one_wrong_eps_is_no_share_split(millions, split):
    profit = 10**11
    years = {
        str(year): {"net_income": profit, "eps_basic": profit // (count * 10**6)}
        for year, count in enumerate(millions, 2021)
    }
    assert bool(load_book(store_company(years)).value("eps_basic", "2021").warnings) is split


def test_a_zero_for_insurance_revenue_is_not_a_figure():
    assert (
        statement("CIS", PROFIT, ("InsuranceRevenue", "보험수익", 0)).get("insurance_revenue", "2024") is None
    )


def test_a_borrowing_that_a_later_filing_tags_anew_is_held_once():
    book = korean_book(
        standard_row("total_assets", 2023, thstrm_amount=900),
        standard_row("short_term_debt", 2023, thstrm_amount=70),
        standard_row("current_long_term_debt", 2024, thstrm_amount=50, frmtrm_amount=70),
    )
    assert book.value("current_long_term_debt", "2023").value == 70
    assert book.value("short_term_debt", "2023", as_of=dt.date(2024, 6, 30)).value == 70
    with pytest.raises(LookupError, match="presents that amount as current_long_term_debt"):
        book.value("short_term_debt", "2023")


def test_the_current_portion_of_long_term_debt_goes_by_its_label():
    book = statement("BS", ("CurrentPortionOfBonds", "유동성장기부채", 70))
    assert (book.value("current_long_term_debt", "2024").value, book.get("current_bonds", "2024")) == (
        70,
        None,
    )
