from dartlab.data import market
from dartlab.data.market import market_table
from tests.support.invented import korean_book, standard_row, store_company, store_us_company


def cells(table, *columns):
    return table.frame.filter(table.frame["quarter"].is_null()).select(columns).rows()


def test_a_row_has_the_latest_figure_and_the_year_before_from_the_same_filing():
    korean_book(
        standard_row("revenue", 2023, thstrm_amount=1000),
        standard_row("revenue", 2024, thstrm_amount=950, frmtrm_amount=800),
    )
    store_us_company({"2024": {"revenue": 5}})
    assert cells(market_table("KR"), "name", "period", "revenue", "revenue_prior", "net_income") == [
        ("한빛전자", "2023", 800, None, None),
        ("한빛전자", "2024", 950, 800, None),
    ]
    assert cells(market_table("US"), "currency", "revenue") == [("USD", 5)]


def test_no_prior_figure_crosses_scopes():
    store_company({"2023": {"revenue": 150}})
    store_company({"2024": {"revenue": 110}}, scope="separate")
    assert cells(market_table("KR"), "scope", "revenue_prior") == [("consolidated", None), ("separate", None)]


def test_only_changed_and_wanted_companies_are_read(monkeypatch):
    read, read_book = [], market.read_book
    monkeypatch.setattr(
        market, "read_book", lambda company, about: read.append(company.id) or read_book(company, about)
    )
    for code in ("900001", "900002", "900003"):
        store_company({"2024": {"revenue": 1}}, code=code)
    assert cells(market_table("KR", only=["900002"]), "company") == [("900002",)]
    assert market_table("KR") is market_table("KR")
    store_company({"2025": {"revenue": 2}}, code="900003")
    assert cells(market_table("KR"), "company", "revenue")[-2:] == [("900003", 1), ("900003", 2)]
    assert read == ["900002", "900001", "900003", "900003"]


def test_an_empty_market_has_no_rows():
    assert market_table("KR").frame.is_empty()
