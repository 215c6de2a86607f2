"""Multiples, the models' values, what the price implies, and how much the answer moves."""

import dataclasses
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, partial

from dartlab.base.errors import NotFoundError
from dartlab.data.model import Fact
from dartlab.engines.dcf import require_spread
from dartlab.engines.forecast import GROWTH_LIMITS, fading
from dartlab.engines.formula import Gap
from dartlab.engines.measures import WITHHELD, measured, name_of
from dartlab.engines.models import MODEL_NAMES, Models, Worthless
from dartlab.engines.overrides import ForecastOverrides
from dartlab.engines.report import Cell, Row

_VALUE_COLUMNS = ("Equity value", "Per share", "Against the market")
_IMPLIED_YEARS = 10
_FAR_PERCENT = 50


def _each(models: Models, *names: str) -> list[Fact | None]:
    return [models.sheet.attempt(name_of(name), partial(models.base.need, name)) for name in names]


def multiples(models: Models, *, brief: bool = False) -> None:
    if not models.quote.market_cap:
        return
    industrial = (
        ()
        if models.financial or brief
        else ("psr", "enterprise_value", "ev_to_ebit", "ev_to_ebitda", "fcf_yield")
    )
    facts = _each(models, "market_cap", "per", "pbr", "cash_dividend_yield", *industrial)
    models.sheet.listing(f"Multiples, on the statements of {models.base.label}", [models.quote.price, *facts])


def _value_cells(models: Models, subject: str, equity: Callable[[], Fact]) -> tuple[Cell, ...]:
    sheet = models.sheet
    try:
        value = equity()
    except NotFoundError as reason:
        sheet.gap(subject, reason)
        return "not positive" if isinstance(reason, Worthless) else None, None, None
    per_share = sheet.attempt("Value per share", partial(models.per_share, value))
    upside = models.upside(value) if models.quote.market_cap else None
    if upside and abs(upside.value) > _FAR_PERCENT:
        sheet.notes.append(
            "An estimate is far from the market's value. That more often means that the assumptions miss "
            "something than that the market does."
        )
    return value, per_share, upside


def values(models: Models) -> None:
    """The primary model, and beside it those that this kind of company is usually checked with."""
    origin = (
        "override" if models.overrides.primary_model else "DCF, or residual income where a DCF does not apply"
    )
    models.assuming.record("primary_model", models.primary, origin)
    if models.financial and models.overrides.model_fields_set & ForecastOverrides.model_fields.keys():
        models.sheet.gap("The forecast's overrides", WITHHELD)
    usual = ("residualIncome", "ddm") if models.financial else ("dcf",)
    rows = []
    for model in dict.fromkeys((models.primary, *usual, *(["multiples"] if models.peer_multiple else []))):
        name = MODEL_NAMES[model]
        cells = _value_cells(models, f"Value by {name}", partial(models.equity, model, name))
        rows.append(Row(f"By {name}{' (primary)' if model == models.primary else ''}", cells))
    models.sheet.table(
        f"Estimated value at {models.day.label}",
        _VALUE_COLUMNS,
        rows,
        "Estimates from the assumptions, not price targets. Residual income holds the past years' median ROE "
        "for ever. The DCF discounts from the end of the base period, counts only cash and "
        "short-term investments as spare assets, and counts a finance arm's debt in full.",
    )


def dcf_bridge(models: Models) -> None:
    sheet = models.sheet
    if models.financial or models.primary == "residualIncome":
        inputs = sheet.attempt(
            "Value by residual income", lambda: (models.book_equity, models.roe, models.cost_of_equity)
        )
        sheet.listing("Residual income: the inputs", inputs or ())
    if models.financial:
        return
    try:
        result = models.discounted("DCF")
        parts = models.wacc_parts if models.overrides.wacc is None else (models.cost_of_equity,)
        facts = [
            *parts,
            models.wacc,
            result.forecast_years,
            result.terminal,
            result.enterprise,
            models.claims,
        ]
    except NotFoundError as reason:
        sheet.gap("Value by DCF", reason)
        return
    if result.terminal.value > 0 < result.enterprise.value:
        facts.append(measured("terminal_share", "{0} / {1} * 100", (result.terminal, result.enterprise)))
    note = "The cost of debt is the risk-free rate plus a conventional spread."
    sheet.listing("WACC and DCF (estimates)", facts, *([note] if models.overrides.wacc is None else []))


def sensitivity(models: Models) -> None:
    model = "dcf" if models.primary == "multiples" and not models.financial else models.primary
    if model == "multiples":
        return

    def around(centre: Fact, step: str) -> list[tuple[str, Fact]]:
        return [
            (
                word,
                measured(centre.account, f"{{0}}{shift}", (centre,), variant=f"{word} case")
                if shift
                else centre,
            )
            for word, shift in (("lower", f" - {step}"), ("base", ""), ("higher", f" + {step}"))
        ]

    def cell(variant: str, rate: Fact, growth: Fact) -> Fact:
        equity = models.equity(model, variant, rate, growth)
        return models.per_share(equity) if per_share else equity

    try:
        rates = around(models.wacc if model == "dcf" else models.cost_of_equity, "1")
        models.equity(model, "")
    except NotFoundError as reason:
        models.sheet.gap("Sensitivity", reason)
        return
    growths, per_share = around(models.growth, "0.5"), bool(models.quote.price or models.quote.shares())
    rows = [Row("Terminal growth", ("-", *(growth for _, growth in growths)))]
    for rate_word, rate in rates:
        cells = (
            models.sheet.cell(
                "Part of the sensitivity grid",
                partial(cell, f"{rate_word} rate, {word} growth", rate, growth),
            )
            for word, growth in growths
        )
        rows.append(Row(f"{rate_word.capitalize()} rate", (rate, *cells)))
    title = f"Sensitivity of the {MODEL_NAMES[model]} value{' per share' if per_share else ''} (estimates)"
    models.sheet.table(title, (rates[1][1].label, *(f"{word} growth" for word, _ in growths)), rows)


