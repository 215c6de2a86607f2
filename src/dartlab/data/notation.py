"""How a fact's value is written, for people and for the model."""

from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from dartlab.data.model import Fact, Unit

_JO, _EOK, _MAN = 10**12, 10**8, 10**4
_HALF_UP = Context(MAX_PREC, ROUND_HALF_UP)
_STEPS = [Decimal(1).scaleb(-places) for places in range(9)]
_SUFFIXES: dict[Unit, str] = {"percent": "%", "points": "%p", "times": "x", "days": " days", "number": ""}


def write_fact(fact: Fact) -> str:
    return write_value(fact.value, fact.unit, fact.currency)


@lru_cache(maxsize=4096)
def write_value(value: Decimal, unit: Unit, currency: str | None = None) -> str:
    sign, size = ("-" if value < 0 else ""), abs(value)
    match unit:
        case "amount" if currency == "KRW":
            return sign + _won(size)
        case "amount":
            return sign + _with_currency(_scaled(size), currency)
        case "per_share" if currency == "KRW":
            return f"{sign}{_rounded(size, 0):,}원"
        case "per_share":
            return sign + _with_currency(_decimals(size), currency)
        case "shares":
            return f"{sign}{_rounded(size, 0):,} shares"
        case "number" if size == size.to_integral_value():
            return f"{sign}{int(size):,}"
        case _:
            return sign + _decimals(size) + _SUFFIXES[unit]


def _rounded(value: Decimal, places: int) -> Decimal:
    return _HALF_UP.quantize(value, _STEPS[places])


def _decimals(size: Decimal, places: int = 2) -> str:
    """Adds digits while rounding the text again would mislead: 14.249 as 14.25 would become 14.3."""
    while places < 8 and any(
        _rounded(_rounded(size, places), fewer) != _rounded(size, fewer) for fewer in range(places)
    ):
        places += 1
    return f"{_rounded(size, places):,f}"


def _won(size: Decimal) -> str:
    if size < _EOK:
        return f"{_rounded(size, 0):,}원"
    major, minor, step = ("조", "억", _EOK) if size >= _JO - _MAN // 2 else ("억", "만", _MAN)
    high, low = divmod(int(_rounded(size / step, 0)), 10_000)
    # "258조 원" would claim less precision than it has, but is still true.
    return f"{high:,}{major} {low:,}{minor} 원" if low else f"{high:,}{major} 원"


def _scaled(size: Decimal) -> str:
    for suffix, scale in (("B", 10**9), ("M", 10**6)):
        if size >= scale:
            return _decimals(size / scale, 3) + suffix
    return f"{_rounded(size, 0):,}"


def _with_currency(number: str, currency: str | None) -> str:
    return f"${number}" if currency == "USD" else f"{currency or ''} {number}".lstrip()
