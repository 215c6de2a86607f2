"""ECOS, the Bank of Korea's statistics. The key is in the path, and errors come with HTTP 200."""

import re

from dartlab.data import keys
from dartlab.data.formats import economy
from dartlab.data.freshness import now
from dartlab.data.sources import http
from dartlab.data.sources.errors import NoData, SourceError
from dartlab.data.sources.reading import reading, without_key

SERVICE = http.Service(
    "ecos", "ECOS", "https://ecos.bok.or.kr/api", 0.7, keyed=True
)  # 300 calls in 3 minutes
PAGE_ROWS = 10_000
_MOST_PAGES = 20
_FIRST_YEAR = 1990
_YEAR_BOUNDS = {"A": ("", ""), "Q": ("Q1", "Q4"), "M": ("01", "12"), "D": ("0101", "1231")}
_RESULT = re.compile(rb'"RESULT".*?"CODE"\s*:\s*"([A-Z]+-\d+)"', re.DOTALL)


def fetch_series(identifier: str) -> None:
    key = keys.required_key("ecos")
    table, cycle, items = identifier.split("/", 2)
    first, last = _YEAR_BOUNDS[cycle]
    selection = f"{table}/{cycle}/{_FIRST_YEAR}{first}/{now().year}{last}/{items}"
    pages, received = [], 0
    for _ in range(_MOST_PAGES):
        content = http.get(
            SERVICE, f"/StatisticSearch/{key}/json/kr/{received + 1}/{received + PAGE_ROWS}/{selection}"
        )
        if result := _RESULT.search(content[:500]):
            raise _refusal(result[1].decode(), identifier)
        with reading(SERVICE):
            pages.append(page := economy.ecos_page(without_key(content, key)))
            received += len(page.row)
            if received >= page.list_total_count:
                economy.store_ecos(*pages, identifier=identifier)
                return
    raise SERVICE.failure("bad_reply", f"has more than {_MOST_PAGES} pages of {identifier}. Name one item.")


def _refusal(code: str, identifier: str) -> SourceError:
    match code:
        case "INFO-200":
            return NoData(f"ECOS has no series {identifier}.")
        case "INFO-100":
            return SERVICE.failure("bad_key", f"does not know this key. {keys.how_to_set('ecos')}")
        case "ERROR-602":
            return SERVICE.failure("quota", "says there were too many calls. Wait half an hour.")
        case _:
            return SERVICE.failure("unavailable", f"refused the request ({code}).")
