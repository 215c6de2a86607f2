"""Accounts that a sentence points to without naming them: "46% of that", 매출 대비 비중, 둘을 합치면."""

from itertools import takewhile

from msgspec.structs import replace

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.lexicon import Metric, combined, metric_of, ratio_of
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    BOUNDS,
    METRICS,
    REACH,
    SKIPPABLE,
    at,
    beside,
    has,
    step,
    words,
)
from dartlab.checker.reading.rivals import rival_of
from dartlab.checker.reading.tokens import Token

SUMMING = words("combined together 합산 합산액 합계 합계액 합쳐 합치 합친 합한 합하 더하면") | {
    "between them",
    "add those up",
    "add them up",
    "add the two",
    "added together",
}
_WHOLES = words("that it this that's it's")
_BEFORE_A_SHARE = SKIPPABLE | BOUNDS | {"plain", "number", "of"}
_IT = ("it", "It")
KEEPING = ("kept", "keep", "남")
RETURNING = words("returned total")
IMPLYING_KINDS = words("of part than")
_IMPLYING_WORDS = RETURNING | {"the"}
REVENUE = metric_of("revenue")
_RETURNS = replace(metric_of("shareholder_returns"), loose=True)


def name_implied(tokens: list[Token], context: Context) -> None:
    """Before the sentence is walked."""
    for index, token in enumerate(tokens):
        if token.kind not in IMPLYING_KINDS and token.text not in _IMPLYING_WORDS:
            continue
        if token.kind == "of" and at(tokens, index - 1).kind == "number":
            _name_whole(tokens, index, context)
        elif token.text == "the" and at(tokens, index - 1).text == "half":
            _name_the_rival(tokens, index - 1, index, context)
        elif token.kind == "of" and token.text.lower().startswith("as a"):
            _name_share_of(tokens, index, context)
        elif token.kind == "than" and at(tokens, index + 1).text in {"비중", "비율"}:
            _name_share(tokens, index, context)
        elif token.text in RETURNING and _is_all_that_was_returned(tokens, index, context):
            token.kind, token.value = "metric", _RETURNS
        elif token.kind == "part" and token.text.lower() in SUMMING:
            _name_sum(tokens, index, context)


def accounts_before(tokens: list[Token], index: int) -> list[Metric]:
    lead = tokens[max(index - REACH, 0) : index]
    return [token.value for token in lead if token.kind == "metric" and not (token.passing or token.baseline)]


def _is_all_that_was_returned(tokens: list[Token], index: int, context: Context) -> bool:
    """After dividends and buybacks: "it returned $106B in total", "the 2025 total was 85% of profit"."""
    given = [*(each.metric for each in context.recent[-3:]), *accounts_before(tokens, index)]
    stands_alone = at(tokens, index + 1).kind in {"number", "plain"} and at(tokens, index - 1).kind != "at"
    near = tokens[max(index - 1, 0) : index + 8]
    is_of_one = any(token.text.lower().startswith(("dividend", "buyback", "repurchas")) for token in near)
    return (
        stands_alone
        and not is_of_one
        and {each.accounts[0] for each in given if each} == {"dividends_paid", "buybacks"}
    )


def _name_whole(tokens: list[Token], index: int, context: Context) -> None:
    figure, whole = tokens[index - 1], beside(tokens, index, 1)
    if figure.value.kind != "percent":
        return
    if _name_the_rival(tokens, index - 1, index + 1, context):
        return
    if whole.text in _WHOLES:
        before = accounts_before(tokens, index)
        link = beside(tokens, index - 1, -1, SKIPPABLE | BOUNDS)
        is_restated = link.text == "or"  # "$1B, or 18% of that"
        is_its_subject = beside(tokens, index - 1, -1, _BEFORE_A_SHARE).kind == "metric"
        is_its_subject = is_its_subject and (len(before) > 1 or tuple(before) != context.metrics)
        named = before[: len(before) - (is_restated or is_its_subject)][-1:]
        last = [each.metric for each in context.recent[-1:] if each.metric and context.listing]
        named = named or last or list(context.metrics)
        if len(named) != 1 or named[0].unit != "amount":
            return
        whole.kind, whole.value, whole.baseline = "metric", named[0], True
    if figure.baseline and whole.kind == "metric" and _become_one_ratio(tokens, index - 1, whole, context):
        return
    verb, rest = beside(tokens, index - 1, -1), at(tokens, step(tokens, index, 1) + 1)
    # What is "kept" of revenue is net income, unless the sentence goes on to say what it was kept as.
    if (
        verb.text.startswith(KEEPING)
        and whole.value == REVENUE
        and rest.kind in {"", "comma", "stop", "cite"}
    ):
        verb.kind, verb.value = "metric", metric_of("net_income")


