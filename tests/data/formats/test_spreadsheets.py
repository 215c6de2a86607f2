"""CSV as spreadsheets save it gives the same result as the clean file, or a message that names the cause."""

import datetime as dt
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dartlab.data import access, companies
from dartlab.data.formats import cells
from tests.support.sample_files import imported

CLEAN = "date,code,close,volume\n2024-01-12,000110,1250.5,1234567\n2024-01-15,000110,1300,900\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").upper(),
        CLEAN.replace("1300", "１３００") + "Total,,2550.5,1235467\n",
        "sep=;\nDate;Code;Close;Volume\n12.01.2024;110;1.250,5;1.234.567\n15.01.2024;110;1.300;900\n",
        "Prices of 2024,,,\n,,,\n" + CLEAN.replace("7\n", "7\n,,,\n\n") + "Source: KRX,,,\n",
        '날짜,종목코드,종가,거래량\n2024. 1. 12.,A000110,"1,250.50","1,234,567"\n'
        '2024년 1월 15일,="000110","1,300",900\n',
        "date,code,close,volume,\n1/12/2024 0:00,110,1250.5,1234567,\n1/15/2024 0:00,110,1300,900,\n",
        "volume,close,code,date\n900,1300,110,45306\n1234567,1250.5,110,12-Jan-2024\n",
    ],
)
def test_the_same_bars_however_they_were_saved(tmp_path, saved):
    assert imported(tmp_path, "prices.csv", saved).outcome == "imported"
    bars = access.prices(companies.entity("000110")).bars
    assert [(str(bar.date), bar.close, bar.volume) for bar in bars] == [
        ("2024-01-12", Decimal("1250.5"), 1234567),
        ("2024-01-15", 1300, 900),
    ]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("날짜,종목코드,종가\n2024-01-12,000110,1\n".encode("cp949"), "CSV UTF-8"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        ("date,code,close\n1/2/2024,110,1\n1/3/2024,110,1\n", "Line 2, date: '1/2/2024' could be day first"),
        ("date,code,close\n1/13/24,110,1\n", "four-digit year"),
        ("date;code;close\n2024-01-12;110;1,250\n", "decimal mark or a thousands separator"),
        ("date,code,close\n2024-01-12,9.00E+00,1\n", "Format the column as text"),
        ("date,code,close\n2024-01-12,110,1,250\n", "Line 2 has 4 cells"),
        (CLEAN + "2024-01-16,0001", "Line 4 has 2 cells"),
        (CLEAN + "2024-01-15,000110,7,1\n", "two different closes"),
        ("date,code,close\n2024-01-12,110,####\n", "'####' is not a number"),
        ("재무제표종류,종목코드,회사명,업종\n손익계산서,[000110],한빛,1\n", "saved again"),
        ("date,close\n2024-01-12,1\n", "Whose prices"),
        ("date,code,close,market_cap\n2024-01-12,110,1,1.03368E+13\n", "lost digits"),
        ("rcept_no,stock_code,stlm_dt,se,thstrm\n2.02503E+13,110,2024-12-31,a,1\n", "receipt number"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused_with_its_cause(tmp_path, saved, cause):
    result = imported(tmp_path, "prices.csv", saved)
    assert result.outcome == "failed"
    assert cause in result.detail


def test_digits_that_excel_dropped_from_a_market_value_are_recovered(tmp_path):
    imported(tmp_path, "2024-01-12.csv", "Code,Close,Marcap,Stocks\n110,25500,1.03368E+13,405363347\n")
    assert access.market_cap(companies.entity("000110")).value == 25500 * 405363347


def test_a_monthly_series_settles_its_own_day_and_month():
    column = ["01/11/2023", "01/12/2023", "01/01/2024"]
    assert cells.date_reader(column)(column[0]) == dt.date(2023, 11, 1)


@given(st.decimals(-(10**12), 10**12, places=2), st.booleans())
def test_numbers_survive_either_decimal_mark(number, comma):
    written = f"{number:,}".translate(str.maketrans(",.", ".,") if comma else {})
    assert cells.number_reader([written], commas_may_be_decimal=True)(written) == number
