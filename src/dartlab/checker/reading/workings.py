"""A ratio's workings, where the operands have no names: "gross margin: $195B ÷ $416B = 47%"."""

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.lexicon import Metric, terms_of
from dartlab.checker.reading.neighbours import REACH, at, beside, step
from dartlab.checker.reading.tokens import Token

_OPERATORS = frozenset({"÷", "/", "over", "out of", "divided by", "minus", "less", "-", "−"})


def name_operands(tokens: list[Token], context: Context) -> None:
    """Writes each operand's account before it, and the result's before the result."""
    for index in reversed(range(1, len(tokens) - 1)):
        if tokens[index].text not in _OPERATORS:
            continue
        first, operator, second = tokens[index - 1 : index + 2]
        if not (_is_an_amount(first) and _is_an_amount(second)):
            continue
        result = _result_of(tokens, index - 1, context)
        if result is None or not (terms := terms_of(result)):
            continue
        operator.kind, second.baseline = "stop", False
        after = step(tokens, index + 1, 1, ("glue", "comma", "close", "cite"))
        if at(tokens, after).kind == "colon" or at(tokens, after).text == "or":
            tokens.insert(after + 1, _naming(result, tokens[after]))
        tokens.insert(index + 1, _naming(terms[1], operator))
        tokens.insert(index - 1, _naming(terms[0], first))


def _is_an_amount(token: Token) -> bool:
    return token.kind == "number" and token.value.kind in ("money", "bare")


def _result_of(tokens: list[Token], first: int, context: Context) -> Metric | None:
    lead = [token for token in tokens[max(first - REACH, 0) : first] if token.kind == "metric"]
    if lead and beside(tokens, first, -1) is lead[-1] and lead[-1].value.unit == "amount":
        return None  # the operand has its name
    return (
        lead[-1].value if lead else next((each for each in context.metrics if terms_of(each)), context.ratio)
    )


def _naming(metric: Metric, place: Token) -> Token:
    return Token("metric", " ", place.start, place.start, metric, depth=place.depth)
