"""The level at which a conclusion would turn, from observed figures alone."""

from collections.abc import Mapping

from msgspec.structs import replace

from dartlab.base.errors import NotFoundError
from dartlab.data.model import Fact
from dartlab.engines.figures import Figures
from dartlab.engines.formula import derive
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet


def flip_levels(
    sheet: Sheet, figures: Figures, statements: str, medians: Mapping[str, Fact], title: str = "Flip levels"
) -> None:
    """A level that does not apply to this company is left out, since no one asked for it by name."""
    financial = figures.basis.book.is_financial
    rows = []

    def flip(account: str, outcome: str, formula: str, *inputs: Fact | None) -> None:
        actual = figures.get(account)
        if actual is None or None in inputs:
            return
        words = f"{sheet.label(account)} at which {outcome}"
        try:
            level = derive(
                "flip_level", words, "amount", formula, [f for f in inputs if f], period=actual.period
            )
        except NotFoundError:
            return
        side = "above" if actual.value > level.value else "below" if actual.value < level.value else "at"
        level = replace(level, variant=f"{account}: {outcome}")
        rows.append(Row(words, (level, actual, f"{side} the level")))

    def positive(name: str) -> Fact | None:
        fact = figures.get(name)
        return fact if fact and fact.value > 0 else None

    if "IS" in statements:
        flip("revenue", "growth is zero", "{0}", _year_before(figures, "revenue"))
        flip("revenue", "operating income is zero", "{0}", positive("break_even_revenue"))
        median = medians.get("operating_margin")
        flip(
            "operating_income",
            "the margin is the peers' median",
            "{0} * {1} / 100",
            positive("revenue"),
            median,
        )
        flip("operating_income", "it just covers interest", "{0}", positive("interest_burden"))
    if "BS" in statements and not financial:
        flip(
            "current_assets", "they just cover current liabilities", "{0}", figures.get("current_liabilities")
        )
        equity = positive("total_equity")
        flip("total_liabilities", "they equal equity", "{0}", equity)
        flip(
            "total_liabilities",
            "their ratio to equity is the peers' median",
            "{0} * {1} / 100",
            equity,
            medians.get("debt_ratio"),
        )
    if "CF" in statements and not financial:
        flip("operating_cash_flow", "free cash flow is zero", "{0}", figures.get("capex"))
    notes = ["Arithmetic on reported figures, all else unchanged. Not a forecast."]
    if "IS" in statements and positive("break_even_revenue"):
        notes.append("Break-even takes cost of sales as variable and other operating costs as fixed.")
    sheet.table(f"{title}, {figures.label}", ("Level", "Actual", "Actual is"), rows, *notes)


def _year_before(figures: Figures, account: str) -> Fact | None:
    try:
        return figures.pair(account, figures.year_before)[0]
    except NotFoundError:
        return None
