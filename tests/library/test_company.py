import json
import subprocess
import sys
from decimal import Decimal

import polars as pl
import pytest
from pytest import approx

from dartlab.base.errors import UsageError
from dartlab.data.statements.ingest import ingest_dart_rows
from dartlab.library import statements
from dartlab.library.company import Company
from dartlab.library.provenance import period_dates
from tests.support.invented import standard_row, store_company
from tests.support.worked import (
    BILLION,
    assumption,
    check_lineage,
    find,
    gap,
    number,
    row,
    store_peers,
    worked_company,
)


@pytest.fixture
def quarterly():
    figures = {"2022": {"revenue": 300}, "2023": {"revenue": 460}}
    for year in (2023, 2024):
        figures |= {
            f"{year}Q1": {"revenue": 100},
            f"{year}Q2": {"revenue": 110},
            f"{year}Q2YTD": {"revenue": 210},
        }
        figures |= {f"{year}Q3": {"revenue": 120}, f"{year}Q3YTD": {"revenue": 330}}
    return Company(store_company(figures).id)


@pytest.mark.parametrize(
    ("period", "freq", "columns"),
    [
        (2023, None, "2023"),
        ("FY2023", "annual", "2023"),
        ("2023", "q", "2023Q1 2023Q2 2023Q3 2023Q4"),
        ("2023q3", "Y", "2023Q3"),
        ("2023-Q3", None, "2023Q3"),
        ("2023년 3분기", "누적", "2023Q3YTD"),
        ("2024Q3TTM", None, "2024Q3TTM"),
        ("2022-2023", None, "2022 2023"),
        ("2023, 2022", None, "2022 2023"),
        ("2023Q4~2024Q1", None, "2023Q4 2024Q1"),
        ("2", "분기", "2024Q2 2024Q3"),
        ("latest", None, "2023"),
        ("2y", None, "2022 2023"),
        ("TTM", None, "2024Q3TTM"),
    ],
)
def test_periods_as_they_are_written(quarterly, period, freq, columns):
    assert quarterly.panel("손익계산서", period, freq).columns[3:] == columns.split()


def test_a_period_that_is_not_stored_is_named(quarterly):
    assert any("2021" in each for each in quarterly.show("IS", "2021-2023").gaps)
    with pytest.raises(LookupError, match="Stored: 2022 to 2023"):
        quarterly.show("IS", "2019")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"freq": "monthly"}, "freq is one of Y, Q"),
        ({"scope": "group"}, "consolidated, separate"),
        ({"asOf": "2024-13-01"}, "asOf is a date"),
        ({"period": "soon"}, "not a period"),
        ({"topic": "XYZ"}, "topic is IS, BS, CF"),
    ],
)
def test_wrong_arguments(quarterly, arguments, message):
    with pytest.raises(UsageError, match=message):
        quarterly.show(**arguments)


def test_a_frame_is_exact_and_says_what_it_holds():
    company = Company(store_company({"2024": {"revenue": 900_719_925_474_099, "eps_basic": "12.34"}}).id)
    frame = company.show("IS")
    assert isinstance(frame, pl.DataFrame)
    assert dict(frame.select("account", "2024").iter_rows()) == {
        "revenue": 900_719_925_474_099,
        "eps_basic": Decimal("12.34"),
    }
    assert (frame.scope, frame.currency, frame.dataAsOf.latest_period) == ("consolidated", "KRW", "2024")
    assert frame.periods == {"2024": ("2024-01-01", "2024-12-31")}
    assert "consolidated, KRW" in repr(frame)
    assert "revenue" in repr(frame.head(1))


def test_rows_by_name_with_those_not_found_named():
    frame = worked_company().show("매출액, ROE, revenue growth, 없는계정", 2024)
    assert dict(frame.select("account", "2024").iter_rows()) == {
        "revenue": 1000 * BILLION,
        "roe": 20,
        "revenue:yoy": 25,
    }
    assert "없는계정" in frame.gaps[0]


