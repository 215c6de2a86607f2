"""Questions about more than one company: the market, an industry, the economy, and finding things."""

from contextlib import suppress
from functools import partial

from dartlab.base.errors import DartLabError, NotFoundError, UsageError
from dartlab.data import access, companies
from dartlab.data.model import Market
from dartlab.data.results import Series
from dartlab.engines import macro as macro_engine
from dartlab.engines.overrides import MacroOverrides
from dartlab.engines.report import Row
from dartlab.engines.scan import audit_scan
from dartlab.engines.sheet import Sheet
from dartlab.library.arguments import (
    measure_or_account,
    read_limit,
    read_market,
    read_names,
    read_period,
    read_scope,
    spelt,
)
from dartlab.library.industries import industry_members
from dartlab.library.market_inputs import economy_of
from dartlab.library.market_wide import describe_industry, list_industries, members_of, run_scan
from dartlab.library.results import Result
from dartlab.library.screening import AXES, read_query
from dartlab.library.side_by_side import set_side_by_side
from dartlab.library.statements import find_company

MOST_ROWS = 500
MOST_COMPARED = 8
_COMPARED = (
    "revenue operating_income net_income revenue:yoy operating_margin net_margin roe debt_ratio "
    "current_ratio free_cash_flow"
)


def scan(
    axis: str = "growth",
    filters: list[str] | str | dict[str, str | float | dict[str, float]] | None = None,
    period: str | int | None = None,
    market: str = "KR",
    industry: str | None = None,
    exchange: str | None = None,
    sort: str | None = None,
    order: str | None = None,
    limit: int = 20,
) -> Result:
    """Ranks and filters a whole market, and returns the rows with their figures.

    Args:
        axis: growth, profitability, stability, value, dividend, audit, or any account or ratio
            (revenue, ROE, "revenue growth").
        filters: Such as ["roe >= 10", "debt_ratio < 100", "revenue > 1조"]. Percentages are in percent.
        period: "2024" or "2025Q3". Default: the latest that most companies have.
        market: KR or US.
        industry: Part of an industry's or a product's name, in Korean or English.
        exchange: Such as KOSPI, KOSDAQ or Nasdaq.
        sort: The account or ratio to order by. Default: the axis's own.
        order: desc or asc.
        limit: Rows to return.
    """
    where, most, sheet = read_market(market), read_limit(limit, MOST_ROWS), Sheet()
    group, members = members_of(where, industry, exchange)
    if spelt(axis, AXES) == "audit":
        if filters or sort or order:
            raise UsageError("The audit scan takes period, market, industry, exchange and limit only.")
        year = read_period(period).year if period else None
        if opinions := sheet.attempt("Audit opinions", partial(access.market_audits, where)):
            sheet.data_as_of = opinions.data_as_of
            within = [
                each for each in opinions if members is None or (each.company and each.company.id in members)
            ]
            sheet.attempt("The audit scan", partial(audit_scan, sheet, within, year, most))
    else:
        query = read_query(axis, where, filters, sort, order, most)
        sheet.attempt("The scan", partial(run_scan, sheet, where, query, period, members))
    return Result.of(sheet.report(f"Scan of {group or where}: {spelt(axis, AXES) or axis}"))


def industry(
    name: str | None = None,
    stockCode: str | None = None,
    period: str | int | None = None,
    market: str = "KR",
    limit: int = 15,
) -> Result:
    """An industry's largest companies and its medians. With no name or company, the industries themselves.

    Args:
        name: Part of an industry's or a product's name, in Korean or English (반도체, semiconductors).
        stockCode: A company whose industry is wanted.
        period: "2024" or "2025Q3". Default: the latest that most companies have.
        market: KR or US.
        limit: Rows to return.
    """
    where, most, sheet = read_market(market), read_limit(limit, MOST_ROWS), Sheet()
    if name and not stockCode:
        try:
            industry_members(where, name)
        except NotFoundError as unknown:
            try:
                stockCode, name = companies.resolve(name).id, None
            except DartLabError:
                raise unknown from None
    if stockCode and not name:
        company = find_company(stockCode)
        where, name = company.market, companies.profile(company).industry
        if not name:
            sheet.gap("Industry", f"none is stored for {company.name}")
            return Result.of(sheet.report("Industry"))
    if not name:
        sheet.attempt("Industries", partial(list_industries, sheet, where, period, most))
        return Result.of(sheet.report(f"Industries of {where}"))
    title, members = industry_members(where, name)

    sheet.attempt(
        "The industry's figures", partial(describe_industry, sheet, where, title, members, period, most)
    )
    sheet.notes.append(
        "Each company has the one industry that the register files it under, whatever else it does."
    )
    return Result.of(sheet.report(f"Industry: {title}"))


