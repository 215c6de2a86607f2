"""What is on record about a company besides its statements."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from dartlab.base.errors import UsageError
from dartlab.data import access, keys
from dartlab.data.model import Entity, Fact
from dartlab.data.results import Dated, day_period
from dartlab.data.text.sections import filings_with_text
from dartlab.engines.formula import Gap
from dartlab.engines.quant import Window, dates_of
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet
from dartlab.library.arguments import choose, read_limit, read_period
from dartlab.library.results import Result
from dartlab.library.statements import find_company

KINDS: Mapping[str, str] = {
    "price": "prices 주가 시세 marketCap 시가총액",
    "news": "뉴스 headlines",
    "filings": "filing 공시 disclosures",
    "audit": "감사 감사의견 핵심감사사항 auditOpinion kam",
    "dividends": "dividend 배당",
    "shares": "주식수 shareCount",
    "sections": "section text 본문 사업보고서",
}
MOST_ITEMS = 500


@dataclass(frozen=True)
class _Request:
    sheet: Sheet
    company: Entity
    query: str
    period: str
    limit: int

    @property
    def year(self) -> int | None:
        return read_period(self.period).year if self.period else None


def _price(request: _Request) -> None:
    sheet, company = request.sheet, request.company
    history = sheet.attempt("Daily prices", partial(access.prices, company))
    first, last = dates_of(request.period or "1y", history.bars[-1].date if history else dt.date.today())
    day = last if request.period else None
    readers = {"Price as traded": access.price, "Market capitalisation": access.market_cap}
    sheet.listing(
        "As traded", [sheet.attempt(name, partial(read, company, on=day)) for name, read in readers.items()]
    )
    if history:
        sheet.data_as_of, window = history.data_as_of, Window.between(history, first, last)
        extremes = (("Highest close", window.extreme(True)), ("Lowest close", window.extreme(False)))
        rows = [Row(name, (fact, fact.period.label)) for name, fact in extremes]
        sheet.table(
            f"Adjusted closes of {window.dates}",
            ("Value", "For"),
            [*rows, Row("Price return", (window.price_return(), window.dates))],
        )
        latest = (
            Row(bar.date.isoformat(), (history.fact(bar),)) for bar in window.bars[: -request.limit - 1 : -1]
        )
        sheet.table("Latest closes", ("Adjusted close",), latest, heading="Date")


def _news(request: _Request) -> None:
    subject = f"{request.company.name} {request.query}" if request.query else request.company
    found = access.news(subject, limit=request.limit)
    request.sheet.documents, request.sheet.data_as_of = list(found), found.data_as_of
    if not found:
        raise Gap("no headline was found")


def _filings(request: _Request) -> None:
    found, key, year = access.filings(request.company, limit=None), request.query.casefold(), request.year
    matching = [
        each
        for each in found
        if key in each.title.casefold()
        and (year is None or (each.source.date and each.source.date.year == year))
    ]
    sheet = request.sheet
    sheet.documents, sheet.data_as_of = matching[: request.limit], found.data_as_of
    counts = {"Stored filings that match": len(matching), "Shown, newest first": len(sheet.documents)}
    sheet.counts("Filings", counts, day_period(found.data_as_of.retrieved_at.date()), "tally")
    if request.company.market == "KR" and not keys.stored_key("opendart"):
        sheet.gap("Filings other than the stored periodic reports", keys.missing_key("opendart"))
    elif found.data_as_of.note and not found.data_as_of.stale:
        sheet.gap("The full list", found.data_as_of.note)


def _audit(request: _Request) -> None:
    found, year = access.audit(request.company), request.year
    years = sorted({each.period.year for each in found if each.period and year in (None, each.period.year)})
    if not years:
        raise Gap("no opinion is stored" + (f" for {year}" if year else ""))
    # The key audit matters are long, so only the last year's come with the opinions.
    kept = {"audit_opinion": years[-request.limit :], "key_audit_matter": years[-1:]}
    request.sheet.documents = [
        each for each in reversed(found.items) if each.period and each.period.year in kept[each.kind]
    ]
    request.sheet.data_as_of = found.data_as_of
    if all(each.kind != "key_audit_matter" for each in request.sheet.documents):
        request.sheet.gap("Key audit matters", "none are stored", str(years[-1]))


def _figures(title: str, read: Callable[[Entity], Dated[Fact]], note: str, request: _Request) -> None:
    sheet, found, year = request.sheet, read(request.company), request.year
    facts = [fact for fact in found if year in (None, fact.period.year)]
    if not facts:
        raise Gap("none are stored" + (f" for {year}" if year else ""))
    last = max(fact.period.end for fact in facts)
    shown = [fact for fact in facts if year or fact.period.kind == "year" or fact.period.end == last]
    labels = list(dict.fromkeys(fact.period.label for fact in shown))[-request.limit :]
    lines: dict[str, dict[str, Fact]] = {}
    for fact in shown:
        name = sheet.label(fact.account) + (f", {fact.variant}" if fact.variant else "")
        lines.setdefault(name, {})[fact.period.label] = fact
    sheet.data_as_of = found.data_as_of
    sheet.table(
        title, labels, (Row(name, tuple(map(line.get, labels))) for name, line in lines.items()), note
    )


def report_for(company: Entity, period: str) -> str:
    """The number of the stored report whose text covers this period."""
    end = access.statements(company).value("net_income", period).period.end.isoformat()
    access.sections(company)  # fetches the latest reports if none are stored
    for filing in filings_with_text(company.id):
        if filing.period_end[:7] == end[:7]:
            return filing.id
    raise Gap(f"the text of the report for {period} is not stored")


def _sections(request: _Request) -> None:
    sheet, company = request.sheet, request.company
    filing = report_for(company, request.period) if request.period else None
    every = access.sections(company, filing=filing)
    sheet.data_as_of = every.data_as_of
    if request.query and (found := access.sections(company, filing=filing, title=request.query)):
        sheet.documents = list(found)[: request.limit]
        return
    if request.query:
        sheet.gap("The section", "no title holds these words; use search for words in the text")
    rows = [Row(section.title, (f"{section.source.title} of {section.source.date}",)) for section in every]
    sheet.table(
        "Sections", ("Filing",), rows, "Give part of a title as query to read that section.", heading="Title"
    )


_GATHERERS: Mapping[str, Callable[[_Request], None]] = {
    "price": _price,
    "news": _news,
    "filings": _filings,
    "audit": _audit,
    "dividends": partial(
        _figures,
        "Dividends",
        access.dividends,
        "As declared, and not adjusted for later splits. Within a year they are cumulative.",
    ),
    "shares": partial(_figures, "Shares", access.shares, "Common shares unless another class is named."),
    "sections": _sections,
}
_TAKES_QUERY = ("news", "filings", "sections")


def gather(
    stockCode: str,
    kind: str = "price",
    query: str | None = None,
    period: str | int | None = None,
    limit: int = 10,
) -> Result:
    """Prices and market cap, news, the filing list, audit opinions, dividends, shares, or filing text.

    Args:
        stockCode: Stock code, ticker, CIK or name.
        kind: price, news, filings, audit (with key audit matters), dividends, shares or sections.
        query: For news, more words; for filings, part of the form's name; for sections, part of a title
            (without it, the titles are listed).
        period: A year. For price also "6m" or "2023-01-01..2023-06-30"; for sections also "2024Q3".
        limit: The most days, headlines, filings, years or sections.
    """
    kind, most, company = choose(kind, KINDS, "kind"), read_limit(limit, MOST_ITEMS), find_company(stockCode)
    if (query and kind not in _TAKES_QUERY) or (period and kind == "news"):
        raise UsageError(f"query is for {', '.join(_TAKES_QUERY)}, and period for every kind but news.")
    sheet = Sheet(company)
    sheet.attempt(
        kind.capitalize(),
        partial(_GATHERERS[kind], _Request(sheet, company, query or "", str(period or ""), most)),
    )
    return Result.of(sheet.report(kind.capitalize()))
