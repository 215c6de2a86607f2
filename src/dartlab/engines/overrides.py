"""Every assumption that a caller may set, declared once: its meaning, its limits and its usual range."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from dartlab.base.errors import UsageError
from dartlab.data.accounts import name_key


@dataclass(frozen=True)
class Usual:
    """Outside this range a value is accepted, and flagged."""

    low: float
    high: float


def _number(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError("give a number")
    if isinstance(given, str):
        return re.sub(r"(?<=\d),(?=\d{3}\b)", "", given).strip().removesuffix("%")
    return given


def _listed(given: Any) -> Any:
    if isinstance(given, str):
        return [part.strip() for part in given.split(",") if part.strip()]
    return [given] if isinstance(given, int | float | Decimal) else given


def _years(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return "-".join(map(str, given))
    return re.sub(r"(?i)fy|\s|(?<=^\d)y$|(?<=^\d\d)y$", "", re.sub(r"~|–|:|\.\.", "-", str(given)))


def _word(**spellings: str) -> BeforeValidator:
    """Any letter case, and the other spellings (separated by spaces) of each choice."""
    known = {name_key(text): word for word, others in spellings.items() for text in (word, *others.split())}
    return BeforeValidator(lambda given: known.get(name_key(str(given))) or _number(given))


Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_number)]


def _setting(description: str, **limits: Any) -> Any:
    return Field(None, description=description, **limits)


class Overrides(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", frozen=True, coerce_numbers_to_str=True
    )

    @classmethod
    def names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            raise ValueError(f"give overrides as an object with any of: {', '.join(cls.names())}")
        spelt = {name_key(key): key for key in cls.names()}
        if unknown := [str(key) for key in given if name_key(str(key)) not in spelt]:
            raise ValueError(
                f"unknown override {', '.join(unknown)[:200]}. The keys are: {', '.join(cls.names())}"
            )
        return {spelt[name_key(key)]: value for key, value in given.items() if value is not None}

    @classmethod
    def read(cls, given: "Overrides | Mapping[str, object] | None") -> Self:
        if isinstance(given, cls):
            return given
        try:
            return cls.model_validate({} if given is None else given)
        except ValidationError as error:
            raise UsageError(cls._explain(error)) from None

    @classmethod
    def _explain(cls, error: ValidationError) -> str:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        if not first["loc"]:
            return f"{problem[0].upper()}{problem[1:]}."
        meaning = next(
            field.description for field in cls.model_fields.values() if field.alias == first["loc"][0]
        )
        return f"Override {first['loc'][0]}: {problem}. {meaning}"

    def limit_to(self, allowed: Iterable[str], where: str) -> None:
        """A key that would change nothing is refused, lest the caller think it was used."""
        keys = list(allowed)
        if idle := [to_camel(name) for name in self.model_fields_set if to_camel(name) not in keys]:
            raise UsageError(
                f"{', '.join(sorted(idle))} has no effect on {where}. Its keys are: {', '.join(keys)}."
            )

    def extreme(self, name: str, value: Decimal) -> str:
        usual = next((m for m in type(self).model_fields[name].metadata if isinstance(m, Usual)), None)
        if usual is None or usual.low <= value <= usual.high:
            return ""
        if name in self.model_fields_set and 0 < value < min(usual.low, 1):
            return "below the usual range; a percentage is given in percent, not as a fraction"
        return f"{'below' if value < usual.low else 'above'} the usual range"


class ForecastOverrides(Overrides):
    base_revenue: Number | None = _setting("Starting revenue, in whole currency units.", gt=0, lt=1e18)
    growth_rates: Annotated[
        Annotated[list[Annotated[Number, Field(gt=-100, le=300)]], BeforeValidator(_listed)] | None,
        Usual(-20, 30),
    ] = _setting(
        "Revenue growth in percent, one rate a year; the last is repeated to the fifth year.",
        min_length=1,
        max_length=10,
    )
    opm: Annotated[Number | None, Usual(1, 50)] = _setting("Operating margin, in percent.", ge=-1000, le=100)
    capex_ratio: Annotated[Number | None, Usual(0.5, 35)] = _setting(
        "Capex, in percent of revenue.", ge=0, le=1000
    )
    depreciation_ratio: Annotated[Number | None, Usual(0.5, 30)] = _setting(
        "Depreciation, in percent of revenue.", ge=0, le=1000
    )
    nwc_ratio: Annotated[Number | None, Usual(-20, 50)] = _setting(
        "Trade working capital, in percent of revenue.", ge=-1000, le=1000
    )
    tax_rate: Annotated[Number | None, Usual(10, 40)] = _setting(
        "Tax on operating income, in percent.", ge=0, lt=100
    )


class ValuationOverrides(ForecastOverrides):
    wacc: Annotated[Number | None, Usual(5, 15)] = _setting("Discount rate, in percent: 9.0.", gt=0, le=100)
    terminal_growth: Annotated[Number | None, Usual(0, 4)] = _setting(
        "Growth for ever after the forecast, in percent.", ge=-20, le=20
    )
    primary_model: (
        Annotated[
            Literal["dcf", "residualIncome", "ddm", "multiples"],
            _word(
                dcf="fcff", residualIncome="rim", ddm="dividend dividendDiscount", multiples="relative per"
            ),
        ]
        | None
    ) = _setting("The model behind the headline value: dcf, residualIncome, ddm or multiples.")
    risk_free_rate: Annotated[Number | None, Usual(0.5, 7)] = _setting(
        "Risk-free rate, in percent.", ge=-5, le=50
    )
    equity_risk_premium: Annotated[Number | None, Usual(3, 9)] = _setting(
        "Equity risk premium, in percent.", ge=0, le=50
    )
    beta: Annotated[Number | None, Usual(0.4, 2.2)] = _setting("Equity beta.", ge=-3, le=10)


class ComparisonOverrides(Overrides):
    peer_group: Annotated[list[str], BeforeValidator(_listed)] | None = _setting(
        "Companies to compare with, in place of the industry.", min_length=1, max_length=20
    )
    period_range: Annotated[str, BeforeValidator(_years)] | None = _setting(
        'Fiscal years: "2020-2024", or how many of the latest: "10".',
        pattern=r"^([1-9]|1\d|20|(19|20)\d\d(-(19|20)\d\d)?)$",
    )
    sector_bench: str | dict[str, Number] | None = _setting(
        'An industry to compare with, or your own levels: {"operating_margin": 8.0}.'
    )


class AnalysisOverrides(ComparisonOverrides, ValuationOverrides):
    pass


class CreditOverrides(Overrides):
    debt_ratio: Annotated[Number | None, Usual(5, 500)] = _setting(
        "What if liabilities were this percent of equity.", ge=0, le=1e6
    )
    interest_coverage: Annotated[Number | None, Usual(0, 100)] = _setting(
        "What if operating income were this many times interest.", ge=-1e6, le=1e6
    )
    current_ratio: Annotated[Number | None, Usual(30, 600)] = _setting(
        "What if the current ratio were this, in percent.", ge=0, le=1e6
    )
    quick_ratio: Annotated[Number | None, Usual(20, 500)] = _setting(
        "What if the quick ratio were this, in percent.", ge=0, le=1e6
    )
    ocf_to_debt: Annotated[Number | None, Usual(1, 300)] = _setting(
        "What if operating cash flow were this percent of borrowings.", ge=-1e6, le=1e6
    )
    fcf_to_debt: Annotated[Number | None, Usual(-50, 200)] = _setting(
        "What if free cash flow were this percent of borrowings.", ge=-1e6, le=1e6
    )
    scenario_stress: Annotated[
        Annotated[
            Literal["mild", "moderate", "severe"] | Annotated[Number, Field(ge=0, lt=100)],
            _word(mild="", moderate="", severe=""),
        ]
        | None,
        Usual(1, 40),
    ] = _setting("mild, moderate or severe, or a fall in revenue in percent.")


class QuantOverrides(Overrides):
    window: Annotated[int | None, Usual(5, 250)] = _setting(
        "Trading days in the short moving average and the RSI.", ge=2, le=1000
    )
    threshold: Annotated[Number | None, Usual(1, 15)] = _setting(
        "A daily move of this many percent counts as large.", gt=0, le=100
    )
    period: str | None = _setting(
        '"6m", "1y", "3y", "ytd", "max", a year, or "2023-01-01..2023-06-30".', max_length=40
    )
    benchmark: str | None = _setting(
        "An index (KOSPI, KOSDAQ, SP500) or another company.", min_length=1, max_length=100
    )


_Shift = Annotated[Number, Field(ge=-20, le=20)]


class MacroOverrides(Overrides):
    cycle_phase: (
        Annotated[
            Literal["expansion", "slowdown", "contraction", "recovery"],
            _word(expansion="확장", slowdown="둔화", contraction="recession 침체 수축", recovery="회복"),
        ]
        | None
    ) = _setting("expansion, slowdown, contraction or recovery, in place of the rule's phase.")
    rate_scenario: Annotated[
        Annotated[
            Literal["hike", "hold", "cut"] | _Shift, _word(hike="up 인상", hold="동결", cut="down 인하")
        ]
        | None,
        Usual(-3, 3),
    ] = _setting("hike, hold or cut, or the change in the policy rate in percentage points.")
    fx_scenario: Annotated[
        Annotated[
            Literal["weak", "strong"] | Annotated[Number, Field(gt=-100, le=500)],
            _word(weak="약세", strong="강세"),
        ]
        | None,
        Usual(-25, 25),
    ] = _setting("A weak or strong won, or the change in won per dollar in percent.")
    liquidity_scenario: Annotated[
        Annotated[
            Literal["tight", "neutral", "loose"] | _Shift,
            _word(tight="tightening 긴축", neutral="normal 중립", loose="easing abundant 완화"),
        ]
        | None,
        Usual(-2, 2),
    ] = _setting("tight, neutral or loose, or the change in the long yield in percentage points.")
