"""The word that says which way a figure went."""

from itertools import takewhile

from msgspec.structs import replace

from dartlab.checker.reading.claims import Operation
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    METRICS,
    MOVES,
    NOTHING,
    REACH,
    SKIPPABLE,
    at,
    beside,
    ends_clause,
    is_verb,
)
from dartlab.checker.reading.tokens import Token

_WAYS = {"up": 1, "higher": 1, "better": 1, "down": -1, "lower": -1, "worse": -1}
_PARTING = METRICS | {
    "number",
    "comma",
    "company",
    "word",
    "part",
    "vague",
    "loss",
    "plain",
    "gap",
    "passing",
}
_ADVERB_ENDINGS = ("게", "히", "려", "꽤", "계속", "점차", "결국", "함께", "연속", "내리", "매우", "아주")


def awaits_its_verb(tokens: list[Token], index: int) -> bool:
    """A는 2조 원으로 38%, B는 1조 원으로 80% 줄었다."""
    level = at(tokens, index - 1)
    return level.kind == "number" and level.particle.endswith("로") and at(tokens, index + 1).kind == "comma"


def direction_of(tokens: list[Token], draft: Draft, operation: Operation) -> Token:
    """The word that says which way: after the figure in Korean, and mostly before it in English."""
    index, is_level = draft.index, operation == "level"
    words = MOVES if is_level else DIRECTIONS
    if is_level and draft.token.baseline:
        return NOTHING
    is_a_loss = any(each.loss for each in draft.scene.metrics)
    if is_level and (word := _compared_with_what_follows(tokens, index, is_a_loss)) is not None:
        return word
    before = beside(tokens, index, -1, SKIPPABLE | {"negative"})
    if is_level and (word := _adjective(tokens, draft)):
        return word
    if (
        not is_level
        and at(tokens, index - 1).text in {"the", "a", "an", "its"}
        and at(tokens, index + 1).kind in words
    ):
        return tokens[index + 1]  # "trailed the 22% gain"
    if not is_level and before.kind == "of" and beside(tokens, index - 1, -1).kind == "change":
        return NOTHING  # "below revenue growth of 14%"
    if not is_level and before.korean and is_verb(before) and at(tokens, index + 1).kind in words:
        return tokens[index + 1]  # 감소 폭이 더 커서 80% 줄었다
    if before.kind in words and (before.value == "noun" or not before.korean or not before.particle):
        return before
    is_bracketed = at(tokens, index + 1).kind == "open" and at(tokens, index + 3).kind == "close"
    if is_bracketed and tokens[index + 2].kind in words:
        return tokens[index + 2]  # 3조 원(증가)
    outside = beside(tokens, index + 1, 1) if at(tokens, index + 1).kind == "close" else NOTHING
    if not is_level and outside.kind in words and outside.korean:  # 1.6조 원(65.0%) 감소
        return outside
    is_reached = draft.token.particle == "에" and at(tokens, index + 1).kind == "plain"  # 2%에 그친
    if not (is_reached or ends_clause(draft.token)) and not draft.token.value.sign * (not is_level):
        for position, token in enumerate(tokens[index + 1 : index + REACH], index + 1):
            if token.depth > draft.token.depth or _is_an_adverb(token, is_level):
                continue
            if (
                is_level
                and token.kind == "loss"
                and "폭" in token.text + at(tokens, position + 1).text[:1]
                and is_a_loss
            ):
                continue  # 적자폭 확대
            if token.kind == "against" and token.value and not is_level and position <= index + 2:
                return _implied_by(token)
            if token.kind in words and is_level and token.particle in {"은", "는"} and not is_verb(token):
                break  # it is the subject of a remark
            if token.kind in words and (
                token.korean
                or (
                    not is_level
                    and position <= index + 3
                    and at(tokens, position - 1).kind not in {"comma", "and"}
                )
            ):
                return token
            if (
                token.depth < draft.token.depth
                or token.text in {"and", "even as"}
                or token.kind == "close"
                or (is_level and token.kind in _PARTING and not token.baseline)
                or is_verb(token)
                or ends_clause(token)
            ):
                break
            if (
                token.kind == "number"
                and not token.baseline
                and token.particle.endswith("로")
                and not awaits_its_verb(tokens, index)
            ):
                break
    if is_level and before.kind != "to":
        return NOTHING
    if (
        before.kind in (*METRICS, "company")
        and draft.token.value.kind == "percent"
        and not (is_level or draft.token.korean or draft.token.value.sign)
    ):
        lead = takewhile(lambda token: token.kind != "stop", reversed(tokens[max(index - REACH, 0) : index]))
        return next(
            (token for token in lead if token.kind in words and not token.depth), NOTHING
        )  # the verb is left out
    passed_metric = 0
    words -= {"higher", "lower"} if draft.token.value.sign else set()  # "lagged at +8%"
    for token in reversed(tokens[max(index - REACH, 0) : index]):
        if token.kind in words and not is_verb(token) and token.depth <= draft.token.depth:
            return token
        if token.kind == "against" and token.value:
            return _implied_by(token)
        passed_metric += bool(passed_metric) or (token.kind in METRICS and not token.baseline)
        if (
            token.text in {"then", "despite", "back"}
            or ends_clause(token)
            or passed_metric > 2
            or (passed_metric and token.kind in {"comma", "and", "number", "colon"})
        ):
            break
    return NOTHING


def _adjective(tokens: list[Token], draft: Draft) -> Token | None:
    """ "Reported higher net income of"."""
    word, verb = at(tokens, draft.metric_at - 1), at(tokens, draft.metric_at - 2)
    is_its_own = draft.metric_at + 2 == draft.index and verb.text in {"reported", "posted"}
    return word if is_its_own and word.text in {"higher", "lower"} else None


def _is_an_adverb(token: Token, after_a_level: bool) -> bool:
    if not after_a_level:
        return token.kind == "glue"
    if token.kind in {"plain", "word"}:
        return not token.particle and token.text.endswith(_ADVERB_ENDINGS)
    return token.kind in {"glue", "just"} and not ends_clause(token)


def _compared_with_what_follows(tokens: list[Token], index: int, is_a_loss: bool) -> Token | None:
    """ "$359B, up from $365B" and "1.8%로 누리화학의 6.3%보다 높다" say which of the two is larger."""
    passed_baseline = False
    for position, token in enumerate(tokens[index + 1 : index + 12], index + 1):
        if token.kind in DIRECTIONS and at(tokens, position + 1).kind == "negation":
            return NOTHING
        if token.kind in DIRECTIONS:
            return (
                token
                if (passed_baseline and token.korean and not _is_a_pace(tokens[position - 1]))
                or at(tokens, position + 1).kind == "from"
                else None
            )
        passed_baseline |= token.baseline and token.depth == tokens[index].depth
        linking = (
            token.kind in SKIPPABLE
            or token.kind in {"than", "comma", "at"}
            or (token.kind == "loss" and token.text.endswith("폭") and is_a_loss)
            or (token.kind == "period" and not token.korean)
        )
        if not (linking or token.baseline) or ends_clause(token):
            break
    return None


def _is_a_pace(word: Token) -> bool:
    return word.text in {"빠르게", "가파르게"}


def _implied_by(comparison: Token) -> Token:
    """ "Above" and "exceeded" name a baseline and a direction at once."""
    return replace(comparison, kind="higher" if comparison.value > 0 else "lower")


def way(word: Token) -> int:
    return _WAYS.get(word.kind, 0)
