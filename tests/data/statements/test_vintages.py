"""Restatements: latest, first and as-of figures, and what is derived from them."""

import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dartlab.base.errors import UsageError
from dartlab.data.statements.load import load_book
from dartlab.data.statements.periods import Span, parse_period
from tests.support.invented import dart_row, korean_book, sec_fact, standard_row, store_company, us_book


def annual(year, own, before="", account="revenue"):
    return standard_row(account, year, thstrm_amount=own, frmtrm_amount=before)


def nine_months(year, own, before=""):
    return standard_row("revenue", year, 3, thstrm_add_amount=own, frmtrm_add_amount=before)


def across(fact):
    return any("across a restatement" in warning for warning in fact.warnings)


def test_latest_is_marked_when_restated_and_first_is_the_own_report():
    book = korean_book(annual(2023, 1000), annual(2024, 950, 800))
    latest, first = book.value("revenue", "2023"), book.value("revenue", "2023", vintage="first")
    assert (latest.value, latest.source.date.year, first.value, first.source.date.year) == (
        800,
        2025,
        1000,
        2024,
    )
    assert latest.restated
    assert latest.warnings[0].startswith("Restated")
    assert [each.value for each in latest.vintages] == [1000, 800]
    assert first.source.url == "https://dart.fss.or.kr/dsaf001/main.do?rcpNo=20240315000001"


def test_as_of_never_looks_ahead():
    book = korean_book(annual(2023, 1000), annual(2024, 950, 800))
    known = book.value("revenue", "2023", as_of=dt.date(2025, 3, 14))
    assert (known.value, known.restated, known.warnings) == (1000, False, ())
    assert [period.label for period in book.periods("Y", as_of=dt.date(2025, 3, 14))] == ["2023"]
    assert book.value("revenue", "2024", as_of=dt.date(2025, 3, 15)).value == 950
    with pytest.raises(LookupError, match="filed by 2024-03-14"):
        book.value("revenue", "2023", as_of=dt.date(2024, 3, 14))


def test_an_unchanged_figure_cites_its_own_report():
    fact = korean_book(annual(2023, 1000), annual(2024, 950, 1000)).value("revenue", "2023")
    assert (fact.source.date.year, fact.warnings, len(fact.vintages)) == (2024, (), 2)


@pytest.mark.parametrize("vintage", ["latest", "first"])
def test_growth_takes_both_years_from_one_filing(vintage):
    book = korean_book(annual(2023, 1000), annual(2024, 950, 800))
    before, after = book.pair("revenue", "2023", "2024", vintage=vintage)
    assert (before.value, after.value, before.source) == (800, 950, after.source)


def test_q4_across_a_restatement_warns_until_the_nine_months_catch_up():
    book = korean_book(
        nine_months(2023, 750), annual(2023, 800), nine_months(2024, 630, 600), annual(2024, 850, 800)
    )
    first, latest = (book.value("revenue", "2023Q4", vintage=each) for each in ("first", "latest"))
    assert (first.value, across(first), latest.value, across(latest)) == (50, True, 200, False)
    assert [each.value for each in latest.vintages] == [50, 200]


def test_the_newest_q4_warns_when_only_the_annual_report_restated_last_year():
    book = korean_book(
        nine_months(2022, 700), annual(2022, 950), nine_months(2023, 750, 700), annual(2023, 800, 760)
    )
    assert across(book.value("revenue", "2023Q4"))
    # The restated year is not set against nine months that were never restated.
    earlier = book.value("revenue", "2022Q4")
    assert earlier.value == 250
    assert "derived from the earlier figures" in earlier.warnings[0]


def test_q4_is_clean_when_both_inputs_were_restated_together():
    book = korean_book(
        nine_months(2023, 750), annual(2023, 1000), nine_months(2024, 630, 600), annual(2024, 850, 800)
    )
    first, latest = (book.value("revenue", "2023Q4", vintage=each) for each in ("first", "latest"))
    assert (first.value, across(first), latest.value, across(latest)) == (250, False, 200, False)


def test_a_quarter_of_revenue_that_comes_out_negative_warns():
    fact = korean_book(nine_months(2023, 750), annual(2023, 700)).value("revenue", "2023Q4")
    assert (fact.value, "count this differently" in fact.warnings[0]) == (-50, True)


def test_a_year_comes_from_the_annual_report_and_from_quarters_only_without_one():
    quarters = [("01-01", "03-31", "05"), ("04-01", "06-30", "08"), ("07-01", "09-30", "11")]
    facts = [
        sec_fact("Revenues", f"2023-{a}", f"2023-{b}", 10, "10-Q", f"2023-{month}-10")
        for a, b, month in quarters
    ]
    facts.append(sec_fact("Revenues", "2023-01-01", "2023-06-30", 20, "10-Q", "2023-08-10"))
    facts.append(sec_fact("Revenues", "2023-01-01", "2023-09-30", 30, "10-Q", "2023-11-10"))
    assert us_book(*facts).get("revenue", "2023") is None
    summed = us_book(sec_fact("Revenues", "2023-10-01", "2023-12-31", 15, "8-K", "2024-01-20")).value(
        "revenue", "2023"
    )
    assert (summed.value, summed.nature) == (45, "derived")
    filed = us_book(sec_fact("Revenues", "2023-01-01", "2023-12-31", 44, "10-K", "2024-02-20")).value(
        "revenue", "2023"
    )
    assert (filed.value, filed.nature) == (44, "filed")


