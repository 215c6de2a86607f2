"""Which source each kind of data comes from. Slow to load, so imported only when a fetch is due."""

import itertools
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from dartlab.base.errors import NotFoundError
from dartlab.data import companies, keys
from dartlab.data.filings import ANNUAL_FORMS, PERIODIC_FORMS, Filing, stored_filings
from dartlab.data.freshness import Topic, due, ensure, mark_fetched
from dartlab.data.model import Entity
from dartlab.data.series import ECOS_ID, FIRST_RELEASE
from dartlab.data.sources import ecos, keyless, mirror, opendart, sec
from dartlab.data.sources.errors import NoData, NotLookedUp, SourceError
from dartlab.data.text.sections import filings_with_text

_KOREAN_INDEXES = ("KOSPI", "KOSDAQ")


def _first_hand() -> bool:
    return bool(keys.stored_key("opendart"))


def find_company(query: str) -> Entity:
    """Brings in one list after another until the company is on one. A list that cannot be had is named."""
    numbers = companies.numbers_in(query)
    korean = bool(re.search("[가-힣]", query)) or any(len(number) == 6 for number in numbers)
    lists: dict[str, Callable[[], object]] = {"kind": keyless.fetch_listing}
    if _first_hand():
        lists["opendart"] = opendart.fetch_corp_codes
    if not korean:
        lists = {"sec": sec.fetch_tickers} | lists
    steps = [partial(_fetch_list, name, fetch) for name, fetch in lists.items() if due("listing", name)]
    # The lists leave out some companies that do file, so a number is also tried directly.
    direct = [
        partial(sec.fetch_profile, number)
        if len(number) == 10
        else partial(statements, companies.entity(number))
        for number in numbers
    ]
    failures = []
    for step in [*steps, *direct] if korean or not numbers else direct:
        try:
            step()
            return companies.resolve(query)
        except companies.AmbiguousCompany:
            raise
        except SourceError as failure:
            failures += [] if isinstance(failure, NoData) else [failure]
        except NotFoundError:
            continue
    try:
        return companies.resolve(query)
    except NotFoundError as miss:
        if not failures:
            raise
        reasons = " ".join(dict.fromkeys(failure.reason for failure in failures))
        raise NotLookedUp(failures[0].kind, f"{miss} It could not be looked up: {reasons}") from None


def _fetch_list(name: str, fetch: Callable[[], object]) -> None:
    fetch()
    mark_fetched("listing", name)


def statements(company: Entity) -> None:
    if company.market == "US":
        sec.fetch_facts(company.id)
        if not companies.profile(company).industry_code:
            with suppress(SourceError):  # the industry is welcome, and the figures don't need it
                sec.fetch_profile(company.id)
    elif _first_hand():
        opendart.fetch_statements(company)
    else:
        mirror.fetch_statements(company.id)
    if company.market == "KR" and due("listing", "kind"):
        with suppress(SourceError):  # likewise: it gives the industry and the year end
            _fetch_list("kind", keyless.fetch_listing)


def _table(topic: Topic, company: Entity) -> None:
    if company.market == "US":
        sec.fetch_facts(company.id)
    elif _first_hand():
        opendart.fetch_table(topic, company)
    else:
        mirror.fetch_tables(company.id)


def audit(company: Entity) -> None:
    if company.market == "US":
        text(company)  # the auditor's report is a part of the annual report
    else:
        _table("audit", company)


def filings(company: Entity) -> None:
    if company.market == "US":
        sec.fetch_filings(company.id)
    else:
        opendart.fetch_filings(company)


def text(company: Entity) -> None:
    """The latest annual report, and the latest report of all."""
    if company.market == "US":
        ensure("filings", company.id, company.name, partial(filings, company))
    elif _first_hand():
        opendart.list_periodic_reports(company)
    else:
        mirror.fetch_text(company.id)
        return
    listed = [filing for filing in stored_filings(company.id, PERIODIC_FORMS) if filing.filed]
    listed.sort(key=lambda filing: filing.period_end, reverse=True)
    periods = [list(versions) for _, versions in itertools.groupby(listed, lambda filing: filing.period_end)]
    annual = next((versions for versions in periods if versions[0].form in ANNUAL_FORMS), None)
    read = [_read_newest_with_a_body(versions) for versions in periods if versions in (periods[0], annual)]
    if not any(read):
        raise NoData(f"No periodic report of {company.name} has a text that could be read.")


def _read_newest_with_a_body(versions: Sequence[Filing]) -> bool:
    """A DART amendment repeats the whole report unless it only changes attachments. A 10-K/A seldom does."""
    held = {filing.id for filing in filings_with_text(versions[0].company)}
    for filing in sorted(versions, key=lambda filing: filing.title.endswith("/A")):
        with suppress(NoData):
            if filing.id not in held:
                _document(filing)
            return True
    return False


def _document(filing: Filing) -> None:
    if companies.entity(filing.company).market == "US":
        sec.fetch_document(filing)
    else:
        opendart.fetch_document(filing)


def filing_text(company: Entity, number: str) -> None:
    if all(filing.id != number for filing in stored_filings(company.id)):
        filings(company)
    if (filing := next((each for each in stored_filings(company.id) if each.id == number), None)) is None:
        raise NoData(f"{company.name} has no filing {number[:40]}.")
    _document(filing)


def prices(symbol: str) -> None:
    if companies.STOCK_CODE.fullmatch(symbol) or symbol in _KOREAN_INDEXES:
        keyless.fetch_naver(symbol)
    else:
        keyless.fetch_yahoo(symbol)
        mark_fetched("quotes", symbol)


def quotes(company: Entity) -> None:
    if company.market == "KR":
        with suppress(SourceError):  # without the exchange's figure, Naver's last close still gives one
            return mirror.fetch_quotes(company.id)
    prices(company.code)
    return mark_fetched("prices", company.code)


def series(identifier: str) -> None:
    if identifier.endswith(FIRST_RELEASE):
        raise NoData("First releases come only from an imported reply of FRED's API.")
    if ECOS_ID.fullmatch(identifier):
        ecos.fetch_series(identifier)
    else:
        keyless.fetch_fred(identifier)


BY_TOPIC: dict[Topic, Callable[[Entity], None]] = {
    "statements": statements,
    "filings": filings,
    "text": text,
    "audit": audit,
    "dividends": partial(_table, "dividends"),
    "shares": partial(_table, "shares"),
}
news = keyless.fetch_news
