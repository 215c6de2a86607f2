"""One listed company, for people in Python. Each method loads only the engine that it needs."""

import datetime as dt
from collections.abc import Mapping
from typing import TYPE_CHECKING

from dartlab.data.model import Fact
from dartlab.library import statements
from dartlab.library.results import Result

if TYPE_CHECKING:
    from dartlab.library.frames import StatementFrame

Overrides = Mapping[str, object] | None


class Company:
    """`Company("005930")`: by stock code, ticker, CIK, or Korean or English name."""

    def __init__(self, query: str | int) -> None:
        self.entity = statements.find_company(query)

    @property
    def name(self) -> str:
        return self.entity.name

    @property
    def stockCode(self) -> str:
        return self.entity.code

    @property
    def market(self) -> str:
        return self.entity.market

    def __repr__(self) -> str:
        return f"Company({self.stockCode!r}: {self.name}, {self.market})"

    def show(
        self,
        topic: str = "IS",
        period: str | int | None = "all",
        freq: str | None = None,
        *,
        scope: str | None = None,
        vintage: str = "latest",
        asOf: str | dt.date | None = None,
        filed: bool = False,
    ) -> "StatementFrame":
        """A statement as a Polars frame, with `.periods`, `.scope`, `.currency`, `.warnings` and `.dataAsOf`.

        Args:
            topic: IS, BS, CF, "ratios", or accounts and ratios with commas between.
            period: "2023", "2023Q3", "2020-2024", a count of the latest ("8") or "all".
            freq: Y, Q (three months), YTD or TTM.
            scope: consolidated or separate. Default: consolidated where there is one.
            vintage: latest (as restated) or first (as first reported).
            asOf: A date; later filings are left out.
            filed: Every line, under its filed label.
        """
        from dartlab.library.frames import StatementFrame

        choices = scope, vintage, asOf
        return StatementFrame.of(
            statements.read_statement(
                self.entity, topic, period, freq, choices, "filed" if filed else "standard"
            )
        )

    panel = show

    def context(self, topic: str = "IS", period: str | int | None = None, freq: str | None = None) -> Result:
        """A statement as the agent reads it: with growth, margins, trend, percentiles and flip levels."""
        return statements.panel(self.entity.id, topic, period, freq)

    def value(
        self,
        account: str,
        period: str | int | None = None,
        *,
        scope: str | None = None,
        vintage: str = "latest",
        asOf: str | dt.date | None = None,
    ) -> Fact:
        """One account, filed line or ratio. Raises LookupError, with the reason, if it was not reported."""
        basis, _ = statements.open_basis(self.entity, scope, vintage, asOf)
        return statements.figure(basis, account, period)

    def analysis(
        self, axis: str = "profitability", overrides: Overrides = None, *, scope: str | None = None
    ) -> Result:
        """profitability, growth, stability, cashflow, efficiency, costStructure, capitalAllocation, forecast
        or valuation, in English or Korean."""
        from dartlab.engines.overrides import AnalysisOverrides
        from dartlab.library.analyses import analysis

        return analysis(self.entity.id, axis, AnalysisOverrides.read(overrides), scope)

    def credit(self, overrides: Overrides = None) -> Result:
        """Leverage, coverage, liquidity, Altman Z, Piotroski F and a stress test."""
        from dartlab.engines.overrides import CreditOverrides
        from dartlab.library.analyses import credit

        return credit(self.entity.id, CreditOverrides.read(overrides))

    def quant(self, overrides: Overrides = None) -> Result:
        """Returns, volatility, drawdown, beta and trend indicators."""
        from dartlab.engines.overrides import QuantOverrides
        from dartlab.library.analyses import quant

        return quant(self.entity.id, QuantOverrides.read(overrides))

    def story(self, earlier: str | int | None = None, later: str | int | None = None) -> Result:
        """The chain from the economy to the value, and what changed between the reports of two periods."""
        from dartlab.library.narratives import story

        return story(self.entity.id, earlier, later)

    def brief(self, expert: bool = False, overrides: Overrides = None) -> Result:
        """The computed part of the investment brief."""
        from dartlab.engines.overrides import ValuationOverrides
        from dartlab.library.narratives import brief

        return brief(self.entity.id, expert, ValuationOverrides.read(overrides))

    def gather(
        self, kind: str = "price", query: str | None = None, period: str | int | None = None, limit: int = 10
    ) -> Result:
        """price, news, filings, audit, dividends, shares or sections."""
        from dartlab.library.gathering import gather

        return gather(self.entity.id, kind, query, period, limit)
