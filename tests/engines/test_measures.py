import datetime as dt
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from dartlab.data import access
from dartlab.data.accounts import find_account, name_key
from dartlab.data.model import Entity, Fact, Period, Source, Vintage
from dartlab.engines.figures import Basis
from dartlab.engines.formula import Gap, evaluate
from dartlab.engines.measures import MEASURES, NoRate, cagr, compute, difference, growth, multiple
from dartlab.library.peer_groups import screen_of
from tests.support.worked import BILLION, worked_company

# Each is worked from the figures of 2024 in tests.support.worked, with dividends declared of 27.
BY_HAND = {
    "gross_margin": 40,
    "operating_margin": 15,
    "pretax_margin": 12.5,
    "net_margin": 10,
    "total_depreciation": 50,
    "ebitda": 200,
    "ebitda_margin": 20,
    "roe": 20,
    "roe_average": 100 / 440 * 100,
    "roe_parent": 22.5,
    "roa": 8,
    "roa_average": 100 / 1125 * 100,
    "effective_tax_rate": 20,
    "invested_capital": 750,
    "roic": 16,
    "equity_multiplier": 2.5,
    "debt_ratio": 150,
    "borrowings_to_equity": 80,
    "equity_ratio": 40,
    "liabilities_to_assets": 60,
    "current_ratio": 200,
    "quick_ratio": 160,
    "cash_ratio": 50,
    "working_capital": 300,
    "total_debt": 400,
    "liquid_funds": 150,
    "net_debt": 250,
    "net_cash": -250,
    "borrowings_to_assets": 32,
    "net_debt_to_equity": 50,
    "net_debt_to_ebitda": 1.25,
    "interest_burden": 25,
    "interest_coverage": 6,
    "ocf_to_debt": 45,
    "fcf_to_debt": 25,
    "altman_z_book": 1.5744 + 0.652 + 0.8064 + 0.7,
    "altman_z": 0.288 + 0.28 + 0.396 + 1.44 + 0.8,
    "free_cash_flow": 100,
    "fcf_margin": 10,
    "ocf_margin": 18,
    "cash_conversion": 1.8,
    "accruals_ratio": -6.4,
    "capex_ratio": 8,
    "capex_to_ocf": 400 / 9,
    "capex_to_depreciation": 1.6,
    "shareholder_returns": 30,
    "payout_ratio": 30,
    "cash_payout_ratio": 20,
    "total_payout_ratio": 30,
    "returns_to_fcf": 30,
    "asset_turnover": 0.8,
    "ppe_turnover": 2,
    "inventory_turnover": 5,
    "receivables_turnover": 5,
    "receivable_days": 73,
    "inventory_days": 73,
    "payable_days": 36.5,
    "cash_cycle": 109.5,
    "trade_working_capital": 260,
    "nwc_ratio": 26,
    "cost_of_sales_ratio": 60,
    "sga_ratio": 25,
    "rnd_ratio": 5,
    "depreciation_ratio": 5,
    "total_costs": 850,
    "break_even_revenue": 625,
    "enterprise_value": 2100,
    "per": 20,
    "pbr": 4,
    "psr": 1.8,
    "ev_to_ebitda": 10.5,
    "ev_to_ebit": 14,
    "fcf_yield": 50 / 9,
    "dividend_yield": 1.5,
    "cash_dividend_yield": 10 / 9,
}
HANBIT = Entity("900001", "한빛전자", "900001", "KR")


def fact(account, value, year=2024, **fields):
    period = Period("year", year, dt.date(year, 12, 31), dt.date(year, 1, 1))
    fields = {"currency": "KRW", "scope": "consolidated", **fields}
    return Fact(HANBIT, account, account, Decimal(value), period, **fields)


def lookup(*facts):
    return {each.account: each for each in facts}.get


def test_every_definition_gives_the_hand_worked_figure_as_a_fact_and_in_a_scan():
    company = worked_company().entity
    given = access.market_cap(company), fact("total_dividends", 27 * BILLION)
    figures = (
        Basis(access.statements(company)).at("2024").including(given[0], replace(given[1], company=company))
    )
    assert BY_HAND.keys() == {measure.id for measure in MEASURES.values() if measure.formulas}
    outside = {each.account: {company.id: each} for each in given}
    scanned = screen_of("KR").measured(list(BY_HAND), outside, "2024").filter(pl.col("company") == company.id)
    for name, expected in BY_HAND.items():
        scale = BILLION if MEASURES[name].unit == "amount" else 1
        assert float(figures.need(name).value) / scale == pytest.approx(expected), name
        assert scanned[name].item() / scale == pytest.approx(expected), name


