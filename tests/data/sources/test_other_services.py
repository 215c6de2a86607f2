"""The mirror, KIND, FRED, ECOS, Naver, Yahoo and Google News, and what all clients share."""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from dartlab.data import access, companies, keys
from dartlab.data.sources import ecos, http
from dartlab.data.sources.errors import SourceError
from tests.support.invented import standard_row
from tests.support.sample_files import LISTING, imported, kind_page, parquet, report_table
from tests.support.services import age_everything, network_down, recorded, services  # noqa: F401

FRED = "/fred/graph/fredgraph.csv"
YIELDS = "observation_date,DGS10\n2024-01-02,3.95\n"


@pytest.fixture
def web(services):  # noqa: F811
    services.replies |= {"/kind/corpgeneral/corpList.do": kind_page(), FRED: YIELDS}
    return services


def test_a_korean_company_works_with_no_key_and_no_preparation(web):
    row = standard_row(
        "revenue", 2024, thstrm_amount="700", fs_div="CFS", collect_status="ok", corp_name=None
    )
    web.replies["/mirror/dart/finance/000110.parquet"] = (302, "", {"Location": "/cdn/blob"})
    web.replies["/cdn/blob"] = parquet([row, row | {"rcept_no": None}])
    assert access.statements(access.company("한빛전자")).value("revenue", "2024").value == 700


def test_a_stock_code_is_not_taken_for_a_stored_cik(web):
    companies.remember([companies.Sighting("0000900110", "Harbor Robotics")])
    web.replies["/kind/corpgeneral/corpList.do"] = kind_page(LISTING.replace("000110", "900110"))
    assert access.company("900110").name == "한빛전자"


def test_a_company_that_left_the_list_is_no_longer_listed(web, tmp_path):
    imported(tmp_path, "old.csv", LISTING.replace("000110", "000120").replace("한빛전자", "옛한빛"))
    access.company("한빛전자")
    assert not companies.profile(companies.resolve("옛한빛")).listed


def test_the_mirrors_report_file_gives_three_tables_and_no_personal_data(web, home):
    rows = [
        {"apiType": "auditOpinion", "year": "제55기(당기)", "adt_opinion": "한정"},
        {"apiType": "dividend", "se": "주당 현금배당금(원)", "stock_knd": "보통주", "thstrm": "500"},
        {"apiType": "stockTotal", "se": "보통주", "istc_totqy": "1,000"},
        {"apiType": "executive", "nm": "PERSONAL", "se": "PERSONAL", "istc_totqy": "1"},
    ]
    web.replies["/mirror/dart/report/000110.parquet"] = parquet(
        report_table(rows, reprt_code=None, quarter="4분기")["list"]
    )
    hanbit = access.company("000110")
    assert (access.audit(hanbit)[0].text, access.dividends(hanbit)[0].value, len(access.shares(hanbit))) == (
        "qualified",
        500,
        1,
    )
    assert len(web.asked("/mirror")) == 1
    assert not [path for path in (home / "data").iterdir() if b"PERSONAL" in path.read_bytes()]
    known = access.filings(hanbit)
    assert (known[0].title, "auth_required" in known.data_as_of.note) == ("사업보고서 (2024.12)", True)


def test_the_mirrors_text(web):
    fragment = {
        "period": "2024Q4",
        "rceptNo": "20250314000001",
        "chapter": "II",
        "sectionLeaf": "1. 사업의 개요",
    }
    web.replies["/mirror/dart/panel/"] = parquet(
        [fragment | {"contentRaw": f"<P>{text}</P>"} for text in ("메모리", "센서")]
    )
    (section,) = access.sections(access.company("한빛전자"), annual=True)
    assert (section.text, section.source.title) == ("메모리\n센서", "사업보고서 (2024.12)")


def test_korean_prices_and_market_value(web):
    web.replies["/naver/sise.nhn"] = recorded("prices/us/naver_fchart_005930.xml")
    day = {"date": "20260818", "stockCode": "005930", "close": 268500.0, "marketCap": 2685000.0}
    web.replies["/mirror/gov/prices/company/005930.parquet"] = parquet([day])
    samsung = access.company("삼성전자")
    assert access.prices(samsung).bars[-1].close == 268_500
    assert access.market_cap(samsung).value == 2_685_000


@pytest.mark.parametrize(
    ("reply", "kind"), [("\n<protocol />", "no_data"), ("<html>busy</html>", "bad_reply")]
)
def test_naver_trouble_comes_with_http_200(web, reply, kind):
    web.replies["/naver/"] = reply
    with pytest.raises(SourceError, match=f"^{kind}"):
        access.prices("KOSPI")


