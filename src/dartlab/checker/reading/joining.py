"""Periods that are written in several parts, and ranges of periods, as one token each."""

from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.neighbours import (
    SCOPES,
    SKIPPABLE,
    at,
    beside,
    has_any,
    step,
    words,
)
from dartlab.checker.reading.periods import from_to, is_comparison
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_STATING = words("metric profit loose earned")
_LATEST_QUARTER = When(part="some_quarter", latest=True)
_COUNTING = ("earlier", "later", "before")
_BETWEEN_PARTS = SCOPES | words("of glue open comma")
_APART = words("comma stop and from against aside open")


def join_periods(tokens: list[Token]) -> list[Token]:
    joined = _join_ranges(_join_parts(tokens))
    _give_quarters_their_year(joined)
    return joined


def _join_parts(tokens: list[Token]) -> list[Token]:
    """2024년 + 3분기 + 누적, or "third quarter" + of + "fiscal 2024"."""
    joined: list[Token] = []
    for position, token in enumerate(tokens):
        if token.kind != "period":
            joined.append(token)
            continue
        owned = at(joined, len(joined) - 1).particle == "'s" and at(joined, len(joined) - 2).kind == "of"
        last_two = f"{at(joined, len(joined) - 2).text} {at(joined, len(joined) - 1).text}"
        is_into = last_two.endswith("months into")
        index = step(joined, len(joined) - (owned or is_into), -1, _BETWEEN_PARTS)
        last, between = at(joined, index), joined[index + 1 :]
        if last.text in {"to", "through"} and _runs_to(at(joined, index - 1), token):
            del joined[index:]
            joined[-1].value, joined[-1].end = _ending_with(joined[-1].value, token.value), token.end
            continue
        if last.kind == "period" and last.value == _LATEST_QUARTER and token.value.quarter and between:
            last.kind, last.value = "glue", "a date or period"  # "its most recent quarter, Q4"
        is_apart = token.depth > last.depth and (
            at(tokens, position + 1).kind in {"dash", "to"}
            or beside(tokens, position, 1, ("period",)).kind == "than"
        )
        if last.kind == "period" and not is_apart and (both := _as_one(last, between, token)):
            last.counted = last.counted or _counted(last.value, both) or _counted(token.value, both)
            last.value = both
            last.take_particle(token.particle or last.particle)
            if not between or between[-1].kind == "of":
                last.end = token.end
                del joined[index + 1 :]
                joined += [kept for kept in between if kept.kind in SCOPES]
            else:
                joined.append(replace(token, kind="glue", value="a date or period"))
            continue
        if last.kind == "period" and last.particle == "인" and not between:  # 5년 전인 2020년
            token.counted = _counted(last.value, token.value)
        elif last.text == "in" and (before := beside(joined, index, -1, ("comma",))).text.endswith(_COUNTING):
            token.counted = _counted(before.value, token.value) if before.kind == "period" else None
        joined.append(token)
    return joined


def _ending_with(stretch: When, end: When) -> When:
    """ "The year to January 2025", "the two years to 2025"."""
    if stretch.length > 1:
        return replace(end, since=end.earlier(years=stretch.length), length=stretch.length)
    return replace(end, part=stretch.part, closing=True)


def _as_one(first: Token, between: list[Token], second: Token) -> When | None:
    if not _may_join(first, between, second):
        return None
    one, other = first.value, second.value
    both: When | None = one.joined(other)
    if first.text.endswith(" before") and not between and other.year:
        both = other.earlier(one.years_back, one.quarters_back)
    is_a_date = other.month and one.year and not (one.month or one.part or other.part)
    return replace(both, year=None, end_year=both.year) if both and is_a_date and not both.end_year else both


def _counted(when: When, named: When) -> When | None:
    return when if named.year and not when.year and (when.years_back or when.quarters_back) else None


