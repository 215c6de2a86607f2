"""Two companies that are compared over different fiscal years each keep their own."""

import re
from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Context, OwnYear
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When
from dartlab.data.model import Entity

_DIGIT = re.compile("[0-9]")
_FISCAL = re.compile("fiscal|fy|회계", re.IGNORECASE)
_POINTING_AT_A_YEAR = ("same", "that", "last", "같은", "그")


def keep_own_years(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    """After "NVIDIA in fiscal 2026 and Intel in 2025", a figure of Intel's with no year is of 2025."""
    dates = [
        token for token in tokens if token.kind == "period" and token.value.year and _DIGIT.search(token.text)
    ]
    if dates:
        context.own_years = _own_years(tokens, dates, context)
        return
    if len(context.own_years) < 2:
        return
    undated = (token for token in tokens if token.kind == "period" and not token.baseline)
    is_either = any(token.text.lower().startswith(_POINTING_AT_A_YEAR) for token in undated)
    for draft in drafts:
        own = own_year(draft.scene.subject().company, context)
        if own and is_either:
            draft.scene.whens = ()  # "that year" may be either company's
        elif own and draft.scene.whens == context.whens and len(draft.scene.companies) == 1:
            draft.scene.whens = (own,)
            draft.named.add("placed")


def date_rivals(claims: list[Claim], context: Context) -> None:
    """ "Four times Intel's", and "against 3% at Intel", are on Intel's own year."""
    for first, second in pairwise(claims):
        if len(first.subjects) == len(second.subjects) == 1 and not second.dated_here:
            (one,), (other,) = first.subjects, second.subjects
            own = own_year(other.company, context)
            if (
                own
                and one.company != other.company
                and other.when == one.when == own_year(one.company, context)
            ):
                second.subjects = (replace(other, when=own),)
    for claim in claims:
        subject, rival = claim.subjects[0] if claim.subjects else None, claim.against
        if subject and rival and subject.company != rival.company and subject.when == rival.when:
            own = own_year(rival.company, context)
            if own and subject.when == own_year(subject.company, context):
                claim.against = replace(rival, when=own)


def own_year(company: Entity | None, context: Context) -> When | None:
    years = {each.company: each.year for each in context.own_years}
    differ = len(set(years.values())) == 2 and any(each.is_fiscal for each in context.own_years)
    return When(years[company]) if differ and company in years else None


def _own_years(tokens: list[Token], dates: list[Token], context: Context) -> tuple[OwnYear, ...]:
    """Of the last two companies that were given one each."""
    if len(dates) > 2 or any(each.value.quarter or each.value.since for each in dates):
        return ()
    named = list(dict.fromkeys(each for token in tokens if token.kind == "company" for each in token.value))
    named = list(dict.fromkeys((*context.companies[-1:], *named))) if len(named) < len(dates) else named
    is_for_all = len(named) == 1 and dates[0] in tokens[:2]  # "In 2025, Apple"
    if len(named) != len(dates):
        return ()
    year, earlier = dates[0].value.year, () if is_for_all else context.own_years
    kept = [each for each in earlier if each.company not in named and abs(each.year - year) < 2]
    return (*kept, *map(_dated_by, named, dates))[-2:]


def _dated_by(company: Entity, date: Token) -> OwnYear:
    return OwnYear(company, date.value.year, bool(_FISCAL.search(date.text)))
