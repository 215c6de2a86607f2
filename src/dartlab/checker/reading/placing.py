"""Gives each period of a sentence the year or quarter that it leaves to another."""

from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.neighbours import at, beside, has, has_any, says_any
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When, place

_HALVES = {"first": When(None, "ytd", 2), "second": When(None, "second_half", 4)}
_EXPLAINING = ("because", "includes", "included")
_INCLUDING = ("including", "includes", "incl.", "despite")


def place_periods(tokens: list[Token], anchor: When | None, span: When | None, this_year: int) -> None:
    periods = [token for token in tokens if token.kind == "period" and not token.passing]
    if not periods:
        return
    named = [token for token in periods if token.value.year and not token.baseline]
    here = False  # whether the anchor is from this sentence
    first: When | None = None
    last_base: When | None = None  # what 이듬해 follows, in "2022년의 A는 이듬해 B로"
    yearly = anchor if anchor and not anchor.quarter else None
    by_quarter = yearly and sum(bool(token.value.quarter and not token.value.year) for token in periods) > 1
    upcoming = 0
    last_quarter: When | None = None
    bracketed: When | None = None  # the quarter just named in brackets, whose year the next one there has
    for token in periods:
        when: When = token.value
        if token.text in _HALVES and any(each.text.endswith("half") for each in periods):
            when = _HALVES[token.text]  # "the second half beat the first"
        while upcoming < len(named) and named[upcoming].start <= token.start:
            upcoming += 1
        later = named[upcoming].value if upcoming < len(named) else None
        ahead = (
            later
            and not here
            and (
                anchor is None
                or _precedes(tokens, token, named[upcoming])
                or _leads_to(tokens, token, named[upcoming])
            )
        )
        token.looks_back = when.relative and when.years_back >= 0 and when.quarters_back >= 0
        if when.part == "same" and not (when.year or when.relative or when.from_today):
            token.value = (span or anchor) or When()
        elif span and span.part == "quarter" and when == When(part="some_quarter", latest=True):
            token.value = replace(span, since=None)  # the latest of those that the text has given
        elif (when.length and not when.year) or (token.baseline and token.looks_back):
            continue  # counted back from each figure's own period
        else:
            goes_on = (
                last_base and last_base.quarter and not when.year and (when.quarter or 0) > last_base.quarter
            )
            base = (
                last_base
                if last_base and (when.years_back < 0 or (goes_on and not (here and anchor and anchor.year)))
                else last_quarter
                if last_quarter and when == When(part="some_quarter")
                else later
                if ahead
                else bracketed
                if bracketed and token.depth and when.quarter
                else anchor
            )
            token.value = place(when, base, this_year, baseline=token.baseline and not goes_on)
            last_base = token.value if token.baseline and token.value.year else None
        if token.value.year and not token.looks_back and when.part != "same":
            first = token.value if first is None or first.part != token.value.part else first
            span = (
                token.value
                if token.value.since
                else replace(token.value, since=first)
                if first.order < token.value.order
                else None
            )
        if (
            here
            and anchor
            and anchor.quarter
            and token.depth
            and when == When(anchor.year)
            and not token.baseline
        ):
            token.value = anchor  # 3분기 실적(2024년)
        if (by_quarter and when.part in {"quarter", "some_quarter"} and not when.year) or _is_a_digression(
            tokens, token, anchor
        ):
            token.looks_back = True
        last_quarter = token.value if token.value.quarter and not token.baseline else last_quarter
        bracketed = token.value if token.depth and token.value.year and token.value.quarter else None
        if not (token.baseline or token.looks_back or (token.depth and here)):
            anchor, here = token.value, True


def _precedes(tokens: list[Token], base: Token, year: Token) -> bool:
    """A base counts back from a year that follows it in its own clause."""
    between = tokens[tokens.index(base) : tokens.index(year)] if base.baseline else None
    return between is not None and not any(each.particle.endswith("지만") for each in between)


def _leads_to(tokens: list[Token], part: Token, year: Token) -> bool:
    """An English quarter takes a year that follows it in its own clause: "Q3 sales rose 5% in 2025"."""
    if part.korean or not part.value.quarter:
        return False
    between = tokens[tokens.index(part) : tokens.index(year)]
    return not has_any(between, ("comma", "stop", "against", "over", "under"))


def _is_a_digression(tokens: list[Token], period: Token, anchor: When | None) -> bool:
    """ "It had lost $5B in 2023" and "with Q4 alone" leave the talk where it was."""
    if anchor is None or not anchor.year or period.value.year is None:
        return False
    index = tokens.index(period)
    if period.value.quarter and not anchor.quarter and _places_a_part(tokens, index):
        return True
    if period.korean:
        return False
    if at(tokens, index + 1).text == "alone" or beside(tokens, index, -1).text in _INCLUDING:
        return bool(period.value.quarter and not anchor.quarter)
    if (
        beside(tokens, index, -1, ("at", "number", "glue")).text in _INCLUDING
        and at(tokens, index + 1).kind == "comma"
    ):
        return True
    lead = tokens[max(index - 12, 0) : index + 4]
    if period.value.quarter and not anchor.quarter and says_any(lead[:-4], _EXPLAINING):
        return True
    return period.value.year < anchor.year and any(
        (had.text == "had" and verb.text.endswith(("ed", "lost", "made", "been")))
        or (had.text == "which" and verb.text in {"stood", "was", "were"})
        for had, verb in pairwise(lead)
    )


def _places_a_part(tokens: list[Token], index: int) -> bool:
    """Where in the year something fell: "most of it in Q3", 4분기에만 손실이 난 탓이다, 3분기에 몰렸다."""
    if not tokens[index].korean:
        return any(
            first.text == "of" and second.text == "it" for first, second in pairwise(tokens[:index][-6:])
        )
    rest = tokens[index + 1 : index + 8]
    is_a_reason = tokens[-1].text in {"탓", "때문"} and tokens[-1] in rest[1:]
    return is_a_reason or any(each.text.startswith(("몰려", "몰렸", "집중")) for each in rest)


def give_years_their_part(tokens: list[Token], part: When) -> None:
    """In a list under "Third-quarter revenue", FY2024 is that year's third quarter."""
    periods = [token for token in tokens if token.kind == "period" and not token.baseline]
    is_bare = all(each.value.year and each.value == When(each.value.year) for each in periods)
    for token in periods if is_bare and not (part.year and has(tokens, "metric")) else ():
        token.value = replace(part, year=token.value.year)