def _name_the_rival(tokens: list[Token], figure: int, index: int, context: Context) -> bool:
    """ "Out-earned its rival on a third of the revenue": its own revenue, as a share of the rival's.

    Says whether the words were that.
    """
    link, whole = beside(tokens, figure, -1, SKIPPABLE | BOUNDS), at(tokens, index + 1)
    if not (link.kind == "on" or link.text in {"has", "had", "having"}) or whole.value != REVENUE:
        return False
    if tokens[index].kind == "company":  # "on half of Apple's revenue"
        link.kind, link.value = "metric", REVENUE
    if tokens[index].text != "the":
        return link.kind == "metric"
    own = next((each.value for each in tokens[:4] if each.kind == "company"), context.companies)
    if len(own) == 1 and (rival := rival_of(own[0], tokens[:index], context)):
        link.kind, link.value, tokens[index].baseline = "metric", REVENUE, True
        whole.kind, whole.value = "company", (rival,)
        return True
    return False


def _name_share(tokens: list[Token], index: int, context: Context) -> None:
    """매출 대비 비중, of the account that is being spoken of."""
    whole, share = at(tokens, index - 1), tokens[index + 1]
    parts = [each for each in accounts_before(tokens, index) if each != whole.value][-1:]
    parts = parts or list(context.metrics)
    if _make_a_ratio(parts, whole):
        share.kind, share.value = "metric", ratio_of(parts[0], whole.value)
        for token in takewhile(lambda each: each.baseline or each.kind == "than", tokens[index::-1]):
            token.baseline = False
        whole.kind = tokens[index].kind = "glue"


def _name_share_of(tokens: list[Token], index: int, context: Context) -> None:
    """ "As a share of assets, it fell to 29%"."""
    whole = beside(tokens, index, 1)
    parts = accounts_before(tokens, index)[-1:] or list(context.metrics)
    part = beside(tokens, step(tokens, index, 1), 1, ("comma", "stop"))
    if index == 0 and part.kind == "metric" and _make_a_ratio([part.value], whole):
        part.value, whole.kind, tokens[index].kind = ratio_of(part.value, whole.value), "glue", "glue"
        return
    if (
        _make_a_ratio(parts, whole)
        and at(tokens, index - 1).kind in {"", "stop", "comma", "and"}
        and beside(tokens, step(tokens, index, 1), 1, ("comma",)).text in _WHOLES
    ):
        whole.value, tokens[index].kind = ratio_of(parts[0], whole.value), "glue"


def _make_a_ratio(parts: list[Metric], whole: Token) -> bool:
    return (
        whole.kind == "metric"
        and len(parts) == 1
        and parts[0] != whole.value
        and parts[0].unit == whole.value.unit == "amount"
    )


def _become_one_ratio(tokens: list[Token], index: int, whole: Token, context: Context) -> bool:
    """In "liabilities rose from 89% of equity to 115%" both figures are of the one ratio."""
    lead = reversed(tokens[max(index - 8, 0) : index])
    part = next((token for token in lead if token.kind in {"metric", "number"} or token.text in _IT), whole)
    if part.text in _IT and len(meant := accounts_before(tokens, index)[-1:] or context.metrics) == 1:
        part.kind, part.value = "metric", meant[0]
    if (
        part.kind != "metric"
        or part.value == whole.value
        or {part.value.unit, whole.value.unit} != {"amount"}
    ):
        return False
    part.value = ratio_of(part.value, whole.value)
    whole.kind = tokens[index + 1].kind = "glue"
    return True


def _name_sum(tokens: list[Token], index: int, context: Context) -> None:
    """Of the last two accounts, if they are one company's."""
    clause = takewhile(
        lambda each: (
            not (tokens[each].kind == "comma" and has(tokens[index:each], "number"))
            and not (tokens[each].kind == "number" and tokens[each].particle in {"은", "는"})
        ),
        range(index, min(index + REACH, len(tokens))),
    )
    if any(_states_an_account(tokens, each) for each in clause):
        return
    parts = accounts_before(tokens, index)[-2:]
    stated = [each for each in context.recent[-4:] if each.when == context.when][-2:]
    if not parts and len({each.company for each in stated}) == 1:
        parts = [each.metric for each in stated if each.metric]
    if len(parts) == 2 and parts[0] != parts[1] and parts[0].unit == parts[1].unit == "amount":
        tokens[index].kind, tokens[index].value = "metric", combined(parts[0], "+", parts[1])


def _states_an_account(tokens: list[Token], index: int) -> bool:
    return tokens[index].kind in METRICS and not (tokens[index].baseline or at(tokens, index + 1).baseline)


def name_parts_of_a_year(tokens: list[Token], drafts: list[Draft]) -> None:
    """In "Q4 made up 30% of annual sales" the part is sales too."""
    for draft in drafts:
        position, when = step(tokens, draft.index, -1), draft.scene.subject().when
        whole = at(tokens, position)
        is_of_a_year = whole.particle == "의" and at(tokens, position - 1).text == "연간"
        if is_of_a_year and whole.kind == "metric" and draft.metric_at < 0 and when and when.quarter:
            draft.scene.metrics = (whole.value,)  # 연간 영업이익의 46%를 이 분기에 벌었다
            draft.named.add("metric")
        elif draft.metric_at < 0 and "period" in draft.named and at(tokens, draft.index + 1).kind == "of":
            position = step(tokens, draft.index + 1, 1)
            period, whole = at(tokens, position), at(tokens, position + 1)
            if period.kind == "period" and whole.kind == "metric" and whole.baseline:
                draft.scene.metrics = (whole.value,)
                draft.named.add("metric")
