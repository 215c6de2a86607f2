"""Rates, inflation, growth, the currency and the curve of one economy, and its phase by a stated rule."""

import datetime as dt
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from dartlab.data.model import Fact, Market
from dartlab.data.results import Series, month_end
from dartlab.engines.assuming import Assuming, assumed
from dartlab.engines.formula import Gap, added
from dartlab.engines.measures import difference, measured, name_of
from dartlab.engines.overrides import MacroOverrides
from dartlab.engines.report import Assumption, Row
from dartlab.engines.sheet import Sheet

NAMES: Mapping[Market, str] = {"KR": "Korea", "US": "US"}
# For each indicator, the series that can give it, best first.
SERIES: Mapping[Market, Mapping[str, tuple[str, ...]]] = {
    "KR": {
        "policy_rate": ("kr_base_rate", "kr_base_rate_annual"),
        "short_rate": ("kr_treasury_3y",),
        "long_rate": ("kr_treasury_10y",),
        "inflation": ("kr_cpi",),
        "gdp_growth": ("kr_gdp_growth",),
        "usd_krw": ("DEXKOUS", "kr_usd"),
        "oil_price": ("DCOILWTICO",),
    },
    "US": {
        "policy_rate": ("FEDFUNDS",),
        "short_rate": ("DGS2",),
        "long_rate": ("DGS10",),
        "inflation": ("CPIAUCSL",),
        "gdp_growth": ("GDPC1",),
        "unemployment": ("UNRATE",),
        "usd_krw": ("DEXKOUS",),
        "oil_price": ("DCOILWTICO",),
    },
}
_SHOWN = (
    "policy_rate",
    "short_rate",
    "long_rate",
    "yield_curve",
    "inflation",
    "real_rate",
    "gdp_growth",
    "unemployment",
    "usd_krw",
    "oil_price",
)
_COMBINED = {"yield_curve": ("long_rate", "short_rate"), "real_rate": ("policy_rate", "inflation")}
_WORLDWIDE = ("usd_krw", "oil_price")
_TREND_YEARS = 10
_OLD = dt.timedelta(days=270)
_PHASES = {
    (True, True): "expansion",
    (True, False): "slowdown",
    (False, False): "contraction",
    (False, True): "recovery",
}
_RULE = (
    "The rule: real GDP growth on the year is set against its ten-year mean and against the quarter before. "
    "Above the mean and rising is expansion; above and falling, slowdown; below and falling, contraction; "
    "below and rising, recovery. It is a description, not an official dating of recessions."
)
_SHIFTS = {
    "hike": 0.5,
    "hold": 0,
    "cut": -0.5,
    "weak": 10,
    "strong": -10,
    "tight": 1,
    "neutral": 0,
    "loose": -1,
}


@dataclass(frozen=True)
class Economy:
    market: Market
    series: Mapping[str, Series | str]  # by indicator: the series, or why there is none

    def _series(self, name: str) -> Series:
        found = self.series[name]
        if isinstance(found, str):
            raise Gap(found)
        return found

    def _observed(self, name: str, day: dt.date) -> Fact:
        """The last observation whose period began by `day`."""
        series = self._series(name)
        index = bisect_right(series.observations, day, key=lambda observation: observation.date)
        if not index:
            raise Gap("the stored series does not reach back so far")
        return series.fact(series.observations[index - 1])

    def _months_before(self, read: Callable[[dt.date], Fact], fact: Fact, months: int) -> Fact:
        """By date, never by position: series have holes."""
        end = fact.period.end
        target = month_end(end.year, end.month - months)
        daily = fact.period.kind == "day"
        target = target.replace(day=min(end.day, target.day)) if daily else target
        found = read(target)
        if (target - found.period.end).days > (7 if daily else 0):
            raise Gap("the series has no value for the earlier date")
        return found

    def read(self, name: str, day: dt.date = dt.date.max) -> Fact:
        variant = "" if name in _WORLDWIDE else NAMES[self.market]
        if name in _COMBINED:
            day = min(self.read(part, day).period.end for part in _COMBINED[name])
            first, second = (self.read(part, day) for part in _COMBINED[name])
            if first.period.end != second.period.end:
                raise Gap("its two series have no date in common")
            return measured(name, "{0} - {1}", (first, second), variant=variant)
        fact = self._observed(name, day)
        if name in ("inflation", "gdp_growth") and fact.unit == "number":
            level_before = self._months_before(partial(self._observed, name), fact, 12)
            return measured(name, "({0} / {1} - 1) * 100", (fact, level_before), variant=variant)
        return replace(fact, account=name, variant=variant)

    def earlier(self, fact: Fact, months: int) -> Fact:
        return self._months_before(partial(self.read, fact.account), fact, months)

    def trend_growth(self) -> Fact:
        now = self.read("gdp_growth")
        variant = f"{NAMES[self.market]}, ten-year mean"
        if now.inputs:
            then = self._months_before(partial(self._observed, "gdp_growth"), now, 12 * _TREND_YEARS)
            formula = f"(({{0}} / {{1}}) ** (1 / {_TREND_YEARS}) - 1) * 100"
            return measured("gdp_growth", formula, (now.inputs[0], then), variant=variant)
        rates = [self.earlier(now, 12 * years) for years in range(_TREND_YEARS)]
        return measured("gdp_growth", f"({added(0, _TREND_YEARS)}) / {_TREND_YEARS}", rates, variant=variant)


