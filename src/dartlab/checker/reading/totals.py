"""One amount for several years that are only counted: 두 해 동안 쌓인 적자, "that is $9B in four years"."""

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.lexicon import is_a_balance
from dartlab.checker.reading.lists import each_period
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import DIRECTIONS, at, beside, ends_clause, has, is_interval, texts_of
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_NO_TOTAL = DIRECTIONS | {"cagr", "change", "to", "from", "each"}
_SUMMING = ("합치", "합쳐", "합친", "합산", "합하", "더하", "combined", "together")
_EARLIER = ("앞선", "직전", "이전", "previous", "prior", "preceding")
ADDING_UP = frozenset({"adds up", "add up", "added up", "totaled", "totalled"})
_ADDING_UP = (*_SUMMING, *ADDING_UP, "총", "쌓인", "total", "cumulative")
_FARTHEST = 7  # tokens


def total_years(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    for number, draft in enumerate(drafts):
        metric, quantity = draft.scene.metric, draft.token.value
        if not (metric and metric.unit == "amount" and quantity.is_amount) or is_a_balance(metric):
            continue
        clause = _clause(tokens, draft)
        count = next((each for each in clause if _counts_years(tokens, each)), -1)
        adds_up = any(tokens[each].text.lower().startswith(_ADDING_UP) for each in clause)
        moves = any(tokens[each].kind in _NO_TOTAL - ({"to"} if adds_up else set()) for each in clause)
        is_listed = len(draft.scene.whens) > 1 and not has(tokens[draft.index + 1 :][:3], "number")
        is_listed = is_listed and texts_of(tokens).isdisjoint(("both", "each", "respectively", "every"))
        if draft.token.baseline or moves or not (count >= 0 or (adds_up and (is_listed or not draft.named))):
            continue
        is_a_sum = adds_up or quantity.bound in {"", "near", "just_over", "just_under"}
        years = _years(draft, drafts[:number], context, tokens, count) if is_a_sum else []
        if years:
            draft.scene.whens = (When(years[-1], "ytd", since=When(years[0])),)
            draft.named.add("placed")
            for each in clause:
                if tokens[each].kind == "part" and tokens[each].text.startswith(_SUMMING):
                    tokens[each].kind = "plain"


def _clause(tokens: list[Token], draft: Draft) -> range:
    first = draft.index
    while first > max(draft.index - _FARTHEST, 0) and tokens[first - 1].kind not in {
        "number",
        "comma",
        "stop",
    }:
        if ends_clause(tokens[first - 1]) and not tokens[first - 1].text.startswith(_SUMMING):
            break
        first -= 1
    trails = beside(tokens, draft.tail - 1, 1).text in {"in", "over"} or at(tokens, draft.tail).korean
    return range(first, min(draft.tail + 4 * trails, len(tokens)))


def _counts_years(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.kind != "period" or token.value.length < 2 or token.value.year or token.passing:
        return False
    is_each = at(tokens, index + 1).text in {"연속", "내내", "모두", "running"} or token.particle.startswith(
        "째"
    )
    return not (is_each or is_interval(tokens, token))


def _years(
    draft: Draft, earlier: list[Draft], context: Context, tokens: list[Token], count: int
) -> list[int]:
    """Those that it names, or else the last that the account was given for."""
    subject, before = draft.scene.subject(), at(tokens, count - 1).text
    length = tokens[count].value.length if count >= 0 else 0
    stated = [*context.recent, *(each.scene.subject() for each in earlier if each.token.value.is_amount)]
    whens = draft.scene.whens
    if len(whens) == 1 and whens[0].since and length:
        whens = tuple(each_period(whens[0]))
    if len(whens) != length and (length or len(whens) < 2):
        whens = tuple(
            each.when
            for each in stated
            if each.when and each.company == subject.company and each.metric and subject.metric
            if each.metric.accounts == subject.metric.accounts and "period" not in draft.named
        )
    if (
        len(whens) < length
        and draft.metric_at > count
        and context.named_span
        and not context.named_span.quarter
    ):
        whens = tuple(each_period(context.named_span))
    is_said = len(draft.scene.whens) > 1 or any(token.text.endswith(" up") for token in tokens)
    if not length and (ADDING_UP.isdisjoint(texts_of(tokens)) or not is_said):
        return []
    length = length or max(len(set(whens)), 2)
    if before in _EARLIER:
        whens = tuple(when for when in whens if when != context.when)
    years = sorted({when.year for when in whens[-length:] if when.year and not (when.quarter or when.since)})
    return years if len(years) == length and years[-1] - years[0] == length - 1 else []
