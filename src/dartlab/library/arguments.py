"""Reading arguments as people and models write them. Every refusal says what would be accepted."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from dartlab.base.errors import NotFoundError, UsageError
from dartlab.data.accounts import Statement, find_account, name_key
from dartlab.data.model import Market, Period, Scope
from dartlab.data.statements.periods import Freq, Span, VintageChoice, parse_period, span_of
from dartlab.engines.figures import Basis
from dartlab.engines.measures import find_measure

Choice = TypeVar("Choice", bound=str)
RECENT_PERIODS = 5
MOST_NAMES = 30

STATEMENTS: Mapping[Statement, str] = {
    "IS": "income incomeStatement PL P&L CIS 손익 손익계산서 포괄손익계산서 실적",
    "BS": "balance balanceSheet 재무상태표 대차대조표",
    "CF": "cashFlow cashFlows cashFlowStatement 현금흐름 현금흐름표",
}
_FREQUENCIES: Mapping[Freq, str] = {
    "Y": "A FY year yearly annual 연간 연도",
    "Q": "quarter quarterly 분기",
    "YTD": "cumulative 누적",
    "TTM": "LTM trailing",
}
_SCOPES: Mapping[Scope, str] = {"consolidated": "CFS 연결", "separate": "OFS standalone 별도 개별"}
_VINTAGES: Mapping[VintageChoice, str] = {"latest": "restated 최신", "first": "original firstReported 최초"}
_MARKETS: Mapping[Market, str] = {"KR": "Korea DART KRX 한국", "US": "USA EDGAR SEC 미국"}
_RANGE = re.compile(r"\s*(?:~|–|\.\.|:|\bto\b|-(?=\s*(?:FY)?\d{4}))\s*", re.IGNORECASE)


def spelt(given: object, spellings: Mapping[Choice, str]) -> Choice | None:
    """The choice that is meant, given each one's other spellings with spaces between them."""
    key = name_key(str(given))
    return next(
        (c for c, others in spellings.items() if key in map(name_key, (str(c), *others.split()))), None
    )


def choose(given: object, spellings: Mapping[Choice, str], argument: str) -> Choice:
    if choice := spelt(given, spellings):
        return choice
    raise UsageError(f"{argument} is one of {', '.join(spellings)}, not {str(given)[:60]!r}.")


def read_scope(given: str | None) -> Scope | None:
    return choose(given, _SCOPES, "scope") if given else None


def read_vintage(given: str) -> VintageChoice:
    return choose(given, _VINTAGES, "vintage")


def read_market(given: str) -> Market:
    if given.upper() in ("KOSPI", "KOSDAQ", "KONEX", "NASDAQ", "NYSE"):
        raise UsageError(f"market is KR or US. A scan takes {given} as its exchange.")
    return choose(given, _MARKETS, "market")


def read_day(given: str | dt.date | None, argument: str = "asOf") -> dt.date | None:
    if isinstance(given, dt.date):
        return dt.date(given.year, given.month, given.day)
    try:
        parts = re.fullmatch(r"(\d{4})(?:[-./] ?(\d\d?)[-./] ?(\d\d?)\.?|(\d\d)(\d\d))", str(given).strip())
        return (
            dt.date(*(int(part) for part in parts.groups() if part))
            if parts
            else dt.date.fromisoformat(given)
            if given
            else None
        )
    except (ValueError, TypeError):
        raise UsageError(f"{argument} is a date such as 2024-03-31, not {str(given)[:40]!r}.") from None


def read_period(given: str | int) -> Span:
    span = parse_period(str(given))
    if not 1900 <= span.year <= 2200:
        raise UsageError(f"The year of a period is from 1900 to 2200, not {span.year}.")
    return span


def read_limit(given: int, most: int) -> int:
    if not 1 <= given <= most:
        raise UsageError(f"limit is from 1 to {most}, not {given}.")
    return given


def read_names(given: str | Sequence[str], most: int = MOST_NAMES) -> list[str]:
    """A list, or text with commas. A name that itself holds a comma is kept whole."""
    if isinstance(given, str):
        given = [given] if measure_or_account(given) else given.split(",")
    names = list(dict.fromkeys(name for each in given if (name := str(each).strip())))
    if not 0 < len(names) <= most:
        raise UsageError(f"Give from 1 to {most} names, not {len(names)}.")
    return names


def measure_or_account(name: str) -> str | None:
    """The id, with `:yoy` for "revenue growth" and the like."""
    if known := find_account(name) or find_measure(name):
        return known.id
    change = re.fullmatch(
        r"(.+?)[\s:_,]*(yoy|growth|growth rate|증가율|성장률|증감률)", name.strip(), re.IGNORECASE
    )
    known = (find_account(change[1]) or find_measure(change[1])) if change else None
    return f"{known.id}:yoy" if known else None


def read_periods(
    basis: Basis, statement: Statement | None, period: str | int | None, freq: str | None
) -> tuple[list[Period], list[str]]:
    """The stored periods that are asked for, oldest first, and the labels of those that are not stored."""
    text = str(period or "").strip()
    recent = {"": RECENT_PERIODS, "latest": 1, "최근": 1, "all": 1000}.get(text.lower())
    if count := re.fullmatch(r"([1-9]\d?) ?(y|years?|년|개년)?", text, re.IGNORECASE):
        recent = int(count[1])
        if count[2] and freq and spelt(freq, _FREQUENCIES) != "Y":
            recent *= 4
    elif text.upper() in ("TTM", "LTM", "YTD"):
        recent, freq = 1, text
    ranges = (
        [] if recent else [[read_period(end) for end in _RANGE.split(part, 1)] for part in read_names(text)]
    )
    frequency = choose(freq, _FREQUENCIES, "freq") if freq else None
    if within_year := [span for ends in ranges for span in ends if span.kind != "year"]:
        # A quarter's own label outranks a frequency of years, which is often only a default.
        implied = choose(within_year[0].kind, _FREQUENCIES, "period")
        frequency = implied if frequency in (None, "Y") or implied != "Q" else frequency
    frequency = frequency or "Y"
    stored = {span_of(each)[:2]: each for each in basis.periods(frequency, statement)}
    wanted = (
        sorted({end for ends in ranges for end in _ends(ends[0], ends[-1], frequency)})
        or list(stored)[-(recent or 1) :]
    )
    if not (found := [stored[end] for end in wanted if end in stored]):
        labels = [each.label for each in stored.values()]
        held = f"Stored: {labels[0]} to {labels[-1]}." if labels else "Try another freq, scope or asOf."
        asked = " ".join(
            filter(None, [basis.scope, statement or "statements", "" if recent else f"for {text}"])
        )
        when = f" filed by {basis.as_of}" if basis.as_of else ""
        raise NotFoundError(f"{basis.book.company.name} has no {asked}{when} at freq {frequency}. {held}")
    length = {"Y": 4, "TTM": 4, "Q": 1}.get(frequency)
    return found, [Span(*end, length or end[1]).label for end in wanted if end not in stored]


def _ends(first: Span, last: Span, frequency: Freq) -> list[tuple[int, int]]:
    first, last = sorted((first, last))
    if last.year - first.year > 50:
        raise UsageError("A range of periods covers 50 years at most.")
    start = (first.year, 1 if first.kind == "year" else first.quarter)
    quarters = (4,) if frequency == "Y" else (1, 2, 3, 4)
    every = [(year, quarter) for year in range(first.year, last.year + 1) for quarter in quarters]
    return [end for end in every if start <= end <= last[:2]]