def test_a_value_by_vintage_and_as_known_on_a_day():
    company = Company(store_company({"2023": {"revenue": 100}}).id)
    ingest_dart_rows(
        [standard_row("revenue", 2024, thstrm_amount=120, frmtrm_amount=80)],
        stock_code="900001",
        scope="consolidated",
    )
    assert [
        company.value("매출액", 2023, **how).value
        for how in ({}, {"vintage": "first"}, {"asOf": "2024.12.31"})
    ] == [80, 100, 100]
    assert company.value("revenue growth", 2024).value == 50
    assert [fact.value for fact in statements.value("900001", "revenue", "2023").facts] == [80, 100]
    assert row(company.story(), "Revenue (")[:2] == company.value("revenue growth", 2024).inputs[::-1]
    with pytest.raises(LookupError, match="operating income is not reported"):
        company.value("영업이익률", 2024)


def test_a_panel_adds_measures_trend_percentiles_and_flip_levels():
    store_peers([5, 10, 15, 20, 12])
    store_peers([1, 1], first_code=920000, scope="separate")
    store_peers([1, 1], first_code=930000, industry="다른 업종")
    result = worked_company().context("IS", 2024)
    assert number(result, "operating_income:yoy") == 50
    assert number(result, "streak", variant="revenue") == 2
    assert number(result, "operating_margin:percentile") == 60  # a tie is not lower
    assert number(result, "operating_margin", variant="median of peers: 부품 제조업") == 12
    levels = [fact.value / BILLION for fact in result.facts if fact.account == "flip_level"]
    assert levels == [800, 625, 120, 25]
    assert result.gaps == (
        "ROE percentile (2024): too few peers have consolidated figures stored for this period.",
    )
    check_lineage(result)


def test_four_peers_are_too_few_for_a_percentile():
    store_peers([5, 10, 15, 20])
    result = worked_company().context("IS", 2024)
    assert gap(result, "Operating margin percentile", "too few peers")
    assert not [fact for fact in result.facts if fact.account.endswith(":percentile")]


def test_dupont_multiplies_out_in_either_language():
    company = worked_company()
    result = company.analysis("수익성")
    assert result == company.analysis("Profitability")
    parts = [
        number(result, name, period="2023") for name in ("net_margin", "asset_turnover", "equity_multiplier")
    ]
    assert parts[0] * parts[1] * parts[2] == approx(number(result, "roe", period="2023"))
    assert number(company.analysis("cost structure"), "operating_leverage", period="2024") == 2


def test_growth_is_in_words_across_a_change_of_sign():
    company = worked_company(changed={"operating_income": -5})
    result = company.analysis("growth")
    assert row(result, "Operating income YoY")[-1] == "turned negative"
    assert row(result, "Operating income CAGR") == ("turned negative",)
    assert number(result, "revenue:cagr") == approx(25)


def test_no_compound_rate_over_a_loss_and_no_growth_across_scopes():
    store_company({"2021": {"net_income": 5}, "2022": {"net_income": -5}, "2023": {"net_income": 9}})
    company = Company("900001")
    assert row(company.analysis("growth"), "Net income CAGR") == ("negative in between",)
    store_company({"2024": {"net_income": 20}}, scope="separate")
    assert row(company.analysis("growth"), "Net income YoY")[-1] is None


def test_a_statement_that_is_not_stored_is_not_called_unreported():
    balances = {"current_assets": 90, "total_assets": 300, "total_liabilities": 200, "total_equity": 100}
    figures = {
        "2020": balances | {"net_income": 5},
        "2021Q1": balances,
        "2023": {"net_income": 9},
        "2024": {"net_income": 9},
    }
    company = Company(store_company(figures).id)
    for result in (company.analysis("stability"), company.credit()):
        assert result.tables[0].columns == ("2020", "2021Q1")
        assert gap(result, "Balance sheet (2023, 2024)", "not stored")
        assert not gap(result, "total liabilities is not reported")
    assert gap(company.credit(), "Piotroski F", "too few")
    assert gap(company.analysis("profitability"), "Balance sheet (2023, 2024)", "not stored")


