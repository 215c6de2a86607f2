"""The published figures in ../shared, read through the importer."""

import csv
import datetime as dt

import pytest

from dartlab.base.home import isolated_data
from dartlab.data import companies
from dartlab.data.statements import archive
from dartlab.data.statements.load import load_book
from tests.support.bulk_coverage import tally
from tests.support.needs import shared
from tests.support.real_store import built_store

TARGETS = {
    "operating_income": 0.99,
    "net_income": 0.99,
    "revenue": 0.98,
    "balances": 0.995,
    "operating_cash_flow": 0.99,
}


@pytest.fixture(autouse=True)
def reading_the_real_store(tmp_path_factory):
    with isolated_data(built_store(tmp_path_factory)):
        yield


def book(query):
    return load_book(companies.resolve(query))


def truth(market):
    with shared(f"data/{market}/truth.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def first_reported(row):
    return book(row["code"]).value(row["account"], row["period"], scope=row.get("scope"), vintage="first")


def test_every_checked_dart_figure_is_exact_and_cites_its_receipt():
    rows = truth("dart")
    found = [
        (row["code"], row["period"], str(fact.value), fact.source.id)
        for row in rows
        for fact in [first_reported(row)]
    ]
    assert found == [(row["code"], row["period"], row["value"], row["receipt_no"]) for row in rows]


def test_every_checked_edgar_figure_is_exact_and_has_its_dates():
    rows = truth("edgar")
    found = [(str(fact.value), str(fact.period.end), fact.source.id) for fact in map(first_reported, rows)]
    assert found == [(row["value"], row["period_end"], row["accession"]) for row in rows]


@pytest.mark.parametrize(("market", "marker"), [("dart", "restated to "), ("edgar", "latest=")])
def test_the_checked_restatements_are_among_the_vintages(market, marker):
    rows = [row for row in truth(market) if marker in row["note"] and "derived" not in row["note"]]
    assert rows
    for row in rows:
        fact = book(row["code"]).value(row["account"], row["period"], scope=row.get("scope"))
        assert row["note"].split(marker)[1].split()[0] in [str(each.value) for each in fact.vintages], row
        assert fact.restated


def test_the_bulk_files_are_covered():
    stored = (each.resolved for company in archive.revisions("KR") for each in archive.read(company))
    whole_market = (
        each for each in stored if each.filing.origin == "dart_bulk" and each.filing.source.id[0] == "2"
    )
    report = tally(whole_market)
    assert {measure for _, measure in report} == TARGETS.keys()
    for (file, measure), (count, missed) in report.items():
        assert count > 3000
        assert 1 - len(missed) / count >= TARGETS[measure], (file, measure, missed)


def test_lg_fourth_quarter_of_2021_warns_as_first_derived():
    first, latest = (book("003550").value("revenue", "2021Q4", vintage=each) for each in ("first", "latest"))
    assert "across a restatement" in first.warnings[0]
    assert latest.value == 1_880_099_000_000


def test_odd_filers_keep_their_currency_and_calendar():
    bobcat, march = book("241560").value("revenue", "2024"), book("018500").value("revenue", "2025Q1")
    assert (bobcat.value, bobcat.currency, march.period.end) == (6_269_305_000, "USD", dt.date(2024, 6, 30))


def test_a_banks_interim_bulk_figure_is_the_year_to_date():
    assert round(book("055550").value("net_income", "2025Q3YTD").value, -10) == 4_550_000_000_000
    assert [book(code).is_financial for code in ("055550", "JPM", "003550", "AAPL")] == [
        True,
        True,
        False,
        False,
    ]


def test_real_splits_are_found_and_no_others():
    def splits(query, year):
        return [
            text for text in book(query).value("eps_basic", year, vintage="first").warnings if "-fold" in text
        ]

    assert "50.0-fold" in splits("005930", "2017")[0]
    assert "4.0-fold" in splits("AAPL", "2019")[0]
    assert splits("AAPL", "2021") == splits("000660", "2017") == []


def test_the_sec_data_set_gives_consolidated_figures_of_its_filers():
    ford = load_book(companies.entity("0000037996")).value("revenue", "2010Q1")
    assert (ford.value, ford.source.date) == (31_566_000_000, dt.date(2010, 5, 7))


def test_a_balance_keeps_its_own_date_when_the_data_set_has_the_same_filing():
    assert str(book("INTC").value("total_assets", "2009").period.end) == "2009-12-26"
