import json
import logging
import traceback

import pytest

from dartlab.data import access, companies, keys
from dartlab.data.companies import Sighting
from dartlab.data.sources.errors import NoData, SourceError
from dartlab.data.sync import sync
from tests.support.sample_files import corp_codes, dart_document, zipped
from tests.support.services import age_everything, recorded, services  # noqa: F401

KEY = "TESTKEY" + "0" * 33
NO_DATA = {"status": "013", "message": "조회된 데이타가 없습니다."}
ANNUAL = ("20250328001868", "사업보고서 (2024.12)")
THIRD_QUARTER = ("20251114002900", "분기보고서 (2025.09)")
STATEMENTS = "/opendart/fnlttSinglAcntAll.json"


def xml_status(status):
    return f'<?xml version="1.0"?><result><status>{status}</status><message>x</message></result>'


def list_of(*filings):
    """One to a page."""

    def page(request):
        receipt, title = filings[int(request.query["page_no"]) - 1]
        entry = {"corp_code": "00139214", "corp_name": "삼성화재", "stock_code": "000810"}
        return {
            "status": "000",
            "total_page": len(filings),
            "list": [entry | {"rcept_no": receipt, "report_nm": title}],
        }

    return page


def statements(request):
    asked = "_".join(request.query[name] for name in ("bsns_year", "reprt_code", "fs_div"))
    held = asked in ("2024_11011_CFS", "2025_11014_CFS")
    return recorded(f"dart/raw/fnlttSinglAcntAll_00139214_{asked}.json") if held else NO_DATA


@pytest.fixture
def dart(services):  # noqa: F811
    keys.set_key("opendart", KEY)
    companies.remember([Sighting("000810", "삼성화재", corp_code="00139214", year_end_month=12)])
    services.replies |= {"/opendart/": NO_DATA, "/opendart/list.json": list_of(THIRD_QUARTER, ANNUAL)}
    return services


@pytest.fixture
def insurer(dart):
    return companies.entity("000810")


def test_with_a_key_statements_come_first_hand_and_only_what_is_new_is_asked_for_again(dart, insurer):
    dart.replies[STATEMENTS] = statements
    assert access.statements(insurer).value("total_assets", "2024").source.id == ANNUAL[0]
    assert (len(dart.asked(STATEMENTS)), dart.asked("/mirror")) == (4, [])

    age_everything(2)
    dart.replies["/opendart/list.json"] = list_of(
        THIRD_QUARTER, ANNUAL, ("20251201000001", f"[기재정정]{ANNUAL[1]}")
    )
    assert not access.statements(insurer).data_as_of.stale
    assert [request.query["bsns_year"] for request in dart.asked(STATEMENTS)[4:]] == ["2024", "2024"]


def test_the_corp_code_and_year_end_are_looked_up(dart):
    dart.replies["/opendart/corpCode.xml"] = corp_codes(("00126380", "삼성전자", "005930"))
    dart.replies["/opendart/company.json"] = recorded("dart/raw/company_00126380.json")
    page = json.loads(recorded("dart/raw/list_00126380_page1.json"))
    dart.replies["/opendart/list.json"] = page | {"total_page": 3}
    filings = access.filings(companies.resolve("005930"))
    assert filings[0].source.url == "https://dart.fss.or.kr/dsaf001/main.do?rcpNo=20240131800110"
    asked = dart.asked("/opendart/list.json")
    assert [request.query["page_no"] for request in asked] == ["1", "2", "3"] * 2
    assert all(request.query["bgn_de"] and request.query["corp_code"] == "00126380" for request in asked)


def test_report_tables(dart, insurer):
    dividends = recorded("dart/raw/alotMatter_00139214_2024_11011.json")
    dart.replies["/opendart/alotMatter.json"] = lambda r: (
        dividends if r.query["reprt_code"] == "11011" else NO_DATA
    )
    assert access.dividends(insurer).data_as_of.latest_period == "2024"
    assert access.audit(insurer).items == ()


