"""The demo's companies. Every name and figure here is invented."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from dartlab.base.home import isolated_data
from dartlab.data import companies
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Source
from dartlab.data.statements.dart_lines import columns_of, make_line
from dartlab.data.statements.filing import Filed, Filing
from dartlab.data.statements.intake import Intake

_FIRST_YEAR = 2020
_EOK = 10**8


class _Company(NamedTuple):
    code: str
    name: str
    english_name: str
    revenue: tuple[int, ...]  # 억 원, a year each
    operating_income: tuple[int, ...]


_COMPANIES = (
    _Company(
        "0DEMO1",
        "한빛전자",
        "Hanbit Electronics",
        (84120, 97310, 108940, 101770, 123457),
        (7930, 11420, 12180, 6850, 17531),
    ),
    _Company(
        "0DEMO2",
        "누리배터리",
        "Nuri Battery",
        (9840, 15270, 28310, 41650, 46820),
        (-720, 310, 1940, 4270, 3816),
    ),
    _Company(
        "0DEMO3",
        "다온식품",
        "Daon Foods",
        (21480, 22350, 24910, 26230, 27640),
        (1310, 1280, 1470, 1820, 2090),
    ),
)


def store_companies(folder: Path) -> None:
    """Storing them again changes nothing."""
    with isolated_data(folder):
        companies.remember(
            companies.Sighting(
                company.code,
                f"{company.name}(가상)",
                (company.name, company.english_name),
                official=True,
                listed=True,
            )
            for company in _COMPANIES
        )
        Intake().store(
            filed
            for company in _COMPANIES
            for index in range(len(company.revenue))
            for filed in _report(company, index)
        )


def _figures(company: _Company, index: int) -> dict[str, int]:
    """Statements that add up, grown from the two headline figures."""
    revenue, operating_income = company.revenue[index], company.operating_income[index]

    def share(amount: int, fraction: str) -> int:
        return int(amount * Decimal(fraction))

    selling = share(revenue, "0.137")
    tax = max(share(operating_income, "0.21"), 0)
    equity = share(company.revenue[0], "0.7") + share(sum(company.operating_income[: index + 1]), "0.6")
    liabilities = share(revenue, "0.43")
    return {
        "revenue": revenue,
        "cost_of_sales": revenue - selling - operating_income,
        "gross_profit": selling + operating_income,
        "sga": selling,
        "operating_income": operating_income,
        "pretax_income": operating_income,
        "income_tax": tax,
        "net_income": operating_income - tax,
        "current_assets": share(equity + liabilities, "0.41"),
        "total_assets": equity + liabilities,
        "current_liabilities": share(liabilities, "0.62"),
        "total_liabilities": liabilities,
        "total_equity": equity,
        "operating_cash_flow": operating_income - tax + share(revenue, "0.068"),
        "capex": share(revenue, "0.091"),
    }


def _report(company: _Company, index: int) -> Iterator[Filed]:
    year = _FIRST_YEAR + index
    source = Source("Invented", f"{company.code}-{year}", "sample annual report", dt.date(year + 1, 3, 20))
    for statement in ("BS", "IS", "CF"):
        lines = [
            make_line("", ACCOUNTS[account].ko, [str(amount * _EOK), "", ""], 1)
            for account, amount in _figures(company, index).items()
            if ACCOUNTS[account].statement == statement
        ]
        columns = columns_of(statement, 4)
        filing = Filing(company.code, "dart_api", source, "KRW", columns, "consolidated", statement, year, 4)
        yield Filed(filing, [line for line in lines if line])
