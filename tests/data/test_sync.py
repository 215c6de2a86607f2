import pytest

from dartlab.base.errors import ConflictError, UsageError
from dartlab.data import access, companies, keys
from dartlab.data import sync as syncing
from dartlab.data.freshness import now
from dartlab.data.market import market_table
from dartlab.data.sync import sync
from tests.support.invented import standard_row
from tests.support.sample_files import kind_page, parquet
from tests.support.services import CONTACT, age_everything, recorded, services  # noqa: F401

SCAN = "/mirror/dart/scan/finance.parquet"
ROWS = [
    standard_row("revenue", 2024, thstrm_amount="700", fs_div="CFS", stockCode=code)
    for code in ("000110", "0123A0")
]


def outcomes(report):
    return [step.outcome for step in report.steps]


def test_the_korean_market_comes_from_market_wide_files_and_a_second_run_resumes(services):  # noqa: F811
    day = {"BAS_DD": "20250102", "ISU_CD": "A000110", "TDD_CLSPRC": 5, "MKTCAP": 500, "LIST_SHRS": 100}
    services.replies |= {
        "/kind/": kind_page(),
        SCAN: (200, parquet(ROWS)[:50], {"Content-Length": 9999}),
        f"/mirror/gov/prices/date/{now().year - 1}.parquet": parquet([day]),
    }
    assert outcomes(sync(markets=["kr"])) == ["fetched", *["failed"] * 4]
    services.replies[SCAN] = parquet(ROWS)
    lines = []
    assert outcomes(sync(markets=["KR"], progress=lines.append)) == [
        "fresh",
        "fetched",
        "fetched",
        "no_data",
        "no_data",
    ]
    assert "[2/5] KR market: fetched" in lines
    assert market_table("KR").frame["revenue"].to_list() == [700, 700]
    assert companies.resolve("누리소재").id == "0123A0"
    assert access.market_caps()[0].value == 500
    assert not services.asked("/mirror/dart/finance")


def test_a_korean_market_sync_brings_audit_opinions_and_dividends(services):  # noqa: F811
    with pytest.raises(LookupError, match="dartlab data sync --market KR"):
        access.market_audits()
    year = now().year - 1
    annual = {"stockCode": "000110", "quarter": "4분기", "stlm_dt": f"{year}-12-31"}
    annual["rcept_no"] = f"{year + 1}0315000001"
    interim = annual | {"quarter": "3분기", "stlm_dt": f"{year}-09-30", "rcept_no": f"{year}1114000001"}
    paid = {"se": "주당 현금배당금(원)", "stock_knd": "보통주", "thstrm": "500"}
    services.replies |= {
        "/kind/": kind_page(),
        "/mirror/dart/scan/report/auditOpinion.parquet": parquet(
            [annual | {"apiType": "auditOpinion", "year": "제55기(당기)", "adt_opinion": "한정"}]
        ),
        "/mirror/dart/scan/report/dividend.parquet": parquet(
            [report | {"apiType": "dividend"} | paid for report in (annual, interim)]
        ),
    }
    assert outcomes(sync(markets=["KR"]))[-2:] == ["fetched", "fetched"]
    assert [(each.company.id, each.text) for each in access.market_audits()] == [("000110", "qualified")]
    assert [(each.period.label, each.value) for each in access.market_dividends()] == [(str(year), 500)]


def test_the_us_market_comes_from_frames(services, monkeypatch):  # noqa: F811
    keys.set_key("sec", CONTACT)
    frame = "us-gaap/AccountsPayableCurrent/USD/CY2019Q1I"
    monkeypatch.setattr(syncing, "MARKET_YEARS", 2)
    monkeypatch.setattr(syncing, "frame_paths", lambda years: [frame] if now().year in years else ["none"])
    services.replies |= {
        "/sec_files/": recorded("edgar/company_tickers_exchange.json.gz"),
        f"/sec_data/api/xbrl/frames/{frame}.json": recorded(
            f"edgar/frames/{frame.replace('/', '_')}.json.gz"
        ),
    }
    report = sync(markets=["US"])
    assert (outcomes(report), report.ok) == (["fetched", "fetched", "no_data"], True)
    assert len(services.requests) == 3


def test_companies_are_synced_refreshed_and_forced(services):  # noqa: F811
    services.replies |= {"/kind/": kind_page(), "/mirror/dart/finance/000110": parquet(ROWS[:1])}
    report = sync(["한빛전자", "없는회사"])
    by_topic = {step.topic: step.outcome for step in report.steps}
    assert [by_topic[topic] for topic in ("company", "statements", "filings", "audit")] == [
        "failed",
        "fetched",
        "skipped",
        "no_data",
    ]
    assert outcomes(sync())[0] == "fresh"
    assert outcomes(sync(force=True))[0] == "fetched"


def test_what_cannot_be_synced_is_refused(services, monkeypatch):  # noqa: F811
    for arguments in ({}, {"markets": ["JP"]}):
        with pytest.raises(UsageError):
            sync(**arguments)
    monkeypatch.setenv("DARTLAB_OFFLINE", "1")
    with pytest.raises(ConflictError):
        sync(["005930"])
    assert not services.requests
