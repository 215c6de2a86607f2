"""How many years something has lasted: 3년 연속, 3년째, "a third straight year", "three years running"."""

from msgspec import Struct

from dartlab.checker.reading.neighbours import at, words
from dartlab.checker.reading.spelled import NUMBER_WORDS
from dartlab.checker.reading.tokens import Token

RUNNING = words("연속 내리 째 straight consecutive running row")
ORDINALS = {"second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8}
_LONGEST = 12  # years


class Run(Struct, frozen=True, gc=False):
    years: int = 0
    is_whole: bool = False  # "a second straight year" denies a third, where "two years in a row" need not
    quarters: int = 0


def run_at(tokens: list[Token], index: int) -> Run | None:
    """Where the word is the 연속 of 3년 연속, the "straight" of "a third straight year", and so on."""
    word, count = at(tokens, index), at(tokens, index - 1)
    if word.text in {"straight", "consecutive"}:
        if count.text in ORDINALS and at(tokens, index + 1).text in {"year", "annual"}:
            return Run(ORDINALS[count.text], is_whole=True)
        years = NUMBER_WORDS.get(count.text.lower(), 0) * (at(tokens, index + 1).text == "years")
    elif word.text in {"연속", "내리"} and count.kind == "period" and not count.value.quarter:
        listed = at(tokens, index - 2).kind == "period" and tokens[index - 2].particle in {"과", "와"}
        years = count.value.length or 1 + listed
    elif word.text in {"째", "running", "row"}:
        count = at(tokens, index - 3) if word.text == "row" else count
        years = count.value.length if count.kind == "period" else 0
    else:
        return None
    return Run(min(years, _LONGEST)) if years else None


def run_within(tokens: list[Token], within: range) -> Run | None:
    return next(filter(None, (run_at(tokens, index) for index in within)), None)
