"""Arithmetic that is spelt out with bare operands: "gross margin: $195B ÷ $416B = 47%"."""

from itertools import pairwise

from dartlab.checker.reading.claims import Context, Subject
from dartlab.checker.reading.lexicon import Metric, terms_of
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import REACH, at, beside, says_any, step
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.tokens import Token

_SIGNS = frozenset("÷/−+")
OPERATORS = _SIGNS - {"+"} | {"over", "out of", "divided by", "minus", "less", "-"}
_BRACKETS = ("open", "close")
_REMEMBERED = 12


def name_operands(tokens: list[Token], context: Context) -> None:
    """Before the walk: writes each operand's account before it, and the result's before the result."""
    for index in reversed([each for each, token in enumerate(tokens) if token.text in OPERATORS]):
        first, operator, second = at(tokens, index - 1), tokens[index], at(tokens, index + 1)
        if not (_is_an_amount(first) and _is_an_amount(second)):
            continue
        result = _result_of(tokens, index - 1, context)
        if result is None or not (terms := terms_of(result)):
            continue
        operator.kind, second.baseline = "stop", False
        after = step(tokens, index + 1, 1, ("glue", "comma", "close", "cite"))
        after = index + 2 if at(tokens, index + 2).text == "≈" else after
        if at(tokens, after).kind == "colon" or at(tokens, after).text in {"or", "→", "≈"}:
            tokens.insert(after + 1, _naming(result, tokens[after]))
        tokens.insert(index + 1, _naming(terms[1], operator))
        tokens.insert(index - 1, _naming(terms[0], first))


def repeat_operands(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    """An operand with the digits of a figure just stated is that figure again, with or without its unit."""
    stated, has_signs = context.stated, says_any(tokens, _SIGNS)
    for draft in drafts:
        quantity: Quantity = draft.token.value
        is_operand = has_signs and _is_an_operand(tokens, draft.index)
        found = _repeated(quantity, stated) if is_operand else None
        if found and (quantity.kind == "bare" or not draft.named):
            same, subject = found
            quantity.size, quantity.step, quantity.scale = same.size, same.step, same.scale
            draft.scene.companies = (subject.company,) if subject.company else ()
            draft.scene.metrics = (subject.metric,) if subject.metric else ()
            draft.scene.whens, draft.scene.scope = (subject.when,) if subject.when else (), subject.scope
            draft.named |= {"metric", "placed"}
        elif (
            is_operand
            and stated
            and quantity.kind == "bare"
            and quantity.scale == 1
            and at(tokens, draft.index - 1).text == " "
        ):
            quantity.scaled(stated[-1][0].scale)  # in the unit that the text has been using
        elif quantity.is_amount and (not draft.token.baseline or "period" in draft.trailing):
            stated = [*stated[-_REMEMBERED:], (quantity, draft.scene.subject())]
    context.stated = stated


def _is_an_operand(tokens: list[Token], index: int) -> bool:
    before = index - 1 - (at(tokens, index - 1).text == " ")  # past the name put there
    return at(tokens, before).text in _SIGNS or at(tokens, index + 1).text in _SIGNS


def _repeated(quantity: Quantity, stated: list[tuple[Quantity, Subject]]) -> tuple[Quantity, Subject] | None:
    return next((each for each in reversed(stated) if _repeats(quantity, each[0])), None)


def _repeats(operand: Quantity, stated: Quantity) -> bool:
    bare = operand.kind == "bare" and operand.scale == 1
    return operand.size * (stated.scale if bare else 1) == stated.size


def _is_an_amount(token: Token) -> bool:
    return token.kind == "number" and token.value.kind in {"money", "bare"}


def _result_of(tokens: list[Token], first: int, context: Context) -> Metric | None:
    lead = [token for token in tokens[max(first - REACH, 0) : first] if token.kind == "metric"]
    if lead and beside(tokens, first, -1) is lead[-1] and lead[-1].value.unit == "amount":
        return None  # the operand has its name
    if lead:
        named = lead[::-1] if at(tokens, first - 1).text == "=" else lead[-1:]  # "ratio = A ÷ B = 3 ÷ 4"
        return next((token.value for token in named if terms_of(token.value)), None)
    return next((each for each in context.metrics if terms_of(each)), context.ratio)


def _naming(metric: Metric, place: Token) -> Token:
    return Token("metric", " ", place.start, place.start, metric, depth=place.depth)


def date_operands(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    """In "(A − B) / B" and "A / B − 1" of one account, B is the period that the change is from."""
    for first, second in pairwise(drafts):
        between = [each.text for each in tokens[first.index + 1 : second.index] if each.kind not in _BRACKETS]
        subject = first.scene.subject()
        if between not in (["−"], ["/"], ["÷"]) or second.named or not (subject.when and subject.metric):
            continue
        if subject.metric.unit != "amount":
            continue
        if "operand" in first.named:
            second.scene.whens = first.scene.whens
            second.named.add("placed")
        elif second.scene.subject() == subject and says_any(tokens[second.index :][:12], "=≈"):
            span = subject.when if subject.when.since else context.named_span
            start = span.since if span and span.order == subject.when.order else None
            listed = sorted(first.scene.whens, key=lambda when: when.order)
            first.scene.whens = (listed[-1],)
            second.scene.whens = (start or next(iter(listed[:-1]), subject.when.earlier(years=1)),)
            second.named |= {"placed", "operand"}
            second.token.baseline = False