def test_failure_34_wrong_document_the_report_is_chosen_by_type_and_the_receipt_read_is_cited(dart, insurer):
    audit = dart_document("감사보고서", {"감사의견": "<P>적정</P>"})
    report = dart_document("사업보고서", {"사업의 개요": "<P>손해보험업</P>"})
    notice = dart_document("사업보고서", {"정 정 신 고 (보고)": "<P>첨부 누락</P>"})
    archives = {
        "20250701000003": zipped({"20250701000003.xml": notice}),
        "20250601000002": xml_status("014"),
        "20250501000001": zipped({"20250501000001_00760.xml": audit}),
        ANNUAL[0]: zipped({f"{ANNUAL[0]}_00760.xml": audit, f"{ANNUAL[0]}.xml": report}),
    }
    amendments = [(receipt, f"[첨부정정]{ANNUAL[1]}") for receipt in list(archives)[:3]]
    dart.replies["/opendart/list.json"] = list_of(*amendments, ANNUAL)
    dart.replies["/opendart/document.xml"] = lambda request: archives[request.query["rcept_no"]]
    (section,) = access.sections(insurer)
    assert (section.text, section.source.id) == ("손해보험업", ANNUAL[0])
    assert len(dart.asked("/opendart/document.xml")) == 4


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (xml_status("020"), "quota"),
        (xml_status("010"), "bad_key"),
        (xml_status("800"), "unavailable"),
        (xml_status("013"), "no_data"),
        ((302, "", {"Location": "/opendart/error1.html"}), "unavailable"),
        ("<html>점검 중</html>", "bad_reply"),
        (b"PK\x03\x04 cut short", "bad_reply"),
    ],
)
def test_failure_35_source_refuses_xml_where_a_zip_was_expected_is_told_apart_and_not_cached(
    dart, reply, kind
):
    hanbit = companies.entity("000110")
    dart.replies["/opendart/corpCode.xml"] = reply
    with pytest.raises(SourceError) as raised:
        access.filings(hanbit)
    assert (raised.value.kind, isinstance(raised.value, LookupError)) == (kind, kind == "no_data")
    assert len(dart.requests) == 1

    dart.replies["/opendart/corpCode.xml"] = corp_codes(("00000011", "한빛전자", "000110"))
    dart.replies["/opendart/company.json"] = {
        "status": "000",
        "corp_code": "00000011",
        "corp_name": "한빛전자",
        "stock_code": "000110",
        "acc_mt": "12",
    }
    assert len(access.filings(hanbit)) == 2


def test_a_quota_halfway_keeps_what_arrived_and_the_next_sync_resumes(dart, insurer):
    quota = {"status": "020", "message": "요청 제한을 초과하였습니다."}
    dart.replies[STATEMENTS] = lambda request: (
        statements(request) if request.query["bsns_year"] == "2025" else quota
    )
    report = sync(["000810"])
    assert (report.ok, report.steps[0].detail[:6]) == (False, "quota:")
    assert dart.asked("/opendart")[-1].path == STATEMENTS  # nothing more was asked of it
    assert access.statements(insurer).data_as_of.stale

    dart.requests.clear()
    dart.replies[STATEMENTS] = statements
    assert sync(["000810"]).steps[0].outcome == "fetched"
    assert {request.query["bsns_year"] for request in dart.asked(STATEMENTS)} == {"2024"}


@pytest.mark.parametrize(
    "reply",
    [
        lambda request: (500, f"Error at {request.target}"),
        lambda request: (302, "", {"Location": request.target}),
        lambda request: {"status": "100", "message": request.target},
        lambda request: {"status": "000", "total_page": request.target, "list": []},
        lambda request: (200, "cut", {"Content-Length": 999, "X-Asked": request.target}),
    ],
)
def test_failure_36_key_in_an_error_the_key_is_in_no_log_error_or_stored_file(
    dart, insurer, home, caplog, reply
):
    caplog.set_level(logging.DEBUG)
    dart.replies["/opendart/list.json"] = reply
    with pytest.raises(SourceError) as raised:
        access.filings(insurer)
    assert dart.requests[0].query["crtfc_key"] == KEY
    chain, error = [], raised.value
    while error:
        chain += [repr(error), repr(vars(error))]
        error = error.__cause__ or error.__context__
    stored = [path.read_bytes().decode("latin-1") for path in (home / "data").iterdir()]
    shown = [*chain, *traceback.format_exception(raised.value), caplog.text, repr(sync(["000810"])), *stored]
    assert not [text for text in shown if "TESTKEY" in text]


def test_without_a_key_the_filing_list_says_how_to_get_one(services):  # noqa: F811
    with pytest.raises(
        SourceError, match=r"auth_required.*opendart\.fss\.or\.kr.*dartlab data key opendart"
    ) as raised:
        access.filings(companies.resolve("005930"))
    assert not isinstance(raised.value, NoData)
    assert not services.requests
