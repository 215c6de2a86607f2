"""The services that take one plain request each: KIND, FRED, Naver, Yahoo and Google News."""

from urllib.parse import quote

from dartlab.data import sightings
from dartlab.data.formats import economy, listings, quotes
from dartlab.data.formats.table import read_csv_table, read_html_table
from dartlab.data.freshness import now
from dartlab.data.prices import INDEXES
from dartlab.data.sources import http
from dartlab.data.sources.reading import reading

KIND = http.Service("kind", "KIND", "https://kind.krx.co.kr", 1)
FRED = http.Service("fred", "FRED", "https://fred.stlouisfed.org", 0.5)
NAVER = http.Service("naver", "Naver Finance", "https://fchart.stock.naver.com", 0.2)
YAHOO = http.Service("yahoo", "Yahoo Finance", "https://query2.finance.yahoo.com", 0.5)
GOOGLE_NEWS = http.Service("google_news", "Google News", "https://news.google.com", 1)
_PRICE_YEARS = 10


def fetch_listing() -> None:
    content = http.get(KIND, "/corpgeneral/corpList.do", {"method": "download", "searchType": "13"})
    with reading(KIND):
        sightings.keep_listed("KR", listings.store_kind_listing(read_html_table(content)))


def fetch_fred(identifier: str) -> None:
    content = http.get(FRED, "/graph/fredgraph.csv", {"id": identifier, "cosd": "1776-07-04"})
    with reading(FRED):
        economy.store_series_table(read_csv_table(content), f"{identifier}.csv")


def fetch_naver(symbol: str) -> None:
    params = {"symbol": symbol, "timeframe": "day", "count": str(_PRICE_YEARS * 250), "requestType": "0"}
    content = http.get(NAVER, "/sise.nhn", params)
    with reading(NAVER):
        quotes.store_naver_chart(content)


def fetch_yahoo(symbol: str) -> None:
    end = int(now().timestamp())
    params = {
        "period1": str(end - _PRICE_YEARS * 366 * 86400),
        "period2": str(end),
        "interval": "1d",
        "events": "split",
    }
    name = INDEXES[symbol][0] if symbol in INDEXES else symbol
    content = http.get(YAHOO, f"/v8/finance/chart/{quote(name, safe='')}", params)
    with reading(YAHOO):
        quotes.store_yahoo_chart(content)


def fetch_news(query: str, korean: bool) -> None:
    language, country, edition = ("ko", "KR", "KR:ko") if korean else ("en-US", "US", "US:en")
    content = http.get(
        GOOGLE_NEWS, "/rss/search", {"q": query, "hl": language, "gl": country, "ceid": edition}
    )
    with reading(GOOGLE_NEWS):
        economy.store_feed(content, query)