def expectations(models: Models) -> None:
    """The reverse DCF: what would have to be true for the market's value to be the model's."""
    sheet, base, cap = models.sheet, models.base, models.quote.market_cap
    if cap is None:
        sheet.gap("What the price implies", "it needs a market capitalisation in the statements' currency")
        return

    def market_value() -> Fact:
        return measured("enterprise_value", "{0} + {1}", (cap, models.claims))

    def cash_flow() -> Fact:
        flow = base.need("free_cash_flow")
        if flow.value <= 0 or market_value().value <= 0:
            raise Gap("free cash flow or the market's enterprise value is not positive")
        return flow

    def growth() -> Fact:
        require_spread(models.wacc, models.growth)
        formula = f"implied_growth({{0}}, {{1}}, {{2}}, {{3}}, {_IMPLIED_YEARS})"
        inputs = (market_value(), cash_flow(), models.wacc, models.growth)
        return measured("implied_growth", formula, inputs, variant="of free cash flow, yearly for ten years")

    def perpetual() -> Fact:
        inputs = (market_value(), cash_flow(), models.wacc)
        formula = "({0} * {2} - {1} * 100) / ({0} + {1})"
        return measured("implied_perpetual_growth", formula, inputs, variant="of free cash flow")

    def margin() -> Fact:
        target, at_margin = market_value(), cache(models.at_margin)
        above = bisect_left(range(101), target.value, key=lambda percent: at_margin(percent).value)
        if not 0 < above <= 100:
            raise Gap("no possible margin gives the market's value at the assumed growth")
        inputs = (target, at_margin(above - 1), at_margin(above))
        formula = f"{above - 1} + ({{0}} - {{1}}) / ({{2}} - {{1}})"
        return measured("implied_margin", formula, inputs, variant="at the assumed growth")

    def roe() -> Fact:
        inputs = (cap, models.book_equity, models.cost_of_equity, models.growth)
        require_spread(*inputs[2:])
        return measured("implied_roe", "{3} + {0} / {1} * ({2} - {3})", inputs, variant="for ever")

    solvers = {"Implied growth": growth, "Implied perpetual growth": perpetual, "Implied margin": margin}
    implied = [sheet.attempt(*item) for item in ({} if models.financial else solvers).items()]
    implied.append(sheet.attempt("Implied ROE", roe))
    actual = ("roe",) if models.financial else ("free_cash_flow", "operating_margin", "roe")
    if any(implied):
        sheet.listing(
            "What the price implies (reverse DCF), beside the record", [*implied, *map(base.get, actual)]
        )


def scenarios(models: Models, *, with_drivers: bool) -> None:
    """Bear and bull go half of the way from the base case to the worst and the best year on record."""
    by_roe = models.financial or models.primary == "residualIncome"

    def case(word: str, centre: Fact, record: list[Fact], limits: tuple[int, int] | None = None) -> Fact:
        if word == "base":
            return centre
        if len(record) < 2:
            raise Gap("there are too few years on record")
        pick = {"bear": min, "bull": max}[word]
        formula = f"({{0}} + {pick.__name__}({{0}}, {{1}})) / 2"
        formula = "min(max({}, {}), {})".format(formula, *limits) if limits else formula
        return measured(
            centre.account, formula, (centre, pick(record, key=lambda fact: fact.value)), variant=word
        )

    def drivers(word: str) -> tuple[Fact, ...]:
        if by_roe:
            return (case(word, models.roe, models.past_roes),)
        margins = [fact for year in models.history if (fact := year.get("operating_margin"))]
        growths = [fact for year in models.history if (fact := year.get("revenue:yoy"))]
        return case(word, models.drivers.growth[0], growths, GROWTH_LIMITS), case(
            word, models.drivers.margin, margins
        )

    def equity(word: str) -> Fact:
        if by_roe:
            return models.equity_by_residual_income(word, *drivers(word))
        if word == "base":
            return models.equity("dcf", word)
        start, margin = drivers(word)
        rates = fading(start, models.growth, [rate.period for rate in models.drivers.growth], word)
        changed = dataclasses.replace(models.drivers, growth=rates, margin=margin)
        return models.equity_by_dcf(models.discounted(word, changed))

    columns = (("ROE",) if by_roe else ("First year's growth", "Operating margin")) if with_drivers else ()
    rows = []
    for word in ("bear", "base", "bull"):
        subject = f"The {word} case"
        shown: tuple[Cell, ...] = ()
        if with_drivers:
            shown = models.sheet.attempt(subject, partial(drivers, word)) or (None,) * len(columns)
        rows.append(Row(word.capitalize(), (*shown, *_value_cells(models, subject, partial(equity, word)))))
    models.sheet.table(
        f"Bear, base and bull, by {MODEL_NAMES['residualIncome' if by_roe else 'dcf']} (estimates)",
        (*columns, *_VALUE_COLUMNS),
        rows,
        f"Bear and bull move {'ROE' if by_roe else 'growth and margin'} half of the way to "
        "the worst and the best "
        "year on record. They are not probabilities or price targets.",
    )


def valuation(models: Models) -> None:
    multiples(models)
    values(models)
    dcf_bridge(models)
    expectations(models)
    sensitivity(models)
