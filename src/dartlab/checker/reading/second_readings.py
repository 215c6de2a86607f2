"""A comparison that names no base is on the year before, or else on what the text has been comparing."""

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Context, Otherwise, Subject
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import beside
from dartlab.checker.reading.periods import When
from dartlab.checker.reading.tokens import Token

_SAME = (
    "같은",
    "동",
    "이 ",
    "그 ",
    "해당",
    "same",
    "the s",
    "that",
    "this",
    "the period",
    "the year",
    "annual",
)
_ONE_YEAR = ("that year", "same year", "그해", "그 해", "같은 해")


def read_otherwise(tokens: list[Token], drafts: list[Draft], claims: list[Claim], context: Context) -> None:
    """Gives the sentence's claims a second reading. They hold or fail together, under one or the other."""
    if not (context.span or context.recent or len(context.companies) > 1):
        return
    _follow_the_last_two(tokens, claims, context)
    pairs = [(draft, claim) for draft, claim in zip(drafts, claims, strict=True) if _may_differ(draft, claim)]
    if all(claim.operation == "level" and not draft.token.baseline for draft, claim in pairs):
        return  # a direction word alone would hold one way or the other too easily
    if any(
        token.baseline and token.kind in {"period", "company"} and not _is_same(token) for token in tokens
    ):
        return
    dated = any(token.kind == "period" and not _is_same(token) for token in tokens)
    if dated and not all(
        _is_a_comparative(tokens, draft) or claim.operation == "level" for draft, claim in pairs
    ):
        return
    sentence = object()
    for draft, claim in pairs:
        subject = claim.subjects[0]
        if draft.token.baseline and claim.operation == "level":
            if rival := _rival(draft, claim, context):
                when = subject.when and subject.when.earlier(years=-1)
                claim.otherwise = Otherwise(sentence, (replace(rival, when=when),), None)
            elif (
                not dated
                and subject.when
                and (start := _start(replace(subject, when=subject.when.earlier(years=-1)), context))
            ):
                claim.otherwise = Otherwise(sentence, (replace(subject, when=start),), None)
        elif claim.against and _is_on_the_year_before(claim):
            if rival := _rival(draft, claim, context):
                claim.otherwise = Otherwise(sentence, claim.subjects, rival)
            elif start := _start(subject, context):
                claim.otherwise = Otherwise(sentence, claim.subjects, replace(claim.against, when=start))
    if (
        context.span
        and (context.span == context.named_span or tokens[0].kind == "whole")
        and not (dated or any(token.text.lower() in _ONE_YEAR for token in tokens))
    ):
        for _, claim in pairs:  # after "between 2022 and 2024", nothing speaks for 2023
            other = claim.otherwise
            if other and (other.against or other.subjects[0]).company == claim.subjects[0].company:
                claim.subjects, claim.against, claim.otherwise = other.subjects, other.against, None


def _follow_the_last_two(tokens: list[Token], claims: list[Claim], context: Context) -> None:
    """After one account in two years, a change with no period and no level is between those two."""
    if len(last := context.recent[-2:]) < 2 or any(
        claim.operation != "change" or claim.pace for claim in claims
    ):
        return
    if any(token.kind == "period" or token.baseline for token in tokens):
        return
    whens = sorted((each.when for each in last if each.when and each.when.year), key=lambda when: when.order)
    if len(whens) < 2 or whens[0] == whens[1] or whens[0].quarter or whens[1].quarter:
        return
    undated = {replace(each, when=None) for each in last}
    run = [each for each in context.recent[-3:] if {replace(each, when=None)} == undated]
    for claim in claims if len(run) == 2 else ():
        if {replace(each, when=None) for each in claim.subjects} == undated and claim.against:
            claim.subjects = (replace(last[0], when=whens[1]),)
            claim.against = replace(last[0], when=whens[0])


def _may_differ(draft: Draft, claim: Claim) -> bool:
    if "placed" in draft.named and not claim.against and "period" not in draft.named:
        return False
    return len(claim.subjects) == 1 and not claim.pace and bool(claim.against or draft.token.baseline)


def _is_same(token: Token) -> bool:
    return token.kind == "period" and token.text.startswith(_SAME) and not token.looks_back


def _is_a_comparative(tokens: list[Token], draft: Draft) -> bool:
    """ "By 2025 sales were 32% lower", but not "in 2025 sales fell 32%"."""
    return draft.token.value.kind == "times" or beside(tokens, draft.index, 1).kind in {"higher", "lower"}


def _is_on_the_year_before(claim: Claim) -> bool:
    when, base = claim.subjects[0].when, claim.against and claim.against.when
    return bool(when and base and (base.relative or base.order == when.earlier(years=1).order))


def _start(subject: Subject, context: Context) -> When | None:
    """The first of the periods under discussion, if the subject's is the last."""
    when = subject.when
    if when is None or when.year is None:
        return None
    if context.span and context.span.order == when.order:
        return context.span.since
    stated = [each.when for each in context.recent if each.company == subject.company and each.when]
    alike = [
        each for each in stated if each.year and each.quarter == when.quarter and each.order < when.order
    ]
    return min(alike, key=lambda each: each.order, default=None)


def _rival(draft: Draft, claim: Claim, context: Context) -> Subject | None:
    """매출은 삼성전자가 4.5배다, where two companies are compared."""
    subject = claim.subjects[0]
    others = {*context.companies, *(each.company for each in context.recent[-4:])} - {subject.company, None}
    is_a_ranking = not claim.direction and (
        draft.token.value.kind == "times"
        or (draft.token.baseline and draft.named.isdisjoint(("company", "period")))
    )
    return replace(subject, company=others.pop()) if is_a_ranking and len(others) == 1 else None
