"""Storing invented companies, through the same readers as real filings.

company = store_company({"2023": {"revenue": 100, "total_assets": 500}, "2024": {"revenue": 120}})
"""

import datetime as dt
import json
import re
import zipfile
from decimal import Decimal

from dartlab.data import companies
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.statements.ingest import ingest_companyfacts, ingest_dart_rows
from dartlab.data.statements.load import load_book
from dartlab.data.statements.periods import first_day, last_day, parse_period

REPORT_CODES = {1: "11013", 2: "11012", 3: "11014", 4: "11011"}
NO_ID = "-표준계정코드 미사용-"


def store_company(
    figures, *, code="900001", name="한빛전자", scope="consolidated", currency="KRW", **profile
):
    """A Korean company. `figures` is {period: {account: value}}; returns the Entity.

    "2023" is the annual report, "2023Q2" three months, "2023Q2YTD" six. As at DART, cash flows are
    filed only year to date, and there is no Q4 report: Q4 is derived from "2023" and "2023Q3YTD".
    An account that is not a standard id is filed in the income statement under that label.
    `profile` takes the fields of companies.Sighting, such as industry.
    """
    rows = {}
    for period, values in figures.items():
        year, quarter, length = parse_period(period)
        assert quarter < 4 or length == 4, "DART has no fourth-quarter report"
        for account, value in values.items():
            row = rows.setdefault((year, quarter, account), standard_row(account, year, quarter))
            assert row["sj_div"] != "CF" or length == quarter, "cash flows are filed year to date"
            to_date = row["sj_div"] == "IS" and 1 < length < 4
            row["thstrm_add_amount" if to_date else "thstrm_amount"] = value
            row["currency"] = currency
    companies.remember([companies.Sighting(code, name, **{"listed": True, **profile})])
    if rows:
        ingest_dart_rows(rows.values(), stock_code=code, scope=scope)
    return companies.entity(code)


def store_us_company(figures, *, cik=9000001, name="Harbor Robotics Inc.", ticker="HRBR", **profile):
    """A US company with calendar years, from the same form of `figures`."""
    facts = []
    for period, values in figures.items():
        year, quarter, length = parse_period(period)
        last = year * 12 + quarter * 3 - 1
        for account, value in values.items():
            standard = ACCOUNTS[account]
            start = None if standard.statement == "BS" else first_day(last - 3 * length + 1)
            unit = {"amount": "USD", "per_share": "USD/shares", "shares": "shares"}[standard.unit]
            form, filed = "10-K" if quarter == 4 else "10-Q", filing_day(year, quarter)
            facts.append(sec_fact(standard.us_gaap[0], start, last_day(last), value, form, filed, unit=unit))
    identifier = f"{cik:010d}"
    companies.remember(
        [companies.Sighting(identifier, name, tickers=[ticker], **{"listed": True, **profile})]
    )
    ingest_companyfacts(companyfacts(facts, cik=cik, name=name))
    return companies.entity(identifier)


def korean_book(*rows, **profile):
    """Stores consolidated rows made by `dart_row`, and returns the company's FactBook."""
    company = store_company({}, **profile)
    ingest_dart_rows(rows, stock_code=company.id, scope="consolidated")
    return load_book(company)


def us_book(*facts):
    """Stores facts made by `sec_fact`, and returns the company's FactBook."""
    ingest_companyfacts(companyfacts(facts))
    return load_book(store_us_company({}))


def statement(kind, *lines):
    """Lines are (id, label, amount), for the year 2024."""
    return korean_book(
        *(
            dart_row(kind, f"ifrs-full_{tag}" if tag else NO_ID, label, 2024, thstrm_amount=amount, ord=place)
            for place, (tag, label, amount) in enumerate(lines)
        )
    )


def us_filing(**amounts):
    """A 10-K for 2024 with these US GAAP elements."""
    balances = re.compile("Assets|Liabilities|Equity|Minority")
    return us_book(
        *(
            sec_fact(
                tag,
                None if balances.search(tag) else "2024-01-01",
                "2024-12-31",
                amount,
                "10-K",
                "2025-02-01",
            )
            for tag, amount in {"OperatingIncomeLoss": 1, **amounts}.items()
        )
    )


def filing_day(year, quarter):
    return dt.date(year + 1, 3, 15) if quarter == 4 else dt.date(year, quarter * 3 + 2, 14)


def standard_row(account, year, quarter=4, **fields):
    if standard := ACCOUNTS.get(account):
        tag = f"ifrs-full_{standard.ifrs[0]}"
        return dart_row(standard.statement, tag, standard.ko, year, quarter, **fields)
    return dart_row("IS", NO_ID, account, year, quarter, **fields)


def dart_row(statement, tag, label, year, quarter=4, **fields):
    """One row of an OpenDART reply. Give amounts as thstrm_amount=, frmtrm_amount=, and so on."""
    return {
        "rcept_no": f"{filing_day(year, quarter):%Y%m%d}000001",
        "reprt_code": REPORT_CODES[quarter],
        "bsns_year": str(year),
        "sj_div": statement,
        "account_id": tag,
        "account_nm": label,
        "thstrm_amount": "",
        **fields,
    }


def sec_fact(tag, start, end, value, form, filed, *, unit="USD", taxonomy="us-gaap", **fields):
    """One fact for `companyfacts`. Facts filed on one day belong to one filing."""
    day = dt.date.fromisoformat(str(filed))
    fact = {
        "end": str(end),
        "val": value,
        "accn": f"0009000001-{day:%y-%m%d}00",
        "form": form,
        "filed": str(day),
    }
    return taxonomy, tag, unit, fact | ({"start": str(start)} if start else {}) | fields


def companyfacts(facts, *, cik=9000001, name="Harbor Robotics Inc."):
    reply = {"cik": cik, "entityName": name, "facts": {}}
    for taxonomy, tag, unit, fact in facts:
        element = reply["facts"].setdefault(taxonomy, {}).setdefault(tag, {"units": {}})
        element["units"].setdefault(unit, []).append(fact)
    return json.dumps(reply, default=lambda value: float(Decimal(value))).encode()


def bulk_zip(folder, year, lines_by_code, *, end=None, closing="12"):
    """A DART bulk file of annual income statements. A line is (id, label, this year, last year, ...)."""
    header = "재무제표종류 종목코드 회사명 시장구분 업종 업종명 결산월 "
    header += "결산기준일 보고서종류 통화 항목코드 항목명 당기 전기 전전기"
    about = (
        "한빛전자",
        "코스닥",
        "262",
        "전자부품 제조업",
        closing,
        end or f"{year}-12-31",
        "사업보고서",
        "KRW",
    )
    rows = [
        ("포괄손익계산서", f"[{code}]", *about, *line)
        for code, lines in lines_by_code.items()
        for line in lines
    ]
    path = folder / f"{year}_4Q_PL.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
        text = "".join("\t".join(row) + "\r\n" for row in (header.split(), *rows))
        zipped.writestr(f"{year}_사업보고서_03_포괄손익계산서_연결_20251212.txt", text.encode("cp949"))
    return path