def _give_quarters_their_year(tokens: list[Token]) -> None:
    """ "Second-quarter sales in 2024"."""
    periods = [
        (index, token)
        for index, token in enumerate(tokens)
        if token.kind == "period"
        and not (is_comparison(token.text) or (token.value.years_back > 0 and not token.korean))
    ]
    if len(periods) > 2 and _heads_several_years(tokens, periods):
        part = periods[0][1]
        for _, year in periods[1:]:
            year.value = part.value.joined(year.value) or year.value
        part.kind, part.value = "glue", "a date or period"
        return
    for (first, part), (last, year) in pairwise(periods):
        is_trailing = part.kind == "period" and part.value.part == "ttm"
        if is_trailing and year.value.quarter and tokens[last - 1].text == "through":
            part.value, year.kind, year.value = replace(year.value, part="ttm"), "glue", "a date or period"
            break
        is_a_part = (
            part.kind == "period"
            and (part.value.quarter or part.value.month)
            and not (part.value.year or part.value.end_year)
        )
        if not is_a_part or year.korean or not year.value.year or year.value != When(year.value.year):
            continue
        between = tokens[first + 1 : last]
        is_ranked = at(tokens, last - 2).text.endswith(("est", "worst"))  # "Q4 was its best of 2025"
        if (
            len(between) > 10
            or at(tokens, last - 2).text in {"whole", "all"}
            or not (has_any(between, _STATING) or len(between) == 1 or is_ranked)
            or beside(tokens, last, -1).kind not in {"at", "of"}
        ):
            continue
        links = (
            token.kind for index, token in enumerate(between) if beside(between, index, 1).kind != "period"
        )
        if _APART.isdisjoint(links) and (both := part.value.joined(year.value)):
            part.value, year.kind, year.value = both, "glue", "a date or period"


def _heads_several_years(tokens: list[Token], periods: list[tuple[int, Token]]) -> bool:
    """3분기 영업이익은 2024년 4조 원에서 2025년 5조 원으로."""
    (first, part), *years = periods
    return (
        bool(part.value.quarter and not part.value.year)
        and beside(tokens, first, 1, SKIPPABLE | SCOPES).kind == "metric"
        and all(year.value.year and year.value == When(year.value.year) for _, year in years)
        and sum(token.kind == "metric" for token in tokens[first : years[-1][0] + 2]) == 1
    )


def _runs_to(first: Token, end: Token) -> bool:
    if first.kind != "period" or first.value.year or first.value.quarter in (1, 4) or first.value.relative:
        return False
    if first.value.part == "ytd" and first.value.quarter and first.value.quarter == end.value.quarter:
        return True  # "the nine months to Q3"
    return bool(end.value.year) if first.value.length > 1 else bool(first.value.part and end.value.month)


def _may_join(first: Token, between: list[Token], second: Token) -> bool:
    if first.particle not in {"", "의", "'s"} or is_comparison(first.text) or is_comparison(second.text):
        return False
    if any(token.particle in {"을", "를"} for token in between):
        return False
    kinds = {token.kind for token in between}
    if second.value.relative and not (first.value.closing or first.value.part in {"same", "some_quarter"}):
        return "open" in kinds or (
            not first.value.year and bool(first.value.quarter) and bool(second.value.years_back)
        )
    if "comma" in kinds:
        return bool(second.value.closing and first.value.year and not second.value.part)
    return not (first.value.length or second.value.length) or "open" in kinds or first.value.latest


def _join_ranges(tokens: list[Token]) -> list[Token]:
    """2021~2024년, 2021년부터 2024년까지, "from FY22 to FY24", "between 2021 and 2024"."""
    joined: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind != "period":
            joined.append(token)
            continue
        link = at(joined, len(joined) - 1)
        linked = link.kind in {"dash", "to", "and"} or (link.text == "이후" and token.particle == "까지")
        first_index = len(joined) - 1 - linked
        first, opener = at(joined, first_index), at(joined, first_index - 1)
        if token.kind == first.kind == "period" and not first.value.since and not token.value.relative:
            if linked:
                is_next = token.value == When((first.value.year or 0) + 1) and opener.text in {
                    "over",
                    "across",
                }
                is_range = joined[-1].kind != "and" or opener.kind == "between" or is_next
            else:
                is_range = first.particle in {"부터", "에서"} and (
                    token.particle.startswith(("까지", "으로", "로")) or at(tokens, index + 1).text == "사이"
                )
            # In "$5B in 2023 to 2024's $6B" each period has its own figure.
            owned = (
                opener.kind == "at"
                and beside(joined, first_index - 1, -1).kind == "number"
                and joined[-1].kind == "to"
            )
            if is_range and not (owned and beside(tokens, index, 1).kind == "number"):
                first.value = from_to(first.value, token.value)
                first.end = token.end
                first.take_particle(token.particle)
                del joined[first_index + 1 :]
                if opener.kind in {"from", "between"}:
                    opener.kind = "at"
                continue
        joined.append(token)
    return joined
