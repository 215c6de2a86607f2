"""How long something has lasted: 3년 연속, 3년째, 5분기 연속, "a third straight year"."""

import re

from msgspec import Struct

from dartlab.checker.reading.neighbours import at, words
from dartlab.checker.reading.spelled import NUMBER_WORDS, ORDINALS
from dartlab.checker.reading.tokens import Token

RUNNING = words("연속 내리 째 straight consecutive running row")
_IN_DIGITS = re.compile(r"([0-9]+)(?:(?: ?개)? ?(분기) ?연속| (?:straight|consecutive) (?:years|(quarters)))")
_ORDINAL_IN_DIGITS = re.compile("([0-9]+)(?:st|nd|rd|th)")
_LONGEST = 12  # years
_MOST_QUARTERS = 24


class Run(Struct, frozen=True, gc=False):
    years: int = 0
    is_whole: bool = False  # "a second straight year" denies a third, where "two years in a row" need not
    quarters: int = 0


def run_at(tokens: list[Token], index: int) -> Run | None:
    """Where the word is the 연속 of 3년 연속, the "straight" of "a third straight year", and so on."""
    word, count = at(tokens, index), at(tokens, index - 1)
    written = f"{count.text} 연속" if word.text == "연속" else word.text
    if "code" in (word.kind, count.kind) and (found := _IN_DIGITS.fullmatch(written)):
        return _run(int(found[1]), in_quarters=bool(found[2] or found[3]))
    if word.text in {"straight", "consecutive"}:
        unit, digits = at(tokens, index + 1).text, _ORDINAL_IN_DIGITS.fullmatch(count.text)
        place = int(digits[1]) if digits else ORDINALS.get(count.text, 0)
        length = place or NUMBER_WORDS.get(count.text.lower(), 0)
        if unit in {"quarter", "quarters", "quarterly"}:
            return _run(length, in_quarters=True)
        if place and unit in {"year", "annual"}:
            return Run(min(place, _LONGEST), is_whole=place <= _LONGEST)
        years = length * (unit == "years")
    elif word.text in {"연속", "내리"} and count.kind == "period" and not count.value.quarter:
        listed = at(tokens, index - 2).kind == "period" and tokens[index - 2].particle in {"과", "와"}
        years = count.value.length or 1 + listed
    elif word.text in {"째", "running", "row"}:
        count = at(tokens, index - 3) if word.text == "row" else count
        years = count.value.length if count.kind == "period" else 0
    else:
        return None
    return _run(years, in_quarters=False)


def _run(length: int, *, in_quarters: bool) -> Run | None:
    if not length:
        return None
    return Run(quarters=min(length, _MOST_QUARTERS)) if in_quarters else Run(min(length, _LONGEST))


def run_within(tokens: list[Token], within: range) -> Run | None:
    return next(filter(None, (run_at(tokens, index) for index in within)), None)
