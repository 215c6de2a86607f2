"""What the equity is worth under each model, given the rates and the drivers."""

import dataclasses
from collections.abc import Mapping, Sequence
from functools import cached_property

from dartlab.data.model import Fact, Period
from dartlab.engines.assuming import CONVENTION, Assuming, Default
from dartlab.engines.dcf import Discounted, discount, require_spread
from dartlab.engines.figures import Figures
from dartlab.engines.forecast import (
    LONG_RUN_GROWTH,
    Drivers,
    Year,
    assuming_for,
    choose_drivers,
    choose_tax,
    project,
    twelve_months,
)
from dartlab.engines.formula import Gap, added
from dartlab.engines.measures import measured
from dartlab.engines.overrides import ValuationOverrides
from dartlab.engines.quote import Quote
from dartlab.engines.sheet import Sheet

MODEL_NAMES: Mapping[str, str] = {
    "dcf": "DCF",
    "residualIncome": "residual income",
    "ddm": "dividend discount",
    "multiples": "peers' P/E",
}
_RISK_FREE = {"KRW": 3.0, "USD": 4.0}
_OTHER_RISK_FREE = 4.0
_EQUITY_PREMIUM = {"KR": 6.0, "US": 5.0}
_CREDIT_SPREAD = 1.5
_PARTS_OF_WACC = {"beta", "risk_free_rate", "equity_risk_premium"}


class Worthless(Gap):
    pass


