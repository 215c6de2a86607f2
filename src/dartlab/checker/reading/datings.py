"""A time that the text gives twice, in ways that disagree. The figures were read by only one of them."""

from collections.abc import Iterator
from itertools import combinations

from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.neighbours import DIRECTIONS, NEIGHBOURS, at, beside, is_hedged, step, words
from dartlab.checker.reading.second_bases import other_bases
from dartlab.checker.reading.spelled import ORDINALS
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_WITHIN = words("in In over Over within Within across")
_MEANWHILE = words("새 사이 동안 간")
_SUPERLATIVES = ("est", "worst", "most", "low", "high")
_RANKS = ("first", "only", "record", "처음", "최대", "최고", "최저", "가장", "유일", *ORDINALS)


def misdated(
    tokens: list[Token], claims: list[Claim], whens: tuple[When, ...], recent: list[Subject]
) -> dict[Token, str]:
    """With the reason for each. `whens` and `recent` are from before the sentence."""
    periods = [(index, token) for index, token in enumerate(tokens) if token.kind == "period"][:NEIGHBOURS]
    found = {}
    for index, token in periods:
        if token.counted:
            anchors = [each.value for _, each in periods if each is not token]
            anchors += [*whens, *filter(None, (each.when for each in recent))]
            if not _counts_back(token.counted, token.value, anchors):
                found[token] = f"{token.value.label} is not that far from the period that it is counted from"
        elif token.value.length and not token.value.year and _measures_a_change(tokens, index):
            apart = {abs(first - last) for first, last in combinations(set(_years(claims)), 2)}
            # Some count the years at both ends.
            if apart and apart.isdisjoint((token.value.length, token.value.length - 1)):
                found[token] = "it is not the time between the figures"
    if sum(token.baseline for _, token in periods) > 1:
        for claim in claims[:NEIGHBOURS]:
            found |= dict.fromkeys(
                other_bases(tokens, claim), "the change is also said to be on another period"
            )
    return found


def _counts_back(counted: When, named: When, anchors: list[When]) -> bool:
    """전년(2023년) needs a 2024, and "three years later, in 2025" a 2022."""
    dated = [each for anchor in anchors for each in (anchor, anchor.since) if each and each.year]
    reached = [each.earlier(counted.years_back, counted.quarters_back) for each in dated]
    return not reached or any(
        each.year == named.year and (not counted.quarters_back or named.quarter in (None, each.quarter))
        for each in reached
    )


def _measures_a_change(tokens: list[Token], index: int) -> bool:
    """3년 새, 3년 만에 두 배, "in three years". Not "the highest in three years" or 3년 만에 흑자."""
    token, after = tokens[index], at(tokens, index + 1)
    ranks = any(each.text.endswith(_SUPERLATIVES) or each.text.startswith(_RANKS) for each in tokens)
    if ranks or is_hedged(tokens):
        return False
    if not token.korean:
        return at(tokens, step(tokens, index, -1)).text in _WITHIN
    if "만에" in (token.particle, after.text):
        figure = beside(tokens, index, 1)
        return figure.kind == "number" and (figure.baseline or figure.value.kind == "times")
    return token.particle in _MEANWHILE or after.text in _MEANWHILE


def _years(claims: list[Claim]) -> Iterator[int]:
    """That the figures are of, or are set against."""
    for claim in claims[:NEIGHBOURS]:
        for subject in claim.subjects:
            if subject.when and (year := subject.when.year or subject.when.end_year):
                yield year
                if subject.when.since and subject.when.since.year:
                    yield subject.when.since.year
                if claim.against and (base := claim.against.when):
                    yield base.year or base.end_year or year - base.years_back


def mistitled(title: list[Token], claims: list[Claim]) -> dict[Token, str]:
    """The periods of a title, if the table under it is of none of them."""
    named = [each for each in title if each.kind == "period" and each.value.year and not each.passing]
    given = {subject.when for claim in claims for subject in claim.subjects}
    if any(each.kind in DIRECTIONS or each.kind == "aside" for each in title):
        return {}  # a remark, which may look back
    if is_hedged(title) or not given or not all(when and when.year for when in given):
        return {}
    if any(_covers(token.value, when) for token in named for when in given if when):
        return {}
    return dict.fromkeys(named, "the table under it is of another period")


def _covers(title: When, given: When) -> bool:
    years = [each.year for each in (title, title.since) if each and each.year]
    is_another_quarter = title.part == given.part == "quarter" and title.quarter != given.quarter
    return min(years) <= (given.year or 0) <= max(years) and not (is_another_quarter and not title.since)
