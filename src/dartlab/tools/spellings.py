"""A capability's arguments as models tend to write them. Only what has one possible meaning is put right."""

from collections.abc import Collection, Mapping
from typing import Any

from dartlab.data.accounts import name_key

_OTHER_NAMES: Mapping[str, str] = {
    "stockCode": "company code ticker symbol",
    "stockCodes": "companies codes tickers symbols",
    "topic": "statement",
    "period": "year periods years fiscalYear",
    "freq": "frequency",
    "measures": "metrics",
    "market": "country",
    "limit": "top topN",
    "filters": "filter",
}
_LISTS_WITH_COMMAS = ("topic", "period")


def as_declared(given: Mapping[str, Any], declared: Collection[str]) -> dict[str, Any]:
    """Null stands for the default. A name that would repeat another is left for validation to refuse."""
    known = {
        name_key(other): name for name in declared for other in (name, *_OTHER_NAMES.get(name, "").split())
    }
    arguments: dict[str, Any] = {}
    for written, value in given.items():
        name = known.get(name_key(written), written)
        if name != written and (name in given or name in arguments):
            name = written
        if name in _LISTS_WITH_COMMAS and isinstance(value, list):
            value = ",".join(map(str, value))
        if value is not None:
            arguments[name] = value
    return arguments
