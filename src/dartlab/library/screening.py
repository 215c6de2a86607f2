"""Turns the words of a scan into a query."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from dartlab.base.errors import UsageError
from dartlab.data.model import Market
from dartlab.engines.scan import CURRENCIES, MINIMUM_SIZE, PRESETS, Condition, Preset, Query
from dartlab.engines.screen import is_money, screenable
from dartlab.library.arguments import choose, measure_or_account, spelt

AXES: Mapping[str, str] = {
    "growth": "성장 성장성 성장주",
    "profitability": "수익성",
    "stability": "안정성 재무안정성",
    "value": "valuation 가치 가치주 저평가 밸류에이션",
    "dividend": "dividends 배당 배당주",
    "audit": "감사 감사의견",
}
Filters = str | Sequence[str] | Mapping[str, str | float | Mapping[str, float]] | None
_ORDERS = {"desc": "descending highest high top 내림차순", "asc": "ascending lowest low bottom 오름차순"}
_SCALES = {
    "조": 10**12,
    "천억": 10**11,
    "억": 10**8,
    "만": 10**4,
    "t": 10**12,
    "b": 10**9,
    "m": 10**6,
    "k": 10**3,
    "": 1,
}
_CONDITION = re.compile(
    r"(?P<name>.+?)\s*(?P<comparison>[<>]=?)\s*\$?(?P<number>-?[\d,]{1,30}(?:\.\d{1,10})?(?:e\+?\d\d?)?)\s*"
    r"(?P<scale>조|천억|억|만|[tbmk]|)\s*(?:%p?|원|배|x|)",
    re.IGNORECASE,
)
_MOST_CONDITIONS = 10
_BOUNDS = {"min": ">=", "gte": ">=", "gt": ">", "max": "<=", "lte": "<=", "lt": "<"}
_OFTEN_CAPPED = (
    "debt_ratio",
    "borrowings_to_equity",
    "net_debt_to_ebitda",
    "per",
    "pbr",
    "psr",
    "ev_to_ebitda",
)


def read_measure(given: str, advice: str = "") -> str:
    compound = re.fullmatch(r"(.+?)[\s:_,]*(?:cagr|연평균\s*성장률)", given.strip(), re.IGNORECASE)
    name = measure_or_account(compound[1] if compound else given)
    if name and compound:
        name = f"{name}:cagr" if is_money(name) else None
    if name is None or not screenable(name):
        raise UsageError(
            f"{given[:60]!r} cannot be scanned. Name {advice}an account (revenue, 영업이익), a ratio "
            '(operating_margin, ROE, debt_ratio, PER), or a change ("revenue growth", "revenue CAGR").'
        )
    return name


def _comparisons(name: str, test: str | float | Mapping[str, float]) -> list[str]:
    """A bare level is a floor, except where people as often mean a ceiling."""
    if isinstance(test, Mapping):
        return [f"{_BOUNDS.get(bound.lower(), bound)} {level}" for bound, level in test.items()]
    if re.match(r" *[<>≥≤]", str(test)):
        return [str(test)]
    if measure_or_account(name) in _OFTEN_CAPPED:
        raise UsageError(f'Say which side of the level is wanted: "{name} <= {test}" or "{name} >= {test}".')
    return [f">= {test}"]


def read_conditions(filters: Filters) -> list[Condition]:
    if isinstance(filters, Mapping):
        filters = [f"{name} {each}" for name, test in filters.items() for each in _comparisons(name, test)]
    listed = [filters] if isinstance(filters, str) else filters or ()
    parts = [
        part.strip()
        for text in listed
        for part in re.split(r",(?!\d{3})|;|\band\b", text[:500])
        if part.strip()
    ]
    if len(parts) > _MOST_CONDITIONS:
        raise UsageError(f"A scan takes {_MOST_CONDITIONS} filters at most.")
    conditions = []
    for part in parts:
        found = _CONDITION.fullmatch(part.replace("≥", ">=").replace("≤", "<="))
        if not found or not re.search(r"\d", found["number"]):
            raise UsageError(
                f'{part[:60]!r} is not a filter. Write "roe >= 10", "debt_ratio < 100" or "revenue > 1조".'
            )
        level = Decimal(found["number"].replace(",", "")) * _SCALES[found["scale"].lower()]
        conditions.append(Condition(read_measure(found["name"]), found["comparison"], level))
    return conditions


def read_query(
    axis: str, market: Market, filters: Filters, sort: str | None, order: str | None, limit: int
) -> Query:
    if named := spelt(axis, AXES):
        preset = PRESETS[named]
    else:
        name = read_measure(axis, f"an axis ({', '.join(AXES)}), ")
        preset = Preset(f"{name} {name.partition(':')[0]}", size="")
    conditions = read_conditions(filters)
    floors = [*preset.floors, *([(preset.size, MINIMUM_SIZE[market])] if preset.size else [])]
    # The caller's own filter on a measure takes the place of the preset's.
    own = {condition.name for condition in conditions if ">" in condition.comparison}
    conditions += [
        Condition(name, ">=", Decimal(level), preset=True) for name, level in floors if name not in own
    ]
    columns = list(dict.fromkeys([*([read_measure(sort)] if sort else []), *preset.columns.split()]))
    by_default = preset.descending if columns[0] == preset.columns.split()[0] else True
    descending = choose(order, _ORDERS, "order") == "desc" if order else by_default
    return Query(columns, descending, conditions, CURRENCIES[market], limit)
