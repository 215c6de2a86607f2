"""Statements and single figures. Nothing here loads Polars, pydantic or the other engines until it must."""

import datetime as dt
from collections.abc import Sequence
from functools import partial
from typing import Literal

from msgspec.structs import replace

from dartlab.base.errors import NotFoundError, UsageError
from dartlab.data import access, companies
from dartlab.data.accounts import ACCOUNTS, Statement
from dartlab.data.model import Entity, Fact, Period
from dartlab.data.statements import archive
from dartlab.engines.figures import TITLES, Basis
from dartlab.engines.measures import name_of
from dartlab.engines.panel import add_context, statement_table
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet
from dartlab.library.arguments import (
    STATEMENTS,
    measure_or_account,
    read_day,
    read_names,
    read_period,
    read_periods,
    read_scope,
    read_vintage,
    spelt,
)
from dartlab.library.remembered import remembered, store_state
from dartlab.library.results import Result

_RATIOS = (
    "gross_margin,operating_margin,net_margin,roe,roa,debt_ratio,current_ratio,interest_coverage,revenue:yoy"
)
_PANEL_PERIODS = 3  # with its context, more would not fit on one page for the model
_REPORTED_APART = {
    "dividend_per_share": access.dividends,
    "total_dividends": access.dividends,
    "payout_ratio": access.dividends,
    "shares_outstanding": access.shares,
    "shares_issued": access.shares,
    "treasury_shares": access.shares,
}


def find_company(company: str | int | Entity) -> Entity:
    return company if isinstance(company, Entity) else access.company(str(company))


def open_basis(
    company: str | Entity,
    scope: str | None = None,
    vintage: str = "latest",
    as_of: str | dt.date | None = None,
) -> tuple[Basis, Sheet]:
    choices = read_scope(scope), read_vintage(vintage), read_day(as_of)
    book = access.statements(find_company(company))
    basis, sheet = Basis(book, *choices), Sheet(book.company, book.data_as_of)
    if basis.as_of:
        sheet.notes.append(f"As known on {basis.as_of}: later filings are left out.")
    return basis, sheet


def reported_apart(basis: Basis, name: str, label: str) -> list[Fact]:
    """Dividends and share counts of the common shares, which come from other tables than the statements."""
    if name not in _REPORTED_APART:
        return []
    known_by = basis.as_of or dt.date.max
    return [
        fact
        for fact in _REPORTED_APART[name](basis.book.company)
        if fact.period.label == label
        and not fact.variant
        and ((fact.source and fact.source.date) or known_by) <= known_by
    ]


def read_figure(basis: Basis, name: str, label: str) -> Fact:
    """An account, a measure, or a line by its filed label."""
    known = measure_or_account(name)
    if known is None or known in ACCOUNTS:
        return basis.book.value(
            known or name, label, scope=basis.scope, vintage=basis.vintage, as_of=basis.as_of
        )
    return basis.at(label).including(*reported_apart(basis, known, label)).read(known)


def figure(basis: Basis, account: str, period: str | int | None) -> Fact:
    if period is None or str(period).lower() == "latest":
        period = read_periods(basis, None, "latest", None)[0][0].label
    label = read_period(period).label
    try:
        return read_figure(basis, account, label)
    except NotFoundError as reason:
        if (known := measure_or_account(account)) is None or known in ACCOUNTS:
            raise
        advice = (
            ' Multiples and prices come from analysis("valuation") and gather("price").'
            if "available" in str(reason)
            else ""
        )
        raise NotFoundError(
            f"{basis.book.company.name} has no {name_of(known)} for {label}: {reason}.{advice}"
        ) from None


def _named_rows(sheet: Sheet, basis: Basis, topic: str, periods: Sequence[Period]) -> None:
    rows, names = [], read_names(_RATIOS if spelt(topic, {"ratios": "ratio 비율 재무비율"}) else topic)
    for name in names:
        known = measure_or_account(name)
        subject = name_of(known) if known else name[:60]
        cells = tuple(
            sheet.cell(subject, partial(read_figure, basis, name, p.label), p.label) for p in periods
        )
        rows.append(Row(sheet.label(known) if known else name, cells))
    if not any(any(row.cells) for row in rows) and not any(map(measure_or_account, names)):
        raise UsageError(
            f"topic is IS, BS, CF, ratios, or accounts and ratios with commas between. {next(sheet.gaps())}"
        )
    sheet.table("Figures", (period.label for period in periods), rows)


