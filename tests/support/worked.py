"""An invented company with round figures, small enough to work by hand, and ways to read a result."""

import datetime as dt
from decimal import Decimal

from dartlab.data import prices
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Fact
from dartlab.data.results import Bar, Observation
from dartlab.data.series import save_observations, series_id
from dartlab.engines.formula import evaluate
from dartlab.library.company import Company
from tests.support.invented import store_company

BILLION = 10**9
ACCOUNTS_BY_YEAR = {
    # In billions of won: 2022, 2023, 2024.
    "revenue": (640, 800, 1000),
    "cost_of_sales": (400, 500, 600),
    "gross_profit": (240, 300, 400),
    "sga": (176, 200, 250),
    "rnd": (20, 30, 50),
    "operating_income": (64, 100, 150),
    "interest_expense": (16, 20, 25),
    "pretax_income": (50, 80, 125),
    "income_tax": (10, 16, 25),
    "net_income": (40, 64, 100),
    "net_income_parent": (36, 60, 90),
    "current_assets": (400, 450, 600),
    "cash": (60, 80, 100),
    "short_term_investments": (20, 30, 50),
    "receivables": (150, 160, 200),
    "inventories": (100, 110, 120),
    "ppe": (420, 450, 500),
    "total_assets": (900, 1000, 1250),
    "current_liabilities": (250, 250, 300),
    "payables": (50, 55, 60),
    "short_term_debt": (80, 90, 100),
    "long_term_debt": (260, 250, 240),
    "bonds": (60, 60, 60),
    "total_liabilities": (580, 620, 750),
    "share_capital": (50, 50, 50),
    "retained_earnings": (150, 200, 250),
    "equity_parent": (290, 350, 450),
    "equity_nci": (30, 30, 50),
    "total_equity": (320, 380, 500),
    "operating_cash_flow": (70, 110, 180),
    "investing_cash_flow": (-60, -70, -110),
    "financing_cash_flow": (-5, -20, -50),
    "depreciation": (25.6, 32, 40),
    "amortization": (6.4, 8, 10),
    "capex": (51.2, 64, 80),
    "dividends_paid": (10, 15, 20),
    "buybacks": (0, 5, 10),
}


def worked_company(*, without=(), changed=None, priced=True, **profile):
    """Worth 1,800 billion won at 18,000 won a share. `changed` replaces figures of 2024."""
    figures = {
        str(2022 + index): {
            account: round(values[index] * BILLION)
            for account, values in ACCOUNTS_BY_YEAR.items()
            if account not in without
        }
        for index in range(3)
    }
    figures["2024"] |= {account: value * BILLION for account, value in (changed or {}).items()}
    entity = store_company(figures, **{"code": "900010", "industry": "부품 제조업", **profile})
    if priced:
        store_quote(entity.code, 1800)
    return Company(entity.id)


def store_quote(code, billions, day="2025-03-31", currency="KRW"):
    prices.save_quotes(
        [prices.Quote(code, day, "18000", str(billions * BILLION), "", currency, "KRX", "test")]
    )


def store_peers(margins, industry="부품 제조업", first_code=910000, **options):
    """One peer for each operating margin, with revenue of 200 billion that grew from 160 and from 128."""
    for index, margin in enumerate(margins):
        figures = {
            str(year): {
                "revenue": size,
                "operating_income": size * margin // 100,
                "net_income": size * margin // 200,
            }
            for year, size in ((2022, 128 * BILLION), (2023, 160 * BILLION), (2024, 200 * BILLION))
        }
        code = str(first_code + index * 10)
        store_company(figures, code=code, name=f"동료{code}", industry=industry, **options)


def store_closes(symbol, closes, last=dt.date(2025, 3, 31)):
    """On consecutive days up to `last`."""
    bars = [
        Bar(last - dt.timedelta(len(closes) - 1 - i), Decimal(str(close))) for i, close in enumerate(closes)
    ]
    prices.save_history(symbol, "Test", "test", "KRW", bars)


def store_series(name, values):
    observations = [
        Observation(dt.date.fromisoformat(day), Decimal(str(value))) for day, value in values.items()
    ]
    save_observations(series_id(name), observations)


def find(result, account, *, period=None, variant=None):
    """The one fact in a result's tables that fits."""
    found = {
        fact
        for fact in result.facts
        if fact.account == account
        and period in (None, fact.period.label)
        and (variant is None or fact.variant == variant)
    }
    assert len(found) == 1, [(fact.period.label, fact.variant) for fact in found] or result.gaps
    return found.pop()


def number(result, account, **which):
    """A fact's value as a float, with amounts in billions."""
    fact = find(result, account, **which)
    return float(fact.value / (BILLION if fact.unit == "amount" else 1))


def row(result, label):
    return next(each.cells for table in result.tables for each in table.rows if each.label.startswith(label))


def gap(result, *words):
    return any(all(word in each for word in words) for each in result.gaps)


def assumption(result, key):
    return next(each for each in result.assumptions if each.key == key)


def check_lineage(result):
    """Every figure is filed, observed or assumed, or its formula gives it. Estimates say that they are."""
    from dartlab.engines.measures import MEASURES

    seen = set()

    def check(fact):
        if id(fact) in seen:
            return
        seen.add(id(fact))
        assert fact.value.is_finite()
        assert bool(fact.inputs) == bool(fact.formula)
        if fact.inputs:
            assert evaluate(fact.formula, [each.value for each in fact.inputs]) == fact.value, fact.label
            if any(each.nature in ("assumed", "estimate") for each in fact.inputs):
                assert fact.nature in ("assumed", "estimate"), fact.label
        else:
            assert fact.nature in ("filed", "observed", "assumed"), fact.label
        for each in fact.inputs:
            check(each)

    for table in result.tables:
        assert all(len(each.cells) == len(table.columns) for each in table.rows), table.title
    for fact in (*result.facts, *(each.value for each in result.assumptions if isinstance(each.value, Fact))):
        assert fact.account.partition(":")[0] in (*ACCOUNTS, *MEASURES, "line", "KOSPI", "SPX"), fact.account
        check(fact)
