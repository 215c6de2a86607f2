"""Doubts that one column of a filing raises about itself."""

from decimal import Decimal

from msgspec.structs import replace

from dartlab.data.statements.filing import Figure, Filing
from dartlab.data.statements.identities import adds_up

# Gaps below this share of the total change no conclusion, and are mostly the filer's rounding.
_NEGLIGIBLE = Decimal("0.0001")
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


def check_column(filing: Filing, figures: dict[str, Figure]) -> None:
    """Mark the doubtful figures in place."""
    values = {account: figure.value for account, figure in figures.items() if not figure.refused}

    def mark(accounts: tuple[str, ...], warning: str, *, refused: bool = False) -> None:
        for account in values.keys() & accounts:
            figures[account] = replace(figures[account], warning=warning, refused=refused)

    if not _balances(filing, values):
        mark(_TOTALS, "The filed balance sheet does not balance: assets differ from liabilities plus equity.")
    elif filing.market == "US" and not _agrees(values, *_TOTALS) and "redeemable_equity" not in values:
        mark(
            _TOTALS[1:], "Liabilities plus equity differ from assets: the filing has other interests besides."
        )
    if values.get("revenue") == 0 and any(values.get(name, 0) > 0 for name in _FROM_REVENUE):
        mark(("revenue",), "The revenue line is only a heading, filed as zero.", refused=True)
    for total, parent, others in (
        ("net_income", "net_income_parent", "net_income_nci"),
        ("total_equity", "equity_parent", "equity_nci"),
    ):
        if filing.market == "KR" and not _agrees(values, total, parent, others):
            misplaced = total == "net_income" and "comprehensive_income" in values
            if misplaced and _agrees(values, "comprehensive_income", parent, others):
                reason = "The line with its id is a share of comprehensive income, not of net income."
                mark((parent, others), reason, refused=True)
            else:
                mark(
                    (parent, others), "The owners' and the non-controlling shares do not add up to the total."
                )
    for account in values.keys() & ("eps_basic", "eps_diluted"):
        if _is_scaled(filing, values[account], values.get("net_income_parent", values.get("net_income"))):
            reason = "The filed figure is out of scale with net income: it is in the wrong unit."
            mark((account,), reason, refused=True)
    if filing.currency == "KRW" and any(
        name in values and abs(values[name]) > top for name, top in _LARGEST_WON.items()
    ):
        reason = "The filed amounts are implausibly large: the statement was filed in the wrong unit."
        mark(tuple(values), reason, refused=True)


def _balances(filing: Filing, values: dict[str, Decimal]) -> bool:
    # US filers put interests under elements of their own between liabilities and equity.
    if filing.market == "US" and "liabilities_and_equity" in values:
        return _agrees(values, "total_assets", "liabilities_and_equity")
    redeemable = ["redeemable_equity"] if "redeemable_equity" in values else []
    return filing.origin == "frames" or _agrees(values, *_TOTALS, *redeemable)


def _agrees(values: dict[str, Decimal], total: str, *parts: str) -> bool:
    """True also where a figure is missing, and nothing can be said."""
    if any(name not in values for name in (total, *parts)):
        return True
    signed = [values[total], *(-values[part] for part in parts)]
    return abs(sum(signed, Decimal(0))) <= abs(values[total]) * _NEGLIGIBLE or adds_up(*signed)


def _is_scaled(filing: Filing, per_share: Decimal, profit: Decimal | None) -> bool:
    if not profit or abs(per_share) < 1000:
        return False
    shares = abs(profit / per_share)
    suspect = filing.market == "KR" and (not per_share % 1000 or filing.currency != "KRW")
    return shares < (_FEWEST_LISTED_SHARES if suspect else _FEWEST_SHARES)
