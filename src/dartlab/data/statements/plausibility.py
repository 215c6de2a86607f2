"""Doubts that one column of a filing raises about itself."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from dartlab.data.accounts import ACCOUNTS
from dartlab.data.statements.filing import Figure, Filing
from dartlab.data.statements.identities import adds_up

Values = dict[str, Decimal]

# Gaps below this share of the total change no conclusion, and are mostly the filer's rounding.
_NEGLIGIBLE = Decimal("0.0001")
_UNEXPLAINED = Decimal("0.2")  # of revenue
_BELOW_GROSS_PROFIT = ("sga", "rnd", "depreciation_amortization")
_NEVER_NEGATIVE = {account.id for account in ACCOUNTS.values() if account.sign == "outflow"}
_FEWEST_SHARES = 1_000
_FEWEST_LISTED_SHARES = 500_000
# Above the revenue and the assets of any company, in won.
_LARGEST_WON = {
    "revenue": 10**15,
    "operating_income": 10**15,
    "net_income": 10**15,
    "total_assets": 5 * 10**15,
}
_FROM_REVENUE = ("insurance_revenue", "net_interest_income", "gross_profit", "operating_income")
_TOTALS = ("total_assets", "total_liabilities", "total_equity")


class _Doubt(NamedTuple):
    accounts: Iterable[str]
    reason: str
    refused: bool = False


def check_column(filing: Filing, figures: dict[str, Figure]) -> None:
    """Mark the doubtful figures in place."""
    values = {account: figure.value for account, figure in figures.items() if not figure.refused}
    doubts = [*_about_totals(filing, values), *_about_per_share(filing, values), *_about_size(filing, values)]
    if filing.market == "KR":
        doubts += _about_owners(values)
    else:
        doubts += _about_sec_tagging(values, figures.get("gross_profit"))
    for accounts, reason, refused in doubts:
        for account in values.keys() & accounts:
            if not figures[account].refused:
                figures[account] = replace(figures[account], warning=reason, refused=refused)


def _about_totals(filing: Filing, values: Values) -> Iterator[_Doubt]:
    if not _balances(filing, values):
        yield _Doubt(
            _TOTALS, "The filed balance sheet does not balance: assets differ from liabilities plus equity."
        )
    elif filing.market == "US" and not _agrees(values, *_TOTALS) and "redeemable_equity" not in values:
        yield _Doubt(
            _TOTALS[1:], "Liabilities plus equity differ from assets: the filing has other interests besides."
        )
    if values.get("revenue") == 0 and any(values.get(name, 0) > 0 for name in _FROM_REVENUE):
        yield _Doubt(["revenue"], "The revenue line is only a heading, filed as zero.", refused=True)


def _about_sec_tagging(values: Values, gross_profit: Figure | None) -> Iterator[_Doubt]:
    """Elements that US filers put on a part of what they name, or give the sign of the printed page."""
    for account in values.keys() & _NEVER_NEGATIVE:
        if values[account] < 0:
            yield _Doubt([account], "As filed, but it is negative: the sign may be the printed statement's.")
    if gross_profit and gross_profit.parts:
        yield from _about_derived_gross_profit(values)


def _about_owners(values: Values) -> Iterator[_Doubt]:
    for total, parent, others in (
        ("net_income", "net_income_parent", "net_income_nci"),
        ("total_equity", "equity_parent", "equity_nci"),
    ):
        shares = [parent, others] if others in values else [parent]
        if _agrees(values, total, *shares):
            continue
        if (
            total == "net_income"
            and "comprehensive_income" in values
            and _agrees(values, "comprehensive_income", *shares)
        ):
            reason = "The line with its id is a share of comprehensive income, not of net income."
            yield _Doubt(shares, reason, refused=True)
        else:
            yield _Doubt(shares, "The owners' and the non-controlling shares do not add up to the total.")


def _about_derived_gross_profit(values: Values) -> Iterator[_Doubt]:
    """US filers that print no gross profit often put a cost-of-sales element on one cost among several."""
    revenue, gross = values["revenue"], values["gross_profit"]
    if values.get("insurance_revenue", 0) * 2 > revenue:
        reason = "Most of its revenue is premiums, and its cost of sales leaves out the claims."
        yield _Doubt(["gross_profit"], reason, refused=True)
    profit = values.get("operating_income", values.get("pretax_income"))
    if profit is None or not values.keys() & ("sga", "operating_expenses"):
        partial = values["cost_of_sales"] < revenue * _UNEXPLAINED
    else:
        named = sum(values.get(account, 0) for account in _BELOW_GROSS_PROFIT)
        partial = gross - profit - max(named, values.get("operating_expenses", 0)) > revenue * _UNEXPLAINED
    if partial:
        yield _Doubt(
            ["gross_profit"],
            "The company files no gross profit, and its cost of sales may be only some of its direct costs.",
        )


def _about_per_share(filing: Filing, values: Values) -> Iterator[_Doubt]:
    for account in values.keys() & ("eps_basic", "eps_diluted"):
        if _is_scaled(filing, values[account], values.get("net_income_parent", values.get("net_income"))):
            reason = "The filed figure is out of scale with net income: it is in the wrong unit."
            yield _Doubt([account], reason, refused=True)
        elif values[account] * values.get("net_income_parent", 0) < 0:
            yield _Doubt([account], "As filed, but the owners' net income has the opposite sign.")


def _about_size(filing: Filing, values: Values) -> Iterator[_Doubt]:
    if filing.currency == "KRW":
        for name in values.keys() & _LARGEST_WON:
            if abs(values[name]) > _LARGEST_WON[name]:
                reason = "The filed amounts are implausibly large: the statement was filed in the wrong unit."
                yield _Doubt(values, reason, refused=True)


def _balances(filing: Filing, values: Values) -> bool:
    # US filers put interests under elements of their own between liabilities and equity.
    if filing.market == "US" and "liabilities_and_equity" in values:
        return _agrees(values, "total_assets", "liabilities_and_equity")
    redeemable = ["redeemable_equity"] if "redeemable_equity" in values else []
    return filing.origin == "frames" or _agrees(values, *_TOTALS, *redeemable)


def _agrees(values: Values, total: str, *parts: str) -> bool:
    """True also where a figure is missing, and nothing can be said."""
    if not values.keys() >= {total, *parts}:
        return True
    signed = [values[total], *(-values[part] for part in parts)]
    return abs(sum(signed, Decimal(0))) <= abs(values[total]) * _NEGLIGIBLE or adds_up(*signed)


def _is_scaled(filing: Filing, per_share: Decimal, profit: Decimal | None) -> bool:
    if not profit or abs(per_share) < 1000:
        return False
    shares = abs(profit / per_share)
    suspect = filing.market == "KR" and (not per_share % 1000 or filing.currency != "KRW")
    return shares < (_FEWEST_LISTED_SHARES if suspect else _FEWEST_SHARES)