class Models:
    """Each assumption is made, and listed, only when a model asks for it."""

    def __init__(
        self,
        sheet: Sheet,
        overrides: ValuationOverrides,
        history: Sequence[Figures],
        base: Figures,
        quote: Quote,
    ) -> None:
        self.sheet, self.overrides, self.history, self.base, self.quote = (
            sheet,
            overrides,
            history,
            base,
            quote,
        )
        self.peer_multiple: tuple[Fact, Figures] | None = None  # the median P/E, and the year that it is on
        self.assuming: Assuming = assuming_for(sheet, overrides, base)
        self.financial = base.basis.book.is_financial
        end = twelve_months(base).period.end
        self.day = quote.market_cap.period if quote.market_cap else Period("day", end.year, end)

    @cached_property
    def primary(self) -> str:
        """DCF, unless the company is a lender or its own record gives a DCF nothing to work on."""
        if self.overrides.primary_model or self.financial:
            return self.overrides.primary_model or "residualIncome"
        works = self.sheet.attempt("Value by DCF", lambda: self.equity("dcf", "DCF"))
        steered = self.overrides.model_fields_set & ValuationOverrides.model_fields.keys()
        return "dcf" if works or steered else "residualIncome"

    @cached_property
    def risk_free(self) -> Fact:
        def default() -> Default:
            currency = self.assuming.currency or ""
            at_home = currency == {"KR": "KRW", "US": "USD"}[self.base.basis.book.company.market]
            if (rate := self.quote.risk_free) and at_home:
                return rate, f"the ten-year government yield of {rate.period.label}"
            return _RISK_FREE.get(currency, _OTHER_RISK_FREE), f"{CONVENTION}: no {currency} yield is at hand"

        return self.assuming.choose("risk_free_rate", "risk_free_rate", default)

    @cached_property
    def cost_of_equity(self) -> Fact:
        def beta() -> Default:
            if self.quote.beta is None:
                return 1, f"{CONVENTION}: there are too few prices"
            drawn = measured("beta", "{0} * 2 / 3 + 1 / 3", (self.quote.beta,), variant="adjusted")
            return drawn, "two years of daily returns against the index, drawn a third of the way to one"

        if self.financial and self.overrides.wacc is not None:
            # A bank's borrowing is its business, so the one discount rate that it has is the cost of equity.
            return self.assuming.choose("wacc", "cost_of_equity", lambda: (0, ""))
        choose, premium = self.assuming.choose, _EQUITY_PREMIUM[self.base.basis.book.company.market]
        inputs = (
            self.risk_free,
            choose("beta", "beta", beta),
            choose("equity_risk_premium", "equity_risk_premium", lambda: (premium, CONVENTION)),
        )
        return measured("cost_of_equity", "{0} + {1} * {2}", inputs)

    @cached_property
    def debt(self) -> Fact:
        self.base.need("total_liabilities")
        found = self.sheet.attempt("Borrowings, taken as nil", lambda: self.base.need("total_debt"))
        return found or self.assuming.constant("total_debt", 0)

    @cached_property
    def wacc_parts(self) -> tuple[Fact, Fact, Fact]:
        """The cost of equity, the cost of debt and the weight of debt."""
        spread = self.assuming.constant("credit_spread", _CREDIT_SPREAD, "convention")
        equity = self.quote.market_cap or self.base.need("total_equity")
        if equity.value <= 0:
            raise Gap("equity is negative and there is no market value to weigh it by; set wacc")
        # The market prices only the owners' part, but the cash flows are the whole group's.
        minorities = self.base.get("equity_nci") if self.quote.market_cap else None
        capital = (self.debt, equity, *([minorities] if minorities and minorities.value > 0 else []))
        formula = f"{{0}} / ({added(0, len(capital))}) * 100"
        weight = measured("debt_weight", formula, capital, period=self.day)
        return self.cost_of_equity, measured("cost_of_debt", "{0} + {1}", (self.risk_free, spread)), weight

    @cached_property
    def wacc(self) -> Fact:
        def default() -> Default:
            inputs = (*self.wacc_parts, choose_tax(self.assuming, self.history, self.base))
            formula = "{0} * (1 - {2} / 100) + {1} * (1 - {3} / 100) * {2} / 100"
            weights = "market" if self.quote.market_cap else "book"
            return measured(
                "wacc", formula, inputs
            ), f"the costs of equity and of debt after tax, at {weights} weights"

        if self.overrides.wacc is not None and self.overrides.model_fields_set & _PARTS_OF_WACC:
            self.sheet.notes.append(
                "wacc was given, so beta, riskFreeRate and equityRiskPremium do not move the DCF."
            )
        return self.assuming.choose("wacc", "wacc", default)

    @cached_property
    def growth(self) -> Fact:
        return self.assuming.choose(
            "terminal_growth", "terminal_growth", lambda: (LONG_RUN_GROWTH, CONVENTION)
        )

    @cached_property
    def drivers(self) -> Drivers:
        return choose_drivers(self.assuming, self.overrides, self.history, self.base, self.growth)

    @cached_property
    def years(self) -> list[Year]:
        return project(self.drivers)

    @cached_property
    def claims(self) -> Fact:
        """What stands between the value of the business and its shareholders."""
        parts = [self.base.get(name) for name in ("liquid_funds", "receivables", "inventories")]
        current, assets = self.base.get("current_assets"), self.base.need("total_assets")
        if current and (current.value - sum(part.value for part in parts if part)) * 5 > assets.value:
            self.sheet.gap(
                "Spare cash",
                "much of current assets is in other lines, which may hold deposits that are not counted",
            )
        minorities = self.base.get("equity_nci")
        if minorities and minorities.value * 4 > self.base.need("total_equity").value > 0:
            self.sheet.gap(
                "The worth of non-controlling interests",
                "they are a large part of equity, and the DCF deducts them at book value",
            )
        inputs = (self.base.need("liquid_funds"), self.debt, *([minorities] if minorities else []))
        return measured("prior_claims", f"{added(1, len(inputs) - 1)} - {{0}}", inputs)

    def discounted(
        self,
        variant: str,
        drivers: Drivers | None = None,
        wacc: Fact | None = None,
        growth: Fact | None = None,
    ) -> Discounted:
        years = project(drivers, variant) if drivers else self.years
        rates = wacc or self.wacc, growth or self.growth
        return discount(drivers or self.drivers, years, self.base.get("ppe"), *rates, self.day, variant)

    def at_margin(self, margin: float) -> Fact:
        variant = "at a trial margin"
        trial = self.assuming.constant("operating_margin", margin, variant)
        return self.discounted(variant, dataclasses.replace(self.drivers, margin=trial)).enterprise

    def equity_by_dcf(self, discounted: Discounted) -> Fact:
        enterprise = discounted.enterprise
        return _positive(
            measured("equity_value", "{0} - {1}", (enterprise, self.claims), variant=enterprise.variant)
        )

    @cached_property
    def book_equity(self) -> Fact:
        equity = self.base.get("equity_parent") or self.base.need("total_equity")
        if equity.value <= 0:
            raise Gap("equity is zero or negative")
        return equity

    @cached_property
    def past_roes(self) -> list[Fact]:
        roes = [roe for year in self.history if (roe := year.get("roe_parent") or year.get("roe"))]
        return [roe for roe in roes if roe.scope == self.book_equity.scope] or [self.base.need("roe")]

    @cached_property
    def roe(self) -> Fact:
        """The median year's, since a mean would carry one boom forward for ever."""
        ordered = sorted(self.past_roes, key=lambda fact: fact.value)
        middle = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
        return self.assuming.carried("roe", measured("roe", "({0} + {1}) / 2", middle, variant="median year"))

    def equity_by_residual_income(
        self, variant: str, roe: Fact | None = None, rate: Fact | None = None, growth: Fact | None = None
    ) -> Fact:
        rates = rate or self.cost_of_equity, growth or self.growth
        require_spread(*rates)
        formula, inputs = "{0} * ({1} - {3}) / ({2} - {3})", (self.book_equity, roe or self.roe, *rates)
        return _positive(measured("equity_value", formula, inputs, period=self.day, variant=variant))

    def equity(self, model: str, variant: str, rate: Fact | None = None, growth: Fact | None = None) -> Fact:
        if model == "dcf":
            return self.equity_by_dcf(self.discounted(variant, None, rate, growth))
        if model == "residualIncome":
            return self.equity_by_residual_income(variant, None, rate, growth)
        if model == "ddm":
            rates = rate or self.cost_of_equity, growth or self.growth
            require_spread(*rates)
            if self.base.need("dividends_paid").value <= 0:
                raise Gap("no dividend was paid")
            formula, inputs = "{0} * (100 + {2}) / ({1} - {2})", (self.base.need("dividends_paid"), *rates)
            return _positive(measured("equity_value", formula, inputs, period=self.day, variant=variant))
        if self.peer_multiple is None:
            raise Gap("too few peers have a P/E")
        median, year = self.peer_multiple
        earnings = year.get("net_income_parent") or year.need("net_income")
        multiple = self.assuming.carried("per", median)
        return _positive(
            measured("equity_value", "{0} * {1}", (earnings, multiple), period=self.day, variant=variant)
        )

    def per_share(self, equity: Fact) -> Fact:
        """By the ratio to the market's value where there is one, which no split or second class can upset."""
        quote = self.quote
        if quote.market_cap and quote.price:
            inputs = (equity, quote.market_cap, quote.price)
            return measured("value_per_share", "{0} / {1} * {2}", inputs, variant=equity.variant)
        if (shares := quote.shares()) is None:
            raise Gap("no share count is stored")
        if self.base.basis.book.company.market == "US" and equity.currency != "USD":
            self.sheet.notes.append(
                f"Values per share are for an ordinary share, in {equity.currency}. "
                "A depositary share that trades in the US may stand for several."
            )
        return measured("value_per_share", "{0} / {1}", (equity, shares), variant=equity.variant)

    def upside(self, equity: Fact) -> Fact:
        inputs = (equity, self.base.need("market_cap"))
        return measured("upside", "({0} / {1} - 1) * 100", inputs, variant=equity.variant)


def _positive(equity: Fact) -> Fact:
    if equity.value <= 0:
        raise Worthless("the model gives no positive value on these assumptions")
    return equity
