import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dartlab.base.errors import UsageError
from dartlab.data import access, companies
from dartlab.data.filings import dart_filing, edgar_filing
from dartlab.data.formats.sec_text import store_sec_document
from dartlab.data.importing import import_paths
from dartlab.data.text.sections import save_sections
from tests.support.needs import shared
from tests.support.sample_files import corp_codes, dart_document, imported, zipped

FILING = dart_filing("000110", "20250314000001", "사업보고서 (2024.12)")
SECTIONS = [
    ("위험관리", "원달러환율이 오르면 해상운임과 원자재의 가격도 오릅니다."),
    ("제품", "당사는 HBM3E를 양산하며 R&D 비용을 늘렸습니다. We are expanding exports."),
]


@pytest.fixture
def hanbit():
    save_sections(FILING, SECTIONS)
    return companies.entity("000110")


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("환율", ["위험관리"]),
        ("운임은 환율에서", ["위험관리"]),
        ("원자재가", ["위험관리"]),
        ("hbm3e는", ["제품"]),
        ("export expansion", []),
        ("export expanded", ["제품"]),
        ("환율 양산", []),
        ("환율 OR 양산", []),
        ('title:"R&D* (', []),
        ('"R&D" -비용', ["제품"]),
    ],
)
def test_search_finds_words_inside_korean_text(hanbit, query, titles):
    assert [found.title for found in access.search_text(query, hanbit)] == titles


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=20))
def test_no_query_is_search_syntax(hanbit, query):
    assert [found.title for found in access.search_text("환율")] == ["위험관리"]
    try:
        assert len(access.search_text(query)) <= len(SECTIONS)
    except UsageError as error:
        assert "at least one word" in str(error)


def test_replaced_text_leaves_the_index(hanbit):
    save_sections(FILING, [("위험관리", "금리가 오릅니다.")])
    assert not access.search_text("환율").items
    assert access.search_text("금리")[0].source.id == FILING.id


def test_an_amendment_keeps_its_mark_whichever_file_comes_first(hanbit):
    amended = dart_filing("000110", FILING.id, f"[기재정정]{FILING.title}")
    for filing in (amended, FILING):
        save_sections(filing, SECTIONS)
    assert [each.title for each in access.filings(hanbit, forms=["사업보고서"])] == [amended.title]


def test_an_excerpt_never_cuts_a_figure(hanbit):
    save_sections(FILING, [("매출", "1,234,567 " * 100 + "운임 " + "1,234,567 " * 100)])
    assert set(access.search_text("운임")[0].text.split()) == {"…", "1,234,567", "운임"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_a_dart_document_is_read_despite_its_markup(tmp_path, encoding):
    imported(tmp_path, "corpCode.zip", corp_codes(("00000011", "한빛전자", "000110")))
    text = "<P>R&D <주요 제품> a < b</P><TABLE><TR><TD>매출</TD><TE>1,200</TE><TU>원</TU></TR></TABLE>"
    document = dart_document("사업보고서", {"1. 개요": text}).encode(encoding)
    imported(tmp_path, "document.zip", zipped({"/20250314000001.xml": document}))
    (section,) = access.sections(companies.resolve("한빛전자"))
    assert (section.title, section.text) == ("1. 개요", "R&D <주요 제품> a < b\n매출 | 1,200 | 원")


def test_a_10_q_keeps_the_items_of_its_two_parts_apart():
    page = """<p>PART I</p><table><tr><td>Item 1.</td><td>Financial Statements</td><td>3</td></tr></table>
    <p>PART I. FINANCIAL INFORMATION</p><p>Item 1. Financial Statements</p><p>Revenue rose.</p>
    <p>Item 1 of our last report said more.</p>
    <p>PART II - OTHER INFORMATION</p>
    <table><tr><td>ITEM 1.</td><td>Legal Proceedings</td></tr></table><p>None.</p>"""
    store_sec_document(
        page.encode(), edgar_filing("0009000001", "1-25-1", "10-Q", "2025-05-01", "2025-03-31")
    )
    assert [(part.title, part.text) for part in access.sections(companies.entity("0009000001"))] == [
        ("Part I, Item 1. Financial Statements", "Revenue rose.\nItem 1 of our last report said more."),
        ("Part II, Item 1. Legal Proceedings", "None."),
    ]


def test_a_10_k_gets_its_accession_number_when_the_list_is_imported_later():
    import_paths([shared("data/edgar/filings/aapl-10-k-2024-11-01.html.gz")])
    import_paths([shared("data/edgar/submissions/CIK0000320193.json.gz")])
    apple = companies.resolve("AAPL")
    (risks,) = access.sections(apple, title="risk factors")
    assert (risks.title, risks.source.id) == ("Item 1A. Risk Factors", "0000320193-24-000123")
    assert len(risks.text) > 50_000
    assert access.audit(apple)[0].source.url.endswith("/aapl-20240928.htm")
