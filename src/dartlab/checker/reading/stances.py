"""Whether a figure is stated at all, or is forecast, denied, assumed or a rule of thumb."""

from dartlab.checker.reading.bounds import is_round
from dartlab.checker.reading.claims import Claim, Context
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    METRICS,
    REACH,
    SKIPPABLE,
    TOPICS,
    at,
    beside,
    ends_clause,
    has,
    is_verb,
    particle_of,
    step,
    words,
)
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.tokens import Token

_MODALS = frozenset({"would", "could", "should", "may", "might"})  # after a figure, they do not touch it
_TAKING_FOR_GRANTED = (
    "cover",
    "enough",
    "take",
    "come",
    "offset",
    "fund",
    "let",
    "ignore",
    "help",
    "explain",
    "include",
    "stop",
    "prevent",
    "keep",
    "point",
    "mention",
)
_INFERRING = words("suggests shows means implies signals")
_PARTING = words("higher lower word number comma metric")
_SPEAKERS = words("we i you we're i'm you're please")
_HOLDING_TRUE = words(
    "think believe say see find confirm agree accept claim get make have earn report reach hit sure"
)
_FIRMS = words("company business firm bank")
_OWNING = words("its their current 현재")
_STAYING = words("remains stays holds remain stay")
_POINTING = words("that this 이 그 이번 현재")
_NO_CONDITION = ("국면", "측면", "반면", "보면", "따르면", "비하면")
_OF_A_LIMIT = tuple(words("안정 안전 건전 양호 우량 적정 위험 경고 경계 부실 판단 평가 규제 감독 법정"))
_SCREENED = frozenset({"기업", "회사", "종목", "companies"})
_HEARSAY = (
    "라는",
    "이라는",
    "라고",
    "이라고",
    "다는",
    "이란",
    "인지",
    "일까요",
    "인가요",
    "입니까",
    "였다면",
    "이었다면",
)


def _governing(tokens: list[Token], draft: Draft, kind: str) -> bool:
    """Whether a word of this kind rules the figure: from before it in English, from after it in Korean."""
    index, depth = draft.index, draft.token.depth
    for position in reversed(range(max(index - REACH, 0), index)):
        token = tokens[position]
        if token.kind == kind and token.depth <= depth + (kind == "forecast"):
            if kind == "negation" and not token.korean and not _denies_what_follows(tokens, position):
                break
            if token.korean and (
                kind == "negation"
                or (is_verb(token) and not (token.text + token.particle).endswith(("된", "는", "한")))
            ):
                break
            return True
        if (
            ends_clause(token)
            or token.text == "where"
            or (token.text in {"that", "who"} and at(tokens, position - 1).text in _FIRMS)
            or (token.kind == "colon" and tokens[position + 1].kind == "company" and position > 4)
            or (
                kind == "forecast" and token.text in {"was", "were"} and at(tokens, position + 1).kind != kind
            )
            or (kind == "negation" and token.kind in {"comma", "and", "colon"} and token.depth <= depth)
        ):
            break
    if ends_clause(draft.token) and kind != "assume":
        return False
    korean = False
    for position, token in enumerate(tokens[index + 1 : index + REACH], index + 1):
        korean = korean or token.korean
        if (
            token.kind == kind
            and token.text not in _MODALS
            and (token.korean or kind != "negation" or _denies_what_precedes(tokens, position))
        ):
            return True
        new_subject = (
            token.particle in TOPICS
            and token.kind in {"word", "plain", "part", "up", "down", "better", "worse"}
            and not is_verb(token)
        )
        pause = token.kind == "comma" and (
            (not korean and not draft.token.korean)
            or at(tokens, position - 1).particle.endswith("로")
            or beside(tokens, position, -1).particle.endswith("로")
        )
        parts = kind == "negation" and (token.kind in _PARTING or token.text + token.particle == "이를")
        if (
            (new_subject and token.text not in {"것", "사실"})
            or pause
            or parts
            or (kind == "forecast" and _is_a_finished_verb(tokens, position))
            or (token.text in {"가운데", "뒤", "후"} and is_verb(tokens[position - 1]))
            or ends_clause(token)
            or (
                not korean
                and (token.kind in {"and", "aside", "against", "to", "on"} or token.text in _INFERRING)
            )
        ):
            break
    return False