def _add_context(sheet: Sheet, basis: Basis, statement: Statement, periods: Sequence[Period]) -> None:
    company, peers = basis.book.company, None
    if basis.as_of or basis.vintage == "first":
        sheet.gap("Peer percentiles", "peers' figures are kept only as last filed")
    elif (others := companies.peers(company)) and not archive.revision([other.id for other in others]):
        # Known without the market table, and so without the quarter of a second that Polars takes to load.
        sync = f"dartlab data sync --market {company.market}"
        sheet.gap("Peer percentiles", f"no peer's statements are stored; run `{sync}`")
    else:
        from dartlab.library.peer_groups import industry_peers

        peers = sheet.attempt("Peer percentiles", partial(industry_peers, company))
    add_context(sheet, basis, statement, periods, peers)


def read_statement(
    company: str | Entity,
    topic: str,
    period: str | int | None,
    freq: str | None,
    choices: tuple[str | None, str, str | dt.date | None],
    form: Literal["standard", "filed", "context"],
) -> Result:
    """`choices` are the scope, the vintage and the as-of date."""
    state, statement = store_state(), spelt(topic, STATEMENTS)
    basis, sheet = open_basis(company, *choices)

    def compute() -> Result:
        periods, absent = read_periods(basis, statement, period, freq)
        for label in absent:
            sheet.gap("Statements", "none are stored", label)
        if not statement:
            _named_rows(sheet, basis, topic, periods)
            return Result.of(sheet.report("Figures"))
        statement_table(sheet, basis, statement, periods, filed=form == "filed")
        if form == "context":
            _add_context(sheet, basis, statement, periods)
        return Result.of(sheet.report(TITLES[statement]))

    request = statement, str(period), str(freq), basis.scope, basis.vintage, basis.as_of, form
    return remembered(state, basis.book, request, compute) if statement else compute()


def show(
    stockCode: str,
    topic: str = "IS",
    period: str | int | None = None,
    freq: str | None = None,
    scope: str | None = None,
    vintage: str = "latest",
    asOf: str | None = None,
    filed: bool = False,
) -> Result:
    """A statement alone, in standard accounts or with every filed line.

    Args:
        stockCode: Stock code, ticker, CIK or name.
        topic: IS, BS, CF, "ratios", or accounts and ratios with commas between.
        period: "2023", "2023Q3", "2020-2024", a count of the latest ("8") or "all". Default: the last five.
        freq: Y, Q (three months), YTD or TTM. Default: as the period implies.
        scope: consolidated or separate. Default: consolidated where there is one.
        vintage: latest (as restated) or first (as first reported).
        asOf: A date; later filings are left out.
        filed: Every line, under its filed label.
    """
    choices = scope, vintage, asOf
    return read_statement(stockCode, topic, period, freq, choices, "filed" if filed else "standard")


def panel(
    stockCode: str,
    topic: str = "IS",
    period: str | int | None = None,
    freq: str | None = None,
    scope: str | None = None,
    vintage: str = "latest",
    asOf: str | None = None,
) -> Result:
    """A statement by period, with growth, margins, trend, industry percentiles and flip levels.

    Args:
        stockCode: Stock code, ticker, CIK or name.
        topic: IS, BS, CF, "ratios", or accounts and ratios with commas between.
        period: "2023", "2023Q3", "2020-2024" or a count of the latest ("8"). Default: the last three.
        freq: Y, Q (three months), YTD or TTM. Default: as the period implies.
        scope: consolidated or separate. Default: consolidated where there is one.
        vintage: latest (as restated) or first (as first reported).
        asOf: A date; later filings are left out.
    """
    return read_statement(stockCode, topic, period or _PANEL_PERIODS, freq, (scope, vintage, asOf), "context")


def value(
    stockCode: str,
    account: str,
    period: str | int | None = None,
    scope: str | None = None,
    vintage: str = "latest",
    asOf: str | None = None,
) -> Result:
    """One account, filed line or ratio for one period, with what it was derived from and any restatement.

    Args:
        stockCode: Stock code, ticker, CIK or name.
        account: Such as revenue, 영업이익, operating_margin, ROE or "revenue growth".
        period: "2023", "2023Q3" (three months), "2023Q3YTD" or "2023Q3TTM". Default: the last fiscal year.
        scope: consolidated or separate. Default: consolidated where there is one.
        vintage: latest (as restated) or first (as first reported).
        asOf: A date; later filings are left out.
    """
    basis, sheet = open_basis(stockCode, scope, vintage, asOf)
    fact = figure(basis, account, period)
    sheet.listing("Figure", [fact])
    sheet.listing("Derived from", fact.inputs)
    if fact.restated and not fact.inputs:
        versions = {each.value: each.source for each in reversed(fact.vintages) if each.value != fact.value}
        others = [
            replace(fact, value=number, source=source, warnings=()) for number, source in versions.items()
        ]
        rows = [Row(f"{f.source.title} of {f.source.date}", (f,)) for f in others if f.source]
        sheet.table("As other filings gave it", (fact.period.label,), rows)
    return Result.of(sheet.report(f"{fact.label}, {fact.period.label}"))
