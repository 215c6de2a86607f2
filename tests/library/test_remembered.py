import polars as pl

from dartlab.library.company import Company
from tests.support.invented import store_company
from tests.support.worked import find, number, store_peers, store_quote, worked_company


def test_a_repeat_is_the_same_result_and_another_request_is_not():
    company = worked_company()
    first = company.analysis("수익성")
    assert company.analysis("profitability") is first
    assert company.analysis("profitability", {"periodRange": "2023-2024"}).tables[0].columns == (
        "2023",
        "2024",
    )
    assert company.analysis("profitability", scope="separate").tables != first.tables


def test_a_new_filing_or_a_new_peer_is_seen_at_once():
    company = Company(
        store_company({"2023": {"revenue": 100, "operating_income": 10}}, industry="부품 제조업").id
    )
    assert company.show("IS").columns[3:] == ["2023"]
    store_company({"2024": {"revenue": 200, "operating_income": 30}}, industry="부품 제조업")
    assert company.show("IS").columns[3:] == ["2023", "2024"]
    assert not any("percentile" in fact.account for fact in company.context().facts)
    store_peers([1, 2, 3, 4, 20])
    assert number(company.context(), "operating_margin:percentile") == 80


def test_a_new_price_is_seen_at_once():
    company = worked_company()
    assert find(company.analysis("valuation"), "per").value == 20
    store_quote(company.stockCode, 900, "2025-04-30")
    assert find(company.analysis("valuation"), "per").value == 10


def test_changing_a_frame_leaves_the_next_one_alone():
    company = worked_company()
    frame = company.show("IS")
    frame.drop_in_place("2024")
    frame.replace_column(0, pl.Series("account", ["x"] * frame.height))
    again = company.show("IS")
    assert (again["account"][0], again.columns[-1]) == ("revenue", "2024")
