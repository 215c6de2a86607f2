import datetime as dt
from decimal import Decimal

import pytest

from dartlab.base.errors import NotFoundError
from dartlab.data import access, companies
from dartlab.data.freshness import mark_stored
from dartlab.data.reports.figures import Figure, save_figures
from tests.support.sample_files import imported, yahoo_chart

CIK = "0009000001"
JUNE_2, JUNE_3 = 1748871000, 1748998800  # 2025; the second is already 4 June in UTC


@pytest.fixture
def harbor():
    companies.remember([companies.Sighting(CIK, "Harbor Robotics", tickers=["HRBR"])])
    return companies.entity(CIK)


def count_shares(end="2025-04-20", filed="2025-05-01", form="10-Q", count="1000"):
    save_figures([Figure(CIK, "shares_outstanding", "", end, "", f"1-{filed}", filed, form, "Shares", count)])
    mark_stored("shares", [CIK])


def test_a_market_value_is_the_traded_price_times_the_count_known_that_day(tmp_path, harbor):
    count_shares()
    count_shares("2025-05-30", "2025-06-10", count="9999")
    imported(tmp_path, "chart.json", yahoo_chart("HRBR", {JUNE_2: 213.32000732421875, JUNE_3: 20.5}))
    value = access.market_cap(harbor)
    assert (value.value, value.period.label, value.nature) == (20_500, "2025-06-03", "derived")
    assert access.prices(harbor).bars[0].close == Decimal("213.32")


def test_adjusted_prices_never_give_a_market_value(tmp_path, harbor):
    count_shares()
    imported(tmp_path, "stooq_hrbr_us_d.csv", "Date,Close\n2025-06-02,20\n")
    assert access.prices(harbor).source.provider == "Stooq"
    with pytest.raises(NotFoundError):
        access.market_cap(harbor)


@pytest.mark.parametrize(
    ("count", "splits", "reason"),
    [
        ({}, [JUNE_2], "split on 2025-06-02"),
        ({"form": "20-F"}, [], "foreign filer"),
        ({"end": "2024-01-20"}, [], "no share count"),
    ],
)
def test_a_market_value_that_could_be_wrong_is_refused(tmp_path, harbor, count, splits, reason):
    count_shares(**count)
    imported(tmp_path, "chart.json", yahoo_chart("HRBR", {JUNE_3: 20.5}, splits))
    with pytest.raises(NotFoundError, match=reason):
        access.market_cap(harbor)


def test_the_exchanges_values_are_kept_by_day_and_preferred_shares_are_no_company(tmp_path):
    imported(
        tmp_path,
        "caps.csv",
        "date,code,name,close,market_cap,listed_shares\n2021-03-26,000110,한빛,5000,500000,100\n"
        "2021-03-26,000120,사라짐,1,1,1\n2024-12-27,000110,한빛전자,1200,600000,500\n2024-12-27,000115,한빛우,9,9,1\n",
    )
    hanbit = companies.resolve("한빛")
    assert (hanbit.name, access.market_cap(hanbit).value) == ("한빛전자", 600_000)
    assert access.price(hanbit, on=dt.date(2022, 1, 1)).value == 5000
    assert [fact.company for fact in access.market_caps()] == [hanbit]


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(("overlap", "closes"), [(100, [90, 100, 110]), (10, [10, 110])])
def test_histories_are_joined_only_on_one_basis(tmp_path, harbor, newest_first, overlap, closes):
    files = [
        "date,close\n2025-06-02,90\n2025-06-03,100\n",
        f"date,close\n2025-06-03,{overlap}\n2025-06-04,110\n",
    ]
    for content in reversed(files) if newest_first else files:
        imported(tmp_path, "HRBR.csv", content)
    assert [bar.close for bar in access.prices(harbor).bars] == closes


def test_monthly_prices_are_not_taken_for_daily_ones(tmp_path):
    result = imported(tmp_path, "HRBR.csv", "date,close\n2025-01-01,1\n2025-02-01,2\n2025-03-01,3\n")
    assert (result.outcome, result.detail) == ("skipped", "These prices are not daily.")