def test_trailing_twelve_months():
    book = korean_book(annual(2023, 1000), nine_months(2024, 830, 700))
    fact = book.value("revenue", "2024Q3TTM")
    assert (fact.value, fact.period.label, fact.period.start) == (1130, "2024Q3TTM", dt.date(2023, 10, 1))
    assert book.value("revenue", "2023Q4TTM").period.label == "2023"
    assert [period.label for period in book.periods("TTM")] == ["2023", "2024Q3TTM"]


def test_a_balance_is_never_subtracted():
    book = load_book(store_company({"2023Q3": {"total_assets": 90}, "2023": {"total_assets": 100}}))
    fact = book.value("total_assets", "2023Q4")
    assert (fact.value, fact.nature, fact.period.label, fact.period.start) == (100, "filed", "2023Q4", None)


def test_closing_cash_is_not_turned_into_a_quarter():
    rows = [dart_row("CF", "", "기말현금및현금성자산", 2023, q, thstrm_amount=50 + q) for q in (1, 2)]
    book = korean_book(*rows)
    assert book.value("기말현금및현금성자산", "2023Q2YTD").value == 52
    assert book.get("기말현금및현금성자산", "2023Q2") is None


def test_proxy_statements_rounded_repeats_and_stray_balances_restate_nothing():
    year = "2021-01-01", "2021-12-31"
    book = us_book(
        sec_fact("Revenues", *year, 4_130_162_000, "10-K", "2022-02-01"),
        sec_fact("Assets", None, year[1], 3200, "10-K", "2022-02-01"),
        sec_fact("LiabilitiesAndStockholdersEquity", None, year[1], 3200, "10-K", "2022-02-01"),
        sec_fact("Revenues", *year, 4_100_000_000, "DEF 14A", "2022-04-01"),
        sec_fact("Revenues", *year, 4_130_000_000, "10-K", "2023-02-01"),
        sec_fact("Assets", None, year[1], 4000, "10-K", "2023-02-01"),
    )
    facts = [book.value(account, "2021") for account in ("revenue", "total_assets")]
    assert [(fact.value, fact.restated) for fact in facts] == [(4_130_162_000, False), (3200, False)]


def test_a_report_in_the_wrong_unit_warns_and_is_refused_once_outvoted():
    book = korean_book(annual(2022, 5_100_000), annual(2023, 6_200, 5_100))
    assert "wrong unit" in book.value("revenue", "2023").warnings[0]
    book = korean_book(standard_row("revenue", 2024, thstrm_amount=7_000_000, bfefrmtrm_amount=5_100_000))
    with pytest.raises(LookupError, match="wrong unit"):
        book.value("revenue", "2023")
    assert book.value("revenue", "2022").warnings == ()


@pytest.mark.parametrize(
    ("stated_years", "name"), [((2021, 2022, 2023), "2023"), ((2022, 2022, 2024), "2024")]
)
def test_a_year_ending_in_february_is_named_as_most_of_the_companys_filings_name_it(stated_years, name):
    ends = [("2021-01-31", "2022-01-29"), ("2022-01-30", "2023-01-28"), ("2023-01-29", "2024-02-03")]
    book = us_book(
        *(
            sec_fact("Revenues", start, end, 1, "10-K", f"{end[:4]}-03-20", fy=stated)
            for (start, end), stated in zip(ends, stated_years, strict=True)
        )
    )
    assert book.value("revenue", name).period.end == dt.date(2024, 2, 3)


def test_quarters_of_twelve_and_sixteen_weeks():
    book = us_book(
        sec_fact("Revenues", "2023-09-04", "2024-05-12", 170, "10-Q", "2024-06-05"),
        sec_fact("Revenues", "2024-02-19", "2024-05-12", 58, "10-Q", "2024-06-05"),
        sec_fact("Revenues", "2023-09-04", "2024-09-01", 250, "10-K", "2024-10-09"),
    )
    assert [book.value("revenue", period).value for period in ("2024Q3", "2024Q4")] == [58, 80]


@pytest.mark.parametrize("text", ["2023Q3", "2023-q3", "Q3 2023", "3Q2023", "FY2023 Q3", "2023년 3분기"])
def test_spellings_of_a_quarter(text):
    assert parse_period(text) == Span(2023, 3, 1)


@given(st.integers(1990, 2100), st.integers(1, 4), st.sampled_from(["quarter", "to date", "trailing"]))
def test_a_periods_label_reads_back_as_the_period(year, quarter, kind):
    span = Span(year, quarter, {"quarter": 1, "to date": quarter, "trailing": 4}[kind])
    assert parse_period(span.label) == span


@pytest.mark.parametrize("arguments", [{"period": "2023Q5"}, {"scope": "both"}, {"vintage": "newest"}])
def test_a_malformed_request_is_a_usage_error(arguments):
    with pytest.raises(UsageError):
        korean_book(annual(2023, 1)).value("revenue", **{"period": "2023", **arguments})
