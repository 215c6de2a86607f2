"""A statement by period, alone or with the measures and outside anchors that put it in context."""

from collections.abc import Mapping, Sequence

from dartlab.data.accounts import ACCOUNTS, Statement
from dartlab.data.model import Fact, Period
from dartlab.engines.figures import TITLES, Basis
from dartlab.engines.flips import flip_levels
from dartlab.engines.peers import Peers, against_peers, year_to_compare
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet
from dartlab.engines.trend import trends

# The headline rows are expected of every company, so their absence is a gap.
_HEADLINE: Mapping[Statement, tuple[str, ...]] = {
    "IS": ("revenue", "operating_income", "net_income"),
    "BS": ("total_assets", "total_liabilities", "total_equity"),
    "CF": ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow"),
}
_DERIVED: Mapping[Statement, tuple[str, ...]] = {
    "IS": ("revenue:yoy", "operating_income:yoy", "net_income:yoy", "operating_margin", "net_margin"),
    "BS": ("total_assets:yoy", "total_equity:yoy", "equity_ratio", "debt_ratio", "current_ratio"),
    "CF": ("operating_cash_flow:yoy", "free_cash_flow", "ocf_margin", "cash_conversion"),
}
_TRENDS: Mapping[Statement, tuple[str, ...]] = {
    "IS": ("revenue", "operating_income", "operating_margin"),
    "BS": ("total_equity", "debt_ratio"),
    "CF": ("operating_cash_flow",),
}
_ANCHORS: Mapping[Statement, tuple[str, ...]] = {
    "IS": ("operating_margin", "revenue:yoy", "roe"),
    "BS": ("debt_ratio", "current_ratio"),
    "CF": ("ocf_margin",),
}


def statement_table(
    sheet: Sheet,
    basis: Basis,
    statement: Statement,
    periods: Sequence[Period],
    *,
    filed: bool = False,
    only: frozenset[str] | None = None,
) -> None:
    lines = basis.book.rows(
        statement, periods, scope=basis.scope, vintage=basis.vintage, as_of=basis.as_of, filed=filed
    )
    rows = [
        Row(sheet.label(line.account) if line.account in ACCOUNTS and not filed else line.label, line.facts)
        for line in lines
        if only is None or line.account in only
    ]
    restated = [
        period.label
        for index, period in enumerate(periods)
        if any(isinstance(cell := row.cells[index], Fact) and cell.restated for row in rows)
    ]
    shown = "as first reported" if basis.vintage == "first" else "the latest"
    notes = (
        [f"Restated by a later filing: some of {', '.join(restated)}. Shown: {shown}."] if restated else []
    )
    sheet.table(TITLES[statement], (period.label for period in periods), rows, *notes)
    for period in periods:
        for account in _HEADLINE[statement]:
            sheet.figure(basis.at(period.label), account)


def add_context(
    sheet: Sheet, basis: Basis, statement: Statement, periods: Sequence[Period], peers: Peers | None
) -> None:
    columns = [basis.at(period.label) for period in periods]
    latest = columns[-1]
    sheet.by_period("Derived", columns, _DERIVED[statement])
    trends(sheet, latest, _TRENDS[statement])
    whole_year = periods[-1].kind in ("year", "ttm")
    anchors = [name for name in _ANCHORS[statement] if whole_year or name != "roe"]
    compared = year_to_compare(columns, anchors, peers) if peers else latest
    medians = against_peers(sheet, compared, anchors, peers) if peers else {}
    if compared is not latest:
        sheet.gap("Peer percentiles", "too few peers have it stored yet", latest.label)
    flip_levels(sheet, latest, statement, medians if compared is latest else {})
