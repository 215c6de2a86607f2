"""The data that everything above uses: fetched on first use, refreshed by age, and stored for offline use.

A function raises a `DartLabError` that names the reason when nothing is stored and nothing can be fetched.
"""

import datetime as dt
import importlib
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, TypeVar

import msgspec

from dartlab.base.errors import DartLabError, NotFoundError, UsageError
from dartlab.base.home import offline
from dartlab.data import companies, keys, market_wide
from dartlab.data import prices as price_store
from dartlab.data.filings import ANNUAL_FORMS, filing_document, stored_filings
from dartlab.data.freshness import Retrieval, Topic, ensure, last_stored, stored_at
from dartlab.data.model import Document, Entity, Fact, Market
from dartlab.data.news import stored_headlines
from dartlab.data.records import state
from dartlab.data.reports.audits import stored_audits
from dartlab.data.reports.figures import DIVIDENDS, SHARES, stored_figures
from dartlab.data.results import Dated, PriceHistory, Series
from dartlab.data.series import ECOS_ID, series_id, stored_series
from dartlab.data.sources.errors import SourceError
from dartlab.data.text.sections import filings_with_text, search_sections, stored_sections

if TYPE_CHECKING:
    from dartlab.data import fetching
    from dartlab.data.statements.book import FactBook
else:

    class _Fetching:
        """The clients and parsers take longer to load than a stored answer takes to give."""

        def __getattr__(self, name):
            return getattr(importlib.import_module("dartlab.data.fetching"), name)

    fetching = _Fetching()

Item = TypeVar("Item", Fact, Document)
MAX_NEWS_QUERY_CHARACTERS = 200


def company(query: str) -> Entity:
    """Resolves a code, ticker, CIK or name, fetching the markets' lists if the stored ones don't have it."""
    try:
        found = companies.resolve(query)
        # Six digits that are a stored CIK may also be a stock code that no stored list has shown yet.
        doubtful = found.market == "US" and re.fullmatch(r"\d{5}0", query.strip())
        if not doubtful or offline() or stored_at("listing", "kind"):
            return found
    except companies.AmbiguousCompany:
        raise
    except NotFoundError:
        if offline():
            raise
    return fetching.find_company(query)


def statements(entity: Entity) -> "FactBook":
    from dartlab.data.statements.load import load_book

    stored = load_book(entity).data_as_of
    since = stored.retrieved_at if stored else None
    retrieval = ensure("statements", entity.id, entity.name, lambda: fetching.statements(entity), since)
    book = load_book(entity)
    if book.data_as_of is None:
        raise NotFoundError(f"No financial statements were found for {entity.name}. {retrieval.note}".strip())
    return book.dated(retrieval.as_of(book.data_as_of.latest_period))


def _ensure(topic: Literal["filings", "audit", "dividends", "shares", "text"], entity: Entity) -> Retrieval:
    return ensure(topic, entity.id, entity.name, lambda: fetching.BY_TOPIC[topic](entity))


def _dated(items: Iterable[Item], retrieval: Retrieval) -> Dated[Item]:
    listed = tuple(items)
    if periods := [item.period for item in listed if item.period]:
        return Dated(listed, retrieval.as_of(max(periods, key=lambda period: period.end).label))
    days = [item.source.date for item in listed if item.source and item.source.date]
    return Dated(listed, retrieval.as_of(max(days, default="")))


def filings(
    entity: Entity, *, forms: Sequence[str] = (), since: dt.date | None = None, limit: int | None = 50
) -> Dated[Document]:
    """Newest first. `forms` are such as "사업보고서" or "10-K", and include their amendments."""
    try:
        retrieval = _ensure("filings", entity)
    except DartLabError as failure:
        # Without the registry's list, the reports that stored tables and texts came from are still known.
        known = (
            last_stored("audit") or last_stored("dividends") or last_stored("text") or last_stored("shares")
        )
        if not (known and stored_filings(entity.id)):
            raise
        reason = str(failure) if isinstance(failure, SourceError) else "The full list is not stored."
        retrieval = known._replace(note=f"Only the reports that stored data came from. {reason}")
    found = [filing for filing in stored_filings(entity.id, forms) if filing.filed >= str(since or "")]
    return _dated((filing_document(entity, filing) for filing in found[:limit]), retrieval)


def audit(entity: Entity) -> Dated[Document]:
    """Opinions and key audit matters, oldest first. A year may have one of each for each scope."""
    retrieval = _ensure("audit", entity)
    return _dated(stored_audits(entity), retrieval)


def dividends(entity: Entity) -> Dated[Fact]:
    """`dividend_per_share` and `total_dividends`, oldest first. A preferred class has a `variant`."""
    retrieval = _ensure("dividends", entity)
    return _dated(stored_figures(entity, DIVIDENDS), retrieval)


def shares(entity: Entity) -> Dated[Fact]:
    """`shares_outstanding`, `shares_issued` and `treasury_shares`, ordered and classed like dividends."""
    retrieval = _ensure("shares", entity)
    return _dated(stored_figures(entity, SHARES), retrieval)


def prices(subject: Entity | str) -> PriceHistory:
    """Adjusted daily bars of a company, or of an index: KOSPI, KOSDAQ, SPX, NASDAQ, DJI."""
    entity = None if isinstance(subject, str) else subject
    symbol = price_store.symbol_of(subject if isinstance(subject, str) else subject.code)
    retrieval = ensure("prices", symbol, symbol, lambda: fetching.prices(symbol))
    return price_store.stored_history(symbol, entity, retrieval)


