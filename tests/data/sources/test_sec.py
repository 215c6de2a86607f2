import os
import subprocess
import sys
import time

import pytest

from dartlab.data import access, companies, keys
from dartlab.data.sources import sec
from dartlab.data.sources.errors import SourceError
from tests.support.services import CONTACT, age_everything, recorded, services  # noqa: F401

FACTS = "/sec_data/api/xbrl/companyfacts/CIK0001997711.json"
TICKERS = {
    "fields": ["cik", "name", "ticker", "exchange"],
    "data": [[1997711, "Logistic Properties", "LPA", "NYSE"]],
}


@pytest.fixture
def edgar(services):  # noqa: F811
    keys.set_key("sec", CONTACT)
    services.replies |= {
        "/sec_data/": (404, recorded("edgar/errors/404_unknown_cik.xml")),
        "/sec_files/files/company_tickers_exchange.json": TICKERS,
        FACTS: recorded("edgar/companyfacts/CIK0001997711.json.gz"),
    }
    return services


def test_a_company_is_fetched_on_first_use_and_refreshed_by_age(edgar):
    company = access.company("lpa")
    assert access.statements(company).periods("Y")
    assert access.shares(company).items
    access.statements(company)
    assert len(edgar.asked(FACTS)) == 1
    assert {request.headers["User-Agent"] for request in edgar.requests} == {CONTACT}
    age_everything(2)
    assert not access.statements(company).data_as_of.stale
    assert len(edgar.asked(FACTS)) == 2


def test_the_filing_list_follows_its_overflow_pages(edgar):
    for name in ("CIK0001318605.json", "CIK0001318605-submissions-001.json"):
        edgar.replies[f"/sec_data/submissions/{name}"] = recorded(f"edgar/submissions/{name}.gz")
    annual = access.filings(access.company("TSLA"), forms=["10-k"])
    assert annual[-1].source.date.year == 2011
    assert annual[0].source.url.startswith("https://www.sec.gov/Archives/edgar/data/1318605/")


def test_a_cik_that_is_on_no_list_is_tried_directly(edgar):
    columns = dict.fromkeys(["accessionNumber", "form", "filingDate", "reportDate", "primaryDocument"], ())
    edgar.replies["/sec_data/submissions/CIK0009000001.json"] = {
        "cik": "0009000001",
        "name": "Harbor",
        "filings": {"recent": columns},
    }
    assert access.company("9000001").name == "Harbor"
    with pytest.raises(LookupError, match="No company"):
        access.company("9000002")


def test_text_and_audit_come_from_the_annual_report_and_not_from_its_amendment(edgar):
    columns = {
        "accessionNumber": ["0000320193-25-000001", "0000320193-24-000123"],
        "form": ["10-K/A", "10-K"],
        "filingDate": ["2025-01-10", "2024-11-01"],
        "reportDate": ["2024-09-28"] * 2,
        "primaryDocument": ["part3.htm", "aapl.htm"],
    }
    edgar.replies["/sec_data/submissions/"] = {
        "cik": 320193,
        "name": "Apple Inc.",
        "filings": {"recent": columns},
    }
    edgar.replies["/sec_files/Archives/edgar/data/320193/000032019324000123/aapl.htm"] = recorded(
        "edgar/filings/aapl-10-k-2024-11-01.html.gz"
    )
    apple = access.company("애플")
    assert access.search_text("tariffs", apple)[0].source.id == "0000320193-24-000123"
    assert access.audit(apple)[0].text == "unqualified"
    assert len(edgar.asked("/sec_files/Archives")) == 1


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (
            (403, "<html><title>Your Request Originates from an Undeclared Automated Tool</title>"),
            "identity_required",
        ),
        ((403, "<html><title>Request Rate Threshold Exceeded</title>"), "quota"),
        ((429, ""), "quota"),
        ((403, "<Error><Code>AccessDenied</Code></Error>"), "no_data"),
        ((503, ""), "unavailable"),
        ("<html>Maintenance</html>", "bad_reply"),
    ],
)
def test_failure_35_source_refuses_edgar_403_is_told_apart_and_not_cached(edgar, reply, kind):
    company, facts = companies.entity("0001997711"), edgar.replies[FACTS]
    edgar.replies[FACTS] = reply
    with pytest.raises(SourceError) as raised:
        access.statements(company)
    assert raised.value.kind == kind
    edgar.replies[FACTS] = facts
    assert not access.statements(company).data_as_of.stale


def test_failure_35_source_refuses_requests_are_paced(edgar):
    started = time.monotonic()
    with pytest.raises(SourceError, match="no_data"):
        sec.fetch_frames([f"us-gaap/Assets/USD/CY{year}Q4I" for year in range(2020, 2026)], print)
    assert edgar.requests[5].at - started >= 5 * 0.1


def test_a_block_is_not_lengthened_while_stored_data_can_answer(edgar):
    company = access.company("LPA")
    access.statements(company)
    age_everything(2)
    edgar.replies[FACTS] = (403, "<html>")
    assert all(access.statements(company).data_as_of.note.startswith("quota") for _ in range(3))
    assert len(edgar.asked(FACTS)) == 2


def test_without_a_contact_nothing_is_sent(edgar):
    keys.set_key("sec", "")
    with pytest.raises(SourceError, match=r"identity_required.*dartlab data key sec"):
        access.statements(companies.resolve("AAPL"))
    assert not edgar.requests


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_contact_is_asked_once_on_a_terminal(edgar):
    keys.set_key("sec", "")
    ours, theirs = os.openpty()
    os.write(ours, f"{CONTACT}\n".encode())
    script = "from dartlab.data import access; access.statements(access.company('LPA'))"
    subprocess.run([sys.executable, "-c", script], stdin=theirs, stderr=theirs, check=True, timeout=120)
    assert os.read(ours, 10_000).count(b"The SEC asks") == 1
    assert keys.stored_key("sec") == edgar.requests[-1].headers["User-Agent"] == CONTACT
    os.close(ours)
    os.close(theirs)
