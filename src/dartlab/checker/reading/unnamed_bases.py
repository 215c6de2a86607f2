"""A comparison that names no base is on the year before, unless the text was comparing something else."""

from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.heads import is_a_verb_of_size
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import beside, has_any, says_any
from dartlab.checker.reading.rivals import rival_of
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.ways import way
from dartlab.checker.reading.when import When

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
_CONTESTS = ("ahead", "behind", "leads", "led", "trails", "trailed")
_ONE_YEAR = ("that year", "same year", "그해", "그 해", "같은 해", "1년", "한 해")
_MEANWHILE = (
    "사이",
    "그동안",
    "그새",
    "기간",
    "meanwhile",
    "between",
    " span",
    " stretch",
    "same period",
    "total",
)


def settle_bases(tokens: list[Token], drafts: list[Draft], claims: list[Claim], context: Context) -> None:
    if not (context.span or context.recent or len(context.companies) > 1):
        return
    stated = list(zip(drafts, claims, strict=True))
    if claims[0].operation == "change":
        restated = [claim for draft, claim in stated if draft.metric_at < 0]
        _follow_the_last_two(tokens, restated if restated[:1] == claims[:1] else claims, context)
    pairs = [(draft, claim) for draft, claim in stated if _is_open(draft, claim, drafts)]
    if (
        not pairs
        or all(claim.operation == "level" and not draft.token.baseline for draft, claim in pairs)
        or any(
            token.baseline and token.kind in {"period", "company"} and not _is_same(token) for token in tokens
        )
    ):
        return
    dated = any(token.kind == "period" and not _is_same(token) for token in tokens)
    if dated and not all(
        _is_a_comparative(tokens, draft) or claim.operation == "level" for draft, claim in pairs
    ):
        return
    spans = _goes_on_with_the_span(tokens, pairs, context, dated=dated)
    for draft, claim in pairs:
        subject = claim.subjects[0]
        if draft.token.baseline and claim.operation == "level":
            reached = replace(subject, when=subject.when and subject.when.earlier(years=-1))
            if _is_unnamed(tokens, draft, drafts) and (rival := _rival(reached, context)):
                claim.subjects = (rival,)
            elif spans and not dated and (start := _start(reached, context)):
                claim.subjects = (replace(subject, when=start),)
        elif claim.against and _is_on_the_year_before(claim):
            lead = _lead_of(tokens, draft)
            if (lead or _ranks(tokens, draft, claim)) and (rival := _rival(subject, context)):
                claim.against, claim.direction = rival, claim.direction or lead
            elif spans and not _is_within_a_year(tokens, draft) and (start := _start(subject, context)):
                claim.against = replace(claim.against, when=start)


def _is_within_a_year(tokens: list[Token], draft: Draft) -> bool:
    """ "Doubled in 2024" is on 2023, where "had doubled by 2024" is on wherever the text began."""
    around = tokens[max(draft.index - 6, 0) : draft.index + 6]
    is_dated = any(
        link.text.lower() == "in" and period.kind == "period" and period.value.year
        for link, period in pairwise(around)
    )
    return (is_dated and is_a_verb_of_size(draft.token)) or says_any(around, ("다시", "again"))


def _goes_on_with_the_span(
    tokens: list[Token], pairs: list[tuple[Draft, Claim]], context: Context, *, dated: bool
) -> bool:
    if any(token.text.lower() in _ONE_YEAR for token in tokens):
        return False
    if any(token.text.lower().endswith(_MEANWHILE) for token in tokens) or (
        context.span and (context.span == context.named_span or tokens[0].kind == "whole") and not dated
    ):
        return True
    if any(claim.operation == "change" and _is_on_the_year_before(claim) for claim in context.last_claims):
        return False
    runs_from = any(
        draft.token.baseline and beside(tokens, draft.index, -1).kind != "against" for draft, _ in pairs
    )
    restates = not dated and all(
        draft.metric_at < 0 and claim.operation == "change" for draft, claim in pairs
    )
    return (
        runs_from
        or restates
        or any(_is_a_comparative(tokens, draft) and not draft.token.baseline for draft, _ in pairs)
    )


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


def _is_open(draft: Draft, claim: Claim, drafts: list[Draft]) -> bool:
    if not (claim.against or draft.token.baseline) or claim.pace or len(claim.subjects) != 1:
        return False
    if draft.token.baseline and not any(
        _accounts(each) == _accounts(draft) and not each.token.baseline for each in drafts
    ):
        return False  # it is another account, and not an earlier figure
    return "placed" not in draft.named or bool(claim.against) or "period" in draft.named


def _accounts(draft: Draft) -> list[tuple[str, ...]]:
    return [metric.accounts for metric in draft.scene.metrics]


def _is_same(token: Token) -> bool:
    return token.kind == "period" and token.text.startswith(_SAME) and not token.looks_back


def _is_a_comparative(tokens: list[Token], draft: Draft) -> bool:
    """ "By 2025 sales were 32% lower", but not "in 2025 sales fell 32%"."""
    return draft.token.value.kind == "times" or beside(tokens, draft.index, 1).kind in {"higher", "lower"}


def _is_on_the_year_before(claim: Claim) -> bool:
    when, base = claim.subjects[0].when, claim.against and claim.against.when
    return bool(
        when
        and base
        and ((base.relative and base.years_back < 2) or base.order == when.earlier(years=1).order)
    )


def _start(subject: Subject, context: Context) -> When | None:
    """The first of the periods under discussion, if the subject's is the last."""
    when = subject.when
    if when is None or when.year is None:
        return None
    if context.span and (context.span.order, context.span.quarter) == (when.order, when.quarter):
        return context.span.since
    stated = [each.when for each in context.recent if each.company == subject.company and each.when]
    alike = [
        each for each in stated if each.year and each.quarter == when.quarter and each.order < when.order
    ]
    return min(alike, key=lambda each: each.order, default=None)


def _is_unnamed(tokens: list[Token], draft: Draft, drafts: list[Draft]) -> bool:
    """The second figure of "8.0% versus 6.2%", if it has not been given to the rival already."""
    before = [each for each in drafts if each.index < draft.index][-1:]
    is_the_same = all(each.scene.companies == draft.scene.companies for each in before)
    link = beside(tokens, draft.index, -1)
    return is_the_same and not draft.named and (link.kind == "against" or link.particle == "'s")


def _lead_of(tokens: list[Token], draft: Draft) -> int:
    """1 for "ahead on revenue, though only by $13B", and -1 for "behind"."""
    contests = [each for each in tokens[: draft.index][-10:] if each.text in _CONTESTS]
    return way(contests[-1]) if contests and beside(tokens, draft.index, -1).kind == "by" else 0


def _ranks(tokens: list[Token], draft: Draft, claim: Claim) -> bool:
    """매출은 삼성전자가 4.5배다, 기아가 3조 원 더 많다."""
    leads = beside(tokens, draft.index, -1).kind == "by" and has_any(
        tokens[: draft.index][-6:], ("higher", "lower")
    )
    if leads or beside(tokens, draft.index, 1).kind in {"higher", "lower"}:
        return "company" in draft.named
    return draft.token.value.kind == "times" and not claim.direction


def _rival(subject: Subject, context: Context) -> Subject | None:
    rival = rival_of(subject.company, [], context)
    return replace(subject, company=rival) if rival else None