def test_no_name_means_two_things():
    owners = {}
    for measure in MEASURES.values():
        for name in (measure.id, measure.ko, measure.en, *measure.synonyms):
            assert find_account(name) is None, name
            assert owners.setdefault(name_key(name), measure.id) == measure.id, name


def test_changes():
    assert growth(fact("revenue", 80, 2023), fact("revenue", 100)).value == 25
    compound = cagr(fact("revenue", 100, 2021), fact("revenue", "133.1"))
    assert (float(compound.value), compound.period.label) == (pytest.approx(10), "2021-2024")
    margins = [fact("operating_margin", value, unit="percent") for value in ("12.5", 15)]
    assert (difference(*margins).value, difference(*margins).unit) == (Decimal("2.5"), "points")
    assert multiple(fact("revenue", 40), fact("revenue", 100)).value == Decimal("2.5")


@given(st.integers(-(10**15), 10**15), st.integers(-(10**15), 10**15))
def test_there_is_no_rate_from_a_loss_to_a_loss_or_from_zero(before, after):
    pair = fact("net_income", before, 2022), fact("net_income", after)
    for rate in (growth, cagr):
        if before > 0 and after >= 0:
            assert (rate(*pair).value > 0) == (after > before)
        else:
            with pytest.raises(NoRate):
                rate(*pair)


@pytest.mark.parametrize(
    ("revenue", "reason"),
    [
        (None, "revenue is not reported"),
        (fact("revenue", 0), "revenue is zero or negative"),
        (fact("revenue", 100, scope="separate"), "mix consolidated and separate"),
        (fact("revenue", 100, currency="USD"), "different currencies"),
    ],
)
def test_a_ratio_that_would_mislead_is_refused_with_the_reason(revenue, reason):
    with pytest.raises(Gap, match=reason):
        compute("operating_margin", lookup(fact("operating_income", 10), *filter(None, [revenue])))


def test_a_loss_on_negative_equity_is_not_a_positive_return():
    with pytest.raises(Gap, match="total equity is zero or negative"):
        compute("roe", lookup(fact("net_income", -10), fact("total_equity", -50)))


def test_a_loss_for_the_owners_is_not_passed_over_for_the_total():
    facts = fact("market_cap", 100), fact("net_income_parent", -1), fact("net_income", 5)
    with pytest.raises(Gap, match="zero or negative"):
        compute("per", lookup(*facts))


def test_a_quarter_is_not_set_against_a_balance():
    quarter = Period("quarter", 2024, dt.date(2024, 3, 31), dt.date(2024, 1, 1), 1)
    with pytest.raises(Gap, match="full year"):
        compute("roe", lookup(replace(fact("net_income", 10), period=quarter), fact("total_equity", 50)))


def test_no_borrowings_reported_is_not_no_borrowings():
    with pytest.raises(Gap, match="no line of total borrowings"):
        compute("net_debt", lookup(fact("cash", 10)))


@pytest.mark.parametrize(("market", "total"), [("KR", 80), ("US", 50)])
def test_a_us_filers_convertible_notes_are_inside_its_long_term_debt(market, total):
    filer = replace(HANBIT, market=market)
    notes, loans = (
        replace(each, company=filer) for each in (fact("convertible_bonds", 30), fact("long_term_debt", 50))
    )
    assert compute("total_debt", lookup(notes, loans)).value == total
    assert compute("total_debt", lookup(notes)).value == 30


def test_a_restated_figure_is_not_divided_into_one_that_was_not_presented_again():
    first, second = (Source("DART", str(year), date=dt.date(year, 3, 1)) for year in (2025, 2026))
    versions = Vintage(Decimal(100), first), Vintage(Decimal(80), second)
    revenue = fact("revenue", 80, source=second, vintages=versions, warnings=("Restated.",))
    profit = fact("gross_profit", 40, source=first, vintages=(Vintage(Decimal(40), first),))
    margin = compute("gross_margin", lookup(revenue, profit))
    assert (margin.value, {each.source for each in margin.inputs}) == (40, {first})
    assert margin.warnings == ("Restated.",)


def test_an_assumed_input_makes_an_estimate():
    inputs = fact("operating_income", 10, nature="assumed"), fact("revenue", 100)
    assert compute("operating_margin", lookup(*inputs)).nature == "estimate"


@pytest.mark.parametrize("formula", ["__import__('os')", "{0}.real", "[{0}]", "open({0})"])
def test_a_formula_is_only_arithmetic(formula):
    with pytest.raises(ValueError, match="Not arithmetic"):
        evaluate(formula, [Decimal(1)])