def _is_a_finished_verb(tokens: list[Token], index: int) -> bool:
    """상회하여 states its figure, where 상회할 것으로 and 상회할 전망 do not."""
    token, after = tokens[index], beside(tokens, index, 1)
    return (
        token.korean
        and token.kind != "glue"
        and (token.particle.endswith("여") or token.text == "발생" or after.text == "때")
        and is_verb(token)
    )


def _denies_what_follows(tokens: list[Token], index: int) -> bool:
    """ "Did not cover $5B of capex" and "don't be fooled by the 63%" take the figure for granted."""
    verb = beside(tokens, index, 1, ("glue", "rule", "cite"))
    commands = tokens[0].text in {"Don't", "Don’t", "Do"} and index < 2
    if commands or any(token.text.lower() in _SPEAKERS for token in tokens[max(index - 3, 0) : index]):
        return verb.text in _HOLDING_TRUE  # "we are not worried that"
    if verb.text == "be":
        return beside(tokens, index + 1, 1).kind not in {"word", "plain"}
    return not (verb.text.lower().startswith(_TAKING_FOR_GRANTED))


def _denies_what_precedes(tokens: list[Token], index: int) -> bool:
    """ "$5B is not right", but not "a $5B loss did not help" or "$5B was not covered"."""
    verb, after = tokens[index - 1], beside(tokens, index, 1)
    return (
        verb.kind == "plain"
        and verb.text.lower() not in {"did", "does", "do", *_SPEAKERS}
        and not after.text.startswith(_TAKING_FOR_GRANTED)
    )


def is_forecast(tokens: list[Token], draft: Draft) -> bool:
    return _governing(tokens, draft, "forecast")


def is_future(tokens: list[Token], draft: Draft) -> bool:
    """12조 원에 달하겠다, 12조 원일 것, 10% 늘어야 한다."""
    after = beside(tokens, draft.index, 1)
    is_wished = after.kind in {"up", "down"} and after.particle.endswith(("야", "려", "려고", "기를"))
    return (
        is_wished or "겠" in after.particle or (draft.token.particle == "일" and after.text.startswith("것"))
    )


def is_asked(draft: Draft) -> bool:
    return draft.token.particle in {"일까요", "일까", "인가요", "인가", "입니까", "인지"}


def is_denied(tokens: list[Token], draft: Draft) -> bool:
    if draft.token.particle == "밖에":
        return False  # 9%밖에 늘지 않았다 is "only 9%"
    if draft.token.baseline and (draft.token.depth or draft.token.korean):
        return False  # 2023년(40%) 수준에 이르지 못했다
    hearsay = particle_of(tokens, draft.index) in _HEARSAY and beside(tokens, draft.index, 1).kind != "assume"
    return (hearsay and has(tokens[draft.index : draft.index + REACH], "negation")) or _governing(
        tokens, draft, "negation"
    )


def _is_assumed(tokens: list[Token], draft: Draft) -> bool:
    index = draft.index
    link = at(tokens, index - 1)
    stays = link.kind == "at" and at(tokens, index - 2).text in _STAYING
    if (link.text in _OWNING or stays) and not draft.token.value.bound:
        return False  # "if its 35% margin holds" says that it is 35%
    move = beside(tokens, index, 1)
    if move.kind in {"up", "down"} and move.particle.endswith("면"):  # 금리가 1%p 오르면
        return True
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