def indicators(sheet: Sheet, economy: Economy, names: Sequence[str]) -> dict[str, Fact]:
    place = NAMES[economy.market]
    wanted = [name for name in names if name in economy.series or name in _COMBINED]
    latest = {
        name: fact
        for name in wanted
        if (fact := sheet.attempt(f"{place}: {name_of(name)}", partial(economy.read, name)))
    }
    rows = []
    for name, fact in latest.items():
        before = sheet.attempt(f"{place}: {name_of(name)} a year earlier", partial(economy.earlier, fact, 12))
        change = difference(before, fact) if before else None
        rows.append(Row(name_of(name), (fact, fact.period.label, before, change)))
        if max(other.period.end for other in latest.values()) - fact.period.end > _OLD:
            sheet.gap(f"{place}: {name_of(name)}", "much older than the other series", fact.period.label)
    used = [
        series.title
        for name, series in economy.series.items()
        if name in latest and isinstance(series, Series)
    ]
    sheet.table(
        f"Economy: {place}",
        ("Latest", "For", "A year earlier", "Change"),
        rows,
        f"Series: {'; '.join(used)}. Inflation and growth are on the year; the curve is the "
        "long less the short yield.",
    )
    return latest


def cycle(sheet: Sheet, economy: Economy) -> str:
    now = economy.read("gdp_growth")
    before, trend = economy.earlier(now, 3), economy.trend_growth()
    phase = _PHASES[now.value >= trend.value, now.value >= before.value]
    rows = [Row("Phase by the rule", (phase, now.period.label))]
    rows += [
        Row(label, (fact, fact.period.label))
        for label, fact in (
            ("Real GDP growth", now),
            ("Real GDP growth, the quarter before", before),
            ("Ten-year mean", trend),
        )
    ]
    sheet.table(f"Cycle: {NAMES[economy.market]}", ("Value", "For"), rows, _RULE)
    return phase


def _scenario(
    sheet: Sheet, overrides: MacroOverrides, place: str, latest: Mapping[str, Fact], wanted: Sequence[str]
) -> None:
    day = max((fact.period for fact in latest.values()), key=lambda period: period.end)
    assuming, moves = Assuming(sheet, overrides, day), dict[str, list[tuple[str, Fact]]]()
    effects = {
        "rate_scenario": {"policy_rate": "+", "real_rate": "+", "short_rate": "+", "yield_curve": "-"},
        "liquidity_scenario": {"long_rate": "+", "yield_curve": "+"},
        "fx_scenario": {"usd_krw": "%"},
    }
    for key, moved in effects.items():
        if (given := getattr(overrides, key)) is None:
            continue
        size = _SHIFTS[given] if isinstance(given, str) else given
        shock = assumed(
            "shock" if key == "fx_scenario" else "rate_shock", size, day, variant=key.replace("_", " ")
        )
        assuming.record(
            key, shock, f"override: {given}, sized by convention" if isinstance(given, str) else "override"
        )
        if moved.keys() & wanted and not moved.keys() & latest.keys():
            sheet.gap(f"{place}: the {key.replace('_', ' ')}", "none of the series that it moves is stored")
        for name, sign in moved.items():
            moves.setdefault(name, []).append((sign, shock))
    rows = []
    for name, fact in latest.items():
        if name in moves:
            terms = (
                f"* (1 + {{{i}}} / 100)" if sign == "%" else f"{sign} {{{i}}}"
                for i, (sign, _) in enumerate(moves[name], 1)
            )
            inputs = (fact, *(shock for _, shock in moves[name]))
            moved_to = measured(
                name, " ".join(("{0}", *terms)), inputs, variant=f"{fact.variant} scenario".strip()
            )
            rows.append(Row(name_of(name), (fact, moved_to)))
    note = (
        "The short yield follows the policy rate in full, liquidity moves the long yield, and "
        "all else is held."
    )
    sheet.table(f"Scenario: {place} (estimates)", ("Latest", "In the scenario"), rows, note)


def macro(sheet: Sheet, overrides: MacroOverrides, economies: Sequence[Economy]) -> None:
    for economy in economies:
        place = NAMES[economy.market]
        names = [name for name in _SHOWN if economy is economies[0] or name not in _WORLDWIDE]
        latest = indicators(sheet, economy, names)
        by_rule = sheet.attempt(f"{place}: cycle phase", partial(cycle, sheet, economy))
        if phase := overrides.cycle_phase:
            above, rising = next(key for key, name in _PHASES.items() if name == phase)
            meaning = (
                f"growth {'above' if above else 'below'} its mean and {'rising' if rising else 'falling'}"
            )
            sheet.table(f"Cycle as overridden: {place}", ("Phase", "Meaning"), [Row(place, (phase, meaning))])
            differs = f"the rule gives {by_rule} for {place}" if by_rule not in (None, phase) else ""
            sheet.assumptions["cycle_phase"] = Assumption("cyclePhase", phase, "override", differs)
        if latest:
            _scenario(sheet, overrides, place, latest, names)
