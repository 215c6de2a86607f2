"""Rises, falls, profits and losses that are stated in words, with no figure of their own.

They are checked only where the words plainly say of which account and period, and otherwise stay remarks.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from dartlab.checker.reading.bases import Baseline, against
from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.doubts import unknown_words
from dartlab.checker.reading.mentions import Draft, Scene
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    at,
    beside,
    has,
    has_any,
    is_verb,
    words,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.walk import walk
from dartlab.checker.reading.ways import way

MOVING = DIRECTIONS | words("against loss positive")
_NOT_STATED = words("forecast negation assume rule threshold each cagr")
_BETWEEN = SKIPPABLE | SCOPES | words("number period than against comma of at open close colon")
_LEADING = SKIPPABLE | SCOPES | words("company period stop")
_AFTER_A_VERB = words("comma at from period stop against") | {""}
_POINTERS = words("and that's that this it it's is was which 이는")
_COPULAS = words("is was were are came stood")
LASTING = words("적지 흑지 적자지속 흑자지속") | {"적자 지속", "흑자 지속"}
_TURNS = ("전환", "적전", "흑전", "돌아")
PROFITS = words("operating_income net_income net_income_parent pretax_income")
_UNSETTLED = (
    "면",
    "수록",
    "는",
    "려고",
    "도록",
    "야",
    "까",
    "까요",
    "나",
    "나요",
    "는지",
    "다가",
    "어도",
    "아도",
    "기",
    "지",
)
_SUMMING_UP = words("규모 수치 수준 것 셈")
_MOST = 4  # in one sentence


def movements(
    tokens: list[Token], baselines: list[Baseline], used: set[int], context: Context
) -> Iterator[Claim]:
    """`used` holds the starts of the direction words that a figure has taken."""
    found = [
        index
        for index, token in enumerate(tokens)
        if (token.kind in MOVING or token.text in LASTING)
        and token.start not in used
        and _states(tokens, index)
    ]
    if not (found and is_stated(tokens, context)):
        return
    for index in found[:_MOST]:
        if context.in_table and len(tokens) == 1:
            subject = (
                only_subject(context)
                if context.operation == "change" or tokens[0].text[0] in "적흑"
                else None
            )
            claim = subject and _claim(tokens, index, subject, context.baseline)
        else:
            claim = _in_a_clause(tokens, index, baselines, context)
        if claim:
            yield claim


def is_stated(tokens: list[Token], context: Context) -> bool:
    """Whether the sentence tells of a fact of one period, and is no forecast, denial or rule."""
    if context.forecast or context.assumed or context.unknown or context.stranger or context.variants:
        return False
    answers = tokens[0].kind == "negation" and at(tokens, 1).kind == "comma"  # "No, it fell"
    return not any(
        token.kind in _NOT_STATED or (_is_loose_period(token) and at(tokens, index + 1).text != "연속")
        for index, token in enumerate(tokens)
        if index or not answers
    )


def is_settled(tokens: list[Token], index: int) -> bool:
    """Whether a Korean word ends its clause as a statement."""
    last = at(tokens, index)
    if at(tokens, index + 1).text in _SUMMING_UP and index + 2 == len(tokens):  # 늘어난 규모다
        return True
    closes = not last.particle and beside(tokens, index, 1).kind in {"", "close"}
    return closes or (is_verb(last) and not (last.text + last.particle).endswith(_UNSETTLED))


def _states(tokens: list[Token], index: int) -> bool:
    """Whether the word is the predicate of its clause, and not a noun or a condition."""
    token = tokens[index]
    if token.kind == "against":
        return bool(token.value) and token.text != "over"
    is_sign = (
        (token.kind in {"loss", "positive"} or token.text in LASTING)
        and token.text[0] in "적흑"
        and "폭" not in token.text
    )
    if (
        not (is_sign or token.kind in DIRECTIONS)
        or token.particle.endswith(("던", "에서"))
        or token.baseline
        or token.value == "noun"
    ):
        return False
    after = at(tokens, index + 1)
    if not token.korean:
        return not token.text.endswith("ing") and after.kind in _AFTER_A_VERB
    return is_settled(tokens, index + (is_sign and after.text.startswith(_TURNS)))


def _is_loose_period(token: Token) -> bool:
    when = token.value
    return token.kind == "period" and bool(
        token.passing or when.length or when.since or when.latest or (token.looks_back and not token.baseline)
    )


def only_subject(held: Context | Scene) -> Subject | None:
    if len(held.companies) == len(held.metrics) == len(held.whens) == 1:
        return Subject(held.companies[0], held.metrics[0], held.whens[0], held.scope)
    return None


def _in_a_clause(
    tokens: list[Token], index: int, baselines: list[Baseline], context: Context
) -> Claim | None:
    metric_at = _account_before(tokens, index)
    if metric_at < 0:
        return _with_no_subject(tokens, index, baselines, context)
    word, end = tokens[index], index + 1
    while not word.korean and (
        at(tokens, end).baseline or at(tokens, end).kind in _BETWEEN - {"comma", "number"}
    ):
        end += 1
    has_base = has(tokens[index:end], "number")
    if not (word.korean or has_base) and at(tokens, end).kind not in {"", "comma", "stop", "aside"}:
        return None
    drafts, scene = walk(tokens[:end], context)
    draft = Draft(index, word, end, scene, {"metric"}, metric_at=metric_at)
    subject = only_subject(scene)
    if subject is None or unknown_words(tokens, draft) or has_any(tokens[:metric_at], ("word", "part")):
        return None
    if word.kind in SIGNS and drafts and drafts[-1].tail > index and not turns(tokens, index):
        return None  # it is the sign of that figure
    baseline = next((item for item in reversed(baselines) if metric_at - 4 <= item.start < end), None)
    dated = any(token.kind == "period" and not token.baseline for token in tokens[:end])
    follows = beside(tokens, end, 1, ("plain", "glue", "period", "at", "to")).kind == "number"
    has_figure = (bool(drafts) and drafts[-1].index > metric_at) or (
        follows and at(tokens, end).kind == "comma"
    )
    opens = all(token.kind in _LEADING for token in tokens[:metric_at]) and not context.span
    if not (dated or has_figure or baseline or opens):
        return None
    other = baseline.named if baseline else None
    if other and other.metric not in (None, subject.metric) and word.kind in {"up", "down"}:
        return None  # 매출보다 빠르게 늘었다 compares two rates
    if (
        other is None
        and word.kind not in SIGNS
        and (
            word.kind in {"higher", "lower", "against"} or len(drafts) > 1 or any(t.baseline for t in tokens)
        )
    ):
        return None
    return _claim(tokens, index, subject, other)


def _with_no_subject(
    tokens: list[Token], index: int, baselines: list[Baseline], context: Context
) -> Claim | None:
    """누리화학(9.0%)보다 높다 goes on about the last figure."""
    of_a_loss = at(tokens, index - 1).kind == "loss"  # 전년 대비 적자 확대
    bare = all(
        token.baseline
        or token.kind in {"glue", "just", "than", "cite", "stop"}
        or token.text.lower() in _POINTERS
        for token in tokens[: index - of_a_loss]
    )
    subject = only_subject(context)
    if of_a_loss and subject and subject.metric:
        is_a_profit = subject.metric.accounts[0] in PROFITS
        subject = replace(subject, metric=replace(subject.metric, loss=True)) if is_a_profit else None
    if (
        bare
        and subject
        and baselines
        and (baselines[0].draft or of_a_loss or _follows_one_level(context, subject))
        and baselines[0].start < index + 4
    ):
        other = baselines[0].named
        is_a_ratio = other.metric and subject.metric and other.metric.unit != subject.metric.unit
        return _claim(tokens, index, replace(subject, metric=other.metric) if is_a_ratio else subject, other)
    return None


def _follows_one_level(context: Context, subject: Subject) -> bool:
    return len(context.last_stated) == 1 and context.recent[-1:] == [subject]


def _account_before(tokens: list[Token], index: int) -> int:
    """Where the account is named, if no other noun and no contrast stands between it and the word."""
    for position in range(index - 1, max(index - 14, -1), -1):
        token = tokens[position]
        written = token.text + token.particle
        if written.endswith(("에서", "던", "지만", "으나", "는데", "다가")):
            break
        if token.kind == "metric" and not token.baseline:
            is_subject = token.particle in {"", "은", "는", "이", "가", "도"}
            is_subject |= token.particle in {"을", "를"} and tokens[index].kind in SIGNS
            return position if is_subject and token.depth <= tokens[index].depth else -1
        links = token.kind == "plain" and (is_verb(token) or token.text in ("기록", "연속", *_COPULAS))
        if not (token.kind in _BETWEEN or token.baseline or links):
            break
    return -1


def turns(tokens: list[Token], index: int) -> bool:
    return any(turn in tokens[index].text + at(tokens, index + 1).text for turn in _TURNS)


def _claim(tokens: list[Token], index: int, subject: Subject, other: Subject | None) -> Claim | None:
    word = tokens[index]
    claim = Claim(word.start, word.end, subjects=(subject,), against=other and against(subject, other))
    if word.kind in {"loss", "positive"} or word.text in LASTING:
        if subject.metric is None or subject.metric.accounts[0] not in PROFITS:
            return None
        claim.sign = -1 if word.text[0] == "적" else 1
        claim.turned, claim.lasts = turns(tokens, index), word.text in LASTING
    elif word.kind in {"better", "worse"}:
        claim.merit = way(word)
    else:
        claim.direction = way(word) or word.value
    return claim
