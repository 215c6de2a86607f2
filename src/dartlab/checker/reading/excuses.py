"""Figures that claim nothing: rules of thumb, screens, assumptions and the user's own numbers."""

from itertools import takewhile

from dartlab.checker.reading.bounds import is_round
from dartlab.checker.reading.claims import Claim, Context
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    METRICS,
    REACH,
    SKIPPABLE,
    at,
    beside,
    ends_clause,
    has,
    is_verb,
    words,
)
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.rules_of_thumb import is_rule_of_thumb
from dartlab.checker.reading.tokens import Token

_OWNING = words("its their current 현재")
_ACTUAL = words("current reported actual latest 현재 지금 실제 현행 공시")
_DEFINITE = words("the that this its")
_IN_ITS_PHRASE = METRICS | words("glue plain of colon")
_STAYING = words("remains stays holds remain stay")
_SCREENED = frozenset({"기업", "회사", "종목", "companies"})
_PAST = ("었다", "았다", "했다", "였다", "었습니다", "았습니다", "했습니다", "였습니다")


def may_excuse(tokens: list[Token]) -> bool:
    """Whether the sentence has any word that an assumption or a rule of thumb is told by."""
    for token in tokens:
        is_a_condition = token.particle and token.particle[-1] == "면"
        if is_a_condition or token.kind in {"assume", "threshold"} or token.text in {"기준", "limit"}:
            return True
    return False


def excuse(
    tokens: list[Token],
    draft: Draft,
    claim: Claim,
    context: Context,
    asked: list[Quantity],
    *,
    denied: bool,
    follows_a_figure: bool,
) -> None:
    """No claim: a rule of thumb, a stated assumption or the user's own number. Each has its limits."""
    quantity: Quantity = draft.token.value
    lead = tokens[max(draft.index - 16, 0) : draft.index]
    attributed = draft.dated_here or has(lead, "company")
    is_users = any((each.size, each.kind) == (quantity.size, quantity.kind) for each in asked)
    if (
        quantity.kind != "money"
        and is_rule_of_thumb(tokens, draft, follows_a_figure)
        and (not context.in_table or (quantity.bound and len(tokens) > 2))
    ):
        claim.exempt = "a rule of thumb"
    elif (
        quantity.bound
        and not draft.scene.companies
        and _SCREENED & {token.text for token in tokens[draft.index : draft.index + 30] + lead}
    ):
        claim.exempt = "a screening condition"
    elif context.assumed or _is_assumed(tokens, draft):
        is_actual = _is_actual(tokens, draft)
        claim.assumed = not is_actual or bool(draft.scene.metrics)  # then the judge sees whether it is filed
        claim.dated_here = attributed or is_actual
        claim.in_place_of_filed = (
            quantity.kind == "money"
            and claim.operation == "level"
            and bool(draft.scene.companies)
            and not (claim.forecast or claim.variants or is_users)
        )
    elif is_users:
        quoted = has(lead[-6:] + tokens[draft.index : draft.index + 3], "quoted")
        screens = quantity.bound and not draft.scene.companies
        disowned = quoted and has(tokens, "negation")
        if (
            denied
            or disowned
            or screens
            or (
                not draft.scene.metrics
                and (quoted or draft.metric_at >= 0 or claim.unknown)
                and not attributed
            )
        ):
            claim.exempt = "the user's own number"


def _is_actual(tokens: list[Token], draft: Draft) -> bool:
    """What an assumption starts from: "if the current margin of 45% holds", 18.5%에서 10%로 떨어지면."""
    figure, index = draft.token, draft.index
    if figure.value.bound or not draft.scene.companies:
        return False
    lead = takewhile(lambda token: token.kind in _IN_ITS_PHRASE, reversed(tokens[max(index - 4, 0) : index]))
    is_known = figure.baseline or at(tokens, index - 1).text in _DEFINITE
    return (
        any(token.text.lower() in _ACTUAL for token in lead if token.particle in {"", "의"})
        or at(tokens, index + 2).text == "as reported"
        or (is_known and not is_round(figure.value))
    )


def _is_assumed(tokens: list[Token], draft: Draft) -> bool:
    index = draft.index
    link = at(tokens, index - 1)
    stays = link.kind == "at" and at(tokens, index - 2).text in _STAYING
    if (link.text in _OWNING or stays) and not draft.token.value.bound:
        return False  # "if its 35% margin holds" says that it is 35%
    move = beside(tokens, index, 1)
    if move.kind in {"up", "down"} and move.particle.endswith("면"):  # 금리가 1%p 오르면
        is_a_contrast = move.particle.endswith("다면") and (tokens[-1].text + tokens[-1].particle).endswith(
            _PAST
        )
        return not is_a_contrast  # 매출이 5% 늘었다면 이익은 9% 늘었다
    if not has(tokens[max(index - REACH, 0) : index + REACH], "assume"):
        return draft.token.particle.endswith("라면")
    for token in reversed(tokens[max(index - REACH, 0) : index]):
        if token.kind == "assume" and not (token.korean and is_verb(token)):
            return True
        # What follows from an assumption is not assumed: "assuming 9%, the value is 80,000".
        if (
            ends_clause(token)
            or (token.kind == "colon" and beside(tokens, tokens.index(token), -1).kind == "plain")
            or (token.kind == "comma" and not has(tokens[index - 4 : index + 6], "and"))
        ):
            break
    for token in tokens[index + 1 : index + REACH]:
        if token.kind == "assume" and (
            token.korean or beside(tokens, index, 1, SKIPPABLE | METRICS | {"plain", "change"}) is token
        ):
            return True
        if is_verb(token) or (ends_clause(draft.token) and not draft.token.particle.endswith("라고")):
            break
    return draft.token.particle.endswith("라면")