def _quotes(entity: Entity, on: dt.date | None) -> tuple[list[price_store.Quote], Retrieval]:
    retrieval = ensure("quotes", entity.code, entity.name, lambda: fetching.quotes(entity))
    if quotes := price_store.stored_quotes(entity.code, on):
        return quotes, retrieval
    raise NotFoundError(f"No price as traded is stored for {entity.name}" + (f" up to {on}." if on else "."))


def _noting_age(fact: Fact, retrieval: Retrieval) -> Fact:
    warning = f"Retrieved on {retrieval.at:%Y-%m-%d} and not refreshed. {retrieval.note}"
    return msgspec.structs.replace(fact, warnings=(*fact.warnings, warning)) if retrieval.stale else fact


def price(entity: Entity, *, on: dt.date | None = None) -> Fact:
    """The last close as traded, never adjusted, up to `on`. Its period is its day."""
    quotes, retrieval = _quotes(entity, on)
    return _noting_age(price_store.price_fact(entity, quotes[0]), retrieval)


def market_cap(entity: Entity, *, on: dt.date | None = None) -> Fact:
    """Of the common shares, up to `on`: the exchange's figure, or else a traded price times a share count."""
    quotes, retrieval = _quotes(entity, on)
    published = next((quote for quote in quotes if quote.market_cap), None)
    if published is not quotes[0]:
        try:
            derived = price_store.market_cap_from_shares(entity, quotes[0], shares(entity).items)
            return _noting_age(derived, retrieval)
        except DartLabError:
            if published is None:
                raise
    return _noting_age(price_store.market_cap_fact(entity, published), retrieval)


def series(name: str) -> Series:
    """By FRED id (DGS10), ECOS id (722Y001/M/0101000) or a name from `series.toml` (kr_base_rate)."""
    identifier = series_id(name)
    try:
        retrieval = ensure("series", identifier, identifier, lambda: fetching.series(identifier))
    except NotFoundError:
        if ECOS_ID.fullmatch(identifier) and not keys.stored_key("ecos"):
            raise keys.missing_key("ecos") from None
        raise
    return stored_series(identifier, retrieval)


def news(subject: Entity | str, *, limit: int = 20) -> Dated[Document]:
    """Headlines about a company or for any search, newest first. There is no article text."""
    entity = None if isinstance(subject, str) else subject
    query = " ".join((subject if isinstance(subject, str) else subject.name).split())
    if not 0 < len(query) <= MAX_NEWS_QUERY_CHARACTERS:
        raise UsageError(f"A news search takes 1 to {MAX_NEWS_QUERY_CHARACTERS} characters.")
    korean = entity.market == "KR" if entity else any("가" <= letter <= "힣" for letter in query)
    imported = last_stored("news") if stored_headlines(query, entity) else None
    retrieval = ensure(
        "news", query, f"'{query}'", lambda: fetching.news(query, korean), imported and imported.at
    )
    return _dated(stored_headlines(query, entity)[:limit], retrieval)


def sections(
    entity: Entity, *, filing: str | None = None, annual: bool = False, title: str = ""
) -> Dated[Document]:
    """One filing's sections, in order: the latest periodic (or `annual`) report, or the one with this number.

    `title` keeps the sections whose title contains it.
    """
    if filing and not offline() and all(held.id != filing for held in filings_with_text(entity.id)):
        fetching.filing_text(entity, filing)
    retrieval = _ensure("text", entity)
    held = [
        candidate
        for candidate in filings_with_text(entity.id)
        if (candidate.id == filing if filing else not annual or candidate.form in ANNUAL_FORMS)
    ]
    if not held:
        raise NotFoundError(f"The text of {filing or 'such a report'} is not stored for {entity.name}.")
    wanted = "".join(title.casefold().split())
    found = [
        part for part in stored_sections(entity, held[0]) if wanted in "".join(part.title.casefold().split())
    ]
    return Dated(tuple(found), retrieval.as_of(held[0].period_end or held[0].filed))


def search_text(query: str, entity: Entity | None = None, *, limit: int = 10) -> Dated[Document]:
    """Passages that hold every word of the query, best first. With no company, searches what is stored."""
    retrieval = _ensure("text", entity) if entity else _market_wide("text", "filing text")
    return _dated(search_sections(query, entity, limit), retrieval)


def _market_wide(topic: Topic, wording: str, market: Market | None = None) -> Retrieval:
    if retrieval := last_stored(topic):
        return retrieval
    subject = "--market KR" if market == "KR" else "COMPANY..."  # only Korea's come market-wide
    raise NotFoundError(
        f"No {wording} is stored. Run `dartlab data sync {subject}` or `dartlab data import`."
    )


def market_audits(market: Market = "KR") -> Dated[Document]:
    """Every stored opinion of a market, of all years, without the key audit matters."""
    retrieval = _market_wide("audit", "audit opinion", market)
    return _dated(market_wide.opinions(state(), market), retrieval)


def market_dividends(market: Market = "KR") -> Dated[Fact]:
    """Every stored whole-year dividend of a market's common shares, per share and in total."""
    retrieval = _market_wide("dividends", "dividend", market)
    return _dated(market_wide.dividends(state(), market), retrieval)


def market_caps(market: Market = "KR", *, on: dt.date | None = None) -> Dated[Fact]:
    """Each listed company's last stored market capitalisation up to `on`. A market sync fetches Korea's."""
    retrieval = _market_wide("quotes", "market capitalisation", market)
    return _dated(market_wide.market_caps(state(), market, on), retrieval)
