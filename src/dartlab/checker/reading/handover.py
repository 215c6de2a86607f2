"""Brings the context up to date when a sentence has been read."""

from msgspec import Struct

from dartlab.checker.reading import doubts
from dartlab.checker.reading.assertions import DIRECTING
from dartlab.checker.reading.carrying import (
    before_its_parts,
    carried_accounts,
    carried_companies,
    carry_periods,
    ends_in_a_cause,
    excused_period,
)
from dartlab.checker.reading.cast import Cast
from dartlab.checker.reading.changes import names_a_rate
from dartlab.checker.reading.claims import Claim, Context
from dartlab.checker.reading.implied import SUMMING
from dartlab.checker.reading.lexicon import Metric
from dartlab.checker.reading.mentions import Draft, Scene
from dartlab.checker.reading.neighbours import (
    METRICS,
    NEIGHBOURS,
)
from dartlab.checker.reading.ratios import Ratios
from dartlab.checker.reading.rivals import join_cast, spoken_of
from dartlab.checker.reading.tokens import Token


class Said(Struct, gc=False):
    """A sentence, and what was made of it."""

    tokens: list[Token]
    kinds: set[str]
    texts: set[str]
    scene: Scene  # at its end
    drafts: list[Draft]
    claims: list[Claim]


def hand_over(said: Said, cast: Cast, ratios: Ratios, context: Context) -> None:
    is_a_remark = not said.claims and "period" in said.kinds
    if is_a_remark and (excused := excused_period(said.tokens, said.texts, said.scene, context)):
        context.looked_back = excused
        return
    carry_periods(said.tokens, said.texts, context, said.scene, said.drafts, said.claims)
    _companies(said, cast, context)
    _accounts(said, context)
    _figures(said, context)
    context.whole = ratios.whole
    if "metric" in said.kinds:
        ratio = ratios.last or _last_ratio_named(said.tokens)
        context.ratio = ratio if ratio or said.claims else context.ratio


def _last_ratio_named(tokens: list[Token]) -> Metric | None:
    for token in reversed(tokens):
        if token.kind == "metric" and token.value.unit == "percent":
            ratio: Metric = token.value
            return ratio
    return None


def _companies(said: Said, cast: Cast, context: Context) -> None:
    context.stranger = cast.stranger_after(has_figures=bool(said.claims))
    if cast.subjects and context.companies not in ((), said.scene.companies) and not context.in_table:
        context.unknown = ()
    context.companies = carried_companies(said.tokens, cast.subjects, said.scene, context.companies)
    context.rivals = ()
    if "company" in said.kinds and (said.claims or not said.kinds.isdisjoint(DIRECTING)):
        join_cast(spoken_of(said.tokens), context)
    if not said.claims and "company" in said.kinds:
        outdone = (token.value for token in said.tokens if token.kind == "company" and token.baseline)
        context.rivals = next(outdone, ())


def _accounts(said: Said, context: Context) -> None:
    tokens, scene, claims = said.tokens, said.scene, said.claims
    if scene.metrics != context.metrics or not said.kinds.isdisjoint(METRICS):
        unknown = claims[-1].unknown if claims else ()
        if not claims and "part" in said.kinds:
            unknown = doubts.qualifiers_of_the_account(tokens)
        context.operation = ""
        context.qualifiers = unknown and tuple(word for word in unknown if word not in SUMMING)
    if not claims and "change" in said.kinds and names_a_rate(tokens):
        context.operation = "change"
    is_a_remark = not claims and "metric" in said.kinds
    context.metrics = carried_accounts(tokens, scene) if is_a_remark else scene.metrics
    context.scope = scene.scope
    if scene.scope == "separate" and any(draft.scene.scope != "separate" for draft in said.drafts):
        context.scope = None  # it was given beside the consolidated figure
    context.profit, context.variants = scene.profit, context.variants if claims else scene.variants
    context.dividends = "dividend" in said.texts or (context.dividends and "paid" in said.texts)


def _figures(said: Said, context: Context) -> None:
    drafts, claims = said.drafts, said.claims
    context.last_stated, context.last_claims = [], []
    if not claims:
        return
    wholes = before_its_parts(said.tokens, drafts) if len(claims) > 1 else 1
    if wholes < len(claims) or ends_in_a_cause(said.tokens, drafts[-1]):
        context.metrics = drafts[wholes - 1].scene.metrics
    recent = context.recent.copy()
    for number, claim in enumerate(claims):
        draft = drafts[number]
        context.last_stated.append((draft.scene.metric, draft.token.value.kind))
        if claim.operation == "level":
            recent += claim.subjects
        if number < wholes and not draft.token.baseline:
            context.last_claims.append(claim)
    context.recent = recent[-NEIGHBOURS:]
