"""What a text says later about figures that it has already given."""

import re

from msgspec.structs import replace

from dartlab.checker.reading.claims import Reading, Subject
from dartlab.checker.reading.neighbours import has, words
from dartlab.checker.reading.quantities import CURRENCY_NAMES
from dartlab.checker.reading.when import When
from dartlab.data.model import Scope

_ALL_SEPARATE = re.compile(
    r"(?:위|이상|상기|모두|모든|주[:)]).{0,30}별도(?: ?재무제표)? ?기준(?:입니다|이다|임|이에요)?[.)]?$"
    r"|(?:all|these|above).{0,30} (?:are|is) (?:on a )?(?:separate|standalone|parent-only)",
    re.IGNORECASE,
)
POINTERS = words("이 이는 위 이상 상기 모두 모든 that this these those all above")


def fill_in(reading: Reading) -> None:
    """A company or period named only once holds for the figures before it too, as does a closing note."""
    remarks = reading.remarks
    subjects = (each for claim in reading.claims for each in claim.subjects)
    is_open = any(not (each.company and each.when and each.when.order[0]) for each in subjects)
    named = [
        token
        for remark in (remarks if is_open else ())
        for token in remark.tokens
        if token.kind in {"company", "period"} and not (token.passing or token.baseline)
    ]
    companies = {company for token in named if token.kind == "company" for company in token.value}
    whens = {
        replace(token.value, closing=False) for token in named if token.kind == "period" and token.value.year
    }
    company = companies.pop() if len(companies) == 1 else None
    when = whens.pop() if len(whens) == 1 and not next(iter(whens)).since else None
    latest = max(whens, key=lambda each: each.order, default=when)
    for claim in reading.claims if latest and not when and not latest.since else ():
        if claim.against and claim.against.when and claim.against.when.year and claim.operation == "change":
            claim.subjects = tuple(
                replace(each, when=each.when or latest) for each in claim.subjects
            )  # "since 2021"
    scoped = [remark for remark in remarks if not remark.leads_in and "separate" in remark.kinds]
    noted = [
        remark.passage.source_span(*remark.span)[0]
        for remark in scoped
        if "number" not in remark.kinds and _ALL_SEPARATE.search(remark.passage.text, *remark.span)
    ]
    apart = {  # 산일전기는 별도 기준입니다
        remark.tokens[0].value[0]
        for remark in scoped
        if [token.kind for token in remark.tokens[:3]] == ["company", "separate"]
    }
    for claim in reading.claims if company or when or noted or apart else ():
        scope: Scope | None = "separate" if noted and claim.start < noted[-1] else None
        claim.subjects = tuple(
            Subject(
                each.company or company,
                each.metric,
                _dated(each.when, when),
                each.scope or ("separate" if each.company in apart else scope),
            )
            for each in claim.subjects
        )


def _dated(own: When | None, only: When | None) -> When | None:
    """A quarter with no year is of the text's one year."""
    if own and only and own == When(None, "quarter", own.quarter) and only == When(only.year):
        return replace(own, year=only.year)
    return own or only


def note_currency(reading: Reading) -> None:
    """ "All amounts are in dollars" holds for those that name no currency."""
    tokens = reading.remarks[-1].tokens if reading.remarks else []
    if not tokens or tokens[0].text.lower() not in POINTERS or has(tokens, "number"):
        return
    named = {
        token.value.currency if token.kind == "units" else CURRENCY_NAMES.get(token.text) for token in tokens
    }
    if len(currencies := named - {None}) == 1:
        for claim in reading.claims:
            if claim.quantity and claim.quantity.is_amount:
                claim.quantity.currency = claim.quantity.currency or next(iter(currencies))