def test_the_comparison_overrides():
    store_peers([4, 30])
    store_peers([1, 2, 3, 4, 5], first_code=930000, industry="다른 업종")
    company = worked_company()
    named = company.analysis("profitability", {"peerGroup": ["910000", "동료910010", "없는회사"]})
    assert number(named, "operating_margin", variant="median of peers: 동료910000, 동료910010") == 17
    assert gap(named, "없는회사")
    other = company.analysis("profitability", {"sectorBench": "다른"})
    assert (number(other, "operating_margin:percentile"), assumption(other, "sectorBench").value) == (
        100,
        "다른 업종",
    )
    levels = company.analysis("profitability", {"sectorBench": {"ROE": 8}, "periodRange": 2023})
    assert float(find(levels, "roe:change").value) == approx(64 / 3.8 - 8)
    assert levels.tables[0].columns == ("2023",)


def test_a_result_prints_and_converts():
    result = worked_company(name="<b>한빛</b>\x1b[2J").analysis("stability")
    assert "150.00%" in repr(result) and "\x1b" not in repr(result)
    assert "&lt;b&gt;" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert result.frames["Leverage"]["2024"][2] == 150
    plain = json.loads(json.dumps(result.to_dict()))
    cell = plain["tables"][0]["rows"][2]["cells"][2]
    assert (Decimal(cell["value"]), cell["formula"]) == (150, "{0} / {1} * 100")
    assert [each["account"] for each in cell["inputs"]] == ["total_liabilities", "total_equity"]
    assert (plain["assessmentStatus"], plain["dataAsOf"]["latestPeriod"]) == ("complete", "2024")


def test_a_plain_statement_loads_neither_polars_nor_pydantic():
    worked_company()
    code = (
        "import sys; from dartlab.library import statements, company; statements.show('900010');"
        "print(sorted({'polars', 'pydantic', 'dartlab.engines.valuation'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_a_bank_is_read_by_its_own_top_line_and_dupont():
    figures = {
        str(year): {
            "net_interest_income": 50 * size,
            "operating_income": 30 * size,
            "net_income": 20 * size,
            "total_assets": 2000 * size,
            "total_equity": 200 * size,
        }
        for year, size in ((2022, 4), (2023, 4), (2024, 5))
    }
    bank = Company(store_company(figures).id)
    profitability, growth = bank.analysis("profitability"), bank.analysis("growth")
    assert [number(profitability, name, period="2024") for name in ("roa", "equity_multiplier", "roe")] == [
        1,
        10,
        10,
    ]
    assert number(growth, "net_interest_income:yoy", period="2024") == 25
    assert not any("evenue" in each for each in (*profitability.gaps, *growth.gaps))


def test_a_printed_frame_keeps_its_labels_whole():
    assert "Selling, general and administrative expenses (판매비와관리비)" in str(
        worked_company().show("IS", 2024)
    )


def test_each_period_is_dated_once_and_never_by_a_peers_year():
    company = worked_company()
    store_peers([1, 2, 3, 4, 20])
    assert str(company.context()).count("2024 = 2024-01-01 to 2024-12-31") == 1
    median = find(company.context(), "operating_margin", variant="median of peers: 부품 제조업")
    assert period_dates([median]) == {}


def test_a_loan_that_a_later_filing_tags_differently_is_counted_once():
    """Kia's 2023 유동성장기부채 came back as current bonds, and borrowings were that much too high."""
    company = store_company(
        {"2023": {"total_assets": 900, "current_assets": 300, "current_long_term_debt": 70, "bonds": 70}}
    )
    ingest_dart_rows(
        [
            standard_row(account, 2024, 4) | {"thstrm_amount": now, "frmtrm_amount": before}
            for account, now, before in (
                ("total_assets", 950, 900),
                ("short_term_debt", 60, 70),
                ("bonds", 50, 70),
            )
        ],
        stock_code=company.code,
        scope="consolidated",
    )
    assert Company(company.id).value("total_debt", 2023).value == 140
