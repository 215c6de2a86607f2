"""Words such as 성장률, CAGR and "gap", and the figure that each governs."""

from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    NOTHING,
    REACH,
    at,
    beside,
    has_any,
)
from dartlab.checker.reading.tokens import Token

_UNMARKED = ("", "의", "씩", "쯤", "이나", "나")


def cue(tokens: list[Token], draft: Draft, kinds: tuple[str, ...]) -> Token:
    """A word such as 성장률 or CAGR that governs this figure: before it, or just after."""
    if not has_any(tokens, kinds):
        return NOTHING
    for token in tokens[draft.index + 1 : max(draft.tail + 1, draft.index + 3)]:
        if token.kind in {"number", "comma", "and", "stop"} or draft.token.particle not in _UNMARKED:
            break
        if token.kind in kinds and beside(tokens, tokens.index(token, draft.index), 1).kind != "number":
            return token
    is_a_result = at(tokens, draft.index - 1).text in {"=", "≈"}
    for token in reversed(
        tokens[
            max(
                draft.index - REACH, draft.metric_at - 4 if draft.metric_at < draft.index else 0, 0
            ) : draft.index
        ]
    ):
        if token.kind in kinds and token.particle != "인":
            return token
        if (
            token.kind == "stop"
            or (token.text == "is" and kinds == ("cagr",) and at(tokens, draft.index + 1).text == "since")
            or (token.text == "it" and kinds == ("cagr",))
            or (token.kind == "whole" and kinds == ("cagr",) and at(tokens, draft.index - 1).kind == "of")
            or (token.kind == "number" and token.value.kind != draft.token.value.kind and not is_a_result)
            or (token.kind == "number" and draft.named & {"metric"})
        ):
            break
    return (
        _topic_cue(tokens, draft, kinds)
        if draft.token.value.kind == "percent" and draft.metric_at > 1
        else NOTHING
    )


def _topic_cue(tokens: list[Token], draft: Draft, kinds: tuple[str, ...]) -> Token:
    """성장률은 매출 52%, 영업이익 86%."""
    for position in range(draft.metric_at - 1, max(draft.metric_at - 16, -1), -1):
        token = tokens[position]
        if (
            token.kind in kinds
            and token.particle in {"은", "는"}
            and at(tokens, position + 1).kind == "metric"
        ):
            return token
        if token.kind not in {"metric", "number", "comma", "cite"} or token.particle:
            break
    return NOTHING