def test_us_prices(web):
    web.replies["/yahoo/v8/finance/chart/AAPL"] = recorded("prices/us/yahoo_chart_AAPL.json")
    apple = access.company("AAPL")
    assert access.prices(apple).data_as_of.latest_period == access.price(apple).period.label == "2025-10-29"
    assert len(web.requests) == 1
    web.replies["/yahoo/v8/finance/chart/^GSPC"] = (429, "Too Many Requests")
    with pytest.raises(SourceError, match=r"^quota"):
        access.prices("S&P 500")


def test_a_news_query_stays_text(web):
    web.replies["/google_news/rss/search"] = recorded("news/google_news_rss.xml")
    headlines = access.news("R&D 반도체&hl=x", limit=5)
    assert (web.requests[0].query["q"], web.requests[0].query["hl"]) == ("R&D 반도체&hl=x", "ko")
    assert len(headlines) == 5
    assert not headlines[0].title.endswith(f" - {headlines[0].source.title}")


def test_ecos_is_paged_to_the_end(web, monkeypatch):
    monkeypatch.setenv("ECOS_API_KEY", "TESTKEY")
    monkeypatch.setattr(ecos, "PAGE_ROWS", 2)
    whole = json.loads(recorded("dart/raw/ecos_722Y001_A_2023_2025.json"))["StatisticSearch"]

    def page(request):
        first, last = map(int, request.path.split("/")[6:8])
        return {"StatisticSearch": whole | {"row": whole["row"][first - 1 : last]}}

    web.replies["/ecos/StatisticSearch/TESTKEY/json/kr/"] = page
    series = access.series("kr_base_rate_annual")
    assert [str(each.value) for each in series.observations] == ["3.5", "3", "2.5"]
    assert "TESTKEY" not in repr(series)


@pytest.mark.parametrize(
    ("code", "kind"), [("INFO-100", "bad_key"), ("INFO-200", "no_data"), ("ERROR-602", "quota")]
)
def test_ecos_refusals(web, code, kind):
    keys.set_key("ecos", "TESTKEY")
    web.replies["/ecos/"] = lambda request: {"RESULT": {"CODE": code, "MESSAGE": request.path}}
    with pytest.raises(SourceError, match=f"^{kind}") as raised:
        access.series("kr_base_rate")
    assert "TESTKEY" not in str(raised.value)


def test_with_the_network_down_stored_data_answers_and_is_marked_stale(web):
    assert not access.series("DGS10").data_as_of.stale
    age_everything(2)
    with network_down():
        as_of = access.series("DGS10").data_as_of
        assert (as_of.stale, as_of.note[:12]) == (True, "unreachable:")
        with pytest.raises(SourceError, match=r"^unreachable.*could not be looked up"):
            access.company("한빛전자")


def test_a_service_that_hangs_is_waited_for_once(web, monkeypatch):
    access.series("DGS10")
    age_everything(2)
    monkeypatch.setattr(http, "_REFRESH_TIMEOUT", httpx2.Timeout(0.2, connect=30))
    released = threading.Event()
    web.replies[FRED] = lambda request: released.wait(120) and YIELDS
    notes = {access.series("DGS10").data_as_of.note for _ in range(3)}
    released.set()
    assert notes == {"unreachable: FRED did not answer in time."}
    assert len(web.requests) <= 2


def test_a_failed_refresh_is_not_repeated_for_every_figure_and_is_tried_again_later(web):
    access.series("DGS10")
    age_everything(2)
    web.replies[FRED] = (500, "")
    assert all(access.series("DGS10").data_as_of.stale for _ in range(3))
    assert len(web.requests) == 2
    web.replies[FRED] = YIELDS
    age_everything(2)
    assert not access.series("DGS10").data_as_of.stale


def test_offline_asks_nothing(web, monkeypatch):
    access.series("DGS10")
    age_everything(2)
    monkeypatch.setenv("DARTLAB_OFFLINE", "1")
    assert access.series("DGS10").data_as_of.stale
    assert len(web.requests) == 1


def test_threads_that_want_one_thing_fetch_it_once(web):
    with ThreadPoolExecutor(4) as pool:
        assert len({series.observations for series in pool.map(access.series, ["DGS10"] * 4)}) == 1
    assert len(web.requests) == 1


def test_a_reply_is_limited_at_its_unpacked_size(web, monkeypatch):
    monkeypatch.setattr(http, "MAX_WHOLE_BYTES", 2**20)
    web.replies[FRED] = (200, gzip.compress(b" " * 2**21), {"Content-Encoding": "gzip"})
    with pytest.raises(SourceError, match="more than the limit of 1 MiB"):
        access.series("DGS10")
