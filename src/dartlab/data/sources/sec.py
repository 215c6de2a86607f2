"""The SEC's EDGAR."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from dartlab.data import keys, sightings
from dartlab.data.filings import Filing
from dartlab.data.formats import listings, statements
from dartlab.data.formats.sec_text import store_sec_document
from dartlab.data.freshness import fetched_at, mark_fetched
from dartlab.data.sources import http
from dartlab.data.sources.errors import NoData, SourceError
from dartlab.data.sources.reading import reading
from dartlab.data.statements import ingest

_INTERVAL = 1 / 8  # the SEC allows ten requests a second


def _classify(status: int, body: bytes) -> SourceError | None:
    if status != 403:
        return None
    if b"<Code>AccessDenied</Code>" in body:  # how the archive says that a file is missing
        return NoData("The SEC has no such document.")
    if b"Undeclared Automated Tool" in body:
        return DATA.failure(
            "identity_required", f"did not accept the contact given. {keys.how_to_set('sec')}"
        )
    return DATA.failure(
        "quota",
        "is blocking this computer (HTTP 403), for too many requests or an unaccepted contact. "
        "Wait ten minutes: another try lengthens the block.",
    )


DATA = http.Service("sec_data", "The SEC", "https://data.sec.gov", _INTERVAL, classify=_classify)
FILES = http.Service("sec_files", "The SEC", "https://www.sec.gov", _INTERVAL, classify=_classify)


def _get(service: http.Service, path: str) -> bytes:
    return http.get(service, path, headers={"User-Agent": keys.required_key("sec")})


def fetch_tickers() -> None:
    content = _get(FILES, "/files/company_tickers_exchange.json")
    with reading(FILES):
        sightings.keep_listed("US", listings.store_sec_tickers(content))


def fetch_facts(cik: str) -> None:
    content = _get(DATA, f"/api/xbrl/companyfacts/CIK{cik}.json")
    with reading(DATA):
        statements.store_companyfacts(content)
    for topic in ("statements", "dividends", "shares"):
        mark_fetched(topic, cik)


def fetch_profile(cik: str) -> list[str]:
    """With its recent filings. Returns the pages that hold the older ones."""
    content = _get(DATA, f"/submissions/CIK{cik}.json")
    with reading(DATA):
        return listings.store_submissions(content)[1]


def fetch_filings(cik: str) -> None:
    for page in fetch_profile(cik):
        if not fetched_at("filings", page):  # what is old stays as it is
            content = _get(DATA, f"/submissions/{page}")
            with reading(DATA):
                listings.store_submissions_page(cik, content)
            mark_fetched("filings", page)


def fetch_document(filing: Filing) -> None:
    if not filing.url.endswith((".htm", ".html", ".txt")):
        raise NoData(f"Filing {filing.id} has no document that can be read as text.")
    content = _get(FILES, filing.url.removeprefix(FILES.base_url))
    with reading(FILES):
        store_sec_document(content, filing)


def fetch_frames(paths: Sequence[str], progress: Callable[[str], None]) -> None:
    replies = []
    for done, path in enumerate(paths, 1):
        with suppress(NoData):  # an element that nobody used in that period
            replies.append(_get(DATA, f"/api/xbrl/frames/{path}.json"))
        if done % 20 == 0:
            progress(f"{done} of {len(paths)} frames")
    if not replies:
        raise NoData("The SEC has no frames for that year yet.")
    with reading(DATA):
        statements.recorded(ingest.ingest_frames(replies))