def compare(
    stockCodes: list[str] | str,
    measures: list[str] | str | None = None,
    period: str | int | None = None,
    scope: str | None = None,
) -> Result:
    """Companies side by side, on the same period and scope.

    Args:
        stockCodes: Two to eight stock codes, tickers, CIKs or names.
        measures: Accounts and ratios (revenue, ROE, PER, "revenue growth"). Default: ten headline ones.
        period: "2024", "2024Q3" or "2024Q3TTM". Default: the latest fiscal year that all have.
        scope: consolidated or separate. Default: the one that all have.
    """
    entities = list(dict.fromkeys(map(find_company, read_names(stockCodes, MOST_COMPARED))))
    if len(entities) < 2:
        raise UsageError("Give at least two different companies to compare.")
    written = read_names(measures or _COMPARED.split())
    if unknown := [name for name in written if not measure_or_account(name)]:
        raise UsageError(
            f"Not an account or a ratio: {', '.join(unknown)[:200]}. Examples: "
            f"{_COMPARED.replace(' ', ', ')}."
        )
    names, chosen, sheet = (
        [known for name in written if (known := measure_or_account(name))],
        read_scope(scope),
        Sheet(),
    )
    books = [
        book for each in entities if (book := sheet.attempt(each.name, partial(access.statements, each)))
    ]
    if books:
        sheet.attempt("The comparison", partial(set_side_by_side, sheet, books, names, period, chosen))
    return Result.of(sheet.report(f"Comparison of {', '.join(each.name for each in entities)}"))


def macro(market: str | None = None, overrides: MacroOverrides | None = None) -> Result:
    """Rates, the yield curve, inflation, growth, the won, and the cycle's phase with its rule.

    Args:
        market: KR or US. Default: both.
        overrides: A phase to assume, or a scenario for rates, the won or liquidity.
    """
    given, sheet = MacroOverrides.read(overrides), Sheet()
    markets: list[Market] = [read_market(market)] if market else ["KR", "US"]
    economies = [economy_of(each) for each in markets]
    macro_engine.macro(sheet, given, economies)
    dates = [
        one.data_as_of for economy in economies for one in economy.series.values() if isinstance(one, Series)
    ]
    sheet.data_as_of = max(dates, key=lambda each: (each.stale, each.latest_period), default=None)
    return Result.of(sheet.report("Macro"))


def search(query: str, stockCode: str | None = None, limit: int = 8) -> Result:
    """Full-text search of filings: the passages that hold every word.

    Args:
        query: Words in the filings' language.
        stockCode: One company, whose latest reports are fetched if need be. Default: all stored text.
        limit: Passages to return.
    """
    company = find_company(stockCode) if stockCode else None
    sheet, most = Sheet(company), read_limit(limit, 50)
    found = sheet.attempt("Filing text", lambda: access.search_text(query, company, limit=most))
    if found is not None:
        sheet.documents, sheet.data_as_of = list(found), found.data_as_of if found else None
        sheet.notes += [] if found else ["No stored passage holds all of these words. Try fewer."]
        sheet.notes += (
            [] if company else ["Only filings that are stored were searched, not the whole market."]
        )
    return Result.of(sheet.report("Search of filings"))


def searchCompany(query: str, limit: int = 10) -> Result:
    """Finds companies by part of a name, a former name, a code or a ticker.

    Args:
        query: Korean or English.
        limit: Companies to return.
    """
    most, sheet = read_limit(limit, 100), Sheet()
    if not query.strip():
        raise UsageError("Give part of a company's name, its code or its ticker.")
    found = companies.search(query, most)
    if not found:
        with suppress(NotFoundError):  # this fetches the markets' lists if they are not stored yet
            access.company(query)
        found = companies.search(query, most)
    profiles = map(companies.profile, found)
    rows = (
        Row(p.company.name, (p.company.code, p.company.market, p.exchange or "-", p.industry or "-"))
        for p in profiles
    )
    sheet.table("Companies", ("Code", "Market", "Exchange", "Industry"), rows, heading="Company")
    sheet.notes += [] if found else ["No company matches. Try a shorter part of the name, or the code."]
    return Result.of(sheet.report("Company search"))