def _is_rule_of_thumb(tokens: list[Token], draft: Draft, follows_a_figure: bool) -> bool:
    """A round ratio, said of no company or period, in a clause that speaks in general."""
    quantity, index = draft.token.value, draft.index
    if quantity.kind not in {"percent", "times", "bare"} or quantity.scale > 1 or not is_round(quantity):
        return False
    if beside(tokens, index, -1).baseline or (
        at(tokens, index + 1).kind == "of" and tokens[index + 1].baseline
    ):
        return False  # a share of something on record
    if (
        quantity.bound
        and draft.scene.companies
        and at(tokens, index - 1).kind == "threshold"
        and draft.token.korean
    ):
        return False  # 양호하다고 보는 200%를 넘는다
    start = next(
        (
            at
            for at in range(index - 1, max(index - REACH, -1), -1)
            if ends_clause(tokens[at]) or (tokens[at].kind == "number" and not is_round(tokens[at].value))
        ),
        max(index - REACH, -1),
    )
    end = next(
        (
            at
            for at in range(index + 1, min(index + REACH, len(tokens)))
            if tokens[at].kind in {"stop", "company", "number"}
            or (
                tokens[at].kind == "comma"
                and (not draft.token.korean or tokens[at - 1].particle.endswith(("여", "나", "지만")))
            )
        ),
        min(index + REACH, len(tokens)),
    )
    clause = tokens[start + 1 : end]
    if any(
        token.kind in {"company", "period"} or token.text.lower() in {"its", "their", "동사"}
        for token in clause
    ):
        return False
    kinds, metric = {token.kind for token in clause}, draft.scene.metric
    is_a_margin = bool(draft.scene.companies and metric and metric.accounts[0].endswith("_margin"))
    if quantity.bound and tokens[0].text in {"A", "An"} and not (follows_a_figure or is_a_margin):
        return True  # "A current ratio below 1 is a warning"
    conditional = "assume" in kinds or _is_a_condition(tokens, index)
    named_limit = _is_a_named_limit(tokens, index)
    if quantity.bound and follows_a_figure and not conditional and "metric" not in draft.named:
        return False  # "243%, well above the usual 100%" says something of the company
    lead = {token.text.lower() for token in clause[: index - start - 1]}
    if draft.scene.companies and not quantity.bound and (lead & _POINTING or not _is_customary(draft.token)):
        return False  # "that 28% margin is considered healthy", 영업이익률 2.9%를 기준으로 삼는다
    said_of_it = draft.scene.companies and not (
        quantity.bound
        or conditional
        or "rule" in kinds
        or lead & {"a", "an"}
        or (draft.token.particle in {"을", "를", "이", "가"} and "threshold" in kinds)
    )
    if said_of_it and "metric" in draft.named and not named_limit:
        return False  # 영업이익률은 30%로 양호하다고 본다
    return (
        "threshold" in kinds
        or named_limit
        or (bool(quantity.bound) and (conditional or ("rule" in kinds and not draft.scene.companies)))
    )


def _is_customary(figure: Token) -> bool:
    """Rules are put in fives of a percent or halves of a multiple, and in digits."""
    quantity: Quantity = figure.value
    size = quantity.size if quantity.kind == "percent" else quantity.size * 10
    return size % 5 == 0 and figure.text[0].isdigit()


def _is_a_condition(tokens: list[Token], index: int) -> bool:
    """100%를 넘으면, but not 30%에 근접하며 정상화 국면."""
    for token in tokens[index : index + 4]:
        written = token.text + token.particle
        if written.endswith("면"):
            return not written.endswith(_NO_CONDITION)
        if ends_clause(token):
            break
    return False


def _is_a_named_limit(tokens: list[Token], index: int) -> bool:
    """안정 기준 200%. In 장부 기준 90%, the word is "basis"."""
    position = step(tokens, index, -1, ("open",))
    word, sort = at(tokens, position).text, at(tokens, position - 1)
    is_a_limit = sort.kind in {"rule", "threshold"} or sort.text.startswith(_OF_A_LIMIT)
    return word == "limit" or (word == "기준" and is_a_limit)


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
        and _is_rule_of_thumb(tokens, draft, follows_a_figure)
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
        claim.assumed = True
        claim.dated_here = attributed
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
